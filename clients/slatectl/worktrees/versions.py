"""Versions of files: which ones commits made, and whether one holds a change.

Files are merged one by one, outside the repository. `git merge-tree` would run its merge drivers, and would touch its
objects' times even with a scratch object folder.
"""

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from slatectl.worktrees.git import Git, GitFailed

_LARGEST = 8 << 20  # bytes; a larger file counts only where it is the same


class Version(NamedTuple):
    mode: str
    blob: str

    @property
    def is_absent(self) -> bool:
        return self.mode == "000000"

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


class Change(NamedTuple):
    old: Version
    new: Version

    @property
    def inverse(self) -> "Change":
        return Change(self.new, self.old)


Changes = dict[str, Change]  # by path


class Versions:
    def __init__(self, git: Git, cleanup: ExitStack) -> None:
        self._git = git
        self._scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="slated-"))
        self._objects = cleanup.enter_context(git.start("cat-file", "--batch-command"))
        self._changes: dict[tuple[str, str], Changes] = {}
        self._read, self._lines = lru_cache(16)(self._read_blob), lru_cache(64)(self._lines_of)
        self._merges_to = cache(self._merge)

    def changes(self, pairs: Iterable[tuple[str, str]]) -> list[Changes]:
        """What differs in each pair of an older and a newer commit."""
        pairs = list(pairs)
        if unread := [pair for pair in dict.fromkeys(pairs) if pair not in self._changes]:
            options = ("--stdin", "--always", "-r", "-z", "--no-renames", "--ignore-submodules=none")
            given = "".join(f"{new} {old}\n" for old, new in unread)
            fields, found = iter(self._git.fields("diff-tree", *options, given=given)), list[Changes]()
            for field in fields:
                if field.startswith(":"):
                    old_mode, new_mode, old, new, _ = field[1:].split(" ")
                    found[-1][next(fields)] = Change(Version(old_mode, old), Version(new_mode, new))
                else:
                    found.append({})
            if len(found) != len(unread):
                raise GitFailed("a commit cannot be read")
            self._changes.update(zip(unread, found, strict=True))
        return [self._changes[pair] for pair in pairs]

    def holds(self, version: Version, change: Change) -> bool:
        """Whether making the change to this version would leave it as it is."""
        return self.brings(Change(version, version), change)

    def brings(self, step: Change, change: Change) -> bool:
        """Whether making the change to the step's old version gives its new one, to the byte and the mode."""
        old, new = change
        if step.new == new:
            return True
        if not all(version.is_file for version in (*step, *change)):
            return False
        if old.mode != new.mode and step.new.mode != new.mode:
            return False
        if new.blob == step.new.blob:
            return True
        if new.blob == old.blob:
            return step.old.blob == step.new.blob
        return self._may_hold(step.new, change) and self._merges_to(step, change)

    def _may_hold(self, version: Version, change: Change) -> bool:
        """A quick look at the lines, which spares most merges."""
        lines, old, new = (self._lines(one.blob) for one in (version, *change))
        added = new - old
        return added <= lines if added else lines.isdisjoint(old - new)

    def _merge(self, step: Change, change: Change) -> bool:
        sides = {"ours": step.old, "base": change.old, "theirs": change.new}
        for name, version in sides.items():
            if (content := self._read(version.blob)) is None:
                return False
            Path(self._scratch, name).write_bytes(content)
        code, merged, _ = Git(self._scratch).attempt("merge-file", "--stdout", "--quiet", *sides)
        return code == 0 and merged == self._read(step.new.blob)

    def _lines_of(self, blob: str) -> frozenset[bytes]:
        return frozenset((self._read(blob) or b"").split(b"\n"))

    def _read_blob(self, blob: str) -> bytes | None:
        if (size := self._ask("info", blob)) > _LARGEST:
            return None
        assert self._objects.stdout
        return self._objects.stdout.read(self._ask("contents", blob) + 1)[:size]

    def _ask(self, question: str, blob: str) -> int:
        """The blob's size, with which either answer begins."""
        assert self._objects.stdin and self._objects.stdout
        if self._objects.poll() is None:
            self._objects.stdin.write(f"{question} {blob}\n".encode())
            self._objects.stdin.flush()
        if len(fields := self._objects.stdout.readline().split()) != 3:
            raise GitFailed(f"object {blob[:12]} is missing")
        return int(fields[2])
