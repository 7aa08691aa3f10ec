"""The files that a session's edits stand for, where a command named a folder or a pattern."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, groupby, islice
from operator import attrgetter

from slated.base.paths import absolute
from slated.events import Command
from slated.facts import Checkout, CommitInfo, Version
from slated.git.changes.content import files_on_disk, is_folder
from slated.git.objects import FOLDER
from slated.git.reader import Reader, expands_to
from slated.git.swept import commit_before
from slated.rules.acts import EditAct
from slated.rules.landing.work import File, files_of, work_of
from slated.shell.effects import name_copied

MAX_FILES = 2000


def files_named(git: Reader, checkout: Checkout, edits: Sequence[EditAct]) -> Iterator[File]:
    """A path may come more than once."""
    named = files_of(checkout, work_of(git.memos, checkout, edits), git)
    for file, found in zip(named, git.in_batches(_files_in, named), strict=True):
        if found is None:
            found = [*chain.from_iterable(_files_in(git, one) or () for one in _put_into(git, file, edits))]
        yield from found


def put_into_folders(git: Reader, files: Sequence[File], edits: Sequence[EditAct]) -> list[File]:
    """What was moved or copied into those of the files that are in fact committed folders."""
    named = [file for file in files if isinstance(file.edits[-1].event, Command)]
    folders = compress(named, git.in_batches(_is_committed_folder, named))
    return [file for folder in folders for file in _put_into(git, folder, edits)]


def removed_by_patterns(git: Reader, files: Sequence[File]) -> list[File]:
    patterns = (file for file in files if "*" in file.path and file.edits[-1].change.how == "delete")
    return [file for pattern in patterns for file in _files_in(git, pattern) or ()]


def _is_committed_folder(git: Reader, file: File) -> bool:
    head = git.head(file.tree)
    return bool(head and (git.entry(head, file.path) or "").startswith(FOLDER))


def _put_into(git: Reader, folder: File, edits: Sequence[EditAct]) -> Iterator[File]:
    """`mv a.py lib` reads as a rename, and only the checkout shows that `lib` is a folder."""
    spelling = folder.edits[-1].change.path
    for command, own in groupby((edit for edit in edits if edit.change.path == spelling), attrgetter("event")):
        edit = next(own)
        for name in _names_copied(command, spelling) if isinstance(command, Command) else ():
            path = f"{folder.path}/{name}".lstrip("/")
            for match in git.matches(folder.tree, path) if "*" in name else [path]:
                yield File(folder.tree, match, (edit,))


def _names_copied(command: Command, target: str) -> Iterator[str]:
    for index, change in command.script.changes:
        if absolute(change.path, command.folder) == target and (name := name_copied(command.script.links[index])):
            yield name


def _files_in(git: Reader, file: File) -> list[File] | None:
    """A file, or the files of a folder or pattern that the session removed or made. None for a folder that stays."""
    head, is_deleted = git.head(file.tree), file.edits[-1].change.how == "delete"
    entry = git.entry(head, file.path) if head else None
    paths: Iterable[str] = ()
    if head and entry and entry.startswith(FOLDER):
        if not is_deleted:
            return None
        if file.path:
            paths = (path for path, _ in git.objects.below(f"{file.path}/", Version(head, entry, None)))
    elif head and entry is None and is_deleted and "*" in file.path:
        commits = dict.fromkeys((head, commit_before(git, head, file.edits[-1].event.at)))
        paths = dict.fromkeys(path for one in commits for path in committed_matches(git, one, file.path.split("/")))
    elif entry is None and file.tree.git_dir and is_folder(git, file.tree, file.path):
        paths = files_on_disk(git, file.tree, file.path)
    else:
        return [file]
    return [file._replace(path=path) for path in islice(paths, MAX_FILES + 1)]


def committed_matches(git: Reader, commit: CommitInfo, parts: list[str], folder: str = "") -> Iterator[str]:
    """A commit's files at or below what a shell's pattern matches."""
    part, *rest = parts
    for listed, version in git.objects.within(Version(commit, git.entry(commit, folder), None)).items():
        name = listed.removesuffix("/")
        if expands_to(part, name):
            if name == listed:
                yield from () if rest else [folder + name]
            elif rest:
                yield from committed_matches(git, commit, rest, folder + listed)
            else:
                yield from (path for path, _ in git.objects.below(folder + listed, version))
