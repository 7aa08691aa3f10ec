"""Which of the files that a session removed were only scratch: git did not have them at the time."""

from collections.abc import Iterator, Sequence

from slated.facts import Checkout, CommitInfo
from slated.git.changes.named import committed_matches
from slated.git.reader import Reader
from slated.rules.acts import EditAct
from slated.rules.landing.work import work_of

_MOST_COMMITS = 2000  # walked back from a checkout's head


def never_tracked(git: Reader, checkout: Checkout, edits: Sequence[EditAct]) -> Iterator[str]:
    work = work_of(git.memos, checkout, edits)
    latest = (file.edits[-1] for file in work.files.values()) if work.has_deleted else ()
    removals = sorted((edit for edit in latest if edit.change.how == "delete"), key=lambda edit: -edit.event.at)
    for tree in checkout.trees if removals else ():
        commit, left = git.head(tree), _MOST_COMMITS
        for edit in removals:
            owner, name = checkout.locate(edit.change.path)
            if owner != tree:
                continue
            was_there = False
            # Times are whole seconds, so each commit of that second may be the one that it was removed from.
            while commit and commit.parents and commit.time >= int(edit.event.at) and (left := left - 1) > 0:
                was_there |= _has(git, commit, name)
                commit = git.objects.commit(commit.parents[0])
            if commit and left > 0 and not was_there and not _has(git, commit, name):
                yield edit.change.path


def _has(git: Reader, commit: CommitInfo, name: str) -> bool:
    return any(committed_matches(git, commit, name.split("/"))) if "*" in name else bool(git.entry(commit, name))
