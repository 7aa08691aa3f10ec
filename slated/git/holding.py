"""Which branch holds a session's unlanded work. The person may have switched its checkout, or renamed the branch."""

import math
import re
from collections.abc import Sequence

from slated.facts import CommitInfo, Tip, Tree
from slated.git.branches import default_branch, latest_tip, local_tip, remote_tip
from slated.git.parcel import Parcel
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.rules.landing.commits import hashes_by_branch
from slated.rules.landing.content import arrival_of_edits
from slated.rules.landing.copies import copies_of
from slated.rules.landing.shares import share_of_commits
from slated.rules.landing.work import File, files_of, work_of, written_by

_SWITCH = re.compile(r"checkout: moving from (\S+) to ")
_MOST_BRANCHES = 8  # that are looked into


def on_its_branch(git: Reader, parcel: Parcel) -> Parcel:
    """With the branch that holds its work: its own, the one checked out now, or one that the checkout has left."""
    if parcel.landing.landed is not False:
        return parcel
    last = git.commit(parcel.landing.commit) if parcel.landing.commit else None
    since = last.time if last else int(parcel.edits[0].event.at) if parcel.edits else math.inf
    tree = parcel.checkout.tree
    left = git.kept(_branches_left, tree, since) if tree.git_dir else ()
    branches = [*dict.fromkeys(filter(None, (parcel.branch, parcel.checkout.head, *left)))][:_MOST_BRANCHES]
    branches.sort(key=lambda name: local_tip(git, name) is None)  # a rename leaves the old name on the remote
    for branch in branches if branches != [parcel.branch] else ():
        if _holds_commit(git, parcel, branch, last) if last else holds_edits(git, parcel, branch):
            return parcel._replace(branch=branch)
    return parcel


def _branches_left(git: Reader, tree: Tree, since: float) -> list[str]:
    """The latest first."""
    moves = reversed(git.reflog("HEAD", tree, since, math.inf))
    return [*dict.fromkeys(switch[1] for move in moves if (switch := _SWITCH.match(move.message)))]


def unmerged_tip(git: Reader, parcel: Parcel, branch: str | None) -> Tip | None:
    """A branch's tip, unless the default branch has all of it."""
    if branch is None or branch == parcel.landing.branch or not (tip := latest_tip(git, branch)):
        return None
    is_merged = any(git.contains(one, tip.commit) for one in git.shared(default_branch, parcel.landing.branch).tips)
    return None if is_merged else tip


def branches_left_unpushed(git: Reader, parcel: Parcel) -> tuple[str, ...]:
    """Of a session that committed on several, the other branches with work that is nowhere else."""
    printed = hashes_by_branch(parcel.commits)
    if len(printed) < 2:
        return ()
    landing, names = parcel.landing, [*printed][-_MOST_BRANCHES:]
    others = (name for name in names if landing.landed or name != parcel.branch)
    return tuple(
        name for name in others if git.kept(_is_left, name, printed[name], landing.branch, parcel.branch, name=name)
    )


def branches_left_unmerged(git: Reader, parcel: Parcel) -> tuple[str, ...]:
    """Of a session whose latest work has landed, those of its pull requests that still wait on the remote."""
    printed = hashes_by_branch(parcel.commits) if parcel.proposed and parcel.landing.landed else {}
    names = [name for name in [*printed][:-1] if name in parcel.proposed][-_MOST_BRANCHES:]
    return tuple(name for name in names if git.kept(_waits, name, printed[name], parcel.landing.branch, name=name))


def _is_left(git: Reader, branch: str, hashes: list[str], default: str | None, latest: str | None) -> bool:
    if branch == default or not (head := local_tip(git, branch)):
        return False
    if not (own := _reached(git, head.commit, hashes)) or git.is_on_a_remote(own[-1]):
        return False
    tips = [*git.shared(default_branch, default).tips]
    if latest != branch and (last := local_tip(git, latest)):
        tips.append(last)
    return _all_lack(git, tips, own)


def _waits(git: Reader, branch: str, hashes: list[str], default: str | None) -> bool:
    own = _reached(git, head, hashes) if (head := remote_tip(git, branch)) else []
    return bool(own) and _all_lack(git, git.shared(default_branch, default).tips, own)


def _reached(git: Reader, head: CommitInfo, hashes: list[str]) -> list[CommitInfo]:
    found = (commit for commit in map(git.find, hashes) if commit and len(commit.parents) == 1)
    return [commit for commit in found if reaches(git.commit, [head], commit)]


def _all_lack(git: Reader, tips: Sequence[Tip], own: list[CommitInfo]) -> bool:
    return not any(
        git.contains(tip, own[-1]) or share_of_commits(git, tip, own).has_landed is not False for tip in tips
    )


def _holds_commit(git: Reader, parcel: Parcel, branch: str, commit: CommitInfo) -> bool:
    """Also after an amend or a rebase."""
    if (tip := unmerged_tip(git, parcel, branch)) is None:
        return False
    if reaches(git.commit, [tip.commit], commit) or copies_of(git, tip, [commit]):
        return True
    return share_of_commits(git, tip, [commit]).has_landed is not False


def holds_edits(git: Reader, parcel: Parcel, branch: str | None) -> bool:
    """Whether a commit there has some of its edits that the default branch lacks."""
    if (tip := unmerged_tip(git, parcel, branch)) is None:
        return False
    files = files_of(parcel.checkout, work_of(git.memos, parcel.checkout, parcel.edits), git)
    return any(git.each(_is_held, files, tip, git.shared(default_branch, parcel.landing.branch).tips, name=branch))


def _is_held(git: Reader, file: File, tip: Tip, default: tuple[Tip, ...]) -> bool:
    if (commit := commit_with(git, file, tip)) is None or any(git.contains(one, commit) for one in default):
        return False
    return not any(arrival_of_edits(git, one, file, written_by(file.edits)).is_whole for one in default)  # by a squash


def commit_with(git: Reader, file: File, tip: Tip) -> CommitInfo | None:
    """The one that brought a tip half or more of the edits to a file."""
    written = written_by(file.edits)
    arrival = arrival_of_edits(git, tip, file, written)
    if arrival.arrived + arrival.doubted < arrival.weight / 2:
        return None
    versions = [arrival.version] if arrival.version else git.versions(tip, file.path, written.last)
    return versions[-1].commit if versions else None
