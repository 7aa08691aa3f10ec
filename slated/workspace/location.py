"""What lies around a folder that an asker names."""

import errno
import os
import stat

from slated.base.memo import Files
from slated.facts import Settings, Tree
from slated.rules.across.here import Location
from slated.workspace.checkout import real_path
from slated.workspace.gather import settings_file, settings_for
from slated.workspace.trees import tree_at


def location_of(files: Files, folder: str) -> Location:
    real = real_path(files, folder)
    if tree := files.cached(tree_at, real):
        return Location(tree.path, is_checkout=True)
    return Location(real, is_checkout=False, home=real_path(files, os.path.expanduser("~")))


def tree_or_folder(files: Files, folder: str) -> Tree:
    """A folder's work tree, or outside git the folder itself."""
    return files.cached(tree_at, folder) or Tree(folder)


def settings_around(files: Files, folder: str, user: Settings) -> tuple[Settings, str]:
    """The settings in force in a folder, and its project's file."""
    tree = tree_or_folder(files, folder)
    return settings_for(files, tree, user), settings_file(files, tree)


def is_folder(_files: Files, path: str) -> bool:
    """One that macOS keeps from the daemon counts, as the person's terminal can go there."""
    try:
        return stat.S_ISDIR(os.stat(path).st_mode)
    except OSError as error:
        return error.errno == errno.EPERM
    except ValueError:
        return False
