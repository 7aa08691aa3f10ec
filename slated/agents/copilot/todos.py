"""Copilot's todo list is a table that the model writes with SQL.

Its `session.db` holds only the latest list, and a reader would lock it. So the statements that succeeded are
repeated on a table in memory, which gives the list as it stood after each.
"""

import re
import sqlite3
from contextlib import closing

from slated.events import Todo

_WRITES = re.compile(r"\b(?:insert|update|delete|replace|create|alter|drop)\b", re.I)
_WRITES_TODOS = re.compile(r"\b(into|update|delete\s+from)\s+[\"'`\[]?(?:main\.)?todos\b", re.I)
_SCHEMA = """
    PRAGMA page_size = 512;
    CREATE TABLE todos (id TEXT PRIMARY KEY, title TEXT, description TEXT, status TEXT, created_at, updated_at);
    CREATE TABLE todo_deps (todo_id, depends_on);
"""
_LIMITS = "PRAGMA max_page_count = 2000; PRAGMA temp_store = MEMORY"
_LONGEST, _STEPS = 200_000, 100_000  # bytes of a query or a value, and steps of SQLite's machine
_FUNCTIONS = {"coalesce", "count", "current_timestamp", "date", "datetime", "ifnull", "like", "lower", "max", "min"}
_STATUSES = {"done": "completed", "in_progress": "in_progress"}


def writes_todos(query: str) -> bool:
    return bool(_WRITES_TODOS.search(query))


def adds_todos(query: str) -> bool:
    return any(verb.lower() == "into" for verb in _WRITES_TODOS.findall(query))


class TodoTable:
    def __init__(self) -> None:
        self._image = b""
        self.items: tuple[Todo, ...] | None = ()  # None once a change to them could not be repeated

    def repeat(self, query: str) -> None:
        if self.items is None or not _WRITES.search(query):
            return
        try:
            rows = self._run(query)
        except (sqlite3.Error, ValueError, MemoryError):
            if writes_todos(query):
                self._image, self.items = b"", None
        else:
            self.items = tuple(Todo(str(title)[:200], _STATUSES.get(status, "pending")) for title, status in rows)

    def _run(self, query: str) -> list[tuple[object, str]]:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            if self._image:
                database.deserialize(self._image)
            else:
                database.executescript(_SCHEMA)
            database.executescript(_LIMITS)
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST)
            database.setlimit(sqlite3.SQLITE_LIMIT_SQL_LENGTH, _LONGEST)
            database.set_progress_handler(lambda: True, _STEPS)
            database.set_authorizer(_authorize)
            database.executescript(query)
            rows = database.execute("SELECT title, status FROM todos ORDER BY rowid").fetchall()
            database.set_authorizer(None)
            self._image = database.serialize()
            return rows


def _authorize(action: int, _first: str | None, name: str | None, *_where: str | None) -> int:
    """The statements are a transcript's, so they may reach nothing but these tables."""
    if action == sqlite3.SQLITE_PRAGMA:
        return sqlite3.SQLITE_IGNORE
    if action == sqlite3.SQLITE_FUNCTION:
        return sqlite3.SQLITE_OK if name in _FUNCTIONS else sqlite3.SQLITE_DENY
    reaches_out = action in (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_CREATE_VTABLE)
    return sqlite3.SQLITE_DENY if reaches_out else sqlite3.SQLITE_OK
