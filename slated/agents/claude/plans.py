"""A plan that was approved into a fresh session. The old transcript records that as a refusal."""

import os
from io import BufferedReader
from itertools import islice

from slated.agents.claude.decoder import decode_row, opening_plan
from slated.agents.folders import last_written
from slated.agents.jsonl import BadLine, seconds
from slated.base.files import open_regular
from slated.base.memo import Files
from slated.events import PlanProposal
from slated.log import Log

_SOON = 120  # seconds between the refusal and the new session's first row, which may be the earlier one
_AT_ONCE = 2  # the same, for a plan with no title to go by
_OPENING_LINES, _LONGEST_LINE = 40, 1 << 20
_WORKTREES = "--claude-worktrees-"  # in the name of a project folder


def taken_plan(files: Files, log: Log) -> PlanProposal | None:
    """The refused plan that a log ends on, if a session of its checkout, or of a worktree in it, opened on it then."""
    plan = log.last_call
    if not isinstance(plan, PlanProposal) or plan.state in ("open", "ok") or log.turn.state != "interrupted":
        return None
    if log.last_prompt and log.last_prompt.at > plan.ended:
        return None
    return plan if files.cached(_was_taken, os.path.dirname(log.file), plan.title, plan.ended) else None


def _was_taken(files: Files, folder: str, title: str, refused: float) -> bool:
    projects, name = os.path.split(folder)
    checkout = name.partition(_WORKTREES)[0]
    folders = [f"{projects}/{other}" for other in files.names(projects) if other.partition(_WORKTREES)[0] == checkout]
    for path in (f"{folder}/{name}" for folder in folders for name in files.names(folder) if name.endswith(".jsonl")):
        if last_written(path) < refused - _SOON:
            continue
        began, opened_on = files.cached(_opening, path)
        if opened_on is None:
            continue
        if (opened_on == title and abs(began - refused) <= _SOON) if title else abs(began - refused) <= _AT_ONCE:
            return True
    return False


def _opening(files: Files, path: str) -> tuple[float, str | None]:
    """When a transcript's first prompt came, and its title if it is a plan. Once written, that does not change."""
    if found := _first_prompt(path):
        return found
    files.stamp(path)  # look again once it has one
    return _first_prompt(path) or (0, None)


def _first_prompt(path: str) -> tuple[float, str | None] | None:
    try:
        with BufferedReader(open_regular(path)) as file:
            for line in islice(iter(lambda: file.readline(_LONGEST_LINE), b""), _OPENING_LINES):
                try:
                    row = decode_row(line)
                except BadLine:
                    continue
                if row.type == "user":
                    return seconds(row.timestamp, 0), opening_plan(row)
    except OSError:
        pass
    return None
