"""One subscription to Codex's daemon, which alone knows whether an approval is pending. It only reads."""

import asyncio
import contextlib
import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from slated import __version__
from slated.agents.jsonl import Json, loose, object_of, text_at
from slated.agents.source import Spawn

if TYPE_CHECKING:
    from aiohttp import ClientWebSocketResponse

_PATIENCE = 1.0  # seconds that a request waits for the daemon
_RETRY = 5.0


class ThreadStatus(Struct, frozen=True):
    report: Literal["busy", "idle", "permission", "question"] | None
    since: float  # 0 where it was already so when first asked


class AppServer:
    def __init__(self, socket: str, on_change: Callable[[], None], spawn: Spawn) -> None:
        self.socket, self._on_change, self._spawn = socket, on_change, spawn
        self.statuses: dict[str, ThreadStatus] = {}
        self.connected = False
        self._task: asyncio.Task[None] | None = None
        self._connection: ClientWebSocketResponse | None = None
        self._settled = asyncio.Event()
        self._asked: dict[str, str] = {}  # request id to thread, for those not yet answered
        self._tried: tuple[object, float] = (None, 0)

    async def refresh(self, threads: Iterable[str]) -> None:
        """Make sure that these threads' statuses are followed."""
        if self._task is None or self._task.done():
            self._connect()
        await self._settle()
        if self._connection is not None:
            for thread in [thread for thread in threads if thread not in self.statuses]:
                self.statuses[thread] = ThreadStatus(None, 0)
                self._asked[f"read-{thread}"] = thread
                self._settled.clear()
                await self._send({"id": f"read-{thread}", "method": "thread/read", "params": {"threadId": thread}})
            await self._settle()

    async def _settle(self) -> None:
        if self._task and not self._settled.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE):
                    await self._settled.wait()
            self._settled.set()  # a daemon that hangs is waited for once

    def _connect(self) -> None:
        try:
            info = os.stat(self.socket)
        except OSError:
            return
        identity = (info.st_ino, info.st_ctime_ns)
        if info.st_uid == os.getuid() and (identity != self._tried[0] or time.monotonic() > self._tried[1] + _RETRY):
            self._tried = (identity, time.monotonic())
            import aiohttp  # noqa: F401 - slow, so not against the clock of the first request

            self._settled.clear()
            self._task = self._spawn(self._follow())

    async def _follow(self) -> None:
        import aiohttp

        try:
            async with (
                aiohttp.ClientSession(connector=aiohttp.UnixConnector(os.path.realpath(self.socket))) as session,
                session.ws_connect("http://localhost/") as connection,
            ):
                client = {"clientInfo": {"name": "slated", "version": __version__}}
                await connection.send_json({"id": "hello", "method": "initialize", "params": client})
                async for message in connection:
                    if isinstance(message.data, str):
                        await self._receive(connection, loose(message.data))
        except (aiohttp.ClientError, OSError, TimeoutError):
            pass  # its word is simply missing, and the transcripts decide
        finally:
            was_connected, self.connected, self._connection = self.connected, False, None
            self.statuses, self._asked = {}, {}
            self._settled.set()
            if was_connected:
                self._on_change()

    async def _receive(self, connection: "ClientWebSocketResponse", message: Json) -> None:
        if message.get("method") == "thread/status/changed":
            change = object_of(message.get("params"))
            self._note(text_at(change, "threadId"), object_of(change.get("status")), time.time())
        elif "method" in message:
            return
        elif message.get("id") == "hello":
            await connection.send_json({"method": "initialized"})
            self.connected, self._connection = True, connection
            self._settled.set()
        elif thread := self._asked.pop(text_at(message, "id"), None):
            described = object_of(object_of(message.get("result")).get("thread"))
            self._note(thread, object_of(described.get("status")), 0)
            if not self._asked:
                self._settled.set()

    def _note(self, thread: str, status: Json, since: float) -> None:
        flags = str(status.get("activeFlags"))
        report: Literal["busy", "idle", "permission", "question"] | None = None
        if status.get("type") == "active":
            asks = "waitingOnUserInput" in flags
            report = "permission" if "waitingOnApproval" in flags else "question" if asks else "busy"
        elif status.get("type") == "idle":
            report = "idle"
        self.statuses[thread] = ThreadStatus(report, since)
        self._on_change()

    async def _send(self, message: Json) -> None:
        with contextlib.suppress(OSError):
            if self._connection is not None:
                await self._connection.send_json(message)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task], timeout=0.5)
