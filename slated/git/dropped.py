"""A pushed branch that its remote has dropped since, as a forge does once it has merged one."""

from slated.facts import DefaultBranch
from slated.git.branches import is_tracked, remote_tip
from slated.git.reader import Reader
from slated.rules.acts import EditAct, GitAct, after


def may_be_merged_reworked(
    git: Reader, default: DefaultBranch, last: str, edits: list[EditAct], acts: list[GitAct]
) -> bool:
    """Whether the branch with its `last` commit is gone, and one commit on the default branch has the same files."""
    push = next((act for act in reversed(acts) if act.surely_pushed or act.surely_committed), None)
    if not (push and push.outcome and push.surely_pushed) or after(edits, push.position):
        return False
    if not any(_is_gone(git, push, ref.branch) for ref in push.outcome.git.pushed):
        return False
    commit = git.commit(last)
    if git.is_on_a_remote(commit) or not (paths := git.changes(commit)):
        return False
    return any(
        set.intersection(*({one.commit.id for one in git.versions(tip, path, int(push.event.at))} for path in paths))
        for tip in default.tips
    )


def _is_gone(git: Reader, push: GitAct, branch: str) -> bool:
    return is_tracked(git, push.action.remote, branch) and remote_tip(git, branch) is None
