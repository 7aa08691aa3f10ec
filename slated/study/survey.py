"""What a topic has waiting, read from its files."""

from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from slated.study.cards import Card, cards_of, intervals_of
from slated.study.journal import Journal, Validation
from slated.study.progress import Progress
from slated.study.topics import locked
from slated.study.typed import UNSET, StudyError, TypedFile, tidy, truth, whole_number
from slated.study.units import Item, attempts_in, checklist

QUIZ_DAYS, QUIZ_UNITS = 30, 2
_LAST = 1000  # where a topic with no order sorts


@dataclass(slots=True)
class Survey:
    slug: str
    title: str
    order: int = _LAST
    problem: str | None = None  # with one, nothing else is known
    validated: list[Validation] = field(default_factory=list)
    open_session: str | None = None
    current_unit: str | None = None
    pending_attempts: list[str] = field(default_factory=list)
    unsat_exams: list[str] = field(default_factory=list)
    due_cards: int = 0
    unsure_cards: list[Card] = field(default_factory=list)
    unfinished: dict[str, list[Item]] = field(default_factory=dict)  # by finished unit
    quiz_due: str | None = None
    missing_fields: list[str] = field(default_factory=list)
    missing_teacher: bool = False
    ignored: list[str] = field(default_factory=list)  # values that mean nothing


def survey_of(topic: Path, now: float, *, apply: bool) -> Survey:
    """Nothing is written unless every file of the topic could be read."""
    try:
        with locked(topic):
            journal, found = Journal(topic, now), _survey(topic, datetime.fromtimestamp(now))
            found.validated, found.open_session = journal.validate(), journal.open.id if journal.open else None
            if apply:
                journal.save()
            return found
    except (StudyError, OSError) as error:
        return Survey(topic.name, topic.name, problem=str(error))


def _survey(topic: Path, now: datetime) -> Survey:
    file = TypedFile.read(topic / "topic.json")
    about, progress, cards = file.json({}), Progress(topic), cards_of(topic, now)
    order, ignored = whole_number(about.get("order")), []
    if order is None and about.get("order") not in UNSET:
        ignored.append(f'topic.json: line {file.line_of("order")}: "order" is no whole number, so it comes last')
    if cards and (unused := intervals_of(topic.parents[1])[1]):
        ignored.append(unused)
    for name in ("status.md", "log.md"):
        if (topic / name).exists() and not (topic / "progress" / name).exists():
            ignored.append(f"{name} is not read where it lies: it belongs in progress/")
    exams, exercises = sorted(topic.glob("exams/*/")), sorted(topic.glob("exercises/*/"))
    attempts = {path: graded for folder in exams + exercises for path, graded in attempts_in(folder).items()}
    units = [*progress.finished, *filter(None, [progress.current]), *progress.up_next]
    lists = {str(unit): checklist(topic, unit, units, cards) for unit in progress.finished}
    has_teacher = (topic.parents[1] / f"agent/agents/teacher-{topic.name}.md").exists()
    return Survey(
        slug=topic.name,
        title=tidy(str(about.get("title") or "")) or topic.name,
        order=_LAST if order is None else order,
        current_unit=str(progress.current) if progress.current else None,
        pending_attempts=[path.relative_to(topic).as_posix() for path, graded in attempts.items() if not graded],
        unsat_exams=[exam.name for exam in exams if (exam / "exam.json").exists() and not attempts_in(exam)],
        due_cards=sum(card.due for card in cards),
        unsure_cards=[card for card in cards if card.flagged],
        unfinished={unit: items for unit, items in lists.items() if not all(item.done for item in items)},
        quiz_due=_quiz_due(progress, now.date()),
        missing_fields=[name for name in ("goals", "reason") if _is_empty(about.get(name))],
        missing_teacher=not has_teacher and truth(about.get("teacher")) is not False,
        ignored=ignored,
    )


def _is_empty(value: object) -> bool:
    return all(map(_is_empty, value)) if isinstance(value, list) else not str(value or "").strip()


def _quiz_due(progress: Progress, today: date) -> str | None:
    last = progress.last_quiz
    if last and (days := (today - last).days) >= QUIZ_DAYS:
        return f"last one {days} days ago"
    since = sum(last is None or day > last for day in progress.finished.values())
    return (
        f"{since} units finished {'since the last one' if last else 'and none taken'}" if since >= QUIZ_UNITS else None
    )
