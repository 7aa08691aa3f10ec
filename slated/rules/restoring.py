"""Which edits a restore takes back: those made since the commit, the `git add` or the copy that it restores from."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from slated.base.paths import absolute, basename, inside
from slated.rules.acts import Acts, EditAct, GitAct, SaveAct, between
from slated.shell.restores import Shift, shift_of

_LOOKED_AT = 50  # of the saves before a restore


def shift_in(act: GitAct) -> Shift | None:
    if act.folder is None or act.verdict.result == "failed":
        return None
    return shift_of(act.words)


def covers(act: GitAct, shift: Shift, path: str) -> bool:
    """Whether a stash or a restore takes in a file."""
    return not shift.paths or any(_names(absolute(word, act.folder or "/"), path) for word in shift.paths)


def _names(pathspec: str, path: str) -> bool:
    return inside(path, pathspec) or fnmatchcase(path, pathspec)


def restores_among(acts: Sequence[GitAct]) -> list[tuple[GitAct, Shift]]:
    """The commands that may have set files back. A stash is one until it is brought back."""
    found: list[tuple[GitAct, Shift]] = []
    for act in acts:
        if (shift := shift_in(act)) and shift.kind == "unstash":
            found = [one for one in found if one[1].kind != "stash"]
        elif shift and shift.kind in ("restore", "either", "stash"):
            found.append((act, shift))
    return found


def takes_back(act: GitAct, shift: Shift, first: EditAct) -> bool:
    """Whether a file's edits, from the `first` on, are gone. Git leaves a new file, and refuses one that is named."""
    if first.change.how == "replace":
        return any(absolute(word, act.folder or "/") == first.change.path for word in shift.paths)
    return covers(act, shift, first.change.path)


def staged_at(acts: Acts, restore: GitAct, shift: Shift, path: str) -> int:
    """The position of the `git add` whose version of a file a restore brings back, or -1."""
    saves = _saves_before(acts, restore.position) if shift.from_index else ()
    return next((one.position for one in saves if one.copy is None and (not one.path or _names(one.path, path))), -1)


def backed_up_at(acts: Acts, edit: EditAct) -> int | None:
    """Where an edit puts a copy of the file back, the position at which that copy was made."""
    path, own = edit.change.path, between(acts.saves, edit.position, edit.position + 1)
    if not own or own[0].copy != path:
        return None
    copy = own[0].path
    for save in _saves_before(acts, edit.position):
        if copy in (save.copy, f"{save.copy}/{basename(save.path)}"):
            is_intact = all(one.change.path != copy for one in between(acts.edits, save.position + 1, edit.position))
            return save.position if save.path == path and is_intact else None
    return None


def is_a_backup(acts: Acts, edit: EditAct) -> bool:
    """Whether it only made a copy of a file."""
    return any(save.copy == edit.change.path for save in between(acts.saves, edit.position, edit.position + 1))


def _saves_before(acts: Acts, position: int) -> list[SaveAct]:
    """The latest first."""
    return between(acts.saves, 0, position)[: -_LOOKED_AT - 1 : -1]
