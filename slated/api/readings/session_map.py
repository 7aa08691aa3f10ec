"""`/v1/sessions/{id}/map`."""

import msgspec

from slated.api.query import Answer, Query
from slated.api.readings.story import story_of
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.rules.lights import Clue
from slated.rules.reports.session_map import map_of, task_changes
from slated.rules.reports.stages import Stage
from slated.terminal.style import Terminal
from slated.text import shown
from slated.views import wire
from slated.views.present import evidence

_SIGNS = {"completed": "✅", "current": "▶", "planned": "○", "dropped": "✂", "pivoted": "↪"}


async def session_map(_board: Board, row: Snapshot, query: Query) -> Answer:
    story = story_of(row, query)
    found = map_of(story)
    mode = "".join(query.choices("mode", ["full", "short", "tasks", "reset"])[:1])
    changes = task_changes(story, [] if mode == "reset" else found.stages) if mode in ("tasks", "reset") else []
    answer = wire.SessionMap(
        id=row.id,
        goal=found.goal,
        goal_change=found.goal_change,
        stages=[] if mode == "reset" else list(map(_stage, found.stages)),
        needs=found.needs,
        next=found.next and shown(found.next),
        tasks=[wire.TaskChange(one.action, one.id, shown(one.subject), one.description, one.status) for one in changes],
    )
    if mode in ("tasks", "reset"):
        lines = [msgspec.json.encode(change).decode() for change in answer.tasks]
        return query.answer(answer, lambda _: lines or ["No Task needs a change."])
    return query.answer(answer, lambda terminal: _lines(answer, terminal, short=mode == "short"))


def _stage(stage: Stage) -> wire.Stage:
    pointer = evidence(Clue(stage.evidence, stage.event, file=None if stage.event else stage.file))
    return wire.Stage(
        stage.number, stage.last_number, stage.mark, stage.title, shown(stage.outcome), pointer, stage.inferred
    )


def _stage_line(stage: wire.Stage, terminal: Terminal) -> str:
    numbers = f"S{stage.number}" + (f"–S{stage.last_number}" if stage.last_number else "")
    outcome = f" {'—' if stage.mark == 'dropped' else '→'} {stage.outcome}" if stage.outcome else ""
    line = f", line {stage.evidence.line}" if stage.evidence.line else ""
    pointer = f" — evidence: {stage.evidence.text}{line}" + " (inferred)" * stage.inferred
    return f"{_SIGNS[stage.mark]} {numbers} {stage.title}{outcome}{terminal.paint(pointer, 'dim')}"


def _lines(answer: wire.SessionMap, terminal: Terminal, *, short: bool) -> list[str]:
    goal = f"🎯 Goal: {answer.goal}" + (f"; changed by {answer.goal_change} (inferred)" if answer.goal_change else "")
    needs = f"⏸ Needs you: {terminal.paint(answer.needs, 'amber') if answer.needs else 'none'}"
    if short:
        current = [stage for stage in answer.stages if stage.mark == "current"]
        reached = [stage for stage in answer.stages if stage.mark != "planned"]
        return [
            goal,
            *(_stage_line(stage, terminal) for stage in (current or reached)[-1:] or answer.stages[:1]),
            needs,
        ]
    return [goal, *(_stage_line(stage, terminal) for stage in answer.stages), needs, f"➡ Next: {answer.next or 'none'}"]
