"""A repository read through the `git` program: for those that pygit2 cannot open, such as reftable and SHA-256."""

import os
import subprocess
from collections.abc import Iterator, Sequence

from slated.git.repository import MAX_BLOB, MAX_HISTORY, CannotTell, CommitInfo, ReflogEntry, Repository

_TIMEOUT = 30
# Only plumbing is used, and these turn off whatever a repository's own config could still make it run or fetch.
_SAFE_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null")
_SAFE_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_COMMITS = ("rev-list", "--no-commit-header", "--format=%H%x00%P%x00%ct%x00%s")


class GitProgram(Repository):
    def __init__(self, common: str) -> None:
        super().__init__(common)
        self._text("rev-parse", "--git-dir")

    def _run(self, *arguments: str, folder: str | None = None, stdin: bytes = b"") -> tuple[int, bytes]:
        """Exit code 1 is git's "no"; anything worse cannot be told."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        options = [option for option in _SAFE_OPTIONS if arguments[0] != "check-ignore" or "pathspecs" not in option]
        try:
            done = subprocess.run(
                ["git", *options, "-C", folder or self.common, *arguments],
                env=environment | _SAFE_ENVIRONMENT,
                input=stdin,
                capture_output=True,
                timeout=_TIMEOUT,
            )
        except FileNotFoundError:
            raise CannotTell("this kind of repository needs the git program, which is not installed") from None
        except subprocess.TimeoutExpired:
            raise CannotTell(f"git took over {_TIMEOUT} s") from None
        if done.returncode not in (0, 1):
            raise CannotTell(done.stderr.decode(errors="replace").strip().partition("\n")[0] or "git failed")
        return done.returncode, done.stdout

    def _text(self, *arguments: str, folder: str | None = None) -> str:
        return os.fsdecode(self._run(*arguments, folder=folder)[1]).strip("\n")

    def resolve(self, name: str) -> str | None:
        return self._text("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}") or None

    def symbolic(self, name: str, git_dir: str | None = None) -> str | None:
        return self._text("symbolic-ref", "--quiet", name, folder=git_dir) or None

    def branches(self, under: tuple[str, ...] = ("refs/heads/", "refs/remotes/")) -> list[str]:
        return self._text("for-each-ref", "--format=%(objectname)", *under).split()

    def contains(self, tip: str, commit: str) -> bool:
        return self._run("merge-base", "--is-ancestor", commit, tip)[0] == 0

    def _commits(self, *arguments: str) -> list[CommitInfo]:
        rows = (line.split("\0") for line in self._text(*_COMMITS, *arguments).split("\n") if line)
        return [CommitInfo(row[0], tuple(row[1].split()), int(row[2]), row[3]) for row in rows]

    def commit(self, commit: str) -> CommitInfo:
        return self._commits("-1", commit)[0]

    def first_parents(self, tip: str, since: float) -> Iterator[CommitInfo]:
        found = self._commits("--first-parent", f"--max-age={int(since)}", f"--max-count={MAX_HISTORY}", tip)
        if len(found) == MAX_HISTORY:
            raise CannotTell(f"more than {MAX_HISTORY} commits have come since")
        return iter(found)

    def changed(self, commit: CommitInfo) -> list[str]:
        options = ("-r", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-commit-id")
        names = self._text("diff-tree", *options, *(commit.parents[:1] or ("--root",)), commit.id)
        return [name for name in names.split("\0") if name]

    def entry(self, commit: str, path: str) -> str | None:
        if not path:
            return self._text("rev-parse", f"{commit}^{{tree}}")
        fields = self._text("ls-tree", "--full-tree", commit, "--", path).split()
        return fields[2] if fields else None

    def content(self, entry: str) -> bytes | None:
        fields = self._run("cat-file", "--batch-check", stdin=entry.encode())[1].split()
        if fields[1:2] == [b"missing"]:
            raise CannotTell("a file's content is missing from this clone")
        return self._run("cat-file", "blob", entry)[1] if fields[1] == b"blob" and int(fields[2]) <= MAX_BLOB else None

    def ignored(self, work_tree: str, paths: Sequence[str]) -> set[str]:
        listed = b"\0".join(os.fsencode(f"./{path}") for path in paths)
        found = self._run("check-ignore", "--no-index", "-z", "--stdin", folder=work_tree, stdin=listed)[1]
        return {os.fsdecode(name).removeprefix("./") for name in found.split(b"\0") if name}

    def reflog(self, git_dir: str, ref: str) -> list[ReflogEntry]:
        if not os.path.isdir(f"{self.common}/reftable"):
            return super().reflog(git_dir, ref)
        if self._run("reflog", "exists", ref, folder=git_dir)[0]:
            return []
        options = ("-g", "-n5000", "--no-show-signature", "--date=unix", "--format=%H%x00%gd%x00%gs")
        rows = [line.split("\0") for line in self._text("log", *options, ref, "--", folder=git_dir).split("\n") if line]
        return [ReflogEntry(row[0], int(row[1].rpartition("{")[2].rstrip("}")), row[2]) for row in reversed(rows)]
