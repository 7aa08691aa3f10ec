"""The writes that the learner asks for. Each holds the topic's lock, and changes nothing when it is made again."""

from datetime import datetime
from pathlib import Path

from slated.study import cards
from slated.study.journal import KINDS, Journal, Validation
from slated.study.progress import Progress, Unit
from slated.study.topics import locked
from slated.study.typed import StudyError
from slated.study.units import Item, checklist, note_of


def log_activity(topic: Path, kind: str, detail: str, now: float) -> str:
    """Gives the open session's id."""
    if kind.lower() not in KINDS:
        raise StudyError(f"no activity {kind!r}; choose from {', '.join(KINDS)}")
    with locked(topic):
        session = (journal := Journal(topic, now)).log_activity(kind.lower(), " ".join(detail.split()))
        journal.save()
    return session.id


def end_session(topic: Path, note: str, now: float) -> Validation | None:
    with locked(topic):
        ended = (journal := Journal(topic, now)).end(" ".join(note.split()))
        journal.save()
    return ended


def finish_unit(topic: Path, words: str, following: str | None, now: float) -> tuple[Unit, Unit | None, list[Item]]:
    """Gives the unit, the one that is now current, and its checklist."""
    with locked(topic):
        progress, when = Progress(topic), datetime.fromtimestamp(now)
        unit, next_unit = progress.resolve(words), progress.resolve(following) if following else None
        others = [*progress.finished, *progress.up_next]
        items = checklist(topic, unit, others, cards.cards_of(topic, when))
        progress.finish(unit, has_note=note_of(topic, unit, others) is not None, today=when.date(), following=next_unit)
    return unit, progress.current, items


def unflag_card(topic: Path, card_id: str, now: float) -> bool:
    with locked(topic):
        journal = Journal(topic, now)
        if changed := cards.unflag(topic, card_id):
            journal.log_activity("teaching", card_id)
            journal.save()
    return changed
