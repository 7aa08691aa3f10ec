"""Unlanded work of which nothing is left to land, as the person threw it away or others wrote it anew."""

import math

from slated.git.parcel import Parcel
from slated.git.reader import Reader


def commits_are_gone(git: Reader, parcel: Parcel, last_id: str) -> bool:
    """With their worktree and its branch. What was pushed may have been merged unseen."""
    if parcel.pushes or any(tree.git_dir for tree in parcel.checkout.trees):
        return False
    last = git.commit(last_id)
    return not any(one.authored == last.authored for one in git.titled(last.subject, last.time))


def edits_are_gone(git: Reader, parcel: Parcel) -> bool:
    """For those that are neither in its checkout nor on a branch. A stash may hold them."""
    if not parcel.edits or not all(tree.has_files_to_compare for tree in parcel.checkout.trees):
        return False
    return not git.reflog("refs/stash", None, int(parcel.edits[0].event.at), math.inf)
