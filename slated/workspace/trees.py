"""The work tree around a folder, and its branch. Reads plain files only."""

import os

from slated.base.memo import Files
from slated.base.paths import absolute, folder_of
from slated.facts import Tree
from slated.workspace.access import ASK_AGAIN


def tree_at(files: Files, folder: str) -> Tree | None:
    """The work tree around a folder, which need not exist."""
    marker = os.path.join(folder, ".git")
    if files.is_folder(marker):
        if files.exists(f"{marker}/HEAD"):
            git_dir = files.real(marker)
            return Tree(folder, git_dir, git_dir)
    elif files.exists(marker) and (link := _git_line(files, marker)).startswith("gitdir:"):
        git_dir = files.real(absolute(link[7:].strip(), folder))
        common = _git_line(files, f"{git_dir}/commondir") or "."
        return Tree(folder, git_dir, absolute(common, git_dir))
    parent = os.path.dirname(folder)
    return files.cached(tree_at, parent) if parent != folder and folder.count("/") < 100 else None


def jujutsu_tree_at(files: Files, folder: str) -> Tree | None:
    """A workspace of `jj` that has no `.git`. Its commits lie in a git folder all the same."""
    if files.is_folder(marker := os.path.join(folder, ".jj")):
        is_first = files.is_folder(f"{marker}/repo")
        store = f"{marker}/repo/store" if is_first else absolute(f"{_git_line(files, f'{marker}/repo')}/store", marker)
        target = _git_line(files, f"{store}/git_target")
        return Tree(folder, marker, files.real(absolute(target, store))) if target else None
    return files.cached(jujutsu_tree_at, folder_of(folder)) if folder != "/" and folder.count("/") < 100 else None


def trees_beside(files: Files, tree: Tree) -> list[Tree]:
    """All the work trees of its repository."""
    git_dirs = (f"{tree.common}/worktrees/{name}" for name in files.names(f"{tree.common}/worktrees"))
    linked = [Tree(folder_of(absolute(_git_line(files, f"{one}/gitdir"), one)), one, tree.common) for one in git_dirs]
    return [Tree(tree.main, tree.common, tree.common), *linked] if tree.main else linked


def head_of(files: Files, tree: Tree) -> str | None:
    head = _git_line(files, f"{tree.git_dir}/HEAD") if tree.git_dir else ""
    if head and not head.startswith("ref:"):  # a rebase detaches it, and notes the branch
        names = (_git_line(files, f"{tree.git_dir}/rebase-{kind}/head-name") for kind in ("merge", "apply"))
        head = f"ref: {next(filter(None, names), '')}"
    return head[16:] if head.startswith("ref: refs/heads/") and not head.endswith("/.invalid") else None


def _git_line(files: Files, path: str) -> str:
    """One of git's one-line files, which hold bytes as file names do."""
    if (data := files.data(path, 4096)) is None and files.stamp(path):
        files.distrust(ASK_AGAIN)
    return os.fsdecode((data or b"").strip())
