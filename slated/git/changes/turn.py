"""The last turn's part of a diff. Git never saw the files between two turns, so that rests on the transcript."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from slated.base.paths import folders_above
from slated.facts import Tree
from slated.git.changes.content import committed, on_disk
from slated.git.changes.patch import Content, FileChange
from slated.git.changes.told import replayed, unwound
from slated.git.reader import Reader
from slated.rules.acts import EditAct, GitAct
from slated.rules.restoring import covers, shift_in
from slated.rules.review.texts import TextOf


class Revisit(NamedTuple):
    """A file of an earlier turn that this one edited, removed or restored, which may leave git nothing to show."""

    earlier: list[EditAct]  # since it was last removed or restored
    later: list[EditAct] | None  # None where a command took it away or restored it
    committed_at: int  # the position of the last commit before the turn
    was_removed: bool  # by this turn


def revisits(edits: Mapping[str, list[EditAct]], acts: Sequence[GitAct], since: int) -> dict[str, Revisit]:
    """By path, for the turn after the position `since`."""
    restores = [(act, shift) for act in acts if (shift := shift_in(act)) and shift.kind in ("restore", "either")]
    removals = {
        path: at for path, own in edits.items() if (at := [e.position for e in own if e.change.how == "delete"])
    }
    patterns = [path for path in removals if "*" in path]
    committed_at = max((act.position for act in acts if act.surely_committed and act.position <= since), default=-1)
    found = {}
    for path, own in edits.items():
        names = (path, *folders_above(path))
        names += tuple(one for one in patterns if any(_fits(name, one) for name in names))
        ends = [at for name in names for at in removals.get(name, ())]
        was_removed = any(at > since for at in ends)
        ends += [act.position for act, shift in restores if covers(act, shift, own[0].change.path)]
        start, is_ended = max((at for at in ends if at <= since), default=-1), any(at > since for at in ends)
        earlier, later = [e for e in own if start < e.position <= since], [e for e in own if e.position > since]
        if earlier and (later or is_ended) and "*" not in path:
            found[path] = Revisit(earlier, None if is_ended else later, committed_at, was_removed)
    return found


def _fits(path: str, pattern: str) -> bool:
    return path.count("/") == pattern.count("/") and fnmatchcase(path, pattern)


def contents_of(git: Reader, files: Mapping[str, Tree]) -> dict[str, Content | None]:
    """As they are now, by path."""
    return {
        path: on_disk(git, tree, path, committed(git, git.head(tree), path))
        for path, tree in files.items()
        if tree.git_dir
    }


def taken_back(path: str, now: Content | None, revisit: Revisit, text_of: TextOf) -> FileChange | None:
    """The turn's change to a file of which git shows none. None where it made none, or that cannot be told."""
    earlier, later, committed_at, was_removed = revisit
    if now is None and not was_removed:
        return None  # a restore deletes no untracked file, so somebody else did
    if now is None:
        data = replayed(None, earlier, text_of)
        return FileChange(path, Content(b"", omitted="unknown") if data is None else Content(data), None)
    if now.omitted:
        return None
    if later and (data := unwound(now.data, later, text_of)) is not None:
        return FileChange(path, now._replace(data=data), now)
    for lost in filter(None, ([edit for edit in earlier if edit.position > committed_at], earlier)):
        if unwound(now.data, lost, text_of) is not None:
            break  # they are still there
        if (data := replayed(now.data, lost, text_of)) is not None:
            return FileChange(path, now._replace(data=data), now)
    return None
