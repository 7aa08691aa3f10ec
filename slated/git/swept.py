"""Which files an edit in bulk has changed, as the transcript does not name them."""

import os
from itertools import islice
from typing import TYPE_CHECKING

from slated.base.changes import SWEEP
from slated.facts import CommitInfo, Tree, Version

if TYPE_CHECKING:
    from slated.git.reader import Reader

_MOST_TRACKED, _MOST_TOUCHED = 20_000, 2000  # files
_FURTHEST = 200  # commits looked at, back to an edit
_SLACK = 1  # seconds


def files_swept(git: "Reader", tree: Tree, sweep: str, began: float, ended: float) -> list[str]:
    """The tracked ones that were last written while it ran, and differ from the commit before.

    The others are not noted as looked at, since no later write can move a file's time into the past.
    """
    if not (tree.has_files_to_compare and (head := git.head(tree))):
        return []
    (folder, _, ending), before = sweep.rpartition(SWEEP), commit_before(git, head, began)
    tracked = islice(git.objects.below(folder, Version(before, git.entry(before, folder), None)), _MOST_TRACKED)
    paths = (path for path, _ in tracked if path.endswith(ending))
    touched = (path for path in paths if began - _SLACK <= _written_at(f"{tree.path}/{path}") <= ended + _SLACK)
    return [path for path in islice(touched, _MOST_TOUCHED) if not git.is_as_committed(tree, path, before)]


def commit_before(git: "Reader", commit: CommitInfo, time: float) -> CommitInfo:
    for _ in range(_FURTHEST):
        if commit.time < int(time) or not commit.parents:
            break
        commit = git.objects.commit(commit.parents[0])
    return commit


def _written_at(path: str) -> float:
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return 0
