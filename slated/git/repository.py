"""The few questions that are put to a repository. None of them writes, locks, fetches or runs a hook."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from slated.base.files import read_end

MAX_HISTORY = 20_000  # commits walked back from a tip
MAX_BLOB = 8 << 20
_REFLOG_END = 1 << 20


class CannotTell(Exception):
    """Git has no answer. That is never a "no"."""


@dataclass(frozen=True, slots=True)
class CommitInfo:
    id: str
    parents: tuple[str, ...]
    time: int
    subject: str


@dataclass(frozen=True, slots=True)
class ReflogEntry:
    commit: str
    time: int
    message: str


class Repository(ABC):
    def __init__(self, common: str) -> None:
        self.common = common

    @abstractmethod
    def resolve(self, name: str) -> str | None:
        """The commit that a full ref name or a hash stands for."""

    @abstractmethod
    def symbolic(self, name: str, git_dir: str | None = None) -> str | None: ...

    @abstractmethod
    def branches(self, under: tuple[str, ...] = ("refs/heads/", "refs/remotes/")) -> list[str]:
        """Their tips."""

    @abstractmethod
    def contains(self, tip: str, commit: str) -> bool: ...

    @abstractmethod
    def commit(self, commit: str) -> CommitInfo: ...

    @abstractmethod
    def changed(self, commit: CommitInfo) -> list[str]:
        """The paths that differ from its first parent's."""

    @abstractmethod
    def entry(self, commit: str, path: str) -> str | None:
        """The id of a file or folder in a commit."""

    @abstractmethod
    def content(self, entry: str) -> bytes | None:
        """None for a folder, a submodule or a huge file."""

    @abstractmethod
    def ignored(self, work_tree: str, paths: Sequence[str]) -> set[str]: ...

    def change(self, commit: CommitInfo, path: str) -> tuple[str | None, str | None]:
        """A path's entry before and after a commit. They are equal, and may both be None, where it is unchanged."""
        return self.entry(commit.parents[0], path) if commit.parents else None, self.entry(commit.id, path)

    def first_parents(self, tip: str, since: float) -> Iterator[CommitInfo]:
        """Newest first, back to a time."""
        commit = self.commit(tip)
        for _ in range(MAX_HISTORY):
            if commit.time < int(since):
                return
            yield commit
            if not commit.parents:
                return
            commit = self.commit(commit.parents[0])
        raise CannotTell(f"more than {MAX_HISTORY} commits have come since")

    def reflog(self, git_dir: str, ref: str) -> list[ReflogEntry]:
        """Oldest first. Read as text, because libgit2 creates a log that is missing."""
        entries = []
        for line in (read_end(f"{git_dir}/logs/{ref}", _REFLOG_END) or b"").decode(errors="replace").split("\n"):
            head, _, message = line.partition("\t")
            fields = head.split()
            if len(fields) > 4 and fields[-2].isdecimal():
                entries.append(ReflogEntry(fields[1], int(fields[-2]), message))
        return entries

    def close(self) -> None:  # noqa: B027 - the git program holds nothing
        pass
