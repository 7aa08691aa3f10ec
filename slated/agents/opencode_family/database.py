"""Read OpenCode's database without ever writing beside it or holding its writer up. All of this blocks."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import quote

from msgspec import Struct

from slated.agents.jsonl import Json, loose, text_at
from slated.agents.lines import MAX_LINE

BATCH = 200  # messages; a transaction stays short, so that the writer can always fold its log back in
_BUSY = 0.2

Cursor = tuple[int, str]  # a message's time and id


class SessionRow(Struct, frozen=True):
    database: str
    id: str
    parent: str | None
    folder: str
    title: str
    version: str
    written: float
    reverted_from: str  # the first message that was undone
    is_headless: bool


class Message(Struct, frozen=True):
    cursor: Cursor
    written: float
    data: Json
    parts: list[tuple[int, Json]]  # with their row numbers; empty where one cannot be read
    keys: dict[int, str]  # each part's id by its row number, which a later part may be given again
    fingerprint: int  # differs once it has changed


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    # With a write-ahead log, a reader blocks no writer. With none there is no writer, and SQLite would make one.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    with closing(sqlite3.connect(f"file:{quote(os.fsencode(path))}?{mode}", uri=True, timeout=_BUSY)) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        database.execute("PRAGMA trusted_schema = OFF")
        # Where JSON functions do not count as harmless, as in SQLite 3.40, an index that uses them spoils the whole
        # schema. This has such entries passed over instead of trusted. The file is still open only for reading.
        database.execute("PRAGMA writable_schema = ON")
        database.execute("BEGIN")
        yield database


def sessions(path: str) -> dict[str, SessionRow]:
    columns = "id, parent_id, directory, title, version, time_updated, revert, permission"
    with _opened(path) as database:
        rows = database.execute(f"SELECT {columns} FROM session").fetchall()
    return {
        str(key): SessionRow(
            path,
            str(key),
            parent,
            str(folder),
            str(title),
            str(version),
            written / 1000,
            text_at(loose(revert), "messageID") if revert else "",
            '"question"' in (permission or ""),  # `opencode run` forbids questions
        )
        for key, parent, folder, title, version, written, revert, permission in rows
    }


def messages(path: str, session_id: str, after: Cursor) -> tuple[int, list[Message]]:
    """How many messages lie up to the cursor, and the next batch."""
    position = "session_id = ? AND (time_created, id)"
    with _opened(path) as database:
        (before,) = database.execute(
            f"SELECT count(*) FROM message WHERE {position} <= (?, ?)", (session_id, *after)
        ).fetchone()
        rows = database.execute(
            f"SELECT time_created, id, time_updated, data FROM message WHERE {position} > (?, ?) ORDER BY 1, 2 LIMIT ?",
            (session_id, *after, BATCH),
        ).fetchall()
        return before, [_message(database, (created, key), written, data) for created, key, written, data in rows]


def _message(database: sqlite3.Connection, cursor: Cursor, written: int, data: str) -> Message:
    query = "SELECT rowid, id, time_updated, iif(length(data) > ?, '', data) FROM part WHERE message_id = ? ORDER BY id"
    parts = database.execute(query, (MAX_LINE, cursor[1])).fetchall()
    written = max([written, *(at for _, _, at, _ in parts)])
    decoded = [(number, loose(text)) for number, _, _, text in parts]
    keys = {number: str(key) for number, key, _, _ in parts}
    return Message(cursor, written / 1000, loose(data), decoded, keys, hash((cursor, written, data, *parts)))


def message_with(path: str, part: int) -> Message | None:
    """The message that has the part of this row number."""
    query = "SELECT m.time_created, m.id, m.time_updated, m.data FROM part JOIN message m ON m.id = part.message_id"
    with _opened(path) as database:
        row = database.execute(f"{query} WHERE part.rowid = ?", (part,)).fetchone()
        return None if row is None else _message(database, row[:2], *row[2:])
