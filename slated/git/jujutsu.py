"""What git's objects show of work that is done with `jj`, which keeps no branch checked out."""

from collections.abc import Iterable

from slated.facts import Checkout, CommitInfo, Tip
from slated.git.parcel import Parcel
from slated.git.reader import Reader
from slated.rules.landing.shares import share_of_commits
from slated.shell.git_output import Pushed


def bookmarks_pushed(parcel: Parcel) -> tuple[Pushed, ...]:
    """By its last push, which may have sent the working copy itself."""
    reports = [act.outcome.git for act in parcel.pushes if act.outcome and act.action.by_jujutsu]
    return reports[-1].pushed if reports else ()


def may_have_pushed_unseen(parcel: Parcel) -> bool:
    """Its last push was a quiet one, so the working copy may have gone with it."""
    return any(act.action.by_jujutsu for act in parcel.pushes[-1:]) and not bookmarks_pushed(parcel)


def commits_pushed(git: Reader, parcel: Parcel) -> list[CommitInfo]:
    return [commit for ref in bookmarks_pushed(parcel) if ref.sha and (commit := git.find(ref.sha))]


def commits_beyond_head(git: Reader, parcel: Parcel) -> list[CommitInfo]:
    """Those that hold its work and that HEAD does not show. Without a `.git` there is no HEAD."""
    last = parcel.landing.commit if parcel.checkout.tree.is_jujutsu_only else None
    own = git.find(last) if last else None
    return commits_pushed(git, parcel) + ([own] if own else [])


def holds_copy(git: Reader, tips: Iterable[CommitInfo], commit: CommitInfo) -> bool:
    """Also one in which a rebase has changed some lines."""
    shares = (share_of_commits(git, Tip("origin", tip.id, tip), [commit]) for tip in tips)
    return any(share.has_landed is not False for share in shares)


def is_conflicted(git: Reader, checkout: Checkout) -> bool:
    """`jj` stores the sides of a conflict in the commit, and carries on."""
    head = git.head(checkout.tree) if checkout.head is None else None
    return bool(head and git.entry(head, ".jjconflict-side-0"))
