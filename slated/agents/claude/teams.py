"""Agent teams: what teammates send, and what the registry gets wrong about their lead."""

import re
from collections.abc import Iterator
from dataclasses import replace

from slated.agents.jsonl import loose, text_at
from slated.events import CallState
from slated.log import Liveness, Log

OPENINGS = ("<teammate-message", "Another Claude session sent a message:")

_SENDER = re.compile(r'teammate_id="([^"]*)"')


def messages(text: str) -> Iterator[tuple[str, str]]:
    """Each one's sender and body."""
    for message in text.split("<teammate-message")[1:]:
        attributes, _, body = message.partition("</teammate-message>")[0].partition(">\n")
        sender = _SENDER.search(attributes)
        yield sender[1] if sender else "", body.strip()


def task_in(text: str) -> str:
    """What a teammate is asked to do: in words, or as a task from the team's list."""
    bodies = ((body, loose(body.encode(errors="replace"))) for _, body in messages(text))
    return "\n".join(
        f"{text_at(task, 'subject')}\n{text_at(task, 'description')}" if text_at(task, "subject") else body
        for body, task in bodies
    )


def reports(text: str) -> Iterator[tuple[str, CallState]]:
    """The teammates that say they have stopped working, and how."""
    for sender, body in messages(text):
        notice = loose(body.encode(errors="replace"))
        if text_at(notice, "type") == "idle_notification":
            yield sender, "stopped" if text_at(notice, "idleReason") in ("interrupted", "failed") else "ok"
        elif text_at(notice, "type") == "shutdown_approved":
            yield sender, "ok"


def as_lead(liveness: Liveness, log: Log) -> Liveness:
    """A teammate in a pane is another process, so the lead's entry says nothing of its work.

    The entry stays `busy` for as long as the pane is open, even after the teammate has reported.
    """
    in_panes = [call for call in log.delegations if "@" in call.agent_id] if liveness.alive else []
    if any(call.state == "background" for call in in_panes):
        return replace(liveness, nothing_in_background=False)
    if in_panes and liveness.report == "busy" and log.turn.state != "open" and liveness.since <= log.turn.at:
        return replace(liveness, report="idle")
    return liveness
