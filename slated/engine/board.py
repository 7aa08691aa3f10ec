"""All sessions, worked out on request. The daemon and a client with no daemon both answer from here."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from slated.agents.source import Source, Spawn
from slated.base.faults import describe_fault
from slated.base.memo import EmptyDisk, Files, Memos
from slated.base.warnings import TypedWarning
from slated.base.worker import Worker
from slated.engine.pipeline import Draft, Survey, question_of, snapshot_of, survey
from slated.engine.reader import Key, Reader, tops
from slated.engine.snapshot import Listing, Snapshot, listing_of
from slated.engine.sources import Sources, unresponsive
from slated.facts import Delivery, GitFacts, Landing, Settings
from slated.git.worker import GitWorker
from slated.log import Conversation
from slated.rules.across.population import (
    Population,
    depends_on_others,
    has_lost_its_folder,
    population_of,
    shares_a_plan,
)
from slated.rules.status import LISTED_FOR, is_listed, situation_of
from slated.rules.story import Story

T = TypeVar("T")

_FORGET_EVERY = 900.0
_MANY_EVENTS = 1000  # a session that has gained more is folded off the event loop


class Unresponsive(Exception):
    """A file system did not answer in time. The message is for the person."""


@dataclass(frozen=True, slots=True)
class Surveyed:
    """A request's sessions, short of the git work that some still need."""

    surveys: list[Survey]
    population: Population
    warnings: list[str]  # of the sessions that were left out


class Board:
    def __init__(
        self, clock: Callable[[], float] = time.time, deadline: float = 2.0, spawn: Spawn = asyncio.create_task
    ) -> None:
        """A request waits `deadline` seconds for a repository or a file system. Every task is started by `spawn`."""
        self.clock, self.spawn = clock, spawn
        self.on_change: Callable[[], None] = lambda: None
        self.notices: list[str] = []  # warnings about the daemon itself
        self._files = Files()
        self._disk, self._rules = Worker("disk", deadline, self._changed), Worker("rules", math.inf)
        self._git = GitWorker(deadline, self._changed)
        self._sources = Sources(self._files, self._disk, self._changed, clock, spawn)
        self._reader = Reader(self._sources, clock)
        self._under_way: dict[object, list[int]] = {}
        self._forgot = time.monotonic()

    def _changed(self) -> None:
        self.on_change()

    @property
    def sources(self) -> list[Source]:
        return self._sources.all

    @property
    def settings(self) -> Settings:
        """The user's, as of the last `refresh`."""
        return self._sources.settings

    @property
    def settings_problems(self) -> tuple[str, ...]:
        return self._sources.settings_problems

    @property
    def loading(self) -> list[int] | None:
        """How many sessions the largest request under way has read, and of how many."""
        return max(list(self._under_way.values()), key=lambda progress: progress[1], default=None)

    def reload(self) -> None:
        """Look at everything again. Settings need no more than this, as each request reads them."""
        self._reader.sweep_soon()
        self._changed()

    async def refresh(self, *, sweep: bool = False, only: str | None = None) -> None:
        """Begin a request: from here on, everything written before it is seen, or all that bears on `only` one id."""
        self._files.next_round()
        await self._sources.refresh()
        await self._reader.refresh(sweep=sweep, only=only)
        if (now := time.monotonic()) > self._forgot + _FORGET_EVERY:
            self._forgot = now
            self._files.forget_unused()
            self._git.forget_unused()
            self._reader.forget_unasked()

    async def close(self) -> None:
        await self._sources.close()

    # Requests. All but the two lists need a `refresh` first.

    async def listing(self, *, everything: bool = False) -> Listing:
        if everything:
            await self.refresh(sweep=True)
            found = await self.answer(self._reader.written_since(0))
        else:
            found = await self.conclude(await self.survey_default_list())
        return Listing(found.sessions, (*self.own_warnings(), *found.warnings))

    async def survey_default_list(self) -> Surveyed:
        """The first half of the default list, for a caller that would not have one repository hold up the rest."""
        await self.refresh()
        surveys, warnings = await self._survey(self._listed(), only_listed=True)
        return Surveyed(surveys, population_of((one.draft.conversation, one.checkout) for one in surveys), warnings)

    def own_warnings(self) -> list[str]:
        """Those that belong to no one session."""
        theirs = self._sources.gather(lambda source: source.warnings())
        return [
            *self.notices,
            *self.settings_problems,
            *self._sources.problems,
            *theirs,
            *self._sources.faults.values(),
        ]

    def watched(self) -> list[str]:
        """The agents' folders whose events should drive push."""
        return self._sources.gather(lambda source: source.watched())

    def notice(self, paths: list[str]) -> None:
        """File events named these."""
        for source in self.sources:
            with self._sources.spoiling_only(source):
                for path in paths:
                    source.notice(path)

    def matching(self, prefix: str) -> list[Key]:
        """The sessions that an id or its start names."""
        return self._reader.matching(prefix)

    async def answer(self, wanted: Iterable[Key]) -> Listing:
        """These sessions, each as any other request would give it. A subagent stands for its parent."""
        surveys, warnings = await self._survey(tops(wanted), only_listed=False)
        population = Population()
        if any(depends_on_others(one.draft.conversation, one.checkout) for one in surveys):
            population = (await self.survey_default_list()).population
        return await self.conclude(Surveyed(surveys, population, warnings))

    async def needing(self) -> set[str]:
        """The listed sessions that need the person. It leaves git alone, and mostly their projects too."""
        found, _ = await self._read(self._listed(), only_listed=True)
        plans = {}
        if shares_a_plan([conversation for _, conversation in found]):
            surveyed = await self.survey_default_list()
            plans = {
                one.draft.conversation.id: surveyed.population.plans_taken(one.checkout) for one in surveyed.surveys
            }
        needing, now = set(), self.clock()
        for _, one in found:
            with _spoiling_only(one.id, []):
                if situation_of(one, now, lambda _: False, plans.get(one.id, {})).status.needs:
                    needing.add(one.id)
        return needing

    async def deliveries(self, snapshots: Sequence[Snapshot]) -> list[Delivery]:
        """Whether each one's work is committed and pushed."""
        asked = [one for one in snapshots if one.is_reachable]
        found = await self._git.deliveries([(one.workspace.checkout, one.story) for one in asked])
        by_snapshot = dict(zip(asked, found, strict=True))
        return [by_snapshot.get(one, Delivery()) for one in snapshots]

    async def merged_since(self, snapshots: Sequence[Snapshot], since: float) -> set[Story]:
        """The stories whose work came to the default branch since then."""
        asked = [(one.workspace.checkout, one.story) for one in snapshots if one.is_reachable]
        return await self._git.merged_since(asked, since)

    async def look(self, folder: str, function: Callable[..., T], *arguments: object) -> T:
        """`function(files, *arguments)`, for work that reads in or near `folder`. Raises Unresponsive."""
        try:
            return await self._disk.run(folder, partial(function, self._files.view(), *arguments))
        except TimeoutError:
            raise Unresponsive(unresponsive(folder, "it cannot be read")) from None

    async def compute(self, function: Callable[..., T], *arguments: object) -> T:
        """`function(*arguments)`, for a rule over whole snapshots that could hold up the event loop."""
        return await self._rules.run(object(), partial(function, *arguments))

    # The steps of a request.

    def _listed(self) -> list[Key]:
        return self._reader.written_since(self.clock() - LISTED_FOR)

    async def _read(self, keys: list[Key], *, only_listed: bool) -> tuple[list[tuple[Key, Conversation]], list[str]]:
        found: dict[str, tuple[Key, Conversation]] = {}
        left_out: list[str] = []
        progress = self._under_way[request := object()] = [0, len(keys)]
        try:
            for key in keys:
                progress[0] += 1
                with _spoiling_only(key[1], left_out):
                    if one := await self._reader.read(key):
                        is_wanted = one.log.started or one.liveness.alive
                        if not is_wanted or (only_listed and not is_listed(one, self.clock())):
                            left_out += one.warnings
                        elif one.id not in found or _carries_on(one) > _carries_on(found[one.id][1]):
                            found[one.id] = key, one
                await self._reader.breathe()
        finally:
            del self._under_way[request]
        return list(found.values()), left_out

    async def _survey(self, keys: list[Key], *, only_listed: bool) -> tuple[list[Survey], list[str]]:
        found, warnings = await self._read(keys, only_listed=only_listed)
        lanes = []
        for key, conversation in found:
            with _spoiling_only(key[1], warnings):
                draft = self._reader.draft(key, conversation)
                lanes.append((draft, await self.compute(draft.lane) if draft.gained > _MANY_EVENTS else draft.lane()))
            await self._reader.breathe()
        jobs = [self._disk.submit(lane, partial(self._surveyed, self._files.view(), draft)) for draft, lane in lanes]
        await self._disk.wait(jobs)
        surveys = []
        for (draft, _), job in zip(lanes, jobs, strict=True):
            with _spoiling_only(draft.conversation.id, warnings):
                surveys.append(job.result() if job.is_done else self._unreachable(draft))
        return surveys, warnings

    def _surveyed(self, files: Files, draft: Draft) -> Survey:
        found = survey(files, draft, self.settings)
        if has_lost_its_folder(found.checkout):
            return found  # what git is asked depends on the other sessions
        return found.answered(self._git.known(files, question_of(found)))

    def _unreachable(self, draft: Draft) -> Survey:
        """What the transcript alone shows. It keeps its own memos, as the job that hangs has the session's."""
        found = survey(EmptyDisk(), replace(draft, memos=Memos()), self.settings)
        problem = unresponsive(found.checkout.tree.path, "its project and git are not read")
        landing = Landing(None, "A folder that it works in does not answer.")
        git = GitFacts(landing, committed=any(act.surely_committed for act in found.acts.git), problem=problem)
        return replace(found, git=git, is_reachable=False)

    async def conclude(self, surveyed: Surveyed) -> Listing:
        """Ask git what is still to be asked, and apply the rules."""
        population, warnings, snapshots = surveyed.population, [*surveyed.warnings], []
        # Newest first, so that a repository's history is read once, in its own order, and neighbours share trees.
        surveys = sorted(surveyed.surveys, key=lambda one: -one.draft.conversation.last_active)
        questions = [question_of(one, population.repositories) for one in surveys if one.git is None]
        answers = iter(await self._git.facts(self._files, questions) if questions else ())
        for one in surveys:
            git = one.git or next(answers)
            with _spoiling_only(one.draft.conversation.id, warnings):
                if git.branch and not one.branch:
                    one = await self.look(one.checkout.tree.path, survey, one.draft, self.settings, git.branch)
                rules = partial(snapshot_of, one, git, population.plans_taken(one.checkout))
                snapshots.append(await self.compute(rules) if one.draft.gained > _MANY_EVENTS else rules())
            await self._reader.breathe()
        return listing_of(snapshots, warnings)


def _carries_on(conversation: Conversation) -> tuple[bool, float]:
    """Picks between copies of one session under two roots."""
    return bool(conversation.liveness.alive), conversation.last_active


@contextmanager
def _spoiling_only(session_id: str, warnings: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warnings.append(TypedWarning("fault", f"session {session_id}: left out by {describe_fault(error)}"))
