"""A session as it comes in JSON, and what several commands read from it."""

from datetime import datetime
from typing import Any

Session = dict[str, Any]

# Most urgent first.
STATUS_LABELS = {
    "needs_you": "◆ Needs you",
    "finished": "✓ Finished",
    "working": "● Working",
    "idle": "○ Idle",
    "ended": "· Ended",
}


def key_of(session: Session) -> str:
    """Two hosts may have one id, as where a home folder was copied."""
    return f"{session['host']}/{session['id']}" if "host" in session else str(session["id"])


def label(session: Session) -> str:
    """The session's host, project and branch."""
    host = f"{session['host']}:" if "host" in session else ""
    return host + " ".join(filter(None, (session["project"], session["branch"])))


def urgency(session: Session) -> tuple[int, bool, float]:
    """The key that merges several hosts' lists in the order that each daemon gives its own."""
    needs = session["needs"]
    time = session["since" if needs else "last_active"]
    at = datetime.fromisoformat(time).timestamp() if time else 0
    return list(STATUS_LABELS).index(session["status"]), bool(needs and needs["closing"]), at if needs else -at
