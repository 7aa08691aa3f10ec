"""Unlanded work of which nothing is left to land, as the person threw it away or others wrote it anew."""

import math

from slated.git.parcel import Parcel
from slated.git.reader import Reader

_MAKES_NO_COMMIT = ("checkout: ", "reset: ", "pull: Fast-forward")


def commits_are_gone(git: Reader, parcel: Parcel, last_id: str) -> bool:
    """With their worktree and its branch. What was pushed may have been merged unseen."""
    if parcel.pushes or any(tree.git_dir for tree in parcel.checkout.trees):
        return False
    last = git.commit(last_id)
    return not any(one.authored == last.authored for one in git.titled(last.subject, last.time))


def edits_are_gone(git: Reader, parcel: Parcel) -> bool:
    """For those that are not in its checkout. Another worktree, a stash or any commit since may hold them, changed."""
    tree = parcel.checkout.tree
    if not (parcel.edits and tree.has_files_to_compare) or git.files.names(f"{git.common}/worktrees"):
        return False
    since = int(parcel.edits[0].event.at)
    moves = git.reflog("HEAD", tree, since, math.inf)
    has_only_moved = all(move.message.startswith(_MAKES_NO_COMMIT) for move in moves)
    return has_only_moved and not git.reflog("refs/stash", None, since, math.inf)
