"""Edits whose lines are not known, such as those of `sed -i`, in a file that has changed again."""

import math

from slated.events import Call
from slated.rules.landing.evidence import Git
from slated.rules.landing.work import File, Written

_SLACK = 2  # seconds


def was_committed_since(git: Git, file: File, written: Written) -> bool:
    """Whether a commit in its checkout has taken the file, and somebody has written to it after that.

    A reset, which a stash is too, may have kept the edit out of that commit, or brought it back.
    """
    moves = () if written.known else git.reflog("HEAD", file.tree, int(written.last), math.inf)
    if not moves or any(move.message.startswith("reset") for move in moves):
        return False
    until, last = git.written_at(file.tree, file.path) - _SLACK, file.edits[-1].event
    if until <= (last.ended if isinstance(last, Call) else last.at):
        return False
    made = (git.find(move.commit) for move in moves if move.message.startswith("commit") and move.time < until)
    return any(commit and file.path in git.changes(commit) for commit in made)
