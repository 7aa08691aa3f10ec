"""Keep the default list current while anyone subscribes. With no subscriber it does nothing at all."""

import asyncio
import contextlib
import time
from collections.abc import Iterator

from slated.engine.board import Board, Listing
from slated.engine.watcher import Watcher

POLL_EVERY = 1.0  # seconds. Processes die and time passes with no file event, and events get lost.
_POLL_WITHOUT_EVENTS = 0.5
_LEAST_PAUSE = 0.02
_MISSES_TO_GIVE_UP = 3


class Publisher:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.watcher = Watcher(self._noticed)
        self.latest = Listing([], [])
        self.subscribers: set[asyncio.Event] = set()
        self.closing = False
        self._wake = asyncio.Event()
        self._heard = False
        self._misses = 0
        self._lines: dict[str, int] = {}
        board.on_change = self._wake.set

    @contextlib.contextmanager
    def subscription(self) -> Iterator[asyncio.Event]:
        """The event is set whenever `latest` is new. A slow reader skips states, so nothing queues up."""
        news = asyncio.Event()
        self.subscribers.add(news)
        self._wake.set()
        try:
            yield news
        finally:
            self.subscribers.discard(news)

    def close(self) -> None:
        self.closing = True
        self.watcher.stop()
        for news in self.subscribers:
            news.set()

    def _noticed(self, paths: list[str]) -> None:
        for source in self.board.sources:
            for path in paths:
                source.notice(path)
        self._heard = True
        self._wake.set()

    async def run(self) -> None:
        while not self.closing:
            if not self.subscribers:
                self.watcher.stop()
                self.latest, self._lines = Listing([], []), {}
                await self._wake.wait()
            self._wake.clear()
            if not self.subscribers:
                continue
            began, waiting = time.monotonic(), set(self.subscribers)
            await self._publish(waiting)
            # Under a flood of events, rest for as long as the work took.
            await asyncio.sleep(min(max(_LEAST_PAUSE, time.monotonic() - began), POLL_EVERY))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_POLL_WITHOUT_EVENTS if self.watcher.problem else POLL_EVERY):
                    await self._wake.wait()

    async def _publish(self, waiting: set[asyncio.Event]) -> None:
        """`waiting` subscribed before this round began, so it is fresh for them."""
        listing = await self.board.listing()
        self._note_missed_events(listing)
        repositories = {row.workspace.checkout.tree.common for row in listing.rows} - {None}
        folders = [folder for source in self.board.sources for folder in source.watched()]
        folders += [f"{common}/{refs}" for common in repositories for refs in ("refs", "reftable")]
        if not self.closing:
            self.watcher.watch(folders)
        self.latest = Listing(listing.rows, [*listing.warnings, *filter(None, [self.watcher.problem])])
        for news in waiting:
            news.set()

    def _note_missed_events(self, listing: Listing) -> None:
        """Some file systems never report a change."""
        lines = {row.conversation.id: row.conversation.log.line for row in listing.rows}
        grew = any(lines.get(session_id, count) != count for session_id, count in self._lines.items())
        self._misses = 0 if self._heard else self._misses + grew
        self._lines, self._heard = lines, False
        if self._misses >= _MISSES_TO_GIVE_UP:
            self.watcher.give_up("transcripts grow with no event")
