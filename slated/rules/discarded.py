"""Failures of code that is gone: an attempt that was given up, or a fault put in to see a test catch it."""

import math
import re
from collections.abc import Sequence

from slated.base.paths import basename, is_temporary
from slated.events import Prompt
from slated.prose.prompts import only_drops_the_last
from slated.rules.acts import Acts, EditAct, GitAct, after, between, by_path, last_before
from slated.rules.landing.work import Written
from slated.rules.restoring import backed_up_at, is_a_backup, restores_among, shift_in, staged_at, takes_back
from slated.shell.restores import Shift

_MOST_REVERSED = 20  # edits that are taken back by hand
_SCRATCH_NAME = re.compile(
    r"(?<![a-z])(?:scratch|throwaway)(?![a-z])|^(?:test_)?_?(?:probe|repro|te?mp)\d*(?:_test)?\."
)


def were_discarded(edits: list[EditAct], acts: Acts, since: int, failed_at: int) -> bool:
    """Whether the code changed between two positions, and all of that has been taken back after the second."""
    tried, later = between(edits, since, failed_at), after(edits, failed_at)[:_MOST_REVERSED]
    if not tried:  # between a backup and its return, git may have set the file back
        came_back = any(since < (backed_up_at(acts, edit) or 0) < failed_at for edit in later)
        return came_back and not _brings_work_in(acts, since, failed_at)
    restores = _restores(acts, tried[0].position, failed_at)
    if not (restores or (later and len(tried) <= _MOST_REVERSED)):
        return False
    if _brings_work_in(acts, since, failed_at):
        return False
    later_by_path = by_path(later)

    def is_restored(edit: EditAct) -> bool:
        path = edit.change.path
        if any(takes_back(*one, edit) and staged_at(acts, *one, path) < edit.position for one in restores):
            return True
        backups = (backed_up_at(acts, one) for one in later_by_path.get(path, ()))
        return any(made is not None and made <= edit.position for made in backups)

    def is_gone(path: str, own: list[EditAct]) -> bool:
        return is_restored(own[0]) or _are_reversed(own, later_by_path.get(path, ())) or _is_spare(acts, own)

    # A restore that takes some of what had passed leaves code that no check has seen, unless it takes all of that.
    if any(map(is_restored, passed := between(edits, _surely_uncommitted_from(acts, failed_at), since))):
        tried = passed + tried
    return all(is_gone(path, own) for path, own in by_path(tried).items())


def were_dropped(edits: list[EditAct], acts: Acts, since: int, failed_at: int, dropped_from: int) -> bool:
    """Whether the code changed between two positions, and only by edits that the person has since thrown away."""
    if any(edit.change.how == "delete" for edit in after(edits, failed_at)):
        return False  # it may have removed a test because that failed
    tried = between(edits, since, failed_at)
    return bool(tried) and tried[0].position >= dropped_from and not _brings_work_in(acts, since, failed_at)


def was_called_off(edits: list[EditAct], acts: Acts, failed_at: int) -> bool:
    """Whether its checks all followed one turn's edits, and the person then asked for nothing but to undo those.

    Any other return may be from a failure that was there before, and that the session was to fix.
    """
    began, following = last_before(acts.prompts, failed_at), after(acts.prompts, failed_at)[:2]
    if not (began and following and edits and began.position < edits[0].position < acts.attempts[0].position):
        return False
    asked, *later = following
    has_gone_on = between(edits, failed_at, asked.position) or (later and after(edits, later[0].position))
    return not has_gone_on and isinstance(asked.event, Prompt) and only_drops_the_last(asked.event.text)


def were_scratch(acts: Acts, since: int, failed_at: int) -> bool:
    """Whether all that changed between two positions is files that are named as scratch, and removed or in /tmp.

    A test of any other name may have been removed because it failed.
    """

    def is_scratch(own: list[EditAct]) -> bool:
        path = own[0].change.path
        is_gone = own[-1].change.how == "delete" or is_temporary(path)
        return own[0].position > since and is_gone and bool(_SCRATCH_NAME.search(basename(path)))

    tried, every = by_path(between(acts.edits, since, failed_at)), by_path(acts.edits)
    return (
        bool(tried) and all(is_scratch(every[path]) for path in tried) and not _brings_work_in(acts, since, failed_at)
    )


def _brings_work_in(acts: Acts, since: int, until: int) -> bool:
    """A fault may have come with that."""
    return any((shift := shift_in(act)) and shift.kind == "bring" for act in between(acts.git, since, until))


def _surely_uncommitted_from(acts: Acts, position: int) -> int:
    """Between turns, the person may have committed."""
    prompt = last_before(acts.prompts, position)
    start = prompt.position if prompt else 0
    return max([start, *(act.position for act in between(acts.git, start, position) if act.action.verb == "commit")])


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


def _is_spare(acts: Acts, own: list[EditAct]) -> bool:
    """Whether a file is only the copy that another was later restored from."""
    if len(own) > 1 or not is_a_backup(acts, own[0]):
        return False
    return any(save.path == own[0].change.path for save in after(acts.saves, own[0].position))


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
