"""A session's events and its subagents' in one order, merged again only from where one of them changed."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from math import inf
from operator import itemgetter

from msgspec import Struct

from slated.base.fold import common_length
from slated.events import Command, Edit, Event, Todos


@dataclass(frozen=True, slots=True)
class _Timed:
    events: list[Event] = field(default_factory=list)
    times: "array[float]" = field(default_factory=lambda: array("d"))  # they never go back, though a clock may


class Merged(Struct, frozen=True):
    """The first log gives all its events, and the others what they share with it."""

    _logs: tuple[_Timed, ...] = ()
    _all: _Timed = _Timed()

    @property
    def events(self) -> list[Event]:
        return self._all.events

    def following(self, logs: Sequence[list[Event]]) -> "Merged":
        """The merge of these logs' events. It is the same whichever merge it follows."""
        timed, since = [], inf
        for old, events in zip_longest(self._logs, logs):
            if old is None or old.events is not events:
                old, differs_from = _timed(events or [], old or _Timed())
                since = min(since, differs_from)
            timed.append(old)
        rest = [
            (time, event)
            for number, log in enumerate(timed)
            if log.times and log.times[-1] >= since
            for start in [bisect_left(log.times, since)]
            for time, event in zip(log.times[start:], log.events[start:], strict=True)
            if number == 0 or _is_shared(event)
        ]
        if since == inf:
            return Merged(tuple(timed[: len(logs)]), self._all)
        rest.sort(key=itemgetter(0))
        kept = bisect_left(self._all.times, since)
        events, times = self._all.events[:kept], self._all.times[:kept]
        events += map(itemgetter(1), rest)
        times.extend(map(itemgetter(0), rest))
        return Merged(tuple(timed[: len(logs)]), _Timed(events, times))


def _is_shared(event: Event) -> bool:
    """A subagent's todo list is its own, but the tasks that it updates may be the session's."""
    if isinstance(event, Todos):
        return not (event.whole or any(todo.text for todo in event.items))
    return isinstance(event, Edit | Command)


def _timed(events: list[Event], old: _Timed) -> tuple[_Timed, float]:
    """A log's events with their times, and the first time at which they differ from the old ones."""
    same = common_length(old.events, events)
    times = old.times[:same]
    latest = accumulate((event.at for event in events[same:]), max, initial=times[-1] if times else 0)
    times.extend(list(latest)[1:])
    return _Timed(events, times), min((*old.times[same : same + 1], *times[same : same + 1]), default=inf)
