"""The breadcrumb: the phase, its takt, and five measures of waste."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from slated.base.sittings import clipped, length
from slated.events import PlanApproved, PlanMode, Prompt, Question, Todos, stage_number
from slated.rules.acts import Act, EditAct, GitAct
from slated.rules.checks import Check
from slated.rules.reports.verdicts import verdicts_in
from slated.rules.story import Story
from slated.rules.todos import tasks_of
from slated.text import shown

Phase = Literal["DIVERGE", "CONVERGE", "DEFINE", "AGENT"]

SAME_FAILURE, ANY_FAILURES, REWORK = 3, 5, 3
_CELLS = 10
_TRUNKS = ("main", "master", "trunk", "develop")
_JIDOKA_NEXT = "Reply with A (different approach), B (skip), C (pause), or D (abort)"


@dataclass(frozen=True, slots=True)
class Crumb:
    light: Literal["G", "Y", "R"]
    phase: Phase
    header: str
    footer: str
    takt: int  # minutes, as are `duration` and `waiting`
    jidoka: bool
    inferred: bool  # its counts come from the wording of replies
    duration: int
    loops: int
    waiting: int
    rework: int
    red: int
    escalations: int


@dataclass(slots=True)
class _Position:
    phase: Phase = "DIVERGE"
    began: float = 0  # the loop, the phase or the commit that is timed
    loop: int = 0
    planned: bool = False
    verdicts: dict[int, str] = field(default_factory=dict)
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
            self.verdicts |= (given := dict(verdicts_in(event.text)))
            self.digs.update(number for number, word in given.items() if word == "DIG")
        elif isinstance(event, PlanMode):
            if event.on or self.phase == "CONVERGE":
                self.enter("CONVERGE" if event.on else "DIVERGE", event.at)
        elif isinstance(event, PlanApproved) or (isinstance(event, Todos) and self.phase != "CONVERGE"):
            self.planned |= isinstance(event, PlanApproved)
            self.enter("DEFINE", event.at)


def crumb_of(story: Story, limits: Mapping[str, Sequence[float]], now: float) -> Crumb:
    acts, status, position = story.acts, story.situation.status, _Position(began=story.conversation.log.started)
    for act in sorted(
        [*acts.prompts, *acts.modes, *acts.plans, *story.edits, *story.commits], key=lambda act: act.position
    ):
        position.take(act)
    end = story.conversation.last_active if status.name == "ended" else now
    for_person = status.name != "working" and not status.waits and not story.asked_by_itself
    waits = [*story.waits(), *([(status.since, end)] if for_person and status.since else [])]
    began, started = position.began or end, story.conversation.log.started or end
    takt = max(0, end - began - length(clipped(waits, began, end))) / 60
    _, warning, stop = limits["commit" if position.phase == "AGENT" else position.phase.lower()]
    jidoka = _must_stop(story.checks.standing)
    light: Literal["G", "Y", "R"] = (
        "R" if jidoka or takt > stop else "Y" if for_person or status.waits or takt > warning else "G"
    )
    todos = [
        task.todo
        for task in tasks_of(acts)
        if not task.dropped and not task.left_off and stage_number(task.todo) is None
    ]
    progress = (sum(todo.status == "completed" for todo in todos), len(todos)) if todos else None
    judged = bool(position.verdicts) and position.phase != "AGENT"
    if judged:
        progress = (list(position.verdicts.values()).count("OK"), max(position.verdicts))
    clock = f"{int(takt)}m" + ("!!" if takt > stop else "!" if takt > warning else "")
    fields = [position.phase, "JIDOKA STOP"] if jidoka else [*_phase_fields(position, progress), clock]
    item = next(
        (
            todo.text
            for todo in sorted(todos, key=lambda todo: todo.status != "in_progress")
            if todo.status != "completed"
        ),
        "",
    )
    return Crumb(
        light=light,
        phase=position.phase,
        header=" | ".join([light, _feature(story), *fields]),
        footer=_JIDOKA_NEXT if jidoka else _footer(story, position, progress, item, for_person),
        takt=int(takt),
        jidoka=jidoka,
        inferred=judged or bool(position.digs),
        duration=int(max(0, end - started) / 60),
        loops=len(acts.prompts),
        waiting=int(length(clipped(waits, started, end)) / 60),
        rework=sum(count >= REWORK for count in position.digs.values()),
        red=sum(check.result == "failed" for check in story.checks.all),
        escalations=_escalations(story.checks.all),
    )


def _must_stop(standing: Sequence[Check]) -> bool:
    if len(standing) < SAME_FAILURE or len(standing) >= ANY_FAILURES:
        return len(standing) >= ANY_FAILURES
    return max(Counter((check.tool, check.trouble) for check in standing).values()) >= SAME_FAILURE


def _escalations(checks: Sequence[Check]) -> int:
    """How often it came to a stop."""
    count, standing = 0, list[Check]()
    for check in (check for check in checks if check.result == "failed"):
        standing = [old for old in standing if old.cleared is None or old.cleared > check.position]
        count += _must_stop([*standing, check]) and not _must_stop(standing)
        standing.append(check)
    return count


def _feature(story: Story) -> str:
    branch = story.branch if story.branch not in (*_TRUNKS, story.git.landing.branch) else None
    name = re.sub(r"^(?:feature|feat|fix|chore|docs)/", "", branch or "") or story.conversation.title
    return shown((name or (story.goal.text if story.goal else "") or "session").replace("|", "/"), 32)


def _phase_fields(position: _Position, progress: tuple[int, int] | None) -> list[str]:
    if position.phase == "AGENT":
        return ["AGENT", *([f"C{min(progress[0] + 1, progress[1])}/{progress[1]}"] if progress else [])]
    passed = ["DIVERGE OK"] * (position.phase != "DIVERGE") + ["CONVERGE OK"] * (
        position.phase == "DEFINE" and position.planned
    )
    if progress is None:
        return [*passed, position.phase, f"L{max(1, position.loop)}"]
    bar = ("#" * (_CELLS * progress[0] // progress[1])).ljust(_CELLS, ".")
    return [*passed, f"{position.phase} {bar}", f"L{position.loop}", f"{progress[0]}/{progress[1]}"]


def _footer(story: Story, position: _Position, progress: tuple[int, int] | None, item: str, for_person: bool) -> str:
    status = story.situation.status
    if status.needs and not story.asked_by_itself and not (status.closing and position.verdicts):
        if isinstance(status.event, Question) and status.event.options:
            return f"Choose option: {shown(' / '.join(status.event.options))}"
        lead = {"permission": "Allow or deny", "question": "Answer", "plan": "Approve the plan", "error": "Retry after"}
        return f"{lead[status.needs]}: {shown(status.text, 120)}"
    if position.verdicts and position.phase == "DIVERGE":
        if open_items := [f"#{number}" for number, word in sorted(position.verdicts.items()) if word == "DIG"]:
            return f"Provide OK/KO/DIG for: {', '.join(open_items)}"
        return (
            'All validated. Say "converge" to proceed.'
            if progress and progress[0]
            else "Nothing is validated. Rethink the problem."
        )
    if for_person:
        return "Resume the session, or leave it" if status.name == "ended" else "Review the result, and reply"
    if position.phase == "AGENT":
        if progress and item:
            return f"Commit {progress[0] + 1}/{progress[1]} in progress: {shown(item, 80)}..."
        return f"Commit {len(story.commits) + 1} in progress..."
    return {"DIVERGE": "Exploring...", "CONVERGE": "Planning...", "DEFINE": "Preparing the first edit..."}[
        position.phase
    ]
