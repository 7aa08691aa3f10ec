"""Follow a JSON document that its agent empties and writes again at each change."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar
from zlib import crc32

from msgspec import Raw

from slated.agents.blocking import off_loop
from slated.agents.folders import last_written
from slated.agents.jsonl import BadLine
from slated.agents.lines import MAX_LINE, Decoder, feed_record
from slated.base.files import Stamp, read_bytes, stamp
from slated.base.references import Reference, offset_of, refers_to
from slated.base.warnings import TypedWarning
from slated.log import Log
from slated.text import counted

T = TypeVar("T")
Head = TypeVar("Head")
D = TypeVar("D", bound=Decoder)

_REWRITE_TAKES = 5.0  # seconds after which a document that is not whole counts as damaged
_BATCH = 50  # messages between turns of the event loop


def is_being_written(path: str) -> bool:
    return abs(time.time() - last_written(path)) < _REWRITE_TAKES


def _parsed(path: str, parse: Callable[[bytes], T]) -> T:
    if (data := read_bytes(path, MAX_LINE)) is None:
        raise BadLine(f"not readable, or over {MAX_LINE >> 20} MB")
    return parse(data)


def messages_at(messages_in: Callable[[bytes], list[Raw]], path: str, wanted: list[Reference]) -> list[bytes] | None:
    """None unless every one of them is still there, as it was."""
    try:
        messages = _parsed(path, messages_in)
        found = [bytes(messages[offset_of(reference)]) for reference in wanted]
    except (BadLine, IndexError):
        return None
    return found if all(map(refers_to, wanted, found)) else None


class Rewritten(ABC, Generic[T]):
    """A file that changes nothing while it is half written."""

    def __init__(self, parse: Callable[[bytes], T]) -> None:
        """`parse` runs off the event loop, and raises `BadLine`."""
        self._parse, self._lock = parse, asyncio.Lock()
        self._seen: Stamp = None
        self.is_read = False  # it has been seen whole, or damaged
        self.problem = ""

    @abstractmethod
    async def _take(self, path: str, content: T | None) -> None:
        """None where it is damaged."""

    async def catch_up(self, path: str) -> None:
        async with self._lock:
            if (now := stamp(path)) == self._seen:
                return
            content, problem = None, ""
            try:
                content = await off_loop(path, _parsed, path, self._parse)
            except TimeoutError:
                self.problem = TypedWarning("unresponsive", f"{path}: does not answer")
                return
            except BadLine as error:
                if is_being_written(path):
                    return
                problem = TypedWarning("unreadable", f"{path}: cannot be read: {error}")
            await self._take(path, content)
            self._seen, self.is_read, self.problem = now, True, problem


class Document(Rewritten[tuple[Head, list[Raw]]], Generic[Head, D]):
    """Stands in for a `Tail`. An event's `line` is its message's number, and its offset one less.

    A decoder is made from the head, and is fed only the new messages while the head and the earlier ones stay the same.
    """

    def __init__(
        self, parse: Callable[[bytes], tuple[Head, list[Raw]]], new_decoder: Callable[[Head], D], blank: Head
    ) -> None:
        super().__init__(parse)
        self._new_decoder, self._blank = new_decoder, blank
        self._restart(blank)

    def _restart(self, head: Head) -> None:
        self._head, self.decoder = head, self._new_decoder(head)
        self._checksum = 0  # of the messages that were fed

    @property
    def log(self) -> Log:
        return self.decoder.log

    async def _take(self, path: str, content: tuple[Head, list[Raw]] | None) -> None:
        head, messages = content or (self._blank, [])
        if head != self._head or not await self._begins_as_before(messages):
            self._restart(head)
        log = self.log
        log.file = path
        for message in map(bytes, messages[log.line :]):
            log.line += 1
            feed_record(self.decoder, log.line - 1, message)
            self._checksum = crc32(message, self._checksum)
            if log.line % _BATCH == 0:
                await asyncio.sleep(0)
        log.enter(0, b"")

    async def _begins_as_before(self, messages: list[Raw]) -> bool:
        checksum = 0
        for number, message in enumerate(messages[: self.log.line], 1):
            checksum = crc32(message, checksum)
            if number % (10 * _BATCH) == 0:
                await asyncio.sleep(0)
        return len(messages) >= self.log.line and checksum == self._checksum

    def warnings(self) -> list[str]:
        log = self.log
        if self.problem:
            return [self.problem]
        skipped = f"{log.file}: skipped {counted(log.skipped, 'message')} ({log.first_skipped})"
        return [TypedWarning("skipped_lines", skipped)] if log.skipped else []
