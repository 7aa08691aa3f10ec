"""Follow one transcript by offset, feeding each whole line to its agent's decoder once."""

import asyncio
import os
import sys
import time
from collections.abc import Callable, Sequence
from io import BufferedIOBase
from typing import BinaryIO, Protocol

import msgspec

from slated.agents.jsonl import BadLine
from slated.base.files import open_regular
from slated.log import Log
from slated.text import counted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_LINE = 64 << 20
_CHUNK = 128 << 10
_SLICE = 0.001  # seconds of work between turns of the event loop
_SEAM = 128  # bytes before the offset that must still be there for an append to be an append

Base = tuple[str, int]  # another file, and how many of its bytes come before this one


class Decoder(Protocol):
    log: Log

    def feed(self, line: bytes) -> None: ...


class Lines:
    """Bytes in chunks of any size, to lines. Only a newline byte ends one."""

    def __init__(self, decoder: Decoder, limit: int = MAX_LINE) -> None:
        self._decoder, self._limit = decoder, limit
        self._held: list[bytes] = []
        self._held_size = 0
        self._taken = False  # the held line was whole, and has been fed already

    def feed(self, chunk: bytes) -> None:
        *lines, rest = chunk.split(b"\n")
        if lines:
            self._hold(lines[0])
            self._release()
            self._taken = False
            for line in lines[1:]:
                self._line(line)
        self._hold(rest)

    def finish(self) -> None:
        """At the end of the file. A last line that is a whole object needs no newline; half of one waits."""
        if self._held and self._held[-1].endswith(b"}"):
            try:
                msgspec.json.decode(b"".join(self._held), type=msgspec.Raw)
            except (msgspec.DecodeError, RecursionError):
                return
            self._release()
            self._taken = True

    def _hold(self, part: bytes) -> None:
        if part and not self._taken:
            self._held_size += len(part)
            self._held.append(part)
            if self._held_size > self._limit:
                self._held.clear()

    def _release(self) -> None:
        line, size = b"".join(self._held), self._held_size
        self._held, self._held_size = [], 0
        if size > self._limit:
            self._decoder.log.line += 1
            self._decoder.log.skip(f"longer than {self._limit >> 20} MB")
        elif not self._taken:
            self._line(line)

    def _line(self, line: bytes) -> None:
        log = self._decoder.log
        log.line += 1
        if not line or line.isspace():
            return
        try:
            self._decoder.feed(line)
        except BadLine as error:
            log.skip(str(error))
        except Exception as error:  # a fault in an adapter costs one line
            log.skip(f"could not be understood ({type(error).__name__})")


class Tail:
    def __init__(self, new_decoder: Callable[[], Decoder]) -> None:
        self._new_decoder = new_decoder
        self._lock = asyncio.Lock()
        self.problem = ""
        self._restart()

    def _restart(self) -> None:
        self._decoder = self._new_decoder()
        self._lines = Lines(self._decoder)
        self._seen: tuple[object, ...] = ()
        self._identity: tuple[object, ...] = ()
        self.offset, self._seam = 0, b""

    @property
    def log(self) -> Log:
        return self._decoder.log

    def warnings(self, *, expects_conversation: bool = True) -> list[str]:
        log = self.log
        if self.problem:
            return [self.problem]
        found = [f"{log.file}: skipped {counted(log.skipped, 'line')} ({log.first_skipped})"] if log.skipped else []
        if expects_conversation and not log.started and (log.line >= 40 or self.offset > 200_000):
            found.append(f"{log.file}: no conversation found in {counted(log.line, 'line')}; is the format new?")
        return found

    def is_current(self, path: str) -> bool:
        """A quick way round `catch_up`, for the many files that have not changed."""
        try:
            info = os.stat(path)
        except OSError:
            return False
        return self._seen == (path, info.st_ino, info.st_size, info.st_ctime_ns)

    async def catch_up(self, path: str, bases: Sequence[Base] = ()) -> None:
        """Read what is new. A file that shrank, moved or was rewritten is read from its start."""
        seen: tuple[object, ...] = ()
        try:
            info = os.stat(path)
            seen = (path, info.st_ino, info.st_size, info.st_ctime_ns, *bases)
            if seen == self._seen and not self._lock.locked():
                return
            async with self._lock:
                if seen != self._seen:
                    self._seen = ()
                    await self._read(path, bases)
                    self._seen, self.problem = seen, ""
        except (OSError, EOFError, zstd.ZstdError) as error:
            reason = getattr(error, "strerror", None) or "damaged compression"
            self.problem = "" if isinstance(error, FileNotFoundError) else f"{path}: cannot be read: {reason}"
            self._restart()
            self._seen = () if isinstance(error, OSError) else seen  # damage stays until the file changes

    async def _read(self, path: str, bases: Sequence[Base]) -> None:
        with open_regular(path) as file:
            info = os.fstat(file.fileno())
            identity = (path, info.st_ino, *bases)
            grown = identity == self._identity and info.st_size > self.offset and not path.endswith(".zst")
            if not grown or os.pread(file.fileno(), len(self._seam), self.offset - len(self._seam)) != self._seam:
                if self.offset or self.log.line:
                    self._restart()
                self._identity = ()
                for base, size in bases:
                    with open_regular(base) as earlier:
                        await self._feed(base, earlier, size)
                    self._lines, self.log.line, self.offset = Lines(self._decoder), 0, 0
                self._identity = identity
            file.seek(self.offset)
            await self._feed(path, file, sys.maxsize if path.endswith(".zst") else info.st_size)

    async def _feed(self, path: str, file: BinaryIO, end: int) -> None:
        self.log.file = path
        stream = decompressed(path, file)
        pause = time.monotonic() + _SLICE
        while chunk := stream.read(min(_CHUNK, end - self.offset)):
            self._lines.feed(chunk)
            self.offset += len(chunk)
            self._seam = (self._seam + chunk[-_SEAM:])[-_SEAM:]
            if time.monotonic() > pause:
                await asyncio.sleep(0)
                pause = time.monotonic() + _SLICE
        self._lines.finish()


def decompressed(path: str, file: BinaryIO) -> BinaryIO | BufferedIOBase:
    return zstd.ZstdFile(file) if path.endswith(".zst") else file


def first_line(path: str, limit: int = 4 << 20) -> bytes | None:
    """None while the file has no whole line."""
    try:
        with open_regular(path) as file:
            stream, data = decompressed(path, file), b""
            while b"\n" not in data and len(data) < limit and (chunk := stream.read(1 << 16)):
                data += chunk
    except (OSError, EOFError, zstd.ZstdError):
        return None
    return data.partition(b"\n")[0] if b"\n" in data else None
