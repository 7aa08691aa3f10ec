"""Claude Code's rows to events: who spoke, and how each turn ended."""

import re

from slated.agents.branches import branch_named
from slated.agents.claude import teams
from slated.agents.claude.kinds import KNOWN_ROWS
from slated.agents.claude.records import Message, Row
from slated.agents.claude.results import Calls
from slated.agents.hosts import without_instructions
from slated.agents.jsonl import LineDecoder, object_of, objects_of, seconds, tag, text_at
from slated.base.paths import absolute, basename
from slated.base.references import Reference
from slated.events import PlanApproved, SkillUse, TurnState
from slated.log import Log, Mark
from slated.text import first_heading

decode_row = LineDecoder(Row)

_PLAN_OPENING = "Implement the following plan:"
_SKILL_OPENING = "Base directory for this skill: "
_WRAPPERS = re.compile(
    r"<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics|browser_instruction)>.*?(?:</\1>|\Z)"
    r"|</?pasted_content[^>\n]{0,80}>|\[Image(?: #\d+|: [^\]\n]{0,300})\]|\[Pasted text #\d+[^\]\n]{0,40}\]",
    re.S,
)
_SLASH = re.compile(r"(/[\w:-]+)(?:\s+(.*))?", re.S)
_NOT_TO_ANSWER = ("<local-command-caveat>", "Caveat: The messages below")
_LOCAL = (*_NOT_TO_ANSWER, "<local-command-", "<bash-input>", "<user-memory-input>")
_MISTYPED_COMMAND = re.compile(r"Unknown skill: \S+")  # Claude Code's own answer
_FROM_MACHINES = ("<task-notification>", "<bash-stdout>", "<cross-session-message", *teams.OPENINGS)
_SUMMARY_OPENING = "This session is being continued from a previous conversation"


class ClaudeDecoder:
    def __init__(self, *, subagent: bool = False) -> None:
        self.log = Log()
        self._subagent = subagent
        self._calls = Calls(self.log)
        self._before_prompt: dict[str | None, Mark] = {}  # by the parent of each prompt
        self._command: tuple[str, str, int, Reference] | None = None  # typed there, and perhaps only a built-in
        self._folder = self._branch = ""
        self._is_aside = False  # the model is told not to answer the person's `!command`

    def feed(self, line: bytes) -> None:
        row, log = decode_row.alone(line), self.log
        log.at = seconds(row.timestamp, log.at)
        if row.cwd and (self._subagent or not row.is_sidechain):
            self._place(row, row.cwd)
        match row.type:
            case "assistant" if row.message:
                self._assistant(row, row.message)
            case "user" if row.message:
                self._user(row, row.message)
            case "system":
                self._system(row)
            case "attachment" if row.attachment and row.attachment.type == "queued_command":
                self._queued(row)
            case "call-started" if row.tool_use_id:
                self._calls.allowed(row.tool_use_id)
            case "queue-operation" if row.operation == "enqueue" and isinstance(row.content, str):
                self._calls.notice(row.content)
            case "continued-in" if row.continued_in_session_id:
                self._continued_in(row.continued_in_session_id)
            case "custom-title" if row.custom_title:
                log.title, log.is_named = row.custom_title[:300], True
            case "ai-title" if row.ai_title and not log.is_named:
                log.title = row.ai_title[:300]
            case "worktree-state" if original := text_at(object_of(row.worktree_session), "originalCwd"):
                log.original_folder = absolute(original)
            case kind if kind not in KNOWN_ROWS:
                log.not_understood(kind or "no type")

    def _place(self, row: Row, folder: str) -> None:
        log = self.log
        if folder != self._folder:
            self._folder = folder
            log.move(folder)
        if row.git_branch and row.git_branch != self._branch:  # it lags, so only a change is news
            self._branch = row.git_branch
            log.branch = branch_named(row.git_branch)
        if isinstance(row.version, str):
            log.version, log.host = row.version, row.entrypoint or log.host
        if row.team_name and row.agent_name:
            log.host = "teammate"  # which keeps no registry entry

    def _continued_in(self, session_id: str) -> None:
        """The conversation was copied to the background, and all that was open went with it."""
        for call in list(self.log.running):
            self.log.settle(call, "stopped")
        if self.log.turn.state != "completed":
            self.log.end_turn("completed")
        self.log.continued_in = session_id

    def _assistant(self, row: Row, message: Message) -> None:
        log, own = self.log, self._subagent or not row.is_sidechain
        blocks = message.content if isinstance(message.content, list) else []
        if message.model == "<synthetic>" and not row.is_api_error_message:
            if own and log.turn.state == "open":  # a resume closes what a dead process left open
                self._end("interrupted")
            return
        log.active()
        if self._command:
            self._confirm_command()
        calls = 0
        for part, block in enumerate(blocks):
            if block.type == "tool_use":
                self._calls.begin(block, part)
                calls += 1
        if not own:
            return
        text = reply_text(message) if row.is_api_error_message or not calls else ""
        if row.is_api_error_message:
            self._end("error", text)
            return
        if usage := message.usage:
            cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
            log.context_tokens = (usage.input_tokens or 0) + cached
        if calls:
            log.open_turn()
        elif message.stop_reason in ("end_turn", "stop_sequence", "refusal"):
            if text:
                log.end_turn("completed", text)
            else:
                self._end_on_last_reply("completed")
        elif message.stop_reason is None and text and not any(call.state == "open" for call in log.running):
            log.end_turn("replied", text)
        else:
            log.open_turn()

    def _end(self, state: TurnState, text: str = "") -> None:
        self.log.stop_open_calls()
        self.log.end_turn(state, text)

    def _end_on_last_reply(self, state: TurnState) -> None:
        last = self.log.turn
        self.log.end_turn(state, last.text)
        if last.text:
            self.log.turn.record = last.record

    def _system(self, row: Row) -> None:
        log = self.log
        if row.subtype == "turn_duration" and log.turn.state in ("open", "replied"):
            log.stop_open_calls()
            self._end_on_last_reply("completed" if log.turn.state == "replied" else "interrupted")
        elif row.subtype == "stop_hook_summary" and log.turn.state == "replied":
            self._end_on_last_reply("completed")
        elif row.subtype == "scheduled_task_fire":
            self._calls.wake(log.at)
        elif row.subtype == "compact_boundary":
            log.context_tokens = None
            if object_of(row.compact_metadata).get("trigger") == "manual" and log.turn.state == "open":
                self._end("interrupted")
        elif row.subtype == "local_command":
            self._command = None
            if isinstance(row.content, str) and "<forked-skill-launch>" in row.content:
                log.end_turn("completed")  # the work is in a subagent

    def _queued(self, row: Row) -> None:
        """Input that arrived during a turn."""
        assert row.attachment
        text, origin = _queued_text(row.attachment.prompt), row.attachment.origin
        if text.startswith("<task-notification>"):
            self._calls.notice(text)
        elif text.startswith(teams.OPENINGS):
            self._calls.teammates_report(text)
        elif row.attachment.command_mode == "prompt" and (origin is None or origin.kind == "human"):
            self.log.active()
            self.log.prompt(_WRAPPERS.sub("", text))

    def _user(self, row: Row, message: Message) -> None:
        log, blocks = self.log, message.content if isinstance(message.content, list) else []
        if results := [part for part, block in enumerate(blocks) if block.type == "tool_result"]:
            if row.tool_call_ended != "end_unknown":
                log.active()
            for part in results:
                self._calls.result(blocks[part], row, part)
            return
        if row.is_sidechain and not self._subagent:
            return
        text = _user_text(message)
        if row.is_compact_summary or text.startswith(_SUMMARY_OPENING):
            return
        was_aside = self._is_aside
        self._is_aside = text.startswith(_NOT_TO_ANSWER) or (was_aside and text.startswith("<bash-input>"))
        if (
            text.startswith(_LOCAL)
            or (was_aside and text.startswith("<bash-stdout>"))
            or _MISTYPED_COMMAND.fullmatch(text)
        ):
            log.active()
            self._command = None
        elif text.startswith(("[Request interrupted by user", "Operation stopped by hook: ")):
            log.active()
            self._end("interrupted")
        elif text.startswith(_FROM_MACHINES) or row.is_meta:
            self._from_machine(row, text)
        elif row.origin and row.origin.kind not in ("human", "auto-continuation"):
            log.active()
            log.open_turn()
        else:
            log.active()
            self._typed(row, text)
            if row.permission_mode:
                log.plan_mode(row.permission_mode == "plan")

    def _from_machine(self, row: Row, text: str) -> None:
        log = self.log
        if text.startswith("<task-notification>") or (row.origin and row.origin.kind == "task-notification"):
            self._calls.notice(text)
        elif text.startswith(teams.OPENINGS):
            self._calls.teammates_report(text)
            if log.host == "teammate" and not log.started:
                log.prompt(prompt_text(row))  # its task
        elif row.is_meta:
            self._confirm_command()
            if text.startswith(_SKILL_OPENING):
                self._locate_skill(absolute(text[len(_SKILL_OPENING) :].partition("\n")[0].strip()))
        starts_turn = not row.is_meta or row.turn_origin == "scheduled" or row.origin is not None
        if starts_turn and not row.queue_transcript_only:
            log.active()
            log.open_turn()

    def _locate_skill(self, folder: str) -> None:
        """The skill that was just named lives here."""
        for event in self.log.events[-3:]:
            if isinstance(event, SkillUse) and event.name.rpartition(":")[2] == basename(folder):
                event.path = f"{folder}/SKILL.md"
                self.log.touch(event)

    def _typed(self, row: Row, text: str) -> None:
        log, human = self.log, row.origin is not None and row.origin.kind == "human"
        if row.parent_uuid or human:  # a second prompt with the same parent: the turns between were rewound
            if mark := self._before_prompt.get(row.parent_uuid):
                log.rewind(mark)
            self._before_prompt[row.parent_uuid] = log.mark()
        if text.startswith("<command-") and (name := tag(text, "command-name").strip()):
            self._command = (
                f"/{name.lstrip('/')}",
                _WRAPPERS.sub("", tag(text, "command-args")),
                log.line,
                log.reference(),
            )
            if human:
                self._confirm_command()
            return
        self._command = None
        log.stop_open_calls()
        if (title := opening_plan(row)) is not None:
            log.prompt(title, plan_title=title)
            log.add(PlanApproved(title))
        elif slash := _SLASH.fullmatch(text.strip()):
            self._command = (slash[1], slash[2] or "", log.line, log.reference())
            if human:
                self._confirm_command()
        elif typed := _WRAPPERS.sub("", text).strip():
            log.prompt(typed)
        elif not text.startswith("<system-reminder>"):
            log.open_turn()  # only an image

    def _confirm_command(self) -> None:
        """A built-in command prints its output next; a skill's text or a reply shows that this was none."""
        if self._command:
            (name, arguments, line, record), self._command = self._command, None
            prompt = self.log.prompt(arguments, command=name)
            prompt.line, prompt.record = line, record
            self.log.use_skill(name[1:])


def reply_text(message: Message) -> str:
    content = message.content
    return content if isinstance(content, str) else "".join([block.text or "" for block in content or ()])


def _user_text(message: Message) -> str:
    content = message.content or ""
    text = content if isinstance(content, str) else "\n".join([part.text for part in content if part.text])
    return without_instructions(text).lstrip()


def _queued_text(prompt: object) -> str:
    text = prompt if isinstance(prompt, str) else "\n".join(text_at(part, "text") for part in objects_of(prompt))
    return without_instructions(text)


def opening_plan(row: Row) -> str | None:
    """The title of the approved plan that a user row hands to a fresh session."""
    text = _user_text(row.message or Message())
    if row.plan_content or text.startswith(_PLAN_OPENING):
        return first_heading(row.plan_content or text[len(_PLAN_OPENING) :])
    return None


def prompt_text(row: Row) -> str:
    """All that a row which made a prompt holds of it: the words, a command's arguments or the plan."""
    if row.attachment:
        return _WRAPPERS.sub("", _queued_text(row.attachment.prompt))
    text = _user_text(row.message or Message())
    if text.startswith("<command-") and tag(text, "command-name").strip():
        return _WRAPPERS.sub("", tag(text, "command-args"))
    if row.plan_content or text.startswith(_PLAN_OPENING):
        return row.plan_content or text[len(_PLAN_OPENING) :]
    if text.startswith(teams.OPENINGS):
        return teams.task_in(text)
    if slash := _SLASH.fullmatch(text.strip()):
        return slash[2] or ""
    return _WRAPPERS.sub("", text)
