"""`slatectl jump` and `slatectl resume`: get to a session, whether it runs or has ended."""

import json
import os
import shlex
import subprocess
import sys
from typing import Any

from slatectl.ask import ask, checked, note
from slatectl.connection import Failure

Whereabouts = dict[str, Any]

_PANES = "#{pane_pid} #{pane_id} #{session_name}:#{window_index}.#{pane_index}"


def whereabouts(route: str, parameters: dict[str, str], host: str | None = None) -> Whereabouts:
    found: Whereabouts = json.loads(checked(ask(f"{route}/whereabouts", parameters, hint=False, host=host)))
    return found


def _tmux(*arguments: str) -> str:
    try:
        return subprocess.run(["tmux", *arguments], capture_output=True, text=True, errors="replace", timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def panes_of(found: Whereabouts) -> dict[str, str]:
    """By id, with their names: the tmux panes that the agent's processes run under."""
    panes = [line.split(" ", 2) for line in _tmux("list-panes", "-a", "-F", _PANES).splitlines()]
    return {pane: name for pid, pane, name in panes if any(int(pid) in chain for chain in found["processes"])}


def select(pane: str) -> None:
    _tmux("select-window", "-t", pane, ";", "select-pane", "-t", pane)
    if os.environ.get("TMUX"):
        _tmux("switch-client", "-t", pane)


def where(found: Whereabouts, panes: dict[str, str]) -> str:
    """For a session that has no one pane to go to."""
    if panes:
        return f"It runs in one of the tmux panes {', '.join(panes.values())}."
    folder = f" in {_printable(found['folder'])}" if found["folder"] else ""
    if found["processes"]:
        terminal = f" on {found['terminal']}" if found["terminal"] else ""
        return f"It runs as process {found['processes'][0][0]}{terminal}{folder}, in no pane of this tmux server."
    state = "It has ended" if found["live"] is False else "Its terminal was not found"
    return f"{state}; `slatectl resume {found['id']}` carries it on{folder}."


def _printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)


def jump(route: str | None) -> int:
    if route is None:
        waiting = json.loads(checked(ask("/v1/sessions", {"status": "needs_you"}, hint=False)))["sessions"]
        if not waiting:
            print("No session needs you.")
            return 1
        route = f"/v1/sessions/{waiting[0]['id']}"
    found = whereabouts(route, {})
    if len(panes := panes_of(found)) != 1:
        print(where(found, panes))
        return 1
    ((pane, name),) = panes.items()
    select(pane)
    if not os.environ.get("TMUX"):
        if sys.stdin.isatty():
            os.execvp("tmux", ["tmux", "attach-session", "-t", pane])
        print(f"It runs in the tmux pane {name}.")
    return 0


def resume(route: str, parameters: dict[str, str], *, only_print: bool) -> int:
    found = whereabouts(route, parameters)
    command, folder = found["resume"], found["folder"]
    if folder is None:
        raise Failure(f"its folder no longer exists; run `{shlex.join(command)}` where its work now lies")
    if only_print:
        settings = [f"{name}={shlex.quote(value)}" for name, value in found["environment"].items()]
        print(f"cd {shlex.quote(folder)} &&", *settings, shlex.join(command))
        return 0
    if found["live"]:
        note(f"it still runs, and a second copy would write to the same session; try `slatectl jump {found['id']}`")
        return 1
    try:
        os.chdir(folder)
        os.execvpe(command[0], command, {**os.environ, **found["environment"], "PWD": folder})
    except OSError as error:
        raise Failure(f"cannot start {command[0]} in {_printable(folder)}: {error.strerror}") from None
