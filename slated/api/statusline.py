"""`/v1/statusline`: one session and the count of others that need the person, in a line."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from slated.agents import processes
from slated.api import lookup
from slated.api.query import Answer, ApiError, Query
from slated.api.readings.crumb import TONES, crumb_for
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.terminal.line import FIELDS, STYLES, line, unknown_fields, values_of
from slated.text import shown
from slated.views import present, wire

T = TypeVar("T")


async def statusline(board: Board, query: Query) -> Answer:
    style = STYLES[(query.choices("style", list(STYLES)) or ["claude"])[0]]
    template = query.text("template") or style.template
    if wrong := unknown_fields(template):
        raise ApiError(400, "bad_parameter", f"no field {shown(wrong[0], 20)}; use {' '.join(FIELDS)}")
    # A client gives up after a moment, and what has been loaded by then must not be thrown away.
    own, needing = await _carried_on(board, (_by_id if "session" in query.parameters else _by_folder)(board, query))
    others = len(needing - {own.story.conversation.id} if own else needing)
    width = min(query.number("width", style.width), 1000)
    values = values_of(present.session(own)) if own else {}
    if own and "{crumb}" in template:
        crumb = crumb_for(own, query)
        values["crumb"] = [(crumb.light, TONES[crumb.light]), (crumb.header[1:], "")]
    text = line(values, others, template, style, width, color=query.flag("color"))
    return query.answer(wire.Statusline(text, own.id if own else None, others), lambda _: [text])


async def _carried_on(board: Board, work: Awaitable[T]) -> T:
    """The result of work that goes on if its request is cancelled. Its fault is the request's, not the daemon's."""

    async def outcome() -> tuple[T] | Exception:
        try:
            return (await work,)
        except Exception as error:
            return error

    done: tuple[T] | Exception = await asyncio.shield(board.spawn(outcome()))
    if isinstance(done, Exception):
        raise done
    return done[0]


async def _by_id(board: Board, query: Query) -> tuple[Snapshot | None, set[str]]:
    """Only this very id: a new session must not show a neighbour's state."""
    await board.refresh()
    return next(iter(await lookup.named(board, query.text("session"))), None), await board.needing()


async def _by_folder(board: Board, query: Query) -> tuple[Snapshot | None, set[str]]:
    rows = (await board.listing()).sessions
    needing = {row.story.conversation.id for row in rows if present.session(row).needs}
    folder, candidates = query.text("cwd"), [row for row in rows if not present.session(row).folded]
    if pane := query.number("pane", 0):
        folder = processes.folder_of(pane) or ""
        pids = {row: pid for row in rows if (pid := row.story.conversation.liveness.pid)}
        within = [row for row, pid in pids.items() if pane in (pid, *processes.ancestors(pid))]
        if len(within) == 1:
            return within[0], needing
    return next(iter(await lookup.in_checkout(board, candidates, folder) if folder else ()), None), needing
