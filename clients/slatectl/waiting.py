"""`slatectl wait`: return when a session reaches a state, or no longer can."""

import contextlib
import json
import math
import time

from slatectl.ask import ask, checked, note
from slatectl.connection import HostDown, remote_host
from slatectl.feed import Session

TIMED_OUT = 124  # as with timeout(1)
_PAUSE, _REMOTE_PAUSE = 0.25, 3.0
_TIME_TO_APPEAR = 5.0  # seconds, for a session that a script has only just started


def holds(condition: str, session: Session) -> bool:
    if condition == "finished":
        return bool(session["status"] == "finished" or session["outcome"] == "completed")
    return bool(
        session["flow"]["landed"] if condition == "landed" else session["status"] == condition.replace("-", "_")
    )


def _ruled_out(condition: str, session: Session) -> str | None:
    if session["status"] != "ended":
        return None
    if condition != "landed":
        return f"it has ended ({session['outcome'] or 'nothing was asked'})"
    if session["flow"]["landed"] is None:
        return f"it has ended, and landing cannot be told: {session['details']['landing']}"
    return None if session["flow"]["has_work"] else "it has ended with nothing to land"


def wait(request: tuple[str, dict[str, str]], conditions: list[str], timeout: float | None, *, as_json: bool) -> int:
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    session = _first_sight(request, min(deadline, time.monotonic() + _TIME_TO_APPEAR))
    while True:
        reasons = [_ruled_out(condition, session) for condition in conditions]
        reached = [condition for condition in conditions if holds(condition, session)]
        if reached or all(reasons) or time.monotonic() >= deadline:
            break
        time.sleep(_REMOTE_PAUSE if remote_host() else _PAUSE)
        with contextlib.suppress(HostDown):  # the link may come back
            session = json.loads(checked(ask(f"/v1/sessions/{session['id']}", {}, hint=False)))
    if as_json or reached:
        print(json.dumps(session) if as_json else reached[0])
    if reached:
        return 0
    note(reasons[0] or "" if all(reasons) else f"timed out at {session['header']}")
    return 1 if all(reasons) else TIMED_OUT


def _first_sight(request: tuple[str, dict[str, str]], deadline: float) -> Session:
    while (reply := ask(*request, hint=False)).status == 404 and time.monotonic() < deadline:
        time.sleep(_PAUSE)
    session: Session = json.loads(checked(reply))
    return session
