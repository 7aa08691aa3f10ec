"""The last step of a request: each session's review, from the disk and from the other sessions."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from operator import attrgetter

from slated.base.faults import describe_fault
from slated.base.looks import WouldBlock
from slated.base.warnings import TypedWarning
from slated.base.worker import Job, Worker
from slated.engine.disk import Disk
from slated.engine.pipeline import MANY_EVENTS
from slated.engine.reviews import (
    Company,
    Findings,
    company_of,
    findings_for,
    reviewed,
    reviewed_at_work,
    unread_findings,
)
from slated.engine.snapshot import Listing, Snapshot, listing_of
from slated.engine.spoiling import spoiling_only
from slated.git.merging.crossings import Overlaps
from slated.git.worker import GitWorker
from slated.rules.across.meetings import minds_others

_ALONE = Company()


class Reviewer:
    def __init__(self, disk: Disk, rules: Worker, git: GitWorker, breathe: Callable[[], Awaitable[None]]) -> None:
        self._disk, self._rules, self._git, self._breathe = disk, rules, git, breathe

    async def review(self, found: Listing, listed: Iterable[Snapshot], at_most: float) -> Listing:
        """`listed` has the default list's sessions that may bear on these. Their merges get `at_most` seconds."""
        wanted, warnings = [one for one in found.sessions if one.wants_review], list(found.warnings)
        findings, jobs = dict[Snapshot, Findings](), dict[Snapshot, Job[Findings]]()
        for one in wanted:
            if memo := one.memos.vouched_for(self._disk.files, findings_for, one):
                findings[one] = memo.value
            elif not one.is_reachable:
                findings[one] = unread_findings(one)
            elif one.status != "working":
                jobs[one] = self._disk.attempt(one.lane, one.memos.reading, findings_for, one)
        await self._disk.wait(list(jobs.values()))
        companies = await self._companies(wanted, listed, at_most, warnings)
        sessions = [one for one in found.sessions if not one.wants_review]
        for one in wanted:
            with spoiling_only(one.id, warnings):
                company = companies.get(one, _ALONE)
                if job := jobs.get(one):
                    findings[one] = job.result() if job.is_done else unread_findings(one)
                if one in findings:
                    kept = one.memos.kept(reviewed, one, findings[one], company)
                    sessions.append(kept or await self._ruled(one, _events_in, reviewed, findings[one], company))
                else:
                    kept = one.memos.kept(reviewed_at_work, one, company)
                    sessions.append(kept or await self._ruled(one, _new_events_in, reviewed_at_work, company))
        return listing_of(sessions, warnings)

    async def _ruled(
        self, one: Snapshot, weigh: Callable[[Snapshot], int], rule: Callable[..., Snapshot], *inputs: object
    ) -> Snapshot:
        """`rule(one, *inputs)`. It runs off the event loop to read a text, or if `weigh` gives it many events."""
        await self._breathe()
        work = partial(one.memos.pure, rule, one, *inputs)
        if weigh(one) <= MANY_EVENTS:
            with suppress(WouldBlock):
                return work()
        return await self._rules.run(object(), work)

    async def _companies(
        self, wanted: Sequence[Snapshot], listed: Iterable[Snapshot], at_most: float, warnings: list[str]
    ) -> dict[Snapshot, Company]:
        companies, neighbours = {}, _by_repository(sorted(listed, key=attrgetter("id")))
        for repository, own in _by_repository(one for one in wanted if minds_others(one.story)).items():
            others = neighbours.get(repository, [])
            sides = {one.id: side for one in (*others, *own) if (side := one.story.git.side)}
            overlaps: Overlaps = {}
            try:
                overlaps = await self._git.overlaps(self._disk.files, repository, sides, at_most)
            except Exception as error:
                warnings.append(TypedWarning("fault", f"{repository}: conflicts left out by {describe_fault(error)}"))
            for one in own:
                with spoiling_only(one.id, warnings):
                    companies[one] = one.memos.pure(company_of, one, others, overlaps)
        return companies


def _by_repository(snapshots: Iterable[Snapshot]) -> dict[str, list[Snapshot]]:
    groups: dict[str, list[Snapshot]] = {}
    for one in snapshots:
        groups.setdefault(one.repository, []).append(one)
    return groups


def _events_in(snapshot: Snapshot) -> int:
    return snapshot.story.acts.events


def _new_events_in(snapshot: Snapshot) -> int:
    """With no audit, the rules only go on from where they were."""
    earlier = snapshot.memos.last(reviewed_at_work)
    return _events_in(snapshot) - (_events_in(earlier) if earlier else 0)
