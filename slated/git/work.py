"""Git's whole answer about a session: what has landed, and for a review its delivery, size and conflicts."""

import time

from msgspec.structs import replace

from slated.base.memo import Files
from slated.facts import Delivery, GitFacts, Size
from slated.git.changes.session import Extent, extent_of
from slated.git.delivery import delivery_in
from slated.git.holding import on_its_branch
from slated.git.inquiry import ask_git, try_again_later
from slated.git.merging.sides import overlaps_with_default, side_of
from slated.git.parcel import Parcel
from slated.git.question import Question
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.rules.landing.requests import branches_proposed, release_proposed_to
from slated.rules.landing.verdict import NO_WORK


def facts_for(files: Files, stores: Stores, question: Question) -> GitFacts:
    """The answer to one part of a question."""
    memos, inquiry = question.memos, question.inquiry
    facts = memos.reading(files, ask_git, stores, memos, inquiry)
    if not question.is_reviewed:
        return facts
    common = facts.repository or inquiry.checkout.tree.common
    if facts.landing == NO_WORK:
        return replace(facts, delivery=Delivery(uncommitted=() if common else None), size=Size(0, 0, 0))
    if common is None or facts.problem:
        return replace(facts, delivery=Delivery())
    edits = inquiry.edits.without(facts.ignored, memos, "built").all
    pushes = [act for act in inquiry.acts if act.surely_pushed]
    commits = [act for act in inquiry.acts if act.surely_committed]
    branch, proposed = question.branch or facts.branch, branches_proposed(inquiry.acts)
    release = release_proposed_to(inquiry.acts, branch, facts.landing.branch)
    parcel = Parcel(inquiry.checkout, common, edits, pushes, facts.landing, branch, commits, proposed, release)
    began = time.monotonic()
    try:
        with stores.borrowed(common):
            git = Reader(files, stores, common, memos)
            parcel = on_its_branch(git, parcel)
            return _with_its_work(git, facts, parcel, extent_of(git, parcel, inquiry.acts))
    except CannotTell:
        try_again_later(files, began)
        return replace(facts, delivery=Delivery())


def _with_its_work(git: Reader, facts: GitFacts, parcel: Parcel, extents: dict[str, Extent] | None) -> GitFacts:
    delivery = delivery_in(git, parcel)
    if extents is None:
        return replace(facts, delivery=delivery)
    size = Size(len(extents), sum(one.added for one in extents.values()), sum(one.removed for one in extents.values()))
    side = side_of(git, parcel, delivery, extents)
    overlaps = git.kept(overlaps_with_default, side, facts.landing.branch) if side and side.own else ()
    return replace(facts, delivery=delivery, size=size, side=side, overlaps=overlaps)
