"""The repositories other than its own in which a session's work is followed, by the folders that lie in them."""

from slated.base.memo import Files
from slated.base.paths import basename, folder_of, inside, relative
from slated.facts import Tree
from slated.workspace.trees import tree_at


def within(files: Files, by_folder: dict[str, Tree | None]) -> dict[str, Tree]:
    """Those within the checkout, with their other worktrees."""
    found: dict[str, Tree] = {}
    for folder, host in by_folder.items():
        if host and (host.git_dir or not host.common) and (tree := files.cached(tree_at, folder)):
            is_within = tree.path != host.path and inside(tree.path, host.path)
            if is_within and "node_modules" not in relative(tree.path, host.path).split("/"):
                found[folder] = tree
    inner = {tree.common for tree in found.values()}
    for folder, host in by_folder.items() if inner else ():
        if host is None and (tree := files.cached(tree_at, folder)) and tree.common in inner:
            found[folder] = tree
    return found


def beside(files: Files, own: Tree, worked_in: list[str]) -> dict[str, Tree]:
    """The projects in the folder that holds its own. A scratch repository has no remote, and dotfiles are hidden."""
    trees = {folder: tree for folder in worked_in if own.common and (tree := files.cached(tree_at, folder))}
    return {
        folder: tree
        for folder, tree in trees.items()
        if tree.common != own.common
        and folder_of(tree.home) == folder_of(own.home)
        and not basename(tree.home).startswith(".")
        and b"[remote " in (files.data(f"{tree.common}/config") or b"")
    }
