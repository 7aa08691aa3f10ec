"""Whether a daemon runs."""

import time
from collections.abc import Callable
from typing import Any

from slatectl import Failure, NoDaemon
from slatectl.transport import Client
from slatectl.transport.lock import running_pid

_PAUSE = 0.05


def health() -> dict[str, Any] | None:
    try:
        return Client().ask_daemon("/v1/health", {}, 5).json()
    except (NoDaemon, Failure, ValueError):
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
