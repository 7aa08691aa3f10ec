"""Whether a session's own edits are committed, and its commits pushed. It reads every edited file."""

from collections.abc import Sequence

from slated.base.changes import count_lines
from slated.base.files import read_text
from slated.base.memo import Files
from slated.facts import Checkout, Delivery, Landing, Tree
from slated.git.content import Written
from slated.git.inquiry import opened
from slated.git.landing import is_as_committed
from slated.git.repository import CannotTell, Repository
from slated.rules.acts import EditAct
from slated.workspace.checkout import head_of


def delivery_of(checkout: Checkout, edits: Sequence[EditAct], landing: Landing, branch: str | None) -> Delivery:
    if checkout.tree.common is None:
        return Delivery()
    try:
        with opened(checkout.tree.common) as repository:
            uncommitted = _uncommitted(repository, checkout, edits)
            has_commit = landing.commit is not None or (bool(edits) and uncommitted == ())
            pushed = landing.on == "origin" or (_is_pushed(repository, landing.commit, branch) if has_commit else False)
            return Delivery(uncommitted, pushed if edits or landing.commit else None)
    except CannotTell:
        return Delivery()


def _head(repository: Repository, tree: Tree) -> str | None:
    branch = head_of(Files(), tree)
    ref = f"refs/heads/{branch}" if branch else repository.symbolic("HEAD", tree.git_dir)
    return repository.resolve(ref or (read_text(f"{tree.git_dir}/HEAD", 4096) or "").strip())


def _uncommitted(repository: Repository, checkout: Checkout, edits: Sequence[EditAct]) -> tuple[str, ...]:
    by_file: dict[tuple[Tree, str], list[EditAct]] = {}
    for edit in edits:
        by_file.setdefault(checkout.locate(edit.change.path), []).append(edit)
    heads = {tree: _head(repository, tree) for tree in checkout.trees if tree.git_dir}
    found = []
    for (tree, path), own in by_file.items():
        if tree not in heads:
            continue  # whatever was not committed went with the worktree
        head = heads[tree]
        if head is None or not (is_as_committed(repository, tree, path, head) or _holds(repository, head, path, own)):
            found.append(path)
    return tuple(found)


def _holds(repository: Repository, head: str, path: str, edits: list[EditAct]) -> bool:
    """The file is dirty, but by someone else: a commit since has all that this session wrote."""
    written, entry = Written.of(edits), repository.entry(head, path)
    if not (entry and written.known and written.added) or repository.commit(head).time < int(written.last):
        return False
    lines = count_lines(repository.content(entry) or b"")
    return written.added <= lines and not written.removed.keys() & lines.keys()


def _is_pushed(repository: Repository, commit: str | None, branch: str | None) -> bool | None:
    tip = repository.resolve(f"refs/heads/{branch}") if branch else None
    if commit is None or (tip and not repository.contains(tip, commit)):  # the person committed, or it was rebased
        commit = tip or commit
    if commit is None:
        return None
    own = repository.resolve(f"refs/remotes/origin/{branch}") if branch else None
    return any(
        repository.contains(remote, commit) for remote in filter(None, (own, *repository.branches(("refs/remotes/",))))
    )
