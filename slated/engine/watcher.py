"""File events, as hints that something may have changed. No answer depends on them."""

import asyncio
import contextlib
import logging
import os
import sys
from collections.abc import Callable, Iterable

from slated.agents.source import Spawn
from slated.base.paths import inside
from slated.base.spelling import resolved
from slated.base.warnings import TypedWarning, WarningKind

_STEP_MS, _LAZY_STEP_MS = 25, 100  # its thread wakes so often
_RETRY = 60.0
_WAITS_FOR_CLOSE = sys.platform == "darwin"  # FSEvents tells of writes only when the file is closed

logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self, on_paths: Callable[[list[str]], None], spawn: Spawn, *, has_vigil: bool = False) -> None:
        """A vigil tells sooner of the files that are followed, so with one this need not hurry."""
        self._on_paths, self._spawn, self._step = on_paths, spawn, _LAZY_STEP_MS if has_vigil else _STEP_MS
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

    def note_silence(self) -> None:
        """Transcripts have grown with no event. On macOS that is normal while an agent holds its file open."""
        if not _WAITS_FOR_CLOSE:
            self.give_up("transcripts grow with no event")

    def give_up(self, reason: str, kind: WarningKind = "no_file_events") -> None:
        """Say once that changes are now found by polling."""
        if self.problem is None:
            self.problem = TypedWarning(kind, f"file events are not working ({reason}); polling instead")
        if not self._has_warned:
            self._has_warned = True
            logger.warning("%s", self.problem)

    async def _run(self, folders: list[str], stop: asyncio.Event) -> None:
        from watchfiles import awatch  # 2 MB, which a daemon with no subscriber does without

        step = self._step
        aliases = {folder: real for folder in folders if (real := resolved(folder)) != folder}
        while folders and not stop.is_set():
            try:
                # Its default filter drops `.git`, and its own polling misses appends.
                async for changes in awatch(
                    *folders, watch_filter=None, force_polling=False, stop_event=stop, step=step, debounce=step
                ):
                    self.problem = None
                    self._on_paths([name for _, path in changes for name in _names_of(path, aliases)])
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


def _names_of(path: str, aliases: dict[str, str]) -> list[str]:
    """FSEvents gives real paths, and the sources know a file by the folder that they asked for."""
    return [path, *(folder + path[len(real) :] for folder, real in aliases.items() if inside(path, real))]


def _identity(folder: str) -> tuple[str, int] | None:
    try:
        return folder, os.stat(folder).st_ino
    except (OSError, ValueError):
        return None
