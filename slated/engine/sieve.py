"""Tell from a transcript's bytes, without decoding it, that it cannot hold a word. In doubt, it may.

Run as a program, it is a worker process for a long history.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from unicodedata import combining, is_normalized, normalize

from slated.base.errands import run_errands
from slated.base.files import open_regular
from slated.base.streams import decompressed, read_errors
from slated.engine.spelling import DOT_ABOVE, folded

_CHUNK = 256 << 10
_LONGEST = 24  # characters of a needle
_OVERLAP = 32  # bytes, so that no needle or escape is cut in two
_ESCAPE = re.compile(rb"\\u(?!00[01])([0-9a-f]{4})")  # but for control characters, which coloured output is full of
_PIECE = re.compile(r"[a-z0-9]+|[\x80-\ud7ff\ue000-\uffff]")

Needle = frozenset[bytes]  # any one of these will do
Paths = tuple[str, ...]  # a session's transcripts, and its subagents'


def needles_of(word: str) -> set[Needle]:
    """What a transcript with this word must hold. Punctuation is left out, as paths are put together."""
    # A lone accent may have moved.
    pieces = [piece for piece in _PIECE.findall(folded(word)) if not combining(piece[0])]
    longest = sorted(pieces, key=len, reverse=True)[:3]
    return {frozenset(one.encode() for one in _spellings(piece[:_LONGEST])) for piece in longest}


def _spellings(piece: str) -> Iterator[str]:
    """Itself, its accents written apart, and the characters that fold into a part of it, as ß does into ss."""
    apart = normalize("NFD", piece)[1:] if not piece.isascii() else DOT_ABOVE if "i" in piece else ""
    yield from (piece, *apart)
    for character, fold in _folds():
        overlaps = any(piece.startswith(fold[n:]) or piece.endswith(fold[:n]) for n in range(1, len(fold)))
        if overlaps or fold in piece or piece in fold or any(accent in fold for accent in apart):
            yield character


@cache
def _folds() -> list[tuple[str, str]]:
    """A search compares by `folded`, and a session's name by its letter case alone."""
    basic_plane = map(chr, range(0x80, 0x10000))
    changed = [one for one in basic_plane if one.casefold() != one or not is_normalized("NFC", one)]
    return [(one, fold) for one in (*changed, "ı") for fold in {folded(one), one.casefold()} - {one}]


def absent_from_text(needles: Iterable[Needle], text: str) -> set[Needle]:
    return _absent(needles, text.encode(errors="replace").lower())


def absent_from_files(needles: set[Needle], paths: Iterable[str]) -> set[Needle]:
    is_plain = all(any(map(bytes.isascii, needle)) for needle in needles)
    for path in paths:
        with open_regular(path) as file:
            stream, seam = decompressed(path, file), b""
            while needles and (chunk := stream.read(_CHUNK)):
                data = (seam + chunk).lower()
                # A writer that leaves other letters as they are has not escaped those of a plain word.
                codes = () if is_plain and not data.isascii() else set(_ESCAPE.findall(data))
                if re.search("[A-Za-z0-9]", escaped := "".join(chr(int(code, 16)) for code in codes)):
                    return set()
                needles, seam = absent_from_text(_absent(needles, data), escaped), data[-_OVERLAP:]
    return needles


def absent_from_each(needles: set[Needle], batch: list[Paths]) -> dict[Paths, set[Needle]]:
    """What cannot be read may hold anything. Reading it in full gives the warning."""
    found = {}
    for paths in batch:
        try:
            found[paths] = absent_from_files(needles, paths)
        except read_errors():
            found[paths] = set()
    return found


def _absent(needles: Iterable[Needle], data: bytes) -> set[Needle]:
    is_ascii = data.isascii()

    def holds(one: bytes) -> bool:
        # One byte is found many times faster than several.
        return one in data if one.isascii() else not is_ascii and one[0] in data and one[-1] in data and one in data

    return {needle for needle in needles if not any(map(holds, needle))}


if __name__ == "__main__":
    run_errands(lambda needles: partial(absent_from_each, needles))
