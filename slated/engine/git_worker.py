"""Git work in threads, one job a repository at a time, so that a slow repository delays only its own rows."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from slated.base.faults import describe_fault
from slated.base.memo import Files, Memo
from slated.facts import GitFacts
from slated.git.inquiry import Inquiry, ask_git

_THREADS = 8
_TURN = 0.1  # seconds that a job runs alone. Threads that run at once only fight over the interpreter's lock.
_RETRY = 5.0  # seconds after which a failed inquiry is made again, as a repository may have been in mid-gc

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    inquiry: Inquiry
    repository: str
    task: "asyncio.Task[None]" = field(init=False)
    memo: Memo | None = None  # its value is the GitFacts
    started: float = field(default_factory=time.monotonic)
    finished: float = 0
    awaited_in_vain: bool = False

    def holds(self, files: Files) -> bool:
        assert self.memo
        facts: GitFacts = self.memo.value
        return files.holds(self.memo) and not (facts.problem and time.monotonic() > self.finished + _RETRY)


class GitWorker:
    def __init__(self, on_late_answer: Callable[[], None]) -> None:
        self._on_late_answer = on_late_answer
        self._locks: dict[str, asyncio.Lock] = {}
        self._threads = asyncio.Semaphore(_THREADS)
        self._turn = asyncio.Lock()
        self._busy_since: dict[str, float] = {}

    def start(self, inquiry: Inquiry) -> Job:
        job = Job(inquiry, inquiry.checkout.tree.common or "")
        job.task = asyncio.create_task(self._run(job))
        return job

    async def wait(self, jobs: Iterable[Job], deadline: float) -> None:
        """Until each is done, or its repository has spent `deadline` seconds on one job."""
        pending = [job for job in jobs if not job.task.done()]
        while pending:
            now = time.monotonic()
            left = {job: self._busy_since.get(job.repository, now) + deadline - now for job in pending}
            for job in pending:
                job.awaited_in_vain = left[job] <= 0
            if not (pending := [job for job in pending if left[job] > 0]):
                return
            done, _ = await asyncio.wait([job.task for job in pending], timeout=min(left[job] for job in pending))
            if not done and all(job.repository not in self._busy_since for job in pending):
                deadline = 0  # every thread is stuck in some other repository
            pending = [job for job in pending if not job.task.done()]

    async def _run(self, job: Job) -> None:
        async with self._locks.setdefault(job.repository, asyncio.Lock()), self._threads:
            try:
                async with self._turn:
                    self._busy_since[job.repository] = time.monotonic()
                    await asyncio.wait([answer := _in_thread(job.inquiry)], timeout=_TURN)
                job.memo = await answer
            finally:
                self._busy_since.pop(job.repository, None)
        job.finished = time.monotonic()
        if job.awaited_in_vain:
            self._on_late_answer()


def _in_thread(inquiry: Inquiry) -> "asyncio.Future[Memo]":
    """A thread that cannot hold up the exit, as a pool's would."""
    loop = asyncio.get_running_loop()
    future: asyncio.Future[Memo] = loop.create_future()

    def deliver(memo: Memo) -> None:
        if not future.done():
            future.set_result(memo)

    def work() -> None:
        try:
            memo = Files().compute(ask_git, inquiry)
        except Exception as error:
            problem = f"{inquiry.checkout.tree.path}: git could not be read, by {describe_fault(error)}"
            logger.warning("%s", problem)
            memo = Memo(inquiry.without_git("Git could not be read.", problem))
        memo.checked = None
        try:
            loop.call_soon_threadsafe(deliver, memo)
        except RuntimeError:
            return  # the loop has closed

    threading.Thread(target=work, name="git", daemon=True).start()
    return future
