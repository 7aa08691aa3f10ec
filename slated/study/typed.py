"""Files that people type, read however they were saved and written back in the same way."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from slated.base.files import decode_saved, open_regular
from slated.base.typos import likely_slip
from slated.base.writing import append_whole, write_atomically

Json = dict[str, Any]

_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_PASTED = re.compile(r"\x1b\[[\d;]*m|[\0\ufeff\u200b]")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
UNSET = (None, "")


class StudyError(Exception):
    """The message is for the person."""


@dataclass(slots=True)
class TypedFile:
    """A missing file is an empty one."""

    path: Path
    raw: list[str]  # its lines, each with its own ending
    mark: bytes = b""
    encoding: str = "utf-8"

    @classmethod
    def read(cls, path: Path) -> "TypedFile":
        try:
            with open_regular(str(path)) as file:
                data = file.read()
        except FileNotFoundError:
            return cls(path, [])
        except OSError as error:
            raise StudyError(f"{path}: cannot be read: {error.strerror}") from None
        try:
            text, encoding = decode_saved(data)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise StudyError(f"{path}: line {line}: not UTF-8 text") from None
        encoding = _UTF_16.get(data[:2], encoding)  # what is added must have the byte order of the rest, and no mark
        mark = data[: len(data) - len(text.encode(encoding))]
        if not mark and text[:40].count("\0") > 10:
            raise StudyError(f"{path}: line 1: not UTF-8 text")
        return cls(path, _LINE.findall(text), mark, encoding)

    def holding(self, text: str) -> "TypedFile":
        return TypedFile(self.path, _LINE.findall(text), self.mark, self.encoding)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, trimmed, with their numbers."""
        cleaned = (_PASTED.sub("", line).replace("\xa0", " ").strip() for line in self.raw)
        return ((number, line) for number, line in enumerate(cleaned, 1) if line)

    def broken(self, line: int, why: str) -> StudyError:
        return StudyError(f"{self.path}: line {line}: {why}")

    def json(self, empty: Any) -> Any:
        """`empty` stands for an empty file, and gives the type that the file must hold."""
        text = "\n".join(line.rstrip("\r\n") for line in self.raw)
        value = self._parsed(text, 1) if text.strip() else empty
        if not isinstance(value, type(empty)):
            raise self.broken(1, f"must hold a JSON {'array' if isinstance(empty, list) else 'object'}")
        return value

    def records(self) -> Iterator[tuple[int, Json]]:
        for number, line in self.lines():
            if not isinstance(record := self._parsed(line, number), dict):
                raise self.broken(number, "must be a JSON object")
            yield number, record

    def time_of(self, line: int, record: Json) -> datetime:
        if (at := local_time(record.get("at"))) is None:
            raise self.broken(line, '"at" must be a time such as 2026-03-02T09:00')
        return at

    def line_of(self, key: str) -> int:
        return next((number for number, line in self.lines() if f'"{key}"' in line), 1)

    def _parsed(self, text: str, first_line: int) -> Any:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            line, why = getattr(error, "lineno", 1), getattr(error, "msg", "too large or too deep")
            raise self.broken(first_line + line - 1, f"not valid JSON: {why}{likely_slip(text, line)}") from None

    @property
    def newline(self) -> str:
        return next((line[len(line.rstrip("\r\n")) :] for line in self.raw if line[-1] in "\r\n"), "\n")

    def insert(self, after: int, lines: list[str]) -> None:
        newline = self.newline
        if after and self.raw[after - 1][-1] not in "\r\n":
            self.raw[after - 1] += newline
        self.raw[after:after] = [line + newline for line in lines]

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeError:
            raise StudyError(f"{self.path}: its encoding cannot hold the new text; save it as UTF-8") from None

    def content(self) -> bytes:
        return self.mark + self._encoded("".join(self.raw))

    def append(self, lines: list[str]) -> None:
        if lines:
            before = len("".join(self.raw))
            self.insert(len(self.raw), lines)
            append_whole(self.path, self._encoded("".join(self.raw)[before:]))


def save_together(files: list[TypedFile]) -> None:
    """None is written unless each can hold its new text."""
    for path, content in [(file.path, file.content()) for file in files]:
        write_atomically(path, content)


def local_time(text: object) -> datetime | None:
    """Times in a workspace are local, with no zone."""
    try:
        when = datetime.fromisoformat(str(text).strip().upper())
        when = when.astimezone().replace(tzinfo=None) if when.tzinfo else when
    except (ValueError, OverflowError):
        return None
    return when if 1971 <= when.year <= 3000 else None


def truth(value: object) -> bool | None:
    """A yes or no as people type it, quoted or not. None for anything else."""
    return _TRUTHS.get(word(str(value)))


def whole_number(value: object) -> int | None:
    """A whole number, quoted or not. None for anything else."""
    match = re.fullmatch(r"([+-]?\d{1,18})(?:\.0*)?", str(value).strip())
    return int(match[1]) if match else None


def tidy(text: str) -> str:
    """One line, without what came along when it was pasted."""
    return " ".join(_PASTED.sub("", text).split())


def word(value: object) -> str:
    """A keyword, in whatever case and width it was typed, and with or without a full stop."""
    return unicodedata.normalize("NFKC", tidy(value)).lower().removesuffix(".") if isinstance(value, str) else ""
