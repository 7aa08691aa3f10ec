"""Our entries in Claude Code's `settings.json`."""

import re
import shlex
from pathlib import Path

from slatectl.commands.setup.edits import Edit, Json, Unreadable, in_json
from slatectl.commands.setup.shell_text import mentions, options_of, pointed_here
from slatectl.installed import program
from slated.agents.catalogue import BY_NAME
from slated.shell.words import option

_THEIR_VARIABLE = re.compile(r"(?!SLATED_)\w+=")
_GUARD_TIMEOUT = 15
_NEVER_BLOCK = " || true"  # exit code 2 would block the agent, and a missing or older slatectl could give it
_REFRESH = 5  # seconds. Without it, the line is not drawn again when another session starts to need you.


def _settings_file() -> Path:
    return Path(BY_NAME["claude"].default_root(), "settings.json")


def statusline() -> Edit:
    return in_json(_settings_file(), _put_line, _take_all)


def guard() -> Edit:
    return in_json(_settings_file(), _put_guard, _take_guard)


def _put_line(settings: Json) -> None:
    line = settings.setdefault("statusLine", {})
    if not isinstance(line, dict) or not isinstance(theirs := line.get("command", ""), str):
        raise Unreadable("its statusLine is not of the form that Claude Code documents")
    if not mentions(theirs, "statusline"):
        command = shlex.join([*program("slatectl"), "statusline", *(["--wrap", theirs] if theirs else [])])
    else:
        command = pointed_here(theirs, "statusline")
    line.update(type="command", command=command)
    if not theirs:  # the person's own command may be too slow to run on a timer
        line.setdefault("refreshInterval", _REFRESH)


def _take_all(settings: Json) -> None:
    _take_line(settings)
    if "slatectl" in str(settings.get("hooks")):  # others' hooks need not be of a form that we know
        _take_guard(settings)


def _take_line(settings: Json) -> None:
    line = settings.get("statusLine")
    if isinstance(line, dict) and mentions(command := line.get("command", ""), "statusline"):
        options = options_of(command, "statusline")
        theirs = option(options or (), ["--wrap"])
        if options is None or (theirs and _THEIR_VARIABLE.match(command)):
            raise _not_only_ours("statusLine", "statusline")
        if theirs:
            line["command"] = theirs
        else:
            del settings["statusLine"]  # Claude Code takes none without a command


def _not_only_ours(entry: str, name: str) -> Unreadable:
    return Unreadable(f"its {entry} runs more than `slatectl {name}`; take that part out by hand")


def _stop_hooks(settings: Json) -> list[Json]:
    hooks = settings.get("hooks", {})
    groups = hooks.get("Stop", []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list) or not all(
        isinstance(one, dict) and isinstance(one.get("hooks"), list) for one in groups
    ):
        raise Unreadable("its Stop hooks are not of the form that Claude Code documents")
    return groups


def _is_guard(hook: object) -> bool:
    return isinstance(hook, dict) and mentions(hook.get("command"), "guard")


def _put_guard(settings: Json) -> None:
    groups = _stop_hooks(settings)
    if ours := [hook for group in groups for hook in group["hooks"] if _is_guard(hook)]:
        command = pointed_here(ours[0]["command"], "guard")
        is_alone = options_of(command, "guard") is not None  # a command of the person's may mean to block
        ours[0]["command"] = command.rstrip("; \n") + _NEVER_BLOCK if is_alone and "||" not in command else command
    else:
        command = shlex.join([*program("slatectl"), "guard"]) + _NEVER_BLOCK
        added = {"hooks": [{"type": "command", "command": command, "timeout": _GUARD_TIMEOUT}]}
        settings.setdefault("hooks", {})["Stop"] = [*groups, added]


def _take_guard(settings: Json) -> None:
    groups = _stop_hooks(settings)
    for group in [group for group in groups if any(map(_is_guard, group["hooks"]))]:
        if any(options_of(hook["command"], "guard") is None for hook in filter(_is_guard, group["hooks"])):
            raise _not_only_ours("Stop hook", "guard")
        group["hooks"] = [hook for hook in group["hooks"] if not _is_guard(hook)]
        if not group["hooks"]:
            groups.remove(group)
        if not groups:
            del settings["hooks"]["Stop"]
        if not settings["hooks"]:
            del settings["hooks"]
