"""The one way that results are kept: for as long as a function's arguments, and the files it looked at, stay the same.

Nobody writes a key. The arguments are values that do not change, and the disk is read through `Files`, which notes
each path.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from slated.base.fold import Folded, S, fold
from slated.base.looks import EmptyDisk, Files, Memo

__all__ = ["EmptyDisk", "Files", "Memos"]

T = TypeVar("T")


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

    def kept(self, function: Callable[..., T], *arguments: object) -> T | None:
        """What `pure` would give, if it would have nothing to compute."""
        kept: tuple[tuple[object, ...], T] | None = self._latest.get(function)
        if kept is None or kept[0] != arguments:
            return None
        self._latest[function] = (arguments, kept[1])
        return kept[1]

    def last(self, function: Callable[..., T]) -> T | None:
        """What `pure` gave last."""
        kept: tuple[object, T] | None = self._latest.get(function)
        return kept[1] if kept else None

    def folded_so_far(self, kind: type[S]) -> int:
        """How many items the last fold took."""
        return len(earlier.items) if (earlier := self._latest.get((kind, None))) else 0

    def clear(self) -> None:
        """Many memos refer back to this, so all that they hold would otherwise wait for the garbage collector."""
        self._latest.clear()

    def traced(self, files: Files, function: Callable[..., T], *arguments: object) -> T:
        """As `reading`, for a function that uses the disk only through `files`, and so can run at once."""
        return self._through(files.trace, files, function, arguments)

    def vouched_for(self, files: Files, function: Callable[..., object], *arguments: object) -> Memo | None:
        """What `reading` would use, if that is known with no look."""
        memo: Memo | None = self._latest.get(function)
        return memo if memo and memo.arguments == arguments and files.surely_holds(memo) else None

    def holding(self, files: Files, function: Callable[..., object], *arguments: object) -> Memo | None:
        """What `reading` would use, if it would have nothing to compute."""
        memo: Memo | None = self._latest.get(function)
        return memo if memo and memo.arguments == arguments and files.holds(memo) else None

    def reading(self, files: Files, function: Callable[..., T], *arguments: object) -> T:
        """`function(files, *arguments)`."""
        return self._through(files.compute, files, function, arguments)

    def _through(
        self, compute: Callable[..., Memo], files: Files, function: Callable[..., T], arguments: tuple[object, ...]
    ) -> T:
        memo = earlier = self._latest.get(function)
        if memo is None or memo.arguments != arguments or not files.holds(memo):
            memo = self._latest[function] = compute(function, *arguments)
            if earlier and earlier.value == memo.value:
                memo.value = earlier.value  # so that what is made from it compares at once
        value: T = files.use(memo)
        return value

    def folded(self, kind: type[S], items: Sequence[object], *settings: object, name: Hashable = None) -> S:
        """The state of `kind` after `items`. `name` tells apart several folds of one kind."""
        earlier: Folded[S] | None = self._latest.get((kind, name))
        if earlier is None or earlier.items is not items or earlier.settings != settings:
            earlier = self._latest[kind, name] = fold(kind, items, settings, earlier)
        return earlier.state
