"""Work that landed as a part of its whole branch, which others had begun or carried on."""

from collections.abc import Sequence

from msgspec.structs import replace

from slated.facts import CommitInfo, Tip
from slated.rules.landing.commits import Made, surviving
from slated.rules.landing.content import Committed, completing, versions_by_path
from slated.rules.landing.evidence import Git
from slated.rules.landing.shares import NOTHING, Share, share_of_commits

_MOST_COMMITS = 30  # after its own


def share_with_its_sequel(git: Git, tip: Tip, made: Sequence[Made]) -> Share:
    """Of its commits and those that follow them on its branch, here or as fetched, such as the answers to a review."""
    act, last = made[-1]
    branch = act.committed_on
    if last is None or branch is None:
        return NOTHING
    own = surviving(made)
    for head in dict.fromkeys(git.at(f"refs/{place}/{branch}") for place in ("heads", "remotes/origin")):
        sequel = _since(git, head, last)
        share = share_of_commits(git, tip, [*own, *sequel]) if sequel and _keeps_most(git, own, sequel) else NOTHING
        if share.has_landed:
            return share
    return NOTHING


def _keeps_most(git: Git, own: Sequence[CommitInfo], sequel: Sequence[CommitInfo]) -> bool:
    """Of the files that it changed, by their weight. A sequel may also revert the work, or split it off."""
    weights = {path: Committed(git, versions).most_weight for path, versions in versions_by_path(git, own).items()}
    still_changed = versions_by_path(git, [*own, *sequel])
    return 2 * sum(weight for path, weight in weights.items() if path in still_changed) > sum(weights.values())


def _since(git: Git, head: CommitInfo | None, last: CommitInfo) -> list[CommitInfo]:
    """Oldest first, and without merges. Nothing, unless `last` is among the first parents of `head`."""
    found: list[CommitInfo] = []
    while head and head.parents and head.time >= last.time and len(found) <= _MOST_COMMITS:
        if head.id == last.id:
            return [commit for commit in reversed(found) if len(commit.parents) == 1]
        found.append(head)
        head = git.commit(head.parents[0])
    return []


def share_after_a_merge(git: Git, tip: Tip, own: Sequence[CommitInfo], merge: CommitInfo, trunk: CommitInfo) -> Share:
    """Where its last commit merged `trunk`, of the default branch, into another, as to resolve a conflict."""
    as_one = replace(merge, parents=(trunk.id,))
    branch = share_of_commits(git, tip, [as_one])
    if branch.has_landed and (branch.percent is None or _has_the_resolution(git, tip, merge, as_one)):
        return branch
    share = share_of_commits(git, tip, own)
    was_there_before = share.commit and (share.commit == trunk or share.commit.time < trunk.time)
    if own and (not was_there_before or merge.tree == trunk.tree):
        return share
    return branch if branch.has_landed is False else Share(None)  # the part that is there may be all by others


def _has_the_resolution(git: Git, tip: Tip, merge: CommitInfo, as_one: CommitInfo) -> bool:
    """Whether the files that differ from both sides of the merge have arrived as it left them."""
    changed = git.changes(merge)
    resolved = {path: own for path, own in versions_by_path(git, [as_one]).items() if path in changed}
    return all(
        completing(git, Committed(git, own), git.versions(tip, path, merge.time)) for path, own in resolved.items()
    )
