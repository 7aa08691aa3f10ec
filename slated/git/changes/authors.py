"""Whether a file that is new to git was made by the session, or only edited by it."""

from collections.abc import Sequence

from slated.base.changes import bare_lines, count_lines, unpack_lines
from slated.events import Command, Edit, Event
from slated.rules.acts import EditAct


def is_anothers(edits: Sequence[EditAct], content: bytes) -> bool:
    if not edits or any(edit.change.how != "edit" or _may_move(edit.event) for edit in edits):
        return False
    first = edits[0]
    if isinstance(first.event, Edit) and first.event.may_be_of_generated:
        return False
    if first.change.removed or first.change.context:
        return True
    if not isinstance(first.event, Command):
        return False
    opening = count_lines(next(bare_lines(content), b"")).keys()  # `>>` tells of no other line
    return bool(opening) and all(opening.isdisjoint(unpack_lines(edit.change.added or b"")) for edit in edits)


def _may_move(event: Event) -> bool:
    if isinstance(event, Command):
        return any(change.how == "delete" for _, change in event.script.changes)
    return isinstance(event, Edit) and any(change.how == "delete" for change in event.changes)
