"""Keep the default list current while anyone subscribes. With no subscriber it does nothing at all."""

import asyncio
import contextlib
import math
import time
from collections.abc import Iterator

from msgspec.structs import replace

from slated.engine.board import Board
from slated.engine.listener import Listener
from slated.engine.pipeline import Survey
from slated.engine.snapshot import Listing, Snapshot, listing_of
from slated.engine.steps import Surveyed
from slated.engine.watcher import Watcher

POLL_EVERY = 1.0  # seconds. Processes die and time passes with no file event, and events get lost.
_POLL_WITHOUT_EVENTS = 0.5
_LEAST_PAUSE = 0.02
_GIT_PATIENCE = 0.05  # seconds after which a repository's rows follow in a push of their own
_MISSES_TO_GIVE_UP = 3


class Publisher:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._wake = asyncio.Event()
        self.watcher = Watcher(self._wake.set, board.vigil)
        self._listener = Listener(board.vigil, self._heard_from_the_vigil) if board.vigil else None
        self.latest = self._concluded = Listing()  # with reviews, and without
        self.subscribers: set[asyncio.Event] = set()
        self.closing = False
        self._heard = False
        self._misses = 0
        self._lines: dict[str, int] = {}
        self._asking: dict[str, asyncio.Task[Listing]] = {}  # by repository
        self._served: set[asyncio.Event] = set()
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
        self._stop_watching()
        for news in self.subscribers:
            news.set()

    def _stop_watching(self) -> None:
        self.watcher.stop()
        if self._listener:
            self._listener.stop()

    def _heard_from_the_vigil(self) -> None:
        self._heard = True
        self._wake.set()

    async def run(self) -> None:
        while not self.closing:
            if not self.subscribers:
                self._stop_watching()
                for task in self._asking.values():
                    task.cancel()
                self.latest = self._concluded = Listing()
                self._lines, self._asking = {}, {}
                await self._wake.wait()
            self._wake.clear()
            if not self.subscribers:
                continue
            began, waiting = time.monotonic(), set(self.subscribers)
            await self._publish(waiting)
            # Under a flood of events, rest for as long as the work took.
            await self._rest(min(max(_LEAST_PAUSE, time.monotonic() - began), POLL_EVERY))

    async def _rest(self, at_least: float) -> None:
        """Until there is news, or it is time to poll. It wakes only once where news is rare."""
        loop = asyncio.get_running_loop()
        rested = loop.time() + at_least
        poll = loop.call_at(rested + (_POLL_WITHOUT_EVENTS if self.watcher.problem else POLL_EVERY), self._wake.set)
        await self._wake.wait()
        poll.cancel()
        if loop.time() < rested:
            await asyncio.sleep(rested - loop.time())

    async def _publish(self, waiting: set[asyncio.Event]) -> None:
        """`waiting` subscribed before this round began, so it is fresh for them."""
        is_whole = not waiting <= self._served
        if paths := self.watcher.take():
            self._heard = True
            self.board.notice(paths)
        self._concluded = await self._listing(whole=is_whole)
        listing = await self.board.review_default_list(self._concluded, math.inf if is_whole else _GIT_PATIENCE)
        self._served = waiting
        self._note_missed_events(listing)
        checkouts = [one.workspace.checkout for one in listing.sessions]
        repositories = {tree.common for one in checkouts for tree in (one.tree, *one.nested.values())} - {None}
        folders = self.board.watched()
        folders += [f"{common}/{refs}" for common in repositories for refs in ("refs", "reftable")]
        if not self.closing:
            self.watcher.watch(folders, in_reserve=all(source.notes_its_looks for source in self.board.sources))
            if self._listener:
                self._listener.listen(folders)
        own = [*self.board.own_warnings(), *listing.warnings, *filter(None, [self.watcher.problem])]
        self.latest = Listing(listing.sessions, tuple(own))
        for news in waiting:
            news.set()

    async def _listing(self, *, whole: bool) -> Listing:
        """The default list. Unless it must be `whole`, a repository that is slow to answer keeps its last rows."""
        surveyed, asking = await self.board.survey_default_list(), self._asking
        if not asking and all(one.git for one in surveyed.surveys):
            return await self.board.steps.conclude(surveyed)
        earlier = {one.id: one for one in self._concluded.sessions}
        for repository, task in list(asking.items()):
            if whole or task.done():
                earlier |= {one.id: one for one in (await asking.pop(repository)).sessions}
        open_ones: dict[str, list[Survey]] = {}
        for one in surveyed.surveys:
            if one.git is None:
                open_ones.setdefault(one.checkout.tree.repository, []).append(one)
        started = {
            repository: self.board.spawn(self.board.steps.conclude(Surveyed(surveys, surveyed.population, [])))
            for repository, surveys in open_ones.items()
            if repository not in asking
        }
        parts = [
            await self.board.steps.conclude(replace(surveyed, surveys=[one for one in surveyed.surveys if one.git]))
        ]
        if started:
            await asyncio.wait(started.values(), timeout=None if whole else _GIT_PATIENCE)
        held: list[Snapshot] = []
        for repository, surveys in open_ones.items():
            if repository in started and started[repository].done():
                parts.append(started[repository].result())
                continue
            held += filter(None, (earlier.get(one.draft.conversation.id) for one in surveys))
            if repository in started:
                asking[repository] = started[repository]
                asking[repository].add_done_callback(lambda _: self._wake.set())
        sessions = [*held, *(one for part in parts for one in part.sessions)]
        return listing_of(sessions, (warning for part in parts for warning in part.warnings))

    def _note_missed_events(self, listing: Listing) -> None:
        """Some file systems never report a change."""
        lines = {one.id: one.story.conversation.log.line for one in listing.sessions}
        grew = any(lines.get(session_id, count) != count for session_id, count in self._lines.items())
        self._misses = 0 if self._heard else self._misses + grew
        self._lines, self._heard = lines, False
        if self._misses >= _MISSES_TO_GIVE_UP:
            self.watcher.note_silence()
