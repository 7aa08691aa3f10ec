"""Keep the list of sessions from the daemon's event stream, connecting again whenever it ends."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from slatectl.ask import checked
from slatectl.connection import Failure, NoDaemon, Reply, ask_daemon, parse_reply, send_request

Session = dict[str, Any]

_TICK = 0.5
_SILENCE = 45.0  # three heartbeats
_RETRY = 1.0


@dataclass(frozen=True)
class State:
    """The last that was heard. While it is not `connected`, it is stale."""

    connected: bool = False
    sessions: dict[str, Session] = field(default_factory=dict)  # by id, most urgent first
    warnings: list[str] = field(default_factory=list)


def follow(filters: dict[str, str]) -> Iterator[State]:
    """Each new state, and between them the same one again, so that the caller's timers can run."""
    state = State()
    while True:
        try:
            for name, data in _events(filters):
                if name == "snapshot":
                    state = State(True, {one["id"]: one for one in data["sessions"]}, data["warnings"])
                elif name == "changes":
                    known = state.sessions | {one["id"]: one for one in data["changed"]}
                    state = State(True, {key: known[key] for key in data["order"]}, data["warnings"])
                yield state
        except (NoDaemon, OSError):
            pass
        state = State(False, state.sessions, state.warnings) if state.connected else state
        yield state
        time.sleep(_RETRY)


def _events(filters: dict[str, str]) -> Iterator[tuple[str, Any]]:
    channel = send_request("/v1/events", filters, _TICK)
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
            if reply is None and b"\r\n\r\n" in held:
                reply = parse_reply(bytes(held))
                held = bytearray(reply.body)
            if reply and reply.status == 200:
                *messages, held = held.split(b"\n\n")
                for message in messages:
                    name, _, data = message.partition(b"\ndata: ")
                    yield name.removeprefix(b"event: ").decode(), json.loads(data)
    finally:
        channel.close()
    if reply and 400 <= reply.status < 500:
        checked(Reply(reply.status, bytes(held)))


def print_events(filters: dict[str, str]) -> int:
    """`slatectl events`."""

    def say(event: str, **fields: object) -> None:
        print(json.dumps({"event": event, **fields}), flush=True)

    try:
        ask_daemon("/v1/health", {}, 60)
    except NoDaemon:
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
