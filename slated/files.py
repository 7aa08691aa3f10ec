"""Reading files safely, and remembering results for exactly as long as the files behind them stay the same."""

import codecs
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")
Stamp = tuple[int, ...] | None  # None: nothing is there

_TICK_NS = 20_000_000  # file times advance in steps, so a second write within one step leaves no trace
_COARSE_TICK_NS = 2_000_000_000
_PASTED = re.compile(r"\x1b\[[\d;]*m|\0")  # colour codes and padding that come along from a terminal
_KIND_ONLY = "\0"  # no path ends so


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


def _kind(path: str) -> Stamp:
    try:
        return (stat.S_IFMT(os.stat(path).st_mode),)
    except (OSError, ValueError):
        return None


def open_regular(path: str) -> BinaryIO:
    """Open without ever blocking on a FIFO or a device."""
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


def decode_typed(data: bytes) -> str:
    """Text as people's editors save it: with a BOM, as UTF-16 or Windows-1252, with any line ending."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return _PASTED.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, limit: int = 1 << 20) -> str | None:
    data = read_bytes(path, limit)
    return None if data is None else decode_typed(data)


@dataclass(slots=True, eq=False)
class Memo:
    """A result, and what was looked at to get it."""

    value: Any = None
    stamps: dict[str, Stamp] = field(default_factory=dict)
    parts: set["Memo"] = field(default_factory=set)
    checked: int = -1  # the round in which it was last found to hold


class Files:
    """The disk as one request sees it. Each path is looked at once a round."""

    def __init__(self) -> None:
        self._round = 0
        self._stamps: dict[str, Stamp] = {}
        self._memos: dict[Hashable, Memo] = {}
        self._aging: dict[Hashable, Memo] = {}
        self._current = Memo()

    def next_round(self) -> None:
        self._round += 1
        self._stamps, self._current = {}, Memo()

    def forget_unused(self) -> None:
        """Drop the memos that nothing has asked for since the last call."""
        self._aging, self._memos = self._memos, {}

    def stamp(self, path: str) -> Stamp:
        """Look at a path. The memo being computed now depends on it."""
        found = self._current.stamps[sys.intern(path)] = self._look(path)
        return found

    def _look(self, path: str) -> Stamp:
        stamps = self._stamps
        if path not in stamps:
            stamps[path] = _kind(path[:-1]) if path[-1:] == _KIND_ONLY else stamp(path)
        return stamps[path]

    def is_folder(self, path: str) -> bool:
        """Depends on what is there, not on what it holds."""
        return self.stamp(path + _KIND_ONLY) == (stat.S_IFDIR,)

    def exists(self, path: str) -> bool:
        return self.stamp(path + _KIND_ONLY) is not None

    def text(self, path: str, limit: int = 1 << 20) -> str | None:
        return None if self.stamp(path) is None else read_text(path, limit)

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(folder)) if self.stamp(folder) else []
        except OSError:
            return []

    def holds(self, memo: Memo) -> bool:
        if memo.checked != self._round:
            look = self._look
            for path, seen in memo.stamps.items():
                if look(path) != seen:
                    return False
            if not all(map(self.holds, memo.parts)):
                return False
            memo.checked = self._round
        return True

    def compute(self, function: Callable[..., object], *arguments: object) -> Memo:
        """Call `function(self, *arguments)`, noting what it looks at."""
        outer, memo = self._current, Memo(checked=self._round)
        self._current = memo
        try:
            memo.value = function(self, *arguments)
        finally:
            self._current = outer
        return memo

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = (function, *arguments)
        memo = self._memos.get(key) or self._aging.get(key)
        if memo is None or not self.holds(memo):
            memo = self.compute(function, *arguments)
        self._memos[key] = memo
        self._current.parts.add(memo)
        value: T = memo.value
        return value
