"""Edits whose lines are not known, such as those of `sed -i`, in a file that has changed again."""

from slated.facts import CommitInfo
from slated.rules.landing.evidence import Git
from slated.rules.landing.work import Written

_LOOKED_AT = 50  # commits


def was_committed_since(git: Git, head: CommitInfo | None, path: str, written: Written) -> bool:
    """A commit takes the whole file, and git pulls nothing over a dirty one. So the next change to it has the edit."""
    commit, since = head, int(written.last)
    for _ in range(0 if written.known else _LOOKED_AT):
        if commit is None or commit.time < since or not commit.parents:
            break
        parent = git.commit(commit.parents[0])
        if commit.authored >= since and git.entry(commit, path) != git.entry(parent, path):
            return True
        commit = parent
    return False
