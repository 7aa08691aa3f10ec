"""Copilot's commands. One that fails is still a successful call, and one that runs on is known by its shell's id."""

import re
from typing import NamedTuple

from slated.agents.copilot.records import Data, Shell
from slated.agents.jsonl import text_at
from slated.agents.outputs import OutputFiles
from slated.events import Command
from slated.log import Log

_TRAILER = re.compile(r"^<(?:shellId:|command|exited) [^\n]*>\s*\Z", re.M)
_EXIT_CODE = re.compile(r"with exit code (-?\d{1,9})>")
_RUNS_ON = re.compile(r"still running|started in|moved to background")
_SHELL_ID = re.compile(r"(?:shellId|sessionId|id): ([^\s>]+)")
_TOO_LARGE = re.compile(r"Output too large to read at once \([^)]*\)\. Saved to: (\S+)")
_REMEMBERED = 64


class Printed(NamedTuple):
    output: str
    trailer: str  # Copilot's own last line, on how the command stands
    code: int | None


def printed_by(end: Data) -> Printed:
    said = end.said
    found = _TRAILER.search(said, max(0, len(said) - 1000))
    output, trailer = (said[: found.start()].removesuffix("\n"), found[0]) if found else (said, "")
    if end.shell_execution:
        return Printed(output, trailer, end.shell_execution.exit_code)
    return Printed(output, trailer, int(code[1]) if (code := _EXIT_CODE.search(trailer)) else None)


def shell_of(start: Data) -> str:
    return text_at(start.named_arguments, "shellId", "sessionId")


class Shells:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.outputs = OutputFiles(log)
        self.unread: dict[str, Command] = {}  # by shell: the commands whose last output is still to come

    def returned(self, command: Command, start: Data, end: Data) -> None:
        printed = printed_by(end)
        if printed.code is None and _RUNS_ON.search(printed.trailer):
            shell = named[1] if (named := _SHELL_ID.search(printed.trailer)) else shell_of(start)
            self.stop(shell)
            self.unread[shell] = command
            if len(self.unread) > _REMEMBERED:
                self.stop(next(iter(self.unread)))
            command.overran = "started in" not in printed.trailer
            self._log.settle(command, "background")
        elif printed.code is None and not end.success:
            self._log.settle(command, "stopped")
        else:
            self._finish(command, printed, complete=printed.code is not None)
            self.outputs.seen(command, printed.output)

    def polled(self, shell: str, end: Data) -> None:
        if not (command := self.unread.get(shell)):
            return
        if (printed := printed_by(end)).output:
            command.results = (self._log.reference(),)
        if printed.code is not None:
            self._finish(self.unread.pop(shell), printed, complete=bool(printed.output))

    def noticed(self, notice: Shell) -> None:
        command = self.unread.get(notice.shell_id)
        if command and command.state == "background" and notice.type.endswith("_completed"):
            self._log.finish(command, notice.exit_code, "", complete=False)

    def stop(self, shell: str) -> None:
        if (command := self.unread.pop(shell, None)) and command.state == "background":
            self._log.settle(command, "stopped")

    def _finish(self, command: Command, printed: Printed, *, complete: bool) -> None:
        saved = _TOO_LARGE.match(printed.output)  # only its start follows
        self._log.finish(command, printed.code, "" if saved else printed.output, complete=complete and not saved)
        self.outputs.expect(command, saved[1] if saved else "")
