"""Work that may need the disk. It is tried on the event loop first, as the hop to a thread costs more than most."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from slated.base.looks import Files, WouldBlock
from slated.base.warnings import TypedWarning
from slated.base.worker import Job, Worker

T = TypeVar("T")


class Unresponsive(Exception):
    """A file system did not answer in time. The message is for the person."""


def unresponsive(what: str, consequence: str) -> TypedWarning:
    return TypedWarning("unresponsive", f"{what}: the file system does not answer, so {consequence}")


class Disk:
    def __init__(self, files: Files, deadline: float, on_late_answer: Callable[[], None]) -> None:
        self.files, self._worker = files, Worker("disk", deadline, on_late_answer)

    def attempt(self, lane: Callable[[], Hashable], function: Callable[..., T], *arguments: object) -> Job[T]:
        """As `submit`, for a function that uses the disk only within memos."""
        try:
            return Job.done(function(self.files.at_once(), *arguments))
        except (WouldBlock, Exception):  # a fault comes again in the job, which keeps it for the caller
            return self.submit(lane(), function, *arguments)

    def submit(self, lane: Hashable, function: Callable[..., T], *arguments: object) -> Job[T]:
        """`function(files, *arguments)`, once the job is waited for."""
        return self._worker.submit(lane, partial(function, self.files.view(), *arguments))

    async def wait(self, jobs: list[Job[T]]) -> None:
        await self._worker.wait(jobs)

    async def look(self, folder: str, function: Callable[..., T], *arguments: object) -> T:
        """`function(files, *arguments)`, for work that reads in or near `folder`. Raises Unresponsive."""
        try:
            return await self._worker.run(folder, partial(function, self.files.view(), *arguments))
        except TimeoutError:
            raise Unresponsive(unresponsive(folder, "it cannot be read")) from None
