"""Blocking work off the event loop, in lanes, so that work which hangs delays only its own lane.

One thread takes the lanes in turn, since several would only fight over the interpreter's lock. A job that overstays
its turn keeps that thread, and a new one carries on with the other lanes.
"""

import asyncio
import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_TURN = 0.025  # seconds that a job has the worker to itself
_LINGER = 5.0  # seconds that a late job goes on after it was last asked for, as a client that polls asks again
_IDLE = 5.0  # seconds after which a thread with nothing to do ends

_running = threading.local()


class Abandoned(BaseException):
    """Nobody waits for the job any more. It is no `Exception`, so that no handler of faults takes it."""


def is_in_a_job() -> bool:
    return getattr(_running, "job", None) is not None


def stop_if_abandoned() -> None:
    """For long loops in a job. Outside a job it does nothing."""
    job: Job[Any] | None = getattr(_running, "job", None)
    if job and job.is_abandoned:
        raise Abandoned


@dataclass(eq=False, slots=True)
class Job(Generic[T]):
    lane: Hashable
    function: Callable[[], T] | None  # let go once it has run
    is_done: bool = False  # it returned or raised
    is_dropped: bool = False  # it was abandoned, and will never be done
    is_late: bool = False  # a wait for it ran out
    _value: T = field(init=False)
    _error: Exception | None = None
    _waits: list["_Wait"] = field(default_factory=list)
    _wanted_until: float = field(default_factory=lambda: time.monotonic() + _LINGER)

    @classmethod
    def done(cls, value: T) -> "Job[T]":
        """One that needed no thread."""
        job = cls(None, None, is_done=True, _wanted_until=0)
        job._value = value
        return job

    @property
    def is_abandoned(self) -> bool:
        return not self._waits and time.monotonic() > self._wanted_until

    def result(self) -> T:
        """What a job that is done returned or raised."""
        if self._error:
            raise self._error
        return self._value


@dataclass(eq=False, slots=True)
class _Wait:
    loop: asyncio.AbstractEventLoop
    left: dict[Hashable, int]  # jobs, by lane
    woken: "asyncio.Future[None]"

    def wake(self) -> None:
        if not self.woken.done():
            self.woken.set_result(None)


@dataclass(slots=True)
class _Lane:
    queue: deque[Job[Any]] = field(default_factory=deque)
    busy_since: float | None = None  # on one job


class Worker:
    def __init__(self, name: str, deadline: float, on_late_answer: Callable[[], None] = lambda: None) -> None:
        """A wait ends for a lane that has spent `deadline` seconds on one job."""
        self._name, self.deadline, self._on_late_answer = name, deadline, on_late_answer
        self._lock = threading.Condition()
        self._lanes: dict[Hashable, _Lane] = {}
        self._ready: deque[Hashable] = deque()  # lanes that have a job queued and none running
        self._thread: threading.Thread | None = None  # the one that takes the next job
        self._turn_began: float | None = None
        self._loop: asyncio.AbstractEventLoop | None = None

    def submit(self, lane: Hashable, function: Callable[[], T]) -> Job[T]:
        """Jobs of one lane run in order, one at a time. It takes a `wait` to set them going, so a batch wakes once."""
        job = Job(lane, function)
        with self._lock:
            if lane not in self._lanes:
                self._lanes[lane] = _Lane()
                self._ready.append(lane)
            self._lanes[lane].queue.append(job)
        return job

    def has_queued(self, lane: Hashable) -> bool:
        """Whether a job of a lane has still to begin."""
        return bool((found := self._lanes.get(lane)) and found.queue)

    def is_overdue(self, lane: Hashable) -> bool:
        """Whether a lane has spent the deadline on one job."""
        since = found.busy_since if (found := self._lanes.get(lane)) else None
        return since is not None and time.monotonic() - since >= self.deadline

    async def run(self, lane: Hashable, function: Callable[[], T]) -> T:
        """One job's result. Raises TimeoutError past the deadline, and the job is then abandoned."""
        await self.wait([job := self.submit(lane, function)])
        if not job.is_done:
            raise TimeoutError
        return job.result()

    async def wait(self, jobs: Sequence[Job[Any]], *, linger: bool = False, at_most: float = math.inf) -> None:
        """Until each job is done, or its lane is overdue, or `at_most` seconds have passed.

        A job that nobody else waits for is then abandoned, unless it may `linger`. So is one whose wait is cancelled.
        """
        if all(job.is_done for job in jobs):
            return
        self._loop = loop = asyncio.get_running_loop()
        wait = _Wait(loop, {}, loop.create_future())
        with self._lock:
            jobs = [job for job in jobs if not (job.is_done or job.is_dropped)]
            for job in jobs:
                job._waits.append(wait)
                wait.left[job.lane] = wait.left.get(job.lane, 0) + 1
        ran_out, until = False, time.monotonic() + at_most
        try:
            while self._is_worth_waiting(wait) and time.monotonic() < until:
                timer = loop.call_later(_TURN, wait.wake)
                try:
                    await wait.woken
                finally:
                    timer.cancel()
                wait.woken = loop.create_future()
            ran_out = True
        finally:
            self._leave(wait, jobs, late=ran_out, linger=linger and ran_out)

    def _is_worth_waiting(self, wait: _Wait) -> bool:
        with self._lock:
            self._keep_going()
            return not all(map(self.is_overdue, wait.left))

    def _leave(self, wait: _Wait, jobs: Sequence[Job[Any]], *, late: bool, linger: bool) -> None:
        with self._lock:
            for job in jobs:
                job._waits.remove(wait)
                if linger or not job.is_late:
                    job._wanted_until = time.monotonic() + _LINGER if linger else 0
                job.is_late |= late and not job.is_done
            for lane in map(self._lanes.__getitem__, wait.left):  # or a lane that hangs would fill up for ever
                if lane.busy_since is not None:
                    for job in lane.queue:
                        job.is_dropped = job.is_abandoned
                    lane.queue = deque(job for job in lane.queue if not job.is_dropped)

    def _keep_going(self) -> None:
        """With the lock held: see that a thread is free for the lanes that are ready."""
        overstays = self._turn_began is not None and time.monotonic() - self._turn_began >= _TURN
        if self._ready and (self._thread is None or overstays):
            # A daemon thread cannot hold up the exit, as a pool's would.
            self._thread, self._turn_began = threading.Thread(target=self._work, name=self._name, daemon=True), None
            self._thread.start()
        elif self._ready:
            self._lock.notify()

    def _work(self) -> None:
        while job := self._next_job():
            self._do(job)
            del job  # or an idle thread would keep its result in memory

    def _do(self, job: Job[Any]) -> None:
        _running.job = job
        try:
            stop_if_abandoned()
            assert job.function
            job._value = job.function()
        except Abandoned:
            self._finish(job, is_done=False)
            return
        except Exception as error:
            job._error = error
        self._finish(job, is_done=True)

    def _next_job(self) -> Job[Any] | None:
        _running.job = None
        with self._lock:
            if self._thread is not threading.current_thread():
                self._keep_going()
                return None
            self._turn_began = None
            if not self._lock.wait_for(lambda: self._ready, _IDLE):
                self._thread = None
                return None
            lane = self._lanes[self._ready.popleft()]
            lane.busy_since = self._turn_began = time.monotonic()
            return lane.queue.popleft()

    def _finish(self, job: Job[Any], *, is_done: bool) -> None:
        with self._lock, contextlib.suppress(RuntimeError):  # the loop may have closed
            job.function, job.is_done, job.is_dropped = None, is_done, not is_done
            lane = self._lanes[job.lane]
            lane.busy_since = None
            if lane.queue:
                self._ready.append(job.lane)
            else:
                del self._lanes[job.lane]
            for wait in job._waits:
                wait.left[job.lane] -= 1
                if not wait.left[job.lane]:
                    del wait.left[job.lane]
                if not wait.left:
                    wait.loop.call_soon_threadsafe(wait.wake)
            if job.is_late and is_done and self._loop:
                self._loop.call_soon_threadsafe(self._on_late_answer)
