"""What Kilo adds to OpenCode's messages: suggestions, its plan dialog, background processes and wakeups."""

import re

from slated.agents.jsonl import Json, number_at, object_of, text_at
from slated.agents.opencode_family.database import Message, SessionRow
from slated.agents.opencode_family.decoder import OpenCodeDecoder
from slated.base.paths import basename
from slated.events import Call, Command, PlanApproved, PlanProposal, Search, ToolUse, Wait

_APPROVAL = "Implement the plan above."
_OPENED_ON_PLAN = re.compile(r"Plan file: (.+)\nRead this file first")
_CODES = {"exited": 0, "failed": 1}  # by a process's status; the code itself is not recorded


class KiloDecoder(OpenCodeDecoder):
    """What a message says of an earlier call is applied once it has `passed`, as that cannot be taken back."""

    planners = ("plan", "architect")

    def __init__(self, session: SessionRow) -> None:
        super().__init__(session)
        self._by_id: dict[str, Call] = {}  # the processes and wakeups that were started

    def feed(self, message: Message) -> None:
        super().feed(message)
        log, calls = self.log, _tool_calls(message)
        # Both leave Kilo idle at its prompt, though a suggestion stays open until the person types again.
        suggests = any(name == "suggest" and state.get("status") in ("running", "completed") for name, state in calls)
        proposes = any(name == "plan_exit" and state.get("status") == "completed" for name, state in calls)
        is_busy = any(name != "suggest" and state.get("status") in ("pending", "running") for name, state in calls)
        if (suggests or proposes) and not is_busy:
            log.enter(0, b"")
            self.reply("completed", message)
        elif any(object_of(state.get("metadata")).get("dismissed") for name, state in calls if name == "question"):
            self._end("interrupted")

    def prompt(self, text: str) -> None:
        if plan := _OPENED_ON_PLAN.match(text):
            self.log.prompt(title := basename(plan[1])[:200], plan_title=title)
            self.log.add(PlanApproved(title))
        else:
            super().prompt(text)

    def call_for(self, name: str, arguments: Json) -> Call:
        if name == "background_process" and arguments.get("action") in ("start", "monitor"):
            return super().call_for("bash", arguments)
        if name == "schedule_wakeup":
            return Wait(f"a wakeup: {text_at(arguments, 'reason', 'prompt')[:200]}".rstrip(": "))
        if name in ("write", "edit") and ".kilo/plans/" in (path := text_at(arguments, "filePath")):
            return ToolUse(name, basename(path)[:200])  # its plans lie in the checkout, but are no part of Build
        if name == "semantic_search":
            return Search(text_at(arguments, "query")[:80])
        return super().call_for(name, arguments)

    def settle(self, call: Call, name: str, state: Json) -> None:
        log, details = self.log, object_of(state.get("metadata"))
        if state.get("status") == "error":
            super().settle(call, name, state)
        elif isinstance(call, PlanProposal):  # the dialog that follows is in no record
            call.title = basename(text_at(details, "plan"))[:200] or call.title
        elif isinstance(call, Wait):
            due = number_at(details, "dueAt")
            call.until = due / 1000 if due else None
            log.settle(call, "background" if due else "failed")
            self._by_id[text_at(details, "id")] = call
        elif isinstance(call, Command) and name == "background_process":
            if process := text_at(details, "processID"):
                self._by_id[process] = call
                self._finish(call, state)
            else:
                log.settle(call, "refused")
        else:
            super().settle(call, name, state)

    def _finish(self, command: Command, state: Json) -> None:
        """Nothing records that a process ends, so its result is unknown until the agent sees it over."""
        code = _CODES.get(text_at(object_of(state.get("metadata")), "status"))
        has_output = code is not None and object_of(state.get("input")).get("action") in ("monitor", "logs")
        output = text_at(state, "output").partition("\n[monitor stopped")[0] if has_output else ""
        self.log.finish(command, code, output, complete=False)

    def passed(self, message: Message) -> None:
        self._calls = [call for call in self._calls if not isinstance(call, PlanProposal)]
        super().passed(message)
        for name, state in _tool_calls(message):
            details, action = object_of(state.get("metadata")), object_of(state.get("input")).get("action")
            if name == "cancel_wakeup" and details.get("cancelled"):
                self._end_wait(text_at(details, "id"))
            elif name == "background_process" and action in ("logs", "status", "restart"):
                self._look_at_process(text_at(details, "processID"), state)
        if message.data.get("role") == "user":
            for _, part in message.parts:
                if part.get("type") == "text":
                    self._end_wait(text_at(object_of(part.get("metadata")), "wakeupID"))
                    self._answer_plan(is_approved=part.get("synthetic") is True and part.get("text") == _APPROVAL)

    def _look_at_process(self, key: str, state: Json) -> None:
        action = object_of(state.get("input")).get("action")
        is_over = text_at(object_of(state.get("metadata")), "status") in _CODES
        if action == "restart":  # a later run, of code that may have changed since the call
            self._by_id.pop(key, None)
        elif is_over and isinstance(command := self._by_id.get(key), Command):
            self._finish(command, state)
            if action == "logs":  # a status would only tell less
                del self._by_id[key]

    def _end_wait(self, key: str) -> None:
        if (call := self._by_id.get(key)) in self.log.running and isinstance(call, Wait):
            self.log.settle(call, "ok")

    def _answer_plan(self, *, is_approved: bool) -> None:
        log = self.log
        for plan in [call for call in log.running if isinstance(call, PlanProposal)]:
            log.settle(plan, "ok" if is_approved else "refused")
            if is_approved:
                log.add(PlanApproved(plan.title))
                log.plan_mode(False)


def _tool_calls(message: Message) -> list[tuple[str, Json]]:
    """Each one's name and state."""
    parts = (part for _, part in message.parts if part.get("type") == "tool")
    return [(text_at(part, "tool"), object_of(part.get("state"))) for part in parts]
