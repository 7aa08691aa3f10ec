"""`slatectl wait`: return when a session reaches a state, or no longer can."""

import json
import math
import time
from argparse import ArgumentParser, Namespace

from slatectl import HostDown, note
from slatectl.arguments import add_id, add_json, add_words, seconds, session_request
from slatectl.session import Session
from slatectl.transport import PATIENCE, Client, Reply, session_route

TIMED_OUT = 124  # as with timeout(1)
_CONDITIONS = ("needs-you", "finished", "landed", "ended")
_PAUSE, _REMOTE_PAUSE = 0.25, 3.0
_TIME_TO_APPEAR = 5.0  # seconds, for a session that a script has only just started
_TIME_TO_LOG_IN = 10.0


def _holds(condition: str, session: Session) -> bool:
    if condition == "finished":
        return bool(session["status"] == "finished" or session["outcome"] == "completed")
    return _has_landed(session) if condition == "landed" else session["status"] == condition.replace("-", "_")


def _has_landed(session: Session) -> bool:
    """The local default branch is not the last stop for work whose push was rejected, or that awaits a merge."""
    flow, review = session["flow"], session.get("review") or {}
    is_held_up = flow["landed_on"] == "local" and review.get("delivery") in ("committed", "pushed")
    return bool(flow["landed"]) and not is_held_up


def _ruled_out(condition: str, session: Session) -> str | None:
    if session["status"] != "ended":
        return None
    if condition != "landed":
        return f"it has ended ({session['outcome'] or 'nothing was asked'})"
    if session["flow"]["landed"] is None:
        return f"it has ended, and landing cannot be told: {session['details']['landing']}"
    return None if session["flow"]["has_work"] else "it has ended with nothing to land"


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_id(parser)
    add_words(parser, "--until", _CONDITIONS, "any of", required=True)
    parser.add_argument("--timeout", type=seconds, help="give up after this long, such as 90s or 10m")


def run(options: Namespace, client: Client) -> int:
    request, conditions = session_request(client, options.id), options.until
    deadline = time.monotonic() + (math.inf if options.timeout is None else options.timeout)
    session = _first_sight(client, request, deadline)
    outage, told = "", None
    while True:
        reasons = [_ruled_out(condition, session) for condition in conditions]
        reached = [condition for condition in conditions if _holds(condition, session)]
        if session["needs"] and not reached and session["now"] != told:
            note(f"meanwhile it needs you: {(told := session['now'])}")
        if reached or all(reasons) or time.monotonic() >= deadline:
            break
        time.sleep(_REMOTE_PAUSE if client.is_remote else _PAUSE)
        try:
            session, outage = _ask(client, (session_route(session["id"]), {}), deadline).json(), ""
        except HostDown as down:  # the link may come back
            if not outage:
                note(f"{down}; still waiting")
            outage = f", as last heard from {client.host}"
    if options.json or reached:
        print(json.dumps(session) if options.json else reached[0])
    if reached:
        return 0
    note(reasons[0] or "" if all(reasons) else f"timed out at {session['header']}{outage}")
    return 1 if all(reasons) else TIMED_OUT


def _first_sight(client: Client, request: tuple[str, dict[str, str]], deadline: float) -> Session:
    until = min(deadline, time.monotonic() + _TIME_TO_APPEAR)
    while (reply := _ask(client, request, deadline)).status == 404 and time.monotonic() < until:
        time.sleep(_PAUSE)
    return reply.json()


def _ask(client: Client, request: tuple[str, dict[str, str]], deadline: float) -> Reply:
    """A login that hangs must not keep it long past its deadline."""
    left = max(deadline - time.monotonic(), _TIME_TO_LOG_IN) if client.is_remote else PATIENCE
    return client.ask(*request, hint=False, patience=min(left, PATIENCE))
