"""Fold a growing sequence into a state, taking up again where the sequence last differed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, Self, TypeVar

from msgspec import Struct

_LAG = 32  # items from one checkpoint to the next; calls are mostly settled by then


class State(Protocol):
    """What a rule has made of the items so far. It starts with no arguments."""

    def step(self, item: Any, *settings: Any) -> None: ...

    def copy(self) -> Self:
        """A state whose steps leave this one as it is."""


S = TypeVar("S", bound=State)


class Folded(Struct, Generic[S], frozen=True):
    """A finished fold. Neither its items nor its states are changed afterwards."""

    items: Sequence[object]
    settings: tuple[object, ...]
    checkpoints: tuple[tuple[int, S], ...]  # each a count of items and the state after them; the last is the result

    @property
    def state(self) -> S:
        return self.checkpoints[-1][1]


def fold(kind: type[S], items: Sequence[object], settings: tuple[object, ...], earlier: Folded[S] | None) -> Folded[S]:
    """The state after `items`. An `earlier` fold only saves steps: with none, the result is the same."""
    kept: list[tuple[int, S]] = []
    if earlier and all(map(_still_agrees, earlier.settings, settings)):
        same = common_length(earlier.items, items)
        kept = [checkpoint for checkpoint in earlier.checkpoints if checkpoint[0] <= same]
    done, state = kept[-1] if kept else (0, kind())
    # Two stay behind the end, where a call that is completed later does not undo them.
    behind = len(items) - len(items) % _LAG - _LAG
    checkpoints = [checkpoint for checkpoint in kept if checkpoint[0] % _LAG == 0 and checkpoint[0] < len(items)][-2:]
    for stop in (behind, behind + _LAG, len(items)):
        if done < stop and (behind > 0 or stop == len(items)):
            state = state.copy() if done else kind()
            for item in items[done:stop]:
                state.step(item, *settings)
            done = stop
            if stop < len(items):
                checkpoints.append((stop, state))
    return Folded(items, settings, (*checkpoints[-2:], (done, state)))


@dataclass(slots=True)
class Matching:
    """A fold that filters: the items for which `wanted(item, *arguments)` is true."""

    items: list[Any] = field(default_factory=list)

    def step(self, item: object, wanted: Callable[..., bool], *arguments: object) -> None:
        if wanted(item, *arguments):
            self.items.append(item)

    def copy(self) -> "Matching":
        return Matching(self.items.copy())


def _still_agrees(old: object, new: object) -> bool:
    """A dict may gain keys. A step looks keys up with `[]`, so no earlier step has asked for those."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old is new or old.items() <= new.items()
    return old is new or old == new


def common_length(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items two lists, or two tuples, begin with alike. It is quickest where they differ near the end."""
    if one is other:
        return len(one)
    shorter, longer = (one, other) if len(one) <= len(other) else (other, one)
    length, back = len(shorter), _LAG
    if shorter == longer[:length]:
        return length
    while (start := max(0, length - back)) and one[:start] != other[:start]:
        length, back = start, back * 8
    return next((index for index in range(start, length) if one[index] != other[index]), length)
