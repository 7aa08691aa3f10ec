"""A session's unlanded work as one side of a merge, and where it meets the default branch or another session's."""

import math
from collections.abc import Iterable, Mapping
from itertools import chain

from msgspec.structs import replace

from slated.base.paths import folders_above
from slated.facts import CommitInfo, Delivery, Overlap, Side, Tip
from slated.git.branches import default_branch, remote_tip
from slated.git.changes.attributes import outer_attributes
from slated.git.changes.session import Extent
from slated.git.merging.overlaps import overlaps_of, overlaps_with
from slated.git.parcel import Parcel
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.workspace.unfinished import unfinished_in


def side_of(git: Reader, parcel: Parcel, delivery: Delivery, extents: Mapping[str, Extent]) -> Side | None:
    tree, uncommitted = parcel.checkout.tree, frozenset(delivery.uncommitted or ())
    if parcel.landing.landed is not False and not uncommitted:
        return None
    if parcel.release:
        return None  # it is not bound for the default branch
    tip = _tip(git, parcel, delivery)
    if tip and not uncommitted:
        tip = _carried_on(git, parcel, tip)
    is_checked_out = tip == git.head(tree)
    if tip is None or (is_checked_out and (delivery.is_conflicted or unfinished_in(git.files, (tree,)))):
        return None  # in the middle of a merge, the files already hold what HEAD lacks
    own = {path: one for path, one in extents.items() if path in uncommitted or not parcel.landing.landed}
    on_disk = tuple((path, one.content) for path, one in own.items() if is_checked_out and one.uncommitted_in == tree)
    emptied = frozenset(folder for path, one in own.items() if one.content is None for folder in folders_above(path))
    attributes = hash(git.shared(outer_attributes, tree))
    return Side(tree, tip, on_disk, frozenset(own), emptied, uncommitted, attributes, parcel.branch)


def with_neighbours(side: Side, others: Iterable[Side]) -> Side:
    """With the uncommitted files that other sessions left in its checkout, which go wherever its branch does."""
    beside = (one.on_disk for one in others if (one.tree, one.tip) == (side.tree, side.tip))
    return replace(side, on_disk=tuple(dict(chain(*beside, side.on_disk)).items()))


def _tip(git: Reader, parcel: Parcel, delivery: Delivery) -> CommitInfo | None:
    """The checkout's HEAD, unless that has moved on to other work."""
    checkout, branch, last = parcel.checkout, parcel.branch, parcel.landing.commit
    head = git.head(checkout.tree)
    if head and (delivery.uncommitted or (branch and checkout.head == branch)):
        return head
    commit = git.find(last) if last else None
    if head and commit and reaches(git.objects.commit, [head], commit):
        return head
    if branch is None and checkout.head is None:  # as with jj, where a bookmark may hold what HEAD has left
        return commit if commit and commit in git.titled(commit.subject, commit.time) else head
    return git.shared(Reader.at, f"refs/heads/{branch}") if branch else None


def _carried_on(git: Reader, parcel: Parcel, tip: CommitInfo) -> CommitInfo:
    """The remote's branch where that is ahead, as after a conflict was resolved on the forge."""
    remote = remote_tip(git, parcel.branch) if parcel.branch and parcel.branch != parcel.landing.branch else None
    if remote is None or remote == tip or not reaches(git.objects.commit, [remote], tip):
        return tip
    moves = git.reflog(f"refs/heads/{parcel.branch}", None, remote.time, math.inf)
    return tip if any(move.commit == remote.id for move in moves) else remote  # or it was reset away from there


def default_tips(git: Reader, branch: str | None) -> list[Tip]:
    """The local and the remote one, less one that only lags behind the other."""
    tips = git.shared(default_branch, branch).tips
    return [tip for tip in tips if not any(other is not tip and git.contains(other, tip.commit) for other in tips)]


def overlaps_with_default(git: Reader, side: Side, branch: str | None) -> tuple[Overlap, ...]:
    """In the session's own files."""
    found: dict[tuple[str, ...], Overlap] = {}
    try:
        for tip in git.shared(default_tips, branch):
            for overlap in overlaps_with(git, side, tip):
                if overlap.is_conflict or overlap.paths not in found:
                    found[overlap.paths] = overlap
    except CannotTell:
        return ()
    return tuple(one for one in found.values() if not side.own.isdisjoint(one.paths))


def overlaps_between(git: Reader, ours: Side, theirs: Side) -> tuple[Overlap, ...]:
    """In files that are both sessions' own."""
    try:
        found = overlaps_of(git, ours, theirs)
    except CannotTell:
        return ()
    return tuple(one for one in found if not (ours.own.isdisjoint(one.paths) or theirs.own.isdisjoint(one.paths)))
