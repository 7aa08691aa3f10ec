"""All sessions, worked out on request. The daemon and a client with no daemon both answer from here."""

import asyncio
import gc
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from slated.agents import AGENTS
from slated.agents.source import Source
from slated.base.faults import describe_fault
from slated.base.memo import Files
from slated.engine.git_worker import GitWorker
from slated.engine.row import Row
from slated.facts import Settings
from slated.log import Child, Conversation
from slated.rules.status import LISTED_FOR, has_ended, is_listed, situation_of, urgency
from slated.text import visible
from slated.workspace.settings import PROJECT_KEYS, read_settings, user_file

SWEEP_EVERY = 30.0  # seconds: the longest that a dormant transcript can wake unseen
USER_KEYS = (*(f"{agent.agent}_dirs" for agent in AGENTS), *PROJECT_KEYS)
_FORGET_EVERY = 900.0
_SLICE = 0.001


@dataclass(frozen=True, slots=True)
class Listing:
    rows: list[Row]
    warnings: list[str]


class Board:
    def __init__(self, clock: Callable[[], float] = time.time, git_deadline: float = 2.0) -> None:
        self.clock, self.git_deadline = clock, git_deadline
        self.on_change: Callable[[], None] = lambda: None
        self.files = Files()
        self.settings = Settings()
        self.settings_problems: tuple[str, ...] = ()
        self.sources: list[Source] = []
        self.notices: list[str] = []  # warnings about the daemon itself
        self._under_way: dict[object, list[int]] = {}
        self._has_settings = False
        self._rows: dict[tuple[Source, str], Row] = {}
        self._held: dict[tuple[Source, str], tuple[Child, ...]] = {}  # every session that has been read
        self._unasked: set[tuple[Source, str]] = set()
        self._git = GitWorker(self._changed)
        self._swept, self._forgot = -float("inf"), time.monotonic()
        self._pause_at = 0.0

    def _changed(self) -> None:
        self.on_change()

    def reload(self) -> None:
        """Look at everything again. Settings need no more than this, as each request reads them."""
        self._swept = -float("inf")
        self._changed()

    async def refresh(self, *, sweep: bool = False, only: str | None = None) -> None:
        """Begin a request: from here on, everything written before it is seen, or all that bears on `only` one id."""
        self.files.next_round()
        self._pause_at = time.monotonic() + _SLICE
        await self._configure()
        now = time.monotonic()
        if sweep := sweep or now > self._swept + SWEEP_EVERY:
            self._swept = now
        # Another agent cannot have the same id, but another root of the same agent can.
        agents = {source.agent for source in self.sources if only and not sweep and source.knows(only)}
        for source in self.sources:
            if source.agent in agents or not agents:
                await source.refresh(sweep=sweep)
        if sweep:
            present = {source: set(source.ids()) for source in self.sources}
            self._rows = {key: row for key, row in self._rows.items() if key[1] in present.get(key[0], ())}
        if now > self._forgot + _FORGET_EVERY:
            self._forgot = now
            self._forget_unasked()

    def _forget_unasked(self) -> None:
        """Let go of the old sessions that nothing has asked for since the last call, or memory would only grow."""
        since = self.clock() - LISTED_FOR
        recent = {_top((source, key)) for source in self.sources for key in source.ids(since)}
        for source, session_id in self._unasked - recent:
            self._rows.pop((source, session_id), None)
            for key in (session_id, *(child.id for child in self._held.pop((source, session_id)))):
                source.forget(key)
        self._unasked = set(self._held)
        self.files.forget_unused()
        gc.collect()  # the daemon makes full collections rare, and closed connections wait for one

    async def _read(self, source: Source, session_id: str) -> Conversation | None:
        self._unasked.discard((source, session_id))
        conversation = await source.read(session_id)
        self._held[source, session_id] = conversation.children if conversation else ()
        return conversation

    async def _configure(self) -> None:
        found = self.files.cached(read_settings, user_file(), USER_KEYS)
        self.settings_problems = found.problems
        if not found.problems or not self._has_settings:  # a bad edit keeps the last good settings in force
            self.settings, self._has_settings = found, True
        wanted = [
            (agent, self.files.cached(_real_folder, folder))
            for agent in AGENTS
            for folder in (agent.default_root(), *self.settings.agent_dirs.get(f"{agent.agent}_dirs", ()))
        ]
        held = {(type(source), source.root): source for source in self.sources}
        if list(held) != (wanted := list(dict.fromkeys(wanted))):
            self.sources = [
                held.pop(key) if key in held else key[0](key[1], self.files, self._changed, self.clock)
                for key in wanted
            ]
            self._swept = -float("inf")
            for source in held.values():
                await source.close()

    async def listing(self, *, everything: bool = False) -> Listing:
        await self.refresh(sweep=everything)
        now = self.clock()
        since = 0 if everything else now - LISTED_FOR
        wanted = [(source, session_id) for source in self.sources for session_id in source.ids(since)]
        found = await self.answer(wanted, everything=everything)
        problems = [*self.notices, *self.settings_problems]
        problems += [warning for source in self.sources for warning in source.warnings()]
        return Listing(found.rows, [*map(visible, problems), *found.warnings])

    async def needing(self) -> set[str]:
        """The listed sessions that need the person. It leaves their projects and git alone. Call `refresh` first."""
        now = self.clock()
        tops = dict.fromkeys(_top((source, key)) for source in self.sources for key in source.ids(now - LISTED_FOR))
        found = [conversation for source, key in tops if (conversation := await self._read(source, key))]
        plans = _plans_taken(found)
        return {one.id for one in found if situation_of(one, now, lambda _: False, plans).status.needs}

    def matching(self, prefix: str) -> list[tuple[Source, str]]:
        """The sessions that an id or its start names. Call `refresh` first."""
        if exact := [(source, prefix) for source in self.sources if source.knows(prefix)]:
            return exact
        found = [(source, one) for source in self.sources for one in source.ids() if one.startswith(prefix)]
        return [match for match in found if match[1] == prefix] or found

    async def answer(self, wanted: Iterable[tuple[Source, str]], *, everything: bool = True) -> Listing:
        """The rows for these sessions, most urgent first. A subagent stands for its parent."""
        key = object()
        try:
            return await self._answer(wanted, everything, self._under_way.setdefault(key, [0, 0]))
        finally:
            del self._under_way[key]

    @property
    def loading(self) -> list[int] | None:
        """How many sessions the largest request under way has read, and of how many."""
        return max(list(self._under_way.values()), key=lambda progress: progress[1], default=None)

    async def _answer(self, wanted: Iterable[tuple[Source, str]], everything: bool, progress: list[int]) -> Listing:
        warnings: list[str] = []
        rows: dict[str, Row] = {}
        tops = dict.fromkeys(map(_top, wanted))
        for done, (source, session_id) in enumerate(tops, 1):
            progress[:] = done, len(tops)
            try:
                row = await self._load(source, session_id, warnings, everything)
            except Exception as error:
                warnings.append(_fault(session_id, error))
                continue
            if row and (session_id not in rows or _carries_on(row) > _carries_on(rows[session_id])):
                rows[session_id] = row
            await self._breathe()
        await self._ask_git(list(rows.values()))
        now, answered = self.clock(), []
        plans_taken = _plans_taken([row.conversation for row in rows.values()])
        for session_id, row in rows.items():
            try:
                row.answer(self.files, now, plans_taken)
            except Exception as error:
                warnings.append(_fault(session_id, error))
                continue
            if everything or is_listed(row.reading.situation.status, row.conversation.last_active, now):
                answered.append(row)
                warnings += row.reading.work.warnings
            await self._breathe()
        answered.sort(
            key=lambda row: (urgency(row.reading.situation.status, row.conversation.last_active), row.view.id)
        )
        return Listing(answered, sorted(set(map(visible, warnings))))

    async def _load(self, source: Source, session_id: str, warnings: list[str], everything: bool) -> Row | None:
        conversation = await self._read(source, session_id)
        if conversation is None:
            return None
        warnings += conversation.warnings
        now = self.clock()
        long_over = now - conversation.last_active > LISTED_FOR and has_ended(conversation, now)
        if not (conversation.log.started or conversation.liveness.alive) or (long_over and not everything):
            return None
        row = self._rows.get((source, session_id)) or Row(source, conversation)
        row.conversation = conversation
        row.gather(self.files, self.settings)
        self._rows[source, session_id] = row
        return row

    async def _ask_git(self, rows: list[Row]) -> None:
        known: tuple[str, ...] = ()
        if any(row.workspace.checkout.missing for row in rows):
            trees = (row.workspace.checkout.tree for row in self._rows.values())
            known = tuple(sorted({tree.common for tree in trees if tree.common and tree.git_dir}))
        asked = time.monotonic()
        for _ in range(2):  # a job that was already under way may have seen older refs
            jobs = {}
            for row in rows:
                if job := row.ask_git(self.files, self._git, known):
                    jobs[row] = job
                await self._breathe()
            await self._git.wait(jobs.values(), self.git_deadline)
            if not (rows := [row for row, job in jobs.items() if job.memo and job.started < asked]):
                return

    async def _breathe(self) -> None:
        """Let other requests in during a long load."""
        if time.monotonic() > self._pause_at:
            await asyncio.sleep(0)
            self._pause_at = time.monotonic() + _SLICE

    async def close(self) -> None:
        for source in self.sources:
            await source.close()


def _plans_taken(conversations: list[Conversation]) -> dict[str, float]:
    prompts = (conversation.log.first_prompt for conversation in conversations)
    return {prompt.plan_title: prompt.at for prompt in prompts if prompt and prompt.plan_title}


def _real_folder(files: Files, folder: str) -> str:
    files.stamp(folder)
    return os.path.realpath(folder)


def _top(session: tuple[Source, str]) -> tuple[Source, str]:
    source, session_id = session
    for _ in range(32):
        if (parent := source.parent_of(session_id)) is None:
            break
        session_id = parent
    return source, session_id


def _carries_on(row: Row) -> tuple[bool, float]:
    """Picks between copies of one session under two roots."""
    return bool(row.conversation.liveness.alive), row.conversation.last_active


def _fault(session_id: str, error: Exception) -> str:
    return f"session {session_id}: left out by {describe_fault(error)}"
