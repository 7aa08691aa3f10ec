"""Whether a session's own edits are committed, and its commits pushed. It reads every edited file."""

from collections.abc import Sequence

from slated.base.fold import fold
from slated.base.memo import Files
from slated.facts import Checkout, CommitInfo, Delivery, Tree
from slated.git.branches import head_commit
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.rules.acts import EditAct
from slated.rules.landing.work import Written
from slated.rules.story import Story


def delivery_of(files: Files, stores: Stores, checkout: Checkout, story: Story) -> Delivery:
    common, edits, landing = checkout.tree.common, story.edits, story.git.landing
    if common is None:
        return Delivery()
    try:
        with stores.borrowed(common):
            git = Reader(files, stores, common)
            uncommitted = _uncommitted(git, checkout, edits)
            has_commit = landing.commit is not None or (bool(edits) and uncommitted == ())
            pushed = landing.on == "origin" or (_is_pushed(git, landing.commit, story.branch) if has_commit else False)
            return Delivery(uncommitted, pushed if edits or landing.commit else None)
    except CannotTell:
        return Delivery()


def _uncommitted(git: Reader, checkout: Checkout, edits: Sequence[EditAct]) -> tuple[str, ...]:
    by_file: dict[tuple[Tree, str], list[EditAct]] = {}
    for edit in edits:
        by_file.setdefault(checkout.locate(edit.change.path), []).append(edit)
    heads = {tree: git.shared(head_commit, tree.git_dir) for tree in checkout.trees if tree.git_dir}
    found = []
    for (tree, path), own in by_file.items():
        if tree not in heads:
            continue  # whatever was not committed went with the worktree
        head = heads[tree]
        if head is None or not (git.is_as_committed(tree, path, head) or _holds(git, head, path, own)):
            found.append(path)
    return tuple(found)


def _holds(git: Reader, head: CommitInfo, path: str, edits: list[EditAct]) -> bool:
    """The file is dirty, but by someone else: a commit since has all that this session wrote."""
    written, entry = fold(Written, edits, (), None).state, git.objects.entry(head, path)
    if not (entry and written.known and written.added) or head.time < int(written.last):
        return False
    lines = git.lines(entry)
    return written.added <= lines and not written.removed.keys() & lines.keys()


def _is_pushed(git: Reader, landed: str | None, branch: str | None) -> bool | None:
    commit = git.objects.commit(landed) if landed else None
    tip = git.shared(Reader.at, f"refs/heads/{branch}") if branch else None
    if tip and not (commit and reaches(git.objects.commit, [tip], commit)):  # the person committed, or it was rebased
        commit = tip
    return git.is_on_a_remote(commit) if commit else None
