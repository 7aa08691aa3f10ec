"""A change to a file, with its lines kept as hashes that are blind to white space."""

import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, product, repeat
from typing import Literal
from zlib import crc32

from msgspec import Struct


class Change(Struct, frozen=True, gc=False):
    path: str
    how: Literal["edit", "replace", "delete"] = "edit"
    added: bytes | None = None  # None: what was written is not known
    removed: bytes = b""
    context: bytes = b""  # the unchanged lines around them, where the agent's diff has those


def bare_lines(data: bytes) -> Iterator[bytes]:
    return filter(None, data.translate(None, b" \t\r\f\v").split(b"\n"))


def _hashes(data: bytes) -> Iterable[int]:
    return map(crc32, bare_lines(data))


LFS_POINTER = crc32(b"versionhttps://git-lfs.github.com/spec/v1")  # the first line of one
_BRACKETS = (bytes(marks) for length in (1, 2, 3) for marks in product(b"{}()[];,", repeat=length))
_FILLERS = b"""end fi done esac else else: }else{ try: try{ return return; break break; continue pass
    ``` --- \"\"\" /** /* */ * // # > /> </div>""".split()
_TRIVIAL = frozenset([*map(crc32, (*_BRACKETS, *_FILLERS)), LFS_POINTER])
_LAST_COMMA = re.compile(rb",(?=\n?[)\]}])|;(?=\n)")
_PART = re.compile(rb"[(\[{,]|.[^()\[\]{},.]*[(\[{,]?", re.S)  # of a line, between the places where formatters break it
LARGEST_FILE = 8 << 20  # bytes
_LONGEST_LINE = 160
_SLICE = 1 << 16  # characters split at once, as a list of short lines takes many times their size


def telling(lines: Iterable[int]) -> frozenset[int]:
    """Without those that any change to the file might bring, such as a closing brace."""
    return frozenset(lines) - _TRIVIAL


def rewrapped(lines: Sequence[bytes], wanted: frozenset[int]) -> set[int]:
    """The wanted lines that some bare lines are made of, if a formatter split, joined or punctuated them."""
    text = b"\n".join(lines) + b"\n"
    plain = _LAST_COMMA.sub(b"", text)
    forms = {text, plain, plain.replace(b'"', b"'"), plain.replace(b"'", b'"')}
    return {line for form in forms for line in _tiles(form.split(), wanted)}


def _tiles(lines: Sequence[bytes], wanted: frozenset[int]) -> Iterator[int]:
    """Wanted lines that, end to end, make up whole lines. To be a part of another line is not enough."""
    parts = [_PART.findall(line) for line in lines]
    pieces, edges = [*chain.from_iterable(parts)], {0, *accumulate(map(len, parts))}
    offsets = [0, *accumulate(map(len, pieces))]
    leading_to: dict[int, list[tuple[int, int]]] = {}  # by its end, where each run of pieces starts and its hash
    for start in range(len(pieces)):
        if start in edges or start in leading_to:
            reach = bisect_right(offsets, offsets[start] + _LONGEST_LINE) - 1
            bare = [*map(crc32, accumulate(pieces[start:reach]))]
            with_comma = [*map(crc32, repeat(b","), bare)]
            if wanted.isdisjoint(bare) and wanted.isdisjoint(with_comma) and _TRIVIAL.isdisjoint(bare):
                continue
            for end, both in enumerate(zip(bare, with_comma, strict=True), start + 1):
                for line in both:
                    if line in wanted or both[0] in _TRIVIAL:
                        leading_to.setdefault(end, []).append((start, line))
    ends = list(edges)
    while ends:
        for start, line in leading_to.pop(ends.pop(), ()):
            ends.append(start)
            if line in wanted:
                yield line


def _slices(text: str) -> Iterator[str]:
    """Runs of whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _SLICE) + 1 or len(text)
        yield text[start:end]
        start = end


def pack_lines(text: str) -> bytes:
    if len(text) <= _SLICE:
        return array("I", _hashes(text.encode(errors="replace"))).tobytes()
    packed = array("I")
    for part in _slices(text):
        packed.extend(_hashes(part.encode(errors="replace")))
    return packed.tobytes()


def unpack_lines(packed: bytes) -> Counter[int]:
    return Counter(array("I", packed))


def line_count(packed: bytes) -> int:
    return len(packed) // array("I").itemsize


def count_lines(data: bytes) -> Counter[int]:
    return Counter(_hashes(data))


def gained_and_lost(old: Counter[int], new: Counter[int]) -> tuple[Counter[int], Counter[int]]:
    """`new - old` and `old - new`, with no step in Python for a line that both have alike."""
    gained = {line: by for line, count in new.items() - old.items() if (by := count - old.get(line, 0)) > 0}
    lost = {line: by for line, count in old.items() - new.items() if (by := count - new.get(line, 0)) > 0}
    return Counter(gained), Counter(lost)


def unmet(wanted: Counter[int], present: Counter[int]) -> Counter[int]:
    """`wanted - present`, at the cost of the first alone."""
    return Counter({line: count - present[line] for line, count in wanted.items() if count > present[line]})


def written(path: str, content: str | None, *, appends: bool = False) -> Change:
    """The lines of a file too large to be compared with git's count as not known."""
    lines = None if content is None or len(content) > LARGEST_FILE else pack_lines(content)
    return Change(path, "edit" if appends else "replace", lines)


def patched(path: str, diff_lines: list[str]) -> Change:
    """The change that the `+` and `-` lines of diff hunks describe."""
    added = "\n".join([line[1:] for line in diff_lines if line[:1] == "+"])
    removed = "\n".join([line[1:] for line in diff_lines if line[:1] == "-"])
    context = "\n".join([line for line in diff_lines if line[:1] == " "])
    return Change(path, "edit", pack_lines(added), pack_lines(removed), pack_lines(context))


def patched_by(path: str, hunks: str) -> Change:
    """As `patched`, for hunks that are one text."""
    parts = [patched(path, part.split("\n")) for part in _slices(hunks)]
    added, removed = b"".join(one.added or b"" for one in parts), b"".join(one.removed for one in parts)
    return Change(path, "edit", added, removed, b"".join(one.context for one in parts))


def diffed(path: str, unified_diff: str) -> Change:
    return patched_by(path, unified_diff.partition("\n@@")[2].partition("\n")[2])
