"""A check that wrote to a file is judged again when the agent looks at that file."""

import re
from collections.abc import Callable

from slated.base.paths import basename
from slated.events import Call, Command, Read
from slated.log import Log
from slated.shell.outcome import judge_log
from slated.shell.views import shows_end_of_file

_REMEMBERED = 8
_LINE_NUMBER = re.compile(r"^ *\d+[\t→]", re.M)


class OutputFiles:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._writers: dict[str, tuple[Command, int | None]] = {}  # by file name: the command, and its link

    def checkpoint(self) -> Callable[[], None]:
        """Gives the function that takes back all that is noted and judged from now on."""
        writers = dict(self._writers)
        outcomes = [(command, command.outcome) for command, _ in writers.values()]

        def restore() -> None:
            self._writers = dict(writers)
            for command, outcome in outcomes:
                if command.outcome is not outcome:
                    command.outcome = outcome
                    self._log.touch(command)

        return restore

    def expect(self, command: Command, whole_output: str = "") -> None:
        """Note where a command's links write, and the file that takes all it prints."""
        for run in command.script.runs:
            if (file := command.script.links[run.link].stdout) and not file.startswith("/dev/"):
                self._remember(file, command, run.link)
        if whole_output and command.script.runs:
            self._remember(whole_output, command, None)

    def _remember(self, file: str, command: Command, link: int | None) -> None:
        self._writers.pop(basename(file), None)
        self._writers[basename(file)] = (command, link)
        if len(self._writers) > _REMEMBERED:
            del self._writers[next(iter(self._writers))]

    def awaits(self, call: Call) -> str | None:
        """The name of the output file that a call looks at, if any."""
        if isinstance(call, Read):
            return basename(call.path) if basename(call.path) in self._writers else None
        if isinstance(call, Command) and not call.script.runs and len(set(call.script.reads)) <= 1:
            return next((name for name in self._writers if name in call.text), None)
        return None

    def seen(self, call: Call, output: str) -> None:
        """`call` has just printed `output`."""
        if (name := self.awaits(call)) is None:
            return
        command, _ = self._writers[name]
        if command.ended > max(call.at, call.ended):
            return
        if isinstance(call, Command):
            whole = shows_end_of_file(call.text, output)
        else:
            output, whole = _LINE_NUMBER.sub("", output), isinstance(call, Read) and call.whole
        whole &= command.ended <= call.at  # else it ended meanwhile, perhaps after the read
        self.holds(name, output, complete=whole)

    def holds(self, name: str, output: str, *, complete: bool) -> None:
        """The agent has been shown what the file of this name holds."""
        command, link = self._writers.get(name, (None, None))
        if command and command.outcome:
            command.outcome = judge_log(command.script, command.outcome, link, output, complete=complete)
            self._log.touch(command)
