"""Keep the list of sessions from the daemon's event stream, connecting again whenever it ends."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from slatectl.ask import checked
from slatectl.connection import (
    HOSTS,
    LOCAL,
    Failure,
    HostDown,
    NoDaemon,
    Reply,
    ask_daemon,
    check_size,
    parse_reply,
    remote_host,
    send_request,
)

Session = dict[str, Any]

TICK = 0.5
_SILENCE = 45.0  # three heartbeats
_RETRY, _LONGEST_RETRY = 1.0, 30.0


@dataclass(frozen=True)
class State:
    """The last that was heard. While it is not `connected`, it is stale."""

    connected: bool = False
    sessions: dict[str, Session] = field(default_factory=dict)  # by id, most urgent first
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each host that is down, and why


def place(session: Session) -> str:
    host = f"{session['host']}:" if "host" in session else ""
    return host + " ".join(filter(None, (session["project"], session["branch"])))


def follow(filters: dict[str, str]) -> Iterator[State]:
    """Each new state, and between them the same one again, so that the caller's timers can run."""
    if len(HOSTS) < 2:
        return follow_host(remote_host() or LOCAL, filters)
    from slatectl.remote import together

    return together.follow(HOSTS, filters)


def follow_host(host: str, filters: dict[str, str]) -> Iterator[State]:
    state, pause = State(), _RETRY
    while True:
        problem = f"{host}: the link was cut" if remote_host(host) else f"{host}: no daemon answers"
        try:
            for name, data in _events(host, filters):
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
        pause = min(pause * 2, _LONGEST_RETRY) if remote_host(host) else _RETRY  # or sshd may ban this address


def _decoded(host: str, message: bytes) -> tuple[str, Any]:
    head, _, data = message.partition(b"\ndata: ")
    name = head.removeprefix(b"event: ").decode(errors="replace")
    if remote_host(host) is None:
        return name, json.loads(data)
    from slatectl.remote.checking import checked_event

    return name, checked_event(host, name, data)


def _events(host: str, filters: dict[str, str], tick: float = TICK) -> Iterator[tuple[str, Any]]:
    channel = send_request("/v1/events", filters, tick, host)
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
            check_size(held, host)
            if reply is None and b"\r\n\r\n" in held:
                reply = parse_reply(bytes(held))
                held = bytearray(reply.body)
            if reply and reply.status == 200:
                *messages, held = held.split(b"\n\n")
                yield from (_decoded(host, bytes(message)) for message in messages)
    finally:
        channel.close()
    if reply and 400 <= reply.status < 500:
        checked(ask_daemon("/v1/sessions", filters, _SILENCE, host))  # which is refused in the same words


def print_events(filters: dict[str, str]) -> int:
    """`slatectl events`."""

    def say(event: str, **fields: object) -> None:
        print(json.dumps({"event": event, **fields}), flush=True)

    try:
        next(_events(remote_host() or LOCAL, filters, _SILENCE))
    except (NoDaemon, StopIteration):
        raise Failure("events come from the daemon; start it with `slatectl service start`") from None
    before = State()
    for state in follow(filters):
        if state.connected != before.connected:
            say("snapshot", sessions=list(state.sessions.values())) if state.connected else say("disconnected")
        elif state is not before:
            for key, session in state.sessions.items():
                if before.sessions.get(key) != session:
                    say("changed", session=session)
            for key in before.sessions.keys() - state.sessions.keys():
                say("removed", id=key)
        before = state
    return 0
