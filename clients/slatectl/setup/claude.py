"""Our entries in Claude Code's `settings.json`."""

import os
import shlex
from itertools import pairwise
from pathlib import Path

from slatectl.service.units import program
from slatectl.setup.edits import Edit, Json, Unreadable, in_json

_REFRESH = 5  # seconds. Without it, the line is not drawn again when another session starts to need you.


def folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def statusline() -> Edit:
    return in_json(folder() / "settings.json", _put_line, _take_line)


def _our_options(command: object, name: str) -> list[str] | None:
    """What follows `slatectl NAME`. None where the command is another."""
    try:
        words = shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return None
    for index, (first, second) in enumerate(pairwise(words[:4])):
        if (os.path.basename(first), second) == ("slatectl", name):
            return words[index + 2 :]
    return None


def _put_line(settings: Json) -> None:
    line = settings.setdefault("statusLine", {})
    if not isinstance(line, dict) or not isinstance(theirs := line.get("command", ""), str):
        raise Unreadable("its statusLine is not of the form that Claude Code documents")
    options = _our_options(theirs, "statusline")
    if options is None:
        options = ["--wrap", theirs] if theirs else []
    line.update(type="command", command=shlex.join([*program("slatectl"), "statusline", *options]))
    if not theirs:  # the person's own command may be too slow to run on a timer
        line.setdefault("refreshInterval", _REFRESH)


def _take_line(settings: Json) -> None:
    line = settings.get("statusLine")
    if isinstance(line, dict) and (options := _our_options(line.get("command"), "statusline")) is not None:
        if theirs := dict(pairwise(options)).get("--wrap"):
            line["command"] = theirs
        else:
            del settings["statusLine"]
