"""Our entries in Claude Code's `settings.json`."""

import os
import shlex
from itertools import pairwise
from pathlib import Path

from slatectl.commands.setup.edits import Edit, Json, Unreadable, in_json
from slatectl.installed import program
from slated.agents.catalogue import BY_NAME

_GUARD_TIMEOUT = 15
_REFRESH = 5  # seconds. Without it, the line is not drawn again when another session starts to need you.


def _settings_file() -> Path:
    return Path(BY_NAME["claude"].default_root(), "settings.json")


def statusline() -> Edit:
    return in_json(_settings_file(), _put_line, _take_all)


def guard() -> Edit:
    return in_json(_settings_file(), _put_guard, _take_guard)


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


def _take_all(settings: Json) -> None:
    _take_line(settings)
    if "slatectl" in str(settings.get("hooks")):  # others' hooks need not be of a form that we know
        _take_guard(settings)


def _take_line(settings: Json) -> None:
    line = settings.get("statusLine")
    if isinstance(line, dict) and (options := _our_options(line.get("command"), "statusline")) is not None:
        if theirs := dict(pairwise(options)).get("--wrap"):
            line["command"] = theirs
        else:
            del settings["statusLine"]


def _stop_hooks(settings: Json) -> list[Json]:
    hooks = settings.get("hooks", {})
    groups = hooks.get("Stop", []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list) or not all(
        isinstance(one, dict) and isinstance(one.get("hooks"), list) for one in groups
    ):
        raise Unreadable("its Stop hooks are not of the form that Claude Code documents")
    return groups


def _is_guard(hook: object) -> bool:
    return isinstance(hook, dict) and _our_options(hook.get("command"), "guard") is not None


def _put_guard(settings: Json) -> None:
    groups = _stop_hooks(settings)
    # Exit code 2 would block the agent, and that is what a missing or older slatectl could give.
    command = shlex.join([*program("slatectl"), "guard"]) + " || true"
    if ours := [hook for group in groups for hook in group["hooks"] if _is_guard(hook)]:
        ours[0]["command"] = command
    else:
        added = {"hooks": [{"type": "command", "command": command, "timeout": _GUARD_TIMEOUT}]}
        settings.setdefault("hooks", {})["Stop"] = [*groups, added]


def _take_guard(settings: Json) -> None:
    groups = _stop_hooks(settings)
    for group in [group for group in groups if any(map(_is_guard, group["hooks"]))]:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_guard(hook)]
        if not group["hooks"]:
            groups.remove(group)
        if not groups:
            del settings["hooks"]["Stop"]
        if not settings["hooks"]:
            del settings["hooks"]
