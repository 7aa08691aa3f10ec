"""Follow one session in the database, reading again only the messages that can still change."""

import asyncio

from slated.agents.jsonl import object_of
from slated.agents.opencode import database
from slated.agents.opencode.database import Cursor, Message, SessionRow
from slated.agents.opencode.decoder import OpenCodeDecoder


class Follower:
    def __init__(self, path: str, session: SessionRow) -> None:
        self._path, self._lock = path, asyncio.Lock()
        self._seen: object = None
        self._restart(session)

    def _restart(self, session: SessionRow) -> None:
        self.decoder, self._reverted_from = OpenCodeDecoder(self._path, session), session.reverted_from
        self._cursor: Cursor = (-1, "")
        self._passed = 0
        self.written = 0.0

    async def catch_up(self, session: SessionRow, version: object) -> None:
        """`version` differs whenever the database has changed."""
        async with self._lock:
            if session.reverted_from != self._reverted_from:
                self._restart(session)
            while version != self._seen:
                before, batch = await asyncio.to_thread(database.messages, self._path, session.id, self._cursor)
                if before != self._passed:  # some were deleted
                    self._restart(session)
                    continue
                kept = [one for one in batch if not self._reverted_from or one.cursor[1] < self._reverted_from]
                self._feed(kept)
                if len(kept) < database.BATCH or before == self._passed:
                    self._seen = version

    def _feed(self, batch: list[Message]) -> None:
        """A message can change until it completes, or until the model begins a later one."""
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
