"""Whether a session's own edits are committed, and its commits pushed. It reads every edited file."""

from collections.abc import Iterable, Sequence
from itertools import compress

from slated.base.fold import fold
from slated.base.memo import Files
from slated.facts import Checkout, CommitInfo, Delivery, Tip, Tree
from slated.git import jujutsu
from slated.git.branches import is_tracked, local_tip, remote_tip
from slated.git.changes.named import put_into_folders
from slated.git.holding import branches_left_unpushed, holds_edits, on_its_branch, unmerged_tip
from slated.git.parcel import Parcel
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.removals import never_tracked
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.rules.acts import EditAct, GitAct, after
from slated.rules.landing.copies import copies_of
from slated.rules.landing.work import File, Written, files_of, work_of
from slated.workspace.trees import head_of


def delivery_of(files: Files, stores: Stores, parcel: Parcel) -> Delivery:
    if parcel.common is None:
        return Delivery()
    try:
        with stores.borrowed(parcel.common):
            git = Reader(files, stores, parcel.common)
            return delivery_in(git, on_its_branch(git, parcel))
    except CannotTell:
        return Delivery()


def delivery_in(git: Reader, parcel: Parcel) -> Delivery:
    checkout, edits, landing = parcel.checkout, parcel.edits, parcel.landing
    uncommitted = _uncommitted(git, checkout, edits, jujutsu.commits_beyond_head(git, parcel))
    pushed = _work_is_pushed(git, parcel, uncommitted)
    held_on = _holder(git, parcel, pushed) if landing.landed is False and landing.commit is None else None
    scratch = frozenset(never_tracked(git, checkout, edits))
    left, head = branches_left_unpushed(git, parcel), _pushed_head(git, parcel) if pushed else None
    return Delivery(uncommitted, pushed, held_on, scratch, left, head, jujutsu.is_conflicted(git, checkout))


def _work_is_pushed(git: Reader, parcel: Parcel, uncommitted: tuple[str, ...] | None) -> bool | None:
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
    if pushed and uncommitted == () and branch and _has_later_edits_unpushed(git, parcel, branch):
        return False
    if pushed is False and _was_rebased_on_the_remote(git, parcel, branch):
        return True
    by_content = None if pushed else _is_pushed_by_jujutsu(git, parcel)
    return pushed if by_content is None else by_content


def _has_later_edits_unpushed(git: Reader, parcel: Parcel, branch: str) -> bool:
    """Those since its own last commit, which have been committed unseen."""
    later = after(list(parcel.edits), parcel.commits[-1].position) if parcel.commits else []
    if not later or _is_pushed(git, None, branch, parcel.pushes) or not (remote := remote_tip(git, branch)):
        return False
    files = files_of(parcel.checkout, work_of(git.memos, parcel.checkout, later, "since its commit"))
    return not all(_is_in(git, file, [remote]) for file in files)


def _was_rebased_on_the_remote(git: Reader, parcel: Parcel, branch: str | None) -> bool:
    """As a forge's "Update branch" does. The local branch is then behind in all but its hashes."""
    last, local = parcel.landing.commit, local_tip(git, branch)
    if not (branch and last and local and local.commit.id == last and (remote := remote_tip(git, branch))):
        return False
    return bool(copies_of(git, Tip("origin", f"the remote's {branch}", remote), [local.commit]))


def _holder(git: Reader, parcel: Parcel, pushed: bool | None) -> str | None:
    """The branch that has the edits of a session which made no commit."""
    if pushed and (bookmarks := jujutsu.bookmarks_pushed(parcel)):
        return bookmarks[-1].branch
    return parcel.branch if holds_edits(git, parcel, parcel.branch) else None


def _pushed_head(git: Reader, parcel: Parcel) -> str | None:
    """A rebase or a merge has moved it past the session's last commit."""
    if parcel.landing.landed or not parcel.branch or parcel.branch == parcel.landing.branch:
        return None
    remote, local = remote_tip(git, parcel.branch), local_tip(git, parcel.branch)
    return remote.id if remote and (local is None or reaches(git.commit, [remote], local.commit)) else None


def _is_pushed_by_jujutsu(git: Reader, parcel: Parcel) -> bool | None:
    """By content, as `jj` rewrites commits at every turn, and `jj describe` makes one with no word of it."""
    sent, last = jujutsu.commits_pushed(git, parcel), parcel.landing.commit
    if not sent or after(list(parcel.commits), parcel.pushes[-1].position):
        return None
    if last and jujutsu.holds_copy(git, sent, git.commit(last)):
        return True
    files = files_of(parcel.checkout, work_of(git.memos, parcel.checkout, parcel.edits))
    return all(_is_in(git, file, sent) for file in files) if files else None


def _uncommitted(
    git: Reader, checkout: Checkout, edits: Sequence[EditAct], also: Sequence[CommitInfo]
) -> tuple[str, ...] | None:
    heads = {tree: git.head(tree) for tree in checkout.trees if tree.git_dir}
    files = files_of(checkout, work := work_of(git.memos, checkout, edits))
    if work.has_commands:
        files += put_into_folders(git, files, edits)
    found = list(compress(files, git.each(_is_uncommitted, files, heads, also)))
    if any(file.tree.is_jujutsu_only for file in found):
        return None  # only jj knows what its working copy stands on
    return tuple(dict.fromkeys(file.path for file in found))


def _is_uncommitted(git: Reader, file: File, heads: dict[Tree, CommitInfo | None], also: Sequence[CommitInfo]) -> bool:
    if file.tree not in heads:
        return False  # whatever was not committed went with the worktree
    return not _is_in(git, file, filter(None, (heads[file.tree], *also)))


def _is_in(git: Reader, file: File, commits: Iterable[CommitInfo]) -> bool:
    tree, path, edits = file
    return any(git.is_as_committed(tree, path, one) or _holds(git, one, path, edits) for one in commits)


def _holds(git: Reader, head: CommitInfo, path: str, edits: Sequence[EditAct]) -> bool:
    """The file is dirty, but by someone else: a commit since has all that this session wrote."""
    written, entry = fold(Written, edits, (), None).state, git.objects.entry(head, path)
    if not (entry and written.known and written.added) or head.time < int(written.last):
        return False
    lines = git.lines(entry)
    return written.added <= lines and not written.removed.keys() & lines.keys()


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
