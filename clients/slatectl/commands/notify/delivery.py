"""The ways in which a notice reaches the person. Its text is always an argument or an input, never code."""

import html
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial

from slatectl import Failure, note
from slatectl.commands.notify.notices import Notice

Delivery = Callable[[Notice], None]

_PATIENCE = 30
_DESKTOP = "osascript" if sys.platform == "darwin" else "notify-send"
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def channels(via: list[str], command: str | None) -> list[Delivery]:
    """The deliveries that were chosen. With no choice made: the desktop where there is one, else the terminal."""
    if command is not None and not command.strip():
        raise Failure("--command is empty")
    if not via and command is None:
        via = ["desktop"] if shutil.which(_DESKTOP) or not sys.stdout.isatty() else ["osc", "bell"]
    if "desktop" in via and not shutil.which(_DESKTOP):
        raise Failure(f"{_DESKTOP} was not found; install it, or use --via bell, --via osc or --command")
    ways: dict[str, Delivery] = {"desktop": _desktop, "bell": _bell, "osc": _osc}
    return [ways[name] for name in dict.fromkeys(via)] + ([partial(_command, command)] if command else [])


def _desktop(notice: Notice) -> None:
    if _DESKTOP == "osascript":
        _start([_DESKTOP, "-e", _APPLESCRIPT, "--", notice.title, notice.body])
    else:  # the body is read for markup and for backslash escapes
        body = html.escape(notice.body, quote=False).replace("\\", "\\\\")
        _start([_DESKTOP, "--app-name=slated", "--", notice.title, body])


def _bell(notice: Notice) -> None:
    print(f"\a{notice.title}: {notice.body}", flush=True)


def _osc(notice: Notice) -> None:
    sequence = f"\x1b]9;slated: {notice.title}: {notice.body}\a"
    if os.environ.get("TMUX"):
        sequence = f"\x1bPtmux;\x1b{sequence}\x1b\\"
    print(sequence, end="", flush=True)


def _command(command: str, notice: Notice) -> None:
    event = {"event": notice.kind, "title": notice.title, "body": notice.body, "session": notice.session}
    _start(["/bin/sh", "-c", command], json.dumps(event).encode() + b"\n")


def _start(command: list[str], given: bytes = b"") -> None:
    """Run a program in a thread, so that one that hangs holds up no later notice."""

    def run() -> None:
        try:
            if code := subprocess.run(command, input=given, timeout=_PATIENCE).returncode:
                note(f"{command[0]} exited with {code}, so a notice may be lost")
        except (OSError, subprocess.TimeoutExpired) as error:
            note(f"{command[0]} did not deliver a notice ({type(error).__name__})")

    threading.Thread(target=run, daemon=True).start()
