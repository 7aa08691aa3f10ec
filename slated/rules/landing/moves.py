"""Files that reached a branch under another name."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from posixpath import basename, splitext

from slated.facts import CommitInfo, Tip, Version
from slated.rules.landing.content import Arrival
from slated.rules.landing.evidence import Git

_COMMITS = 3  # that are searched
_FILES = 20  # new ones that are tried
_LEAST_LINES = 3  # fewer are in some new file by chance
_FEW_FILES = 3


def may_have_moved(carriers: Sequence[CommitInfo], files: int) -> bool:
    """Where nothing has arrived under its own name, only small work is searched for."""
    return bool(carriers) or files <= _FEW_FILES


def followed(
    git: Git,
    tip: Tip,
    path: str,
    since: float,
    carriers: Sequence[CommitInfo],
    measure: Callable[[Sequence[Version]], Arrival],
) -> Arrival | None:
    """A file's arrival in a new file, if its path is not on the branch. `carriers` brought the rest of the work."""
    if git.entry(tip.commit, path):
        return None
    versions = git.versions(tip, path, since)
    commits = [versions[-1].commit] if versions else carriers
    is_guess = not commits
    commits = commits or [root.commit for root in git.versions(tip, "", since)[:_COMMITS]]
    best = None
    for name, first in islice(_new_files(git, path, commits[:_COMMITS]), _FILES):
        renamed = Version(first.commit, versions[-1].old if versions else None, first.new)
        later = [version for version in git.versions(tip, name, first.commit.time) if version != first]
        arrival = measure([*versions[:-1], renamed, *later])
        if len(arrival.found) < max(_LEAST_LINES, len(arrival.missing)):
            continue
        if is_guess and arrival.missing and basename(name) != basename(path):
            continue  # files of one kind share much
        if best is None or arrival.arrived > best.arrived:
            best = arrival
        if not arrival.missing:
            break
    return best


def _new_files(git: Git, path: str, commits: Sequence[CommitInfo]) -> Iterator[tuple[str, Version]]:
    for commit in commits:
        new = [
            (name, version)
            for name, version in git.changes(commit).items()
            if version.old is None and splitext(name)[1] == splitext(path)[1]
        ]
        yield from sorted(new, key=lambda one: basename(one[0]) != basename(path))
