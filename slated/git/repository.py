"""The few questions that are put to an open repository. None of them writes, locks, fetches or runs a hook."""

from abc import ABC, abstractmethod

from slated.base.changes import LARGEST_FILE
from slated.base.files import read_end
from slated.facts import ReflogEntry

MAX_BLOB = LARGEST_FILE
_REFLOG_END = 1 << 20


class CannotTell(Exception):
    """Git has no answer. That is never a "no"."""


class TooFarBack(CannotTell):
    """The answer lies past a limit, so asking again would not help."""


class Repository(ABC):
    """Each method raises CannotTell where the repository cannot be read."""

    reopens = False  # whether it can be used again after `close`

    def __init__(self, common: str) -> None:
        self.common = common

    @abstractmethod
    def read(self, object_id: str) -> bytes:
        """An object as git stores it."""

    @abstractmethod
    def size(self, object_id: str) -> int: ...

    @abstractmethod
    def find(self, sha: str) -> str | None:
        """The commit that a hash, or its start, names."""

    @abstractmethod
    def target(self, ref: str) -> str | None:
        """The object that a full ref name leads to."""

    @abstractmethod
    def symbolic(self, ref: str, git_dir: str) -> str | None:
        """The ref that a ref names."""

    @abstractmethod
    def tips(self, under: tuple[str, ...]) -> set[str]:
        """The commits of the refs whose names begin so."""

    @abstractmethod
    def config(self, prefixes: tuple[str, ...]) -> dict[str, list[str]]:
        """The values of the settings whose names begin so."""

    @abstractmethod
    def is_ignored(self, work_tree: str, path: str) -> bool: ...

    @abstractmethod
    def forget_ignore_rules(self) -> None:
        """They are read once, so this ends each job."""

    @abstractmethod
    def close(self) -> None: ...

    def reflog(self, git_dir: str, ref: str) -> list[ReflogEntry]:
        """Oldest first. Read as text, because libgit2 creates a log that is missing."""
        entries = []
        for line in (read_end(f"{git_dir}/logs/{ref}", _REFLOG_END) or b"").decode(errors="replace").split("\n"):
            head, _, message = line.partition("\t")
            fields = head.split()
            if len(fields) > 4 and fields[-2].isdecimal():
                entries.append(ReflogEntry(fields[1], int(fields[-2]), message))
        return entries
