"""One file followed through its versions, with each changed line put down to a session or to somebody else."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from slated.git.changes.owners import LINES_FROM_ONE, Judge, Owners, hunk_at, whole
from slated.git.changes.patch import hunks_between, split_lines

# A blank line that stands for the lack of a final line feed, so that to append does not change the line before.
_NO_END = b"\v\f\v\f\n"


class _Line(Struct, frozen=True, gc=False):
    text: bytes
    is_new: bool = False  # the session added it
    removed: tuple[bytes, ...] = ()  # the lines that the session took out just above it


def _ended(content: bytes) -> bytes:
    return content if content[-1:] in (b"", b"\n") else content + b"\n" + _NO_END


class Weave:
    """Others' changes go into both `before` and `after`, so the two differ only by the session's."""

    def __init__(self, content: bytes) -> None:
        self.after = content
        # The last holds what was removed at the end.
        self._lines = [*map(_Line, split_lines(_ended(content))), _Line(b"")]

    def copy(self) -> "Weave":
        other = Weave(b"")
        other.after, other._lines = self.after, self._lines.copy()
        return other

    @property
    def before(self) -> bytes:
        lines: list[bytes] = []
        for line in self._lines:
            lines += line.removed
            if line.text and not line.is_new:
                lines.append(line.text)
        text = b"".join(lines).replace(_NO_END, b"")
        return text[:-1] if lines[-1:] == [_NO_END] else text

    def move_to(self, content: bytes, judge: Judge) -> tuple[int, int]:
        """How many changed lines were the session's, and how many were not."""
        if content == self.after:
            return 0, 0
        sides = _ended(self.after), _ended(content)
        places, (earlier, later) = hunks_between(*sides), map(split_lines, sides)
        hunks = [hunk_at(earlier, later, where) for where in places]
        lines, done, tally = list[_Line](), 0, Counter[bool]()
        for (old, new), hunk, owners in zip(places, hunks, judge(hunks), strict=True):
            lines += self._lines[done : old.start]
            removed, added, done = self._lines[old], later[new], old.stop
            is_small = 0 < len(added) <= LINES_FROM_ONE * len(removed)
            if is_small and all(line.is_new for line in removed) and not any(owners[1]):
                owners = whole(hunk, is_own=True)  # touched up, as by a formatter
            *woven, self._lines[done] = _woven(removed, added, self._lines[done], owners)
            lines += woven
            tally.update(owners[0] + owners[1])
        self._lines, self.after = lines + self._lines[done:], content
        return tally[True], tally[False]


def _woven(removed: list[_Line], added: list[bytes], following: _Line, owners: Owners) -> list[_Line]:
    """The lines that take a hunk's room, and the one after them."""
    gone: list[bytes] = []
    for line, is_own in zip(removed, owners[0], strict=True):
        gone += line.removed
        if is_own and not line.is_new:
            gone.append(line.text)
    gone += following.removed
    restored = Counter(text for text, is_own in zip(added, owners[1], strict=True) if not is_own)
    kept = []
    for text in gone:
        restored[text] -= 1
        if restored[text] < 0:
            kept.append(text)
    lines = [*map(_Line, added, owners[1]), replace(following, removed=())]
    at = owners[1].index(True) if any(owners[1]) else 0
    lines[at] = replace(lines[at], removed=tuple(kept))
    return lines
