"""The product in a scratch home: in this process for the rules, and as real programs for everything else."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

from slated.agents import AGENTS
from slated.api.routes import Api
from slated.base.memo import Files
from slated.base.vigil import keep_vigil
from slated.engine.board import Board

Json = dict[str, Any]
PROGRAMS = Path(sys.executable).parent
PATIENCE = 20  # seconds; only a failing test ever waits this long


@dataclass(frozen=True)
class Has:
    """Matches a string that contains `part`, whatever its case."""

    part: str

    def __eq__(self, other):
        return isinstance(other, str) and self.part.lower() in other.lower()


class OneOf:
    """Matches any of several right answers."""

    def __init__(self, *answers):
        self.answers = answers

    def __eq__(self, other):
        return any(answer == other for answer in self.answers)

    def __repr__(self):
        return f"OneOf{self.answers!r}"


def until(condition, what="the condition"):
    """Wait for another process. Gives the condition's value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Product:
    def __init__(self, home):
        self.home = home
        self.socket = home / "run" / "slated.sock"
        self.socket.parent.mkdir(mode=0o700)
        path = f"{PROGRAMS}:{os.environ['PATH']}"
        self.env = {"PATH": path, "LANG": "C.UTF-8", "HOME": str(home), "SLATED_SOCKET": str(self.socket)}
        self.env["TZ"] = os.environ.get("TZ", "UTC")
        self.ahead = 0.0  # seconds that the board's clock runs ahead
        self.deadline = PATIENCE  # of the boards made from now on
        self._now = time.time
        self._loop = asyncio.Runner()
        self._files, self._sources = Files(), []
        self.board = self._new_board(keep_vigil())

    def _new_board(self, vigil=None):
        return Board(clock=lambda: self._now() + self.ahead, deadline=self.deadline, vigil=vigil)

    @contextmanager
    def fresh_board(self):
        board = self._new_board()
        yield board
        self._loop.run(board.close())

    @contextmanager
    def stopped_clock(self, ahead=0):
        now = self._now() + ahead
        with mock.patch.object(self, "_now", lambda: now):
            yield

    def stop_clock_at(self, at):
        self._now, self.ahead = lambda: at, 0.0

    def restart(self):
        self._sources = []
        self._loop.run(self.board.close())
        self.board = self._new_board(keep_vigil())

    def close(self):
        self._loop.run(self.board.close())
        self._loop.close()

    def run(self, work):
        with mock.patch.dict(os.environ, self.env, clear=True):
            return self._loop.run(work)

    def answer(self, path, /, board=None, **parameters):
        return self.run(Api(board or self.board).get(path, parameters))

    def get(self, path, /, **parameters):
        return json.loads(self.answer(path, **parameters).body)

    def text(self, path, /, **parameters):
        return self.answer(path, format="text", **parameters).body.decode()

    def conversation(self, session_id):
        """A session's source and what it has read, with no engine between."""

        async def read():
            self._files.next_round()
            self._sources = self._sources or [
                kind(kind.default_root(), self._files, lambda: None, time.time) for kind in AGENTS
            ]
            for source in self._sources:
                await source.refresh(sweep=True)
                if source.knows(session_id):
                    return source, await source.read(session_id)
            raise LookupError(session_id)

        with mock.patch.dict(os.environ, self.env, clear=True):
            return self._loop.run(read())

    def sessions(self):
        """The whole list. A board that has followed every step must agree with one that reads it all anew."""
        with self.stopped_clock(), self.fresh_board() as fresh:
            followed = self.get("/v1/sessions", all="1")
            assert self.get("/v1/sessions", board=fresh, all="1") == followed
        assert not [warning for warning in followed["warnings"] if "fault" in warning or "understood" in warning]
        return followed["sessions"]

    def unknown_records(self):
        """The kinds that `doctor` names."""
        return [kind for folder in self.get("/v1/doctor")["folders"] for kind in folder["unknown_records"]]

    def expect(self, session_id, **expected):
        (row,) = (row for row in self.sessions() if row["id"] == session_id)
        compare(row, expected)
        return row

    def ctl(self, *arguments, stdin="", cwd=None, programs=PROGRAMS, **environment):
        return subprocess.run(
            [programs / "slatectl", *arguments],
            env=self.env | environment,
            cwd=cwd or self.home,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )

    @contextmanager
    def daemon(self, *command):
        """The real program. `command` starts it in another way."""
        log = self.home / "run" / "stderr"
        with log.open("ab") as stderr:
            command = command or (PROGRAMS / "slated", "--port", "0")
            process = subprocess.Popen(command, env=self.env, cwd=self.home, stderr=stderr)
        daemon = Daemon(process, self.socket, log)
        try:
            until(lambda: process.poll() is not None or daemon.is_up(), "the daemon")
            assert process.poll() is None, log.read_text()
            yield daemon
        finally:
            process.terminate()
            process.wait(PATIENCE)


class _UnixConnection(http.client.HTTPConnection):
    def __init__(self, path):
        super().__init__("localhost")
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(PATIENCE)
        try:
            self.sock.connect(str(path))
        except OSError:
            self.sock.close()
            raise


@dataclass
class Daemon:
    process: subprocess.Popen
    socket: Path
    log: Path

    def is_up(self):
        try:
            return self.request("/v1/health").status == 200
        except (OSError, http.client.HTTPException):
            return False

    @property
    def token(self):
        return self.socket.with_suffix(".token").read_text().strip()

    @property
    def port(self):
        return self.get("/v1/health")["port"]

    def request(self, target, headers=None, method="GET", tcp=False, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port) if tcp else _UnixConnection(self.socket)
        connection.request(method, target, body, {"Connection": "close", **(headers or {})})
        return connection.getresponse()

    def get(self, target):
        return json.load(self.request(target))

    def subscribe(self, query=""):
        return Subscription(self.request(f"/v1/events{query}"))


class Subscription:
    """A client that keeps the list from the event stream alone."""

    def __init__(self, response):
        self.response = response
        name, snapshot = self.next()
        assert name == "snapshot"
        self.sessions = {session["id"]: session for session in snapshot["sessions"]}
        self.warnings = snapshot["warnings"]

    def next(self):
        name, data, _ = (self.response.readline().decode() for _ in range(3))
        return name.removeprefix("event: ").strip(), json.loads(data.removeprefix("data: "))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.sessions
            name, changes = self.next()
            if name == "changes":
                known = self.sessions | {session["id"]: session for session in changes["changed"]}
                self.sessions = {session_id: known[session_id] for session_id in changes["order"]}
                self.warnings = changes["warnings"]

    def expect(self, session_id, **expected):
        def holds():
            actual = facts(self.sessions[session_id]) if session_id in self.sessions else None
            return actual and all(want == actual.get(name) for name, want in expected.items())

        self.until(holds)


def facts(session):
    """A session under flat names: its own and its flow's fields, and `<step>`, `<step>_tone` and `<step>_detail`."""
    flow, goal, needs = session["flow"], session["goal"] or {}, session["needs"] or {}
    flat = {**session, **flow}
    flat.update(
        check_result=flat.pop("check"),
        needs=needs.get("kind"),
        needs_text=needs.get("text"),
        goal=goal.get("text"),
        goal_source=goal.get("source"),
        issue=goal.get("issue"),
        done_when=[(item["text"], item["done"]) for item in goal.get("done_when") or []],
        steps=" ".join(step["id"] for step in flow["steps"]),
        subagents=sorted(agent["state"] for agent in session["subagents"]),
    )
    for step in flow["steps"]:
        name = step["id"]
        flat.update({name: step["state"], f"{name}_tone": step["tone"], f"{name}_detail": step["detail"]})
    return flat


def compare(session, expected):
    """A step that is not shown reads None."""
    actual = facts(session)
    assert expected == {name: actual.get(name) for name in expected}
