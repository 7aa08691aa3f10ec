"""Follow one session in the database, reading again only the messages that can still change."""

import asyncio
import sqlite3

from slated.agents.blocking import off_loop
from slated.agents.jsonl import object_of
from slated.agents.opencode_family import database
from slated.agents.opencode_family.database import Cursor, Message, SessionRow
from slated.agents.opencode_family.decoder import OpenCodeDecoder

_MOST_RESTARTS = 3  # in one read. In a damaged table the count never comes right.


class Follower:
    def __init__(self, session: SessionRow, new_decoder: type[OpenCodeDecoder]) -> None:
        self._lock, self._new_decoder = asyncio.Lock(), new_decoder
        self._restart(session)

    def _restart(self, session: SessionRow) -> None:
        self.decoder, self._premises = self._new_decoder(session), _premises(session)
        self._seen: object = None
        self._cursor: Cursor = (-1, "")
        self._passed = 0
        self._back_to_cursor = self.decoder.checkpoint()
        self._unsettled: list[int] = []  # the fingerprints of the messages fed after the cursor
        self.written = self._written_at_cursor = 0.0

    async def catch_up(self, session: SessionRow, version: object) -> None:
        """`version` differs whenever the database has changed."""
        async with self._lock:
            if _premises(session) != self._premises:
                self._restart(session)
            path, restarts = session.database, 0
            while version != self._seen:
                before, batch = await off_loop(path, database.messages, path, session.id, self._cursor)
                if before != self._passed:  # some were deleted
                    self._restart(session)
                    if (restarts := restarts + 1) > _MOST_RESTARTS:
                        raise sqlite3.DataError("a session's messages are out of order")
                    continue
                kept = [one for one in batch if not session.reverted_from or one.cursor[1] < session.reverted_from]
                self._feed(kept)
                if len(kept) < database.BATCH or before == self._passed:
                    self._seen = version

    def _feed(self, batch: list[Message]) -> None:
        """A message can change until it completes, or until the model begins a later one."""
        fingerprints = [message.fingerprint for message in batch]
        if fingerprints == self._unsettled:
            return
        self._back_to_cursor()
        self.written = self._written_at_cursor
        replies = [index for index, message in enumerate(batch) if message.data.get("role") == "assistant"]
        settled = replies[-1] + ("completed" in object_of(batch[replies[-1]].data.get("time"))) if replies else 0
        for index, message in enumerate(batch):
            try:
                self.decoder.feed(message)
            except Exception as error:  # a fault in the adapter costs one message
                self.decoder.log.skip(f"could not be understood ({type(error).__name__})")
            self.written = max(self.written, message.written)
            if index < settled:
                self.decoder.passed(message)
                self._cursor, self._passed = message.cursor, self._passed + 1
            if index == settled - 1:
                self._back_to_cursor, self._written_at_cursor = self.decoder.checkpoint(), self.written
        self._unsettled = fingerprints[settled:]


def _premises(session: SessionRow) -> tuple[object, ...]:
    """All of a session's own row that its events depend on."""
    return (session.database, session.folder, session.version, session.is_headless, session.reverted_from)
