"""A change to a file, with its lines kept as hashes that are blind to white space."""

import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, product
from typing import Literal
from zlib import crc32

from msgspec import Struct


class Change(Struct, frozen=True, gc=False):
    path: str
    how: Literal["edit", "replace", "delete"] = "edit"
    added: bytes | None = None  # None: what was written is not known
    removed: bytes = b""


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
_BREAKS = re.compile(rb"(?<=[(\[{,])|(?=[)\]}.])")  # where formatters break a line
_LONGEST_LINE = 160
_SLICE = 1 << 16  # characters split at once, as a list of short lines takes many times their size


def telling(lines: Iterable[int]) -> frozenset[int]:
    """Without those that any change to the file might bring, such as a closing brace."""
    return frozenset(lines) - _TRIVIAL


def rewrapped(lines: Sequence[bytes], wanted: Container[int]) -> set[int]:
    """The wanted lines that some bare lines are made of, if a formatter split, joined or punctuated them."""
    text = b"\n".join(lines) + b"\n"
    plain = _LAST_COMMA.sub(b"", text)
    forms = {text, plain, plain.replace(b'"', b"'"), plain.replace(b"'", b'"')}
    return {line for form in forms for line in _tiles(form.split(), wanted)}


def _tiles(lines: Sequence[bytes], wanted: Container[int]) -> Iterator[int]:
    """Wanted lines that, end to end, make up whole lines. To be a part of another line is not enough."""
    text, edges = b"".join(lines), {0, *accumulate(map(len, lines))}
    cuts = sorted(edges.union(cut.start() for cut in _BREAKS.finditer(text)))
    leading_to: dict[int, list[tuple[int, int]]] = {}  # by its end, where each piece starts and its hash
    for index, start in enumerate(cuts):
        if start in edges or start in leading_to:
            for end in cuts[index + 1 : bisect_right(cuts, start + _LONGEST_LINE)]:
                piece = crc32(text[start:end])
                for line in (piece, crc32(b",", piece)):
                    if line in wanted or piece in _TRIVIAL:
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


def written(path: str, content: str) -> Change:
    return Change(path, "replace", pack_lines(content))


def patched(path: str, diff_lines: list[str]) -> Change:
    """The change that the `+` and `-` lines of diff hunks describe."""
    added = "\n".join([line[1:] for line in diff_lines if line.startswith("+")])
    removed = "\n".join([line[1:] for line in diff_lines if line.startswith("-")])
    return Change(path, "edit", pack_lines(added), pack_lines(removed))


def patched_by(path: str, hunks: str) -> Change:
    """As `patched`, for hunks that are one text."""
    parts = [patched(path, part.split("\n")) for part in _slices(hunks)]
    return Change(path, "edit", b"".join(one.added or b"" for one in parts), b"".join(one.removed for one in parts))


def diffed(path: str, unified_diff: str) -> Change:
    return patched_by(path, unified_diff.partition("\n@@")[2].partition("\n")[2])
