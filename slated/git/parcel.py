"""A session's work in one repository, as the questions about its delivery, diff and merge take it."""

from collections.abc import Sequence
from typing import NamedTuple

from slated.facts import Checkout, Landing
from slated.git.question import parts_of
from slated.rules.acts import EditAct, GitAct
from slated.rules.landing.requests import branches_proposed
from slated.rules.landing.verdict import NO_WORK
from slated.rules.story import Story


class Parcel(NamedTuple):
    checkout: Checkout
    common: str | None
    edits: Sequence[EditAct]
    pushes: Sequence[GitAct]
    landing: Landing
    branch: str | None
    commits: Sequence[GitAct] = ()
    proposed: frozenset[str] = frozenset()  # the branches of its pull requests
    release: str | None = None  # the branch that its pull request is for, where that is a release's


def parcels_of(checkout: Checkout, story: Story) -> list[Parcel]:
    common = story.git.repository or checkout.tree.common
    whole = Parcel(checkout, common, story.edits, story.pushes, story.git.landing, story.branch, story.commits)
    whole, parcels = whole._replace(proposed=branches_proposed(story.acts.git)), []
    for part in parts_of(checkout, story.edits, story.pushes) if story.git.by_repository else ():
        tree = part.checkout.tree
        landing = story.git.by_repository[tree.repository]
        if landing != NO_WORK and (tree.common or part.acts):
            branch = story.branch if tree == checkout.tree else None
            parcels.append(Parcel(part.checkout, tree.common, part.edits, part.acts, landing, branch))
    return parcels or [whole]
