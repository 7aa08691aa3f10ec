"""What a person reads of one session in full, read again from its transcript."""

import json
import re

from msgspec import Struct

from slated.agents.source import Source
from slated.engine.snapshot import Snapshot
from slated.events import Call, Command, Edit, PlanProposal, Question, Turn
from slated.rules.calls import describe
from slated.rules.checks import Check
from slated.rules.status import OR
from slated.shell.summaries import clean

_MOST_FAILURES = 5
_FAILED_TEST = re.compile(
    r"^(?:(?:FAILED|ERROR) (\S+\.py(?:::[^\s\[]+(?:\[[^\]\n]{0,200}\])?)?)"  # pytest
    r"|(?:FAIL|ERROR): (\w+ \([\w.]+\))"  # unittest
    r"| {0,16}--- FAIL: (\S+)"  # go
    r"|test (\S+) \.\.\. FAILED"  # cargo
    r"| {2}● (?!Console$)(.+)| FAIL {2}(\S+ > .+)"  # jest, vitest
    r"| {0,16}not ok \d+ - (?!.*# TODO)(.+)"  # TAP
    r"|rspec (\S+:\d+ # .+))",
    re.M,
)


class FailureText(Struct, frozen=True):
    label: str
    tests: list[str]
    output: str


class WholeTexts(Struct, frozen=True):
    reply: str | None
    request: str | None
    options: list[str]
    failures: list[FailureText]


def subjects_of(snapshot: Snapshot) -> tuple[Turn | None, tuple[Call, ...], list[Check]]:
    """The last reply, the calls that may wait for the person, and the latest failure of each check that stands."""
    story = snapshot.story
    status, turn = story.situation.status, story.conversation.log.turn
    latest = {(check.label, check.folder, check.targets): check for check in story.settled.checks.standing}
    return turn if turn.text else None, status.asked, list(latest.values())[-_MOST_FAILURES:]


def whole_texts(source: Source, turn: Turn | None, asking: tuple[Call, ...], failed: list[Check]) -> WholeTexts:
    requests = [_request(source, call) for call in asking]
    request = f"\n{OR.strip()}\n\n".join(text for text, _ in requests) or None
    options = [option for _, own in requests for option in own]
    reply = (source.text_of(turn) or turn.text) if turn else None
    return WholeTexts(reply, request, options, [_failure(source, check) for check in failed])


def _request(source: Source, call: Call) -> tuple[str, list[str]]:
    whole = source.text_of(call) if isinstance(call, Command | Edit | Question | PlanProposal) else None
    if not whole:
        options = list(call.options) if isinstance(call, Question) else []
        return f"{describe(call)}\n… there may be more: see the agent's own dialog", options
    if isinstance(call, Question):
        return _questions(json.loads(whole))
    if isinstance(call, Edit):
        return "".join(f"edit {change.path}\n" for change in call.changes) + whole, []
    return whole.removeprefix("$ ") if isinstance(call, Command) else whole, []


def _questions(dialog: list[tuple[str, list[str]]]) -> tuple[str, list[str]]:
    """Where there are several, each option has its question's number."""
    questions, options = [], []
    for number, (question, own) in enumerate(dialog, 1):
        prefix = f"Q{number}: " if len(dialog) > 1 else ""
        questions.append(prefix + question)
        options += [prefix + option for option in own]
    return "\n".join(questions), options


def _failure(source: Source, check: Check) -> FailureText:
    output = clean((source.text_of(check.event) or "").removeprefix(f"$ {check.event.text}\n"))
    names = ("".join(groups) for groups in _FAILED_TEST.findall(output))
    return FailureText(check.label, list(dict.fromkeys(names)), output)
