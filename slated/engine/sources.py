"""The user's settings, and a source for each agent's folder that they name."""

import asyncio
import contextlib
import os
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from slated.agents.kinds import Kind, kinds
from slated.agents.source import Source, Spawn
from slated.base.faults import describe_fault
from slated.base.looks import Files, Memo
from slated.base.warnings import TypedWarning
from slated.engine.disk import Disk, unresponsive
from slated.facts import Settings
from slated.workspace.checkout import real_path
from slated.workspace.settings import PROJECT_KEYS, read_settings, user_file

T = TypeVar("T")

PATIENCE = 30  # seconds for one refresh, or for one session's read
REST = 300  # seconds for which a source that overran is left alone, or every request would wait for it

_Named = tuple[Kind, str]  # an agent, and its folder as the settings or the environment give it


class _Root(NamedTuple):
    path: str  # the real one
    is_there: bool  # its agent may have run
    refusal: str | None


class Sources:
    """Adapters read on the event loop, so each request first has the worker try their folders."""

    def __init__(self, disk: Disk, on_change: Callable[[], None], clock: Callable[[], float], spawn: Spawn) -> None:
        self._files, self._disk, self._on_change, self._clock, self._spawn = disk.files, disk, on_change, clock, spawn
        self._tried: tuple[list[Kind], Memo] | None = None  # the looks of the last trial, if all answered
        self._by_name: dict[_Named, Source] = {}
        self._has_settings = False
        self._resting_until: dict[Source, float] = {}
        self._by_root: dict[_Named, Source] = {}  # the same, by their real folders
        self.all: list[Source] = []
        self.roots: dict[_Named, Source | None] = {}  # every real folder; None for one that the agent never made
        self.settings = Settings()
        self.settings_problems: tuple[str, ...] = ()
        self.problems: tuple[str, ...] = ()  # the folders that do not answer, or whose source could not be made
        self.faults: dict[Source, str] = {}  # a warning for each one that has failed since its last refresh began

    @contextlib.contextmanager
    def spoiling_only(self, source: Source) -> Iterator[None]:
        """A fault in one adapter must not reach another's rows, nor end the daemon."""
        try:
            yield
        except Exception as error:
            self.spoil(source, error)

    def spoil(self, source: Source, error: Exception) -> None:
        """As `spoiling_only`, for what each request does many times."""
        self.faults[source] = _fault(source.root, describe_fault(error))

    async def bounded(self, source: Source, work: Callable[[], Awaitable[T]]) -> T | None:
        """None where the source does not finish, now or lately."""
        if self.is_resting(source):
            return None
        try:
            async with asyncio.timeout(PATIENCE) as limit:
                return await work()
        except TimeoutError:
            if not limit.expired():
                raise
        self._resting_until[source] = time.monotonic() + REST
        self.faults[source] = _fault(source.root, f"a read that took over {PATIENCE} s; it is tried again later")
        return None

    def is_resting(self, source: Source) -> bool:
        return source in self._resting_until and time.monotonic() < self._resting_until[source]

    def gather(self, ask: Callable[[Source], Iterable[T]]) -> list[T]:
        """What those with no fault answer, end to end."""
        found: list[T] = []
        for source in self.all:
            try:
                found += () if source in self.faults else ask(source)
            except Exception as error:
                self.spoil(source, error)
        return found

    async def refresh(self) -> None:
        if self._tried and self._tried[0] == kinds() and self._files.surely_holds(self._tried[1]):
            return
        while await self._try_folders():
            pass

    async def _try_folders(self) -> bool:
        """Whether that led to folders which have not been tried."""
        named, path, self._tried = self._named(), user_file(), None
        keys = (*(f"{kind.name}_dirs" for kind in kinds()), "repository_dirs", "agent_daemons", *PROJECT_KEYS)
        settings = self._disk.submit(path, Files.trace, Files.cached, read_settings, path, keys)
        roots = {one: self._disk.submit(one, Files.trace, _tried, *one, self._by_name.get(one)) for one in named}
        await self._disk.wait(jobs := [settings, *roots.values()])
        if settings.is_done:
            self._adopt(settings.result().value)
        else:
            self.settings_problems = (unresponsive(path, "the settings are not read"),)
        self.problems = tuple(
            unresponsive(folder, "its sessions are not listed") for (_, folder), job in roots.items() if not job.is_done
        )
        tried: dict[_Named, _Root] = {one: job.result().value for one, job in roots.items() if job.is_done}
        is_new = await self._hold(tried)
        if (is_new and not self.problems) or named != self._named():
            return True
        self.problems += tuple({root.refusal: None for root in tried.values() if root.refusal})
        if settings.is_done and not self.problems:
            self._tried = kinds(), Memo(parts=tuple(job.result() for job in jobs))
        return False

    def _named(self) -> list[_Named]:
        listed = self.settings.agent_dirs
        return [
            (kind, folder) for kind in kinds() for folder in (kind.default_root(), *listed.get(f"{kind.name}_dirs", ()))
        ]

    def _adopt(self, found: Settings) -> None:
        self.settings_problems = found.problems
        if not found.problems or not self._has_settings:  # a bad edit keeps the last good settings in force
            self.settings, self._has_settings = found, True

    async def _hold(self, roots: dict[_Named, _Root]) -> bool:
        """Keep one source for each real folder that has been there. Gives whether any is new."""
        held, self.roots = self._by_root, {}
        for (kind, _), (root, is_there, _) in roots.items():
            source = self.roots.get((kind, root)) or held.get((kind, root))
            self.roots[kind, root] = source or (self._open(kind, root) if is_there else None)
        self._by_root = sources = {key: source for key, source in self.roots.items() if source}
        self._by_name = {name: source for name, root in roots.items() if (source := sources.get((name[0], root.path)))}
        if list(sources) != list(held):
            self.all = list(sources.values())
        for source in self.all:
            source.asks_daemon = self.settings.asks_agent_daemons
        for key in held.keys() - sources.keys():
            with self.spoiling_only(held[key]):
                await held[key].close()
            self._resting_until.pop(held[key], None)
            self.faults.pop(held[key], None)
        return not sources.keys() <= held.keys()

    def _open(self, kind: Kind, root: str) -> Source | None:
        try:
            source = kind.load()(root, self._files, self._on_change, self._clock)
        except Exception as error:
            self.problems += (_fault(root, describe_fault(error)),)
            return None
        source.spawn = self._spawn
        return source

    async def close(self) -> None:
        for source in self.all:
            with self.spoiling_only(source):
                await source.close()


def _fault(root: str, cause: str) -> TypedWarning:
    return TypedWarning("fault", f"{root}: not read in full, by {cause}")


def _tried(files: Files, kind: Kind, folder: str, source: Source | None) -> _Root:
    """Opening a folder is what a privacy dialog holds up, and what no cache of a mount answers."""
    root = real_path(files, folder)
    paths = [root] if files.exists(root) else []
    if paths and source:
        with contextlib.suppress(Exception):  # only a trial: the publisher reports an adapter's fault here
            paths += source.watched()
    for path in paths:
        files.kind(path)  # a vigil vouches only for a local disk, so any other is tried each time
        with contextlib.suppress(OSError, ValueError):
            os.close(os.open(path, os.O_RDONLY | os.O_DIRECTORY))
    is_closed = files.is_folder(root) and not os.access(root, os.X_OK)  # all that it holds would seem to be missing
    refusal = TypedWarning("unlistable", f"{root}: cannot be listed: Permission denied") if is_closed else None
    return _Root(root, (signs := kind.signs(root)) is None or any(map(files.exists, signs)), refusal)
