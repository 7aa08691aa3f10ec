"""`progress/status.md` and `progress/log.md`: the current unit, the finished ones and the quizzes."""

import re
from bisect import bisect
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from pathlib import Path

from slated.study.typed import StudyError, TypedFile, local_time

_UNIT = re.compile(r"(?:(?:unit|chapter)\s+)?(\d{1,3})\b[\s.:—–-]*(.*)", re.I)
_CURRENT = re.compile(r"(.*?current\s+unit[*_\s]*:[*_]*[ \t\xa0]*)([^\r\n]*?)(\s*)$", re.I)
_UP_NEXT = re.compile(r"(?:[-*+•◦▪‣·–—]|\d+[.)])\s*(?:\[ ?\]\s*)?([^\[\s].*)")
_SECTIONS = ("up next", "reading", "quizzes")  # none is part of another, whatever its level
_NONE = ("", "—", "–", "-", "--")
_READING_TABLE = ["| Date | Unit | Summary | Exam (score) |", "|---|---|---|---|"]


@dataclass(frozen=True, slots=True)
class Unit:
    number: int
    title: str

    @classmethod
    def parse(cls, text: str) -> "Unit | None":
        found = _UNIT.fullmatch(text.strip(" *_`"))
        return cls(int(found[1]), " ".join(found[2].split())) if found else None

    def __str__(self) -> str:
        return f"{self.number:02} — {self.title}" if self.title else f"{self.number:02}"


def _section(file: TypedFile, title: str) -> tuple[int | None, list[tuple[int, str]]]:
    """The number of its heading's line, and its lines with those of its sub-sections."""
    start, lines, level = None, [], 0  # 0 outside it
    for number, line in file.lines():
        if depth := len(line) - len(line.lstrip("#")):
            name = " ".join(line.strip("#*_: \t").lower().split())
            if depth <= level or (name in _SECTIONS and name != title):
                level = 0
            if name == title:
                start, level = start or number, level or depth
        elif level:
            lines.append((number, line))
    return start, lines


def _cells(line: str) -> list[str]:
    return [" ".join(cell.split()).replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip("|"))]


def _is_header(cells: list[str]) -> bool:
    return cells[0].strip("*_").lower() == "date"


class Progress:
    def __init__(self, topic: Path) -> None:
        self._status, self._log = (TypedFile.read(topic / "progress" / name) for name in ("status.md", "log.md"))
        self._current_line, words = next(
            ((number, found[2]) for number, line in self._status.lines() if (found := _CURRENT.match(line))), (0, "")
        )
        self.current = Unit.parse(words)
        if self.current is None and words not in _NONE:
            raise self._status.broken(self._current_line, "the current unit must look like `02 — joins`, or be `—`")
        listed = (_UP_NEXT.match(line) for _, line in _section(self._status, "up next")[1])
        self.up_next = [unit for found in listed if found and (unit := Unit.parse(found[1]))]
        self.finished: dict[Unit, date] = {}
        for number, day, cells in self._rows("reading"):
            if (unit := Unit.parse(cells[1])) is None:
                raise self._log.broken(number, "the unit must look like `02 — joins`")
            self.finished[unit] = day
        self.last_quiz = max((day for _, day, _ in self._rows("quizzes")), default=None)

    def _rows(self, title: str) -> list[tuple[int, date, list[str]]]:
        rows = []
        for number, line in self._table_lines(title):
            cells = _cells(line)
            if _is_header(cells) or not re.search(r"\w", line):
                continue
            if (day := local_time(cells[0])) is None or len(cells) < 2:
                raise self._log.broken(number, "a row must open with a date such as 2026-03-02, and have more cells")
            rows.append((number, day.date(), cells))
        return rows

    def _table_lines(self, title: str) -> list[tuple[int, str]]:
        """A sub-section with no dated table is the person's own, whatever other tables it has."""
        start, lines = _section(self._log, title)
        headings = [number for number, line in self._log.lines() if line.startswith("#")]
        found = []
        for index, part in groupby(lines, key=lambda line: bisect(headings, line[0])):
            table = [(number, line) for number, line in part if "|" in line]
            rows = (_cells(line) for _, line in table)
            if headings[index - 1] == start or any(_is_header(cells) or local_time(cells[0]) for cells in rows):
                found += table
        return found

    def resolve(self, words: str) -> Unit:
        """A unit by its number or its title, with the title that the workspace has for it."""
        known, asked = [*filter(None, [self.current]), *self.up_next, *self.finished], Unit.parse(words)
        for unit in known:
            if (asked and unit.number == asked.number) or unit.title.lower() == words.strip().lower():
                return unit
        if asked is None or not asked.title:
            raise StudyError(f"no unit {words!r} is in {self._status.path}; give it in full, as in '03 — indexes'")
        return asked

    def finish(self, unit: Unit, *, has_note: bool, today: date, following: Unit | None) -> None:
        """Each half is made only if it is missing, so a run that was cut short can be made again."""
        if all(done.number != unit.number for done in self.finished):
            start, _ = _section(self._log, "reading")
            table = [number for number, _ in self._table_lines("reading")]
            name = str(unit).replace("|", "\\|")
            added = [f"| {today} | {name} | {'yes' if has_note else 'no'} | — |"]
            if not table:
                added = [*([] if start else ["", "## Reading"]), "", *_READING_TABLE, *added, *[""] * bool(start)]
            self._log.insert(max(table, default=start or len(self._log.raw)), added)
            self._log.save()
            self.finished[unit] = today
        if self.current is None or self.current.number == unit.number:
            done = {one.number for one in self.finished}
            self._move_to(following or next((one for one in self.up_next if one.number not in done), None))

    def _move_to(self, unit: Unit | None) -> None:
        if unit == self.current:
            return
        raw, index = self._status.raw, self._current_line - 1
        if self._current_line and (found := _CURRENT.match(raw[index])):
            raw[index] = f"{found[1]}{unit or '—'}{found[3]}"
        else:
            self._status.insert(min(1, len(raw)), [*[""] * bool(raw), f"- **Current unit:** {unit or '—'}"])
        self._status.save()
        self.current = unit
