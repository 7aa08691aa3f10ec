"""`slatectl watch`: the live view, or where Textual is not installed the plain table, redrawn."""

import os
import select
import shutil
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from slatectl.ask import ask, checked, terminal_parameters
from slatectl.connection import HOSTS, LOCAL, Failure, HostDown

_REDRAW = 1.0
_QUITTING = (b"q", b"\x1b", b"")  # the last: the terminal has closed
_OWN_SCREEN, _BACK = "\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l"


def watch(filters: dict[str, str], *, popup: bool) -> int:
    if not sys.stdout.isatty():
        raise Failure("watch needs a terminal; for a script, see `slatectl events`")
    if find_spec("textual") is None:
        return _redraw(filters)
    from slatectl.watch.app import Watch

    if problem := Watch(filters, popup=popup).run():
        raise Failure(problem)
    return 0


def _table(host: str, filters: dict[str, str]) -> str:
    try:
        table = checked(ask("/v1/sessions", {**terminal_parameters(), **filters}, hint=False, host=host)).decode()
    except HostDown as down:
        return f"{down}\n"
    return f"{host}:\n{table}" if HOSTS else table


def _redraw(filters: dict[str, str]) -> int:
    with _own_screen():
        while True:
            table = "\n".join(_table(host, filters) for host in HOSTS or [LOCAL])
            lines = [*table.splitlines(), "", "q quits. The `watch` extra adds more keys, and details."]
            shown = lines[: shutil.get_terminal_size().lines]
            print("\x1b[H" + "\n".join(f"\x1b[2K{line}" for line in shown) + "\x1b[J", end="", flush=True)
            if _next_key() in _QUITTING:
                return 0


@contextmanager
def _own_screen() -> Iterator[None]:
    with ExitStack() as undo:
        if os.isatty(0):
            undo.callback(termios.tcsetattr, 0, termios.TCSADRAIN, termios.tcgetattr(0))
            tty.setcbreak(0)
        print(_OWN_SCREEN, end="")
        undo.callback(print, _BACK, end="", flush=True)
        yield


def _next_key() -> bytes | None:
    """None once it is time to redraw."""
    if not os.isatty(0):
        time.sleep(_REDRAW)
        return None
    return os.read(0, 16) if select.select([0], [], [], _REDRAW)[0] else None
