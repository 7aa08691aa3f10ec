"""`slatectl watch`: the live view, or where Textual is not installed the plain table, redrawn."""

import os
import select
import shutil
import sys
import termios
import time
import tty
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from slatectl import Failure, HostDown
from slatectl.arguments import add_filters, clients, filters
from slatectl.console import terminal_parameters
from slatectl.transport import Client

_REDRAW = 1.0
_QUITTING = (b"q", b"\x1b", b"")  # the last: the terminal has closed
_OWN_SCREEN, _BACK = "\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l"


def add_arguments(parser: ArgumentParser) -> None:
    add_filters(parser)
    parser.add_argument("--popup", action="store_true", help="quit after a jump")


def run(options: Namespace, client: Client) -> int:
    hosts, wanted = clients(options), filters(options)
    if not sys.stdout.isatty():
        raise Failure("watch needs a terminal; for a script, see `slatectl events`")
    if find_spec("textual") is None:
        return _redraw(hosts, wanted, named=bool(options.host))
    from slatectl.commands.watch.app import Watch

    if problem := Watch(hosts, wanted, named=bool(options.host), popup=options.popup).run():
        raise Failure(problem)
    return 0


def _table(client: Client, filters: dict[str, str], named: bool) -> str:
    try:
        table = client.ask("/v1/sessions", {**terminal_parameters(), **filters}, hint=False).checked().decode()
    except HostDown as down:
        return f"{down}\n"
    return f"{client.host}:\n{table}" if named else table


def _redraw(hosts: list[Client], filters: dict[str, str], *, named: bool) -> int:
    with _own_screen():
        while True:
            table = "\n".join(_table(client, filters, named) for client in hosts)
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
    """The next key pressed, or None once it is time to redraw."""
    if not os.isatty(0):
        time.sleep(_REDRAW)
        return None
    return os.read(0, 16) if select.select([0], [], [], _REDRAW)[0] else None
