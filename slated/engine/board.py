"""All sessions, worked out on request. The daemon and a client with no daemon both answer from here."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from slated.agents.kinds import Kind
from slated.agents.source import Source, Spawn
from slated.base.installation import REPLACED, was_replaced
from slated.base.memo import Files, Memos
from slated.base.worker import Worker
from slated.engine.disk import Disk
from slated.engine.pipeline import Draft, Survey
from slated.engine.reader import Key, Reader, tops
from slated.engine.reviewer import Reviewer
from slated.engine.roster import Roster
from slated.engine.snapshot import Listing, Snapshot
from slated.engine.sources import Sources
from slated.engine.spoiling import spoiling_only
from slated.engine.steps import Steps, Surveyed
from slated.facts import Delivery, Settings
from slated.git.merges import LandedCommit
from slated.git.worker import GitWorker
from slated.rules.across.meetings import minds_others
from slated.rules.across.population import (
    Population,
    depends_on_others,
    has_lost_its_folder,
    population_of,
    shares_a_plan,
)
from slated.rules.status import LISTED_FOR, situation_of

if TYPE_CHECKING:
    from slated.base.vigil import Vigil

T = TypeVar("T")
Count = Callable[[int], None]  # is told of so many more sessions that have been looked at

_FORGET_EVERY = 900.0


class Board:
    def __init__(
        self,
        clock: Callable[[], float] = time.time,
        deadline: float = 2.0,
        spawn: Spawn = asyncio.create_task,
        vigil: "Vigil | None" = None,
    ) -> None:
        """A request waits `deadline` seconds for a repository or a file system. Every task is started by `spawn`."""
        self.clock, self.deadline, self.spawn, self.vigil = clock, deadline, spawn, vigil
        self.on_change: Callable[[], None] = lambda: None
        self.notices: list[str] = []  # warnings about the daemon itself
        self._files = Files(vigil)
        self._disk, self._rules = Disk(self._files, deadline, self._changed), Worker("rules", math.inf)
        self._git = GitWorker(deadline, self._changed)
        self._sources = Sources(self._disk, self._changed, clock, spawn)
        self._reader = Reader(self._sources, self._files, clock)
        self._reviewer = Reviewer(self._disk, self._rules, self._git, self._reader.breathe)
        roster = Roster(self._reader, self._files, clock)
        self.steps = Steps(self._sources, self._reader, roster, self._disk, self._git, self._rules)
        self._memos = Memos()
        self._forgot = time.monotonic()

    def _changed(self) -> None:
        self.on_change()

    @property
    def sources(self) -> list[Source]:
        return self._sources.all

    @property
    def roots(self) -> dict[tuple[Kind, str], Source | None]:
        """Each agent's folders, also those that it never made, which have no source."""
        return self._sources.roots

    @property
    def settings(self) -> Settings:
        """The user's, as of the last `refresh`."""
        return self._sources.settings

    @property
    def settings_problems(self) -> tuple[str, ...]:
        return self._sources.settings_problems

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
        if self.vigil:
            self.vigil.close()

    # Requests. All but the list and `sift` need a `refresh` first.

    async def listing(self) -> Listing:
        found = await self.review_default_list(await self.steps.conclude(await self.survey_default_list()))
        return Listing(found.sessions, (*self.own_warnings(), *found.warnings))

    async def survey_default_list(self) -> Surveyed:
        """The first step of the default list, for a caller that would not have one repository hold up the rest."""
        await self.refresh()
        return await self._survey_listed()

    async def _survey_beside(self, known: Sequence[Survey]) -> Surveyed:
        """The same within a request, which has made the `known` surveys, and may have refreshed only their agents."""
        await self._reader.refresh()
        return await self._survey_listed(known)

    async def _survey_listed(self, known: Sequence[Survey] = ()) -> Surveyed:
        standing, rest = self.steps.listed_since(self.clock() - LISTED_FOR)
        own = {(one.draft.source, one.draft.conversation.id): one for one in known if one.draft.is_listed}
        if own.keys() >= set(rest):
            surveys, warnings = [own[key] for key in rest], list[str]()
        else:
            surveys, warnings = await self.steps.survey(rest, only_listed=True, known=known)
        surveys += standing
        openings = [(one.draft.conversation.log.first_prompt, one.checkout) for one in surveys]
        return Surveyed(surveys, self._memos.pure(population_of, openings), warnings)

    async def review_default_list(self, concluded: Listing, at_most: float = math.inf) -> Listing:
        """Its last step. Past `at_most` seconds, sessions' conflicts stay as they were, and follow as a change."""
        return await self._reviewer.review(concluded, concluded.sessions, at_most)

    def own_warnings(self) -> list[str]:
        """Those that belong to no one session."""
        theirs = self._sources.gather(lambda source: source.warnings())
        return [
            *self.notices,
            *([REPLACED] if was_replaced() else []),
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

    def written_since(self, since: float) -> list[Key]:
        return self._reader.written_since(since)

    def matching(self, prefix: str) -> list[Key]:
        """The sessions that an id or its start names."""
        return self._reader.matching(prefix)

    async def answer(self, wanted: Iterable[Key], *, review_old: bool = True) -> Listing:
        """These sessions, each as any other request would give it. A subagent stands for its parent.

        Those that the default list no longer has get a review only with `review_old`.
        """
        surveys, warnings = await self.steps.survey(tops(wanted), only_listed=False, review_old=review_old)
        listed = None
        if any(depends_on_others(one.draft.conversation, one.checkout) for one in surveys):
            listed = await self._survey_beside(surveys)
        found = await self.steps.conclude(Surveyed(surveys, listed.population if listed else Population(), warnings))
        beside = []
        if repositories := {one.repository for one in found.sessions if one.wants_review and minds_others(one.story)}:
            beside = await self._listed_in(repositories, listed or await self._survey_beside(surveys), found)
        return await self._reviewer.review(found, beside, math.inf)

    async def _listed_in(self, repositories: set[str], listed: Surveyed, found: Listing) -> list[Snapshot]:
        """The default list's sessions that may be in these repositories. Those `found` are not concluded again."""
        known = {one.id for one in found.sessions}
        ids = {one.draft.conversation.id: one for one in listed.surveys}
        others = [
            one
            for session_id, one in ids.items()
            if session_id not in known
            and (one.checkout.tree.repository in repositories or has_lost_its_folder(one.checkout))
        ]
        concluded = await self.steps.conclude(Surveyed(others, listed.population, []))
        return [*concluded.sessions, *(one for one in found.sessions if one.id in ids)]

    async def sift(
        self,
        rule_out: Callable[[list[list[Key]], Count], Awaitable[set[Key]]],
        fits: Callable[[Survey], Awaitable[bool]],
    ) -> Listing:
        """Of all sessions, those that fit. `rule_out` spares reading some, and an old one read in vain is let go."""
        await self.refresh(sweep=True)
        families, listed = self._reader.families(), set(self.listed())
        unread = {family[0]: family for family in families if not self._reader.has_read(family[0])}
        wanted, warnings = list[Key](), self.own_warnings()
        with self.steps.counting(len(families)) as progress:

            def count(more: int) -> None:
                progress[0] += more

            spared = await rule_out(list(unread.values()), count)
            for done, key in enumerate((key for key, *_ in families if key not in spared), len(spared) + 1):
                progress[0] = max(progress[0], done)
                with spoiling_only(key[1], warnings):
                    surveys, problems = await self.steps.survey([key], only_listed=False)
                    warnings += problems
                    if surveys and await fits(surveys[0]):
                        wanted.append(key)
                    elif key in unread and key not in listed:
                        self._reader.forget(key)
            found = await self.answer(wanted)
        return Listing(found.sessions, tuple(dict.fromkeys((*warnings, *found.warnings))))

    async def needing(self, besides: str) -> set[str]:
        """The other listed sessions that need the person. It leaves git alone, and mostly their projects too."""
        found, plans = await self.steps.read_listed(self.clock() - LISTED_FOR), {}
        if shares_a_plan([draft.conversation for draft in found]):
            surveyed = await self.survey_default_list()
            plans = {
                one.draft.conversation.id: surveyed.population.plans_taken(one.checkout) for one in surveyed.surveys
            }
        needing = set()
        for draft in found:
            with spoiling_only(session_id := draft.conversation.id, []):
                if session_id != besides and draft.memos.pure(_needs_the_person, draft, plans.get(session_id, {})):
                    needing.add(session_id)
        return needing

    async def deliveries(self, snapshots: Sequence[Snapshot]) -> list[Delivery]:
        """Whether each one's work is committed and pushed."""
        asked = [one for one in snapshots if one.is_reachable and one.story.git.delivery is None]
        found = await self._git.deliveries([(one.workspace.checkout, one.story) for one in asked])
        by_snapshot = dict(zip(asked, found, strict=True))
        return [one.story.git.delivery or by_snapshot.get(one, Delivery()) for one in snapshots]

    async def merged_since(self, landed: Mapping[T, Sequence[LandedCommit]], since: float) -> set[T]:
        """The sessions whose work came to the default branch since then."""
        merged = await self._git.merged_since(chain.from_iterable(landed.values()), since)
        return {session for session, own in landed.items() if not merged.isdisjoint(own)}

    async def look(self, folder: str, function: Callable[..., T], *arguments: object) -> T:
        """`function(files, *arguments)`, for work that reads in or near `folder`. Raises Unresponsive."""
        return await self._disk.look(folder, function, *arguments)

    async def read_git(
        self, common: str, function: Callable[..., T], *arguments: object, memos: Memos | None = None
    ) -> T:
        """`function(reader, *arguments)`, in a repository's lane, with a session's `memos`. Raises TimeoutError."""
        return await self._git.read(self._files.view() if memos else Files(), common, memos, function, *arguments)

    async def compute(self, function: Callable[..., T], *arguments: object) -> T:
        """`function(*arguments)`, for a rule over whole snapshots that could hold up the event loop."""
        return await self._rules.run(object(), partial(function, *arguments))

    async def breathe(self) -> None:
        """Let other requests in during a long loop."""
        await self._reader.breathe()

    def listed(self) -> list[Key]:
        """The sessions that the default list may have."""
        return self._reader.written_since(self.clock() - LISTED_FOR)

    def unread_families(self) -> list[list[Key]]:
        """The other sessions, short of those that are in memory. Each is followed by its subagents."""
        listed = set(self.listed())
        return [one for one in self._reader.families() if one[0] not in listed and not self._reader.has_read(one[0])]

    def forget(self, key: Key) -> None:
        self._reader.forget(key)


def _needs_the_person(draft: Draft, plans_taken: Mapping[str, float]) -> bool:
    return bool(situation_of(draft.conversation, draft.now, lambda _: False, plans_taken).status.needs)
