"""Pair Claude Code's tool calls with their results, which may come early, late or as a notice."""

import math
import os
import re
from typing import TypeVar

import msgspec

from slated.agents.claude import teams
from slated.agents.claude.records import BashResult, Block, EditResult, Hunk, Part, Row
from slated.agents.claude.tools import call_for
from slated.agents.jsonl import BadLine, Json, LineDecoder, loose, number_at, object_of, objects_of, tag, text_at
from slated.agents.outputs import OutputFiles
from slated.agents.texts import keeps_result
from slated.base.changes import Change, patched
from slated.base.files import read_end
from slated.base.paths import absolute, basename
from slated.base.references import Reference
from slated.events import (
    Call,
    CallState,
    Command,
    Delegation,
    Edit,
    HandOff,
    PlanApproved,
    PlanProposal,
    Poll,
    Read,
    Todo,
    Todos,
    Wait,
)
from slated.log import Log
from slated.shell.summaries import MAX_OUTPUT
from slated.text import first_heading

T = TypeVar("T")

_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (\d{1,9})\n?")
_NEVER_RAN = re.compile(
    r"<tool_use_error>|The user doesn't want to|Permission (to use|for this)|This (Bash )?command (requires|contains)"
    r"|Claude requested permissions|(Error: )?(PreToolUse|Hook )"
    r"|.* (was blocked|has been denied|cannot determine the safety)"
)
_CUT_SHORT = re.compile(r"^(Command timed out|\[Request interrupted|Interrupted by user|Command was aborted)", re.M)
_IN_BACKGROUND = re.compile(r"Command .{0,80}background.{0,30}ID: (\w+)")
_OUTPUT_FILE = re.compile(r"written to: (\S+?)\.?(?:\s|$)")
_PREVIEW = re.compile(r"<persisted-output>\s*.{0,80}saved to: (.+)")  # older releases name the file only here
_TASK_MADE = re.compile(r"^Task #(\w+) created")
_NOTICE_STATES: dict[str, CallState] = {"completed": "ok", "failed": "failed"}
_REMEMBERED = 64
_CLOCK_SLACK = 5

_decode_content = LineDecoder[str | list[Part] | None](str | list[Part] | None)  # type: ignore[arg-type]


def polled_output(text: str) -> str:
    return tag(text, "output") or f"{tag(text, 'stdout')}\n{tag(text, 'stderr')}"


def saved_output(transcript: str, named: str, limit: int) -> str | None:
    """The end of an oversized output. It is looked for beside the transcript, never where the row says."""
    folder = transcript.partition("/subagents/")[0].removesuffix(".jsonl")
    data = read_end(os.path.join(folder, "tool-results", basename(named)), limit)
    return None if data is None else data.decode(errors="replace")


def result_text(block: Block) -> str:
    try:
        content = _decode_content(bytes(block.content))
    except BadLine:
        return ""
    return content if isinstance(content, str) else "\n".join(part.text or "" for part in content or ())


def _details(row: Row, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(row.tool_use_result, type=shape)
    except (msgspec.DecodeError, UnicodeError):
        return shape()


def _diff_lines(hunks: list[Hunk]) -> list[str]:
    return [line for hunk in hunks for line in hunk.lines]


class Calls:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._open: dict[str, tuple[Call, str, str]] = {}  # by call id: the call, its tool and the task that it names
        self._early: dict[str, tuple[Block, Row, Reference]] = {}  # results that came before their calls
        self._allowed: dict[str, None] = {}
        self._tasks: dict[str, Call] = {}  # what runs in the background, by task id
        self._teammates: dict[str, Delegation] = {}  # by name
        self._outputs = OutputFiles(log)

    def allowed(self, call_id: str) -> None:
        if call_id in self._open:
            call = self._open[call_id][0]
            call.started = True
            if call.state != "open":
                self._log.touch(call)
        else:
            _keep(self._allowed, call_id, None)

    def begin(self, block: Block, part: int) -> None:
        arguments = object_of(block.input)
        if block.id in self._open:
            self._log.settle(self._open[block.id][0], "stopped")
        call = call_for(block.name, arguments, self._log)
        call.started |= block.id in self._allowed
        self._allowed.pop(block.id, None)
        task = text_at(arguments, "task_id", "shell_id", "bash_id")
        if isinstance(call, Poll) and isinstance(polled := self._tasks.get(task), Command):
            call.commands = (polled,)
        self._log.begin(call, counts=block.name != "ToolSearch")
        call.record = self._log.reference(part)
        if block.name == "Skill":
            self._log.use_skill(text_at(arguments, "skill", "command"))
        self._open[block.id] = (call, block.name, task)
        if early := self._early.pop(block.id, None):
            self._complete(*early)

    def result(self, block: Block, row: Row, part: int) -> None:
        opened = self._open.get(block.tool_use_id)
        if opened is None:
            _keep(self._early, block.tool_use_id, (block, row, self._log.reference(part)))
        else:
            is_kept = keeps_result(opened[0]) or isinstance(opened[0], Poll)
            self._complete(block, row, self._log.reference(part) if is_kept else 0)

    def _complete(self, block: Block, row: Row, record: Reference) -> None:
        call, tool, task = self._open.pop(block.tool_use_id)
        call.results = (record,) if record else ()
        if row.tool_call_ended in ("stopped_during_run", "end_unknown"):
            self._log.settle(call, "stopped")
        elif row.tool_denial_kind:
            self._log.settle(call, "refused")
        elif isinstance(call, Command):
            self._command_result(call, block, row)
        elif block.is_error:
            self._log.settle(call, "failed")
        else:
            self._log.settle(call, "ok")
            self._tool_result(call, tool, task, block, row)

    def _tool_result(self, call: Call, tool: str, task: str, block: Block, row: Row) -> None:
        log = self._log
        if isinstance(call, Read) and self._outputs.awaits(call):
            self._outputs.seen(call, result_text(block))
        elif isinstance(call, Edit):
            if hunks := _details(row, EditResult).structured_patch:
                call.changes = (patched(call.changes[0].path, _diff_lines(hunks)),)
        elif isinstance(call, PlanProposal):
            log.add(PlanApproved(call.title or first_heading(text_at(loose(row.tool_use_result), "plan"))))
            log.plan_mode(False)
        elif tool == "EnterPlanMode":
            log.plan_mode(True)
        elif isinstance(call, Todos) and not call.whole:
            details = loose(row.tool_use_result)
            # Claude Code may have cleared the list, and the agent's tick holds all the same.
            if details.get("success") is False and details.get("error") != "Task not found":
                log.settle(call, "failed")
            elif made := text_at(object_of(details.get("task")), "id") or "".join(
                _TASK_MADE.findall(result_text(block))
            ):
                call.items = (msgspec.structs.replace(call.items[0], id=made),)
        elif tool == "TaskList":  # teammates tick tasks too
            tasks = objects_of(loose(row.tool_use_result).get("tasks"))
            listed = tuple(Todo("", text_at(task, "status"), text_at(task, "id")) for task in tasks)
            log.add(Todos(listed, whole=False, plans=False, state="ok"))
        elif isinstance(call, Delegation):
            self._launched(call, loose(row.tool_use_result))
        elif isinstance(call, Wait):
            self._waits(call, loose(row.tool_use_result))
        elif isinstance(call, Poll):
            self._polled(call, result_text(block))
        elif tool in ("TaskStop", "KillShell", "KillBash"):
            stopped = self._tasks.get(task) or self._teammates.get(task.partition("@")[0])
            if stopped and stopped.state == "background":
                log.settle(stopped, "stopped")
        elif tool == "ScheduleWakeup":
            self.wake()
        elif tool == "SendMessage":
            self._sent(call, loose(row.tool_use_result))

    def _sent(self, call: Call, details: Json) -> None:
        """A message sets a subagent or a teammate to work again. Within the session or its team it is no hand-off."""
        target = text_at(object_of(details.get("routing")), "target").removeprefix("@")
        if revived := self._tasks.get(text_at(details, "resumedAgentId")) or self._teammates.get(target):
            self._log.settle(revived, "background")
        if isinstance(call, HandOff) and (revived or target == "team-lead" or details.get("success") is False):
            self._log.settle(call, "failed")

    def _launched(self, call: Delegation, details: Json) -> None:
        call.agent_id = text_at(details, "runId", "agentId", "agent_id")
        call.label = text_at(details, "summary")[:200] or call.label
        self._tasks[text_at(details, "taskId") or call.agent_id] = call
        if details.get("status") == "teammate_spawned":
            self._teammates[text_at(details, "name")] = call
        if details.get("status") in ("async_launched", "teammate_spawned"):
            self._log.settle(call, "background")

    def teammates_report(self, text: str) -> None:
        for name, state in teams.reports(text):
            if (call := self._teammates.get(name)) and call.state == "background":
                self._log.settle(call, state)

    def _waits(self, call: Wait, details: Json) -> None:
        if due := number_at(details, "scheduledFor"):
            self.wake()  # a new wakeup replaces the old
            call.until = due / 1000
            self._log.settle(call, "background")
        elif task := text_at(details, "taskId"):
            self._tasks[task] = call
            self._log.settle(call, "background")

    def wake(self, now: float = math.inf) -> None:
        """End the wakeups that are due by `now`."""
        for call in list(self._log.running):
            if isinstance(call, Wait) and call.until and call.until <= now + _CLOCK_SLACK:
                self._log.settle(call, "ok")

    def _polled(self, poll: Poll, text: str) -> None:
        code = tag(text, "exit_code")
        if poll.commands and code.isdecimal() and len(code) < 9:
            command = poll.commands[0]
            command.results = command.results[:1] + poll.results
            self._log.finish(command, int(code), polled_output(text), complete=bool(tag(text, "output")))

    def _command_result(self, command: Command, block: Block, row: Row) -> None:
        log = self._log
        details = BashResult() if block.is_error else _details(row, BashResult)
        acts = command.script.links or block.is_error or self._outputs.awaits(command)
        text = result_text(block) if acts or len(block.content) < 1000 else ""
        launch = _IN_BACKGROUND.match(text)
        if task := details.background_task_id or (launch and launch[1]):
            self._tasks[task] = command
            command.overran = bool(
                details.timed_out_after_ms or details.backgrounded_by_user or "moved to" in text[:99]
            )
            file = _OUTPUT_FILE.search(text)
            self._outputs.expect(command, file[1] if file else f"{task}.output")
            log.settle(command, "background")
            return
        exit_line = _EXIT_CODE.match(text) if block.is_error else None
        if block.is_error and not exit_line and _NEVER_RAN.match(text):
            log.settle(command, "refused")
            return
        if details.interrupted or (block.is_error and _CUT_SHORT.search(text[:300])):
            log.settle(command, "stopped")
            return
        # Before 2.0 an error had no exit code; and the client passes `grep` finding nothing off as a success.
        code = int(exit_line[1]) if exit_line else int(bool(block.is_error or details.return_code_interpretation))
        text, complete = text[exit_line.end() :] if exit_line else text, True
        preview = _PREVIEW.match(text)
        if command.script.links and (path := details.persisted_output_path or (preview and preview[1])):
            saved = saved_output(log.file, path, MAX_OUTPUT + 1)
            text, complete = saved or text, saved is not None
        if diff := details.bash_edit_diff:
            known = {file.file_path: _diff_lines(file.hunks) for file in diff.files}
            changes = (patched(path, known[path]) if known.get(path) else Change(path) for path in diff.changed_files)
            command.listed = tuple(msgspec.structs.replace(change, path=absolute(change.path)) for change in changes)
            if command.listed and not command.script.links:
                log.events.append(command)
                log.touch(command)
        log.finish(command, code, text, complete=complete, hint=bool(details.hidden_run_failure))
        self._outputs.seen(command, text)
        self._outputs.expect(command)

    def notice(self, text: str) -> None:
        """A `<task-notification>`. Each comes twice, and one with no status is only a monitor's event."""
        for notice in text.split("<task-notification>")[1:]:
            call, status = self._tasks.get(tag(notice, "task-id")), tag(notice, "status")
            status = status or ("completed" if tag(notice, "event").startswith("[Monitor timed out") else "")
            if call is None or call.state != "background" or not status or status == "running":
                continue
            code = re.search(r"exit code (\d{1,9})\)?$", tag(notice, "summary"))
            if isinstance(call, Command) and status in _NOTICE_STATES:
                self._log.finish(call, int(code[1]) if code else None, "", complete=False)
            else:
                self._log.settle(call, _NOTICE_STATES.get(status, "stopped"))


def _keep(recent: dict[str, T], key: str, value: T) -> None:
    recent[key] = value
    if len(recent) > _REMEMBERED:
        del recent[next(iter(recent))]
