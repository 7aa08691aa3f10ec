"""A repository read through pygit2. It holds the interpreter's lock, so each call reads one object or ref."""

import os
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import pygit2
from pygit2.enums import ConfigLevel, Option, RepositoryOpenFlag

from slated.base.worker import stop_if_abandoned
from slated.git.repository import CannotTell, Repository
from slated.workspace.git_config import user_folder

P = ParamSpec("P")
T = TypeVar("T")

pygit2.settings.cache_max_size(2 << 20)
pygit2.settings.mwindow_mapped_limit = 8 << 20
pygit2.settings.mwindow_size = 1 << 20
pygit2.option(Option.ENABLE_STRICT_HASH_VERIFICATION, False)  # git too leaves that to `fsck`


def _telling(method: Callable[P, T]) -> Callable[P, T]:
    @wraps(method)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return method(*arguments, **options)
        except (pygit2.GitError, ValueError, OSError) as error:
            raise CannotTell(str(error)) from None
        except KeyError as error:
            raise CannotTell(f"{error} is missing") from None

    return call


class LibGit(Repository):
    """It opens only what a job needs, as most need no more than a few objects."""

    reopens = True

    @_telling
    def __init__(self, common: str) -> None:
        super().__init__(common)
        self._opened: dict[str, pygit2.Repository] = {}  # by path: its own, and its work trees
        self._odb: pygit2.Odb | None = None
        self._open(common)  # which shows whether libgit2 knows its format

    def _open(self, path: str) -> pygit2.Repository:
        if path not in self._opened:
            _follow_the_environment()
            self._opened[path] = pygit2.Repository(path, RepositoryOpenFlag.NO_SEARCH)
        return self._opened[path]

    @property
    def _repository(self) -> pygit2.Repository:
        return self._open(self.common)

    @property
    def _objects(self) -> pygit2.Odb:
        if self._odb is None:
            is_open = self.common in self._opened
            self._odb = self._repository.odb if is_open else pygit2.Odb(f"{self.common}/objects")
        return self._odb

    @_telling
    def read(self, object_id: str) -> bytes:
        return self._objects.read(object_id)[1]

    @_telling
    def size(self, object_id: str) -> int:
        return self._objects.read_header(object_id)[1]

    @_telling
    def find(self, sha: str) -> str | None:
        try:
            found = self._repository.get(sha)
        except ValueError:  # ambiguous, or no hash of this repository's kind
            return None
        return str(found.id) if isinstance(found, pygit2.Commit) else None

    def _reference(self, ref: str) -> pygit2.Reference:
        try:
            return self._repository.lookup_reference(ref)
        except UnicodeEncodeError:  # pygit2 looks up only names in UTF-8
            name = os.fsencode(ref)
            for reference in self._repository.references.iterator():
                stop_if_abandoned()
                if reference.raw_name == name:
                    return reference
            raise KeyError(ref) from None

    @_telling
    def target(self, ref: str) -> str | None:
        try:
            return str(self._reference(ref).resolve().target)
        except (KeyError, ValueError):
            return None

    @_telling
    def symbolic(self, ref: str, git_dir: str) -> str | None:
        if git_dir != self.common:
            return None  # a worktree's HEAD is a plain file here, and has been read as one
        try:
            target = self._reference(ref).raw_target
        except KeyError:
            return None
        return os.fsdecode(target) if isinstance(target, bytes) else None

    @_telling
    def tips(self, under: tuple[str, ...]) -> set[str]:
        prefixes, found = tuple(map(os.fsencode, under)), set()
        for ref in self._repository.references.iterator():
            stop_if_abandoned()
            if ref.raw_name.startswith(prefixes) and isinstance(ref.raw_target, pygit2.Oid):
                found.add(str(ref.raw_target))
        return {tip for tip in found if self.find(tip)}

    @_telling
    def config(self, prefixes: tuple[str, ...]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entry in self._repository.config:
            if (name := os.fsdecode(entry.raw_name)).startswith(prefixes):
                found.setdefault(name, []).append(os.fsdecode(entry.raw_value or b""))
        return found

    @_telling
    def is_ignored(self, work_tree: str, path: str) -> bool:
        return self._open(work_tree).path_is_ignored(path)

    def forget_ignore_rules(self) -> None:
        for path in self._opened.keys() - {self.common}:
            _release(self._opened.pop(path))

    def close(self) -> None:
        self._odb = None
        while self._opened:
            _release(self._opened.popitem()[1])


def _follow_the_environment() -> None:
    """libgit2 reads it once a process, and must look where `layout` does."""
    settings, home = pygit2.settings, os.path.expanduser("~")
    if (settings.homedir, settings.search_path[ConfigLevel.XDG]) != (home, user_folder()):
        settings.homedir = settings.search_path[ConfigLevel.GLOBAL] = home
        settings.search_path[ConfigLevel.XDG] = user_folder()


def _release(repository: pygit2.Repository) -> None:
    """Its helpers refer back to it, so its native memory would wait for the garbage collector."""
    repository.free()
    vars(repository).clear()
