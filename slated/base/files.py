"""Reading files without blocking on a FIFO or swallowing a huge one, and telling whether one has changed."""

import os
import re
import stat
import time
from io import FileIO

Stamp = tuple[int, ...] | None  # None: nothing is there

_TICK_NS = 20_000_000  # file times advance in steps, so a second write within one step leaves no trace
_COARSE_TICK_NS = 2_000_000_000
_PASTED = re.compile(r"\x1b\[[\d;]*m|\0")  # colour codes and padding that come along from a terminal


def stamp(path: str) -> Stamp:
    """A value that differs whenever the file or folder has changed."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    changed, now = info.st_ctime_ns, time.time_ns()
    if 0 <= now - changed < (_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS):
        return (info.st_mode, time.monotonic_ns())  # too fresh to trust: equal to no later stamp
    return (info.st_mode, info.st_ino, info.st_size, info.st_mtime_ns, changed)


def size_in(seen: Stamp) -> int:
    """0 where the stamp does not tell."""
    return seen[2] if seen and len(seen) > 2 else 0


def kind_of(path: str) -> Stamp:
    """A stamp that tells a file from a folder, and changes with neither's content."""
    try:
        return (stat.S_IFMT(os.stat(path).st_mode),)
    except (OSError, ValueError):
        return None


def open_regular(path: str) -> FileIO:
    """Open without ever blocking on a FIFO or a device. It has no buffer, so a line costs a call for each byte."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "not a regular file", path)
    return open(descriptor, "rb", buffering=0)


def read_bytes(path: str, limit: int) -> bytes | None:
    """None if it is missing, unreadable, no regular file or over `limit` bytes."""
    try:
        with open_regular(path) as file:
            return file.read() if os.fstat(file.fileno()).st_size <= limit else None
    except (OSError, ValueError):
        return None


def read_end(path: str, limit: int) -> bytes | None:
    try:
        with open_regular(path) as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - limit))
            return file.read(limit)
    except (OSError, ValueError):
        return None


def decode_saved(data: bytes) -> tuple[str, str]:
    """A document's text without its BOM, and the codec that it was saved in. Raises UnicodeError for cut-off UTF-16."""
    from ftfy import guess_bytes  # slow to import. Those that guess by statistics misread short files, such as "€5"

    text, codec = guess_bytes(data)
    return text.removeprefix("\ufeff"), codec


def decode_typed(data: bytes) -> str | None:
    """Text as people's editors save it, with any line ending. None where it is damaged."""
    try:
        return _PASTED.sub("", decode_saved(data)[0]).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        return None


def read_text(path: str, limit: int = 1 << 20) -> str | None:
    data = read_bytes(path, limit)
    return None if data is None else decode_typed(data)
