"""A session that amends somebody else's commit has not written all of it."""

from collections.abc import Collection, Sequence
from itertools import takewhile

from slated.facts import Checkout, CommitInfo, tree_around
from slated.git.reader import Reader
from slated.rules.acts import GitAct
from slated.rules.landing.commits import Made


def left_by_others(
    git: Reader, checkout: Checkout, made: Sequence[Made], amend: GitAct, edited: Collection[str]
) -> set[str]:
    """The files of that commit which the session left alone, or in which its edits tell its own lines."""
    commit = next((one.commit for one in made if one.act is amend), None)
    if not (commit and (theirs := _begun_by_another(git, checkout, made, Made(amend, commit)))):
        return set()
    return {
        path for path in git.changes(theirs) if path in edited or git.entry(theirs, path) == git.entry(commit, path)
    }


def _begun_by_another(git: Reader, checkout: Checkout, made: Sequence[Made], amend: Made) -> CommitInfo | None:
    """What was checked out before the session's amends, by the reflog."""
    act, commit = amend
    assert commit
    tree = tree_around(act.folder or "", checkout.trees) or checkout.tree
    moves = git.reflog("HEAD", tree, commit.authored, act.event.ended + 1) if tree.git_dir else []
    own = {one.commit.id: one.act for one in made if one.commit}
    earlier = [*takewhile(commit.id.__ne__, (move.commit for move in moves))]
    begun = next((one for one in reversed(earlier) if not (one in own and own[one].action.amends)), None)
    found = git.find(begun) if begun and begun not in own else None
    return found if found and found.parents == commit.parents else None
