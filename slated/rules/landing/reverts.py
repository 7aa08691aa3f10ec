"""Whether work that landed has been taken back since."""

from collections.abc import Sequence

from slated.base.changes import telling
from slated.facts import CommitInfo, Tip, Version
from slated.rules.landing.content import net_change, versions_by_path
from slated.rules.landing.evidence import Git


def is_reverted(git: Git, tip: Tip, commits: Sequence[CommitInfo]) -> bool:
    """The tip has none of what `commits` changed, and not because it was rewritten or moved."""
    by_path = versions_by_path(git, commits)
    if not by_path or not all(_is_gone(git, own, git.entry(tip.commit, path)) for path, own in by_path.items()):
        return False
    return all(_was_undone(git, git.versions(tip, path, commits[0].time)) for path in by_path)


def _is_gone(git: Git, own: Sequence[Version], entry: str | None) -> bool:
    if entry in (own[0].old, own[-1].new):
        return entry == own[0].old
    gained, lost = net_change(git, own)
    before, now = git.lines(own[0].old), git.lines(entry)
    is_back = all(now[line] >= before[line] for line in telling(lost))
    return bool(gained or lost) and is_back and all(now[line] <= before[line] for line in telling(gained))


def _was_undone(git: Git, versions: Sequence[Version]) -> bool:
    """Whether one of a file's versions is the opposite of what came before."""
    earlier: set[str | None] = set()
    opposites: set[tuple[frozenset[int], frozenset[int]]] = set()
    for version in versions:
        delta = git.delta(version)
        gained, lost = frozenset(delta.gained), frozenset(delta.lost)
        if version.new in earlier or (gained, lost) in opposites:
            return version.new is not None or not _may_be_moved(git, version)
        earlier.add(version.old)
        opposites.add((lost, gained))
    return False


def _may_be_moved(git: Git, deletion: Version) -> bool:
    return any(version.old is None for version in git.changes(deletion.commit).values())
