"""The breadcrumb: the phase, its takt, and five measures of waste."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Literal

from msgspec import Struct

from slated.base.sittings import Cover
from slated.base.trunks import USUAL_TRUNKS
from slated.events import PlanApproved, PlanMode, Prompt, Question, Todos, stage_number
from slated.prose.verdicts import verdicts_in
from slated.rules.acts import Act, EditAct, GitAct, position_of
from slated.rules.checks import Check
from slated.rules.reports.gates import gate_in, iteration_of
from slated.rules.reports.words import Phase
from slated.rules.story import Story
from slated.text import shown

Light = Literal["G", "Y", "R"]
Overrun = Literal["none", "warning", "stop"]

SAME_FAILURE, ANY_FAILURES, REWORK = 3, 5, 3
_JIDOKA_NEXT = "Reply with A (different approach), B (skip), C (pause), or D (abort)"
_LEADS = {"permission": "Allow or deny", "question": "Answer", "plan": "Approve the plan", "error": "Retry after"}
_BUSY_WITH = {"DIVERGE": "Exploring...", "CONVERGE": "Planning...", "DEFINE": "Preparing the first edit..."}


class Trail(Struct, frozen=True):
    """All of a breadcrumb that takes a pass over the session. It does not depend on the time or on who asks."""

    feature: str
    phase: Phase
    passed: tuple[Phase, ...]  # the phases that are over
    began: float  # the loop, the phase or the commit that is timed
    loop: int  # within the phase
    verdicts: Mapping[int, str]
    progress: tuple[int, int] | None  # items done, and in all
    item: str  # the todo that is next
    commits: int
    gate: str | None  # the decision that the closing reply asks for
    iteration: str | None
    waits: Cover
    inferred: bool  # its counts come from the wording of replies
    loops: int
    rework: int
    red: int
    escalations: int


class Crumb(Struct, frozen=True):
    trail: Trail
    light: Light
    next: str
    jidoka: bool
    overrun: Overrun
    takt: int  # minutes, as are `duration` and `waiting`
    duration: int
    waiting: int


@dataclass(slots=True)
class _Position:
    phase: Phase = "DIVERGE"
    began: float = 0
    loop: int = 0
    planned: bool = False
    verdicts: dict[int, str] = field(default_factory=dict)
    items: int = 0  # of the list that is being judged
    digs: Counter[int] = field(default_factory=Counter)

    def enter(self, phase: Phase, at: float) -> None:
        if self.phase not in (phase, "AGENT"):
            self.phase, self.began, self.loop, self.verdicts = phase, at, 1, {}

    def take(self, act: Act) -> None:
        event = act.event
        if isinstance(act, EditAct):
            self.enter("AGENT", event.at)
        elif isinstance(act, GitAct):
            self.began = act.event.ended if self.phase == "AGENT" else self.began
        elif isinstance(event, Prompt):
            self.loop += 1
            self.began = event.at if self.phase == "DIVERGE" else self.began
            self.items = self.items if self.verdicts else event.items_offered
            self.verdicts |= (given := dict(verdicts_in(event.text)))
            self.digs.update(number for number, word in given.items() if word == "DIG")
        elif isinstance(event, PlanMode):
            if event.on or self.phase == "CONVERGE":
                self.enter("CONVERGE" if event.on else "DIVERGE", event.at)
        elif isinstance(event, PlanApproved) or (isinstance(event, Todos) and self.phase != "CONVERGE"):
            self.planned |= isinstance(event, PlanApproved)
            self.enter("DEFINE", event.at)

    def passed(self) -> tuple[Phase, ...]:
        if self.phase == "DEFINE" and self.planned:
            return ("DIVERGE", "CONVERGE")
        return () if self.phase == "DIVERGE" else ("DIVERGE",)


def trail_of(story: Story) -> Trail:
    acts, position = story.acts, _Position(began=story.conversation.log.started)
    for act in sorted([*acts.prompts, *acts.modes, *acts.plans, *story.edits, *story.commits], key=position_of):
        position.take(act)
    tasks = [task for task in story.tasks if not task.dropped and not task.left_off]
    todos = [task.todo for task in tasks if stage_number(task.todo) is None]
    left = [todo for todo in todos if todo.status != "completed"]
    progress = (len(todos) - len(left), len(todos)) if todos else None
    judged = bool(position.verdicts) and position.phase != "AGENT"
    if judged:
        progress = (list(position.verdicts.values()).count("OK"), max(position.items, *position.verdicts))
    return Trail(
        feature=_feature(story),
        phase=position.phase,
        passed=position.passed(),
        began=position.began,
        loop=position.loop,
        verdicts=position.verdicts,
        progress=progress,
        item=min(left, key=lambda todo: todo.status != "in_progress").text if left else "",
        commits=len(story.commits),
        gate=gate_in(story.closing_reply, before_edits=position.phase != "AGENT"),
        iteration=iteration_of(story),
        waits=Cover(story.waits()),
        inferred=judged or bool(position.digs),
        loops=len(acts.prompts),
        rework=sum(count >= REWORK for count in position.digs.values()),
        red=sum(check.result == "failed" for check in story.checks.all),
        escalations=_escalations(story.checks.all),
    )


def crumb_of(story: Story, trail: Trail, limits: Mapping[str, Sequence[float]], now: float) -> Crumb:
    """The breadcrumb at one time. Its cost does not grow with the session."""
    status = story.situation.status
    end = story.conversation.last_active if status.name == "ended" else now
    for_person = status.name != "working" and not status.waits and not story.asked_by_itself
    # An `/exit` days after its last turn is a record too.
    since = story.conversation.log.turn.at if status.outcome == "completed" else status.since
    waits_from = min(since, end) if for_person and since else end

    def waited(since: float) -> float:
        return trail.waits.length(since, waits_from) + max(0, end - max(since, waits_from))

    began, started = trail.began or end, story.conversation.log.started or end
    takt = max(0, end - began - waited(began)) / 60
    _, warning, stop = limits["commit" if trail.phase == "AGENT" else trail.phase.lower()]
    jidoka = _must_stop(story.checks.standing)
    return Crumb(
        trail=trail,
        light="R" if jidoka or takt > stop else "Y" if for_person or status.waits or takt > warning else "G",
        next=_JIDOKA_NEXT if jidoka else _next(story, trail, for_person),
        jidoka=jidoka,
        overrun="stop" if takt > stop else "warning" if takt > warning else "none",
        takt=int(takt),
        duration=int(max(0, end - started) / 60),
        waiting=int(waited(started) / 60),
    )


def _must_stop(standing: Sequence[Check]) -> bool:
    if len(standing) < SAME_FAILURE or len(standing) >= ANY_FAILURES:
        return len(standing) >= ANY_FAILURES
    return max(Counter((check.tool, check.trouble) for check in standing).values()) >= SAME_FAILURE


def _escalations(checks: Sequence[Check]) -> int:
    """How often the failures that stood came to call for a stop."""
    count = 0
    standing: list[tuple[float, int]] = []  # a heap: when each was cleared, and its index
    for index, check in enumerate(checks):
        if check.result == "failed":
            while standing and standing[0][0] <= check.position:
                heappop(standing)
            before = [checks[earlier] for _, earlier in standing[:ANY_FAILURES]]
            count += _must_stop([*before, check]) and not _must_stop(before)
            heappush(standing, (math.inf if check.cleared is None else check.cleared, index))
    return count


def _feature(story: Story) -> str:
    branch = story.branch if story.branch not in (*USUAL_TRUNKS, story.git.landing.branch) else None
    name = re.sub(r"^(?:feature|feat|fix|chore|docs)/", "", branch or "") or story.conversation.title
    return name or (story.goal.text if story.goal else "") or "session"


def _next(story: Story, trail: Trail, for_person: bool) -> str:
    status, progress = story.situation.status, trail.progress
    if trail.gate and for_person and (status.closing or not status.needs):
        return trail.gate
    if status.needs and not story.asked_by_itself and not (status.closing and trail.verdicts):
        if isinstance(status.event, Question) and status.event.options:
            return f"Choose option: {shown(' / '.join(status.event.options))}"
        return f"{_LEADS[status.needs]}: {shown(status.line, 120)}"
    if trail.verdicts and trail.phase == "DIVERGE":
        numbers = range(1, progress[1] + 1) if progress else ()
        unjudged = [number for number in numbers if number > max(trail.verdicts)]
        digs = [number for number, word in sorted(trail.verdicts.items()) if word == "DIG"]
        if open_items := [f"#{number}" for number in (*digs, *unjudged)]:
            return f"Provide OK/KO/DIG for: {', '.join(open_items)}"
        if progress and progress[0]:
            return 'All validated. Say "converge" to proceed.'
        return "Nothing is validated. Rethink the problem."
    if for_person:
        return "Resume the session, or leave it" if status.name == "ended" else "Review the result, and reply"
    if trail.iteration:
        return f"Iteration {trail.iteration}..."
    if trail.phase != "AGENT":
        return _BUSY_WITH[trail.phase]
    if progress and trail.item:
        return f"Commit {progress[0] + 1}/{progress[1]} in progress: {shown(trail.item, 80)}..."
    return f"Commit {trail.commits + 1} in progress..."
