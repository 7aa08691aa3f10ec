"""Remove one worktree and its branch, with git's own commands and never by force."""

from dataclasses import dataclass

from slatectl import Failure
from slatectl.worktrees.git import Git
from slatectl.worktrees.repository import worktrees_of
from slatectl.worktrees.survey import Finding, Reason, Survey


@dataclass(frozen=True, slots=True)
class Outcome:
    finding: Finding
    is_removed: bool = False
    is_branch_removed: bool = False
    problem: str | None = None  # what git refused


def remove(survey: Survey, earlier: Finding) -> Outcome:
    """It looks again first, and what it finds then decides."""
    found = next(iter(survey.look(only=earlier.tree.path)), None)
    if found is None or (not found.reasons and found.tree != earlier.tree):
        found = found or earlier
        found.reasons.append(Reason("changed", "it changed since the first look"))
    if found.reasons:
        return Outcome(found)
    tree = found.tree
    git = Git(survey.git.folder, Git(tree.path).filters_off())
    code, _, complaint = git.attempt("worktree", "remove", "--", tree.path, timeout=None)
    if code:
        is_whole = any(other.path == tree.path for other in worktrees_of(git))
        lead = "git did not remove it" if is_whole else "git removed only a part; delete the folder and branch yourself"
        found.reasons.append(Reason("refused", f"{lead}: {complaint}"))
        return Outcome(found, problem=complaint or "git failed")
    if not (tree.branch and tree.head):
        return Outcome(found, is_removed=True)
    try:
        _delete_branch(git, tree.branch, tree.head)
    except Failure as failure:
        return Outcome(found, is_removed=True, problem=f"its branch stays: {failure}")
    return Outcome(found, is_removed=True, is_branch_removed=True)


def _delete_branch(git: Git, branch: str, head: str) -> None:
    """Git deletes it only if it is still at `head`, which `git branch -D` would not check."""
    if any(tree.branch == branch for tree in worktrees_of(git)):
        raise Failure("it is checked out elsewhere")
    git.text("update-ref", "--no-deref", "-d", f"refs/heads/{branch}", head)
    git.attempt("config", "--local", "--remove-section", f"branch.{branch}")  # it may have none
