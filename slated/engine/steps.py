"""The steps of a request, for many sessions at once: read, survey, conclude."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from slated.base.looks import Memo, WouldBlock
from slated.base.memo import EmptyDisk, Files, Memos
from slated.base.worker import Job, Worker
from slated.engine.disk import Disk, Unresponsive, unresponsive
from slated.engine.pipeline import Draft, Survey, is_heavy, question_of, snapshot_of, survey
from slated.engine.reader import Key, Reader
from slated.engine.roster import Roster, Seat
from slated.engine.snapshot import Listing, Snapshot, listing_of
from slated.engine.sources import Sources
from slated.engine.spoiling import spoiling_only
from slated.facts import GitFacts, Landing, Settings
from slated.git.worker import GitWorker
from slated.log import Conversation
from slated.rules.across.population import Population, has_lost_its_folder


class Surveyed(Struct, frozen=True):
    """A request's sessions, short of the git work that some still need."""

    surveys: list[Survey]
    population: Population
    warnings: list[str]  # of the sessions that were left out


class Steps:
    def __init__(
        self, sources: Sources, reader: Reader, roster: Roster, disk: Disk, git: GitWorker, rules: Worker
    ) -> None:
        self._sources, self._reader, self._roster = sources, reader, roster
        self._disk, self._git, self._rules = disk, git, rules
        self._under_way: dict[object, list[int]] = {}

    @property
    def loading(self) -> list[int] | None:
        """How many sessions the largest request under way has read, and of how many."""
        return max(list(self._under_way.values()), key=lambda progress: progress[1], default=None)

    @contextmanager
    def counting(self, total: int) -> Iterator[list[int]]:
        """The caller counts up the first of the two numbers."""
        progress = self._under_way[request := object()] = [0, total]
        try:
            yield progress
        finally:
            del self._under_way[request]

    def listed_since(self, since: float) -> tuple[list[Survey], list[Key]]:
        """The sessions that the default list may have: the surveys that stand, and the rest."""
        surveys, rest = [], []
        for key, seat in self._seats_since(since):
            if seat and seat.survey:
                surveys.append(seat.survey)
            else:
                rest.append(key)
        return surveys, rest

    async def read_listed(self, since: float) -> list[Draft]:
        """The default list's sessions, with no look at their projects."""
        seats = self._seats_since(since)
        found, _ = await self.read([key for key, seat in seats if seat is None], only_listed=True)
        for draft in found:
            self._roster.seat(draft)
        return found + [seat.draft for _, seat in seats if seat]

    def _seats_since(self, since: float) -> list[tuple[Key, Seat | None]]:
        standing = self._roster.standing(self._sources.settings)
        keys = self._reader.written_since(since, standing)
        if len(set(map(itemgetter(1), keys))) < len(keys):
            standing = {}  # only `read` picks between copies of one session
        return list(zip(keys, map(standing.get, keys), strict=True))

    async def read(
        self, keys: list[Key], *, only_listed: bool, review_old: bool = False
    ) -> tuple[list[Draft], list[str]]:
        found: dict[str, Draft] = {}
        left_out: list[str] = []
        with self.counting(len(keys)) as progress:
            for key in keys:
                progress[0] += 1
                with spoiling_only(key[1], left_out):
                    if (draft := self._reader.unchanged(key, review_old=review_old)) is None:
                        await self._reader.breathe()
                        draft = await self._reader.read(key, review_old=review_old)
                    if draft:
                        one = draft.conversation
                        if not (one.log.started or one.liveness.alive) or (only_listed and not draft.is_listed):
                            left_out += one.warnings
                        elif one.id not in found or _carries_on(one) > _carries_on(found[one.id].conversation):
                            found[one.id] = draft
        return list(found.values()), left_out

    async def survey(
        self, keys: list[Key], *, only_listed: bool, review_old: bool = False, known: Sequence[Survey] = ()
    ) -> tuple[list[Survey], list[str]]:
        """Those that are `known` stand, unless their transcripts have grown."""
        found, warnings = await self.read(keys, only_listed=only_listed, review_old=review_old)
        settings, files = self._sources.settings, self._disk.files
        surveys, jobs = {one.draft: one for one in known}, dict[Draft, Job[Survey]]()
        for draft in found:
            if draft in surveys:
                continue
            if kept := draft.memos.vouched_for(files, self._surveyed, draft, settings):
                surveys[draft] = kept.value
                if only_listed:
                    self._roster.seat_surveyed(kept.value, kept, settings)
                continue
            with spoiling_only(draft.conversation.id, warnings):
                if draft.is_heavy:
                    await self._rules.run(object(), draft.acts)
                jobs[draft] = self._disk.attempt(draft.lane, draft.memos.traced, self._surveyed, draft, settings)
            await self._reader.breathe()
        await self._disk.wait(list(jobs.values()))
        for draft, job in jobs.items():
            with spoiling_only(draft.conversation.id, warnings):
                surveys[draft] = job.result() if job.is_done else self._unreachable(draft)
        return [surveys[draft] for draft in found if draft in surveys], warnings

    def _surveyed(self, files: Files, draft: Draft, settings: Settings) -> Survey:
        found = survey(files, draft, settings)
        if not found.is_reachable or has_lost_its_folder(found.checkout):
            return found  # what git is asked of a lost folder depends on the other sessions
        if (git := self._git.known(files, question_of(found))) is None:
            files.distrust(0)  # git will have answered by the next request
        return replace(found, git=git)

    def _unreachable(self, draft: Draft) -> Survey:
        """What the transcript alone shows. It keeps its own memos, as the job that hangs has the session's."""
        found = survey(EmptyDisk(), replace(draft, memos=Memos()), self._sources.settings)
        problem = unresponsive(found.checkout.tree.path, "its project and git are not read")
        landing = Landing(None, "A folder that it works in does not answer.")
        git = GitFacts(landing, committed=any(act.surely_committed for act in found.acts.git), problem=problem)
        return replace(found, git=git, is_reachable=False)

    async def conclude(self, surveyed: Surveyed) -> Listing:
        """Ask git what is still to be asked, and apply the rules. The sessions have no review yet."""
        population, warnings = surveyed.population, [*surveyed.warnings]
        snapshots: list[Snapshot] = []
        surveys: list[Survey] = []
        for one in surveyed.surveys:
            if one.git and (
                kept := one.draft.memos.kept(snapshot_of, one, one.git, population.plans_taken(one.checkout))
            ):
                snapshots.append(kept)
            else:
                surveys.append(one)
        # Newest first, so that a repository's history is read once, in its own order, and neighbours share trees.
        surveys.sort(key=lambda one: -one.draft.conversation.last_active)
        known = {one: one.git or self._known_of_the_lost(one, population) for one in surveys}
        questions = [question_of(one, population.repositories) for one in surveys if known[one] is None]
        answers = iter(await self._git.facts(self._disk.files, questions) if questions else ())
        for one in surveys:
            git = known[one] or next(answers)
            with spoiling_only(one.draft.conversation.id, warnings):
                if git.branch and not one.branch:
                    one = await self._disk.look(
                        one.checkout.tree.path, survey, one.draft, self._sources.settings, git.branch
                    )
                rules = partial(one.draft.memos.pure, snapshot_of, one, git, population.plans_taken(one.checkout))
                snapshots.append(await self._rules.run(object(), rules) if is_heavy(one) else rules())
            await self._reader.breathe()
        return listing_of(snapshots, warnings)

    def _known_of_the_lost(self, one: Survey, population: Population) -> GitFacts | None:
        """What a survey cannot have of a session whose folder is gone, if that takes no look at the disk."""
        if has_lost_its_folder(one.checkout):
            with suppress(WouldBlock):
                return self._git.kept(self._disk.files.at_once(), question_of(one, population.repositories))
        return None

    async def grounds_of(self, one: Survey, population: Population) -> Memo | None:
        """All the looks that a concluded session rests on, its transcripts aside. None if it got no firm answer."""
        arguments = self._looked_again, one.draft, self._sources.settings, population
        with suppress(Unresponsive):
            memo = await self._disk.look(one.checkout.tree.path, Files.trace, *arguments)
            return memo.flattened() if one.is_reachable and memo.value else None
        return None

    def _looked_again(self, files: Files, draft: Draft, settings: Settings, population: Population) -> bool:
        found = survey(files, draft, settings)
        git = self._git.known(files, question_of(found, population.repositories))
        if git and git.branch and not found.branch:
            survey(files, draft, settings, git.branch)
        return git is not None


def _carries_on(conversation: Conversation) -> tuple[bool, float]:
    """Picks between copies of one session under two roots."""
    return bool(conversation.liveness.alive), conversation.last_active
