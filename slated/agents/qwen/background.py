"""The calls that return at once and run on: commands, subagents, monitors and wakeups."""

import re
from html import unescape

from slated.agents.jsonl import tag
from slated.agents.outputs import OutputFiles
from slated.events import Call, Command, Delegation, Wait
from slated.log import Log

_PROMOTED = "Foreground command "
_OPENINGS = ("Background shell started", "Background agent launched", "Monitor started", _PROMOTED)
_TASK_ID = re.compile(r"(?:^(?:id|task_id|agentId): |(?:promoted to|moved to the) background as )([\w-]+)", re.M)
_WAKEUP = re.compile(r"Scheduled loop wakeup .*\nScheduled for: \S+ \(in (\d{1,9})s\)")
_EXIT_CODE = re.compile(r"<(?:exit-code>|result>exited with code )(-?\d{1,9})<")  # the second, where it failed
_TAIL = re.compile(r'<output-tail truncated="(true|false)">([^<]*)')
_WAKEUP_ID = "wakeup"  # it has one at a time


class Background:
    def __init__(self, log: Log, outputs: OutputFiles) -> None:
        self._log, self._outputs = log, outputs
        self._tasks: dict[str, Call] = {}

    def adopt(self, call: Call, said: str) -> bool:
        """Whether its result says that it runs on."""
        if isinstance(call, Wait) and (wakeup := _WAKEUP.match(said)):
            self.woken()
            call.until, task = self._log.at + int(wakeup[1]), _WAKEUP_ID
        elif isinstance(call, Command | Delegation | Wait) and said.startswith(_OPENINGS):
            if not (named := _TASK_ID.search(said)):
                return False
            task = named[1]
        else:
            return False
        if isinstance(call, Command):
            call.overran = said.startswith(_PROMOTED)
        self._tasks[task] = call
        self._log.settle(call, "background")
        return True

    def woken(self) -> None:
        if wakeup := self._tasks.pop(_WAKEUP_ID, None):
            self._log.settle(wakeup, "ok")

    def stop(self, task: str) -> None:
        if call := self._tasks.pop(task, None):
            self._log.settle(call, "stopped")

    def notified(self, text: str) -> None:
        for part, notice in enumerate(notices_in(text)):
            status = tag(notice, "status")
            if status == "running" or not (call := self._tasks.pop(tag(notice, "task-id"), None)):
                continue
            code = _EXIT_CODE.search(notice)
            if isinstance(call, Command) and code and status != "cancelled":
                output, is_whole = output_in(notice)
                call.results = (self._log.reference(part),)
                self._log.finish(call, int(code[1]), output, complete=is_whole)
                self._outputs.expect(call, unescape(tag(notice, "output-file")))
            else:
                self._log.settle(call, "ok" if status == "completed" and not isinstance(call, Command) else "stopped")


def notices_in(text: str) -> list[str]:
    return text.split("<task-notification>")[1:]


def output_in(notice: str) -> tuple[str, bool]:
    """The end of a command's output, and whether that is all of it."""
    found = _TAIL.search(notice)
    return (unescape(found[2]), found[1] == "false") if found else ("", False)
