"""Whether a session's own edits are committed, and its commits pushed. It reads every edited file."""

from collections.abc import Sequence
from itertools import compress

from slated.base.fold import fold
from slated.base.memo import Files
from slated.facts import Checkout, CommitInfo, Delivery, Tree
from slated.git.branches import is_tracked
from slated.git.changes.named import put_into_folders
from slated.git.holding import branches_left_unpushed, holds_edits, on_its_branch, unmerged_tip
from slated.git.parcel import Parcel
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.removals import never_tracked
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.rules.acts import EditAct, GitAct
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
    uncommitted = _uncommitted(git, checkout, edits, _commits_of_jujutsu(git, parcel))
    pushed: bool | None
    if landing.on == "origin":
        pushed = True
    elif landing.commit is None and (not edits or uncommitted != ()):
        pushed = False if edits and uncommitted else None
    else:
        branch = parcel.branch or (head_of(git.files, checkout.tree) if landing.commit is None else None)
        # A branch with nothing of its own is on the remote wherever the work is: in a stash, say, or reset away.
        is_empty = landing.landed is False and unmerged_tip(git, parcel, branch) is None
        pushed = _is_pushed(git, landing.commit, None if is_empty else branch, parcel.pushes)
    is_held = landing.landed is False and landing.commit is None and holds_edits(git, parcel, parcel.branch)
    held_on = parcel.branch if is_held else None
    scratch = frozenset(never_tracked(git, checkout, edits))
    return Delivery(uncommitted, pushed, held_on, scratch, branches_left_unpushed(git, parcel))


def _commits_of_jujutsu(git: Reader, parcel: Parcel) -> list[CommitInfo]:
    """Those that HEAD does not show: `jj` can push the working copy itself, and keeps no HEAD without a `.git`."""
    reports = [act.outcome.git for act in parcel.pushes if act.outcome and act.action.by_jujutsu]
    hashes = [ref.sha for report in reports[-1:] for ref in report.pushed]
    if parcel.checkout.tree.is_jujutsu_only:
        hashes.append(parcel.landing.commit)
    return [commit for sha in hashes if sha and (commit := git.find(sha))]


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
    tree, path, edits = file
    if tree not in heads:
        return False  # whatever was not committed went with the worktree
    commits = filter(None, (heads[tree], *also))
    return not any(git.is_as_committed(tree, path, one) or _holds(git, one, path, edits) for one in commits)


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
