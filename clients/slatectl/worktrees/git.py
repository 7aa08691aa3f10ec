"""The `git` program, kept from locking, fetching, and running what a repository's settings name."""

import os
import re
import subprocess

from slatectl import Failure

_TIMEOUT = 120  # seconds
_MISLEADING = re.compile(r"GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)")  # such as GIT_DIR, in a hook
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    # These could hide a change, also from the check that `git worktree remove` makes.
    "core.untrackedCache": "false",
    "core.checkStat": "default",
    "core.trustctime": "true",
    "status.showUntrackedFiles": "normal",
}


class GitFailed(Failure):
    """Git gave no answer. The message is the first line of its own."""


class Git:
    def __init__(self, folder: str, settings: dict[str, str] = _SETTINGS) -> None:
        self.folder = folder
        self._environment = {name: value for name, value in os.environ.items() if not _MISLEADING.match(name)}
        self._environment |= _ENVIRONMENT | {"GIT_CONFIG_COUNT": str(len(settings))}
        for number, (key, value) in enumerate(settings.items()):
            self._environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}

    def filters_off(self) -> dict[str, str]:
        """Settings under which `git status` runs none of this checkout's clean filters."""
        keys = self.fields("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.", may_say_no=True)
        off = {"clean": "", "process": "", "required": "false"}
        return _SETTINGS | {f"{key.rpartition('.')[0]}.{name}": off[name] for key in keys for name in off}

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command, pipe = ["git", "-C", self.folder, *arguments], subprocess.PIPE
        try:
            return subprocess.Popen(command, env=self._environment, stdin=pipe, stdout=pipe, stderr=pipe)
        except FileNotFoundError:
            raise Failure("this needs the git program, which is not installed") from None

    def attempt(self, *arguments: str, given: str = "", timeout: float | None = _TIMEOUT) -> tuple[int, bytes, str]:
        """Its exit code, its output, and the first line of its complaint."""
        with self.start(*arguments) as process:
            try:
                output, errors = process.communicate(os.fsencode(given), timeout)
            except subprocess.TimeoutExpired:
                process.kill()
                raise GitFailed(f"git took over {timeout} s") from None
        complaint = os.fsdecode(errors).strip().partition("\n")[0]
        return process.returncode, output, complaint.removeprefix("fatal: ").removeprefix("error: ")

    def text(self, *arguments: str, given: str = "", may_say_no: bool = False) -> str:
        """Its output, less the last newline. With `may_say_no`, exit code 1 is no failure."""
        code, output, complaint = self.attempt(*arguments, given=given)
        if code and not (may_say_no and code == 1):
            raise GitFailed(complaint or f"git {arguments[0]} failed")
        return os.fsdecode(output).removesuffix("\n")

    def lines(self, *arguments: str) -> list[str]:
        return [line for line in self.text(*arguments).split("\n") if line]

    def fields(self, *arguments: str, given: str = "", may_say_no: bool = False) -> list[str]:
        """Output that `-z` divides."""
        return self.text(*arguments, given=given, may_say_no=may_say_no).split("\0")[:-1]
