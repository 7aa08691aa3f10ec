"""All git work: one job a repository at a time, so that a slow repository delays only its own rows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from slated.base.memo import Files, Memos
from slated.base.warnings import TypedWarning
from slated.base.worker import Job, Worker
from slated.facts import Checkout, Delivery, GitFacts
from slated.git.delivery import delivery_of, parcels_of
from slated.git.inquiry import Inquiry, ask_git
from slated.git.merges import merged_since
from slated.git.question import Question
from slated.git.store import Stores
from slated.rules.landing.together import delivery_together
from slated.rules.story import Story

T = TypeVar("T")


class GitWorker:
    def __init__(self, deadline: float, on_late_answer: Callable[[], None]) -> None:
        self._worker = Worker("git", deadline, on_late_answer)
        self._stores = Stores(self._worker.has_queued)
        self._under_way: dict[Memos, Job[GitFacts]] = {}

    def known(self, files: Files, question: Question) -> GitFacts | None:
        """The answer, if it takes no git work. This looks at files, so it runs off the event loop."""
        answers = [facts for part in question.parts if (facts := self._known(files, part))]
        return question.together(answers) if len(answers) == len(question.parts) else None

    def _known(self, files: Files, question: Question) -> GitFacts | None:
        if memo := question.memos.holding(files, ask_git, self._stores, question.memos, question.inquiry):
            facts: GitFacts = memo.value
            return facts
        return None if question.inquiry.needs_git(files) else self._answer(files, question)

    def _answer(self, files: Files, question: Question) -> GitFacts:
        return question.memos.reading(files, ask_git, self._stores, question.memos, question.inquiry)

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

    async def merged_since(self, sessions: Sequence[tuple[Checkout, Story]], since: float) -> set[Story]:
        """Those whose work came to the default branch since then, as far as git tells by the deadline."""
        files = Files()
        jobs = [
            (story, self._submit(one.checkout, merged_since, files.view(), self._stores, one, since))
            for checkout, story in sessions
            if story.git.landing.landed
            for one in parcels_of(checkout, story)
        ]
        await self._worker.wait([job for _, job in jobs])
        return {story for story, job in jobs if job.is_done and job.result()}

    def _submit(self, checkout: Checkout, function: Callable[..., T], *arguments: object) -> Job[T]:
        return self._worker.submit(checkout.tree.repository, partial(function, *arguments))

    def forget_unused(self) -> None:
        """Let go of the repositories that nothing has asked about since the last call."""
        self._under_way.clear()
        self._stores.forget_unused()


def _not_yet(inquiry: Inquiry) -> GitFacts:
    slow = f"{inquiry.checkout.tree.path}: git is slow to answer, so landing is not known yet"
    return inquiry.without_git("Git has not answered yet.", TypedWarning("git_slow", slow))
