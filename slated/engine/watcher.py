"""File events, as hints that something may have changed. No answer depends on them."""

import asyncio
import contextlib
import logging
import os
from collections.abc import Callable, Iterable

from watchfiles import awatch

from slated.agents.source import Spawn
from slated.base.warnings import TypedWarning, WarningKind

_STEP_MS = 25
_RETRY = 60.0

logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self, on_paths: Callable[[list[str]], None], spawn: Spawn) -> None:
        self._on_paths, self._spawn = on_paths, spawn
        self._watched: frozenset[tuple[str, int]] = frozenset()
        self._stop = asyncio.Event()
        self._has_warned = False
        self.problem: str | None = None

    def state(self) -> tuple[str, str | None]:
        """In words, and its problem if it has one."""
        if not self._watched:
            return "resting: it runs only while a client subscribes", self.problem
        return "polling" if self.problem else f"watching {len(self._watched)} folders", self.problem

    def watch(self, folders: Iterable[str]) -> None:
        """Paths cannot be added to a running watch, and a folder made anew is deaf, so either restarts it."""
        wanted = frozenset(filter(None, map(_identity, folders)))
        if wanted != self._watched:
            self.stop()
            self._watched, self._stop = wanted, asyncio.Event()
            self._spawn(self._run([folder for folder, _ in wanted], self._stop))

    def stop(self) -> None:
        self._stop.set()
        self._watched = frozenset()

    def give_up(self, reason: str, kind: WarningKind = "no_file_events") -> None:
        """Say once that changes are now found by polling."""
        if self.problem is None:
            self.problem = TypedWarning(kind, f"file events are not working ({reason}); polling instead")
        if not self._has_warned:
            self._has_warned = True
            logger.warning("%s", self.problem)

    async def _run(self, folders: list[str], stop: asyncio.Event) -> None:
        while folders and not stop.is_set():
            try:
                # Its default filter drops `.git`, and its own polling misses appends.
                async for changes in awatch(
                    *folders, watch_filter=None, force_polling=False, stop_event=stop, step=_STEP_MS, debounce=_STEP_MS
                ):
                    self.problem = None
                    self._on_paths([path for _, path in changes])
            except FileNotFoundError:
                if not stop.is_set():
                    self._watched = frozenset()  # the next round starts afresh
                return
            except (OSError, RuntimeError) as error:
                if "limit" in str(error):
                    self.give_up("the limit of watches is reached", "watch_limit")
                elif "Too many open files" in str(error):
                    self.give_up("the limit of inotify instances, or of open files, is reached", "watch_limit")
                else:
                    self.give_up(type(error).__name__)
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_RETRY):
                        await stop.wait()


def _identity(folder: str) -> tuple[str, int] | None:
    try:
        return folder, os.stat(folder).st_ino
    except (OSError, ValueError):
        return None
