"""Cut a transcript's bytes into lines for a decoder, and find one line again."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from typing import Protocol

import msgspec

from slated.agents.jsonl import BadLine, Glued
from slated.base.files import open_regular
from slated.base.references import Reference, offset_of, refers_to
from slated.base.streams import Stream, decompressed, read_errors
from slated.log import Log

MAX_LINE = 64 << 20
_MOST_GLUED = 8  # records on one line, as each costs a copy of the rest


class Decoder(Protocol):
    log: Log

    def feed(self, line: bytes) -> None: ...


class Lines:
    """Bytes in chunks of any size, to lines. Only a newline byte ends one."""

    def __init__(self, decoder: Decoder, limit: int = MAX_LINE) -> None:
        self._decoder, self._limit = decoder, limit
        self._held: list[bytes] = []
        self._held_size = 0
        self._start = 0  # the offset of the held line
        self._size = 0
        self._taken = False  # the held line was whole, and has been fed already

    def feed(self, chunk: bytes) -> None:
        start = 0
        if (end := chunk.find(b"\n")) >= 0:  # `find` is several times as fast as `split` on long lines
            self._hold(chunk[:end])
            self._release()
            self._taken = False
            decoder, size = self._decoder, self._size
            while (end := chunk.find(b"\n", start := end + 1)) >= 0:
                decoder.log.line += 1
                feed_record(decoder, size + start, chunk[start:end])
            self._start = self._size + start
            self._decoder.log.enter(0, b"")
        self._size += len(chunk)
        self._hold(chunk[start:])

    def finish(self) -> None:
        """At the end of the file. A last line that is a whole object needs no newline; half of one waits."""
        if self._held and self._held[-1].endswith(b"}"):
            try:
                msgspec.json.decode(b"".join(self._held), type=msgspec.Raw)
            except (msgspec.DecodeError, RecursionError):
                return
            self._release()
            self._decoder.log.enter(0, b"")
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
        if self._taken:
            return
        self._decoder.log.line += 1
        if size > self._limit:
            self._decoder.log.skip(f"longer than {self._limit >> 20} MB")
        else:
            feed_record(self._decoder, self._start, line)


def feed_record(decoder: Decoder, offset: int, record: bytes, end: int | None = None, room: int = _MOST_GLUED) -> None:
    """Its reference covers the rest of the line, which is what is read again. Only that up to `end` is fed."""
    if not record or record.isspace():
        return
    decoder.log.enter(offset, record)
    try:
        decoder.feed(record[:end])
    except Glued as glued:
        feed_record(decoder, offset, record, glued.end, 1)
        if room > 1:
            feed_record(decoder, offset + glued.end, record[glued.end :], room=room - 1)
        else:
            decoder.log.skip(str(glued))
    except BadLine as error:
        decoder.log.skip(str(error))
    except Exception as error:  # a fault in an adapter costs one record
        decoder.log.skip(f"could not be understood ({type(error).__name__})")


@contextmanager
def _opened(path: str) -> Iterator[Stream]:
    with BufferedReader(open_regular(path), 1 << 16) as file:
        yield decompressed(path, file)


def first_line(path: str, limit: int = 4 << 20) -> bytes | None:
    """None while the file has no whole line."""
    try:
        with _opened(path) as stream:
            line = stream.readline(limit)
    except read_errors():
        return None
    return line[:-1] if line.endswith(b"\n") else None


def first_bytes(path: str, limit: int) -> bytes:
    try:
        with _opened(path) as stream:
            return stream.read(limit)
    except read_errors():
        return b""


def lines_at(path: str, references: list[Reference]) -> list[bytes] | None:
    """None unless every one of them is still there, as it was."""
    found = []
    try:
        with _opened(path) as stream:
            for reference in references:
                stream.seek(offset_of(reference))
                found.append(stream.readline(MAX_LINE + 1).removesuffix(b"\n"))
                if not (found[-1] and refers_to(reference, found[-1])):
                    return None
    except read_errors():
        return None
    return found
