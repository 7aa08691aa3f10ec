"""A real git repository for the made-up sessions to commit to."""

import os
import subprocess
from pathlib import Path

import pygit2

from tests.bench.transcripts import Spec


def git(folder, *arguments, given=None):
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, env=environment, input=given, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().strip()


class Repository:
    """Sessions must commit in the order of their times. Old work is merged or squashed in turn."""

    def __init__(self, folder: Path, commits: int, first: float, last: float) -> None:
        folder.mkdir(parents=True)
        git(folder, "init", "-q", "-b", "main")
        history = [
            f"commit refs/heads/main\ncommitter B <b@example.com> {int(first + (last - first) * n / commits)} +0000\n"
            f"data <<END\nChange {n}\nEND\nM 644 inline lib/{n % 20}/part_{n % 500}.py\ndata <<END\nVALUE = {n}\nEND\n"
            for n in range(commits)
        ]
        git(folder, "fast-import", "--quiet", given="".join(history).encode())
        self.folder, self._git, self._count = folder, pygit2.Repository(folder), 0

    def commit(self, spec: Spec, written: dict[str, list[str]]) -> str:
        repository, index, base = self._git, pygit2.Index(), self._git.head.peel(pygit2.Commit)
        index.read_tree(base.tree)
        for path, lines in written.items():
            blob = repository.create_blob("\n".join(lines).encode())
            index.add(pygit2.IndexEntry(os.path.relpath(path, self.folder), blob, pygit2.GIT_FILEMODE_BLOB))
        who, tree = (
            pygit2.Signature("Bench", "bench@example.com", int(spec.last_write), 0),
            index.write_tree(repository),
        )
        own = repository.create_commit(f"refs/heads/{spec.branch}", who, who, f"Fix {spec.branch}", tree, [base.id])
        self._count += 1
        if spec.ending == "pushed" or (not spec.recent and self._count % 3 == 0):
            repository.head.set_target(own)
        elif not spec.recent and self._count % 3 == 1:
            repository.create_commit("HEAD", who, who, f"Squashed {spec.branch}", tree, [base.id])
        return str(own)[:9]

    def finish(self) -> None:
        git(self.folder, "remote", "add", "origin", str(self.folder.with_suffix(".git")))
        git(self.folder, "update-ref", "refs/remotes/origin/main", "main")
        git(self.folder, "reset", "-q", "--hard")
        git(self.folder, "gc", "-q")
