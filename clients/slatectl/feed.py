"""Keep the list of sessions from the daemon's event stream, connecting again whenever it ends."""

import json
import queue
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from slatectl import Failure, HostDown, NoDaemon
from slatectl.session import Session, key_of, urgency
from slatectl.transport import Client, Reply, parse_reply

_TICK = 0.5
_SILENCE = 45.0  # three heartbeats
_RETRY, _LONGEST_RETRY = 1.0, 30.0


@dataclass(frozen=True)
class State:
    """The list as it was last heard. While it is not `connected`, it is stale."""

    connected: bool = False
    sessions: dict[str, Session] = field(default_factory=dict)  # by id, most urgent first
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each host that is down, and why


def follow(clients: list[Client], filters: dict[str, str]) -> Iterator[State]:
    """Each new state of the list, and between them the same one again, so that the caller's timers can run."""
    return _follow_one(clients[0], filters) if len(clients) == 1 else _follow_several(clients, filters)


def has_stream(client: Client, filters: dict[str, str]) -> bool:
    """Whether a daemon is there to send events."""
    try:
        return next(_events(client, filters, _SILENCE), None) is not None
    except NoDaemon:
        return False


def _follow_one(client: Client, filters: dict[str, str]) -> Iterator[State]:
    state, pause = State(), _RETRY
    while True:
        problem = f"{client.host}: the link was cut" if client.is_remote else f"{client.host}: no daemon answers"
        try:
            for name, data in _events(client, filters):
                if name == "snapshot":
                    state = State(True, {one["id"]: one for one in data["sessions"]}, data["warnings"])
                    pause = _RETRY
                elif name == "changes":
                    known = state.sessions | {one["id"]: one for one in data["changed"]}
                    state = State(True, {key: known[key] for key in data["order"] if key in known}, data["warnings"])
                yield state
        except HostDown as down:
            problem = str(down)
        except (NoDaemon, OSError):
            pass
        if state.problems != [problem]:
            state = State(False, state.sessions, state.warnings, [problem])
        yield state
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_RETRY) if client.is_remote else _RETRY  # or sshd may ban this address


def _decoded(client: Client, message: bytes) -> tuple[str, Any]:
    head, _, data = message.partition(b"\ndata: ")
    name = head.removeprefix(b"event: ").decode(errors="replace")
    if not client.is_remote:
        return name, json.loads(data)
    from slatectl.transport.untrusted import checked_event

    return name, checked_event(client.host, name, data)


def _events(client: Client, filters: dict[str, str], tick: float = _TICK) -> Iterator[tuple[str, Any]]:
    channel = client.send("/v1/events", filters, tick)
    held, heard = bytearray(), time.monotonic()
    reply: Reply | None = None
    try:
        while time.monotonic() < heard + _SILENCE:
            try:
                chunk = channel.recv(1 << 18)
            except TimeoutError:
                yield "tick", None
                continue
            if not chunk:
                break
            held, heard = held + chunk, time.monotonic()
            client.check_size(held)
            if reply is None and b"\r\n\r\n" in held:
                reply = parse_reply(bytes(held))
                held = bytearray(reply.body)
            if reply and reply.status == 200:
                *messages, held = held.split(b"\n\n")
                yield from (_decoded(client, bytes(message)) for message in messages)
    finally:
        channel.close()
    if reply and reply.status == 503:
        raise HostDown(f"{client.host}: the daemon has too many clients")
    if reply and 400 <= reply.status < 500:
        client.ask_daemon("/v1/sessions", filters, _SILENCE).checked()  # which is refused in the same words


def _follow_several(clients: list[Client], filters: dict[str, str]) -> Iterator[State]:
    """Several hosts' lists as one. Each has a thread of its own, so that none waits for another."""
    arrivals: queue.Queue[tuple[str, State]] = queue.Queue()

    def work(client: Client) -> None:
        last = None
        try:
            for state in _follow_one(client, filters):
                if state is not last and (state.connected or state.problems):  # or it is still connecting
                    arrivals.put((client.host, last := state))
        except Failure as failure:
            arrivals.put((client.host, State(problems=[f"{client.host}: {failure}"])))

    for client in clients:
        threading.Thread(target=work, args=(client,), daemon=True).start()
    states = {client.host: State(problems=[f"{client.host}: connecting"]) for client in clients}
    merged = _merged(states)
    while True:
        yield merged
        try:
            states.update([arrivals.get(timeout=_TICK)])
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
        {key_of(one): one for one in sorted(sessions, key=urgency)},
        [warning for state in states.values() for warning in state.warnings],
        [problem for state in states.values() for problem in state.problems],
    )
