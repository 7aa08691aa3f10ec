"""Several hosts' rows in one list. Each is asked in a thread of its own, so that none waits for another."""

import json
import queue
import threading
import time
from collections.abc import Iterator
from datetime import datetime
from typing import get_args

import msgspec

from slatectl.ask import ask, checked, note
from slatectl.connection import Failure
from slatectl.feed import TICK, Session, State, follow_host
from slated.rules.status import StatusName
from slated.terminal.style import Terminal
from slated.terminal.table import table, warning_lines
from slated.views import wire

_GRACE, _GRACE_FOR_ALL = 2.0, 60.0  # seconds for the rest, once one host has answered
_PATIENCE = 15.0


def _urgency(session: Session) -> tuple[int, bool, float]:
    needs = session["needs"]
    time = session["since" if needs else "last_active"]
    at = datetime.fromisoformat(time).timestamp() if time else 0
    return get_args(StatusName).index(session["status"]), bool(needs and needs["closing"]), at if needs else -at


def status(hosts: list[str], filters: dict[str, str], output: dict[str, str]) -> int:
    everything = filters["all"] == "1"
    answers = _ask_all(hosts, filters, _GRACE_FOR_ALL if everything else _GRACE)
    missing = [answer for answer in answers.values() if isinstance(answer, str)]
    lists = {host: answer for host, answer in answers.items() if not isinstance(answer, str)}
    sessions = sorted(({**one, "host": host} for host in lists for one in lists[host]["sessions"]), key=_urgency)
    warnings = [f"{host}: {warning}" for host in lists for warning in lists[host]["warnings"]]
    if not output:
        print(json.dumps({"sessions": sessions, "warnings": [*missing, *warnings]}))
    elif lists:
        terminal = Terminal.asked_for(int(output["width"] or 0), output["color"] == "1", time.time())
        labelled = [{**one, "project": f"{one['host']}:{one['project']}"} for one in sessions]
        rows = msgspec.convert(labelled, list[wire.Session])
        lines = table(rows, terminal, fold=not everything and not filters["status"]) if rows else ["No sessions."]
        print(*lines, *warning_lines(warnings, terminal), sep="\n")
    for problem in missing:
        note(problem)
    return 0 if not missing else 1 if lists else 2


def _ask_all(hosts: list[str], filters: dict[str, str], grace: float) -> dict[str, Session | str]:
    """Each host's list, or what went wrong."""
    arrivals: queue.Queue[tuple[str, Session | str]] = queue.Queue()

    def work(host: str) -> None:
        try:
            arrivals.put((host, json.loads(checked(ask("/v1/sessions", filters, hint=False, host=host)))))
        except Failure as failure:
            arrivals.put((host, f"{host}: {str(failure).removeprefix(f'{host}: ')}"))

    for host in hosts:
        threading.Thread(target=work, args=(host,), daemon=True).start()
    answers: dict[str, Session | str] = {host: f"{host}: slow to answer, so left out" for host in hosts}
    deadline = time.monotonic() + max(_PATIENCE, grace)
    for _ in hosts:
        try:
            host, answer = arrivals.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            break
        answers[host] = answer
        deadline = deadline if isinstance(answer, str) else min(deadline, time.monotonic() + grace)
    return answers


def follow(hosts: list[str], filters: dict[str, str]) -> Iterator[State]:
    arrivals: queue.Queue[tuple[str, State]] = queue.Queue()

    def work(host: str) -> None:
        last = None
        try:
            for state in follow_host(host, filters):
                if state is not last:
                    arrivals.put((host, last := state))
        except Failure as failure:
            arrivals.put((host, State(problems=[f"{host}: {failure}"])))

    for host in hosts:
        threading.Thread(target=work, args=(host,), daemon=True).start()
    states = {host: State(problems=[f"{host}: connecting"]) for host in hosts}
    merged = _merged(states)
    while True:
        yield merged
        try:
            states.update([arrivals.get(timeout=TICK)])
        except queue.Empty:
            continue
        merged = _merged(states)


def _merged(states: dict[str, State]) -> State:
    sessions = [
        {**session, "host": host, "stale": not state.connected}
        for host, state in states.items()
        for session in state.sessions.values()
    ]
    return State(
        any(state.connected for state in states.values()),
        {f"{one['host']}/{one['id']}": one for one in sorted(sessions, key=_urgency)},
        [warning for state in states.values() for warning in state.warnings],
        [problem for state in states.values() for problem in state.problems],
    )
