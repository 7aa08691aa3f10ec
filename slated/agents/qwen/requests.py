"""How a request to the model ended. Only its telemetry says so: once in the chat, and now in a file beside it."""

import re
from dataclasses import replace
from typing import NamedTuple

from slated.agents.jsonl import Json, loose, number_at, object_of, seconds, text_at
from slated.base.files import read_end
from slated.base.memo import Files
from slated.events import Turn, TurnState
from slated.log import Log

_OWN_REQUEST = re.compile(r"[\w-]+########\d+|[0-9a-f]+")  # not a subagent's, nor one made on the side
_REFUSED_FOR_GOOD = re.compile(r"4(?!08|29)\d\d\b")
_LAST_BYTES = 64 << 10


class Ending(NamedTuple):
    state: TurnState
    at: float
    text: str = ""
    may_retry: bool = False  # each attempt is recorded alike, the last one too
    is_under_way: bool = False


def ending_of(event: Json, at: float) -> Ending | None:
    """What an event of its telemetry says of the turn. A request that begins opens it again."""
    is_theirs = text_at(event, "subagent_name", "subagentId")
    if is_theirs or not _OWN_REQUEST.fullmatch(text_at(event, "prompt_id", "promptId")):
        return None
    if (name := text_at(event, "event.name")).endswith(".api_error"):
        message = text_at(event, "error_message", "error", "error_type")
        state: TurnState = "interrupted" if "Abort" in text_at(event, "error_type") else "error"
        return Ending(state, at, message, not _REFUSED_FOR_GOOD.match(str(number_at(event, "status_code") or message)))
    if name == "request_lifecycle" and (outcome := event.get("outcome")) != "error":
        state = "interrupted" if outcome == "cancelled" else "open"
        return Ending(state, at, is_under_way=event.get("phase") == "started")
    return None


def awaits_model(log: Log) -> bool:
    return log.turn.state in ("open", "error") and not any(call.state == "open" for call in log.running)


def ending_beside(files: Files, chat: str, log: Log) -> Ending | None:
    """What the chat lacks: how an open turn ended, or that a message typed during the reply carries the turn on."""
    has_replied = log.turn.state == "completed"
    if not has_replied and not awaits_model(log):
        return None
    last = files.cached(_last_ending, f"{chat.removesuffix('.jsonl')}.telemetry.json")
    if last is None or last.at < log.last_active:
        return None
    return last if (last.is_under_way if has_replied else last.state != "open") else None


def ended(log: Log, _lines: int, ending: Ending) -> Log:
    """A copy, so that the log stays as its own file made it."""
    turn = Turn(ending.state, ending.text, at=ending.at, file=log.file, line=log.line)
    return replace(log, turn=turn, last_active=ending.at)


def _last_ending(files: Files, path: str) -> Ending | None:
    lines = (read_end(path, _LAST_BYTES) or b"").splitlines() if files.stamp(path) else []
    for record in map(loose, reversed(lines)):
        event = object_of(object_of(record.get("systemPayload")).get("uiEvent"))
        if ending := ending_of(event, seconds(text_at(record, "timestamp"), 0)):
            return ending
    return None
