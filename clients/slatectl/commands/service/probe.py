"""Whether a daemon runs."""

import fcntl
import time
from collections.abc import Callable
from typing import Any

from slatectl import Failure, NoDaemon
from slatectl.transport import Client
from slated.base.locations import beside, socket_path

_PAUSE = 0.05


def health() -> dict[str, Any] | None:
    try:
        return Client().ask_daemon("/v1/health", {}, 5).json()
    except (NoDaemon, Failure, ValueError):
        return None


def running_pid(lock_name: str = "lock") -> int | None:
    """The pid in a held lock. It finds a daemon that hangs too, and starts none behind a socket that systemd holds."""
    try:
        with open(beside(socket_path(), lock_name)) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(lock.read())
    except (OSError, ValueError):
        pass
    return None


def _await(condition: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(_PAUSE)


def await_start(gave_up: Callable[[], bool] = lambda: False) -> bool:
    _await(lambda: health() or gave_up(), 20)
    return health() is not None


def await_exit(pid: int, lock_name: str) -> None:
    _await(lambda: running_pid(lock_name) != pid, 5)
