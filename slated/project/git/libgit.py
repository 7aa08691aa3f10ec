"""A repository read through pygit2."""

from collections.abc import Sequence

import pygit2
from pygit2.enums import RepositoryOpenFlag

from slated.project.git.repository import MAX_BLOB, CannotTell, CommitInfo, Repository

ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)

pygit2.settings.cache_max_size(8 << 20)
pygit2.settings.mwindow_mapped_limit = 64 << 20


class LibGit(Repository):
    def __init__(self, common: str) -> None:
        super().__init__(common)
        self._repository = pygit2.Repository(common, RepositoryOpenFlag.NO_SEARCH)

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

    def branches(self) -> list[str]:
        names = [name for name in self._repository.references if name.startswith(("refs/heads/", "refs/remotes/"))]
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
        found = self._commit(commit)
        subject = found.raw_message.partition(b"\n")[0].decode(errors="replace").strip()
        return CommitInfo(commit, tuple(map(str, found.parent_ids)), found.commit_time, subject)

    def changed(self, commit: CommitInfo) -> list[str]:
        tree = self._commit(commit.id).tree
        diff = tree.diff_to_tree(self._commit(commit.parents[0]).tree) if commit.parents else tree.diff_to_tree()
        return [delta.new_file.path for delta in diff.deltas]

    def entry(self, commit: str, path: str) -> str | None:
        tree = self._commit(commit).tree
        try:
            return str(tree[path].id if path else tree.id)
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
            checkout.free()

    def close(self) -> None:
        self._repository.free()
