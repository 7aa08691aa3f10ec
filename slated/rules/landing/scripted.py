"""Edits whose lines are not known, such as those of `sed -i`, in a file that has changed again."""

import math

from slated.rules.landing.evidence import Git
from slated.rules.landing.work import File, Written


def was_committed_since(git: Git, file: File, written: Written) -> bool:
    """A commit takes the whole file, so the next one that is made in its checkout and changes it has the edit."""
    moves = () if written.known else git.reflog("HEAD", file.tree, int(written.last), math.inf)
    made = (git.find(move.commit) for move in moves if move.message.startswith("commit"))
    return any(commit and file.path in git.changes(commit) for commit in made)
