"""Where two changes to one text conflict. As in git, hunks that touch do, unless both sides wrote the same."""

from collections.abc import Iterator

from slated.facts import Clash
from slated.git.changes.patch import Manner, hunks_between, split_lines

_MOST_CLASHES, _MOST_LINES, _LONGEST_LINE = 5, 12, 500  # that are kept to be shown


def clashes_of(base: bytes, ours: bytes, theirs: bytes) -> tuple[Clash, ...] | None:
    """None for doubt. Git merges by a histogram diff, which libgit2 lacks, so its two nearest kin must agree."""
    myers, patience = (tuple(_clashes(base, ours, theirs, manner)) for manner in ("NORMAL", "PATIENCE"))
    return patience[:_MOST_CLASHES] if bool(myers) == bool(patience) else None


def _clashes(base: bytes, ours: bytes, theirs: bytes, manner: Manner) -> Iterator[Clash]:
    sides = split_lines(ours), split_lines(theirs)
    hunks = [
        (old.start, old.stop, side, (new.stop - new.start) - (old.stop - old.start))
        for side, text in enumerate((ours, theirs))
        for old, new in hunks_between(base, text, manner)
    ]
    shift = [0, 0]  # of each side's line numbers, by the hunks so far
    for start, stop, touching in _stretches(sorted(hunks)):
        starts = [start + one for one in shift]
        for side, growth in touching:
            shift[side] += growth
        mine, other = (sides[side][starts[side] : stop + shift[side]] for side in (0, 1))
        if len({side for side, _ in touching}) == 2 and mine != other:
            yield Clash(starts[0] + 1, _opening(mine), starts[1] + 1, _opening(other))


def _stretches(hunks: list[tuple[int, int, int, int]]) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
    """Each stretch of the base that hunks cover with no line between them, with those hunks' sides and growth."""
    start = stop = -1
    touching: list[tuple[int, int]] = []
    for first, end, side, growth in hunks:
        if first > stop:
            if touching:
                yield start, stop, touching
            start, touching = first, []
        stop = max(stop, end)
        touching.append((side, growth))
    if touching:
        yield start, stop, touching


def _opening(lines: list[bytes]) -> bytes:
    kept = [line.rstrip(b"\r\n") for line in lines[:_MOST_LINES]]
    kept = [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…".encode() for line in kept]
    if len(lines) > _MOST_LINES:
        kept.append(f"… and {len(lines) - _MOST_LINES} more".encode())
    return b"".join(line + b"\n" for line in kept)
