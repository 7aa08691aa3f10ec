"""Which of a session's edited files no commit holds. It reads each of them."""

from collections.abc import Iterable, Sequence
from itertools import compress

from slated.facts import Checkout, CommitInfo, Tree
from slated.git.changes.named import put_into_folders, removed_by_patterns
from slated.git.reader import Reader
from slated.rules.acts import EditAct
from slated.rules.landing.scripted import was_committed_since
from slated.rules.landing.work import File, files_of, work_of, written_by


def uncommitted_among(
    git: Reader, checkout: Checkout, edits: Sequence[EditAct], also: Sequence[CommitInfo]
) -> tuple[str, ...] | None:
    heads = {tree: git.head(tree) for tree in checkout.trees if tree.git_dir}
    files = files_of(checkout, work := work_of(git.memos, checkout, edits), git)
    if work.has_commands:
        files += put_into_folders(git, files, edits) + removed_by_patterns(git, files)
    found = list(compress(files, git.each(_is_uncommitted, files, heads, also)))
    if any(file.tree.is_jujutsu_only for file in found):
        return None  # only jj knows what its working copy stands on
    return tuple(dict.fromkeys(file.path for file in found))


def _is_uncommitted(git: Reader, file: File, heads: dict[Tree, CommitInfo | None], also: Sequence[CommitInfo]) -> bool:
    if file.tree not in heads:
        return False  # whatever was not committed went with the worktree
    if is_in(git, file, filter(None, (heads[file.tree], *also))):
        return False
    is_by_script = any(edit.change.added is None for edit in file.edits)
    return not (is_by_script and was_committed_since(git, file, written_by(file.edits)))


def is_in(git: Reader, file: File, commits: Iterable[CommitInfo]) -> bool:
    tree, path, edits = file
    return any(git.is_as_committed(tree, path, one) or _holds(git, one, path, edits) for one in commits)


def _holds(git: Reader, head: CommitInfo, path: str, edits: Sequence[EditAct]) -> bool:
    """The file is dirty, but by someone else: a commit since has all that this session wrote."""
    written, entry = written_by(edits), git.objects.entry(head, path)
    if not (entry and written.known and written.added) or head.time < int(written.last):
        return False
    lines = git.lines(entry)
    return written.added <= lines and not written.removed.keys() & lines.keys()
