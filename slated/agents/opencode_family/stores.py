"""An agent's databases: the usual one, one for each other release channel, and the one that its variable names."""

import asyncio
import os
import re
import sqlite3
from dataclasses import dataclass, field

from slated.agents.blocking import off_loop
from slated.agents.opencode_family import database
from slated.agents.opencode_family.database import SessionRow
from slated.base.files import Stamp
from slated.base.memo import Files
from slated.base.warnings import TypedWarning

UNREADABLE = (sqlite3.Error, TypeError, ValueError, TimeoutError)  # SQLite's message may itself be no UTF-8


def unreadable(path: str, error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return TypedWarning("unresponsive", f"{path}: does not answer")
    return TypedWarning("unreadable", f"{path}: cannot be read: {error}")


@dataclass(slots=True)
class _Store:
    path: str
    version: object = None
    rows: dict[str, SessionRow] = field(default_factory=dict)
    problem: str = ""

    async def catch_up(self, files: Files) -> bool:
        """Whether its rows were read again."""
        found = files.stamp(self.path)
        version = found and (found, files.stamp(f"{self.path}-wal"))
        if version == self.version and not self.problem:
            return False
        try:
            self.rows = await off_loop(self.path, database.sessions, self.path) if os.path.isfile(self.path) else {}
        except UNREADABLE as error:
            self.problem = unreadable(self.path, error)
            return False
        self.version, self.problem = version, ""
        return True


class Stores:
    def __init__(self, root: str, usual: str, names: re.Pattern[str], chosen: str | None) -> None:
        self._root, self.usual, self._names, self.chosen = root, usual, names, chosen
        self._listed: Stamp = None
        self._stores = {chosen: _Store(chosen)} if chosen else {}
        self._sessions: dict[str, SessionRow] | None = None  # None once a store has changed
        self._lock = asyncio.Lock()

    async def sessions(self, files: Files) -> dict[str, SessionRow]:
        """The same object until one changes. Of a session that was copied, the row that was written last."""
        async with self._lock:
            if (listed := files.stamp(self._root)) != self._listed:
                self._listed = listed
                self._list(files)
            for store in self._stores.values():
                if await store.catch_up(files):
                    self._sessions = None
            if self._sessions is None:
                rows = (row for store in self._stores.values() for row in store.rows.values())
                self._sessions = {row.id: row for row in sorted(rows, key=lambda row: row.written)}
            return self._sessions

    def _list(self, files: Files) -> None:
        # The usual name needs no listing, which a folder may refuse. It sorts last, so it wins a tie.
        paths = {f"{self._root}/{name}" for name in files.names(self._root) if self._names.fullmatch(name)}
        wanted = sorted(paths | {self.usual, self.chosen or self.usual}, key=lambda path: (path == self.usual, path))
        if wanted != list(self._stores):
            self._stores, self._sessions = {path: self._stores.get(path) or _Store(path) for path in wanted}, None

    def version_of(self, session: SessionRow) -> object:
        """Differs whenever its database has changed."""
        store = self._stores.get(session.database)
        return store.version if store else None

    def files(self) -> list[str]:
        return [file for path in self._stores for file in (path, f"{path}-wal")]

    def problems(self) -> list[str]:
        return [store.problem for store in self._stores.values() if store.problem]
