"""Qwen Code's records to events. No record ends a turn: a reply with no call in it does."""

import re
from typing import NamedTuple

from slated.agents.branches import branch_named
from slated.agents.jsonl import Json, object_of, seconds, text_at
from slated.agents.outputs import OutputFiles
from slated.agents.qwen import tools
from slated.agents.qwen.background import Background
from slated.agents.qwen.records import OF_NO_USE, FunctionCall, Record, decode_record
from slated.agents.qwen.requests import awaits_model, ending_of
from slated.agents.texts import keeps_result
from slated.base.changes import diffed
from slated.base.references import Reference
from slated.events import Call, Command, Delegation, Edit, PlanApproved, PlanProposal, ToolUse, TurnState
from slated.log import Log, Mark

_AGENT_WORKTREE = re.compile(r"(/.*/\.qwen/worktrees/agent-\w+)/")
_SKILL = re.compile(r"Base directory for this skill: (.{1,1000})")


class _Open(NamedTuple):
    call: Call
    tool: str
    is_detached: bool  # it asked to run in the background


class _Invocation(NamedTuple):
    """A slash command, whose expansion is the next prompt."""

    name: str
    arguments: str
    record: Reference


class QwenDecoder:
    def __init__(self) -> None:
        self.log = Log()
        self.may_retry = False  # after the error that ended the turn
        self._open: dict[str, _Open] = {}
        self._outputs = OutputFiles(self.log)
        self._background = Background(self.log, self._outputs)
        self._marks: dict[str | None, Mark] = {}  # before each prompt, by the record that it follows
        self._invocation: _Invocation | None = None
        self._has_answers = False  # some call of the last reply gave a result to send on
        self._worktree = ""  # an isolated subagent's

    def feed(self, line: bytes) -> None:
        record, log = decode_record.alone(line), self.log
        log.at = max(log.at, seconds(record.timestamp, log.at))
        match record.type, record.subtype:
            case "system", "ui_telemetry":
                if b".api_error" in line:
                    self._api_error(object_of(record.payload.get("uiEvent")))
            case "assistant", None:
                self._assistant(record)
            case "tool_result", None:
                self._result(record)
            case "tool_result", "tool_loop_end":
                self._result(record)
                self._end("completed" if record.status == "success" else "interrupted")
            case ("user", None | "mid_turn_user_message") | ("system", "agent_launch_prompt"):
                self._prompt(record)
            case "user", "notification" | "cron" | "goal_runtime":
                self._wake(record)
            case "system", "slash_command":
                if record.payload.get("phase") == "invocation":
                    is_sent = record.payload.get("sentToModel") is True
                    self._invocation = _Invocation(*record.command, log.reference()) if is_sent else None
            case "system", "custom_title":
                log.title = text_at(record.payload, "customTitle")[:300] or None
                log.is_named = bool(log.title) and record.payload.get("titleSource") != "auto"
            case "system", "rewind":
                if mark := self._marks.get(record.parent_uuid):
                    log.stop_open_calls()
                    log.rewind(mark)
            case "system", "turn_result":
                self._turn_result(record.payload)
            case "system", "goal_turn_end":
                self._end("completed")
            case kind, subtype if subtype not in OF_NO_USE:
                log.not_understood(f"{kind}/{subtype}" if subtype else kind or "no type")

    def _enter(self, record: Record) -> None:
        log = self.log
        log.active()
        log.version = record.version or log.version
        log.branch = branch_named(record.git_branch or log.branch)
        if record.cwd and record.cwd != log.folder and not self._worktree:
            log.move(record.cwd)

    def _prompt(self, record: Record) -> None:
        log, invocation, self._invocation = self.log, self._invocation, None
        self._enter(record)
        if not record.subtype:
            self._stop_calls()
            self._marks[record.parent_uuid] = log.mark()
        if record.execution_context:
            log.plan_mode(record.execution_context.approval_mode == "plan")
        if invocation:
            log.prompt(invocation.arguments, invocation.name[:120]).record = invocation.record
            if skill := _SKILL.match(record.text):
                log.use_skill(invocation.name[1:120], f"{skill[1]}/SKILL.md")
        elif typed := record.typed.strip():
            log.prompt(typed)
        else:
            log.open_turn()

    def _wake(self, record: Record) -> None:
        self._enter(record)
        if record.subtype == "cron":
            self._background.woken()
        else:
            self._background.notified(record.text)
        self.log.open_turn()

    def _assistant(self, record: Record) -> None:
        log = self.log
        self._enter(record)
        if record.usage_metadata:
            log.context_tokens = record.usage_metadata.prompt_token_count or log.context_tokens
        log.context_window = record.context_window_size or log.context_window
        calls = [(number, part.function_call) for number, part in enumerate(record.parts) if part.function_call]
        if not calls and (text := record.text).strip():
            self._end("completed", text)
            return
        log.open_turn()
        self._has_answers = False
        for number, call in calls:
            if record.is_sidechain and not self._worktree:
                self._find_its_worktree(call)
            self._begin(call, number)

    def _find_its_worktree(self, asked: FunctionCall) -> None:
        """An isolated subagent's records name its parent's folder, so only the files that it opens show its own."""
        if found := _AGENT_WORKTREE.match(text_at(asked.unwrapped()[1], "file_path")):
            self._worktree = found[1]
            self.log.move(self._worktree)

    def _begin(self, asked: FunctionCall, part: int) -> None:
        log, (name, arguments) = self.log, asked.unwrapped()
        if repeated := self._open.get(asked.id):  # some providers give every call one id
            log.settle(repeated.call, "stopped")
        log.begin(call := tools.call_for(name, arguments, log), counts=name != "tool_search")
        call.record = log.reference(part)
        if isinstance(call, Delegation):
            call.agent_id = asked.id
        elif name == "skill":
            log.use_skill(text_at(arguments, "skill"))
        self._open[asked.id] = _Open(call, name, arguments.get("is_background") is True)

    def _result(self, record: Record) -> None:
        log = self.log
        self._enter(record)
        if not (opened := self._open.pop(record.call_id, None)):
            return
        if keeps_result(opened.call):
            opened.call.results = (log.reference(),)
        self._settle(opened, record)
        is_cancelled = tools.is_cancelled(record) and not record.is_sidechain
        self._has_answers |= not is_cancelled
        if is_cancelled and not self._open and not (self._has_answers and tools.never_ran(record)):
            self._end("interrupted")

    def _settle(self, opened: _Open, result: Record) -> None:
        log, call = self.log, opened.call
        if result.has_failed and tools.never_ran(result) and (not isinstance(call, Edit) or tools.is_cancelled(result)):
            log.settle(call, "refused")
        elif tools.is_cancelled(result):
            log.settle(call, "stopped")
        elif self._background.adopt(call, result.said):
            pass
        elif isinstance(call, Command):
            self._finish(call, result, opened.is_detached)
        elif result.has_failed:
            log.settle(call, "failed")
        else:
            self._succeed(opened, result)

    def _finish(self, command: Command, result: Record, is_detached: bool) -> None:
        printed = tools.printed_by(result)
        if printed.code is None or is_detached:  # older releases give the exit code of starting it
            self.log.settle(command, "stopped")
            return
        self.log.finish(command, printed.code, printed.output, complete=printed.is_whole)
        self._outputs.seen(command, printed.output)
        self._outputs.expect(command, tools.saved_output(result))

    def _succeed(self, opened: _Open, result: Record) -> None:
        log, call = self.log, opened.call
        was_cut_short = isinstance(call, Delegation) and result.display.get("status") in ("failed", "cancelled")
        log.settle(call, "stopped" if was_cut_short else "ok")
        self._outputs.seen(call, result.said)
        if isinstance(call, Edit) and opened.tool != "write_file" and (diff := tools.diff_in(result)):
            call.changes = (diffed(call.changes[0].path, diff),)
        elif isinstance(call, PlanProposal) and result.said.startswith(("User approved", "User has approved")):
            log.add(PlanApproved(call.title))
            log.plan_mode(False)
        elif opened.tool == "enter_plan_mode":
            log.plan_mode(True)
        elif opened.tool == "task_stop" and isinstance(call, ToolUse):
            self._background.stop(call.detail)
        elif opened.tool == "structured_output":
            self._end("completed")

    def _api_error(self, event: Json) -> None:
        if awaits_model(self.log) and (ending := ending_of(event, self.log.at)):
            self.log.active()
            self._end(ending.state, ending.text)
            self.may_retry = ending.may_retry

    def _turn_result(self, payload: Json) -> None:
        """Only editors' and servers' sessions have one."""
        if payload.get("state") == "cancelled":
            self._end("interrupted")
        elif payload.get("state") == "error":
            self._end("error", text_at(object_of(payload.get("error")), "message"))
        elif self.log.turn.state == "open":
            self._end("completed")

    def _stop_calls(self) -> None:
        self._open.clear()
        self.log.stop_open_calls()

    def _end(self, state: TurnState, text: str = "") -> None:
        self.may_retry = False
        self._stop_calls()
        self.log.end_turn(state, text)
