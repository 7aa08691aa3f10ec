"""Which lines of a version's hunks are a session's, by the hashes of the lines that its edits name."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from slated.base.changes import bare_lines, count_lines, telling, unmet, unpack_lines
from slated.git.changes.patch import hunks_between, split_lines
from slated.rules.acts import EditAct
from slated.rules.landing.work import Written

LINES_FROM_ONE = 8  # that a formatter makes
_AROUND = 3  # lines on each side of a hunk, as an edit's own diff has


class Hunk(NamedTuple):
    removed: Sequence[bytes]
    added: Sequence[bytes]
    around: Sequence[bytes]


Owners = tuple[list[bool], list[bool]]  # whether each line that a hunk removes, and adds, is the session's
Judge = Callable[[Sequence[Hunk]], list[Owners]]


@dataclass(slots=True)
class Owed(Written):
    """With what tells where the edits were, and which lines they only moved or indented."""

    put: Counter[int] = field(default_factory=Counter)  # as `added`, with none cancelled by a removal
    context: set[int] = field(default_factory=set)

    @property
    def shuffled(self) -> Counter[int]:
        """The lines that it both took out and put in."""
        return self.put - self.added

    def copy(self) -> "Owed":
        return replace(self, added=+self.added, removed=+self.removed, put=+self.put, context=self.context.copy())

    def step(self, edit: EditAct) -> None:
        Written.step(self, edit)
        if edit.change.how != "edit":
            self.put.clear()
        self.put.update(unpack_lines(edit.change.added or b""))
        self.context.update(unpack_lines(edit.change.context))

    def explains(self, gained: Counter[int], lost: Counter[int]) -> bool:
        return gained == self.added and lost == self.removed


def hunk_at(old: Sequence[bytes], new: Sequence[bytes], where: tuple[slice, slice]) -> Hunk:
    start, stop = where[1].start, where[1].stop
    return Hunk(old[where[0]], new[where[1]], [*new[max(0, start - _AROUND) : start], *new[stop : stop + _AROUND]])


def _counted(lines: Iterable[bytes]) -> Counter[int]:
    return count_lines(b"\n".join(lines))


def _sides(hunks: Sequence[Hunk]) -> tuple[Counter[int], Counter[int]]:
    return _counted(line for one in hunks for line in one.removed), _counted(
        line for one in hunks for line in one.added
    )


def shuffled_between(old: bytes, new: bytes) -> Counter[int]:
    """The lines that are in both, but elsewhere or with other white space."""
    lines = split_lines(old), split_lines(new)
    removed, added = _sides([hunk_at(*lines, where) for where in hunks_between(old, new)])
    return removed & added


def whole(hunk: Hunk, *, is_own: bool) -> Owners:
    return [is_own] * len(hunk.removed), [is_own] * len(hunk.added)


def all_its_own(hunks: Sequence[Hunk]) -> list[Owners]:
    return [whole(hunk, is_own=True) for hunk in hunks]


def none_its_own(hunks: Sequence[Hunk]) -> list[Owners]:
    return [whole(hunk, is_own=False) for hunk in hunks]


def by_hashes(owed: Owed, content: bytes, *, is_rewritten: bool) -> Judge:
    """The judge for a version that may mix its edits with others'. A rewrite names no line that it removed."""
    reformatted = LINES_FROM_ONE * unmet(owed.added, count_lines(content)).total()  # what its missing lines may be now

    def judge(hunks: Sequence[Hunk]) -> list[Owners]:
        shuffled = _own_shuffled(hunks, owed)
        written = Written(added=owed.added + shuffled, removed=owed.removed + shuffled)
        left, found = written.copy(), {}
        # Of two hunks with the same lines, the one that lies where its edits were has the first claim.
        for index, hunk in sorted(
            enumerate(hunks), key=lambda one: -len(_counted(one[1].around).keys() & owed.context)
        ):
            old, new = _marks(hunk.removed, left.removed), _marks(hunk.added, left.added)
            if is_rewritten:
                old = [True] * len(old)
            if True not in old + new:
                found[index] = whole(hunk, is_own=False not in old + new and _could_be_written(hunk, written))
            elif reformatted and new.count(False) <= reformatted:
                found[index] = whole(hunk, is_own=True)
            else:  # A line that it replaced may have been one of its own, or another's, which took the room of these.
                found[index] = _spread(old) if False in new or not new else [True] * len(old), _spread(new)
        return [found[index] for index in range(len(hunks))]

    return judge


def _own_shuffled(hunks: Sequence[Hunk], owed: Owed) -> Counter[int]:
    """Of the lines that the hunks both remove and add, those that the session's edits account for."""
    removed, added = _sides(hunks)
    if not (both := removed & added):
        return both
    named, is_alone = owed.shuffled, owed.explains(added - removed, removed - added)
    own = both & named
    # A diff may show a move as one of the lines that were passed, which the edits have at most as their context.
    for hunk in hunks if named or is_alone else ():
        if [*bare_lines(b"\n".join(hunk.removed))] != [*bare_lines(b"\n".join(hunk.added))]:
            lines = _counted((*hunk.removed, *hunk.added)).keys() & both.keys()
            if (named and is_alone) or not owed.context.isdisjoint(telling(lines) or lines):
                own |= Counter({line: both[line] for line in lines})
    return own


def _marks(lines: Sequence[bytes], wanted: Counter[int]) -> list[bool | None]:
    """Whether each line is among the wanted, which it uses up. None for one that anybody might write."""
    marks: list[bool | None] = []
    for line in lines:
        if hashes := telling(count_lines(line)):
            (found,) = hashes
            marks.append(wanted[found] > 0)
            wanted[found] -= 1
        else:
            marks.append(None)
    return marks


def _could_be_written(hunk: Hunk, written: Written) -> bool:
    return _counted(hunk.added) <= written.added and _counted(hunk.removed) <= written.removed


def _spread(marks: list[bool | None]) -> list[bool]:
    """A blank line goes with the next line that tells, as a gap above it; those at the end go with the last."""
    owner, owners = next((mark for mark in reversed(marks) if mark is not None), True), []
    for mark in reversed(marks):
        owners.append(owner := owner if mark is None else mark)
    return owners[::-1]
