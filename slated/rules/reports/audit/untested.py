"""Which code differs from what a check saw."""

import math
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from slated.base.paths import basename, folders_above
from slated.events import Event
from slated.facts import Delivery
from slated.rules.acts import EditAct, GitAct, after, between, by_path, position_of
from slated.rules.checks import Check
from slated.rules.code_files import is_code, language_of
from slated.rules.landing.work import written_by
from slated.rules.restoring import backed_up_at, covers, restores_among, shift_in, staged_at, takes_back
from slated.rules.story import Story
from slated.shell.restores import Shift


class Untested(Struct, frozen=True):
    path: str
    position: int  # of its last change
    event: Event


class CodeChanges:
    """A session's changes to code, file by file: its edits, and what it had git restore."""

    def __init__(self, story: Story, delivery: Delivery) -> None:
        self._story, self._delivery = story, delivery
        self._since: dict[int, list[Untested]] = {}

    def __bool__(self) -> bool:
        return self._story.has_code_edits

    @cached_property
    def _commits(self) -> list[GitAct]:
        return [act for act in self._story.acts.git if act.action.verb == "commit" and act.verdict.result != "failed"]

    @cached_property
    def _edits(self) -> dict[str, list[EditAct]]:
        return by_path(filter(is_code, self._story.edits))

    @cached_property
    def _extensions_kept(self) -> set[str]:
        return {_extension(path) for path, edits in self._edits.items() if edits[-1].change.how != "delete"}

    def since(self, position: int) -> list[Untested]:
        """The files that now differ from what they were at a position, the most recently changed last."""
        if position not in self._since:
            self._since[position] = sorted(self._changed(position), key=position_of)
        return self._since[position]

    def any_since(self, position: int) -> bool:
        return next(self._changed(position), None) is not None

    def in_other_languages(self, last_pass: Check) -> Iterator[Untested]:
        """Changes before a pass of the tests, in a language that other tests cover, and that those have not seen."""
        passes = [one for one in self._story.checks.latest_passes if one.runs_tests] if last_pass.kind.languages else []
        for language in sorted({name for one in passes for name in one.kind.languages or ()}):
            seen = max(one.position for one in passes if language in (one.kind.languages or (language,)))
            if seen < last_pass.position:
                yield from (one for one in self.since(seen) if language_of(one.path) == language)

    def _changed(self, position: int) -> Iterator[Untested]:
        restores = restores_among(after(self._story.acts.git, position))
        files = self._edits if restores else by_path(filter(is_code, after(self._story.edits, position)))
        scratch = {path: own[-1].position for path, own in files.items() if self._is_removed_scratch(path, own[-1])}
        for path, edits in files.items():
            if scratch and any(scratch.get(folder, -1) > edits[-1].position for folder in folders_above(path)):
                continue  # it went with its folder
            as_it_was = self._copied_back_at(path, after(edits, position), position)
            later = between(edits, as_it_was + 1, self._story.git.landing.dropped_from or math.inf)
            covering = (one for one in reversed(restores) if one[0].position > as_it_was and covers(*one, path))
            restore, shift = next(covering, (None, None))
            if restore and shift and self._undoes_only(restore, shift, edits, position):
                later, restore = after(later, restore.position), None
            elif shift and shift.kind == "stash":
                restore = None  # what the check saw is only put aside
            if restore or (later and not self._comes_to_nothing(path, later)):
                last = max([*later[-1:], *filter(None, [restore])], key=position_of)
                yield Untested(path, last.position, last.event)

    def _copied_back_at(self, path: str, later: list[EditAct], position: int) -> int:
        """The last edit that put back a copy of a file as it was at a position, or else that position."""
        acts = self._story.acts
        for edit in reversed(later) if acts.saves else ():
            if (made := backed_up_at(acts, edit)) is not None:
                span = sorted((made, position))
                if not (between(self._edits[path], *span) or any(map(shift_in, between(acts.git, *span)))):
                    return edit.position
        return position

    def _undoes_only(self, restore: GitAct, shift: Shift, edits: list[EditAct], position: int) -> bool:
        """Whether a restore brought a file back to what it was at a position: as saved, both then and now."""
        commit = max((act.position for act in self._commits if act.position < restore.position), default=-1)
        saved = max(commit, staged_at(self._story.acts, restore, shift, edits[0].change.path))
        is_new = edits[0].position > saved and not takes_back(restore, shift, edits[0])
        if is_new or (shift.kind == "restore" and shift.ref):
            return False
        return not between(edits, *sorted((saved, position)))

    def _is_removed_scratch(self, path: str, last: EditAct) -> bool:
        return last.change.how == "delete" and path in self._delivery.never_tracked

    def _was_scratch(self, removed: str) -> bool:
        """Where git cannot tell, a file was scratch if the session wrote it, or kept no code of its type."""
        if self._delivery.uncommitted is not None:
            return removed in self._delivery.never_tracked
        return self._edits[removed][0].change.how == "replace" or _extension(removed) not in self._extensions_kept

    def _comes_to_nothing(self, path: str, edits: list[EditAct]) -> bool:
        if edits[-1].change.how == "delete":
            return self._was_scratch(path)
        # Lines are known blind to white space and order, so one edit that seems to change nothing may still do so.
        each_shows = all(edit.change.how == "edit" and not written_by([edit]).is_undone for edit in edits)
        return each_shows and written_by(edits).is_undone


def _extension(path: str) -> str:
    """All of a name such as `.sandbox`."""
    _, dot, ending = basename(path).rpartition(".")
    return ending if dot else ""
