"""systemd, launchd, or neither. Each turns a verb into steps, which are then run or only printed."""

import fcntl
import os
import shlex
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from slatectl import Failure
from slatectl.commands.service import units
from slatectl.commands.service.probe import await_exit, await_start, running_pid
from slatectl.installed import program
from slated.base.locations import beside, socket_path
from slated.base.writing import write_atomically

_NOTIFIER_LOCK = "notify.lock"


@dataclass(frozen=True)
class Step:
    description: str
    perform: Callable[[], object]
    content: bytes = b""


def _write(path: Path, content: bytes) -> Step:
    return Step(f"write {path}", lambda: write_atomically(path, content), content)


def _remove(path: Path) -> Step:
    return Step(f"remove {path}", lambda: path.unlink(missing_ok=True))


def _run(*command: str, may_fail: bool = False) -> Step:
    def perform() -> None:
        try:
            done = subprocess.run(command, stderr=subprocess.PIPE, text=True)
        except OSError as error:
            raise Failure(f"cannot run {command[0]}: {error.strerror}") from None
        if done.returncode and not may_fail:
            raise Failure(f"`{shlex.join(command)}` failed: {done.stderr.strip()}")

    return Step(f"run {shlex.join(command)}", perform)


def _tail(log: Path, follow: bool) -> list[Step]:
    if not log.exists():
        raise Failure(f"there is no log yet at {log}")
    return [_run("tail", "-n", "100", *(["-f"] if follow else []), str(log))]


class Manager(ABC):
    name: str

    @abstractmethod
    def is_installed(self) -> bool: ...
    @abstractmethod
    def install(self) -> list[Step]: ...
    @abstractmethod
    def uninstall(self) -> list[Step]: ...
    @abstractmethod
    def start(self) -> list[Step]: ...
    @abstractmethod
    def stop(self) -> list[Step]: ...
    @abstractmethod
    def logs(self, follow: bool) -> list[Step]: ...
    @abstractmethod
    def add_notifier(self, command: list[str]) -> list[Step]: ...
    @abstractmethod
    def remove_notifier(self) -> list[Step]: ...


class Detached(Manager):
    name = "none"

    @property
    def log(self) -> Path:
        return Path(beside(socket_path(), "log"))

    def is_installed(self) -> bool:
        return False

    def install(self) -> list[Step]:
        return [*self.stop(), *self.start()]

    def uninstall(self) -> list[Step]:
        return self.stop()

    def start(self) -> list[Step]:
        return [Step(f"start {shlex.join(program('slated'))} detached, logging to {self.log}", self._spawn)]

    def _spawn(self) -> None:
        if running_pid():
            return
        daemon = self._detach(program("slated"), os.O_TRUNC)
        if not await_start(lambda: daemon.poll() is not None):
            raise Failure(f"the daemon did not start: {self.log.read_text().strip()}")

    def _detach(self, command: list[str], log_flags: int = 0, keeping: tuple[int, ...] = ()) -> subprocess.Popen[bytes]:
        try:
            self.log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            log = os.open(self.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | log_flags, 0o600)
        except OSError as error:
            raise Failure(f"cannot write {self.log}: {error.strerror}") from None
        process = subprocess.Popen(
            command,
            pass_fds=keeping,
            cwd="/",
            env={**os.environ, **units.environment()},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        os.close(log)
        return process

    def stop(self) -> list[Step]:
        return [Step("stop the daemon that holds the socket, if any", self._terminate)]

    @staticmethod
    def _terminate(lock_name: str = "lock") -> None:
        for number in (signal.SIGTERM, signal.SIGKILL):  # it has nothing to save
            if pid := running_pid(lock_name):
                os.kill(pid, number)
                await_exit(pid, lock_name)

    def logs(self, follow: bool) -> list[Step]:
        return _tail(self.log, follow)

    def add_notifier(self, command: list[str]) -> list[Step]:
        def spawn() -> None:
            with open(beside(socket_path(), _NOTIFIER_LOCK), "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)  # it passes to the child, and ends with it
                print(self._detach(command, keeping=(lock.fileno(),)).pid, file=lock)

        return [Step(f"start {shlex.join(command)} detached", spawn)]

    def remove_notifier(self) -> list[Step]:
        if not running_pid(_NOTIFIER_LOCK):
            return []
        return [Step("stop the notifier", lambda: self._terminate(_NOTIFIER_LOCK))]


class Systemd(Manager):
    name = "systemd"
    _UNITS = ("slated.socket", "slated.service")
    _NOTIFIER = "slated-notify.service"

    @property
    def _folder(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"

    @staticmethod
    def _control(*arguments: str, may_fail: bool = False) -> Step:
        return _run("systemctl", "--user", *arguments, may_fail=may_fail)

    def is_installed(self) -> bool:
        return (self._folder / "slated.service").exists()

    def install(self) -> list[Step]:
        files = [_write(self._folder / name, units.systemd_unit(name, program("slated"))) for name in self._UNITS]
        return [*files, self._control("daemon-reload"), *self.stop(), self._control("enable", "--now", *self._UNITS)]

    def uninstall(self) -> list[Step]:
        files = [_remove(self._folder / name) for name in self._UNITS]
        return [self._control("disable", "--now", *self._UNITS, may_fail=True), *files, self._control("daemon-reload")]

    def start(self) -> list[Step]:
        return [self._control("start", *self._UNITS)]

    def stop(self) -> list[Step]:
        # The socket too, or the next statusline would start it again.
        return [self._control("stop", *self._UNITS), *Detached().stop()]

    def logs(self, follow: bool) -> list[Step]:
        return [
            _run(
                "journalctl", "--user", "--no-pager", "-n", "100", "-u", "slated*.service", *(["-f"] if follow else [])
            )
        ]

    def add_notifier(self, command: list[str]) -> list[Step]:
        unit = _write(self._folder / self._NOTIFIER, units.systemd_unit(self._NOTIFIER, command))
        return [unit, self._control("daemon-reload"), self._control("enable", "--now", self._NOTIFIER)]

    def remove_notifier(self) -> list[Step]:
        file = self._folder / self._NOTIFIER
        return [self._control("disable", "--now", file.name, may_fail=True), _remove(file)] if file.exists() else []


class Launchd(Manager):
    name = "launchd"

    @property
    def _file(self) -> Path:
        return Path.home() / "Library/LaunchAgents/slated.plist"

    @property
    def _log(self) -> Path:
        return Path.home() / "Library/Logs/slated.log"

    def is_installed(self) -> bool:
        return self._file.exists()

    def install(self) -> list[Step]:
        agent = units.launch_agent("slated", program("slated"), self._log)
        return [_write(self._file, agent), *self.stop(), *self.start()]

    def uninstall(self) -> list[Step]:
        return [*self.stop(), _remove(self._file)]

    def start(self) -> list[Step]:
        domain = f"gui/{os.getuid()}"
        load = _run("launchctl", "bootstrap", domain, str(self._file), may_fail=True)  # fails if it is loaded
        return [load, _run("launchctl", "kickstart", f"{domain}/slated")]

    def stop(self) -> list[Step]:
        return [_run("launchctl", "bootout", f"gui/{os.getuid()}/slated", may_fail=True), *Detached().stop()]

    def logs(self, follow: bool) -> list[Step]:
        return _tail(self._log, follow)

    def add_notifier(self, command: list[str]) -> list[Step]:
        file = self._file.with_stem("slated.notify")
        agent = _write(file, units.launch_agent(file.stem, command, self._log))
        return [agent, _run("launchctl", "bootstrap", f"gui/{os.getuid()}", str(file))]

    def remove_notifier(self) -> list[Step]:
        file = self._file.with_stem("slated.notify")
        unload = _run("launchctl", "bootout", f"gui/{os.getuid()}/{file.stem}", may_fail=True)
        return [unload, _remove(file)] if file.exists() else []


MANAGERS: dict[str, Manager] = {manager.name: manager for manager in (Systemd(), Launchd(), Detached())}


def detect() -> Manager:
    if sys.platform == "darwin":
        return MANAGERS["launchd"]
    try:
        answers = subprocess.run(["systemctl", "--user", "show-environment"], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return MANAGERS["none"]
    return MANAGERS["none" if answers.returncode else "systemd"]
