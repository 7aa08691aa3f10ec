"""The merges between the sessions of one repository. Only a pair with a side that has changed is merged again."""

from collections.abc import Iterable, Mapping

from slated.base.paths import folders_above
from slated.facts import Overlap, Side
from slated.git.merging.sides import overlaps_between
from slated.git.reader import Reader

Pair = tuple[str, str]  # sessions' ids, in order
Overlaps = Mapping[Pair, tuple[Overlap, ...]]

_SPARE = 500


class Crossings:
    def __init__(self) -> None:
        self.sides: Mapping[str, Side] = {}
        self.overlaps: Overlaps = {}  # of those sides
        self._merged: dict[tuple[Side, Side], tuple[Overlap, ...]] = {}

    def unmerged(self, pairs: Iterable[tuple[Side, Side]]) -> list[tuple[Side, Side]]:
        return [pair for pair in pairs if pair not in self._merged]

    def merge(self, git: Reader, pairs: Iterable[tuple[Side, Side]]) -> None:
        """A job. Each answer is kept at once, so one that runs late is not in vain."""
        for pair in self.unmerged(pairs):
            self._merged[pair] = overlaps_between(git, *pair)

    def known(self, pairs: Mapping[Pair, tuple[Side, Side]]) -> Overlaps:
        return {ids: found for ids, pair in pairs.items() if (found := self._merged.get(pair))}

    def settle(self, sides: Mapping[str, Side], pairs: Mapping[Pair, tuple[Side, Side]]) -> None:
        """All these pairs are merged. A few others are kept, as a request beside this one may need them."""
        self.sides, self.overlaps = sides, self.known(pairs)
        spare = dict(list(self._merged.copy().items())[-_SPARE:])
        self._merged = spare | {pair: self._merged[pair] for pair in pairs.values()}


def pairs_to_merge(sides: Mapping[str, Side]) -> dict[Pair, tuple[Side, Side]]:
    """Those where one has a path that the other changed too, or put a file below, or emptied."""
    claims: dict[str, set[str]] = {}
    for session, side in sides.items():
        for path in side.own | side.emptied:
            claims.setdefault(path, set()).add(session)
    pairs = {}
    for session, side in sides.items():
        for other in set().union(*(claims.get(one, ()) for path in side.own for one in (path, *folders_above(path)))):
            first, second = sorted((session, other))
            if (side.tip, side.tree) != (sides[other].tip, sides[other].tree):
                pairs[first, second] = sides[first], sides[second]
    return pairs
