"""One repository's answers to one job. Each notes in `Files` what it rests on, even where it comes from a cache."""

import glob
import os
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain, islice
from typing import Any, TypeVar

from msgspec import Struct

from slated.base.files import Stamp
from slated.base.memo import Files, Memos
from slated.base.paths import folder_of
from slated.base.worker import stop_if_abandoned
from slated.facts import CommitInfo, Delta, ReflogEntry, Tip, Tree, Version
from slated.git.history import Subjects
from slated.git.layout import layout_of
from slated.git.objects import lines_of
from slated.git.reach import Reach
from slated.git.repository import MAX_BLOB, CannotTell
from slated.git.store import Stores
from slated.git.swept import files_swept
from slated.rules.acts import EditAct

T = TypeVar("T")

_BATCH, _SMALL_BATCH = 24, 12  # items that are looked over again when one of them changes
_GLOB_MATCHES = 200
_UNMERGED = 50  # commits
_SYMBOLIC_DEPTH = 5  # git's own limit


class Reader:
    """It is the landing rule's `Git`. The job must have borrowed the repository's store."""

    def __init__(self, files: Files, stores: Stores, common: str, memos: Memos | None = None) -> None:
        """`memos` are the session's."""
        self.files, self.common, self._stores, self.memos = files, common, stores, memos or Memos()
        self._layout = files.cached(layout_of, common)
        self.store = stores[common]
        self.store.follow(self._layout)
        self.objects = self.store.objects

    def kept(self, function: Callable[..., T], *arguments: object, name: Hashable = None) -> T:
        """`function(self, *arguments)`, kept for the session."""
        stop_if_abandoned()
        step = _Step(function, name, self._stores, self.common, self.memos)
        value: T = self.memos.reading(self.files, step, *arguments)
        return value

    def each(
        self, function: Callable[..., T], items: Sequence[object], *arguments: object, name: Hashable = None
    ) -> Iterator[T]:
        return chain.from_iterable(
            self.kept(_each_of, items[at : at + _BATCH], function, arguments, (name, at), name=(function, name, at))
            for at in range(0, len(items), _BATCH)
        )

    def in_batches(self, function: Callable[..., T], items: Sequence[object]) -> Iterator[T]:
        """As `each`, for a function so quick that a memo for every item is not worth its memory."""
        return chain.from_iterable(
            self.kept(_all_of, items[at : at + _SMALL_BATCH], function, name=(function, at))
            for at in range(0, len(items), _SMALL_BATCH)
        )

    def is_known_true(self, test: Callable[..., bool], *arguments: object) -> bool:
        try:
            return self.kept(test, *arguments)
        except CannotTell:
            return False

    def shared(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(self, *arguments)`, kept for all the repository's sessions."""
        value: T = self.files.cached(_Step(function, None, self._stores, self.common, None), *arguments)
        return value

    # Refs

    def _note_ref(self, ref: str, git_dir: str) -> None:
        for path in (f"{self.common}/packed-refs", *(f"{one}/reftable/tables.list" for one in (self.common, git_dir))):
            self.files.stamp(path)
        for _ in range(_SYMBOLIC_DEPTH):
            content = self.files.data(f"{git_dir}/{ref}", 4096) or b""
            if not content.startswith(b"ref:"):
                return
            ref, git_dir = os.fsdecode(content[4:].strip()), self.common

    def at(self, ref: str) -> CommitInfo | None:
        self._note_ref(ref, self.common)
        target = self.store.repository().target(ref)
        return self.objects.commit(target) if target else None

    def symbolic(self, ref: str, git_dir: str) -> str | None:
        self._note_ref(ref, git_dir)
        return self.store.repository().symbolic(ref, git_dir)

    def _tips(self, *under: str) -> set[str]:
        packed = [self.files.stamp(f"{self.common}/{name}") for name in ("packed-refs", "reftable/tables.list")]
        loose = [self.files.cached(_stamps_of_folders, f"{self.common}/{prefix}") for prefix in under]
        return self.store.latest(under, (packed, loose), lambda: self.store.repository().tips(under))

    def reflog(self, ref: str, tree: Tree | None, since: float, until: float) -> list[ReflogEntry]:
        git_dir = (tree and tree.git_dir) or self.common

        def by_time() -> list[tuple[int, int, ReflogEntry]]:
            entries = self.store.repository().reflog(git_dir, ref)
            return sorted((entry.time, index, entry) for index, entry in enumerate(entries))

        stamps = [self.files.stamp(f"{git_dir}/{name}") for name in (f"logs/{ref}", "reftable/tables.list")]
        log = self.store.latest((git_dir, ref), stamps, by_time)
        found = log[bisect_left(log, since, key=lambda row: row[0]) : bisect_right(log, until, key=lambda row: row[0])]
        return [entry for _, _, entry in sorted(found, key=lambda row: row[1])]

    def fetched_at(self, tree: Tree, tip: Tip) -> float:
        # Each work tree has its own list of what it fetched last, which git does not translate.
        lists = {f"{git_dir}/FETCH_HEAD" for git_dir in (self.common, tree.git_dir) if git_dir}
        line = re.compile(rf"^{tip.commit.id}\t.*\tbranch '{re.escape(tip.ref.split('/', 3)[-1])}' of ", re.M)
        naming = (path for path in lists if line.search(os.fsdecode(self.files.data(path) or b"")))
        return max((self.files.modified_at(path) for path in naming), default=0)

    # Commits

    @property
    def is_shallow(self) -> bool:
        return self._layout.is_shallow

    def find(self, sha: str) -> CommitInfo | None:
        """A fetch may bring the commit, and a gc may take it."""

        def look_up() -> CommitInfo | None:
            found = self.store.repository().find(sha)
            return self.objects.commit(found) if found else None

        stop_if_abandoned()
        folders = self._layout.object_folders
        stamps = (self.files.stamp(f"{folder}/{name}") for folder in folders for name in ("pack", sha[:2]))
        return self.store.found.get((sha, *stamps), look_up)

    def commit(self, commit_id: str) -> CommitInfo:
        return self.objects.commit(commit_id)

    def changes(self, commit: CommitInfo) -> dict[str, Version]:
        return self.objects.changes(commit)

    def titled(self, subject: str, since: float) -> list[CommitInfo]:
        tips = self._tips("refs/heads/", "refs/remotes/")
        return self.store.latest(Subjects, tips, lambda: Subjects(self.objects, tips)).titled(subject, since)

    def has_several_branches(self) -> bool:
        return len(self._tips("refs/heads/")) > 1

    def is_on_a_remote(self, commit: CommitInfo) -> bool:
        tips = self._tips("refs/remotes/")
        return self.store.latest(Reach, tips, lambda: Reach(self.objects.commit, tips)).contains(commit)

    def contains(self, tip: Tip, commit: CommitInfo) -> bool:
        return self.store.history(tip).contains(commit)

    def versions(self, tip: Tip, path: str, since: float) -> list[Version]:
        stop_if_abandoned()
        return self.store.history(tip).versions(path, since)

    def begins_after(self, tip: Tip, time: float) -> bool:
        return self.store.history(tip).begins_after(time)

    def head(self, tree: Tree) -> CommitInfo | None:
        return self.shared(Reader.head_in, tree.git_dir) if tree.git_dir else None

    def head_in(self, git_dir: str) -> CommitInfo | None:
        head = (self.files.data(f"{git_dir}/HEAD", 4096) or b"").decode(errors="surrogateescape").strip()
        if not head.startswith("ref:"):
            return self.find(head) if head else None
        if not head.endswith("/.invalid"):
            return self.at(head[4:].strip())
        ref = self.symbolic("HEAD", git_dir)  # a reftable holds the true HEAD
        return self.at(ref) if ref else None

    def unmerged(self, tip: Tip, trees: Sequence[Tree], since: float) -> list[CommitInfo]:
        found: dict[str, CommitInfo] = {}
        for commit in (*filter(None, map(self.head, trees)), *map(self.objects.commit, self._tips("refs/heads/"))):
            while commit.time >= int(since) and commit.id not in found and not self.contains(tip, commit):
                found[commit.id] = commit
                if commit.parents:
                    commit = self.objects.commit(commit.parents[0])
        plain = (commit for commit in found.values() if len(commit.parents) == 1)
        return sorted(plain, key=lambda commit: (commit.time, commit.id))[:_UNMERGED]

    # Files

    def entry(self, commit: CommitInfo, path: str) -> str | None:
        return self.objects.entry(commit, path)

    def rewrapped(self, version: Version, wanted: frozenset[int]) -> set[int]:
        return self.objects.rewrapped(version, wanted)

    def lines(self, entry: str | None) -> Counter[int]:
        return self.objects.lines(entry)

    def delta(self, version: Version) -> Delta:
        return self.objects.delta(version)

    def lines_on_disk(self, tree: Tree, path: str) -> Counter[int]:
        return lines_of(self.files.data(f"{tree.path}/{path}", MAX_BLOB) or b"")

    def written_at(self, tree: Tree, path: str) -> float:
        return self.files.modified_at(f"{tree.path}/{path}")

    def is_as_committed(self, tree: Tree, path: str, commit: CommitInfo) -> bool:
        stop_if_abandoned()
        entry, file = self.objects.entry(commit, path), f"{tree.path}/{path}"
        if entry and (seen := self.files.stamp(file)):
            is_alike = self.store.compared.get((entry, file, seen), lambda: self._compare(entry, file))
            if is_alike is not None:
                return is_alike
        if not self.files.exists(file):
            self.files.stamp(folder_of(file))  # only that shows a link which leads nowhere
        return (entry is not None) == os.path.lexists(file)

    def _compare(self, entry: str, file: str) -> bool | None:
        """None where the file cannot be read."""
        on_disk = self.files.data(file, MAX_BLOB)
        return None if on_disk is None else self.objects.has_content(entry, on_disk)

    def matches(self, tree: Tree, pattern: str) -> list[str]:
        return list(islice(_matches(self.files, tree.path, "", pattern.split("/")), _GLOB_MATCHES))

    def swept(self, tree: Tree, sweep: str, edit: EditAct) -> list[str]:
        return self.kept(files_swept, tree, sweep, edit, name=(sweep, edit.position))


class _Step(Struct, frozen=True):
    """A function of a `Reader`, as a function of `Files`. It holds no store, so that a memo keeps none alive."""

    function: Callable[..., Any]
    name: Hashable
    stores: Stores
    common: str
    memos: Memos | None

    def __call__(self, files: Files, *arguments: object) -> Any:
        return self.function(Reader(files, self.stores, self.common, self.memos), *arguments)


def _each_of(
    git: Reader, batch: Sequence[object], function: Callable[..., T], arguments: tuple[object, ...], name: Hashable
) -> list[T]:
    return [git.kept(function, item, *arguments, name=(name, index)) for index, item in enumerate(batch)]


def _all_of(git: Reader, batch: Sequence[object], function: Callable[..., T]) -> list[T]:
    return [function(git, item) for item in batch]


def _stamps_of_folders(files: Files, top: str) -> tuple[Stamp, ...]:
    """Git moves a ref by renaming a file, which shows in its folder."""
    stamps, pending = [], [top.rstrip("/")]
    while pending:
        stop_if_abandoned()
        stamps.append(files.stamp(folder := pending.pop()))
        pending += [f"{folder}/{name}" for name in sorted(next(os.walk(folder), ("", [], []))[1])]
    return tuple(stamps)


def expands_to(pattern: str, name: str) -> bool:
    """As a shell has it: only a leading dot matches one."""
    return fnmatchcase(name, pattern) and (pattern.startswith(".") or not name.startswith("."))


def _matches(files: Files, root: str, folder: str, parts: list[str]) -> Iterator[str]:
    stop_if_abandoned()
    part, *rest = parts
    if glob.has_magic(part):
        names = [name for name in files.names(f"{root}/{folder}".rstrip("/")) if expands_to(part, name)]
    else:
        names = [part] if files.exists(f"{root}/{folder}{part}") else []
    for name in names:
        yield from _matches(files, root, f"{folder}{name}/", rest) if rest else [folder + name]
