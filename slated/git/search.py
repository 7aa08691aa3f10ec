"""Find the repository of a worktree that has been removed, by the work that was done there."""

from collections.abc import Iterator, Sequence
from itertools import islice

from slated.base.memo import Files
from slated.facts import Tree
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.workspace.neighbours import folders_to_search, repositories_in

_MOST_OPENED = 24  # repositories, for one session
_SAME_TIME = 86400  # seconds; among many repositories, a short hash alone may match by chance
_TRY_AGAIN = 30.0


def far_repository(
    files: Files, stores: Stores, missing: str, also_in: Sequence[str], sha: str, made_at: float
) -> str | None:
    """The one that holds a commit, among the children of the folders `also_in` and of those above `missing`."""
    for common in repositories_around(files, missing, also_in, made_at):
        try:
            # An old commit comes only by a fetch, which `_last_used` notes. That spares each request a look a hash.
            if files.view().compute(_holds, stores, common, sha, made_at).value:
                return common
        except CannotTell:
            files.distrust(_TRY_AGAIN)
    return None


def repositories_around(files: Files, missing: str, also_in: Sequence[str], since: float) -> Iterator[str]:
    """The children of the folders `also_in` and of those above `missing` that have been used since, likeliest first."""
    folders = dict.fromkeys((*also_in, *folders_to_search(missing)))
    found = dict.fromkeys(common for folder in folders for common in files.cached(repositories_in, folder))
    namesakes_first = sorted(found, key=lambda common: Tree(missing, None, common).project not in missing)
    used = (common for common in namesakes_first if files.cached(_last_used, common) >= since - _SAME_TIME)
    return islice(used, _MOST_OPENED)


def _last_used(files: Files, common: str) -> float:
    """Adding or removing a worktree shows here, and so does a fetch. One that still lists worktrees is in use."""
    if files.exists(f"{common}/worktrees"):
        files.stamp(f"{common}/FETCH_HEAD")
        return float("inf")
    return max(files.modified_at(path) for path in (common, f"{common}/FETCH_HEAD"))


def _holds(files: Files, stores: Stores, common: str, sha: str, made_at: float) -> bool:
    with stores.borrowed(common):
        commit = Reader(files, stores, common).find(sha)
    return commit is not None and abs(commit.time - made_at) < _SAME_TIME
