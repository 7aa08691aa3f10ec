"""Folders that slated may not read, as macOS keeps a LaunchAgent out of Documents, Desktop and Downloads.

These looks are not noted in `Files`, so a folder that can be read costs later requests nothing.
"""

import errno
import os
from glob import glob

from slated.base.files import read_bytes
from slated.base.memo import EmptyDisk, Files
from slated.base.paths import absolute, folder_of, inside
from slated.base.warnings import TypedWarning
from slated.facts import Tree

ASK_AGAIN = 5.0  # seconds. Giving access changes no file.


def refusal_among(files: Files, start: str, trees: tuple[Tree, ...], others: frozenset[str]) -> TypedWarning | None:
    """A warning, if a folder of a session's repository is closed. `others` are its folders that seem to lie outside."""
    if isinstance(files, EmptyDisk):
        return None
    folders = [start, *(folder for tree in trees for folder in (tree.path, tree.common))]
    if others and (common := trees[0].common):
        folders += [root for root in _worktrees_of(common) if any(inside(other, root) for other in others)]
    for folder in dict.fromkeys(folders):
        if folder and (warning := _refusal(folder)):
            files.distrust(ASK_AGAIN)
            return warning
    return None


def _worktrees_of(common: str) -> list[str]:
    notes = [f"{common}/{name}" for name in glob("worktrees/*/gitdir", root_dir=common)]
    links = {note: os.fsdecode((read_bytes(note, 4096) or b"").strip()) for note in notes}
    return [folder_of(absolute(link, folder_of(note))) for note, link in links.items() if link]


def _refusal(folder: str) -> TypedWarning | None:
    try:
        os.close(os.open(f"{folder}/.", os.O_RDONLY | os.O_DIRECTORY))  # macOS may allow a `stat` and refuse this
    except PermissionError as error:
        text = f"{folder}: slated is not allowed to read it ({error.strerror}), so its project and git are not read"
        # A container's /root/app is not in this machine's /root, whoever may look there.
        if error.errno == errno.EPERM or inside(folder, os.path.expanduser("~")) or os.path.isdir(folder):
            return TypedWarning("unlistable", text)
    except (OSError, ValueError):
        pass
    return None
