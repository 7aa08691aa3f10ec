"""What lies behind the tips of a repository, read as far back as it is asked about and shared by all its sessions."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import accumulate
from operator import itemgetter

from slated.base.worker import stop_if_abandoned
from slated.facts import CommitInfo, Version
from slated.git.objects import Objects
from slated.git.reach import Reach, Walk
from slated.git.repository import TooFarBack

MAX_HISTORY = 20_000  # commits walked back from a tip
_MAX_INDEXED = 100_000  # versions; a larger index is dropped when the repository comes to rest

Dated = tuple[int, Version]  # with its commit's height
_height = itemgetter(0)


class _Trail:
    """Commits in the order of a walk, taken from it when they are needed."""

    def __init__(self, following: Callable[[], CommitInfo | None]) -> None:
        self._following = following
        self.commits: list[CommitInfo] = []
        self._ages: list[int] = []  # the oldest time so far, negated

    def count_since(self, time: float) -> int:
        """How many come before the first that is older. It does not depend on how many have been taken."""
        ages, age = self._ages, -int(time)
        while (not ages or ages[-1] <= age) and len(ages) <= MAX_HISTORY and (commit := self._following()):
            stop = max(ages[-1], -commit.time) if ages else -commit.time
            self.commits.append(commit)
            ages.append(stop)
        if (count := bisect_right(ages, age)) > MAX_HISTORY:
            raise TooFarBack(f"more than {MAX_HISTORY} commits have come since")
        return count

    def prepend(self, commits: list[CommitInfo]) -> None:
        self.commits = [*commits, *self.commits][: MAX_HISTORY + 1]
        self._ages = list(accumulate((-commit.time for commit in self.commits), max))


@dataclass(slots=True)
class _Folder:
    """The versions of what a folder holds, by name, for the commits from one height up to another."""

    low: int
    high: int
    versions: dict[str, list[Dated]] = field(default_factory=dict)


class History:
    """Of one branch. Along its first parents each commit has a height, which a fast-forward leaves as it is."""

    def __init__(self, objects: Objects, tip: CommitInfo) -> None:
        self._objects, self.tip = objects, tip
        self._reach = Reach(objects.commit, [tip.id])
        self._start_line()

    def _start_line(self) -> None:
        self._line, self._top = _Trail(self._next_parent), 0
        self._folders: dict[str, _Folder] = {}
        self._indexed = 0

    def _next_parent(self) -> CommitInfo | None:
        stop_if_abandoned()
        if not self._line.commits:
            return self.tip
        parents = self._line.commits[-1].parents
        return self._objects.commit(parents[0]) if parents else None

    def move_to(self, tip: CommitInfo) -> None:
        """Keep what a fast-forward leaves true."""
        gained = self._gained(tip)
        if not self._reach.extend(self.tip.id, tip):
            self._reach = Reach(self._objects.commit, [tip.id])
        if gained:
            self._line.prepend(gained)
            self._top += len(gained)
        else:
            self._start_line()
        self.tip = tip

    def _gained(self, commit: CommitInfo) -> list[CommitInfo]:
        """The first parents from a new tip down to the old one; none if they do not plainly lead there."""
        gained: list[CommitInfo] = []
        while commit.id != self.tip.id:
            stop_if_abandoned()
            if not commit.parents or commit.time < self.tip.time or len(gained) >= len(self._line.commits) + 100:
                return []
            gained.append(commit)
            commit = self._objects.commit(commit.parents[0])
        return gained if len(gained) <= MAX_HISTORY else []

    def shrink(self) -> None:
        if self._indexed > _MAX_INDEXED:
            self._start_line()

    def contains(self, commit: CommitInfo) -> bool:
        return self._reach.contains(commit)

    def begins_after(self, time: float) -> bool:
        count = self._line.count_since(time)
        return count > 0 and not self._line.commits[count - 1].parents

    def versions(self, path: str, since: float) -> list[Version]:
        """Oldest first."""
        if not (count := self._line.count_since(since)):
            return []
        low, high = self._top - count + 1, self._top
        found = self._between(path, low, high)
        if path and (as_folder := self._between(f"{path}/", low, high)):
            found = sorted(dict(as_folder + found).items())
        return [version for _, version in found if version.old != version.new]

    def _between(self, path: str, low: int, high: int) -> list[Dated]:
        """The versions of a file, or of a folder with its slash. Only commits that changed its folder are opened."""
        if not path:
            commits = self._line.commits
            return [(height, self._objects.root(commits[self._top - height])) for height in range(low, high + 1)]
        cut = path.rfind("/", 0, -1) + 1
        versions = self._index(path[:cut], low).versions.get(path[cut:], [])
        return versions[bisect_left(versions, low, key=_height) : bisect_right(versions, high, key=_height)]

    def _index(self, path: str, low: int) -> _Folder:
        """A folder's index, grown to reach from a height to the tip."""
        folder = self._folders.get(path)
        if folder is None or folder.high < low - 1:  # what lies between is not asked for, and may be unreadable
            folder = self._folders[path] = _Folder(self._top + 1, self._top)
            self._indexed += 1
        if folder.high < self._top:
            for height, version in self._between(path, folder.high + 1, self._top):
                self._add(folder, height, version)
                folder.high = height
            folder.high = self._top
        if low < folder.low:
            for height, version in reversed(self._between(path, low, folder.low - 1)):
                self._add(folder, height, version)
                folder.low = height
            folder.low = low
        return folder

    def _add(self, folder: _Folder, height: int, version: Version) -> None:
        for name, inner in self._objects.within(version).items():
            insort(folder.versions.setdefault(name, []), (height, inner), key=_height)
            self._indexed += 1


class Subjects:
    """The commits of all branches, by subject."""

    def __init__(self, objects: Objects, tips: Collection[str]) -> None:
        self._trail = _Trail(Walk(objects.commit, tips).step)
        self._indexes: dict[str, list[int]] = {}
        self._indexed = 0

    def titled(self, subject: str, since: float) -> list[CommitInfo]:
        count, commits = self._trail.count_since(since), self._trail.commits
        for index in range(self._indexed, len(commits)):
            self._indexes.setdefault(commits[index].subject, []).append(index)
        self._indexed = len(commits)
        return [commits[index] for index in self._indexes.get(subject, ()) if index < count]
