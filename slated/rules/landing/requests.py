"""A session's pull requests: those that it left open, and a merge that local refs show only after a fetch."""

from collections.abc import Sequence

from slated.base.trunks import RELEASE_BRANCH
from slated.facts import Tip, Tree
from slated.rules.acts import GitAct, after
from slated.rules.landing.evidence import Git


def merge_is_unseen(git: Git, tips: tuple[Tip, ...], trees: Sequence[Tree], acts: list[GitAct], position: int) -> bool:
    """Whether it merged its pull request after a position, and the default branch has not been fetched since."""
    later = [act for act in after(acts, position) if act.verdict.result == "passed"]
    merge = next((act for act in reversed(later) if _merges_its_own(act, acts)), None)
    if merge is None:
        return False
    if tips[0].side == "local":
        return True
    # In a fork, the merge shows on the first remote alone.
    remote, _, branch = tips[0].ref.removeprefix("refs/remotes/").partition("/")
    for act in after(later, merge.position):
        action = act.action
        if action.verb == "fetch" and (action.remote or "origin") == remote and action.subject in (None, branch):
            return False
    if git.reflog(tips[0].ref, None, merge.event.ended + 1, float("inf")):
        return False
    return not any(git.fetched_at(tree, tips[0]) > merge.event.ended for tree in trees)


def requests_opened(acts: Sequence[GitAct]) -> set[str]:
    """Their numbers."""
    return {str(act.outcome.git.pull_request) for act in acts if act.outcome and act.outcome.git.pull_request}


def branches_proposed(acts: Sequence[GitAct]) -> frozenset[str]:
    """Those from which it opened a pull request, and did not close it."""
    numbers: dict[str, str] = {}  # by branch
    branch = None
    for act in acts:
        if act.surely_committed:
            branch = act.committed_on
        elif act.action.verb == "pr_create" and branch and act.outcome and act.outcome.git.pull_request:
            numbers[branch] = str(act.outcome.git.pull_request)
        elif act.action.verb == "pr_close":
            numbers = {name: number for name, number in numbers.items() if _named_by(act) not in (name, number, "")}
    return frozenset(numbers)


def release_proposed_to(acts: Sequence[GitAct], branch: str | None, default: str | None) -> str | None:
    """The base of a branch's pull request, if that is a release's. Any other may be a stack's."""
    base = committed_on = None
    for act in acts:
        if act.surely_committed:
            committed_on = act.committed_on
        elif act.action.verb == "pr_create" and act.verdict.result != "failed" and committed_on == branch:
            base = act.action.subject
    return base if base and base != default and RELEASE_BRANCH.fullmatch(base) else None


def _named_by(act: GitAct) -> str:
    """A request's number or its branch."""
    return (act.action.subject or "").rpartition("/pull/")[2].lstrip("#")


def _merges_its_own(act: GitAct, acts: Sequence[GitAct]) -> bool:
    if act.action.verb != "pr_merge" or act.outcome is None or act.outcome.git.queued:
        return False
    created, named = requests_opened(acts), _named_by(act)
    return not (created and named.isdecimal() and named not in created)
