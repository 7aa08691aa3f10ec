"""A merge or a rebase that git has stopped in the middle of."""

import os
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


def unfinished_in(files: Files, trees: tuple[Tree, ...]) -> tuple[Unfinished, ...]:
    found: dict[Tree, Unfinished] = {}
    for tree in trees:
        for name, command in _SIGNS.items() if tree.git_dir else ():
            if files.stamp(path := f"{tree.git_dir}/{name}"):
                with suppress(OSError):
                    found.setdefault(tree, Unfinished(command, tree.path, os.stat(path).st_mtime))
    return tuple(found.values())
