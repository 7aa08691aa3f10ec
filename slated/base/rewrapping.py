"""Find lines, known only by their hashes, in what a formatter has made of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, compress, count
from zlib import crc32

from slated.base.changes import TRIVIAL

_LAST_COMMA = re.compile(rb",(?=\n?[)\]}])|;(?=\n)")
_PART = re.compile(rb"[(\[{,]|.[^()\[\]{},.]*[(\[{,]?", re.S)  # of a line, between the places where formatters break it
_LONGEST_LINE = 160
_LOW_BYTES = {crc32(b",", low) >> 24: low for low in range(256)}


def rewrapped(lines: Sequence[bytes], wanted: frozenset[int]) -> set[int]:
    """The wanted lines that some bare lines are made of, if a formatter split, joined or punctuated them."""
    text = b"\n".join(lines) + b"\n"
    plain = _LAST_COMMA.sub(b"", text)
    forms = {text, plain, plain.replace(b'"', b"'"), plain.replace(b"'", b'"')}
    meanings: dict[int, tuple[int, ...]] = dict.fromkeys(TRIVIAL, ())
    for line in wanted:
        for spelling in (line, _before_a_comma(line)):
            meanings[spelling] = (*meanings.get(spelling, ()), line)
    return {line for form in forms for line in _tiles(form.split(), meanings)}


def _before_a_comma(line: int) -> int:
    """The hash that a comma turns into this one. A CRC's top byte tells its last step, which can so be undone."""
    low = _LOW_BYTES[line >> 24]
    return (line ^ crc32(b",", low)) << 8 | low


def _tiles(lines: Sequence[bytes], meanings: Mapping[int, tuple[int, ...]]) -> Iterator[int]:
    """What the hashes mean that, end to end, make up whole lines. To be a part of another line is not enough."""
    parts = [*map(_PART.findall, lines)]
    pieces, edges = [*chain.from_iterable(parts)], {0, *accumulate(map(len, parts))}
    offsets, known = [0, *accumulate(map(len, pieces))], meanings.keys()
    leading_to: dict[int, list[tuple[int, int]]] = {}  # by its end, where each run of pieces starts and its hash
    for start in range(len(pieces)):
        if start in edges or start in leading_to:
            reach = bisect_right(offsets, offsets[start] + _LONGEST_LINE, start) - 1
            hashes = [*map(crc32, accumulate(pieces[start:reach]))]
            for index in () if known.isdisjoint(hashes) else compress(count(), map(meanings.__contains__, hashes)):
                leading_to.setdefault(start + index + 1, []).append((start, hashes[index]))
    ends = list(edges)
    while ends:
        for start, run in leading_to.pop(ends.pop(), ()):
            ends.append(start)
            yield from meanings[run]
