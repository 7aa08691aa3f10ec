"""The default list's sessions. Each stands, with no walk through its memos, until there is news of what it rests on."""

import time
from collections.abc import Callable

from msgspec import Struct

from slated.base.looks import Files, Memo, Seen
from slated.engine.pipeline import Draft, Survey
from slated.engine.reader import Key, Reader
from slated.facts import Settings


class Seat(Struct, frozen=True):
    draft: Draft
    read: dict[str, Seen]  # the looks at its transcripts
    expires: float
    survey: Survey | None = None  # a statusline surveys no session but its own
    surveyed: dict[str, Seen] = {}  # the looks at its project and git


class Roster:
    def __init__(self, reader: Reader, files: Files, clock: Callable[[], float]) -> None:
        self._reader, self._files, self._clock = reader, files, clock
        self._seats: dict[Key, Seat] = {}
        self._era = 0
        self._settings = Settings()
        self._refreshes: list[int] = []

    def standing(self, settings: Settings) -> dict[Key, Seat]:
        """Those that a new read or survey would give again. It needs a `refresh` first."""
        news, self._era = self._files.news_since(self._era)
        if news is None or (settings, self._reader.refreshes) != (self._settings, self._refreshes):
            self._seats, self._settings, self._refreshes = {}, settings, self._reader.refreshes
            return {}
        at, now = self._clock(), time.monotonic()
        self._seats = {
            key: seat
            for key, seat in self._seats.items()
            if now < seat.expires
            and seat.read.keys().isdisjoint(news)
            and seat.surveyed.keys().isdisjoint(news)
            and seat.draft.now.move_to(at)
        }
        return self._seats

    def seat(self, draft: Draft) -> Seat | None:
        """A listed session's latest draft, if the vigil vouches for it."""
        key = draft.source, draft.conversation.id
        if (read := self._reader.vouched_looks(key, draft.conversation)) is None or read.whole is None:
            return None
        seat = self._seats[key] = Seat(draft, read.whole.seen, read.whole.expires)
        return seat

    def seat_surveyed(self, survey: Survey, looks: Memo, settings: Settings) -> None:
        """The vigil has just vouched for the `looks` of a listed session's survey."""
        if looks.whole and settings == self._settings and (seat := self.seat(draft := survey.draft)):
            expires = min(seat.expires, looks.whole.expires)
            self._seats[draft.source, draft.conversation.id] = Seat(draft, seat.read, expires, survey, looks.whole.seen)
