"""A row as the rules' story."""

import re
from dataclasses import replace

from slated.agents import processes
from slated.api.query import Query
from slated.engine.snapshot import Snapshot
from slated.events import Command
from slated.rules.story import Story
from slated.views import present

_ASKS = re.compile(r"\bslatectl (?:audit|map|crumb|thread)\b")


def story_of(row: Snapshot, query: Query | None = None) -> Story:
    return replace(row.story, asked_by_itself=True) if query is not None and _asks_of_itself(row, query) else row.story


def _asks_of_itself(row: Snapshot, query: Query) -> bool:
    """Its own open call shows it. The transcript can lag, so the asker's process or environment does too."""
    situation = row.story.situation
    calls = [call for call in situation.running if isinstance(call, Command) and call not in situation.status.held]
    if any(_ASKS.search(call.text) for call in calls):
        return True
    if hints := query.text("hint"):
        return row.id in hints.split(",")
    return bool(query.text("pid")) and present.session(row).pid in processes.ancestors(query.number("pid", 0))
