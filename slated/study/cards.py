"""Flashcards: which are due, and which the learner is unsure of."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from slated.study.typed import UNSET, Json, StudyError, TypedFile, save_together, tidy, truth, whole_number, word

INTERVALS = (1, 3, 5, 10, 20, 40)  # days
_CARDS = "cards/cards.json"
_FLAGGED = re.compile(r'"flagged"\s*:\s*')


@dataclass(frozen=True, slots=True)
class Card:
    id: str
    front: str
    note: str  # the heading of the note that it comes from
    flagged: bool
    due: bool


def intervals_of(root: Path) -> tuple[Sequence[int], str | None]:
    """The days between reviews, and why the workspace's own are not used."""
    file = TypedFile.read(root / "settings.json")
    cards = file.json({}).get("cards")
    steps = cards.get("intervals") if isinstance(cards, dict) else None
    days = [whole_number(step) or 0 for step in steps] if isinstance(steps, list) else []
    if 1 <= len(days) <= 20 and all(1 <= day <= 3650 for day in days):
        return days, None
    if steps is not None:
        key, rule = "intervals", "a list of 1 to 20 whole numbers of days, each from 1 to 3650"
    elif cards not in UNSET and not isinstance(cards, dict):
        key, rule = "cards", 'an object such as {"intervals": [1, 3, 5]}'
    else:
        return INTERVALS, None
    return INTERVALS, f'settings.json: line {file.line_of(key)}: "{key}" must be {rule}, so {[*INTERVALS]} is used'


def _is_flagged(card: Json) -> bool:
    """Words such as "unclear" flag it too."""
    return bool(card.get("flagged")) and truth(card["flagged"]) is not False


def cards_of(topic: Path, now: datetime) -> list[Card]:
    file, reviews = TypedFile.read(topic / _CARDS), TypedFile.read(topic / "cards/reviews.jsonl")
    recalls = []
    for number, review in reviews.records():
        key, recall = str(review.get("id")).strip(), word(review.get("recall"))
        if recall not in ("good", "again"):
            raise reviews.broken(number, '"recall" must be good or again')
        recalls.append((reviews.time_of(number, review), number, key, recall))
    streaks: dict[str, tuple[int, datetime]] = {}  # how many `good` since the last `again`, and when the last
    for at, _, key, recall in sorted(recalls):  # a merge of two machines' files leaves them out of order
        streaks[key] = (streaks.get(key, (0, now))[0] + 1 if recall == "good" else 0, at)
    cards, entries = [], file.json([])
    steps = intervals_of(topic.parents[1])[0] if entries else INTERVALS
    for ordinal, card in enumerate(entries, 1):
        if not isinstance(card, dict) or not isinstance(card.get("id"), str | int):
            raise file.broken(_spans(file)[ordinal - 1][2], f'card {ordinal} has no "id"')
        streak, last = streaks.get(str(card["id"]).strip(), (0, now))
        due = streak <= len(steps) and (not streak or now >= last + timedelta(steps[streak - 1]))
        note = re.split("›| > ", tidy(str(card.get("note") or "")))[0].strip()
        cards.append(Card(str(card["id"]), str(card.get("front") or ""), note, _is_flagged(card), due))
    return cards


def _spans(file: TypedFile) -> list[tuple[int, int, int]]:
    """Where each card starts and ends in the text, and its line."""
    text, spans = "".join(file.raw), list[tuple[int, int, int]]()
    end = text.index("[")
    for _ in file.json([]):
        start = len(text) - len(text[end + (not spans) :].lstrip(" \t\r\n,"))
        end = json.JSONDecoder().raw_decode(text, start)[1]
        spans.append((start, end, text.count("\n", 0, start) + 1))
    return spans


def unflag(topic: Path, card_id: str) -> bool:
    """Change that one value, and no other byte. False if it was not flagged."""
    file = TypedFile.read(topic / _CARDS)
    cards, text = file.json([]), "".join(file.raw)
    ids = [str(card.get("id")).strip() if isinstance(card, dict) else None for card in cards]
    named = [index for index, one in enumerate(ids) if one == card_id.strip()]
    if not named:
        raise StudyError(f"no card {card_id!r} in {file.path}")
    if not (flagged := [index for index in named if _is_flagged(cards[index])]):
        return False
    start, end, line = _spans(file)[flagged[0]]
    cards[flagged[0]]["flagged"] = False
    for match in _FLAGGED.finditer(text, start, end):
        _, value_end = json.JSONDecoder().raw_decode(text, match.end())
        if json.loads(changed := f"{text[: match.end()]}false{text[value_end:]}") == cards:
            save_together([file.holding(changed)])
            return True
    raise file.broken(line, f"card {card_id!r} is flagged in a way that cannot be changed safely")
