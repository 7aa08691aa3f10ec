"""Attempts, and the checklist at the end of a unit: cards, exercise, exam."""

import re
from dataclasses import dataclass
from pathlib import Path

from slated.study.cards import Card
from slated.study.progress import Unit
from slated.study.topics import is_litter
from slated.study.typed import TypedFile

CARDS_TAB = "3 cards tab"
_AUDIO = re.compile(r"-p\d+$")
_FOR_UNIT = re.compile(r"\bunit[*_\s]*:[*_\s]*(\d{1,3})\b", re.I)


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    done: bool
    detail: str = ""
    action: str = ""


def attempts_in(folder: Path) -> dict[Path, bool]:
    """An exam's or an exercise's, each with whether it has its feedback."""
    names = [path.name for path in sorted(folder.glob("attempts/*")) if path.is_file() and not is_litter(path.name)]
    graded = {name[:-12] for name in names if name.lower().endswith(".feedback.md")}
    stems = {
        name: name.partition(".")[0] for name in names if not name.lower().endswith((".feedback.md", "draft.json"))
    }
    return {folder / "attempts" / name: stem in graded for name, stem in stems.items() if not _AUDIO.search(stem)}


def _plain(title: str) -> str:
    """Without its number, case and punctuation."""
    return " ".join(re.findall(r"\w+", re.sub(r"^\s*\d{1,3}\s*[—–.:-]", "", title.lower())))


def note_of(topic: Path, unit: Unit, others: list[Unit]) -> str | None:
    """Its heading. Notes are renumbered on every save, so the heading is trusted before the number."""
    headings = {}
    for path in sorted(topic.glob("notes/*.md")):
        titles = (line.strip("# ") for _, line in TypedFile.read(path).lines() if re.match("#(?!#)", line))
        headings[path.name] = next(titles, path.stem)
    taken = {_plain(other.title) for other in others if other.number != unit.number}
    by_title = [title for title in headings.values() if _plain(title) == _plain(unit.title)]
    by_number = [title for name, title in headings.items() if _is_numbered(name, unit) and _plain(title) not in taken]
    return next(iter(by_title + by_number), None)


def _is_numbered(name: str, unit: Unit) -> bool:
    return bool(re.match(rf"0*{unit.number}(?!\d)", name))


def checklist(topic: Path, unit: Unit, others: list[Unit], cards: list[Card]) -> list[Item]:
    headings = {_plain(note_of(topic, unit, others) or ""), _plain(unit.title)} - {""}
    own = [card for card in cards if _plain(card.note) in headings]
    due = sum(card.due for card in own)
    detail = f"{len(own)}, {due} due" if due else str(len(own))
    first = Item("cards", True, detail, CARDS_TAB * bool(due)) if own else Item("cards", False, action="slp-cards")
    return [first, _exercise(topic, unit), _exam(topic, unit)]


def _exercise(topic: Path, unit: Unit) -> Item:
    def is_for_unit(prompt: Path) -> bool:
        named = (found for _, line in TypedFile.read(prompt).lines() if (found := _FOR_UNIT.search(line)))
        return any(int(found[1]) == unit.number for found in named)

    folders = [prompt.parent for prompt in topic.glob("exercises/*/prompt.md") if is_for_unit(prompt)]
    graded = [has_feedback for folder in folders for has_feedback in attempts_in(folder).values()]
    if not graded:
        return Item("exercise", False, action="submit it" if folders else "slp-exercises")
    return Item("exercise", True) if any(graded) else Item("exercise", True, "no feedback", "slp-grade")


def _exam(topic: Path, unit: Unit) -> Item:
    folders = [folder for folder in topic.glob("exams/*/") if _is_numbered(folder.name, unit)]
    graded = [has_feedback for folder in folders for has_feedback in attempts_in(folder).values()]
    if any(graded):
        return Item("exam", True)
    return Item("exam", False, action="slp-grade" if graded else "open it in the app" if folders else "slp-exam")
