"""Where a session runs, and the tmux pane that shows it."""

import os
import subprocess
from typing import Any, NoReturn

from slatectl import Failure
from slatectl.console import printable
from slatectl.transport import Client

Whereabouts = dict[str, Any]

_PANES = "#{pane_pid} #{pane_id} #{session_name}:#{window_index}.#{pane_index}"


def whereabouts(client: Client, route: str, asker: dict[str, str]) -> Whereabouts:
    return client.ask(f"{route}/whereabouts", asker, hint=False).json()


def tmux(*arguments: str, given: str | None = None) -> str:
    """What a tmux command prints; nothing where it fails."""
    return output_of(["tmux", "-u", *arguments], given)


def output_of(command: list[str], given: str | None = None) -> str:
    try:
        return subprocess.run(
            command, input=given, capture_output=True, encoding="utf-8", errors="replace", timeout=5
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def panes_of(found: Whereabouts) -> dict[str, str]:
    """The tmux panes that the agent's processes run under: each one's id and name."""
    if found.get("attach"):
        return {}  # the pane that started a background job may be its ancestor, but does not show it
    panes = [line.split(" ", 2) for line in tmux("list-panes", "-a", "-F", _PANES).splitlines()]
    return {pane: name for pid, pane, name in panes if any(int(pid) in chain for chain in found["processes"])}


def select(pane: str) -> None:
    tmux("select-window", "-t", pane, ";", "select-pane", "-t", pane)
    if os.environ.get("TMUX"):
        tmux("switch-client", "-t", pane)


def become(command: list[str], found: Whereabouts) -> NoReturn:
    """Replace this process with the agent's command, in the session's folder and environment."""
    folder = found["folder"] or os.path.expanduser("~")  # attaching needs no folder
    try:
        os.chdir(folder)
        os.execvpe(command[0], command, {**os.environ, **found["environment"], "PWD": folder})
    except OSError as error:
        is_missing = isinstance(error, FileNotFoundError) and error.filename != folder
        why = "it is not on your PATH" if is_missing else error.strerror
        raise Failure(f"cannot start {command[0]} in {printable(folder)}: {why}") from None


def attach_in_window(found: Whereabouts) -> bool:
    """Attach to a background session in a new tmux window. False where none opens."""
    settings = [f"{name}={value}" for name, value in found["environment"].items()]
    return bool(os.environ.get("TMUX") and tmux("new-window", "-P", "env", *settings, *found["attach"]))


def where(found: Whereabouts, panes: dict[str, str]) -> str:
    """A sentence on where a session runs, for when it has no one pane to go to."""
    if panes:
        return f"It runs in one of the tmux panes {', '.join(panes.values())}."
    folder = f" in {printable(found['folder'])}" if found["folder"] else ""
    if found.get("attach"):
        return f"It runs in the background{folder}; `slatectl resume {found['id']}` in a terminal attaches to it."
    if found["processes"]:
        terminal = f" on {found['terminal']}" if found["terminal"] else ""
        return f"It runs as process {found['processes'][0][0]}{terminal}{folder}, in no pane of this tmux server."
    state = "It has ended" if found["live"] is False else "Its terminal was not found"
    return f"{state}; `slatectl resume {found['id']}` carries it on{folder}."
