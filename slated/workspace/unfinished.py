"""A merge, a rebase or the return of a stash that git has stopped in the middle of."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from slated.base.memo import Files
from slated.facts import Tree, Unfinished

_SIGNS = {  # each is written once, at the start
    "rebase-merge/head-name": "rebase",
    "rebase-apply/head-name": "rebase",
    "rebase-apply/applying": "am",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_STASH_MARKER = re.compile(rb"\n>{7} Stashed changes\r?\n")  # git does not translate it


def unfinished_in(files: Files, trees: tuple[Tree, ...]) -> tuple[Unfinished, ...]:
    found: dict[Tree, Unfinished] = {}
    for tree in trees:
        for name, command in _SIGNS.items() if tree.git_dir else ():
            if files.stamp(path := f"{tree.git_dir}/{name}"):
                with suppress(OSError):
                    found.setdefault(tree, Unfinished(command, tree.path, os.stat(path).st_mtime))
    return tuple(found.values())


def marked_by_a_stash(files: Files, trees: tuple[Tree, ...], paths: Sequence[str]) -> tuple[str, ...]:
    """The files that have its conflict markers. Git notes no merge under way for that, but it keeps the stash."""
    signs = ("logs/refs/stash", "reftable")
    roots = [tree.path for tree in trees if paths and any(files.exists(f"{tree.common}/{name}") for name in signs)]
    return tuple(
        path for path in paths if any(_STASH_MARKER.search(files.data(f"{root}/{path}") or b"") for root in roots)
    )
