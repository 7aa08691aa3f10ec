"""The disk as a request sees it. Each look is noted, so that a result can be kept until what it rests on changes."""

import math
import os
import stat
import sys
import time
from collections.abc import Awaitable, Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from msgspec import Struct

from slated.base.files import Stamp, kind_of, read_bytes, read_text, stamp
from slated.base.spelling import resolved

if TYPE_CHECKING:
    from slated.base.vigil import Vigil

T = TypeVar("T")

_KIND_ONLY, _RESOLVED, _PROCESS = "\0", "\0\0", "\0\0\0"  # put after a path, or a pid; no path ends so
_MANY_PARTS = 8  # and looks of a memo, from which on the vigil's word on the whole is worth its memory

Seen = Stamp | str  # a stamp, or a path with its links resolved


class WouldBlock(BaseException):
    """The work needs the disk after all. It is no `Exception`, so that no handler of faults takes it."""


class Memo(Struct, eq=False):
    """A result, and what was looked at to get it."""

    value: Any = None
    arguments: tuple[object, ...] = ()
    seen: dict[str, Seen] = {}
    parts: tuple["Memo", ...] = ()
    expires: float = math.inf  # on the monotonic clock
    checked: object = None  # the round in which it was last found to hold
    whole: "Memo | None" = None  # the looks of all its parts too, once the vigil has vouched for them
    era: int = 0  # the vigil's, when it last did

    def flattened(self) -> "Memo":
        """Its looks with those of its parts, and no value. It has expired if two of them disagree."""
        if not self.parts:
            return Memo(seen=self.seen, expires=self.expires)
        flat, memos = Memo(), [*self._with_parts({self})]
        for one in memos:
            flat.seen |= one.seen
            flat.expires = min(flat.expires, one.expires)
        if not all(one.seen.items() <= flat.seen.items() for one in memos):
            flat.expires = 0
        return flat

    def _with_parts(self, met: set["Memo"]) -> Iterator["Memo"]:
        yield self.whole or self
        for part in () if self.whole else self.parts:
            if part not in met:
                met.add(part)
                yield from part._with_parts(met)


class _Notes(Struct, eq=False):
    """Of the memo that is being computed."""

    seen: dict[str, Seen] = {}
    parts: set[Memo] = set()
    expires: float = math.inf

    def memo(self, value: object = None, arguments: tuple[object, ...] = (), checked: object = None) -> Memo:
        return Memo(value, arguments, self.seen, tuple(self.parts), self.expires, checked)


@dataclass(slots=True)
class _Shared:
    """What all sessions and threads have in common."""

    vigil: "Vigil | None"
    fresh: dict[Hashable, Memo] = field(default_factory=dict)
    aging: dict[Hashable, Memo] = field(default_factory=dict)


class Files:
    """Each path is looked at once a round, or not at all while a vigil knows it. One thread uses one `Files`."""

    def __init__(self, vigil: "Vigil | None" = None) -> None:
        self._shared = _Shared(vigil)
        self.next_round()

    def next_round(self) -> None:
        if vigil := self._shared.vigil:
            vigil.catch_up()
        self._round = object()
        self._seen: dict[str, Seen] = {}
        self._current = _Notes()

    @property
    def round(self) -> object:
        return self._round

    @property
    def has_vigil(self) -> bool:
        return self._shared.vigil is not None

    def view(self) -> "Files":
        """The same round and memos, for another thread."""
        return self._as(Files)

    def at_once(self) -> "Files":
        """The same for the event loop. It raises WouldBlock rather than look at the disk or compute a memo."""
        return self._as(_AtOnce)

    def _as(self, kind: type["Files"]) -> "Files":
        view = kind.__new__(kind)
        view._shared, view._round, view._seen, view._current = self._shared, self._round, self._seen, _Notes()
        return view

    def forget_unused(self) -> None:
        """Drop the memos that nothing has asked for since the last call."""
        self._shared.aging, self._shared.fresh = self._shared.fresh, {}

    def _note(self, key: str) -> Any:
        found = self._current.seen[sys.intern(key)] = self._look(key)
        return found

    def _look(self, key: str) -> Seen:
        try:
            return self._seen[key]
        except KeyError:
            vigil = self._shared.vigil
        found: Any = vigil.known.get(key, self) if vigil else self
        return self._seen.setdefault(key, self._look_anew(key) if found is self else found)

    def _look_anew(self, key: str) -> Seen:
        vigil = self._shared.vigil
        if key.endswith(_PROCESS):
            seen = (time.monotonic_ns(),)  # equal to no later look
            if vigil:
                vigil.await_exit(key, int(key.partition(" ")[0]), seen)
            return seen
        return vigil.look(key, _on_disk, key.rstrip("\0"), content=key[-1:] != _KIND_ONLY) if vigil else _on_disk(key)

    def stamp(self, path: str) -> Stamp:
        """Look at a path. The memo being computed now depends on it."""
        found: Stamp = self._note(path)
        return found

    def kind(self, path: str) -> Stamp:
        """What is there, whatever it holds."""
        return self.stamp(path + _KIND_ONLY)

    def is_folder(self, path: str) -> bool:
        """Depends on what is there, not on what it holds."""
        return self.stamp(path + _KIND_ONLY) == (stat.S_IFDIR,)

    def exists(self, path: str) -> bool:
        return self.stamp(path + _KIND_ONLY) is not None

    def real(self, path: str) -> str:
        """A path with its links resolved, in the disk's letter case."""
        self._note(path + _RESOLVED)
        return resolved(path.replace("\0", ""))

    def note_process(self, pid: int, start: str = "") -> None:
        """The memo being computed now depends on whether a process runs. Say so before probing it."""
        self._note(f"{pid} {start}{_PROCESS}")

    def distrust(self, seconds: float) -> None:
        """The memo being computed now rests on something that no look would show, so it holds only so long."""
        self._current.expires = time.monotonic() + seconds

    def data(self, path: str, limit: int = 1 << 20) -> bytes | None:
        """A file that a program wrote."""
        return None if self.stamp(path) is None else read_bytes(path, limit)

    def text(self, path: str, limit: int = 1 << 20) -> str | None:
        """A file that a person typed."""
        return None if self.stamp(path) is None else read_text(path, limit)

    def modified_at(self, path: str) -> float:
        """0 where there is no such file."""
        try:
            return os.stat(path).st_mtime if self.stamp(path) else 0
        except OSError:
            return 0

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(folder)) if self.stamp(folder) else []
        except OSError:
            return []

    def holds(self, memo: Memo) -> bool:
        """Whether all that a memo looked at is as it was."""
        if memo.checked is not self._round:
            if memo.expires is not math.inf and memo.expires <= time.monotonic():
                return False
            if len(memo.parts) + len(memo.seen) >= _MANY_PARTS and self.surely_holds(memo):
                return True
            look = self._look
            for key, seen in memo.seen.items():
                if look(key) != seen:
                    return False
            if not all(map(self.holds, memo.parts)):
                return False
            memo.checked = self._round
        return True

    def surely_holds(self, memo: Memo) -> bool:
        """As `holds`, but on the vigil's word alone, so it never blocks."""
        if (vigil := self._shared.vigil) is None:
            return False
        whole, era = memo.whole, vigil.era  # another thread may move it on
        if whole is None or (memo.era != era and _is_touched(whole, vigil.dropped_since(memo.era))):
            if not memo.seen.items() <= vigil.known.items():
                return False
            whole = whole or memo.flattened()
            if not whole.seen.items() <= vigil.known.items():
                return False
            memo.whole = whole
        memo.era = era
        return whole.expires is math.inf or whole.expires > time.monotonic()

    def news_since(self, era: int) -> tuple[list[str] | None, int]:
        """The looks that the vigil has stopped vouching for, or None for all, and its era now."""
        vigil = self._shared.vigil
        return (vigil.dropped_since(era), vigil.era) if vigil else (None, 0)

    def trace(self, function: Callable[..., object], *arguments: object) -> Memo:
        """Call `function(self, *arguments)`, noting what it looks at."""
        outer, notes, began = self._current, _Notes(), self._round
        self._current = notes
        try:
            return notes.memo(function(self, *arguments), arguments, began)
        except Exception:
            outer.parts.add(notes.memo())  # a caller that takes the failure for its answer rests on the same looks
            raise
        finally:
            self._current = outer

    async def trace_task(self, work: Awaitable[object]) -> Memo:
        """As `trace`, for work that uses this very `Files`. If another task took it over, the memo has expired."""
        self._current = notes = _Notes()
        try:
            value = await work
        finally:
            if self._current is not notes:
                notes.expires = 0
            self._current = _Notes()
        return notes.memo(value)

    def compute(self, function: Callable[..., object], *arguments: object) -> Memo:
        """As `trace`, for a function that may also use the disk by itself."""
        return self.trace(function, *arguments)

    def use(self, memo: Memo) -> Any:
        """A memo's value. The memo being computed now depends on all that this one does."""
        self._current.parts.add(memo)
        return memo.value

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(self, *arguments)`, kept for every caller."""
        key, shared = (function, *arguments), self._shared
        memo = shared.fresh.get(key) or shared.aging.get(key)
        if memo is None or not self.holds(memo):
            memo = self.compute(function, *arguments)
        shared.fresh[key] = memo
        value: T = self.use(memo)
        return value


class _AtOnce(Files):
    def _look_anew(self, key: str) -> Seen:
        raise WouldBlock

    def holds(self, memo: Memo) -> bool:
        if not self.surely_holds(memo):
            raise WouldBlock
        return True

    def compute(self, function: Callable[..., object], *arguments: object) -> Memo:
        raise WouldBlock

    def data(self, path: str, limit: int = 0) -> NoReturn:
        raise WouldBlock

    text = data


class EmptyDisk(Files):
    """A disk with nothing on it, which stands in for one that does not answer."""

    def _look(self, key: str) -> Seen:
        return None

    def real(self, path: str) -> str:
        return path


def _is_touched(memo: Memo, keys: list[str] | None) -> bool:
    return keys is None or not memo.seen.keys().isdisjoint(keys)


def _on_disk(key: str) -> Seen:
    if key[-1:] != _KIND_ONLY:
        return stamp(key)
    return _destination(key.replace("\0", "")) if key[-2:] == _RESOLVED else kind_of(key[:-1])


def _destination(path: str) -> Seen:
    """What a path leads to. One `stat` tells that for less than resolving it."""
    try:
        info = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return (info.st_dev, info.st_ino)
