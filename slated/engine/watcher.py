"""File events, as hints that something may have changed. No answer depends on them."""

import asyncio
import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from slated.base.paths import inside
from slated.base.spelling import resolved
from slated.base.warnings import TypedWarning, WarningKind

if TYPE_CHECKING:
    from slated.base.vigil import Vigil

# Its thread wakes so often: with no vigil, beside one, and where one follows all but the dormant transcripts.
_STEP_MS, _LAZY_STEP_MS, _RESERVE_STEP_MS = 25, 100, 400
_RETRY = 60.0
_LOOK_EVERY = 0.9  # seconds, for a folder that was made anew; just short of the polls
_WAITS_FOR_CLOSE = sys.platform == "darwin"  # FSEvents tells of writes only when the file is closed

logger = logging.getLogger(__name__)


class Watcher:
    def __init__(self, on_news: Callable[[], None], vigil: "Vigil | None" = None) -> None:
        """A vigil tells sooner of the files that are followed, so those are no news, and this need not hurry."""
        self._on_news, self._vigil = on_news, vigil
        self._named: deque[str] = deque()
        self._watched: frozenset[tuple[str, int]] = frozenset()
        self._step = 0
        self._asked: list[str] = []
        self._looked_at = 0.0
        self._stop = threading.Event()
        self._has_warned = False
        self.problem: str | None = None

    def state(self) -> tuple[str, str | None]:
        """In words, and its problem if it has one."""
        if not self._watched:
            return "resting: it runs only while a client subscribes", self.problem
        return "polling" if self.problem else f"watching {len(self._watched)} folders", self.problem

    def watch(self, folders: list[str], *, in_reserve: bool = False) -> None:
        """Paths cannot be added to a running watch, and a folder made anew is deaf, so either restarts it."""
        if self._watched and folders == self._asked and time.monotonic() < self._looked_at + _LOOK_EVERY:
            return
        self._asked, self._looked_at = folders, time.monotonic()
        wanted = frozenset(filter(None, map(_identity, folders)))
        step = _STEP_MS if self._vigil is None else _RESERVE_STEP_MS if in_reserve else _LAZY_STEP_MS
        if (wanted, step) != (self._watched, self._step):
            self.stop()
            self._watched, self._step, self._stop = wanted, step, threading.Event()
            arguments = [folder for folder, _ in wanted], step, self._stop, asyncio.get_running_loop()
            threading.Thread(target=self._run, args=arguments, name="watcher", daemon=True).start()

    def take(self) -> list[str]:
        """The paths that events have named since the last call."""
        return [self._named.popleft() for _ in range(len(self._named))]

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

    def _run(self, folders: list[str], step: int, stop: threading.Event, loop: asyncio.AbstractEventLoop) -> None:
        """On a thread of its own, as waking the event loop for every event costs more than the event."""
        from watchfiles import watch  # 2 MB, which a daemon with no subscriber does without

        aliases = {folder: real for folder in folders if (real := resolved(folder)) != folder}
        while folders and not stop.is_set():
            try:
                # Its default filter drops `.git`, and its own polling misses appends.
                for changes in watch(
                    *folders, watch_filter=None, force_polling=False, stop_event=stop, step=step, debounce=step
                ):
                    self._hear([name for _, path in changes for name in _names_of(path, aliases)], loop)
            except FileNotFoundError:
                if not stop.is_set():
                    self._watched = frozenset()  # the next round starts afresh
                return
            except (OSError, RuntimeError) as error:
                if stop.is_set():
                    return
                if "limit" in str(error):
                    self.give_up("the limit of watches is reached", "watch_limit")
                elif "Too many open files" in str(error):
                    self.give_up("the limit of inotify instances, or of open files, is reached", "watch_limit")
                else:
                    self.give_up(type(error).__name__)
                stop.wait(_RETRY)

    def _hear(self, paths: list[str], loop: asyncio.AbstractEventLoop) -> None:
        self.problem = None
        # What the vigil knows has been looked at since it changed, or the listener is about to hear of it.
        if news := [path for path in paths if not (self._vigil and path in self._vigil.known)]:
            self._named += news
            loop.call_soon_threadsafe(self._on_news)


def _names_of(path: str, aliases: dict[str, str]) -> list[str]:
    """FSEvents gives real paths, and the sources know a file by the folder that they asked for."""
    return [path, *(folder + path[len(real) :] for folder, real in aliases.items() if inside(path, real))]


def _identity(folder: str) -> tuple[str, int] | None:
    try:
        return folder, os.stat(folder).st_ino
    except (OSError, ValueError):
        return None
