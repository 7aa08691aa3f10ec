"""Which threads have a live writer: a held lock, or a rollout open for writing."""

import asyncio
import os
import time
from collections.abc import Callable

from slated.agents import processes
from slated.agents.blocking import off_loop
from slated.agents.processes import Holder
from slated.base.files import Stamp
from slated.base.memo import Files
from slated.base.paths import basename

_PAUSE = 2.0  # seconds between searches for the writer of a file that keeps growing with none in sight


class Writers:
    """Searching every process is slow, so holders are remembered and searched for only after a change."""

    def __init__(self, root: str, files: Files, thread_of: Callable[[str], str | None]) -> None:
        self._root, self._files, self._thread_of = root, files, thread_of
        self.lock_folder = f"{root}/thread-writer-locks"
        self._holders: dict[str, Holder] = {}  # by path
        self._locks_seen: Stamp = None
        self._searched_for: dict[str, int] = {}  # the size of each writerless rollout at the last search for it
        self._searched_at = 0.0
        self._search_lock = asyncio.Lock()
        self.pids: dict[str, int] = {}  # by thread
        self.has_locks = False
        self.probe_works = True

    async def refresh(self, *, sweep: bool) -> None:
        locks = self._files.stamp(self.lock_folder)
        self.has_locks = locks is not None
        if sweep or not self._is_settled() or locks != self._locks_seen:
            await self._search()
            self._locks_seen = locks

    def signs(self) -> object:
        """A value that differs once a writer has come or gone."""
        return (self.pids, self.probe_works) if self._is_settled() else object()

    def _is_settled(self) -> bool:
        held = (processes.still_holds(holder, path) for path, holder in self._holders.items())
        return all(held) and not self._search_lock.locked()

    async def is_absent(self, thread: str, size: int, written: float) -> bool:
        """Whether a thread surely has no writer. A rollout that grew may have found a new one."""
        if thread not in self.pids and self._searched_for.get(thread) != size:
            if written > self._searched_at - _PAUSE:
                if thread in self._searched_for and 0 <= time.time() - self._searched_at < _PAUSE:
                    self._files.distrust(0)
                    return False
                await self._search()
            self._searched_for[thread] = size
        return thread not in self.pids and self.probe_works

    async def _search(self) -> None:
        asked = time.time()
        async with self._search_lock:
            if asked < self._searched_at <= time.time():
                return  # a search that began later has answered
            began = time.time()
            locks = {f"{self.lock_folder}/{name}" for name in self._files.names(self.lock_folder)}
            exists = os.path.isdir(self._root)
            try:
                found = await off_loop(self, processes.find_holders, self._root, locks, "codex") if exists else {}
            except TimeoutError:
                found = None
            threads = {path: self._thread_of(basename(path)) for path in found or {}}
            self._holders = {path: holder for path, holder in (found or {}).items() if threads[path] and holder.start}
            self.pids = {threads[path] or "": holder.pid for path, holder in self._holders.items()}
            self.probe_works, self._searched_at = found is not None, began
            for thread in self.pids:
                self._searched_for.pop(thread, None)
