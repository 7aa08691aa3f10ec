"""A repository read through the `git` program: for those that pygit2 cannot open, such as reftable and SHA-256."""

import os
from contextlib import closing

from slated.facts import ReflogEntry
from slated.git.child import Child
from slated.git.repository import CannotTell, Repository

_READ, _DESCRIBE = ("cat-file", "--batch"), ("cat-file", "--batch-check")
_IGNORE = ("check-ignore", "--no-index", "--verbose", "--non-matching", "-z", "--stdin")


class GitProgram(Repository):
    """Objects and paths go through processes that stay, so their number costs no more of them."""

    def __init__(self, common: str) -> None:
        super().__init__(common)
        self._children: dict[tuple[str, tuple[str, ...]], Child] = {}

    def _ask(self, folder: str, command: tuple[str, ...], question: bytes) -> Child:
        key = folder, command
        if key in self._children and self._children[key].has_failed:
            self._children.pop(key).close()
        child = self._children[key] = self._children.get(key) or Child(folder, *command)
        child.ask(question)
        return child

    def _run(self, folder: str, *arguments: str) -> str | None:
        with closing(Child(folder, *arguments)) as child:
            output = child.result()
        return None if output is None else os.fsdecode(output).strip("\n")

    def _object(self, command: tuple[str, ...], object_id: str) -> tuple[Child, int]:
        """The process that was asked for an object, and its size."""
        child = self._ask(self.common, command, f"{object_id}\n".encode())
        if len(fields := child.read_until(b"\n").split()) != 3:
            raise CannotTell(f"'{object_id}' is missing")
        return child, int(fields[2])

    def read(self, object_id: str) -> bytes:
        child, size = self._object(_READ, object_id)
        return child.read(size + 1)[:-1]

    def size(self, object_id: str) -> int:
        return self._object(_DESCRIBE, object_id)[1]

    def find(self, sha: str) -> str | None:
        fields = self._ask(self.common, _DESCRIBE, f"{sha}^{{commit}}\n".encode()).read_until(b"\n").split()
        return fields[0].decode() if len(fields) == 3 else None

    def target(self, ref: str) -> str | None:
        return self._run(self.common, "rev-parse", "--quiet", "--verify", "--end-of-options", ref)

    def symbolic(self, ref: str, git_dir: str) -> str | None:
        return self._run(git_dir, "symbolic-ref", "--quiet", ref)

    def tips(self, under: tuple[str, ...]) -> set[str]:
        return set((self._run(self.common, "for-each-ref", "--format=%(objectname)", *under) or "").split())

    def config(self, prefixes: tuple[str, ...]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entry in (self._run(self.common, "config", "--list", "-z") or "").split("\0"):
            if entry.startswith(prefixes):
                name, _, value = entry.partition("\n")
                found.setdefault(name, []).append(value)
        return found

    def is_ignored(self, work_tree: str, path: str) -> bool:
        child = self._ask(work_tree, _IGNORE, os.fsencode(f"./{path}\0"))
        _source, _line, pattern, _path = [child.read_until(b"\0") for _ in range(4)]
        return bool(pattern) and not pattern.startswith(b"!")

    def reflog(self, git_dir: str, ref: str) -> list[ReflogEntry]:
        if not os.path.isdir(f"{self.common}/reftable"):
            return super().reflog(git_dir, ref)
        if self._run(git_dir, "reflog", "exists", ref) is None:
            return []
        options = ("-g", "-n5000", "--no-show-signature", "--date=unix", "--format=%H%x00%gd%x00%gs")
        rows = [line.split("\0") for line in (self._run(git_dir, "log", *options, ref, "--") or "").split("\n") if line]
        return [ReflogEntry(row[0], int(row[1].rpartition("{")[2].rstrip("}")), row[2]) for row in reversed(rows)]

    def forget_ignore_rules(self) -> None:
        for key in [key for key in self._children if key[1] == _IGNORE]:
            self._children.pop(key).close()

    def close(self) -> None:
        while self._children:
            self._children.popitem()[1].close()
