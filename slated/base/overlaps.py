"""Find the sets that overlap enough with another, without comparing it with each.

A set that holds k of n members holds one of any n - k + 1 of them, so only that many are looked up: the rarest.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from functools import lru_cache
from heapq import merge
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

_Filed = defaultdict[T, OrderedDict[int, None]]  # a plain dict is slow to start on once its first keys are gone


class Overlaps(Generic[T]):
    """Numbered sets. Added in the order of their numbers, they are found in that order, some more than once."""

    def __init__(self, is_enough: Callable[[float], bool], questions: Iterable[Set[T]] = ()) -> None:
        """`is_enough` judges a share. `questions` are the sets that `held_by` will be given, for its speed."""
        self._is_enough = is_enough
        self._asked = Counter(member for question in questions for member in question)
        self._sets: dict[int, Set[T]] = {}
        self._by_any: _Filed[T] = defaultdict(OrderedDict)
        self._by_rarest: _Filed[T] = defaultdict(OrderedDict)

    def add(self, number: int, members: Set[T]) -> None:
        self._sets[number] = members
        for member in members:
            self._by_any[member][number] = None
        for member in self._rarest(members, self._asked.__getitem__):
            self._by_rarest[member][number] = None

    def discard(self, number: int) -> None:
        for member in self._sets.pop(number, ()):
            del self._by_any[member][number]
            self._by_rarest[member].pop(number, None)

    def holding(self, members: Set[T]) -> Iterator[int]:
        """The sets that hold enough of `members`."""
        rarest = self._rarest(members, lambda member: len(self._by_any[member]))
        for number in _in_order(self._by_any, rarest):
            if self._is_enough(len(members & self._sets[number]) / len(members)):
                yield number

    def held_by(self, members: Set[T]) -> Iterator[int]:
        """The sets of which `members` holds enough."""
        for number in _in_order(self._by_rarest, members):
            if self._is_enough(len(members & self._sets[number]) / len(self._sets[number])):
                yield number

    def _rarest(self, members: Set[T], frequency: Callable[[T], int]) -> list[T]:
        return sorted(members, key=frequency)[: _spare(self._is_enough, len(members)) + 1]


@lru_cache(maxsize=256)
def _spare(is_enough: Callable[[float], bool], size: int) -> int:
    """How many members of a set another may lack."""
    return sum(is_enough(held / size) for held in range(size))


def _in_order(filed: _Filed[T], members: Iterable[T]) -> Iterable[int]:
    lists = [*filter(None, map(filed.get, members))]
    return merge(*lists) if len(lists) > 1 else lists[0] if lists else ()
