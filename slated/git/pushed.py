"""Whether a remote has a session's work."""

from collections.abc import Sequence

from slated.facts import CommitInfo, Tip
from slated.git import jujutsu
from slated.git.branches import has_lost_its_upstream, is_tracked, local_tip, remote_tip
from slated.git.holding import commit_with, holds_edits, unmerged_tip
from slated.git.parcel import Parcel
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.uncommitted import is_in
from slated.rules.acts import GitAct, after
from slated.rules.landing.copies import copies_of
from slated.rules.landing.work import files_of, work_of
from slated.workspace.trees import head_of


def work_is_pushed(git: Reader, parcel: Parcel, uncommitted: tuple[str, ...] | None) -> bool | None:
    landing = parcel.landing
    if landing.on == "origin":
        return True
    if landing.commit is None and (not parcel.edits or uncommitted != ()):
        return False if parcel.edits and uncommitted and not jujutsu.may_have_pushed_unseen(parcel) else None
    if landing.merge_unseen or landing.branch_is_gone:  # a merge may delete the branch, and leave it for the default
        return _is_pushed(git, landing.commit, None, parcel.pushes) or None
    branch = parcel.branch or (head_of(git.files, parcel.checkout.tree) if landing.commit is None else None)
    # A branch with nothing of its own is on the remote wherever the work is: in a stash, say, or reset away.
    is_empty = landing.landed is False and unmerged_tip(git, parcel, branch) is None
    pushed = _is_pushed(git, landing.commit, None if is_empty else branch, parcel.pushes)
    if pushed is None and not local_tip(git, branch) and holds_edits(git, parcel, branch):
        return True
    if pushed and uncommitted == () and _has_later_edits_unpushed(git, parcel):
        return False
    if pushed is False and landing.landed is None and branch and has_lost_its_upstream(git, branch):
        return None
    if pushed is False and _was_rebased_on_the_remote(git, parcel, branch):
        return True
    by_content = None if pushed else _is_pushed_by_jujutsu(git, parcel)
    return pushed if by_content is None else by_content


def _has_later_edits_unpushed(git: Reader, parcel: Parcel) -> bool:
    """Those since its own last commit, which have been committed unseen: on its branch, or the one checked out now."""
    if not (later := after(list(parcel.edits), parcel.commits[-1].position) if parcel.commits else []):
        return False
    files = files_of(parcel.checkout, work_of(git.memos, parcel.checkout, later, "since its commit"), git)
    tips = [*filter(None, (local_tip(git, name) for name in dict.fromkeys((parcel.branch, parcel.checkout.head))))]
    holders = ([commit for tip in tips if (commit := commit_with(git, file, tip))] for file in files)
    return any(commits and not any(map(git.is_on_a_remote, commits)) for commits in holders)


def _was_rebased_on_the_remote(git: Reader, parcel: Parcel, branch: str | None) -> bool:
    """As a forge's "Update branch" does. The local branch is then behind in all but its hashes."""
    last, local = parcel.landing.commit, local_tip(git, branch)
    if not (branch and last and local and local.commit.id == last and (remote := remote_tip(git, branch))):
        return False
    return bool(copies_of(git, Tip("origin", f"pushed {branch}", remote), [local.commit]))


def _is_pushed_by_jujutsu(git: Reader, parcel: Parcel) -> bool | None:
    """By content, as `jj` rewrites commits at every turn, and `jj describe` makes one with no word of it."""
    sent, last = jujutsu.commits_pushed(git, parcel), parcel.landing.commit
    if not sent or after(list(parcel.commits), parcel.pushes[-1].position):
        return None
    if last and jujutsu.holds_copy(git, sent, git.commit(last)):
        return True
    files = files_of(parcel.checkout, work_of(git.memos, parcel.checkout, parcel.edits))
    return all(is_in(git, file, sent) for file in files) if files else None


def _is_pushed(git: Reader, landed: str | None, branch: str | None, pushes: Sequence[GitAct]) -> bool | None:
    commit = git.objects.commit(landed) if landed else None
    tip = git.shared(Reader.at, f"refs/heads/{branch}") if branch else None
    if tip and not (commit and reaches(git.objects.commit, [tip], commit)):  # the person committed, or it was rebased
        commit = tip
    if commit is None:
        return None
    return git.is_on_a_remote(commit) or any(_took(git, push, commit) for push in reversed(pushes))


def _took(git: Reader, push: GitAct, commit: CommitInfo) -> bool:
    """By the push's own output, where git keeps no ref that would show it."""
    for ref in push.outcome.git.pushed if push.outcome else ():
        if not is_tracked(git, push.action.remote, ref.branch):
            if ref.sha is None:  # a new branch is listed with no hash
                source = git.shared(Reader.at, f"refs/heads/{ref.branch}")
                tip = source if commit.time <= push.event.ended else None
            else:
                tip = git.find(ref.sha)
            if tip and reaches(git.objects.commit, [tip], commit):
                return True
    return False


def pushed_head(git: Reader, parcel: Parcel) -> str | None:
    """A rebase or a merge has moved it past the session's last commit."""
    if parcel.landing.landed or not parcel.branch or parcel.branch == parcel.landing.branch:
        return None
    remote, local = remote_tip(git, parcel.branch), local_tip(git, parcel.branch)
    return remote.id if remote and (local is None or reaches(git.commit, [remote], local.commit)) else None
