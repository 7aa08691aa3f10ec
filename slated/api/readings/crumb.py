"""`/v1/sessions/{id}/crumb`."""

from slated.api.query import Answer, Query
from slated.api.readings.story import story_of
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.facts import TAKT
from slated.rules.reports.crumb import crumb_of
from slated.terminal.style import Terminal
from slated.views import wire

TONES = {"G": "green", "Y": "amber", "R": "red"}


def crumb_for(row: Snapshot, query: Query) -> wire.Crumb:
    found = crumb_of(story_of(row, query), TAKT | row.workspace.settings.takt, query.now)
    waste = wire.Waste(found.duration, found.loops, found.rework, found.waiting, found.red, found.escalations)
    return wire.Crumb(
        row.id,
        found.light,
        found.phase,
        found.header,
        found.footer,
        found.takt,
        found.jidoka,
        found.inferred,
        waste,
    )


async def crumb(_board: Board, row: Snapshot, query: Query) -> Answer:
    answer = crumb_for(row, query)
    return query.answer(answer, lambda terminal: _lines(answer, terminal))


def _lines(answer: wire.Crumb, terminal: Terminal) -> list[str]:
    waste = answer.metrics
    return [
        terminal.paint(answer.light, f"bold {TONES[answer.light]}") + answer.header[1:],
        "---",
        f"Next: {answer.footer}",
        "",
        f"- Duration: {waste.duration}min",
        f"- Loops: {waste.loops}",
        f"- Rework: {waste.rework}",
        f"- Waiting: {waste.waiting}min",
        f"- RED count: {waste.red}",
        f"- Escalations: {waste.escalations}",
        *[terminal.paint("The counts of OK, KO and DIG are inferred from your replies.", "dim")] * answer.inferred,
    ]
