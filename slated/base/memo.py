"""The one way that results are kept: for as long as a function's arguments, and the files it looked at, stay the same.

Nobody writes a key. The arguments are values that do not change, and the disk is read through `Files`, which notes
each path.
"""

import math
import os
import stat
import sys
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from slated.base.files import Stamp, kind_of, read_bytes, read_text, stamp
from slated.base.fold import Folded, S, fold

T = TypeVar("T")

_KIND_ONLY, _RESOLVED = "\0", "\0\0"  # put after a path, for the two narrower looks; no path ends so

Seen = Stamp | str  # a stamp, or a path with its links resolved


@dataclass(slots=True, eq=False)
class Memo:
    """A result, and what was looked at to get it."""

    value: Any = None
    arguments: tuple[object, ...] = ()
    seen: dict[str, Seen] = field(default_factory=dict)
    parts: set["Memo"] = field(default_factory=set)
    expires: float = math.inf  # on the monotonic clock
    checked: object = None  # the round in which it was last found to hold


@dataclass(slots=True)
class _Shared:
    """The memos that all sessions and threads have in common."""

    fresh: dict[Hashable, Memo] = field(default_factory=dict)
    aging: dict[Hashable, Memo] = field(default_factory=dict)


class Files:
    """The disk as one request sees it. Each path is looked at once a round. One thread uses one `Files`."""

    def __init__(self) -> None:
        self._shared = _Shared()
        self.next_round()

    def next_round(self) -> None:
        self._round = object()
        self._seen: dict[str, Seen] = {}
        self._current = Memo()

    def view(self) -> "Files":
        """The same round and memos, for another thread."""
        view = Files.__new__(Files)
        view._shared, view._round, view._seen, view._current = self._shared, self._round, self._seen, Memo()
        return view

    def forget_unused(self) -> None:
        """Drop the memos that nothing has asked for since the last call."""
        self._shared.aging, self._shared.fresh = self._shared.fresh, {}

    def _note(self, key: str) -> Any:
        found = self._current.seen[sys.intern(key)] = self._look(key)
        return found

    def _look(self, key: str) -> Seen:
        seen = self._seen
        if key not in seen:
            if key[-1:] != _KIND_ONLY:
                seen[key] = stamp(key)
            elif key[-2:] == _RESOLVED:
                seen[key] = _destination(key.replace("\0", ""))
            else:
                seen[key] = kind_of(key[:-1])
        return seen[key]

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
        """A path with its links resolved."""
        self._note(path + _RESOLVED)
        return os.path.realpath(path.replace("\0", ""))

    def distrust(self, seconds: float) -> None:
        """The memo being computed now rests on something that no look would show, so it holds only so long."""
        self._current.expires = time.monotonic() + seconds

    def data(self, path: str, limit: int = 1 << 20) -> bytes | None:
        """A file that a program wrote."""
        return None if self.stamp(path) is None else read_bytes(path, limit)

    def text(self, path: str, limit: int = 1 << 20) -> str | None:
        """A file that a person typed."""
        return None if self.stamp(path) is None else read_text(path, limit)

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
            look = self._look
            for key, seen in memo.seen.items():
                if look(key) != seen:
                    return False
            if not all(map(self.holds, memo.parts)):
                return False
            memo.checked = self._round
        return True

    def compute(self, function: Callable[..., object], *arguments: object) -> Memo:
        """Call `function(self, *arguments)`, noting what it looks at."""
        outer, memo = self._current, Memo(arguments=arguments, checked=self._round)
        self._current = memo
        try:
            memo.value = function(self, *arguments)
        except Exception:
            outer.parts.add(memo)  # a caller that takes the failure for its answer rests on the same looks
            raise
        finally:
            self._current = outer
        return memo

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


class EmptyDisk(Files):
    """A disk with nothing on it, which stands in for one that does not answer."""

    def _look(self, key: str) -> Seen:
        return None

    def real(self, path: str) -> str:
        return path


def _destination(path: str) -> Seen:
    """What a path leads to. One `stat` tells that for less than resolving it."""
    try:
        info = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return (info.st_dev, info.st_ino)


class Memos:
    """One owner's memos: only the latest result of each function. Any thread may use it."""

    __slots__ = ("_latest",)

    def __init__(self) -> None:
        self._latest: dict[Hashable, Any] = {}

    def pure(self, function: Callable[..., T], *arguments: object) -> T:
        """`function(*arguments)`."""
        kept: tuple[tuple[object, ...], T] | None = self._latest.get(function)
        # Equal arguments are replaced too, as the same objects compare faster next time.
        value = kept[1] if kept and kept[0] == arguments else function(*arguments)
        self._latest[function] = (arguments, value)
        return value

    def holding(self, files: Files, function: Callable[..., object], *arguments: object) -> Memo | None:
        """What `reading` would use, if it would have nothing to compute."""
        memo: Memo | None = self._latest.get(function)
        return memo if memo and memo.arguments == arguments and files.holds(memo) else None

    def reading(self, files: Files, function: Callable[..., T], *arguments: object) -> T:
        """`function(files, *arguments)`."""
        if (memo := self.holding(files, function, *arguments)) is None:
            earlier, memo = self._latest.get(function), files.compute(function, *arguments)
            if earlier and earlier.value == memo.value:
                memo.value = earlier.value  # so that what is made from it compares at once
            self._latest[function] = memo
        value: T = files.use(memo)
        return value

    def folded(self, kind: type[S], items: Sequence[object], *settings: object, name: Hashable = None) -> S:
        """The state of `kind` after `items`. `name` tells apart several folds of one kind."""
        earlier: Folded[S] | None = self._latest.get((kind, name))
        if earlier is None or earlier.items is not items or earlier.settings != settings:
            earlier = self._latest[kind, name] = fold(kind, items, settings, earlier)
        return earlier.state
