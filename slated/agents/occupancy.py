"""Liveness for agents that do not say which process has which session: it goes by folder and time."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Collection

from msgspec import Struct

from slated.agents import processes
from slated.agents.blocking import look_at, off_loop
from slated.agents.processes import Running
from slated.base.paths import basename
from slated.log import Liveness

SLACK = 2.0  # seconds: a process's start is known only roughly
_TRUSTED_FOR = 10.0  # seconds for which a search that found an owner is not made again
_WRAPPING = re.compile(r"^\.+|(?:[-.](?:un)?wrapped_*|[-.](?:bin|real|exe|js))+$")


def program_name(path: str) -> str:
    """Without what a packager adds to put a launcher in front of it, as in `.opencode-wrapped`."""
    return _WRAPPING.sub("", basename(path)[:255])


def is_node_program(name: str, package: str, words: list[str]) -> bool:
    """Whether a command line runs that program: by its name, or as a script of its npm package."""
    script = next((word for word in words[1:] if word[:1] != "-"), "")
    is_its_script = program_name(script) == name or f"/{package}/" in script
    return program_name(words[0]) == name or (program_name(words[0]).startswith(("node", "bun")) and is_its_script)


class Visit(Struct, frozen=True):
    """A session, as far as it tells who may be running it."""

    id: str
    folder: str
    written: float


class Occupancy:
    """Searching every process is slow, so it is done at sweeps, and when a write has no known owner."""

    def __init__(self, is_agent: Callable[[list[str]], bool], *, nests: bool = False) -> None:
        """Where an agent `nests`, a process of its own below it is a subagent, and does not make it a launcher."""
        self._is_agent, self._nests = is_agent, nests
        self._found: dict[int, tuple[Running, str | None]] | None = {}  # with each one's start; None if unseen
        self._searched_at = 0.0
        self._lock = asyncio.Lock()

    @property
    def running(self) -> list[Running]:
        return [process for process, _ in (self._found or {}).values()]

    def note(self) -> str:
        return "other processes cannot be seen" if self._found is None else "its processes, by folder and time"

    async def refresh(self, *, search: bool) -> None:
        if self._found:
            self._found = {
                pid: known for pid, known in self._found.items() if processes.start_of(pid) in (known[1], None)
            }
        if search:
            async with self._lock:
                await self._search()

    async def _search(self) -> None:
        began = time.time()
        try:
            found = await off_loop(self, processes.find, self._is_agent, self._nests)
        except TimeoutError:
            found = None
        self._found = None if found is None else {one.pid: (one, processes.start_of(one.pid)) for one in found}
        self._searched_at = began

    def owners(self, visit: Visit) -> list[Running]:
        """The processes that may have written it. May block."""
        return self._named(visit) or self._working_in(os.path.realpath(visit.folder), visit)

    def _named(self, visit: Visit) -> list[Running]:
        return [one for one in self.running if visit.id in one.words]

    def _working_in(self, folder: str, visit: Visit) -> list[Running]:
        return [one for one in self.running if one.folder == folder and one.started <= visit.written + SLACK]

    async def _owners(self, visit: Visit) -> list[Running]:
        if (named := self._named(visit)) or all(one.started > visit.written + SLACK for one in self.running):
            return named
        # A process's folder has its links resolved already.
        return self._working_in(visit.folder, visit) or self._working_in(
            await look_at(visit.folder, os.path.realpath), visit
        )

    async def _search_for(self, visit: Visit) -> list[Running]:
        if visit.written >= self._searched_at:
            if time.time() < self._searched_at + _TRUSTED_FOR and (owners := await self._owners(visit)):
                return owners
            asked = time.time()
            async with self._lock:
                if not asked < self._searched_at <= time.time():  # or a search that began later has answered
                    await self._search()
        return await self._owners(visit)

    async def liveness(
        self,
        visit: Visit,
        neighbours: Collection[Visit] | Callable[[], Collection[Visit]],
        may_own: Callable[[Running], bool],
    ) -> Liveness:
        """`neighbours` are the folder's sessions, this one too. Where they outnumber its processes, it is not known."""
        try:
            owners = [one for one in await self._search_for(visit) if may_own(one)]
        except TimeoutError:
            return Liveness()
        if self._found is None:
            return Liveness()
        if not owners:
            return Liveness(False, only_absent=True)
        neighbours = neighbours() if callable(neighbours) else neighbours
        since = min(one.started for one in owners) - SLACK
        is_named = visit.id in owners[0].words and all(other.written <= visit.written for other in neighbours)
        if not is_named and sum(other.written >= since for other in neighbours) > len(owners):
            return Liveness()
        return Liveness(True, pid=owners[0].pid if len(owners) == 1 else None)
