"""How much of one file's change is on a branch by its content, where no commit's hash shows it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from slated.base.changes import LFS_POINTER, is_sweep, telling
from slated.facts import CommitInfo, Tip, Version
from slated.rules.landing.evidence import Git
from slated.rules.landing.work import File, Written

_MAY_BE_FORMATTED = 2  # versions; a formatter runs on the way in, not months later
_NO_LINES: frozenset[int] = frozenset()


class Arrival(NamedTuple):
    """Each new line weighs one. So does a whole change that has none: a deletion, a picture, an edit by a script."""

    weight: int = 1
    arrived: float = 0
    version: Version | None = None  # that holds the most of it
    is_whole: bool = False
    doubted: int = 0  # the weight that may have arrived too
    lacks_a_script: bool = False  # nothing has come since a script changed the file
    found: frozenset[int] = _NO_LINES
    missing: frozenset[int] = _NO_LINES


def whole(version: Version, weight: int = 1) -> Arrival:
    return Arrival(weight, weight, version, is_whole=True)


def versions_by_path(git: Git, commits: Iterable[CommitInfo]) -> dict[str, list[Version]]:
    """What some commits changed, without the files that they left as they found them."""
    by_path: dict[str, list[Version]] = {}
    for commit in commits:
        for path, version in git.changes(commit).items():
            by_path.setdefault(path, []).append(version)
    return {path: own for path, own in by_path.items() if own[0].old != own[-1].new}


def net_change(git: Git, versions: Sequence[Version]) -> tuple[Counter[int], Counter[int]]:
    """The lines that these versions gained in all, and those that they lost."""
    gained: Counter[int] = Counter()
    lost: Counter[int] = Counter()
    for delta in map(git.delta, versions):
        gained.update(delta.gained)
        lost.update(delta.lost)
    return (gained, lost) if gained.keys().isdisjoint(lost) else (gained - lost, lost - gained)


@dataclass
class Committed:
    """What a session's own commits did to one file. Its lines are read only if they are asked for."""

    git: Git
    versions: Sequence[Version]

    @cached_property
    def net(self) -> tuple[Counter[int], Counter[int]]:
        return net_change(self.git, self.versions) if self.versions[-1].new else (Counter(), Counter())

    @cached_property
    def wanted(self) -> frozenset[int]:
        return telling(self.net[0])

    @property
    def most_weight(self) -> int:
        return len(self.wanted) or 1


def completing(git: Git, own: Committed, versions: Sequence[Version]) -> Version | None:
    """The version by which all that a session's `own` changed had arrived."""
    entry = own.versions[-1].new
    if same := next((version for version in versions if version.new == entry), None):
        return same
    if not versions or not (own.wanted or telling(own.net[1])):
        return None
    to_gain, to_lose = map(dict, own.net)
    for version in versions:
        delta = git.delta(version)
        _tick_off(to_gain, delta.gained)
        _tick_off(to_lose, delta.lost)
        if not (to_gain or to_lose):
            return version
    return None


def _tick_off(awaited: dict[int, int], lines: Sequence[int]) -> None:
    for line in filter(awaited.__contains__, lines):
        awaited[line] -= 1
        if not awaited[line]:
            awaited.pop(line)


def arrival_of_versions(git: Git, own: Committed, versions: Sequence[Version]) -> Arrival:
    if version := completing(git, own, versions):
        return whole(version, own.most_weight)._replace(found=own.wanted)
    if own.wanted:
        return _of_lines(git, own.wanted, versions, 0)._replace(is_whole=False)
    return _of_removal(git, telling(own.net[1]), versions, 0)._replace(is_whole=False)


def arrival_of_edits(git: Git, tip: Tip, file: File, written: Written) -> Arrival:
    if is_sweep(file.path):  # its files are not known
        return Arrival(doubted=int(tip.commit.time >= int(written.last)))
    return arrival_in(git, file, written, git.versions(tip, file.path, written.first or 0))


def arrival_in(git: Git, file: File, written: Written, versions: Sequence[Version]) -> Arrival:
    """Of a session's edits to a file, by those of its `versions` that came after them."""
    after = [version for version in versions if version.commit.time >= int(written.last)]
    if written.deleted:
        return next((whole(version) for version in after if version.new is None), Arrival())
    if wanted := telling(written.added):
        arrival = _of_lines(git, wanted, versions, int(written.last_known))
        if after and not arrival.found and LFS_POINTER in git.lines(after[0].new):
            return _of_pointer(git, file, wanted, after)
    elif removed := telling(written.removed):
        arrival = _of_removal(git, removed, versions, int(written.last_known))
    else:
        return Arrival(doubted=1 if after else 0)
    if written.known:
        return arrival
    # A script has been over the file too, and may have rewritten any of it.
    doubted = int(arrival.weight + 1 - arrival.arrived) if after else 0
    return arrival._replace(weight=arrival.weight + 1, is_whole=False, doubted=doubted, lacks_a_script=not after)


def _of_lines(git: Git, wanted: frozenset[int], versions: Sequence[Version], since: int) -> Arrival:
    """A line has arrived where a commit brought it in. One that was there anyway counts neither way."""
    best = Arrival(len(wanted), missing=wanted)
    if not any(version.commit.time >= since for version in versions):
        return best
    before = git.lines(versions[0].old)
    counts = Counter({line: before[line] for line in wanted})
    brought: set[int] = set()
    tries = _MAY_BE_FORMATTED
    for version in versions:
        delta = git.delta(version)
        counts.update(gained := [*filter(wanted.__contains__, delta.gained)])
        counts.subtract(filter(wanted.__contains__, delta.lost))
        brought.update(gained)
        if version.commit.time < since or not (gained or tries):
            continue
        present = {line for line in wanted if counts[line] > 0}
        found = brought & present
        if tries and present != wanted:
            found |= git.rewrapped(version, wanted) - present
        tries = max(0, tries - 1)
        missing = wanted - present - found
        if len(found) > best.arrived or (found and not missing):
            best = Arrival(
                len(found | missing), len(found), version, not missing, found=frozenset(found), missing=missing
            )
            if best.is_whole:
                break
    if not best.found and (new := wanted - before.keys()):
        return Arrival(len(new), missing=new)
    return best


def _of_removal(git: Git, removed: frozenset[int], versions: Sequence[Version], since: int) -> Arrival:
    best, gone = Arrival(), set[int]()
    for version in versions if removed else ():
        gone.update(removed.intersection(git.delta(version).lost))
        if version.commit.time >= since and (share := len(gone) / len(removed)) > best.arrived:
            best = Arrival(1, share, version, gone == removed)
            if best.is_whole:
                break
    return best


def _of_pointer(git: Git, file: File, wanted: frozenset[int], after: Sequence[Version]) -> Arrival:
    """Git LFS commits a hash of the content, so only the file in the checkout can show which lines that has."""
    if wanted <= git.lines_on_disk(file.tree, file.path).keys():
        for version in after:
            if git.is_as_committed(file.tree, file.path, version.commit):
                return whole(version, len(wanted))
    return Arrival(len(wanted), doubted=len(wanted))
