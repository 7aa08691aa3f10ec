"""A survey in words, and the choices that follow from it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from slated.study.journal import Validation
from slated.study.survey import Survey
from slated.study.units import CARDS_TAB, Item
from slated.text import counted

_APP = "http://localhost:8321/app/views"


@dataclass(frozen=True, slots=True)
class Choice:
    option: str
    hands_off_to: str
    topics: list[str]  # where something waits for it


def choices(surveys: list[Survey]) -> list[Choice]:
    """Those that something waits for come first. The three that need something to work on show only then."""

    def wanting(action: str) -> list[str]:
        firsts = {
            one.slug: [next(i for i in items if not i.done) for items in one.unfinished.values()] for one in surveys
        }
        return [slug for slug, items in firsts.items() if any(item.action == action for item in items)]

    unsat = [(one.slug, exam) for one in surveys for exam in one.unsat_exams]
    exam = f"{_APP}/exam.html?{urlencode({'topic': unsat[0][0], 'exam': unsat[0][1]})}" if unsat else "slp-exam"
    conditional = [
        Choice("Grade a pending attempt", "slp-grade", [one.slug for one in surveys if one.pending_attempts]),
        Choice("Study my cards", f"the {CARDS_TAB}, {_APP}/cards.html", [one.slug for one in surveys if one.due_cards]),
        Choice("Go over my unsure cards", "slp-teach", [one.slug for one in surveys if one.unsure_cards]),
    ]
    always = [
        Choice("Read on my own", "nothing: the app records it", []),
        Choice("Summarize material", "slp-summarize", []),
        Choice("Get taught something", "slp-teach", []),
        Choice("Make flashcards from my notes", "slp-cards", wanting("slp-cards")),
        Choice("Do an applied exercise", "slp-exercises", wanting("slp-exercises")),
        Choice("Sit an exam", exam, [unsat[0][0]] if unsat else wanting("slp-exam")),
        Choice("Check my level", "slp-quiz", [one.slug for one in surveys if one.quiz_due]),
        Choice("Leave it", "nothing", []),
    ]
    return sorted([*(choice for choice in conditional if choice.topics), *always], key=lambda choice: not choice.topics)


def checklist_lines(unit: str, items: list[Item]) -> list[str]:
    first = next((item for item in items if not item.done), None)
    return [unit] + [
        f"- [{'x' if item.done else ' '}] {item.name}"
        + (f": {item.detail}" if item.detail else "")
        + (f" → {item.action}" if item.action else "")
        + "  ← next" * (item is first)
        for item in items
    ]


def wiki_line(sessions: list[Validation]) -> list[str]:
    notes = sorted({note for one in sessions for note in one.changed_notes})
    return [f"for the wiki: {', '.join(notes) or 'reading, with no note changed'}"] * any(
        one.feeds_wiki for one in sessions
    )


def _sessions_line(sessions: list[Validation], applied: bool) -> str:
    def words(one: Validation) -> str:
        story = f"{one.minutes} min of {' and '.join(one.kinds) or 'study'} on {one.start[:10]}"
        return f"{story}: {one.note}." if one.discrepancies else f"{story}."

    if not applied:
        return " ".join([*map(words, sessions), "Not recorded yet: use --apply."])
    return " ".join([*map(words, sessions), "Fixed." if any(one.discrepancies for one in sessions) else "Checked."])


def _topic_lines(one: Survey, applied: bool) -> list[str]:
    lines = [f"broken, so left as it is: {one.problem}"] if one.problem else []
    lines += [_sessions_line(one.validated, applied), *wiki_line(one.validated)] if one.validated else []
    lines += [f"session {one.open_session} is still open"] if one.open_session else []
    lines += [f"current unit: {one.current_unit}"] if one.current_unit else []
    lines += [f"pending attempt: {path} → slp-grade" for path in one.pending_attempts]
    lines += [f"{counted(one.due_cards, 'card')} due → {CARDS_TAB}"] if one.due_cards else []
    lines += [f"unsure card {card.id}: {card.front}" for card in one.unsure_cards]
    lines += [line for unit, items in one.unfinished.items() for line in checklist_lines(unit, items)]
    lines += [f"quiz: {one.quiz_due} → slp-quiz"] if one.quiz_due else []
    lines += [f"topic.json has no {' or '.join(one.missing_fields)}"] if one.missing_fields else []
    lines += ["no teacher persona → slp-init"] if one.missing_teacher else []
    return lines + one.ignored


def report(surveys: list[Survey], *, applied: bool) -> list[str]:
    lines = []
    for one in surveys:
        if body := _topic_lines(one, applied):
            lines += [one.title, *(f"  {line}" for line in body), ""]
    lines = lines or ["Nothing is waiting." if surveys else "There are no topics yet.", ""]
    options = [
        f"  {one.option} → {one.hands_off_to}" + (f" ({', '.join(one.topics)})" if one.topics else "")
        for one in choices(surveys)
    ]
    return [*lines, "What next?", *options]
