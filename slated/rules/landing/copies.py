"""Whether a branch has a commit under another hash, whatever a conflict made of its lines on the way."""

from collections.abc import Iterator, Sequence
from itertools import islice

from slated.facts import CommitInfo, Tip
from slated.rules.landing.commits import Made
from slated.rules.landing.evidence import Git

_MOST_FILES = 3  # of the commit's, whose histories are looked through
_MOST_MERGED = 30  # commits looked at behind a merge


def copies_of(git: Git, tip: Tip, commits: Sequence[CommitInfo]) -> list[CommitInfo]:
    """Nothing, unless each has one."""
    copies = []
    for commit in commits:
        if (copy := _copy_of(git, tip, commit)) is None:
            return []
        copies.append(copy)
    return copies


def backported(git: Git, tip: Tip, made: Sequence[Made]) -> CommitInfo | None:
    """The session's commit on the tip that it then picked onto another branch, as its last."""
    act, copy = made[-1]
    if copy is None or act.action.verb != "commit" or act.action.amends:
        return None  # an amend or a rebase may have added to it
    for commit in (one.commit for one in made if one.commit):
        is_picked = _are_namesakes(commit, copy) and commit.id not in copy.parents
        if is_picked and git.changes(commit).keys() == git.changes(copy).keys() and git.contains(tip, commit):
            return commit
    return None


def _are_namesakes(one: CommitInfo, other: CommitInfo) -> bool:
    """A rebase and a cherry-pick keep the subject and the author's time."""
    return (one.authored, one.subject) == (other.authored, other.subject)


def _copy_of(git: Git, tip: Tip, commit: CommitInfo) -> CommitInfo | None:
    if commit.authored != commit.time:
        return None  # it is an amend or a copy itself, and the branch may have an earlier form
    for path in islice(git.changes(commit), _MOST_FILES):
        for version in git.versions(tip, path, commit.time):
            for one in islice(_brought_by(git, version.commit, commit.time), _MOST_MERGED):
                if _are_namesakes(one, commit) and one.time > commit.time and path in git.changes(one):
                    return one
    return None


def _brought_by(git: Git, commit: CommitInfo, since: float) -> Iterator[CommitInfo]:
    yield commit
    parents = commit.parents[1:]
    while parents and (commit := git.commit(parents[0])).time >= since:
        yield commit
        parents = commit.parents
