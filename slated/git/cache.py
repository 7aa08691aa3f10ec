"""A cache of bounded size, for values that their keys determine."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """The least recently used go first. `functools.lru_cache` would count a huge tree as it does a tiny one."""

    def __init__(self, limit: int, weight: Callable[[V], int] = lambda _: 0) -> None:
        """Each value counts as one, and its `weight`."""
        self._limit, self._weight, self._total = limit, weight, 0
        self._values: OrderedDict[Hashable, V] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], V]) -> V:
        values = self._values
        if key in values:
            values.move_to_end(key)
            return values[key]
        value = values[key] = make()
        self._total += 1 + self._weight(value)
        while self._total > self._limit and len(values) > 1:
            self._total -= 1 + self._weight(values.popitem(last=False)[1])
        return value

    def clear(self) -> None:
        self._values.clear()
        self._total = 0
