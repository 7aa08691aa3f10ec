"""Whether landed work came to the default branch since a given time. A commit's own time does not say."""

import math
from itertools import pairwise

from msgspec import Struct

from slated.base.memo import Files
from slated.facts import Checkout, CommitInfo, Copy, Tip
from slated.git.parcel import parcels_of
from slated.git.reach import Reach
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.rules.story import Story

_CATCHES_UP = ("fetch", "pull", "clone", "remote")  # such a move says when a merge was seen, not when it was made


class LandedCommit(Struct, frozen=True, gc=False):
    """A session's commit on one repository's default branch."""

    lane: str
    common: str
    on: Copy
    ref: str
    commit: str


def landed_commits_of(checkout: Checkout, story: Story) -> tuple[LandedCommit, ...]:
    return tuple(
        LandedCommit(one.checkout.tree.repository, one.common, landing.on, landing.ref, landing.commit)
        for one in (parcels_of(checkout, story) if story.git.landing.last_landed else ())
        if one.common and (landing := one.landing.last_landed) and landing.on and landing.ref and landing.commit
    )


def merged_since(files: Files, stores: Stores, landed: LandedCommit, since: float) -> bool:
    try:
        with stores.borrowed(landed.common):
            git = Reader(files, stores, landed.common)
            if (newest := git.shared(Reader.at, landed.ref)) is None:
                return False
            spans = git.shared(_moves, Tip(landed.on, landed.ref, newest), since)
            if not spans:
                return False
            commit = git.objects.commit(landed.commit)
            return any(not old.contains(commit) and new.contains(commit) for old, new in spans)
    except CannotTell:
        return False


def _moves(git: Reader, tip: Tip, since: float) -> list[tuple[Reach, Reach]]:
    """What the branch reached before and after: by its commits' times, and for fast-forwards by its reflog."""
    spans: list[tuple[tuple[str, ...], CommitInfo | None]] = []
    if roots := git.versions(tip, "", since):
        spans.append((roots[0].commit.parents[:1], tip.commit))
    for before, move in pairwise(git.reflog(tip.ref, None, 0, math.inf)):
        if move.time >= since and not move.message.startswith(_CATCHES_UP) and (old := git.find(before.commit)):
            new = git.find(move.commit)
            if new and not (new.parents[:1] == (old.id,) and new.time >= since):
                spans.append(((old.id,), new))
    load = git.objects.commit
    return [(Reach(load, old), Reach(load, [new.id])) for old, new in spans if new]
