"""The two marks by which a Task is a stage of the map, and so no work of its own."""

import re

from slated.events import Todo

STAGE_MARK = "session-flow: managed stage"


def claimed_number(task: Todo) -> int | None:
    """The `[S<n>]` that its subject opens with, whoever owns it."""
    return int(found[1]) if (found := re.match(r"\[S(\d{1,6})\]", task.text)) else None


def stage_number(task: Todo) -> int | None:
    return claimed_number(task) if STAGE_MARK in map(str.strip, (task.description or "").split("\n")) else None
