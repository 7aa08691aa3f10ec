"""OpenCode's sessions, from `opencode.db` in its data folder."""

import asyncio
import os
import sqlite3
from collections.abc import Callable
from dataclasses import replace

from slated.agents.blocking import look_at, off_loop
from slated.agents.occupancy import Occupancy, Visit
from slated.agents.opencode import database, texts
from slated.agents.opencode.database import SessionRow
from slated.agents.opencode.follower import Follower
from slated.agents.processes import Running
from slated.agents.source import CataloguedSource
from slated.base.memo import Files
from slated.base.paths import basename
from slated.base.warnings import TypedWarning
from slated.events import Command, Event
from slated.log import Child, Conversation, Liveness, Log
from slated.text import counted

_COMMAND_BEGINS = 2.0  # seconds after which one that has not begun must be waiting for the person
_SERVERS = {"serve", "web", "acp", "attach", "--dir", "--port"}  # these may work in any folder


def _is_opencode(words: list[str]) -> bool:
    return basename(words[0]).lstrip(".").removesuffix(".exe") in ("opencode", "opencode-cli")


def _serves(process: Running) -> bool:
    return bool(_SERVERS & {word.partition("=")[0] for word in process.words})


async def _reaches_elsewhere(process: Running) -> bool:
    """Whether it may have sessions of another folder than the one that it runs in."""
    if _serves(process):
        return True
    named = "".join(process.words[1:2])
    try:
        return bool(named) and await look_at(os.path.join(process.folder, named), os.path.isdir)
    except TimeoutError:
        return True


class OpenCodeSource(CataloguedSource, name="opencode"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._path = f"{root}/opencode.db"
        self._version: object = None
        self._sessions: dict[str, SessionRow] = {}
        self._followers: dict[str, Follower] = {}
        self._occupancy = Occupancy(_is_opencode)
        self._problem = ""
        self._lock = asyncio.Lock()

    async def refresh(self, *, sweep: bool) -> None:
        await self._read_sessions()
        await self._occupancy.refresh(search=sweep and bool(self._sessions))

    async def _read_sessions(self) -> None:
        async with self._lock:
            found = self.files.stamp(self._path)
            version = found and (found, self.files.stamp(f"{self._path}-wal"))
            if version == self._version and not self._problem:
                return
            try:
                rows = await off_loop(self._path, database.sessions, self._path) if os.path.isfile(self._path) else {}
            except (sqlite3.Error, TypeError, TimeoutError) as error:
                self._problem = self._unreadable(error)
                return
            self._sessions, self._version, self._problem = rows, version, ""
            self._followers = {key: follower for key, follower in self._followers.items() if key in rows}

    def _unreadable(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return TypedWarning("unresponsive", f"{self._path}: does not answer")
        return TypedWarning("unreadable", f"{self._path}: cannot be read: {error}")

    def ids(self, active_since: float = 0) -> list[str]:
        since = min([active_since, *(process.started for process in self._occupancy.running)])
        return [row.id for row in self._sessions.values() if row.written >= since]

    def knows(self, session_id: str) -> bool:
        return session_id in self._sessions

    def parent_of(self, session_id: str) -> str | None:
        parent = self._sessions[session_id].parent if session_id in self._sessions else None
        return parent if parent in self._sessions else None

    async def read(self, session_id: str) -> Conversation | None:
        if (session := self._sessions.get(session_id)) is None or self.parent_of(session_id):
            return None
        logs, warnings, pending = dict[str, Log](), [], [session]
        while pending:
            row = pending.pop(0)
            follower = self._followers.get(row.id) or self._followers.setdefault(row.id, Follower(self._path, row))
            try:
                await follower.catch_up(row, self._version)
            except (sqlite3.Error, TypeError, TimeoutError) as error:
                warnings.append(self._unreadable(error))
            log = logs[row.id] = follower.decoder.log
            if log.skipped:
                skipped = f"{self._path}: skipped {counted(log.skipped, 'row')} ({log.first_skipped})"
                warnings.append(TypedWarning("skipped_lines", skipped))
            launched = dict.fromkeys(call.agent_id for call in log.delegations if call.agent_id not in logs)
            pending += [self._sessions[key] for key in launched if self.parent_of(key) == row.id]
        children = tuple(Child(key, "", log) for key, log in logs.items() if key != session_id)
        title = None if session.title.startswith("New session - ") else session.title[:300]
        liveness = await self._liveness(session, list(logs.values()))
        return Conversation(session_id, self.agent, logs[session_id], liveness, children, title, tuple(warnings))

    def _visit(self, row: SessionRow) -> Visit:
        return Visit(
            row.id, row.folder, max(row.written, self._followers[row.id].written if row.id in self._followers else 0)
        )

    async def _liveness(self, session: SessionRow, logs: list[Log]) -> Liveness:
        def may_own(process: Running) -> bool:
            return ("run" in process.words[1:2]) == session.is_headless or bool(
                {"-c", "--continue", "-s", "--session"} & {*process.words}
            )

        def neighbours() -> list[Visit]:
            """The others go by their own rows, as their messages may not have been read."""
            alike = (session.folder, session.is_headless, None)
            rows = (row for row in self._sessions.values() if (row.folder, row.is_headless, row.parent) == alike)
            return [visit, *(Visit(row.id, row.folder, row.written) for row in rows if row.id != session.id)]

        visit = self._visit(session)
        liveness = await self._occupancy.liveness(visit, neighbours, may_own)
        if liveness.alive is False:
            earlier = [process for process in self._occupancy.running if process.started <= visit.written]
            if any([await _reaches_elsewhere(process) for process in earlier]):
                liveness = Liveness()
        held = [call for log in logs for call in log.running if isinstance(call, Command) and not call.started]
        if held and liveness.alive is not False and self.clock() > held[0].at + _COMMAND_BEGINS:
            return replace(liveness, report="permission", since=held[0].at)
        return liveness

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        session = self._sessions.get(conversation.id)
        return [one.pid for one in self._occupancy.owners(self._visit(session))] if session else []

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)

    def forget(self, session_id: str) -> None:
        self._followers.pop(session_id, None)

    def notice(self, path: str) -> None:
        """Every request looks at the database's two files anyway."""

    def watched(self) -> list[str]:
        return [self._path, f"{self._path}-wal"]

    def liveness_note(self) -> str:
        return self._occupancy.note()

    def warnings(self) -> list[str]:
        return [self._problem] if self._problem else []
