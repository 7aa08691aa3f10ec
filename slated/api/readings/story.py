"""A row as the rules' story."""

import re

from slated.agents import processes
from slated.api.query import Query
from slated.engine.row import Row
from slated.events import Command
from slated.rules.story import Story

_ASKS = re.compile(r"\bslatectl (?:audit|map|crumb|thread)\b")


def story_of(row: Row, query: Query | None = None) -> Story:
    reading, work = row.reading, row.reading.work
    return Story(
        reading.conversation,
        reading.situation,
        work.acts,
        work.edits,
        work.checks,
        work.git,
        reading.goal,
        reading.branch,
        tuple(filter(None, (work.workspace.brief, reading.plan))),
        asked_by_itself=query is not None and _asks_of_itself(row, query),
    )


def _asks_of_itself(row: Row, query: Query) -> bool:
    """Its own open call shows it. The transcript can lag, so the asker's process or environment does too."""
    situation = row.reading.situation
    calls = [call for call in situation.running if isinstance(call, Command) and call not in situation.status.held]
    if any(_ASKS.search(call.text) for call in calls):
        return True
    if hints := query.text("hint"):
        return row.view.id in hints.split(",")
    return bool(query.text("pid")) and row.view.pid in processes.ancestors(query.number("pid", 0))
