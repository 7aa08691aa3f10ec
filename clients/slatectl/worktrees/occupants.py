"""Who is in a worktree: sessions, which the API knows, and processes."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from slatectl.session import Session
from slatectl.transport import Client, ask_in_process
from slated.agents.catalogue import CATALOGUE
from slated.base.paths import inside
from slated.text import visible


class Occupants:
    """Those of one moment. Take it while none of this command's own `git` processes is in a worktree."""

    def __init__(self, sessions: list[Session], client: Client, *, has_warnings: bool) -> None:
        may_have_any = has_warnings or any(is_live(one) is not False for one in sessions)
        answer: dict[str, Any] = _visits(client) if may_have_any else {"sessions": []}
        visits = {(one["agent"], one["id"]): {*map(os.path.realpath, one["folders"])} for one in answer["sessions"]}
        self.unseen: list[str] = answer.get("unread", [])
        self._sessions = [
            (one, one["checkout"] and os.path.realpath(one["checkout"]), visits.get((one["agent"], one["id"]), set()))
            for one in sessions
        ]
        self._processes = list(_processes())

    def sessions_in(self, folder: str) -> list[Session]:
        """Those whose checkout it is, and those that still run and have worked anywhere in it."""
        shown = visible(os.path.realpath(folder))  # as the API spells it
        return [
            session
            for session, checkout, visited in self._sessions
            if checkout == shown or any(inside(path, shown) for path in visited)
        ]

    def processes_in(self, folder: str) -> list[str]:
        """Those that work there, run a program from there, or have a file open there."""
        real = os.path.realpath(folder)
        return [name for name, paths in self._processes if any(inside(path, real) for path in paths)]


def _visits(client: Client) -> dict[str, Any]:
    reply = client.ask("/v1/visits", {}, hint=False)
    if reply.status == 404:  # an older daemon
        reply = ask_in_process("/v1/visits", {})
    answer: dict[str, Any] = reply.json()
    return answer


def _processes() -> Iterator[tuple[str, set[str]]]:
    """Each other process, with the paths that it uses."""
    import psutil  # slow to import, and help and completion never need it

    for process in psutil.process_iter(["name", "cwd", "exe", "cmdline"]):
        if process.pid != os.getpid():
            paths = {process.info["exe"], None if _is_shared(process.info["cmdline"]) else process.info["cwd"]}
            paths.update((process.info["cmdline"] or ())[:2])  # a script, or a virtual environment's link to Python
            with suppress(psutil.Error, OSError):  # it has ended, or is another user's
                paths.update(file.path for file in process.open_files())
            yield f"{process.info['name']} ({process.pid})", set(filter(None, paths))


def _is_shared(words: list[str] | None) -> bool:
    """An agent's server outlives the session that started it, and has no use for that session's folder."""
    command = " ".join((os.path.basename(words[0]), *words[1:])) if words else ""
    return any(re.match(agent.servers, command) for agent in CATALOGUE if agent.servers)


def is_live(session: Session) -> bool | None:
    """One whose process cannot be probed may still run, until it counts as ended."""
    live: bool | None = session["live"]
    return False if live is None and session["status"] == "ended" else live
