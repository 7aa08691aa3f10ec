"""All git work: one job a repository at a time, so that a slow repository delays only its own rows."""

import asyncio
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from slated.base.memo import Files, Memos
from slated.base.warnings import TypedWarning
from slated.base.worker import Job, Worker
from slated.facts import Checkout, Delivery, GitFacts, Side
from slated.git.delivery import delivery_of
from slated.git.inquiry import Inquiry
from slated.git.merges import LandedCommit, merged_since
from slated.git.merging.crossings import Crossings, Overlaps, pairs_to_merge
from slated.git.parcel import parcels_of
from slated.git.question import Question
from slated.git.reader import Reader
from slated.git.store import Stores
from slated.git.work import facts_for
from slated.rules.landing.together import delivery_together
from slated.rules.story import Story

T = TypeVar("T")

_PATIENCE = 60  # seconds, for an answer that has no "unknown"


class GitWorker:
    def __init__(self, deadline: float, on_late_answer: Callable[[], None]) -> None:
        self._worker = Worker("git", deadline, on_late_answer)
        self._stores = Stores(self._worker.has_queued)
        self._under_way: dict[Memos, Job[GitFacts]] = {}
        self._crossings: dict[str, Crossings] = {}

    def known(self, files: Files, question: Question) -> GitFacts | None:
        """The answer, if it takes no git work. This looks at files, so it runs off the event loop."""
        answers = [facts for part in question.parts if (facts := self._known(files, part))]
        return question.together(answers) if len(answers) == len(question.parts) else None

    def kept(self, files: Files, question: Question) -> GitFacts | None:
        """The last answer, if it still holds."""
        memo = None if question.inner else question.memos.holding(files, facts_for, self._stores, question)
        return memo.value if memo else None

    def _known(self, files: Files, question: Question) -> GitFacts | None:
        if memo := question.memos.holding(files, facts_for, self._stores, question):
            facts: GitFacts = files.use(memo)
            return facts
        return None if question.inquiry.needs_git(files) else self._answer(files, question)

    def _answer(self, files: Files, question: Question) -> GitFacts:
        return question.memos.reading(files, facts_for, self._stores, question)

    async def facts(self, files: Files, questions: Sequence[Question]) -> list[GitFacts]:
        """Work that passes the deadline answers "unknown", and goes on for as long as requests keep coming."""
        answers = iter(await self._facts(files, [part for question in questions for part in question.parts]))
        return [question.together([next(answers) for _ in question.parts]) for question in questions]

    async def _facts(self, files: Files, questions: Sequence[Question]) -> list[GitFacts]:
        self._under_way = {memos: job for memos, job in self._under_way.items() if not (job.is_done or job.is_dropped)}
        # A job that is under way may have seen older refs, so it is only waited for, and then asked again.
        earlier = {one.memos: job for one in questions if (job := self._under_way.get(one.memos))}
        await self._worker.wait(list(earlier.values()), linger=True)
        stuck = {memos for memos, job in earlier.items() if not (job.is_done or job.is_dropped)}
        jobs = {
            one.memos: self._submit(one.inquiry.checkout, self._answer, files.view(), one)
            for one in questions
            if one.memos not in stuck
        }
        self._under_way |= jobs
        await self._worker.wait(list(jobs.values()), linger=True)
        return [
            job.result() if (job := jobs.get(one.memos)) and job.is_done else _not_yet(one.inquiry) for one in questions
        ]

    async def deliveries(self, sessions: Sequence[tuple[Checkout, Story]]) -> list[Delivery]:
        """Whether each one's work is committed and pushed. Past the deadline that cannot be told."""
        files = Files()
        jobs = [
            [self._submit(one.checkout, delivery_of, files.view(), self._stores, one) for one in parcels_of(*session)]
            for session in sessions
        ]
        await self._worker.wait([job for own in jobs for job in own])
        return [delivery_together([job.result() if job.is_done else Delivery() for job in own]) for own in jobs]

    async def merged_since(self, landed: Iterable[LandedCommit], since: float) -> set[LandedCommit]:
        """Those that came to the default branch since then, as far as git tells by the deadline."""
        files = Files()
        jobs = {
            one: self._worker.submit(one.lane, partial(merged_since, files.view(), self._stores, one, since))
            for one in dict.fromkeys(landed)
        }
        await self._worker.wait(list(jobs.values()))
        return {one for one, job in jobs.items() if job.is_done and job.result()}

    async def overlaps(self, files: Files, common: str, sides: Mapping[str, Side], at_most: float) -> Overlaps:
        """Between these sessions. Past `at_most` seconds it is the last answer, and past the deadline what is known."""
        crossings = self._crossings.get(common) or self._crossings.setdefault(common, Crossings())
        if sides != crossings.sides:
            pairs = pairs_to_merge(sides)
            if unmerged := crossings.unmerged(pairs.values()):
                job = self._worker.submit(
                    common, partial(self._reading, files.view(), common, None, crossings.merge, unmerged)
                )
                await self._worker.wait([job], linger=True, at_most=at_most)
                if job.is_done:
                    job.result()
            if crossings.unmerged(pairs.values()):
                return crossings.known(pairs) if math.isinf(at_most) else crossings.overlaps
            crossings.settle(sides, pairs)
        return crossings.overlaps

    def _reading(
        self, files: Files, common: str, memos: Memos | None, function: Callable[..., T], *arguments: object
    ) -> T:
        with self._stores.borrowed(common):
            return function(Reader(files, self._stores, common, memos), *arguments)

    async def read(
        self, files: Files, common: str, memos: Memos | None, function: Callable[..., T], *arguments: object
    ) -> T:
        """`function(reader, *arguments)`, waited for past the deadline. Raises TimeoutError."""
        job = self._worker.submit(common, partial(self._reading, files, common, memos, function, *arguments))
        async with asyncio.timeout(_PATIENCE):
            await self._worker.wait([job], linger=True)
            while not job.is_done:
                await asyncio.sleep(0.05)
                await self._worker.wait([job], linger=True)
        return job.result()

    def _submit(self, checkout: Checkout, function: Callable[..., T], *arguments: object) -> Job[T]:
        return self._worker.submit(checkout.tree.repository, partial(function, *arguments))

    def forget_unused(self) -> None:
        """Let go of the repositories that nothing has asked about since the last call."""
        self._under_way.clear()
        self._crossings = {common: one for common, one in self._crossings.items() if self._stores.was_used(common)}
        self._stores.forget_unused()


def _not_yet(inquiry: Inquiry) -> GitFacts:
    slow = f"{inquiry.checkout.tree.path}: git is slow to answer, so landing is not known yet"
    return inquiry.without_git("Git has not answered yet.", TypedWarning("git_slow", slow))
