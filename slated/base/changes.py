"""A change to a file, with its lines kept as hashes that are blind to white space."""

from array import array
from collections import Counter
from collections.abc import Iterable
from typing import Literal
from zlib import crc32

from msgspec import Struct


class Change(Struct, frozen=True, gc=False):
    path: str
    how: Literal["edit", "replace", "delete"] = "edit"
    added: bytes | None = None  # None: what was written is not known
    removed: bytes = b""


def _hashes(data: bytes) -> Iterable[int]:
    return map(crc32, filter(None, data.translate(None, b" \t\r\f\v").split(b"\n")))


def pack_lines(text: str) -> bytes:
    return array("I", _hashes(text.encode(errors="replace"))).tobytes()


def unpack_lines(packed: bytes) -> Counter[int]:
    return Counter(array("I", packed))


def count_lines(data: bytes) -> Counter[int]:
    return Counter(_hashes(data))


def written(path: str, content: str) -> Change:
    return Change(path, "replace", pack_lines(content))


def patched(path: str, diff_lines: list[str]) -> Change:
    """The change that the `+` and `-` lines of diff hunks describe."""
    added = "\n".join([line[1:] for line in diff_lines if line.startswith("+")])
    removed = "\n".join([line[1:] for line in diff_lines if line.startswith("-")])
    return Change(path, "edit", pack_lines(added), pack_lines(removed))


def diffed(path: str, unified_diff: str) -> Change:
    return patched(path, unified_diff.partition("\n@@")[2].split("\n")[1:])
