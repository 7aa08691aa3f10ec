"""Codex's lines to events: prompts, turns and subagents. Calls are merged in `calls`."""

import re
from collections.abc import Callable

from slated.agents.codex import kinds
from slated.agents.codex.calls import Calls
from slated.agents.codex.records import decode_line, decode_object
from slated.agents.codex.reviews import readable
from slated.agents.hosts import without_instructions
from slated.agents.jsonl import Json, loose, number_at, object_of, objects_of, seconds, tag, text_at
from slated.agents.source import version_tuple
from slated.base.paths import absolute
from slated.base.references import Reference
from slated.events import CallState, Delegation, PlanApproved, PlanProposal, Question, SkillUse, Turn, TurnState
from slated.log import Log, Mark
from slated.prose import request_of
from slated.text import first_heading

FIRST_WITH_ITEMS = (0, 146)
_NOISE = {"reasoning", "agent_reasoning", "raw_response_completed", "additional_tools", "ghost_snapshot"}
_BARE_ITEMS = {"message", "function_call", "function_call_output", "local_shell_call"}
APPROVED_PLAN = re.compile(r"Read the approved plan at \S*/attachments/([\w-]+)/approved-plan\.md")
_INJECTED = ("<", "# AGENTS.md")
_WRAPPERS = re.compile(r"</?image[^>\n]{0,200}>|\[Image #\d+\]|\[Pasted Content \d+ chars\]")
_SKILL = re.compile(r"\[?(\$[A-Za-z][\w:-]*)(?:\]\([^)\n]*\))?(?:\s+|$)")
_ACTIVITY: dict[str, CallState] = {"started": "background", "completed": "ok", "interrupted": "stopped"}


class CodexDecoder:
    def __init__(self, plan_title: Callable[[str], str] = lambda _attachment: "") -> None:
        self.log = Log()
        self._plan_title = plan_title
        self._calls = Calls(self.log)
        self._thread = self._meta_file = ""
        self._own_from = 0  # ordinals below this are a copy of the parent's history
        self._has_a_copy = self._is_in_the_copy = False  # with no ordinals, the ids of turns show where it ends
        self._has_turn_events = self._has_envelopes = self._planning = False
        self._turns: list[tuple[int, Mark]] = []  # each with the ordinal of its first record
        self._ordinal = 0
        self._before_turn = Turn()
        self._spoke = False  # the model did something in this turn; a compaction or a `!` command does not
        self._reply = self._error = self._goal = ""
        self._reply_record: Reference = 0
        self._proposal: PlanProposal | None = None
        self._subagents: dict[str, Delegation] = {}  # by path
        self._in_passing: Question | None = None  # in a message within a turn, whose reply then takes its place

    def feed(self, line: bytes) -> None:
        record, log = decode_line.alone(line), self.log
        log.at = seconds(record.timestamp, log.at)
        if not record.payload:
            self._oldest_format(decode_object(line))
            return
        self._has_envelopes, self._ordinal = True, record.ordinal or 0
        if record.ordinal is not None and record.ordinal < self._own_from:
            return
        if record.type in ("event_msg", "response_item"):
            payload = decode_object(bytes(record.payload))
            if (kind := text_at(payload, "type")) == "task_started" and self._has_a_copy:
                self._is_in_the_copy = _is_older(text_at(payload, "turn_id"), self._thread)
            if kind not in _NOISE and not self._is_in_the_copy:
                (self._event if record.type == "event_msg" else self._response)(kind, payload)
        elif record.type == "session_meta":
            self._meta(decode_object(bytes(record.payload)))
        elif record.type == "turn_context" and (folder := text_at(loose(record.payload), "cwd")):
            self._work_in(absolute(folder))
        elif record.type not in kinds.LINES:
            log.not_understood(record.type or "no type")

    def _work_in(self, folder: str) -> None:
        log = self.log
        if log.folder not in ("", folder):
            log.branch = None  # it was resumed elsewhere, and only the header names a branch
        log.move(folder)

    def _oldest_format(self, record: Json) -> None:
        """Before envelopes: a header, then bare response items with no times."""
        kind = text_at(record, "type")
        if self._has_envelopes:
            self.log.not_understood(kind or "no type")
        elif "type" not in record and "id" in record:
            self._meta(record)
        elif kind in _BARE_ITEMS:
            self._response(kind, record)

    def _meta(self, meta: Json) -> None:
        log, thread = self.log, text_at(meta, "id")
        if self._meta_file != log.file:  # only a file's first header is its own
            cut = number_at(object_of(meta.get("history_base")), "end_ordinal_exclusive")
            if cut is not None and thread == self._thread:  # a rewind carries the thread on in a new file
                self._undo(sum(ordinal >= cut for ordinal, _ in self._turns))
            self._meta_file, self._thread = log.file, thread
            log.version, log.host = text_at(meta, "cli_version"), text_at(meta, "originator")
            self._own_from = number_at(meta, "subagent_history_start_ordinal") or 0
            self._has_a_copy = "subagent" in object_of(meta.get("source")) and bool(meta.get("forked_from_id"))
            paginated = meta.get("history_mode") == "paginated"
            self._calls.has_items = paginated and version_tuple(log.version) >= FIRST_WITH_ITEMS
            log.active()
        if thread == self._thread:
            log.branch = text_at(object_of(meta.get("git")), "branch") or log.branch
            if folder := text_at(meta, "cwd"):
                log.move(folder)

    def _event(self, kind: str, event: Json) -> None:
        log = self.log
        match kind:
            case "token_count":
                info = object_of(event.get("info"))
                used = number_at(object_of(info.get("last_token_usage")), "input_tokens")
                log.context_tokens = used or log.context_tokens
                log.context_window = number_at(info, "model_context_window") or log.context_window
                return
            case "thread_name_updated":
                log.title = text_at(event, "thread_name")[:300] or None
                return
            case "task_started" | "turn_started":
                self._start_turn(event)
            case "task_complete" | "turn_complete":
                self._complete_turn(event)
            case "turn_aborted":
                self._end_turn("interrupted")
            case "error":
                self._error = text_at(event, "message") or "the turn failed"
            case "item_completed":
                self._item(object_of(event.get("item")))
            case "user_message":
                self._prompt(text_at(event, "message"))
            case "agent_message":
                self._message(text_at(event, "message"), event.get("phase"))
            case "exec_command_end":
                self._calls.command_item(event, text_at(event, "call_id"))
            case "patch_apply_end":
                self._calls.patch_item(event, applied=event.get("success") is True)
            case "mcp_tool_call_end":
                result = object_of(event.get("result"))
                succeeded = "Ok" in result and not object_of(result["Ok"]).get("isError")
                self._calls.tool_item(_tool_name(object_of(event.get("invocation"))), succeeded=succeeded)
            case "sub_agent_activity":
                self._activity(event)
            case "thread_rolled_back" if 0 < (undone := number_at(event, "num_turns") or 0) <= len(self._turns):
                self._undo(undone)
            case "thread_goal_updated" if (goal := text_at(object_of(event.get("goal")), "objective")) != self._goal:
                self._goal, turn = goal, log.turn
                log.prompt(goal)
                log.turn = turn
            case _:
                if kind not in kinds.EVENTS:
                    log.not_understood(f"event_msg/{kind}")
                return
        log.active()

    def _undo(self, turns: int) -> None:
        if turns:
            self.log.rewind(self._turns[-turns][1])
            del self._turns[-turns:]

    def _start_turn(self, event: Json) -> None:
        log = self.log
        self._calls.begin_turn()
        self._calls.goal_is_blocked = False
        self._turns.append((self._ordinal, log.mark()))
        self._before_turn = log.turn if log.turn.state != "open" else log.stamp(Turn("interrupted"))
        self._has_turn_events, self._spoke, self._reply, self._error = True, False, "", ""
        log.context_window = number_at(event, "model_context_window") or log.context_window
        log.turn = log.stamp(Turn("open"))
        self._planning = event.get("collaboration_mode_kind") == "plan"

    def _complete_turn(self, event: Json) -> None:
        error = text_at(object_of(event.get("error")), "message") or text_at(event, "error")
        reply = text_at(event, "last_agent_message")
        if error or (self._error and not reply):
            self._end_turn("error", _error_words(error or self._error))
        elif self._spoke or reply:
            self._end_turn("completed", reply or self._reply)
            if self._reply and not reply:
                self.log.turn.record = self._reply_record
            if self._proposal:
                self.log.settle(self._proposal, "open")
        else:
            self.log.turn = self._before_turn

    def _end_turn(self, state: TurnState, text: str = "") -> None:
        if self.log.question is self._in_passing:
            self.log.question = None
        self._calls.end_turn()
        self._close(state, text)

    def _close(self, state: TurnState, text: str) -> None:
        self.log.end_turn(state, readable(text))
        self.log.turn.is_blocked = self._calls.goal_is_blocked

    def _item(self, item: Json) -> None:
        log, succeeded = self.log, item.get("status") == "completed"
        match item.get("type"):
            case "CommandExecution":
                self._calls.command_item(item, text_at(item, "id"))
            case "FileChange":
                self._calls.patch_item(item, applied=succeeded)
            case "McpToolCall":
                self._calls.tool_item(_tool_name(item), succeeded=succeeded)
            case "UserMessage":
                self._prompt(content_text(item))
            case "AgentMessage" if questions := objects_of(item.get("questions")):
                log.question = log.stamp(Question(" ".join(text_at(one, "title") for one in questions)[:600]))
            case "AgentMessage" if item.get("delivery") != "async":
                self._message(content_text(item), item.get("phase"))
            case "AgentMessage":
                if log.question is None and (request := request_of(content_text(item))):
                    log.question = self._in_passing = log.stamp(Question(request.text))
            case "Plan":
                self._spoke, self._proposal = True, PlanProposal(first_heading(text_at(item, "text")))
                log.begin(self._proposal, counts=False)
                log.settle(self._proposal, "ok")  # it waits for the person only once the turn is over
            case "SubAgentActivity":
                self._activity(item)
            case _ if (kind := text_at(item, "type")) not in kinds.ITEMS:
                log.not_understood(f"item_completed/{kind}")

    def _activity(self, item: Json) -> None:
        thread, state = text_at(item, "agent_thread_id"), _ACTIVITY.get(text_at(item, "kind"))
        known = [call for call in self.log.delegations if call.agent_id == thread]
        calls = known or [call for call in self.log.delegations[-1:] if not call.agent_id]
        if not calls and state == "background":
            self.log.begin(call := Delegation(text_at(item, "agent_path").rpartition("/")[2]), counts=False)
            calls = [call]
        if calls and state:
            calls[0].agent_id = thread
            self._subagents[text_at(item, "agent_path")] = calls[0]
            self.log.settle(calls[0], state)

    def _message(self, text: str, phase: object = None) -> None:
        self._spoke, self._reply, self._reply_record = True, text, self.log.reference()
        if not self._has_turn_events:
            self.log.end_turn("completed", readable(text))
        elif self.log.turn.state in ("open", "replied"):
            # The turn's end is written only once its hooks have run, and a hook may send it round again.
            if phase == "final_answer":
                self._close("replied", text)
            else:
                self.log.open_turn()

    def _prompt(self, text: str) -> None:
        log, proposal, self._proposal = self.log, self._proposal, None
        self._spoke = True
        text = _unwrapped(text)
        if text.startswith("<send_user_message_question_reply>"):
            log.question = None
        elif opened := APPROVED_PLAN.match(text):
            title = self._plan_title(opened[1]) or "An approved plan"
            log.prompt(title, plan_title=title)
            log.add(PlanApproved(title))
        elif skill := _SKILL.match(text):
            log.prompt(text[skill.end() :], command=skill[1])
            log.use_skill(skill[1][1:])
        elif text:
            log.prompt(text)
            if proposal and text == "Implement the plan.":
                log.add(PlanApproved(proposal.title))
        log.plan_mode(self._planning)

    def _response(self, kind: str, item: Json) -> None:
        call_id = text_at(item, "call_id")
        if kind in ("function_call", "custom_tool_call", "local_shell_call"):
            self._spoke = True
            if not self._has_turn_events or self.log.turn.state == "replied":
                self.log.open_turn()
            self._calls.begin(call_id, text_at(item, "name") or "local_shell", argument_of(item))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            self._calls.output(call_id, item.get("output"))
        elif kind == "message":
            self._model_message(text_at(item, "role"), content_text(item))
        elif kind == "agent_message" and content_text(item).startswith("Message Type: FINAL_ANSWER"):
            if sender := self._subagents.get(text_at(item, "author")):  # older versions record no other end
                self.log.settle(sender, "ok")
            return
        else:
            if kind not in kinds.RESPONSES:
                self.log.not_understood(f"response_item/{kind}")
            return
        self.log.active()

    def _model_message(self, role: str, text: str) -> None:
        log = self.log
        if role == "developer" and text.startswith("<command_sessions>"):
            running, _, exited = text.partition("exited")
            self._calls.sessions_running(re.findall(r"\d+", running), re.findall(r"\d+", exited))
        elif role == "user" and (skill := re.match(r"<skill>\s*<name>(.+?)</name>\s*<path>(.+?)</path>", text)):
            log.add(SkillUse(skill[1], skill[2]))
        elif self._has_envelopes:
            return
        elif role == "assistant":
            self._message(text)
        elif folder := re.search(r"<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)", text):
            log.move(folder[1])
        elif role == "user" and not text.startswith(_INJECTED):
            self._prompt(text)


def _is_older(one: str, other: str) -> bool:
    """An id of version 7 begins with its time, in milliseconds."""
    return one[14:15] == other[14:15] == "7" and one[:13] < other[:13]


def content_text(item: Json) -> str:
    return "\n".join(text_at(part, "text") for part in objects_of(item.get("content"))).strip()


def _unwrapped(message: str) -> str:
    if message.startswith("<codex_delegation>"):  # another thread opened this one
        message = tag(message, "input")
    elif message.startswith("<heartbeat>"):  # an automation woke it
        message = tag(message, "instructions")
    return _WRAPPERS.sub("", without_instructions(message).rpartition("My request for Codex:")[2]).strip()


def prompt_text(message: str) -> str:
    """What the person typed, after the name of a skill if it opens with one."""
    text = _unwrapped(message)
    return text[skill.end() :] if (skill := _SKILL.match(text)) else text


def argument_of(call: Json) -> object:
    return call.get("input") or call.get("action") or loose(text_at(call, "arguments"))


def _tool_name(call: Json) -> str:
    return f"mcp__{text_at(call, 'server')}__{text_at(call, 'tool')}"


def _error_words(message: str) -> str:
    """Some errors are the API's JSON body."""
    return text_at(object_of(loose(message).get("error")), "message") or message
