"""Which files an edit in bulk has changed, as the transcript does not name them."""

import math
import os
from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING

from slated.base.changes import SWEEP, count_lines
from slated.events import Command
from slated.facts import CommitInfo, Tree, Version
from slated.rules.acts import EditAct

if TYPE_CHECKING:
    from slated.git.reader import Reader

_MOST_TRACKED, _MOST_TOUCHED = 20_000, 2000  # files
_FURTHEST = 200  # commits looked at, back to an edit
_SLACK = 1  # seconds


def files_swept(git: "Reader", tree: Tree, sweep: str, edit: EditAct) -> list[str]:
    """Of the tracked ones. Those that it cannot have written are not noted as looked at."""
    command = edit.event
    if not (isinstance(command, Command) and tree.has_files_to_compare and (head := git.head(tree))):
        return []
    (folder, _, ending), before = sweep.rpartition(SWEEP), commit_before(git, head, command.at)
    tracked = islice(git.objects.below(folder, Version(before, git.entry(before, folder), None)), _MOST_TRACKED)
    replaced = edit.change.replaced
    since, until = command.at - _SLACK, math.inf if replaced else command.ended + _SLACK
    touched = (
        (path, version.old)
        for path, version in tracked
        if path.endswith(ending) and since <= _written_at(f"{tree.path}/{path}") <= until
    )
    if not replaced:
        return [path for path, _ in islice(touched, _MOST_TOUCHED) if not git.is_as_committed(tree, path, before)]
    had = ((path, lines) for path, entry in touched if (lines := _lines_with(replaced, git.objects.text(entry))))
    return [path for path, lines in islice(had, _MOST_TOUCHED) if lines - git.lines_on_disk(tree, path)]


def _lines_with(words: str, text: str) -> Counter[int]:
    lines = (line for line in text.split("\n") if words in line) if words in text else ()
    return count_lines("\n".join(lines).encode(errors="replace"))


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
