"""systemd, launchd, or neither. Each turns a verb into steps, which are then run or only printed."""

import fcntl
import json
import os
import shlex
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path

from slatectl import Failure
from slatectl.commands.service import units
from slatectl.commands.service.probe import await_exit, await_start
from slatectl.commands.service.steps import Step, remove, remove_unit, retried, run, tail, write_unit
from slatectl.installed import program
from slatectl.transport.lock import running_pid
from slatectl.transport.systemd import property_of
from slated import beside, socket_path
from slated.base.writing import write_atomically

_NOTIFIER_LOCK = "notify.lock"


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
    @abstractmethod
    def start_notifier(self) -> list[Step]: ...
    @abstractmethod
    def stop_notifier(self) -> list[Step]: ...

    def restart(self) -> list[Step]:
        return [*self.stop_notifier(), *self.stop(), *self.start(), *self.start_notifier()]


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
        return tail(self.log, follow)

    def add_notifier(self, command: list[str]) -> list[Step]:
        def spawn() -> None:
            with open(beside(socket_path(), _NOTIFIER_LOCK), "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)  # it passes to the child, and ends with it
                print(self._detach(command, keeping=(lock.fileno(),)).pid, file=lock)

        return [Step(f"start {shlex.join(command)} detached", spawn)]

    def remove_notifier(self) -> list[Step]:
        stop = Step("stop the notifier", lambda: self._terminate(_NOTIFIER_LOCK))
        return [stop, remove(self._stopped_notifier)] if self._has_notifier() else []

    @property
    def _stopped_notifier(self) -> Path:
        """The file that keeps the notifier's arguments from `stop` until `start`."""
        return Path(beside(socket_path(), "notify.json"))

    def _has_notifier(self) -> bool:
        return bool(running_pid(_NOTIFIER_LOCK)) or self._stopped_notifier.exists()

    def start_notifier(self) -> list[Step]:
        def resume() -> None:
            if not running_pid(_NOTIFIER_LOCK):
                for step in self.add_notifier([*program("slatectl"), *json.loads(self._stopped_notifier.read_bytes())]):
                    step.perform()

        return [Step("start the notifier", resume)] if self._has_notifier() else []

    def stop_notifier(self) -> list[Step]:
        if not (pid := running_pid(_NOTIFIER_LOCK)):
            return []

        def suspend() -> None:
            import psutil

            command = psutil.Process(pid).cmdline()
            write_atomically(self._stopped_notifier, json.dumps(command[command.index("notify") :]).encode())
            self._terminate(_NOTIFIER_LOCK)

        return [Step("stop the notifier", suspend)]


class Systemd(Manager):
    name = "systemd"
    _UNITS = ("slated.socket", "slated.service")
    _NOTIFIER = "slated-notify.service"

    @property
    def _shells_folder(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"

    @cached_property
    def _folder(self) -> Path:
        """Where systemd looks. It started before any shell, so its XDG_CONFIG_HOME may not be ours."""
        searched = map(Path, shlex.split(property_of("UnitPath")))
        return next((path.with_name("user") for path in searched if path.name == "user.control"), self._shells_folder)

    def _strays(self, *names: str) -> list[Path]:
        """Units that an earlier version wrote to the shell's folder."""
        if self._shells_folder.resolve() == self._folder.resolve():
            return []
        return [file for name in names if (file := self._shells_folder / name).exists()]

    def _written(self, *names: str) -> list[Path]:
        return [file for name in names if (file := self._folder / name).exists()] + self._strays(*names)

    @staticmethod
    def _control(*arguments: str, may_fail: bool = False) -> Step:
        return run("systemctl", "--user", *arguments, may_fail=may_fail)

    def is_installed(self) -> bool:
        return bool(self._written("slated.service"))

    def install(self) -> list[Step]:
        files = [write_unit(self._folder / name, units.systemd_unit(name, program("slated"))) for name in self._UNITS]
        files += map(remove_unit, self._strays(*self._UNITS))
        return [*files, self._control("daemon-reload"), *self.stop(), self._control("enable", "--now", *self._UNITS)]

    def uninstall(self) -> list[Step]:
        files = map(remove_unit, self._written(*self._UNITS))
        return [self._control("disable", "--now", *self._UNITS, may_fail=True), *files, self._control("daemon-reload")]

    def start(self) -> list[Step]:
        return [self._control("start", *self._UNITS)]

    def stop(self) -> list[Step]:
        # The socket too, or the next statusline would start it again.
        return [self._control("stop", *self._UNITS), *Detached().stop()]

    def logs(self, follow: bool) -> list[Step]:
        # `--user` reads only the person's own journal file, and a volatile journal has none.
        chosen = [f"--user-unit={name}" for name in ("slated.service", self._NOTIFIER)]
        return [run("journalctl", "--no-pager", "-n", "100", *chosen, *(["-f"] if follow else []))]

    def add_notifier(self, command: list[str]) -> list[Step]:
        unit = write_unit(self._folder / self._NOTIFIER, units.systemd_unit(self._NOTIFIER, command))
        return [unit, self._control("daemon-reload"), self._control("enable", "--now", self._NOTIFIER)]

    def remove_notifier(self) -> list[Step]:
        files = self._written(self._NOTIFIER)
        return (
            [self._control("disable", "--now", self._NOTIFIER, may_fail=True), *map(remove_unit, files)]
            if files
            else []
        )

    def start_notifier(self) -> list[Step]:
        return [self._control("start", self._NOTIFIER)] if (self._folder / self._NOTIFIER).exists() else []

    def stop_notifier(self) -> list[Step]:
        return [self._control("stop", self._NOTIFIER)] if (self._folder / self._NOTIFIER).exists() else []


class Launchd(Manager):
    name = "launchd"

    @property
    def _file(self) -> Path:
        return Path.home() / "Library/LaunchAgents/slated.plist"

    @property
    def _notifier(self) -> Path:
        return self._file.with_stem("slated.notify")

    @staticmethod
    def _load(file: Path, *, may_be_loaded: bool = False) -> Step:
        """`bootstrap` fails if the job is loaded, which it still is for some seconds after `bootout` has returned."""
        domain = f"gui/{os.getuid()}"
        load = run("launchctl", "bootstrap", domain, str(file), may_fail=may_be_loaded)
        return retried(load, run("launchctl", "kickstart", f"{domain}/{file.stem}"))

    @staticmethod
    def _unload(file: Path) -> Step:
        return run("launchctl", "bootout", f"gui/{os.getuid()}/{file.stem}", may_fail=True)

    @property
    def _log(self) -> Path:
        return Path.home() / "Library/Logs/slated.log"

    def is_installed(self) -> bool:
        return self._file.exists()

    def install(self) -> list[Step]:
        agent = units.launch_agent("slated", program("slated"), self._log)
        return [write_unit(self._file, agent), *self.stop(), self._load(self._file)]

    def uninstall(self) -> list[Step]:
        return [*self.stop(), remove_unit(self._file)]

    def start(self) -> list[Step]:
        return [self._load(self._file, may_be_loaded=True)]

    def stop(self) -> list[Step]:
        return [self._unload(self._file), *Detached().stop()]

    def restart(self) -> list[Step]:
        notifier = [self._load(self._notifier)] if self._notifier.exists() else []
        return [*self.stop_notifier(), *self.stop(), self._load(self._file), *notifier]

    def logs(self, follow: bool) -> list[Step]:
        return tail(self._log, follow)

    def add_notifier(self, command: list[str]) -> list[Step]:
        agent = units.launch_agent(self._notifier.stem, command, self._log)
        return [write_unit(self._notifier, agent), self._load(self._notifier)]

    def remove_notifier(self) -> list[Step]:
        return [self._unload(self._notifier), remove_unit(self._notifier)] if self._notifier.exists() else []

    def start_notifier(self) -> list[Step]:
        return [self._load(self._notifier, may_be_loaded=True)] if self._notifier.exists() else []

    def stop_notifier(self) -> list[Step]:
        return [self._unload(self._notifier)] if self._notifier.exists() else []


MANAGERS: dict[str, Manager] = {manager.name: manager for manager in (Systemd(), Launchd(), Detached())}


def detect() -> Manager:
    if sys.platform == "darwin":
        return MANAGERS["launchd"]
    try:
        answers = subprocess.run(["systemctl", "--user", "show-environment"], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return MANAGERS["none"]
    return MANAGERS["none" if answers.returncode else "systemd"]
