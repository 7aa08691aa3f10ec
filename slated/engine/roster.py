"""The default list's surveys. Each stands, with no walk through its memos, until there is news of what it rests on."""

import time
from collections.abc import Callable

from msgspec import Struct

from slated.agents.source import Source
from slated.base.looks import Files, Memo, Seen
from slated.engine.pipeline import Survey
from slated.engine.reader import Key, Reader
from slated.facts import Settings


class _Seat(Struct, frozen=True):
    survey: Survey
    read: dict[str, Seen]  # the looks at its transcripts
    surveyed: dict[str, Seen]  # and those at its project and git
    expires: float


class Roster:
    def __init__(self, reader: Reader, files: Files, clock: Callable[[], float]) -> None:
        self._reader, self._files, self._clock = reader, files, clock
        self._seats: dict[Key, _Seat] = {}
        self._era = 0
        self._settings = Settings()
        self._refreshes: dict[Source, Memo] = {}

    def standing(self, settings: Settings) -> dict[Key, Survey]:
        """Those that a new survey would give again. It needs a `refresh` first."""
        news, self._era = self._files.news_since(self._era)
        if news is None or (settings, self._reader.refreshes) != (self._settings, self._refreshes):
            self._seats, self._settings, self._refreshes = {}, settings, self._reader.refreshes.copy()
            return {}
        at, now = self._clock(), time.monotonic()
        self._seats = {
            key: seat
            for key, seat in self._seats.items()
            if now < seat.expires
            and seat.read.keys().isdisjoint(news)
            and seat.surveyed.keys().isdisjoint(news)
            and seat.survey.draft.now.move_to(at)
        }
        return {key: seat.survey for key, seat in self._seats.items()}

    def seat(self, survey: Survey, looks: Memo, settings: Settings) -> None:
        """The vigil has just vouched for the `looks` of a listed session's survey."""
        key = survey.draft.source, survey.draft.conversation.id
        read = self._reader.vouched_looks(key, survey.draft.conversation)
        if read and read.whole and looks.whole and settings == self._settings:
            expires = min(read.whole.expires, looks.whole.expires)
            self._seats[key] = _Seat(survey, read.whole.seen, looks.whole.seen, expires)
