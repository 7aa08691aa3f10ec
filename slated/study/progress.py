"""`progress/status.md` and `progress/log.md`: the current unit, the finished ones and the quizzes."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from pathlib import Path

from slated.study.page import Page, plain_text
from slated.study.typed import StudyError, TypedFile, local_time, save_together, word

_UNIT = re.compile(r"(?:(?:unit|chapter)\s+)?(\d{1,3})\b(?![.,]\d)[\s.:—–-]*(.*)", re.I)
_NUMBERED = re.compile(r"[\W_]*(?:(?:unit|chapter)\s+)?\d{1,3}(?!\d|st|nd|rd|th)", re.I)
_SET_OFF = re.compile(r"[\W_]*(?:(?:unit|chapter)\s+)?\d{1,3}(?:\.\d+)?\s*[—–:|-](?!\d)", re.I)  # unlike "3 more to go"
_ONLY_NUMBERS = re.compile(r"\d+(?:,? +\d+)+")
_LIKE = "look like `02 — joins`, with a whole number"
_CURRENT = re.compile(r"(.*?current\s+unit[*_\s]*:[*_]*[ \t\xa0]*)([^\r\n]*?)(\s*)$", re.I)
_BELOW = re.compile(r"(\s*(?:[-+*•◦▪‣·]\s+)?)([^\r\n]*?)(\s*)$")  # the line under a heading, in the same three parts
_ITEM = re.compile(
    r"(?P<bullet>[-+•◦▪‣·–—]|\*(?!\*)|(?P<ordinal>\d{1,3})[.)](?!\d))?\s*"
    r"(?:\[(?:(?P<closed>[xX✓✔-])|[^\w\]]?)\]\s*|☐\s*)?(?P<text>.*)"
)
_CLOSING_MARKS = re.compile(r"(?<=[^\s*_`])[*_`]{1,3}$")
_SECTIONS = ("current unit", "up next", "reading", "quizzes")  # none is part of another, whatever its level
_NONE = ("", "—", "–", "-", "--")
_READING_TABLE = ["| Date | Unit | Summary | Exam (score) |", "|---|---|---|---|"]


@dataclass(frozen=True, slots=True)
class Unit:
    number: int
    title: str

    @classmethod
    def parse(cls, text: str) -> "Unit | None":
        if "](" in text or not text[:1].isalnum():  # else its title stays as typed, as in `02 — __init__`
            text = plain_text(text.removeprefix("[[").removesuffix("]]"))
        text = text.strip().lstrip("*_`")
        if (tail := _CLOSING_MARKS.search(text)) and tail[0] not in text[: tail.start()]:
            text = text[: tail.start()]  # they close what was opened before the unit
        found = _UNIT.fullmatch(text.strip())
        return cls(int(found[1]), " ".join(found[2].split())) if found else None

    def __str__(self) -> str:
        return f"{self.number:02} — {self.title}" if self.title else f"{self.number:02}"


def _page_of(file: TypedFile) -> Page:
    page = Page(file, _SECTIONS)
    if page.open_fence:
        raise file.broken(page.open_fence, "this code fence is never closed")
    return page


def _section(page: Page, title: str) -> tuple[int | None, list[tuple[int, str]]]:
    """The number of its heading's line, and its lines with those of its sub-sections."""
    start, level, is_within = None, 0, [False]  # the level is 0 outside it
    for heading in page.headings:
        if heading.depth <= level or (heading.name in _SECTIONS and heading.name != title):
            level = 0
        if heading.name == title:
            start, level = start or heading.line, level or heading.depth
        is_within.append(bool(level))
    headings = [heading.line for heading in page.headings]
    return start, [(number, line) for number, line in page.lines if is_within[bisect(headings, number)]]


def _current(page: Page) -> tuple[int, str]:
    """The number of the line that gives the current unit, and its words. 0 with none."""
    headings = [(heading.line, heading.text) for heading in page.headings]
    lines = (*sorted((*page.lines, *headings)), *page.front_matter)
    inline = next(((number, found[2]) for number, line in lines if (found := _CURRENT.match(line))), (0, ""))
    for number, line in () if inline[1] else _section(page, "current unit")[1]:
        if (found := _BELOW.match(line)) and (_NUMBERED.match(found[2]) or found[2] in _NONE):
            return number, found[2]
    return inline


def _up_next(file: TypedFile, page: Page) -> Iterator[Unit]:
    """What has no number is the person's own remark."""
    items = [(number, item) for number, line in _section(page, "up next")[1] if (item := _ITEM.fullmatch(line))]
    has_bullets = any(item["bullet"] and not item["closed"] and Unit.parse(item["text"]) for _, item in items)
    counts_from_one = None
    for number, item in items:
        ordinal, text = item["ordinal"], item["text"]
        if ordinal and counts_from_one is None:
            counts_from_one = ordinal == "1"
        is_listed = item["bullet"] or (not has_bullets and _SET_OFF.match(plain_text(text)))
        if item["closed"] or text.startswith("~~") or not is_listed:
            continue
        unit = Unit.parse(text)
        if unit is None and not _NUMBERED.match(text):
            if not ordinal or has_bullets:
                continue
            unit = None if counts_from_one else Unit.parse(f"{ordinal} — {text}")  # else it may only count the list
        if unit is None:
            raise file.broken(number, f"a unit under Up next must {_LIKE}")
        yield unit


def _cells(line: str) -> list[str]:
    return [" ".join(cell.split()).replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip("|"))]


def _is_header(cells: list[str]) -> bool:
    return cells[0].strip("*_").lower() == "date"


class Progress:
    def __init__(self, topic: Path) -> None:
        self._status, self._log = (TypedFile.read(topic / "progress" / name) for name in ("status.md", "log.md"))
        self._status_page, self._log_page = _page_of(self._status), _page_of(self._log)
        self._current_line, words = _current(self._status_page)
        self.current = Unit.parse(words)
        if self.current is None and words not in _NONE:
            raise self._status.broken(self._current_line, f"the current unit must {_LIKE}, or be `—`")
        self.up_next = [*_up_next(self._status, self._status_page)]
        self.finished: dict[Unit, date] = {}
        for number, day, cells in self._rows("reading"):
            if (unit := Unit.parse(cells[1])) is None:
                raise self._log.broken(number, f"the unit must {_LIKE}")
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
        start, lines = _section(self._log_page, title)
        headings = [heading.line for heading in self._log_page.headings]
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
        if titled := next((unit for unit in known if word(unit.title) == word(words)), None):
            return titled  # before the numbers, as a title can open with one
        if asked and _ONLY_NUMBERS.fullmatch(words.strip()):
            raise StudyError(f"{words!r} names several units; give one at a time")
        if numbered := next((unit for unit in known if asked and unit.number == asked.number), None):
            return numbered
        if asked is None or not asked.title:
            raise StudyError(
                f"no unit {words!r} is current or under the heading Up next in {self._status.path}; "
                "give it in full, as in '03 — indexes'"
            )
        return asked

    def finish(self, unit: Unit, *, has_note: bool, today: date, following: Unit | None) -> None:
        """Each half is made only if it is missing, so a run that was cut short can be made again."""
        changed = []
        if all(done.number != unit.number for done in self.finished):
            self._add_row(unit, has_note, today)
            changed.append(self._log)
        if self.current is None or self.current.number == unit.number:
            done = {one.number for one in self.finished}
            following = following or next((one for one in self.up_next if one.number not in done), None)
            if following != self.current:
                self._move_to(following)
                changed.append(self._status)
        save_together(changed)

    def _add_row(self, unit: Unit, has_note: bool, today: date) -> None:
        start, _ = _section(self._log_page, "reading")
        table = [number for number, _ in self._table_lines("reading")]
        name = str(unit).replace("|", "\\|")
        added = [f"| {today} | {name} | {'yes' if has_note else 'no'} | — |"]
        if not table:
            added = [*([] if start else ["", "## Reading"]), "", *_READING_TABLE, *added, *[""] * bool(start)]
        rows, after = len(self._rows("reading")), max(table, default=start or len(self._log.raw))
        self._log.insert(after, added)
        self._log_page = _page_of(self._log)
        if len(self._rows("reading")) != rows + 1:
            raise self._log.broken(after, "a row after this line would not be read; is a comment open here?")
        self.finished[unit] = today

    def _move_to(self, unit: Unit | None) -> None:
        raw, index = self._status.raw, self._current_line - 1
        page, after = self._status_page, self._current_line
        line = page.uncommented.raw[index] if self._current_line else ""
        if line and (found := _CURRENT.match(line) or _BELOW.match(line)):
            raw[index] = f"{raw[index][: found.start(2)]}{unit or '—'}{raw[index][found.end(2) :]}"
        elif after := _section(page, "current unit")[0] or 0:
            self._status.insert(after, ["", str(unit or "—")])
        else:
            title = next((one.line for one in page.headings[:1] if one.name not in _SECTIONS), None)
            after = title or page.top
            gap = [""] * any(line.strip() for line in raw[after : after + 1])
            self._status.insert(after, [*[""] * bool(after), f"- **Current unit:** {unit or '—'}", *gap])
        self._status_page = _page_of(self._status)
        self._current_line, words = _current(self._status_page)
        if not self._current_line or (unit and not Unit.parse(words)):
            raise self._status.broken(after or 1, "the current unit would not be read here; is a comment open?")
        self.current = unit
