"""Files as they were committed at an earlier time."""

from slated.facts import Checkout, CommitInfo, Tree, tree_around
from slated.git.reader import Reader
from slated.git.repository import CannotTell

_FURTHEST = 1000  # commits


def texts_at(git: Reader, checkout: Checkout, paths: tuple[str, ...], time: float) -> dict[str, str]:
    """By path, without those that git did not have then or cannot tell of."""
    texts = {}
    for path in paths:
        tree = tree_around(path, checkout.trees)
        try:
            if tree and (commit := _checked_out_at(git, tree, time)):
                texts[path] = git.objects.text(git.entry(commit, path[len(tree.path) + 1 :]))
        except CannotTell:
            continue
    return texts


def _checked_out_at(git: Reader, tree: Tree, time: float) -> CommitInfo | None:
    """By the reflog, or where that does not reach so far, by the dates in its history."""
    if (moves := git.reflog("HEAD", tree, 0, time)) and (found := git.find(moves[-1].commit)):
        return found
    commit = git.head(tree)
    for _ in range(_FURTHEST):
        if commit is None or commit.time <= time:
            return commit
        commit = git.objects.commit(commit.parents[0]) if commit.parents else None
    return None
