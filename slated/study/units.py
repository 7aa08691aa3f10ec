"""Attempts, and the checklist at the end of a unit: cards, exercise, exam."""

import re
from dataclasses import dataclass
from pathlib import Path

from slated.study.cards import Card
from slated.study.page import Page
from slated.study.progress import Unit
from slated.study.topics import is_litter
from slated.study.typed import TypedFile, word

CARDS_TAB = "3 cards tab"
_AUDIO = re.compile(r"-p\d+$")
_MARKUP = re.compile(r"</?(?:b|i|u|em|strong|code|span)>|&nbsp;|[*_`]")
_FOR_UNIT = re.compile(r"\bunit[*_\s]*:[*_\s]*(\d{1,3})\b(?!\.\d)", re.I)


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
    stems = {name: _stems(name) for name in names if not name.lower().endswith((".feedback.md", "draft.json"))}
    return {
        folder / "attempts" / name: not graded.isdisjoint(own)
        for name, own in stems.items()
        if not _AUDIO.search(own[-1])
    }


def _stems(name: str) -> list[str]:
    """The name, and what is left as each extension goes. The minutes of `T10.30` are none."""
    stem, _, extension = name.rpartition(".")
    return [name, *_stems(stem)] if stem and re.match(r"\d?[^\W\d]", extension) else [name]


def _plain(title: str) -> str:
    """Without its number, case, markup and punctuation."""
    text = _MARKUP.sub(" ", word(title))
    return " ".join(re.findall(r"\w+", re.sub(r"^\s*\d{1,3}\s*[—–.:-]", "", text)))


def note_of(topic: Path, unit: Unit, others: list[Unit]) -> str | None:
    """Its heading. Notes are renumbered on every save, so the heading is trusted before the number."""
    headings = {}
    for path in sorted(path for path in topic.glob("notes/*.md") if not is_litter(path.name)):
        page = Page(TypedFile.read(path))
        titles = (heading.text for heading in page.headings if heading.depth == 1)
        tight = (line[1:] for _, line in page.lines if re.fullmatch(r"#[^#]+", line))  # or a tag, so it comes second
        headings[path.name] = next(titles, None) or next(tight, path.stem)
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
        named = (
            found for _, line in Page(TypedFile.read(prompt)).uncommented.lines() if (found := _FOR_UNIT.search(line))
        )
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
