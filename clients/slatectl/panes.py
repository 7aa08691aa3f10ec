"""Where a session runs, and the tmux pane that shows it."""

import os
import subprocess
from typing import Any

from slatectl.console import printable
from slatectl.transport import Client

Whereabouts = dict[str, Any]

_PANES = "#{pane_pid} #{pane_id} #{session_name}:#{window_index}.#{pane_index}"


def whereabouts(client: Client, route: str, asker: dict[str, str]) -> Whereabouts:
    return client.ask(f"{route}/whereabouts", asker, hint=False).json()


def _tmux(*arguments: str) -> str:
    try:
        return subprocess.run(["tmux", *arguments], capture_output=True, text=True, errors="replace", timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def panes_of(found: Whereabouts) -> dict[str, str]:
    """The tmux panes that the agent's processes run under: each one's id and name."""
    panes = [line.split(" ", 2) for line in _tmux("list-panes", "-a", "-F", _PANES).splitlines()]
    return {pane: name for pid, pane, name in panes if any(int(pid) in chain for chain in found["processes"])}


def select(pane: str) -> None:
    _tmux("select-window", "-t", pane, ";", "select-pane", "-t", pane)
    if os.environ.get("TMUX"):
        _tmux("switch-client", "-t", pane)


def where(found: Whereabouts, panes: dict[str, str]) -> str:
    """A sentence on where a session runs, for when it has no one pane to go to."""
    if panes:
        return f"It runs in one of the tmux panes {', '.join(panes.values())}."
    folder = f" in {printable(found['folder'])}" if found["folder"] else ""
    if found["processes"]:
        terminal = f" on {found['terminal']}" if found["terminal"] else ""
        return f"It runs as process {found['processes'][0][0]}{terminal}{folder}, in no pane of this tmux server."
    state = "It has ended" if found["live"] is False else "Its terminal was not found"
    return f"{state}; `slatectl resume {found['id']}` carries it on{folder}."
