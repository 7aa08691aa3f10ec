"""Copilot's events to logs. One file holds the main agent's and those of all its subagents."""

import re
from dataclasses import dataclass

from slated.agents.branches import branch_named
from slated.agents.copilot.records import Context, Data, Record, data_of, decode_record, hook_of, is_unused
from slated.agents.copilot.todos import TodoTable
from slated.agents.copilot.worker import Worker
from slated.agents.jsonl import object_of, seconds, text_at
from slated.agents.source import version_tuple
from slated.events import Call, Delegation
from slated.log import Child, Log

_TRUSTED = re.compile(r"Folder (/.*) has been added to trusted folders\.")
_KNOWN_TO_WORK_ON = (1, 0, 102)
_CONVERSATION = ("conversation-agent", "conversation-subagent", None)


def _kinds(**groups: str) -> frozenset[str]:
    return frozenset(f"{group}.{name}" for group, names in groups.items() for name in names.split())


_OF_SESSION = _kinds(session="start resume context_changed info mode_changed shutdown")
_OF_CONTEXT = _kinds(session="usage_record compaction_complete")
_OF_HOOK = _kinds(hook="start end")
_OF_SUBAGENT = _kinds(subagent="started completed failed")
_OF_WORK = {"abort"} | _kinds(
    user="message",
    assistant="turn_start message turn_end",
    tool="execution_start execution_complete",
    permission="requested completed",
    session="error task_complete",
    skill="invoked invoked_ref",
    system="notification",
)
_READ = _OF_SESSION | _OF_CONTEXT | _OF_SUBAGENT | _OF_WORK


@dataclass(slots=True)
class _Subagent:
    id: str
    worker: Worker
    launch: tuple[Log, Delegation] | None = None


@dataclass(slots=True)
class _Asking:
    """A permission prompt that has no answer."""

    since: float
    log: Log
    call: Call | None = None


class CopilotDecoder:
    def __init__(self) -> None:
        self._table = TodoTable()
        self._main = Worker(self._table, is_main=True)
        self._subagents: dict[str, _Subagent] = {}  # by id, and by the id of the call that launched it
        self._launched: list[_Subagent] = []
        self.log = self._main.log
        self._asking: dict[str, _Asking] = {}  # by request
        self._request_for: dict[str | None, str] = {}  # by the id of a call that has still to be recorded
        self.has_shut_down = False

    def children(self) -> tuple[Child, ...]:
        return tuple(Child(one.id, one.launch[1].label if one.launch else "", one.worker.log) for one in self._launched)

    def feed(self, line: bytes) -> None:
        record, log = decode_record.alone(line), self.log
        if record.type in _OF_HOOK:
            self._hooked(record)
            return
        if record.type not in _READ:
            if not is_unused(record):
                log.not_understood(record.type)
            return
        data = data_of(record)
        log.at = seconds(record.timestamp, log.at)
        if record.type in _OF_SUBAGENT:
            self._delegated(record, data)
        elif record.type in _OF_WORK:
            self._work(record.type, data, self._worker(record, data))
        elif record.type in _OF_CONTEXT:
            _measure(self._worker(record, data).log, data)
        elif not record.agent_id:
            self._session(record.type, data)

    def _hooked(self, record: Record) -> None:
        if record.agent_id or (hook := hook_of(record)).hook_type != "agentStop":
            return
        self.log.at = seconds(record.timestamp, self.log.at)
        if record.type == "hook.start":
            self._main.await_stop_hook()
        else:
            output = object_of(hook.output)
            self._main.hear_stop_hook(text_at(output, "reason") if output.get("decision") == "block" else "")

    def _session(self, kind: str, data: Data) -> None:
        log = self.log
        match kind:
            case "session.start":
                log.version = data.copilot_version
                self._move(data.context)
            case "session.resume":
                self._quit()
                self._move(data.context)
                self.has_shut_down = False
            case "session.shutdown":
                self._quit()
                log.context_tokens = log.context_tokens or data.current_tokens
                self.has_shut_down = True
            case "session.context_changed":
                self._move(data)
            case "session.mode_changed":
                log.plan_mode(data.new_mode == "plan")
                self._main.on_autopilot = data.new_mode == "autopilot"
            case "session.info" if not log.folder and (trusted := _TRUSTED.fullmatch(data.message)):
                log.move(trusted[1])  # early releases name their folder nowhere else

    def _move(self, context: Context | None) -> None:
        if context and context.cwd:
            self.log.move(context.cwd)
            self.log.branch = branch_named(context.branch)

    def _work(self, kind: str, data: Data, worker: Worker) -> None:
        worker.log.active()
        self.has_shut_down = False
        match kind:
            case "user.message":
                worker.hear(data)
            case "assistant.turn_start":
                worker.log.open_turn()
            case "assistant.message":
                worker.speak(data)
            case "assistant.turn_end":
                worker.end_request()
            case "tool.execution_start":
                worker.begin(data)
                self._hold(data.tool_call_id)
            case "tool.execution_complete":
                self._complete(data, worker)
            case "permission.requested" if not data.resolved_by_hook:
                self._ask(data, worker)
            case "permission.completed":
                self._answer(data.request_id or "", bool(data.result and data.result.kind.startswith("approved")))
            case "skill.invoked" | "skill.invoked_ref":
                worker.use_skill(data)
            case "system.notification" if data.kind:
                for one in self._workers():
                    one.shells.noticed(data.kind)
            case "session.task_complete" if data.outcome == "blocked" or data.success is not False:
                worker.log.end_turn("completed", data.summary or "")
            case "session.error" if data.error_type != "mcp":  # a server that fails to start stops no turn
                self._refuse_all(worker)
                worker.end("error", data.message)
            case "abort":
                self._abort(worker)

    def _complete(self, end: Data, worker: Worker) -> None:
        was_known = self._table.items is not None
        worker.complete(end)
        if was_known and self._table.items is None:  # a stale list would show finished work as left undone
            for one in self._workers():
                one.forget_todos()

    def _abort(self, worker: Worker) -> None:
        """The subagents that it was waiting for work on, and record their own end. Older ones are taken to stop."""
        awaited = {key: call for key, (call, _) in worker.open.items() if key in self._subagents}
        if version_tuple(self.log.version) >= _KNOWN_TO_WORK_ON:
            for call in awaited.values():
                worker.log.settle(call, "background")
            awaited = {}
        self._refuse_all(worker)
        worker.end("interrupted")
        for key in awaited:
            self._abort(self._subagents[key].worker)

    def _quit(self) -> None:
        for worker in self._workers():
            self._refuse_all(worker)
            worker.quit()

    # Permission prompts. A call is recorded as started though it waits, and a subagent's only after its prompt.

    def waiting_since(self) -> float | None:
        """When the oldest permission prompt came up that still holds something back."""
        waits = (one for one in self._asking.values() if (one.call or one.log.turn).state == "open")
        return min((one.since for one in waits), default=None)

    def _ask(self, request: Data, worker: Worker) -> None:
        call_id = request.permission_request.tool_call_id if request.permission_request else None
        self._asking[request.request_id or ""] = _Asking(self.log.at, worker.log)
        self._request_for[call_id] = request.request_id or ""
        self._hold(call_id)

    def _hold(self, call_id: str | None) -> None:
        """Once both a call and its prompt have been seen."""
        log, call = self._open_call(call_id) if call_id in self._request_for else (None, None)
        if log and call and (asked := self._asking.get(self._request_for.pop(call_id))):
            asked.log, asked.call, call.started = log, call, False

    def _answer(self, request: str, is_allowed: bool) -> None:
        if (asked := self._asking.pop(request, None)) and asked.call and asked.call.state == "open":
            if is_allowed:
                asked.call.started = True
            else:
                asked.log.at = self.log.at
                asked.log.settle(asked.call, "refused")

    def _refuse_all(self, worker: Worker) -> None:
        for request in [key for key, asked in self._asking.items() if asked.log is worker.log]:
            self._answer(request, False)

    def _open_call(self, call_id: str | None) -> tuple[Log, Call] | tuple[None, None]:
        found = ((one.log, one.open[call_id][0]) for one in self._workers() if call_id in one.open)
        return next(found, (None, None))

    # Subagents. Older releases mark their records only with the call that launched them.

    def _workers(self) -> list[Worker]:
        return [self._main, *(self._join(one) for one in self._launched)]

    def _worker(self, record: Record, data: Data) -> Worker:
        if record.agent_id or data.parent_tool_call_id:
            return self._join(self._subagent(record.agent_id, data.parent_tool_call_id))
        return self._main

    def _join(self, subagent: _Subagent) -> Worker:
        subagent.worker.log.read_along(self.log)
        return subagent.worker

    def _subagent(self, agent_id: str | None, call_id: str | None) -> _Subagent:
        keys = [key for key in (call_id, agent_id) if key] or [""]
        subagent = next((self._subagents[key] for key in keys if key in self._subagents), None)
        if subagent is None:
            self._launched.append(subagent := _Subagent(keys[-1], Worker(self._table)))
            log, call = self._open_call(call_id)
            if log and isinstance(call, Delegation):
                call.agent_id, subagent.launch = subagent.id, (log, call)
            if self.log.folder:
                self._join(subagent).log.move(self.log.folder)
        self._subagents |= dict.fromkeys(keys, subagent)
        return subagent

    def _delegated(self, record: Record, data: Data) -> None:
        subagent = self._subagent(record.agent_id, data.tool_call_id)
        worker = self._join(subagent)
        worker.log.active()
        if record.type == "subagent.started":
            worker.log.open_turn()
            return
        has_finished = record.type == "subagent.completed" and not data.cancelled
        self._refuse_all(worker)
        worker.end_request()
        worker.end("completed" if has_finished else "interrupted")
        if subagent.launch and subagent.launch[1].state in ("open", "background"):
            log, call = subagent.launch
            log.at = self.log.at
            log.settle(call, "ok" if has_finished else "stopped")


def _measure(log: Log, data: Data) -> None:
    if (usage := data.usage) and usage.interaction_type in _CONVERSATION:
        log.context_tokens = usage.input_tokens or log.context_tokens
        log.context_window = usage.max_prompt_tokens or log.context_window
    elif data.success:
        log.context_tokens = None  # a compaction's own count leaves out the system prompt and the tools
