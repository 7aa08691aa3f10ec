"""Follow one transcript by offset, feeding each whole line to its agent's decoder once."""

import asyncio
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from slated.agents.folders import newest_first
from slated.agents.lines import MAX_LINE, Decoder, Lines, first_line
from slated.base.files import open_regular
from slated.base.streams import Stream, decompressed, read_errors
from slated.base.warnings import TypedWarning
from slated.log import Log
from slated.text import counted

__all__ = ["MAX_LINE", "Base", "Decoder", "Lines", "Tail", "first_line", "follow_newest"]

_CHUNK = 128 << 10
_SLICE = 0.001  # seconds of work between turns of the event loop
_SEAM = 128  # bytes before the offset that must still be there for an append to be an append

Base = tuple[str, int]  # another file, and how many of its bytes come before this one


class _Version(NamedTuple):
    inode: int
    size: int
    changed: int


def _version(file: str | int) -> _Version:
    info = os.stat(file)
    return _Version(info.st_ino, info.st_size, info.st_ctime_ns)


async def _in_chunks(stream: Stream, size: int, take: Callable[[bytes], None]) -> None:
    pause = time.monotonic() + _SLICE
    while size > 0 and (chunk := stream.read(min(_CHUNK, size))):
        size -= len(chunk)
        take(chunk)
        if time.monotonic() > pause:
            await asyncio.sleep(0)
            pause = time.monotonic() + _SLICE


@dataclass(slots=True)
class _Progress:
    """How far one file has been fed. It is true at every turn of the event loop, so a cancelled read loses nothing."""

    path: str
    limit: int
    lines: Lines
    version: _Version | None = None  # None until it is begun
    offset: int = 0
    checksum: int = 0
    seam: bytes = b""

    async def resume(self, stream: Stream, version: _Version) -> bool:
        """Move the stream to the offset. False where what was fed is no longer what lies before it."""
        if self.version is None:
            return True
        has_grown = version.inode == self.version.inode and version.size > self.version.size
        if version == self.version or (has_grown and self.offset > _CHUNK and not self.path.endswith(".zst")):
            stream.seek(self.offset - len(self.seam))
            return stream.read(len(self.seam)) == self.seam
        checksum = size = 0  # a `touch` looks just like a rewrite, and summing is far cheaper than decoding

        def add(chunk: bytes) -> None:
            nonlocal checksum, size
            checksum, size = crc32(chunk, checksum), size + len(chunk)

        await _in_chunks(stream, self.offset, add)
        return (checksum, size) == (self.checksum, self.offset)

    async def feed(self, stream: Stream, version: _Version) -> None:
        self.version = version
        end = self.limit if self.path.endswith(".zst") else min(self.limit, version.size)
        await _in_chunks(stream, end - self.offset, self._take)
        self.lines.finish()

    def _take(self, chunk: bytes) -> None:
        self.lines.feed(chunk)
        self.offset += len(chunk)
        self.checksum, self.seam = crc32(chunk, self.checksum), (self.seam + chunk[-_SEAM:])[-_SEAM:]


class Tail:
    def __init__(self, new_decoder: Callable[[], Decoder]) -> None:
        self._new_decoder = new_decoder
        self._lock = asyncio.Lock()
        self.problem = ""
        self._restart()

    def _restart(self, files: Sequence[Base] = ()) -> None:
        self._decoder = self._new_decoder()
        self._files = [_Progress(path, limit, Lines(self._decoder)) for path, limit in files]
        self._seen: tuple[object, ...] = ()  # set only while nothing is being read

    @property
    def decoder(self) -> Decoder:
        return self._decoder

    @property
    def log(self) -> Log:
        return self._decoder.log

    @property
    def offset(self) -> int:
        return self._files[-1].offset if self._files else 0

    def warnings(self, *, expects_conversation: bool = True) -> list[str]:
        log, found = self.log, list[str]()
        if self.problem:
            return [TypedWarning("unreadable", self.problem)]
        if log.skipped:
            skipped = f"{log.file}: skipped {counted(log.skipped, 'line')} ({log.first_skipped})"
            found.append(TypedWarning("skipped_lines", skipped))
        if expects_conversation and not log.started and (log.line >= 40 or self.offset > 200_000):
            unknown = f"{log.file}: no conversation found in {counted(log.line, 'line')}; is the format new?"
            found.append(TypedWarning("unknown_format", unknown))
        return found

    def is_current(self, path: str, bases: Sequence[Base] = ()) -> bool:
        """Whether `catch_up` would read nothing."""
        try:
            return bool(self._seen) and self._seen == _look(path, bases)
        except OSError:
            return False

    async def catch_up(self, path: str, bases: Sequence[Base] = ()) -> None:
        """Read what is new. A file that shrank, moved or was rewritten is read from its start."""
        async with self._lock:
            seen: tuple[object, ...] = ()
            try:
                if (seen := _look(path, bases)) != self._seen:
                    self._seen = ()
                    await self._read([*bases, (path, sys.maxsize)])
                    self._seen, self.problem = seen, ""
            except read_errors() as error:
                reason = getattr(error, "strerror", None) or "damaged compression"
                self.problem = "" if isinstance(error, FileNotFoundError) else f"{path}: cannot be read: {reason}"
                self._restart()
                self._seen = () if isinstance(error, OSError) else seen  # damage stays until the file changes

    async def _read(self, wanted: list[Base]) -> None:
        with ExitStack() as stack:
            files = [stack.enter_context(open_regular(path)) for path, _ in wanted]
            versions = [_version(file.fileno()) for file in files]
            streams = [decompressed(path, file) for (path, _), file in zip(wanted, files, strict=True)]
            if wanted != [(one.path, one.limit) for one in self._files] or not await self._resume(streams, versions):
                self._restart(wanted)
                for stream in streams:
                    stream.seek(0)
            for progress, stream, version in zip(self._files, streams, versions, strict=True):
                if progress.version is None:
                    self.log.file, self.log.line = progress.path, 0
                await progress.feed(stream, version)

    async def _resume(self, streams: list[Stream], versions: list[_Version]) -> bool:
        for progress, stream, version in zip(self._files, streams, versions, strict=True):
            if not await progress.resume(stream, version):
                return False
            is_behind = progress.version and progress.path != self.log.file
            if is_behind and progress.offset < progress.limit and stream.read(1):
                return False  # a base that was cut short has gained what comes before lines already fed
        return True


def _look(path: str, bases: Sequence[Base]) -> tuple[object, ...]:
    return (path, _version(path), *[(base, _version(base[0])) for base in bases])


async def follow_newest(
    tails: dict[str, Tail], paths: list[str], new_decoder: Callable[[], Decoder]
) -> tuple[str, Tail]:
    """Of one session's files, the newest that holds a conversation, so that a stub hides nothing."""
    for gone in tails.keys() - paths:
        del tails[gone]
    tried = []
    for path in newest_first(paths):
        tail = tails.get(path) or tails.setdefault(path, Tail(new_decoder))
        await tail.catch_up(path)
        if tail.log.started:
            return path, tail
        tried.append((path, tail))
    return tried[0]
