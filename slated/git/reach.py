"""Which commits some tips reach. The answer is exact whatever the commits' clocks say: times only order the walks."""

import contextlib
import heapq
import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from itertools import count

from slated.base.worker import stop_if_abandoned
from slated.facts import CommitInfo
from slated.git.repository import CannotTell

Load = Callable[[str], CommitInfo]

_MAX_KEPT = 100_000  # commits; each question about older ones takes a walk of its own
_MAX_EXTENSION = 2000  # commits; past these, starting anew costs less
_CUT_EVERY = 16  # commits


class Frontier:
    """The commits that a walk has still to visit, the newest first."""

    def __init__(self, commits: Iterable[CommitInfo] = ()) -> None:
        self._heap: list[tuple[int, int, CommitInfo]] = []
        self._count = 0
        for commit in commits:
            self.push(commit)

    def __len__(self) -> int:
        return len(self._heap)

    def push(self, commit: CommitInfo) -> None:
        self._count += 1
        heapq.heappush(self._heap, (-commit.time, self._count, commit))

    def pop(self) -> CommitInfo:
        return heapq.heappop(self._heap)[2]

    @property
    def newest(self) -> CommitInfo:
        return self._heap[0][2]

    def commits(self) -> list[CommitInfo]:
        return [commit for _, _, commit in self._heap]


class Walk:
    """All that some tips reach, newest first. A step that raises leaves it as it was."""

    def __init__(self, load: Load, tips: Collection[str]) -> None:
        self._load = load
        self.frontier = Frontier(map(load, sorted(tips)))
        self.found = set(map(bytes.fromhex, tips))  # those visited, and the frontier

    def step(self) -> CommitInfo | None:
        stop_if_abandoned()
        if not self.frontier:
            return None
        parents = [self._load(one) for one in self.frontier.newest.parents if bytes.fromhex(one) not in self.found]
        commit = self.frontier.pop()
        for parent in parents:
            self.found.add(bytes.fromhex(parent.id))
            self.frontier.push(parent)
        return commit


class Reach:
    """One walk, which goes only as far back as the questions do, answers them all.

    A commit that it has found is reached. For another, every way from the tips to it would cross each frontier that
    the walk has had, so some of those are kept as cuts, and the search starts from the one nearest in time.
    """

    def __init__(self, load: Load, tips: Collection[str]) -> None:
        self._load, self._walk = load, Walk(load, tips)
        self._cuts = [(-math.inf, self._walk.frontier.commits())]  # each with the oldest time visited, negated
        self._oldest, self._uncut = math.inf, 0

    def _has_found(self, commit: str) -> bool:
        return bytes.fromhex(commit) in self._walk.found

    def _step(self) -> bool:
        """Whether the walk could go on. If not, the search does without it."""
        with contextlib.suppress(CannotTell):
            if len(self._walk.found) < _MAX_KEPT and (commit := self._walk.step()):
                self._oldest, self._uncut = min(self._oldest, commit.time), self._uncut + 1
                if self._uncut >= _CUT_EVERY * len(self._walk.frontier):
                    self._cuts.append((-self._oldest, self._walk.frontier.commits()))
                    self._uncut = 0
                return True
        return False

    def _walk_back_to(self, commit: CommitInfo) -> None:
        frontier = self._walk.frontier
        while frontier and frontier.newest.time >= commit.time and not self._has_found(commit.id) and self._step():
            pass

    def contains(self, commit: CommitInfo) -> bool:
        self._walk_back_to(commit)
        if self._has_found(commit.id) or not self._walk.frontier:
            return self._has_found(commit.id)
        _, cut = self._cuts[bisect_left(self._cuts, -float(commit.time), key=lambda cut: cut[0]) - 1]
        loaded = count()

        def load(other: str) -> CommitInfo:
            if next(loaded) > 4 * _CUT_EVERY:
                self._step()  # so that long searches complete the walk, after which none is needed
            return self._load(other)

        return reaches(load, cut, commit)

    def extend(self, old: str, new: CommitInfo) -> bool:
        """Move the only tip forward. False, with nothing changed, where that is not plainly a fast-forward."""
        added, pending, has_met = {new.id}, [new], False
        while pending and len(added) < _MAX_EXTENSION:
            stop_if_abandoned()
            self._walk_back_to(commit := pending.pop())
            has_met |= commit.id == old
            if not self._has_found(commit.id):
                pending += [self._load(parent) for parent in commit.parents if parent not in added]
                added.update(commit.parents)
        if pending or not has_met or len(self._walk.found) >= _MAX_KEPT:
            return False
        self._walk.found.update(map(bytes.fromhex, added))
        return True


def reaches(load: Load, tips: Collection[CommitInfo], target: CommitInfo) -> bool:
    """Walks back from both, until all that the tips have left to visit is known to lie behind the target."""
    behind, ahead = {target.id}, {tip.id for tip in tips}
    unvisited, frontier = set(ahead), Frontier((target, *tips))
    while unvisited and target.id not in ahead:
        stop_if_abandoned()
        commit = frontier.pop()
        unvisited.discard(commit.id)
        for parent in commit.parents:
            if commit.id in behind:
                if parent not in behind:
                    behind.add(parent)
                    unvisited.discard(parent)
                    frontier.push(load(parent))
            elif parent not in ahead:
                ahead.add(parent)
                if parent not in behind:
                    unvisited.add(parent)
                    frontier.push(load(parent))
    return target.id in ahead
