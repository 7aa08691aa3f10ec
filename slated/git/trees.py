"""Git's trees, searched and compared as bytes. A commit changes few entries of a folder, so the rest stay unparsed."""

import re
from collections.abc import Iterator

Entry = tuple[bytes, bytes, bytes]  # mode, name and id

# By the length of an id in hex: SHA-1 and SHA-256.
_ONE = {size: re.compile(rb"(\d+) ([^\0]+)\0(.{%d})" % (size // 2), re.S) for size in (40, 64)}
_WHOLE_ONES = {size: re.compile(rb"(?>\d++ [^\0]++\0.{%d})*+" % (size // 2), re.S) for size in (40, 64)}


def _end_of_whole_entries(tree: bytes, start: int, limit: int, size: int) -> int:
    found = _WHOLE_ONES[size].match(tree, start, limit)
    return found.end() if found else start


def entry_named(tree: bytes, name: bytes, size: int) -> Entry | None:
    start = 0
    while (at := tree.find(b" %s\0" % name, start)) >= 0:  # which may be only the end of another name
        if not (found := _ONE[size].match(tree, _end_of_whole_entries(tree, start, at, size))):
            break
        if found[2] == name:
            return found[1], found[2], found[3]
        start = found.end()
    return None


def differences(old: bytes, new: bytes, size: int) -> Iterator[tuple[bool, Entry]]:
    """The entries that only one of two trees has, each with whether that is the new one."""
    starts = [0, 0]
    while True:
        limit = starts[0] + _common_bytes(old, new, *starts)
        same = _end_of_whole_entries(old, starts[0], limit, size) - starts[0]
        starts = [start + same for start in starts]
        heads = _ONE[size].match(old, starts[0]), _ONE[size].match(new, starts[1])
        if (first := min((_sort_key(head) for head in heads if head), default=None)) is None:
            return
        for side, head in enumerate(heads):
            if head and _sort_key(head) == first:
                starts[side] = head.end()
                yield bool(side), (head[1], head[2], head[3])


def _sort_key(entry: re.Match[bytes]) -> bytes:
    return entry[2] + b"/" if entry[1].endswith(b"40000") else entry[2]


def _common_bytes(one: bytes, other: bytes, start: int, other_start: int) -> int:
    """How many bytes are alike from these starts. The steps grow, and then shrink, so the cost is in proportion."""
    length, step, grows = 0, 64, True
    while step:
        part = one[start + length : start + length + step]
        if len(part) == step and other.startswith(part, other_start + length):
            length += step
        else:
            grows = False
        step = step * 2 if grows else step // 2
    return length
