"""The commits that two tips last had in common."""

from collections.abc import Callable

from slated.base.worker import stop_if_abandoned
from slated.facts import CommitInfo
from slated.git.history import MAX_HISTORY
from slated.git.reach import Frontier, Load, reaches
from slated.git.repository import TooFarBack

_OURS, _THEIRS, _BEHIND_A_BASE = 1, 2, 4


def merge_bases(load: Load, ours: CommitInfo, theirs: CommitInfo) -> list[CommitInfo]:
    """Several after criss-cross merges, and none for unrelated histories."""
    if ours.id == theirs.id:
        return [ours]
    marks, frontier = {ours.id: _OURS, theirs.id: _THEIRS}, Frontier((ours, theirs))
    undecided, bases = set(marks), dict[str, CommitInfo]()
    while undecided:
        stop_if_abandoned()
        if len(marks) > MAX_HISTORY:
            raise TooFarBack("they forked too long ago")
        commit = frontier.pop()
        undecided.discard(commit.id)
        if (mark := marks[commit.id]) == _OURS | _THEIRS:
            bases[commit.id] = commit
            mark |= _BEHIND_A_BASE
        for parent in commit.parents:
            if (known := marks.get(parent, 0)) | mark != known:
                marks[parent] = known | mark
                frontier.push(load(parent))
                (undecided.discard if marks[parent] & _BEHIND_A_BASE else undecided.add)(parent)
    return _newest(load, list(bases.values()))  # wrong clocks can bring an older one first


def fork_points(load: Load, ours: CommitInfo, is_theirs: Callable[[CommitInfo], bool]) -> list[CommitInfo]:
    """The same, with a branch whose history is at hand, so that only our own commits are walked."""
    seen, pending, found = {ours.id}, [ours], []
    while pending:
        stop_if_abandoned()
        if len(seen) > MAX_HISTORY:
            raise TooFarBack("they forked too long ago")
        if is_theirs(commit := pending.pop()):
            found.append(commit)
        else:
            pending += [load(parent) for parent in commit.parents if parent not in seen]
            seen.update(commit.parents)
    return _newest(load, found)


def _newest(load: Load, commits: list[CommitInfo]) -> list[CommitInfo]:
    return [one for one in commits if not reaches(load, [other for other in commits if other is not one], one)]
