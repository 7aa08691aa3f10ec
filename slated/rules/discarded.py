"""Failures of code that is gone: an attempt that was given up, or a fault put in to see a test catch it."""

import math
from collections.abc import Sequence

from slated.rules.acts import Acts, EditAct, GitAct, after, between, by_path
from slated.rules.baselines import restores_among, shift_in, takes_back
from slated.rules.landing.work import Written
from slated.shell.restores import Shift

_MOST_REVERSED = 20  # edits that are taken back by hand


def were_discarded(edits: list[EditAct], acts: Acts, since: int, failed_at: int) -> bool:
    """Whether there were edits between two positions, and each has been taken back after the second."""
    if not (tried := between(edits, since, failed_at)):
        return False
    restores, later = _restores(acts, tried[0].position, failed_at), after(edits, failed_at)[:_MOST_REVERSED]
    if not (restores or (later and len(tried) <= _MOST_REVERSED)):
        return False
    if any((shift := shift_in(act)) and shift.kind == "bring" for act in between(acts.git, since, failed_at)):
        return False  # the fault may have come with that
    tried_by_path, later_by_path = by_path(tried), by_path(later)
    return all(
        any(takes_back(*restore, own[0]) for restore in restores) or _are_reversed(own, later_by_path.get(path, ()))
        for path, own in tried_by_path.items()
    )


def _restores(acts: Acts, first_edit: int, failed_at: int) -> list[tuple[GitAct, Shift]]:
    """Those that set files back to the last commit, as long as that is from before the edits."""
    committed_at = next((act.position for act in after(acts.git, first_edit) if act.action.verb == "commit"), math.inf)
    if not restores_among(between(acts.git, failed_at, committed_at)):
        return []
    lasting = restores_among(after(acts.git, failed_at))
    return [
        (act, shift)
        for act, shift in lasting
        if act.position < committed_at and (shift.kind == "either" or not shift.ref)
    ]


def _are_reversed(tried: list[EditAct], later: Sequence[EditAct]) -> bool:
    """By later edits to the file, whatever it has done to it since then."""
    written = Written()
    for edit in tried if later else ():
        written.step(edit)
    if written.is_undone or tried[0].change.how != "edit":  # lines are known blind to white space and order
        return False
    for edit in later:
        if edit.change.how != "edit":
            break
        written.step(edit)
        if written.is_undone:
            return True
    return False
