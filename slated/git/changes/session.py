"""What a session changed in one repository, and how much."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slated.facts import CommitInfo, Tip, Tree
from slated.git.branches import default_branch, latest_tip
from slated.git.changes.amends import left_by_others
from slated.git.changes.file import OwnCommit, Trail, change_of
from slated.git.changes.named import MAX_FILES, files_named
from slated.git.changes.patch import FileChange, FilePatch, patch_of
from slated.git.holding import on_its_branch
from slated.git.parcel import Parcel
from slated.git.reach import reaches
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.rules.acts import GitAct, position_of
from slated.rules.landing.commits import Made, own_commits, surviving, traces_of
from slated.rules.landing.work import File, work_of

_MAX_SIZED = 300  # files of a diff whose size is kept up to date
_MAX_KEPT = 8 << 10  # bytes of such a file's patch
_MAX_HELD = 32 << 20  # bytes of content in one diff


class Changes(NamedTuple):
    files: list[FilePatch]
    lost_commits: int  # that it made, and the repository no longer has
    is_cut: bool  # it has more than MAX_FILES


class Extent(NamedTuple):
    """What is kept of a file's change."""

    added: int
    removed: int
    content: int | None  # a hash; None where the file is deleted
    uncommitted_in: Tree | None
    patch: FilePatch | None  # without its sides, and only if it is small


def changes_of(git: Reader, parcel: Parcel, acts: Sequence[GitAct], since: int, anew: bool) -> Changes:
    """Each file's patch, by path, for the work after the position `since`. Raises CannotTell.

    A patch that the session has kept lacks its sides, and is used unless all are to be made `anew`.
    """
    made = _made(git, parcel := on_its_branch(git, parcel), acts)
    trails, files, held = _trails(git, parcel, made, since), [], 0
    kept = {} if anew or len(trails) > _MAX_SIZED else _extents(git, trails)
    for trail in sorted(trails, key=lambda trail: trail.file.path)[:MAX_FILES]:
        if (extent := kept.get(trail.file.path)) and extent.patch:
            files.append(extent.patch)
        elif change := change_of(git, trail):
            held += sum(len(side.data) for side in (change.before, change.after) if side)
            files.append(patch_of(change if held <= _MAX_HELD else _only_named(change)))
    lost = sum(one.commit is None and one.act.position > since for one in made)
    return Changes(files, lost, len(trails) > MAX_FILES)


def _only_named(change: FileChange) -> FileChange:
    before, after = (side and side._replace(data=b"", omitted="huge") for side in (change.before, change.after))
    return change._replace(before=before, after=after)


def extent_of(git: Reader, parcel: Parcel, acts: Sequence[GitAct]) -> dict[str, Extent] | None:
    """By path. None where it is unknown, or past a limit. Only a file that has changed is read again."""
    if len(work_of(git.memos, parcel.checkout, parcel.edits).files) > _MAX_SIZED:
        return None
    try:
        made = _made(git, parcel, acts)
        if len(trails := _trails(git, parcel, made)) > _MAX_SIZED:
            return None
        extents = _extents(git, trails)
    except CannotTell:
        return None
    is_lost = any(one.commit is None for one in made) or not all(one.file.tree.has_files_to_compare for one in trails)
    return None if is_lost and not extents else extents


def _extents(git: Reader, trails: list[Trail]) -> dict[str, Extent]:
    return {one.file.path: found for one, found in zip(trails, git.each(_extent, trails), strict=True) if found}


def _extent(git: Reader, trail: Trail) -> Extent | None:
    if (change := change_of(git, trail)) is None:
        return None
    patch, content = patch_of(change), hash(change.after) if change.after else None
    kept = patch._replace(change=None) if len(patch.text) <= _MAX_KEPT and not change.unseen else None
    added, removed = change.unseen or (0, 0)
    return Extent(
        patch.added + added, patch.removed + removed, content, trail.file.tree if change.is_on_disk else None, kept
    )


def _made(git: Reader, parcel: Parcel, acts: Sequence[GitAct]) -> tuple[Made, ...]:
    checkout, branch = parcel.checkout, git.shared(default_branch, parcel.landing.branch)
    traces = git.kept(traces_of, acts, checkout.trees, branch.name, branch.remote)
    files = work_of(git.memos, checkout, parcel.edits).files.values() if traces.telling_paths else ()
    edited = {file.path for file in files}
    return _without_others_replayed(git, own_commits(traces, edited if parcel.edits else None))


def _without_others_replayed(git: Reader, made: tuple[Made, ...]) -> tuple[Made, ...]:
    """A rebase prints the commits that it replays. Its own keep their subjects, or else their files."""
    first_hand = [one.commit for one in made if one.act.action.verb != "rewrite"]
    if None in first_hand or len(first_hand) == len(made):
        return made
    subjects = {commit.subject for commit in filter(None, first_hand)}
    paths = {path for commit in filter(None, first_hand) for path in git.changes(commit)}
    return tuple(
        one
        for one in made
        if one.commit is None or one.commit.subject in subjects or git.changes(one.commit).keys() <= paths
    )


def _successor(git: Reader, parcel: Parcel, commit: CommitInfo, taken: set[str]) -> CommitInfo | None:
    """What has become of an unlanded commit: itself, its rebased copy, or nothing after a reset."""
    heads = [head for tree in parcel.checkout.trees if (head := git.head(tree))]
    if parcel.landing.landed is not False or not heads or reaches(git.objects.commit, heads, commit):
        return commit
    namesakes = git.titled(commit.subject, commit.time)
    copies = (one for one in namesakes if one.id not in taken and git.changes(one).keys() & git.changes(commit).keys())
    copy = next((one for one in copies if reaches(git.objects.commit, heads, one)), None)
    is_gone = not namesakes and all(tree.git_dir for tree in parcel.checkout.trees)
    return copy or (None if is_gone else commit)


def _live_commits(git: Reader, parcel: Parcel, made: tuple[Made, ...]) -> Iterator[Made]:
    kept = surviving(made)
    taken, seen = {one.commit.id for one in made if one.commit}, set[str]()
    for act, commit in made:
        if commit is None or len(commit.parents) > 1 or commit.id in seen:
            continue
        seen.add(commit.id)
        is_live = commit in kept or reaches(git.objects.commit, kept[-1:], commit)  # subjects may repeat
        if is_live and (found := _successor(git, parcel, commit, taken)):
            taken.add(found.id)
            yield Made(act, found)


def _trails(git: Reader, parcel: Parcel, made: tuple[Made, ...], since: int = -1) -> list[Trail]:
    files: dict[str, File] = {}
    for file in files_named(git, parcel.checkout, parcel.edits):
        if other := files.get(file.path):  # as in another of its trees
            newer = max(file, other, key=lambda one: one.edits[-1].position)
            file = newer._replace(edits=tuple(sorted(file.edits + other.edits, key=position_of)))
        files[file.path] = file
    commits: dict[str, list[OwnCommit]] = {}
    last_commit: dict[str, int] = {}
    for act, commit in _live_commits(git, parcel, made):
        assert commit
        inherited = left_by_others(git, parcel.checkout, made, act, files.keys()) if act.action.amends else ()
        for path in (path for path in git.changes(commit) if path not in inherited):
            file = files.setdefault(path, File(parcel.checkout.tree, path, ()))
            if act.position > since:
                is_mixed = any(last_commit.get(path, -1) < edit.position <= since for edit in file.edits)
                commits.setdefault(path, []).append(OwnCommit(commit, act.event.at, is_mixed))
            last_commit[path] = act.position
    tips, has_landed, trails = _tips(git, parcel), bool(parcel.landing.landed), []
    for path, file in files.items():
        asked = file if since < 0 else file._replace(edits=tuple(one for one in file.edits if one.position > since))
        if asked.edits or path in commits:
            trails.append(Trail(asked, tuple(commits.get(path, ())), tips, has_landed))
    return trails


def _tips(git: Reader, parcel: Parcel) -> tuple[Tip, ...]:
    default = git.shared(default_branch, parcel.landing.branch)
    own = latest_tip(git, parcel.branch) if parcel.branch and parcel.branch != default.name else None
    return (own, *default.tips) if own else default.tips
