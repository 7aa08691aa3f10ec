"""Decode lines of JSON as agents really write them."""

import re
from codecs import BOM_UTF8
from datetime import datetime
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")
Json = dict[str, Any]

_SURROGATE = re.compile(rb"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)")
_GLUED = re.compile(r"trailing characters \(byte (\d+)\)")


class BadLine(Exception):
    """The message is a reason fit for a warning: it never quotes the line."""


class Glued(BadLine):
    """Another record follows on the same line, as where a writer was killed before its newline."""

    def __init__(self, end: int) -> None:
        super().__init__("too many records on a line")
        self.end = end  # of the first


class LineDecoder(Generic[T]):
    def __init__(self, record: type[T]) -> None:
        self._decode = msgspec.json.Decoder(record).decode

    def __call__(self, line: bytes) -> T:
        try:
            return self._decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return self._repaired(line)

    def alone(self, line: bytes) -> T:
        """For a decoder's `feed`, which is then given each of a line's records in turn."""
        try:
            return self._decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            if (end := _end_of_first(error, line)) and line.startswith(b"{", end):
                raise Glued(end) from None
            return self._repaired(line)

    def _repaired(self, line: bytes) -> T:
        """Half an emoji, a BOM or a stray byte must not cost a record: its call would stay open for ever."""
        line = line.removeprefix(BOM_UTF8).lstrip(b"\0").decode(errors="replace").encode()
        line = _SURROGATE.sub(lambda match: rb"\ufffd" if match[1] else match[0], line)
        try:
            return self._decode(line)
        except RecursionError:
            raise BadLine("nested too deeply") from None
        except msgspec.ValidationError:
            raise BadLine("a record of an unexpected shape") from None
        except msgspec.DecodeError as error:
            if end := _end_of_first(error, line):
                return self._repaired(line[:end])
            raise BadLine("not JSON") from None


def _end_of_first(error: Exception, line: bytes) -> int:
    """0 unless the error is that more follows a whole value."""
    glued = _GLUED.search(str(error))
    return int(glued[1]) - 1 if glued and int(glued[1]) <= len(line) else 0


def loose(data: str | bytes | msgspec.Raw) -> Json:
    """An object of any shape; empty where the data is something else."""
    try:
        return object_of(msgspec.json.decode(data.removeprefix(BOM_UTF8) if isinstance(data, bytes) else data))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return {}


def object_of(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects_of(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_at(record: Json, *keys: str) -> str:
    """The first of these fields that holds some text."""
    for key in keys:
        if (value := record.get(key)) and isinstance(value, str):
            return value
    return ""


def number_at(record: Json, key: str) -> int | None:
    value = record.get(key)
    return int(value) if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e14 else None


def seconds(timestamp: object, otherwise: float) -> float:
    try:
        at = datetime.fromisoformat(timestamp).timestamp() if isinstance(timestamp, str) else otherwise
    except (ValueError, OverflowError):
        return otherwise
    return at if 0 <= at < 1e11 else otherwise


def tag(text: str, name: str) -> str:
    """What stands in the first `<name>` of a text that is only marked up like XML."""
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0]
