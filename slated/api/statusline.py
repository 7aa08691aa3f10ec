"""`/v1/statusline`: one session and the count of others that need the person, in a line."""

import asyncio

from slated.agents import processes
from slated.api import lookup
from slated.api.query import Answer, ApiError, Query
from slated.api.readings.crumb import TONES, crumb_for
from slated.engine.board import Board
from slated.engine.row import Row
from slated.terminal.line import FIELDS, STYLES, line, unknown_fields, values_of
from slated.text import shown
from slated.views import wire


async def statusline(board: Board, query: Query) -> Answer:
    style = STYLES[(query.choices("style", list(STYLES)) or ["claude"])[0]]
    template = query.text("template") or style.template
    if wrong := unknown_fields(template):
        raise ApiError(400, "bad_parameter", f"no field {shown(wrong[0], 20)}; use {' '.join(FIELDS)}")
    # A client gives up after a moment, and what has been loaded by then must not be thrown away.
    own, needing = await asyncio.shield((_by_id if "session" in query.parameters else _by_place)(board, query))
    others = len(needing - {own.conversation.id} if own else needing)
    width = min(query.number("width", style.width), 1000)
    values = values_of(own.view) if own else {}
    if own and "{crumb}" in template:
        crumb = crumb_for(own, query)
        values["crumb"] = [(crumb.light, TONES[crumb.light]), (crumb.header[1:], "")]
    text = line(values, others, template, style, width, color=query.flag("color"))
    return query.answer(wire.Statusline(text, own.view.id if own else None, others), lambda _: [text])


async def _by_id(board: Board, query: Query) -> tuple[Row | None, set[str]]:
    """Only this very id: a new session must not show a neighbour's state."""
    await board.refresh()
    return next(iter(await lookup.named(board, query.text("session"))), None), await board.needing()


async def _by_place(board: Board, query: Query) -> tuple[Row | None, set[str]]:
    rows = (await board.listing()).rows
    needing = {row.conversation.id for row in rows if row.view.needs}
    folder, candidates = query.text("cwd"), [row for row in rows if not row.view.folded]
    if pane := query.number("pane", 0):
        folder = processes.folder_of(pane) or ""
        within = [row for row in rows if row.view.pid and pane in (row.view.pid, *processes.ancestors(row.view.pid))]
        if len(within) == 1:
            return within[0], needing
    return next(iter(lookup.in_checkout(board, candidates, folder) if folder else ()), None), needing
