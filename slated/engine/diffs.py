"""A session's diff: from git, and where no repository has its work, from the transcript."""

import os
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from slated.base.paths import basename
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.snapshot import Snapshot
from slated.git.changes.named import MAX_FILES
from slated.git.changes.patch import Content, FilePatch, patch_of
from slated.git.changes.session import Changes, changes_of
from slated.git.changes.told import made_by, told_patch
from slated.git.changes.turn import Revisit, contents_of, revisits, taken_back
from slated.git.parcel import Parcel, parcels_of
from slated.git.question import parts_of
from slated.git.repository import CannotTell
from slated.rules.acts import EditAct, GitAct
from slated.rules.landing.work import written_by
from slated.rules.reports.audit.unseen import UNREAD_SUBAGENTS, has_an_unread_subagent
from slated.rules.review.texts import TextOf
from slated.text import OMISSIONS, counted, first_few, shown

_NAMED = 5  # files in one note
_MAX_REVISITED = 300
_TAKEN_BACK = "its edits were taken back, or have left its checkout and its branch"
_LANDED_ELSEWHERE = "its work has landed, but not in the files that it edited: those have moved since"


@dataclass(slots=True)
class SessionDiff:
    source: Literal["checkout", "commits", "transcript"] = "checkout"
    files: list[FilePatch] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, words: str, paths: list[str]) -> None:
        if paths:
            self.notes.append(f"{words}: {first_few(paths, _NAMED, lambda path: shown(path, 80))}")


class _Answer(NamedTuple):
    parcel: Parcel
    found: Changes | str  # or why git has none
    revisited: dict[str, tuple[Content | None, Revisit]]  # the files that it may have taken back, as they are now


async def diff_of(board: Board, snapshot: Snapshot, *, only_turn: bool, with_sides: bool) -> SessionDiff:
    story, checkout = snapshot.story, snapshot.workspace.checkout
    if not snapshot.is_reachable:
        raise Unresponsive(f"{checkout.tree.path} cannot be read, so its diff is not known")
    since = story.prompts[-1][0] if only_turn and story.prompts else -1
    answers = []
    parts = {part.checkout.tree: part.acts for part in parts_of(checkout, (), story.acts.git)}
    for parcel in parcels_of(checkout, story):
        found: Changes | str = "no repository was found"
        revisited = {}
        try:
            if parcel.common:
                anew = with_sides or only_turn or parcel.checkout is not checkout
                asked = parcel, parts[parcel.checkout.tree], since, anew
                found = await board.read_git(parcel.common, changes_of, *asked, memos=None if anew else snapshot.memos)
                if only_turn:
                    revisited = await _revisited(board, parcel, parts[parcel.checkout.tree], since, found)
        except TimeoutError:
            raise Unresponsive("git is too slow to give this diff") from None
        except CannotTell as error:
            found = f"git cannot tell ({shown(str(error))})"
        answers.append(_Answer(parcel, found, revisited))
    return await board.compute(_assembled, snapshot, answers, since)


async def _revisited(
    board: Board, parcel: Parcel, acts: list[GitAct], since: int, found: Changes
) -> dict[str, tuple[Content | None, Revisit]]:
    wanted = await board.compute(revisits, _by_file(parcel), acts, since)
    paths = sorted(wanted.keys() - {file.path for file in found.files})[:_MAX_REVISITED]
    trees = {path: parcel.checkout.locate(wanted[path].earlier[-1].change.path)[0] for path in paths}
    contents = await board.read_git(parcel.common, contents_of, trees) if trees and parcel.common else {}
    return {path: (now, wanted[path]) for path, now in contents.items()}


def _assembled(snapshot: Snapshot, answers: list[_Answer], since: int) -> SessionDiff:
    diff, root = SessionDiff(), snapshot.workspace.checkout.tree.path
    text_of = lru_cache(maxsize=16)(snapshot.source.text_of)  # one call may edit many files
    for parcel, found, revisited in answers:
        tree, edits = parcel.checkout.tree, _by_file(parcel)
        prefix = "" if tree.path == root else f"{os.path.relpath(tree.path, root)}/"
        asked = {path: later for path, own in edits.items() if (later := [e for e in own if e.position > since])}
        if isinstance(found, Changes) and not found.files and (found.lost_commits or not tree.has_files_to_compare):
            found = "the repository has none of its work"
        if isinstance(found, str):
            if asked or any(act.position > since for act in snapshot.story.commits):
                _from_transcript(diff, {prefix + path: own for path, own in asked.items()}, text_of, found)
            continue
        undone = (taken_back(path, *revisit, text_of) for path, revisit in revisited.items())
        patches = [patch_of(one._replace(path=prefix + one.path)) for one in undone if one and one.before != one.after]
        for file in found.files:
            own, later = edits.get(file.path, []), asked.get(file.path, [])
            patches += _own_patch(diff, file, prefix, later, text_of, has_earlier=len(later) < len(own))
        diff.files += sorted(patches, key=lambda patch: patch.path)
        if patches and since < 0 and not (found.is_cut or parcel.landing.landed):
            diff.note("its edits have left its checkout", [prefix + path for path in _overwritten(edits, found)])
        _note_limits(diff, found, is_gone=not tree.git_dir)
    if not (diff.files or diff.notes) and any(edit.position > since for edit in snapshot.story.edits[-1:]):
        has_moved = snapshot.story.git.landing.landed and since < 0
        diff.notes.append(_LANDED_ELSEWHERE if has_moved else _TAKEN_BACK)
    if has_an_unread_subagent(snapshot.story, snapshot.story.edits):
        diff.notes.append(UNREAD_SUBAGENTS)
    for kind, words in OMISSIONS.items():
        diff.note(f"not printed, {words}", [file.path for file in diff.files if file.omitted == kind])
    return diff


def _by_file(parcel: Parcel) -> dict[str, list[EditAct]]:
    edits: dict[str, list[EditAct]] = {}
    for edit in parcel.edits:
        edits.setdefault(parcel.checkout.locate(edit.change.path)[1], []).append(edit)
    return edits


def _overwritten(edits: dict[str, list[EditAct]], found: Changes) -> list[str]:
    """The files in which it left lines, and which the diff lacks all the same."""
    names = {basename(file.path) for file in found.files}  # it may have moved a folder
    paths = sorted(path for path in edits if basename(path) not in names)
    return [path for path in paths if edits[path][-1].change.added and not written_by(edits[path]).is_undone]


def _own_patch(
    diff: SessionDiff, file: FilePatch, prefix: str, edits: list[EditAct], text_of: TextOf, *, has_earlier: bool
) -> list[FilePatch]:
    """Git's patch, less what an earlier turn did, or somebody else before git had the file."""
    change, path = file.change, prefix + file.path
    if change and (has_earlier or change.unseen):
        change = made_by(change, edits, text_of)
    if change and change.unseen and edits:
        diff.note("in no commit before its edits, so shown edit by edit, and may not apply", [path])
        return [*filter(None, told_patch(path, edits, text_of)[:1])]
    if change and (prefix or change is not file.change):
        return [patch_of(change._replace(path=path))] if change.before != change.after else []
    return [file._replace(path=path)]


def _note_limits(diff: SessionDiff, found: Changes, *, is_gone: bool) -> None:
    if is_gone:
        diff.source = "commits"
        diff.notes.append("its checkout is gone, so this comes from the commits")
    if found.lost_commits:
        diff.notes.append(f"{counted(found.lost_commits, 'commit')} of its own could not be found")
    if found.is_cut:
        diff.notes.append(f"only the first {MAX_FILES} files were looked at")
    diff.note("uncommitted lines that it did not write are left out", [one.path for one in found.files if one.left_out])


def _from_transcript(diff: SessionDiff, edits: dict[str, list[EditAct]], text_of: TextOf, why: str) -> None:
    diff.source = "transcript"
    diff.notes.append(f"{why}, so this comes from the transcript, edit by edit, and may not apply")
    if len(edits) > MAX_FILES:
        diff.notes.append(f"only the first {MAX_FILES} files were looked at")
    partial = []
    for path in sorted(edits)[:MAX_FILES]:
        patch, is_whole = told_patch(path, edits[path], text_of)
        if patch:
            diff.files.append(patch)
        if not is_whole:
            partial.append(path)
    diff.note("the transcript lacks the lines of some edits", partial)
