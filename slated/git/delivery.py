"""Whether a session's own edits are committed, and its commits pushed."""

from slated.base.memo import Files
from slated.facts import Delivery
from slated.git import jujutsu
from slated.git.branches import all_remotes
from slated.git.given_up import commits_are_gone, edits_are_gone
from slated.git.holding import (
    branches_left_unmerged,
    branches_left_unpushed,
    holds_edits,
    on_its_branch,
)
from slated.git.parcel import Parcel
from slated.git.pushed import pushed_head, work_is_pushed
from slated.git.reader import Reader
from slated.git.removals import never_tracked
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.git.uncommitted import uncommitted_among


def delivery_of(files: Files, stores: Stores, parcel: Parcel) -> Delivery:
    if parcel.common is None:
        return Delivery()
    try:
        with stores.borrowed(parcel.common):
            git = Reader(files, stores, parcel.common)
            return delivery_in(git, on_its_branch(git, parcel))
    except CannotTell:
        return Delivery()


def delivery_in(git: Reader, parcel: Parcel) -> Delivery:
    checkout, edits, landing = parcel.checkout, parcel.edits, parcel.landing
    uncommitted = uncommitted_among(git, checkout, edits, jujutsu.commits_beyond_head(git, parcel))
    pushed = work_is_pushed(git, parcel, uncommitted)
    held_on = _holder(git, parcel, pushed) if landing.landed is False and landing.commit is None else None
    return Delivery(
        uncommitted,
        pushed,
        held_on,
        never_tracked=frozenset(never_tracked(git, checkout, edits)),
        unpushed_branches=branches_left_unpushed(git, parcel),
        pushed_head=pushed_head(git, parcel) if pushed else None,
        is_conflicted=jujutsu.is_conflicted(git, checkout),
        unmerged_branches=branches_left_unmerged(git, parcel),
        is_given_up=not (uncommitted or pushed or held_on) and _is_given_up(git, parcel),
        has_remote=(has_remote := bool(all_remotes(git))),
        can_go_further=has_remote or git.has_several_branches(),
    )


def _is_given_up(git: Reader, parcel: Parcel) -> bool:
    if (landing := parcel.landing).landed is not False or landing.earlier:
        return False
    return commits_are_gone(git, parcel, landing.commit) if landing.commit else edits_are_gone(git, parcel)


def _holder(git: Reader, parcel: Parcel, pushed: bool | None) -> str | None:
    """The branch that has the edits of a session which made no commit."""
    if pushed and (bookmarks := jujutsu.bookmarks_pushed(parcel)):
        return bookmarks[-1].branch
    return parcel.branch if holds_edits(git, parcel, parcel.branch) else None
