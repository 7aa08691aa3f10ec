"""Which code differs from what a check saw."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from slated.base.fold import fold
from slated.events import Event
from slated.rules.acts import EditAct, GitAct, after, position_of
from slated.rules.baselines import covers, shift_in
from slated.rules.landing.work import Written
from slated.rules.story import Story


@dataclass(frozen=True, slots=True)
class Untested:
    path: str
    position: int  # of its last change
    event: Event


class CodeChanges:
    """A session's changes to code, file by file: its edits, and what it had git restore."""

    def __init__(self, story: Story, never_tracked: Collection[str]) -> None:
        """`never_tracked` are the paths that it removed and git did not have."""
        self._never_tracked = never_tracked
        self._commits = [
            act for act in story.acts.git if act.action.verb == "commit" and act.verdict.result != "failed"
        ]
        self._edits: dict[str, list[EditAct]] = {}
        for edit in story.code_edits:
            self._edits.setdefault(edit.change.path, []).append(edit)
        shifts = ((act, shift_in(act)) for act in story.acts.git)
        self._restores = [act for act, shift in shifts if shift and shift.kind in ("restore", "either")]
        self._since: dict[int, list[Untested]] = {}

    def __bool__(self) -> bool:
        return bool(self._edits)

    def since(self, position: int) -> list[Untested]:
        """The files that now differ from what they were at a position, the most recently changed last."""
        if position not in self._since:
            self._since[position] = sorted(self._changed(position), key=position_of)
        return self._since[position]

    def _changed(self, position: int) -> Iterator[Untested]:
        restores = after(self._restores, position)
        for path, edits in self._edits.items():
            later = after(edits, position)
            restore = next((act for act in reversed(restores) if _restores(act, path)), None)
            if restore and self._undoes_only(restore, edits, position):
                later, restore = after(later, restore.position), None
            if restore or (later and not self._comes_to_nothing(path, later)):
                last = max([*later[-1:], *filter(None, [restore])], key=position_of)
                yield Untested(path, last.position, last.event)

    def _undoes_only(self, restore: GitAct, edits: list[EditAct], position: int) -> bool:
        """Whether a restore brought a file back to what it was at a position: as committed, both then and now."""
        shift = shift_in(restore)
        commit = max((act.position for act in self._commits if act.position < restore.position), default=-1)
        early, late = sorted((commit, position))
        if shift and shift.kind == "restore" and shift.ref:
            return False
        return not any(early < edit.position < late for edit in edits)

    def _comes_to_nothing(self, path: str, edits: list[EditAct]) -> bool:
        if edits[-1].change.how == "delete":
            return path in self._never_tracked
        # Lines are known blind to white space and order, so one edit that seems to change nothing may still do so.
        each_shows = all(
            edit.change.how == "edit" and not fold(Written, [edit], (), None).state.is_undone for edit in edits
        )
        return each_shows and fold(Written, edits, (), None).state.is_undone


def _restores(act: GitAct, path: str) -> bool:
    shift = shift_in(act)
    return shift is not None and covers(act, shift, path)
