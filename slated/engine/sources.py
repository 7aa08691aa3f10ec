"""The user's settings, and a source for each agent's folder that they name."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from slated import agents
from slated.agents.source import Source, Spawn
from slated.base.faults import describe_fault
from slated.base.memo import Files
from slated.base.warnings import TypedWarning
from slated.base.worker import Worker
from slated.facts import Settings
from slated.workspace.checkout import real_path
from slated.workspace.settings import PROJECT_KEYS, read_settings, user_file

T = TypeVar("T")

_Named = tuple[type[Source], str]  # an agent, and its folder as the settings or the environment give it


def unresponsive(what: str, consequence: str) -> TypedWarning:
    return TypedWarning("unresponsive", f"{what}: the file system does not answer, so {consequence}")


class Sources:
    """Adapters read on the event loop, so each request first has the worker try their folders."""

    def __init__(
        self, files: Files, disk: Worker, on_change: Callable[[], None], clock: Callable[[], float], spawn: Spawn
    ) -> None:
        self._files, self._disk, self._on_change, self._clock, self._spawn = files, disk, on_change, clock, spawn
        self._by_name: dict[_Named, Source] = {}
        self._has_settings = False
        self.all: list[Source] = []
        self.settings = Settings()
        self.settings_problems: tuple[str, ...] = ()
        self.problems: tuple[str, ...] = ()  # the folders that do not answer
        self.faults: dict[Source, str] = {}  # a warning for each one that has failed since its last refresh began

    @property
    def working(self) -> list[Source]:
        return [source for source in self.all if source not in self.faults]

    @contextlib.contextmanager
    def spoiling_only(self, source: Source) -> Iterator[None]:
        """A fault in one adapter must not reach another's rows, nor end the daemon."""
        try:
            yield
        except Exception as error:
            self.faults[source] = TypedWarning("fault", f"{source.root}: not read in full, by {describe_fault(error)}")

    def gather(self, ask: Callable[[Source], Iterable[T]]) -> list[T]:
        """What the working ones answer, end to end."""
        found: list[T] = []
        for source in self.working:
            with self.spoiling_only(source):
                found += ask(source)
        return found

    async def refresh(self) -> None:
        while await self._try_folders():
            pass

    async def _try_folders(self) -> bool:
        """Whether that led to folders which have not been tried."""
        named, path, view = self._named(), user_file(), self._files.view
        keys = (*(f"{agent.agent}_dirs" for agent in agents.AGENTS), "repository_dirs", "agent_daemons", *PROJECT_KEYS)
        settings = self._disk.submit(path, partial(view().cached, read_settings, path, keys))
        roots = {one: self._disk.submit(one, partial(_tried, view(), one[1], self._by_name.get(one))) for one in named}
        await self._disk.wait([settings, *roots.values()])
        if settings.is_done:
            self._adopt(settings.result())
        else:
            self.settings_problems = (unresponsive(path, "the settings are not read"),)
        self.problems = tuple(
            unresponsive(folder, "its sessions are not listed") for (_, folder), job in roots.items() if not job.is_done
        )
        is_new = await self._hold({one: job.result() for one, job in roots.items() if job.is_done})
        return (is_new and not self.problems) or named != self._named()

    def _named(self) -> list[_Named]:
        listed = self.settings.agent_dirs
        return [
            (agent, folder)
            for agent in agents.AGENTS
            for folder in (agent.default_root(), *listed.get(f"{agent.agent}_dirs", ()))
        ]

    def _adopt(self, found: Settings) -> None:
        self.settings_problems = found.problems
        if not found.problems or not self._has_settings:  # a bad edit keeps the last good settings in force
            self.settings, self._has_settings = found, True

    async def _hold(self, roots: dict[_Named, str]) -> bool:
        """Keep one source for each real folder. Gives whether any is new."""
        held = {(type(source), source.root): source for source in self.all}
        wanted = {(agent, root): None for (agent, _), root in roots.items()}
        sources = {key: held.get(key) or self._open(*key) for key in wanted}
        self._by_name = {name: sources[name[0], root] for name, root in roots.items()}
        if list(sources) != list(held):
            self.all = list(sources.values())
        for source in self.all:
            source.asks_daemon = self.settings.asks_agent_daemons
        for key in held.keys() - sources.keys():
            with self.spoiling_only(held[key]):
                await held[key].close()
            self.faults.pop(held[key], None)
        return not sources.keys() <= held.keys()

    def _open(self, agent: type[Source], root: str) -> Source:
        source = agent(root, self._files, self._on_change, self._clock)
        source.spawn = self._spawn
        return source

    async def close(self) -> None:
        for source in self.all:
            await source.close()


def _tried(files: Files, folder: str, source: Source | None) -> str:
    """A folder's real path. Opening it is what a privacy dialog holds up, and what no cache of a mount answers."""
    root = real_path(files, folder)
    paths = [root] if files.exists(root) else []
    if paths and source:
        with contextlib.suppress(Exception):  # only a trial: the publisher reports an adapter's fault here
            paths += source.watched()
    for path in paths:
        with contextlib.suppress(OSError, ValueError):
            os.close(os.open(path, os.O_RDONLY | os.O_DIRECTORY))
    return root
