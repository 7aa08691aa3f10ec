"""Whether work is on a branch by its content, where its commits are not: squashed, rebased, or committed by hand."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from slated.facts import CommitInfo, Tip, Version
from slated.rules.landing.evidence import Git
from slated.rules.landing.work import File, Written


class Arrival(NamedTuple):
    has_arrived: bool | None
    commit: CommitInfo | None = None  # that brought it


def arrival_of_commits(git: Git, tip: Tip, commits: Sequence[CommitInfo]) -> CommitInfo | None:
    """The commit by which all that `commits` changed had arrived."""
    by_path: dict[str, list[Version]] = {}
    for commit in commits:
        for path, version in git.changes(commit).items():
            by_path.setdefault(path, []).append(version)
    arrivals = []
    for path, own in by_path.items():
        if own[0].old == own[-1].new:
            continue
        if (arrival := _arrival_of_versions(git, own, git.versions(tip, path, commits[0].time))) is None:
            return None
        arrivals.append(arrival)
    return max(arrivals, key=lambda commit: commit.time, default=None)


def _arrival_of_versions(git: Git, own: list[Version], versions: Sequence[Version]) -> CommitInfo | None:
    wanted = own[-1].new
    if same := next((version for version in versions if version.new == wanted), None):
        return same.commit
    if not versions or wanted is None:
        return None
    gained, lost = _sum_of(git, own)
    to_gain, to_lose = gained - lost, lost - gained
    for version in versions if to_gain or to_lose else ():
        delta = git.delta(version)
        _tick_off(to_gain, delta.gained)
        _tick_off(to_lose, delta.lost)
        if not (to_gain or to_lose):
            return version.commit
    return None


def _tick_off(awaited: Counter[int], lines: Sequence[int]) -> None:
    for line in filter(awaited.__contains__, lines):
        awaited[line] -= 1
        if not awaited[line]:
            awaited.pop(line)


def _sum_of(git: Git, versions: Sequence[Version]) -> tuple[Counter[int], Counter[int]]:
    """The lines that these versions gained, and those that they lost."""
    gained: Counter[int] = Counter()
    lost: Counter[int] = Counter()
    for delta in map(git.delta, versions):
        gained.update(delta.gained)
        lost.update(delta.lost)
    return gained, lost


def arrival_of_edits(git: Git, tip: Tip, file: File, written: Written) -> Arrival:
    """Whether commits made after the edits brought in their lines."""
    versions = git.versions(tip, file.path, written.first or 0)
    after = [version for version in versions if version.commit.time >= int(written.last)]
    if not after:
        return Arrival(False)
    if written.deleted:
        return next((Arrival(True, version.commit) for version in after if version.new is None), Arrival(False))
    if not written.known or not (written.added or written.removed):
        return Arrival(None)
    gained, lost = _sum_of(git, versions)
    wanted = written.added.keys()
    if not (wanted & gained.keys() if wanted else written.removed <= lost):
        return Arrival(False)
    for version in after:
        if wanted <= git.lines(version.new).keys():
            return Arrival(True, version.commit)
    # Most of it came, and the rest is gone from the file too: the person may have reworded it.
    absent = wanted - git.lines(after[-1].new).keys()
    reworded = len(absent) * 2 <= len(wanted) and absent.isdisjoint(git.lines_on_disk(file.tree, file.path))
    return Arrival(None if reworded else False)
