"""A repository read through pygit2."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

import pygit2
from pygit2.enums import RepositoryOpenFlag

from slated.git.repository import MAX_BLOB, CannotTell, CommitInfo, Repository

ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)

pygit2.settings.cache_max_size(2 << 20)
pygit2.settings.mwindow_mapped_limit = 8 << 20
pygit2.settings.mwindow_size = 1 << 20

K = TypeVar("K")
V = TypeVar("V")
Entries = tuple[str | None, str | None]  # before and after

_TREE_ENTRY = re.compile(rb"\d+ [^\0]+\0.{20}", re.S)
_ABSENT = bytes(20)
_FOLDER_MODE = b"40000 "
_REMEMBERED = 20_000
_OPEN_TREES = 16

# What an id names never changes, so the sessions of a repository share these.
_commits: dict[str, CommitInfo] = {}
_changes: dict[tuple[str, str], dict[str, bytes]] = {}  # by commit and folder


class LibGit(Repository):
    def __init__(self, common: str) -> None:
        super().__init__(common)
        self._repository = pygit2.Repository(common, RepositoryOpenFlag.NO_SEARCH)
        self._trees: dict[tuple[str, str], pygit2.Tree | None] = {}
        self._is_whole = not self._repository.is_shallow  # a shallow clone's commits gain parents later

    def resolve(self, name: str) -> str | None:
        try:
            if name.startswith("refs/"):
                return str(self._repository.lookup_reference(name).peel(pygit2.Commit).id)
            found = self._repository.get(name)
        except (KeyError, ValueError):
            return None
        return str(found.id) if isinstance(found, pygit2.Commit) else None

    def symbolic(self, name: str, git_dir: str | None = None) -> str | None:
        if git_dir not in (None, self.common):
            return None  # a worktree's HEAD is a plain file here, and has been read as one
        try:
            target = self._repository.lookup_reference(name).target
        except KeyError:
            return None
        return target if isinstance(target, str) else None

    def branches(self, under: tuple[str, ...] = ("refs/heads/", "refs/remotes/")) -> list[str]:
        names = [name for name in self._repository.references if name.startswith(under)]
        return list(filter(None, map(self.resolve, names)))

    def contains(self, tip: str, commit: str) -> bool:
        # Unlike `descendant_of`, this lets go of the interpreter while it walks.
        return tip == commit or self._repository.ahead_behind(commit, tip)[0] == 0

    def _commit(self, commit: str) -> pygit2.Commit:
        found = self._repository.get(commit)
        if not isinstance(found, pygit2.Commit):
            raise CannotTell(f"commit {commit[:8]} is missing")
        return found

    def commit(self, commit: str) -> CommitInfo:
        if self._is_whole and (known := _commits.get(commit)):
            return known
        found = self._commit(commit)
        subject = found.raw_message.partition(b"\n")[0].decode(errors="replace").strip()
        info = CommitInfo(commit, tuple(map(str, found.parent_ids)), found.commit_time, subject)
        return _remember(_commits, commit, info, _REMEMBERED) if self._is_whole else info

    def changed(self, commit: CommitInfo) -> list[str]:
        """libgit2's own diff would also walk every folder that is unchanged."""

        def below(folder: str) -> Iterator[str]:
            for name in self._changes_in(commit, folder):
                yield from (
                    below(f"{folder}/{name[:-1]}".lstrip("/")) if name[-1] == "/" else [f"{folder}/{name}".lstrip("/")]
                )

        return sorted(below(""))

    def change(self, commit: CommitInfo, path: str) -> Entries:
        folder, _, name = path.rpartition("/")
        if not path:
            return super().change(commit, path)
        changes = self._changes_in(commit, folder)
        if (both := changes.get(name) or changes.get(f"{name}/")) is None:
            return None, None
        return None if both[:20] == _ABSENT else both[:20].hex(), None if both[20:] == _ABSENT else both[20:].hex()

    def _changes_in(self, commit: CommitInfo, folder: str) -> dict[str, bytes]:
        """The ids before and after, joined. A folder's name ends in a slash."""
        if self._is_whole and (known := _changes.get((commit.id, folder))) is not None:
            return known
        trees = self._tree(commit.parents[0], folder) if commit.parents else None, self._tree(commit.id, folder)
        changes: dict[str, bytes] = {}
        if trees[0] is None or trees[1] is None or trees[0].id != trees[1].id:
            before, after = (set(() if tree is None else _TREE_ENTRY.findall(tree.read_raw())) for tree in trees)
            old, new = _by_name(before - after), _by_name(after - before)
            changes = {sys.intern(name): old.get(name, _ABSENT) + new.get(name, _ABSENT) for name in old | new}
        return _remember(_changes, (commit.id, folder), changes, _REMEMBERED) if self._is_whole else changes

    def _tree(self, commit: str, folder: str) -> pygit2.Tree | None:
        """Kept, since libgit2 parses a large tree anew for each lookup."""
        if (commit, folder) not in self._trees:
            root = self._commit(commit).tree
            found = (root / folder if folder in root else None) if folder else root
            _remember(self._trees, (commit, folder), found if isinstance(found, pygit2.Tree) else None, _OPEN_TREES)
        return self._trees[commit, folder]

    def entry(self, commit: str, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        tree = self._tree(commit, folder)
        try:
            return None if tree is None else str(tree[name].id if name else tree.id)
        except KeyError:
            return None

    def content(self, entry: str) -> bytes | None:
        found = self._repository.get(entry)
        if found is None and "promisor" in str([item.name for item in self._repository.config]):
            raise CannotTell("this partial clone lacks a file's content")
        return found.data if isinstance(found, pygit2.Blob) and found.size <= MAX_BLOB else None

    def ignored(self, work_tree: str, paths: Sequence[str]) -> set[str]:
        checkout = pygit2.Repository(work_tree, RepositoryOpenFlag.NO_SEARCH)
        try:
            return {path for path in paths if checkout.path_is_ignored(path)}
        finally:
            _release(checkout)

    def close(self) -> None:
        self._trees.clear()
        _release(self._repository)


def _release(repository: pygit2.Repository) -> None:
    """Its helpers refer back to it, so its native memory would wait for the garbage collector."""
    repository.free()
    vars(repository).clear()


def _by_name(entries: set[bytes]) -> dict[str, bytes]:
    def name(entry: bytes) -> str:
        return entry[:-21].partition(b" ")[2].decode(errors="surrogateescape") + "/" * entry.startswith(_FOLDER_MODE)

    return {name(entry): entry[-20:] for entry in entries}


def _remember(known: dict[K, V], key: K, value: V, limit: int) -> V:
    if len(known) >= limit:
        known.clear()
    known[key] = value
    return value
