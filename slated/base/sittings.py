"""Sittings: activity opens one, more than 30 idle minutes close it, and its real end is its last evidence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from operator import itemgetter

IDLE = 30 * 60
LONGEST_RUN = 3 * 3600  # a command that took longer is taken to have waited for permission

Span = tuple[float, float]


def is_over(last_activity: float, now: float) -> bool:
    return now - last_activity > IDLE


def add_activity(sittings: list[Span], at: float) -> None:
    if sittings and (last := sittings[-1])[0] - IDLE <= at and at - last[1] <= IDLE:
        if at > last[1]:
            sittings[-1] = (last[0], at)
    elif at > 0:
        sittings.append((at, at))


def add_run(sittings: list[Span], began: float, ended: float) -> None:
    """A command keeps the sitting in which it began open while it runs."""
    if sittings and sittings[-1][0] <= began <= sittings[-1][1] < ended <= began + LONGEST_RUN:
        sittings[-1] = (sittings[-1][0], ended)


def merged(spans: Iterable[Span], gap: float = 0) -> list[Span]:
    """The spans in order, with those joined that overlap or lie at most `gap` apart."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= gap:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def clipped(spans: Iterable[Span], since: float, until: float) -> list[Span]:
    return [(max(start, since), min(end, until)) for start, end in spans if end >= since and start <= until]


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    left, cuts = [], Cover(holes)
    for start, end in spans:
        for begins, ends in cuts.clipped(start, end):
            left.append((start, begins))
            start = ends
        left.append((start, end))
    return [span for span in left if span[0] < span[1]]


def length(spans: Iterable[Span]) -> float:
    """The seconds that spans cover. Time that several cover counts once."""
    return sum(end - start for start, end in merged(spans))


class Cover:
    """The time that some spans cover, for many questions about parts of it."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = merged(spans)
        self._before = [0, *accumulate(end - start for start, end in self._spans)]

    def clipped(self, since: float, until: float) -> list[Span]:
        first = bisect_left(self._spans, since, key=itemgetter(1))
        return clipped(self._spans[first : bisect_right(self._spans, until, key=itemgetter(0))], since, until)

    def length(self, since: float, until: float) -> float:
        return max(0, self._up_to(until) - self._up_to(since))

    def _up_to(self, at: float) -> float:
        begun = bisect_right(self._spans, at, key=itemgetter(0))
        return self._before[begun] - max(0, self._spans[begun - 1][1] - at) if begun else 0
