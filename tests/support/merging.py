"""Slated's answer and git's, for the merge of two commits."""

import subprocess

from slated.base.memo import Files
from slated.facts import Side, Tip, Tree
from slated.git.merging.overlaps import overlaps_of, overlaps_with
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.git.store import Stores


def our_conflicts(common, ours, theirs, stores=None):
    """For each conflict, the paths that it may go by."""
    stores, tree = stores or Stores(lambda _: False), Tree(str(common))
    with stores.borrowed(str(common)):
        git = Reader(Files(), stores, str(common))
        try:
            side, tip = Side(tree, git.find(ours)), Tip("local", "refs/heads/theirs", git.find(theirs))
            if ours < theirs:  # so that both ways to the base are tried
                overlaps = overlaps_with(git, side, tip)
            else:
                overlaps = overlaps_of(git, side, Side(tree, tip.commit))
        except CannotTell:
            return []
    return [one.paths for one in overlaps if one.is_conflict]


def gits_conflicts(scratch_clone, ours, theirs):
    """Whether it conflicts, and in which paths. This writes objects."""
    git = ["git", "-C", scratch_clone, "-c", f"attr.tree={ours}"]  # as a checkout would read them, from git 2.43
    command = [*git, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z"]
    done = subprocess.run([*command, ours, theirs], capture_output=True, text=True, errors="surrogateescape")
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return done.returncode == 1, set(filter(None, done.stdout.split("\0")[1:]))
