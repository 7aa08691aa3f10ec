"""The repositories that a folder which is gone may have belonged to."""

import os
import sys
from collections.abc import Iterator

from slated.base.memo import Files
from slated.base.paths import folder_of, inside
from slated.workspace.trees import tree_at

_MAX_CHILDREN = 200
# A look into one of these makes macOS ask the person for leave.
_GUARDED = ("Desktop", "Documents", "Downloads", "Library", "Movies", "Music", "Pictures", ".Trash")


def _guarded() -> list[str]:
    return [*(os.path.expanduser(f"~/{name}") for name in _GUARDED), "/Volumes"]


def repositories_in(files: Files, folder: str) -> tuple[str, ...]:
    """The git folders of a folder's children. Bare ones come last, as one may be the remote of another."""
    found, bare, guarded = [], [], _guarded()
    for name in files.names(folder)[:_MAX_CHILDREN]:
        if (path := os.path.join(folder, name)) in guarded:
            continue
        if files.exists(f"{path}/.git"):
            tree = files.cached(tree_at, path)
            found.append(tree.common if tree else None)
        elif name.endswith((".git", ".bare")) and files.exists(f"{path}/HEAD"):
            bare.append(files.real(path))
    return tuple(dict.fromkeys(filter(None, (*found, *bare))))


def folders_to_search(missing: str) -> Iterator[str]:
    """Those above it, the nearest first: up to the home, and never the root."""
    home, folder = os.path.expanduser("~"), folder_of(missing)
    while folder != "/" and (folder == home or not inside(home, folder)):
        if sys.platform != "darwin" or not any(inside(folder, guarded) for guarded in _guarded()):
            yield folder
        folder = folder_of(folder)
