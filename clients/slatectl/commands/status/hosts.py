"""Several hosts' rows in one list. Each is asked in a thread of its own, so that none waits for another."""

import json
import queue
import threading
import time

import msgspec

from slatectl import Failure, note
from slatectl.session import Session, urgency
from slatectl.transport import Client
from slated.terminal.style import Terminal
from slated.terminal.table import table, warning_lines
from slated.views import wire

_GRACE, _GRACE_FOR_ALL = 2.0, 60.0  # seconds for the rest, once one host has answered
_PATIENCE = 15.0


def print_merged(clients: list[Client], filters: dict[str, str], output: dict[str, str]) -> int:
    everything = filters["all"] == "1"
    answers = _ask_all(clients, filters, _GRACE_FOR_ALL if everything else _GRACE)
    missing = [answer for answer in answers.values() if isinstance(answer, str)]
    lists = {host: answer for host, answer in answers.items() if not isinstance(answer, str)}
    sessions = sorted(({**one, "host": host} for host in lists for one in lists[host]["sessions"]), key=urgency)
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


def _ask_all(clients: list[Client], filters: dict[str, str], grace: float) -> dict[str, Session | str]:
    """Each host's list, or what went wrong."""
    arrivals: queue.Queue[tuple[str, Session | str]] = queue.Queue()

    def work(client: Client) -> None:
        host = client.host
        try:
            arrivals.put((host, client.ask("/v1/sessions", filters, hint=False).json()))
        except Failure as failure:
            arrivals.put((host, f"{host}: {str(failure).removeprefix(f'{host}: ')}"))

    for client in clients:
        threading.Thread(target=work, args=(client,), daemon=True).start()
    answers: dict[str, Session | str] = {one.host: f"{one.host}: slow to answer, so left out" for one in clients}
    deadline = time.monotonic() + max(_PATIENCE, grace)
    for _ in clients:
        try:
            host, answer = arrivals.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            break
        answers[host] = answer
        deadline = deadline if isinstance(answer, str) else min(deadline, time.monotonic() + grace)
    return answers
