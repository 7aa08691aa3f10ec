"""A change to a file, with its lines kept as hashes that are blind to white space."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Literal, TypeVar
from zlib import crc32

from msgspec import Struct

from slated.base.paths import basename

T = TypeVar("T")

SWEEP = "**"  # as a file's name, with an extension or none: some files at or below that folder


class Change(Struct, frozen=True, gc=False):
    path: str
    how: Literal["edit", "replace", "delete"] = "edit"
    added: bytes | None = None  # None: what was written is not known
    removed: bytes = b""
    context: bytes = b""  # the unchanged lines around them, where the agent's diff has those
    replaced: str = ""  # of an edit in bulk: some text that each line had which it changed


def is_sweep(path: str) -> bool:
    return basename(path).startswith(SWEEP)


def name_of_changed(path: str) -> str:
    name = basename(path)
    return " ".join(f"a batch of {name.lstrip('*')} files".split()) if name.startswith("*") else name


def bare_lines(data: bytes) -> Iterator[bytes]:
    return filter(None, data.translate(None, b" \t\r\f\v").split(b"\n"))


def _hashes(data: bytes) -> Iterable[int]:
    return map(crc32, bare_lines(data))


LFS_POINTER = crc32(b"versionhttps://git-lfs.github.com/spec/v1")  # the first line of one
_BRACKETS = (bytes(marks) for length in (1, 2, 3) for marks in product(b"{}()[];,", repeat=length))
_FILLERS = b"""end fi done esac else else: }else{ try: try{ return return; break break; continue pass
    ``` --- \"\"\" /** /* */ * // # > /> </div>""".split()
TRIVIAL = frozenset([*map(crc32, (*_BRACKETS, *_FILLERS)), LFS_POINTER])
LARGEST_FILE = 8 << 20  # bytes
_SLICE = 1 << 16  # characters split at once, as a list of short lines takes many times their size


def telling(lines: Iterable[int]) -> frozenset[int]:
    """Without those that any change to the file might bring, such as a closing brace."""
    return frozenset(lines) - TRIVIAL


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


def gained_and_lost(old: Counter[T], new: Counter[T]) -> tuple[Counter[T], Counter[T]]:
    """`new - old` and `old - new`, with no step in Python for a line that both have alike."""
    gained = {line: by for line, count in new.items() - old.items() if (by := count - old.get(line, 0)) > 0}
    lost = {line: by for line, count in old.items() - new.items() if (by := count - new.get(line, 0)) > 0}
    return Counter(gained), Counter(lost)


def without_common_paragraphs(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Two texts that differ in the same lines as these, and mostly have few others."""
    gained, lost = gained_and_lost(Counter(old.split(b"\n\n")), Counter(new.split(b"\n\n")))
    return b"\n".join(lost.elements()), b"\n".join(gained.elements())


def unmet(wanted: Counter[int], present: Counter[int]) -> Counter[int]:
    """`wanted - present`, at the cost of the first alone."""
    return Counter({line: count - present[line] for line, count in wanted.items() if count > present[line]})


def written(path: str, content: str | None, *, appends: bool = False) -> Change:
    """The lines of a file too large to be compared with git's count as not known."""
    lines = None if content is None or len(content) > LARGEST_FILE else pack_lines(content)
    return Change(path, "edit" if appends else "replace", lines)


def deleted(path: str) -> Change:
    return Change(path, "delete", b"")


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
