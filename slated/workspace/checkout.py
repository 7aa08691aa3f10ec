"""Find a session's checkout and repository from the folders that it has been in. Reads plain files only."""

import os
import re

from msgspec import Struct
from msgspec.structs import replace

from slated.base import spelling
from slated.base.memo import EmptyDisk, Files, Memos
from slated.base.paths import folder_of, inside, relative
from slated.events import Moved
from slated.facts import Checkout, Tree
from slated.rules.acts import Acts
from slated.workspace import other_repositories
from slated.workspace.neighbours import repositories_in
from slated.workspace.trees import head_of, jujutsu_tree_at, tree_at

_WORKTREE = re.compile(r"(.*/[^/]*worktrees/[^/]+)(?:/|$)")


class Origin(Struct, frozen=True):
    """Where a transcript says that its session began."""

    folder: str
    original: str | None  # the checkout that a worktree was made from
    branch: str | None


def checkout_of(files: Files, memos: Memos, origin: Origin, acts: Acts) -> Checkout:
    start, by_folder = memos.reading(files, _trees_by_folder, origin, acts.worktrees, acts.folders)
    strays = memos.pure(_strays, by_folder, acts.paths_in)
    indirect, outside = memos.reading(files, _placed, origin, acts.worktrees, by_folder, strays)
    roots = (path for path, (_, name) in indirect.items() if not name)
    if removed := {root for root in roots if (last := acts.edited.latest.get(root)) and last.change.how == "delete"}:
        # Clearing a worktree's folder away, as before `git worktree add`, changes no code.
        indirect, outside = {path: indirect[path] for path in indirect if path not in removed}, outside | removed
    if spelling.IGNORES_CASE and not isinstance(files, EmptyDisk):
        # A name that was moved away is not another spelling of its new name.
        kept = frozenset(path for path, edit in acts.edited.latest.items() if edit.change.how != "delete") - outside
        indirect = memos.pure(_in_another_case, kept, by_folder) | indirect
    moved_at, moved_to = _last_move(acts, start, by_folder)
    current = moved_to
    edit = next((edit for edit in reversed(acts.edited.latest.values()) if edit.change.path not in outside), None)
    if edit and edit.position > moved_at:
        path = edit.change.path
        current = indirect[path][0] if path in indirect else by_folder[folder_of(path)] or start
    edited = [by_folder[folder] for folder, paths in acts.paths_in.items() if not outside.issuperset(paths)]
    ran_git = [by_folder[folder] for folder in acts.git_folders]
    touched = (current, start, *edited, *(tree for tree, _ in indirect.values()), *ran_git)
    trees = tuple(dict.fromkeys(filter(None, touched)))
    missing = not files.is_folder(current.path)
    checkout = Checkout(
        tree=current,
        trees=trees,
        real_paths=tuple(real_path(files, tree.path) for tree in trees),
        by_folder=by_folder,
        indirect=indirect,
        outside=outside,
        foreign=frozenset(folder for folder in acts.git_folders if by_folder[folder] is None),
        head=files.cached(head_of, current) or acts.worktrees.get(current.path),
        left_its_folder=current != moved_to,
        missing=missing,
        neighbours=files.cached(repositories_in, folder_of(start.path)) if missing and not start.git_dir else (),
        nested=memos.reading(files, other_repositories.within, by_folder),
    )
    return _with_projects_beside(files, memos, checkout, start) if outside or checkout.foreign else checkout


def _with_projects_beside(files: Files, memos: Memos, checkout: Checkout, start: Tree) -> Checkout:
    worked_in = sorted({*map(folder_of, checkout.outside), *checkout.foreign})
    beside = memos.reading(files, other_repositories.beside, start, worked_in)
    if not beside:
        return checkout
    located = {
        path: (tree, relative(path, tree.path))
        for path in sorted(checkout.outside)
        if (tree := beside.get(folder_of(path))) and not _is_in_git_folder(path, tree)
    }
    return replace(
        checkout,
        indirect=checkout.indirect | located,
        outside=checkout.outside.difference(located),
        beside=tuple(sorted({tree.path for tree in beside.values()})),
        nested=checkout.nested | beside,
    )


def _trees_by_folder(
    files: Files, origin: Origin, worktrees: dict[str, str | None], folders: dict[str, None]
) -> tuple[Tree, dict[str, Tree | None]]:
    """The tree where it began, and the tree of each folder."""
    finder = _Finder(files, origin, worktrees)
    return finder.start, {folder: finder.own_tree(folder) for folder in folders}


def _strays(by_folder: dict[str, Tree | None], paths_in: dict[str, tuple[str, ...]]) -> list[tuple[str, Tree | None]]:
    """The edited paths that their folder does not locate. One that is a tree itself comes with it."""
    strays: list[tuple[str, Tree | None]] = []
    for folder, paths in paths_in.items():
        if (tree := by_folder[folder]) is None or _is_in_git_folder(folder, tree):
            strays += [(path, None) for path in paths]
        elif f"{folder}/.git" in paths:
            strays.append((f"{folder}/.git", None))
    roots = {tree.path: tree for tree in by_folder.values() if tree}
    return strays + [(root, tree) for root, tree in roots.items() if root in paths_in.get(folder_of(root), ())]


def _placed(
    files: Files,
    origin: Origin,
    worktrees: dict[str, str | None],
    by_folder: dict[str, Tree | None],
    strays: list[tuple[str, Tree | None]],
) -> tuple[dict[str, tuple[Tree, str]], frozenset[str]]:
    """The strays that lie in a tree all the same, and the rest."""
    finder = _Finder(files, origin, worktrees) if strays else None
    indirect = {path: (tree, "") for path, tree in strays if tree}
    for path in {path for path, _ in strays} - indirect.keys():
        real = real_path(files, path)
        tree = finder.own_tree(folder_of(real)) if finder and real != path and not by_folder[folder_of(path)] else None
        if tree and not _is_in_git_folder(real, tree):
            indirect[path] = (tree, relative(real, tree.path))
        elif finder and not finder.start.common and not by_folder[folder_of(path)]:
            root = real_path(files, finder.start.path)  # outside git, nothing else shows that two folders are one
            if inside(real, root) and not _is_in_git_folder(real, Tree(root)):
                indirect[path] = (finder.start, relative(real, root))
    return dict(sorted(indirect.items())), frozenset(path for path, _ in strays if path not in indirect)


def _in_another_case(paths: frozenset[str], by_folder: dict[str, Tree | None]) -> dict[str, tuple[Tree, str]]:
    """The edited paths that git knows in another letter case."""
    speller, found = spelling.Speller(), {}
    for path in sorted(paths):
        if (tree := by_folder[folder_of(path)]) and tree.git_dir:
            typed = relative(path, tree.path)
            if (name := speller.below(tree.path, typed)) != typed:
                found[path] = (tree, name)
    return found


def _is_in_git_folder(path: str, tree: Tree) -> bool:
    return ".git" in relative(path, tree.path).split("/") or inside(path, tree.common or "\0")


def _last_move(acts: Acts, start: Tree, by_folder: dict[str, Tree | None]) -> tuple[int, Tree]:
    """The position at which its working folder last went to another tree, and that tree."""
    if {start, None}.issuperset(by_folder.values()):
        return -1, start
    position, tree = -1, None
    for act in reversed(acts.moves):
        assert isinstance(act.event, Moved)
        if moved := by_folder[act.event.folder]:
            if tree not in (None, moved):
                return position, tree or moved
            position, tree = act.position, moved
    return (position, tree) if tree and tree != start else (-1, start)


class _Finder:
    def __init__(self, files: Files, origin: Origin, worktrees: dict[str, str | None]) -> None:
        self._files, self._worktrees = files, worktrees
        self.start = self._start(origin.folder or "/", origin.original, origin.branch)

    def _start(self, folder: str, original: str | None, branch: str | None) -> Tree:
        around = self._files.cached(tree_at, folder)
        if self._files.is_folder(folder):
            around = around or self._files.cached(tree_at, self._files.real(folder))
            return around or self._files.cached(jujutsu_tree_at, folder) or Tree(folder)
        home = (self._files.cached(tree_at, original) if original else None) or around
        if home is None or (home.path == os.path.expanduser("~") and not original):  # dotfiles, not the project
            return Tree(folder)
        if around and not original and not _WORKTREE.match(folder) and branch == head_of(self._files, around):
            return around  # a subfolder that has been removed
        return Tree(folder, None, home.common)

    def own_tree(self, folder: str) -> Tree | None:
        """The tree of the session's repository that holds a folder, removed ones included."""
        start, files = self.start, self._files
        if start.git_dir is None and inside(folder, start.path):
            return start
        around = files.cached(tree_at, folder) if start.common else None
        ours = around is not None and around.common == start.common
        named = _WORKTREE.match(folder)
        by_name = [named[1]] if named and (ours or _lies_beside(named[1], start)) else []
        for root in (*self._worktrees, *by_name):
            if inside(folder, root) and not files.is_folder(root):
                return Tree(root, None, start.common)
        return around if ours else start if inside(folder, start.path) else None


def _lies_beside(worktree: str, own: Tree) -> bool:
    """As in `shop.worktrees` or `shop__worktrees`, where editors and worktree managers put those of `shop`."""
    return bool(own.common) and folder_of(worktree).removesuffix("worktrees").rstrip("._-") == own.home


def real_path(files: Files, path: str) -> str:
    return files.cached(type(files).real, path)


def contained(files: Files, path: str, folders: tuple[str | None, ...]) -> str | None:
    """`path` with its links resolved, if that lies in one of `folders`."""
    real = files.real(path)
    return real if any(folder and inside(real, real_path(files, folder)) for folder in folders) else None
