"""The daemon and the notifier as detached processes, where there is no service manager."""

import fcntl
import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

from slatectl import Failure
from slatectl.commands.service import units
from slatectl.commands.service.manager import Manager
from slatectl.commands.service.probe import await_exit, await_start
from slatectl.commands.service.steps import Step, remove, tail
from slatectl.installed import program
from slatectl.transport.lock import running_pid
from slated import beside, socket_path
from slated.base.writing import write_atomically

_NOTIFIER_LOCK = "notify.lock"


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
            self._keep_arguments(command)
            with open(beside(socket_path(), _NOTIFIER_LOCK), "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)  # it passes to the child, and ends with it
                print(self._detach(command, keeping=(lock.fileno(),)).pid, file=lock)

        return [Step(f"start {shlex.join(command)} detached", spawn)]

    def remove_notifier(self) -> list[Step]:
        stop = Step("stop the notifier", lambda: self._terminate(_NOTIFIER_LOCK))
        return [stop, remove(self._notifier_arguments)] if self._has_notifier() else []

    @property
    def _notifier_arguments(self) -> Path:
        """The file that keeps the notifier's arguments for the next `start`."""
        return Path(beside(socket_path(), "notify.json"))

    def _keep_arguments(self, command: list[str]) -> None:
        write_atomically(self._notifier_arguments, json.dumps(command[command.index("notify") :]).encode())

    def _has_notifier(self) -> bool:
        return bool(running_pid(_NOTIFIER_LOCK)) or self._notifier_arguments.exists()

    def start_notifier(self) -> list[Step]:
        def resume() -> None:
            if not running_pid(_NOTIFIER_LOCK):
                for step in self.add_notifier(
                    [*program("slatectl"), *json.loads(self._notifier_arguments.read_bytes())]
                ):
                    step.perform()

        return [Step("start the notifier", resume)] if self._has_notifier() else []

    def stop_notifier(self) -> list[Step]:
        if not (pid := running_pid(_NOTIFIER_LOCK)):
            return []

        def suspend() -> None:
            import psutil

            self._keep_arguments(psutil.Process(pid).cmdline())  # an older release did not
            self._terminate(_NOTIFIER_LOCK)

        return [Step("stop the notifier", suspend)]
