"""Find a session's checkout and repository from the folders that it has been in. Reads plain files only."""

import os
import re
import sys

from msgspec import Struct

from slated.base.memo import Files
from slated.base.paths import absolute, basename, inside, relative
from slated.events import Moved
from slated.log import Log
from slated.rules.acts import Acts

_WORKTREE = re.compile(r"(.*/[^/]*worktrees/[^/]+)(?:/|$)")
_MAX_NEIGHBOURS = 200


class Tree(Struct, frozen=True):
    """A work tree, or outside git a plain folder."""

    path: str
    git_dir: str | None = None  # None once it has been removed
    common: str | None = None  # the git folder that a repository's worktrees share

    @property
    def main(self) -> str | None:
        """The repository's main checkout."""
        if self.common and self.git_dir == self.common:
            return self.path
        return os.path.dirname(self.common) if self.common and basename(self.common) == ".git" else None


class Checkout(Struct, frozen=True):
    tree: Tree  # where the session works now
    trees: tuple[Tree, ...]  # all of this repository's that it has touched
    located: dict[str, tuple[Tree, str]]  # each edited path that lies in one, with its path there
    foreign: frozenset[str]  # folders where it ran git that belong to something else
    head: str | None  # the branch that is checked out
    left_its_folder: bool  # the transcript's branch is another tree's
    missing: bool
    neighbours: tuple[str, ...] = ()  # repositories beside a missing folder


def tree_at(files: Files, folder: str) -> Tree | None:
    """The work tree around a folder, which need not exist."""
    marker = os.path.join(folder, ".git")
    if files.is_folder(marker):
        if files.exists(f"{marker}/HEAD"):
            git_dir = os.path.realpath(marker)
            return Tree(folder, git_dir, git_dir)
    elif files.exists(marker) and (link := (files.text(marker, 4096) or "").strip()).startswith("gitdir:"):
        git_dir = os.path.realpath(absolute(link[7:].strip(), folder))
        common = (files.text(f"{git_dir}/commondir", 4096) or ".").strip()
        return Tree(folder, git_dir, absolute(common, git_dir))
    parent = os.path.dirname(folder)
    return files.cached(tree_at, parent) if parent != folder and folder.count("/") < 100 else None


def head_of(files: Files, tree: Tree) -> str | None:
    head = (files.text(f"{tree.git_dir}/HEAD", 4096) or "").strip() if tree.git_dir else ""
    return head[16:] if head.startswith("ref: refs/heads/") and not head.endswith("/.invalid") else None


def locate(files: Files, log: Log, acts: Acts) -> Checkout:
    finder = _Finder(files, log, acts)
    start = tree = finder.start
    trail: list[tuple[int, Tree]] = []
    for act in acts.moves:
        assert isinstance(act.event, Moved)
        if (moved := finder.own_tree(act.event.folder)) and moved != tree:
            trail.append((act.position, tree := moved))
    located: dict[str, tuple[Tree, str]] = {}
    for edit in reversed(acts.edits):
        path = edit.change.path
        if path not in located and (found := finder.own_file(path)):
            if not located:
                trail.append((edit.position, found[0]))
            located[path] = found
    current = max(trail, key=lambda stop: stop[0])[1] if trail else start
    ran_git = {act.folder: finder.own_tree(act.folder) for act in acts.git if act.folder}
    trees = dict.fromkeys([current, start, *(tree for tree, _ in located.values()), *filter(None, ran_git.values())])
    missing = not files.is_folder(current.path)
    return Checkout(
        tree=current,
        trees=tuple(trees),
        located=located,
        foreign=frozenset(folder for folder, found in ran_git.items() if found is None),
        head=head_of(files, current) or finder.added.get(current.path),
        left_its_folder=current != tree,
        missing=missing,
        neighbours=files.cached(_neighbours, os.path.dirname(start.path)) if missing and not start.git_dir else (),
    )


class _Finder:
    def __init__(self, files: Files, log: Log, acts: Acts) -> None:
        self._files = files
        self._trees: dict[str, Tree | None] = {}
        # The worktrees that the session made by hand, with their branches.
        self.added = {
            absolute(act.action.subject, act.folder): act.action.branch
            for act in acts.git
            if act.action.verb == "worktree" and act.action.subject and act.folder
        }
        self.start = self._start(log.start_folder or "/", log.original_folder, log.branch)

    def _start(self, folder: str, original: str | None, branch: str | None) -> Tree:
        around = self._files.cached(tree_at, folder)
        if self._files.is_folder(folder):
            return around or self._files.cached(tree_at, os.path.realpath(folder)) or Tree(folder)
        home = (self._files.cached(tree_at, original) if original else None) or around
        if home is None or (home.path == os.path.expanduser("~") and not original):  # dotfiles, not the project
            return Tree(folder)
        if around and not original and not _WORKTREE.match(folder) and branch == head_of(self._files, around):
            return around  # a subfolder that has been removed
        return Tree(folder, None, home.common)

    def own_tree(self, folder: str) -> Tree | None:
        """The tree of the session's repository that holds a folder, removed ones included."""
        if folder not in self._trees:
            self._trees[folder] = self._own_tree(folder)
        return self._trees[folder]

    def _own_tree(self, folder: str) -> Tree | None:
        start, files = self.start, self._files
        if start.git_dir is None and inside(folder, start.path):
            return start
        around = files.cached(tree_at, folder) if start.common else None
        ours = around is not None and around.common == start.common
        nested = _WORKTREE.match(folder)
        for root in (*self.added, *([nested[1]] if nested and ours else ())):
            if inside(folder, root) and not files.is_folder(root):
                return Tree(root, None, start.common)
        return around if ours else start if inside(folder, start.path) else None

    def own_file(self, path: str) -> tuple[Tree, str] | None:
        tree = self.own_tree(path if path in self._trees else os.path.dirname(path))
        if tree is None and (real := os.path.realpath(path)) != path:
            path, tree = real, self.own_tree(os.path.dirname(real))
        if tree is None or ".git" in relative(path, tree.path).split("/") or inside(path, tree.common or "\0"):
            return None
        return tree, sys.intern(relative(path, tree.path))


def _neighbours(files: Files, folder: str) -> tuple[str, ...]:
    beside = [f"{folder}/{name}" for name in files.names(folder)[:_MAX_NEIGHBOURS]]
    trees = [files.cached(tree_at, path) for path in beside if files.exists(f"{path}/.git")]
    return tuple(dict.fromkeys(tree.common for tree in trees if tree and tree.common))


def contained(path: str, folders: tuple[str | None, ...]) -> str | None:
    """`path` with its links resolved, if that lies in one of `folders`."""
    real = os.path.realpath(path)
    return real if any(folder and inside(real, os.path.realpath(folder)) for folder in folders) else None
