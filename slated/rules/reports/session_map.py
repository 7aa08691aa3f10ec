"""The map: how a session unfolded, in a few lines, and the Tasks that mirror it."""

from collections import Counter
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from typing import Literal

from slated.base import wording
from slated.events import STAGE_MARK, stage_number
from slated.rules.reports.stages import Mark, Stage, stages_of
from slated.rules.status import closing_question
from slated.rules.story import Story, quote, typed
from slated.rules.todos import tasks_of
from slated.text import shown

MapMode = Literal["full", "short", "tasks", "reset"]

MOST_STAGES = 8
_STATUSES: dict[Mark, str] = {"current": "in_progress", "planned": "pending"}  # the other marks are completed


@dataclass(frozen=True, slots=True)
class TaskChange:
    action: Literal["create", "update", "delete"]
    id: str | None
    subject: str
    description: str | None = None
    status: str | None = None


@dataclass(frozen=True, slots=True)
class SessionMap:
    goal: str
    goal_change: str | None
    stages: list[Stage]
    needs: str | None
    next: str | None
    tasks: list[TaskChange]


def map_of(story: Story, mode: MapMode) -> SessionMap:
    """A session's map. `tasks` adds the changes that mirror it in Tasks, and `reset` those that remove the mirror."""
    stages, status = stages_of(story), story.situation.status
    pivots = [typed(prompt) for _, prompt in story.prompts[1:] if wording.is_pivot(typed(prompt))]
    needs = status.text or status.needs if status.needs and not story.asked_by_itself else None
    if status.outcome == "completed":
        needs = closing_question(story.conversation.log.turn.text)
    if needs and status.needs in ("permission", "plan"):
        needs = f"{'allow' if status.needs == 'permission' else 'approve the plan'} {quote(needs)}"
    goal = story.goal.text if story.goal else "nothing has been asked yet"
    change = quote(pivots[-1], 80) if pivots else None
    lines = [] if mode == "reset" else _folded(stages)
    tasks = _task_changes(story, lines) if mode in ("tasks", "reset") else []
    return SessionMap(shown(goal, 120), change, lines, needs and shown(needs, 160), _next(story, stages), tasks)


def _next(story: Story, stages: list[Stage]) -> str | None:
    if story.checks.standing and story.edits:
        return f"fix what {story.checks.standing[-1].label} reports"
    listed = [stage for stage in stages if stage.is_planned and stage.mark in ("current", "planned")]
    if listed:
        stage = min(listed, key=lambda stage: stage.mark != "current")
        return f"{'finish' if stage.mark == 'current' else 'start'} S{stage.number} {stage.title}"
    if story.situation.status.outcome in ("interrupted", "error") and stages and stages[-1].mark == "current":
        return f"resume S{stages[-1].number}"
    return None


def _folded(stages: list[Stage]) -> list[Stage]:
    """At most `MOST_STAGES` lines. Runs of the oldest settled stages share one, and then the furthest planned."""
    end = len(stages)
    # A group goes by the index of its first stage.
    marks = {first: {stage.mark} for first, stage in enumerate(stages)}
    following = [*range(1, end + 1), end]

    def cost(first: int) -> tuple[int, int]:
        """The cost of joining a group to the next. No other join makes it fall."""
        both = marks[first] | marks[following[first]]
        if both == {"planned"}:
            return (1, -first)
        if both & {"current", "planned"}:
            return (3 + len(both), first)
        is_recent = following[following[following[first]]] == end
        return (2 if is_recent or both != {"completed"} else 0, first)

    joins = [(cost(first), first) for first in range(end - 1)]
    heapify(joins)
    while len(marks) > MOST_STAGES:
        noted, first = heappop(joins)
        if first not in marks or following[first] == end:
            continue
        if noted == cost(first):
            marks[first] |= marks.pop(following[first])
            following[first] = following[following[first]]
        if following[first] != end:
            heappush(joins, (cost(first), first))
    groups = [stages[first : following[first]] for first in marks]
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def _joined(group: list[Stage]) -> Stage:
    marks, first, last = Counter(stage.mark for stage in group), group[0], group[-1]
    order: tuple[Mark, ...] = ("current", "planned", "completed", "pivoted", "dropped")
    mark = next(mark for mark in order if marks[mark])
    outcome = ", ".join(f"{count} {name}" for name, count in marks.items())
    title = f"{shown(first.title, 34)} … {shown(last.title, 34)}"
    inferred = any(stage.inferred for stage in group)
    return Stage(first.number, title, mark, last.evidence, last.event, last.file, outcome, inferred, last.number)


def _task_changes(story: Story, stages: list[Stage]) -> list[TaskChange]:
    """What makes the map's own Tasks match these stages. A Task without both marks is never named."""
    owned = [task.todo for task in tasks_of(story.acts) if task.todo.id and not task.dropped]
    owned = [todo for todo in owned if stage_number(todo) is not None]
    by_number = {stage_number(todo): todo for todo in reversed(owned)}
    changes, mirrors = [], set[str]()
    for stage in stages:
        subject, status = f"[S{stage.number}] {stage.title}", _STATUSES.get(stage.mark, "completed")
        description = f"{STAGE_MARK}\n{stage.mark}: {stage.outcome or stage.title}\nevidence: {stage.evidence}"
        if (todo := by_number.get(stage.number)) is None:
            changes.append(TaskChange("create", None, subject, description, status))
            continue
        mirrors.add(todo.id)
        if (todo.text, todo.description, todo.status) != (subject, description, status):
            changes.append(TaskChange("update", todo.id, subject, description, status))
    return changes + [TaskChange("delete", todo.id, todo.text) for todo in owned if todo.id not in mirrors]
