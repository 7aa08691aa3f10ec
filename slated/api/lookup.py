"""Find the sessions that a request means: by filter, by id, or by who is asking."""

import os

from slated.agents import AGENTS, processes
from slated.api.query import ApiError, Query
from slated.base.paths import absolute, inside
from slated.engine.board import Board
from slated.engine.row import Row
from slated.text import shown, visible
from slated.views.present import STATUS_LABELS
from slated.workspace.checkout import tree_at

_CANDIDATES = 10


def filtered(board: Board, rows: list[Row], query: Query) -> list[Row]:
    agents = query.choices("agent", [agent.agent for agent in AGENTS])
    statuses = query.choices("status", list(STATUS_LABELS))
    if agents or statuses:
        rows = [row for row in rows if row.view.agent in (agents or [row.view.agent])]
        rows = [row for row in rows if row.view.status in (statuses or [row.view.status])]
    if not query.text("cwd"):
        return rows
    here = checkout_at(board, query.text("cwd"))
    return [
        row for row in rows if any(inside(os.path.realpath(tree.path), here) for tree in row.workspace.checkout.trees)
    ]


def checkout_at(board: Board, folder: str) -> str:
    real = os.path.realpath(absolute(folder))
    tree = board.files.cached(tree_at, real)
    return tree.path if tree else real


def in_checkout(board: Board, rows: list[Row], folder: str) -> list[Row]:
    here = checkout_at(board, folder)
    return [row for row in rows if os.path.realpath(row.workspace.checkout.tree.path) == here]


async def one(board: Board, session_id: str, query: Query) -> Row:
    """By an id or its start. `current` is the asking agent's own session, else the newest in its checkout."""
    if session_id == "current":
        return await _current(board, query)
    await board.refresh(only=session_id)
    matches = board.matching(session_id)
    if len({match for _, match in matches}) > _CANDIDATES:
        raise ApiError(
            409, "ambiguous_id", f'"{shown(session_id)}" starts {len(matches)} sessions\' ids; type more of it'
        )
    found = await board.answer(matches)
    if not found.rows:
        message = f'no session has an id that starts with "{shown(session_id)}"; `slatectl status --all` lists them'
        raise ApiError(404, "not_found", "; ".join(found.warnings) or message)
    if len(found.rows) > 1:
        views = [row.view for row in found.rows]
        lines = [f"  {view.id}  {view.project}  {shown(view.goal.text if view.goal else '', 40)}" for view in views]
        raise ApiError(409, "ambiguous_id", "\n".join([f'"{shown(session_id)}" could be any of:', *lines]))
    row = found.rows[0]
    if row.view.flow.landed is None or (row.view.needs and row.view.needs.kind == "plan"):
        # Other sessions may know its repository, or have taken up its plan.
        listed = [(other.source, other.conversation.id) for other in (await board.listing()).rows]
        await board.answer([*listed, *matches])
    return row


async def _current(board: Board, query: Query) -> Row:
    rows = (await board.listing()).rows
    hinted = [row for hint in query.text("hint").split(",") if hint for row in await named(board, hint)]
    for pid in processes.ancestors(query.number("pid", 0)) if query.text("pid") else ():
        own = [row for row in rows if row.view.pid == pid]
        # Codex's daemon runs many threads in one process, so the pid alone may not settle it.
        if own := own if len(own) == 1 else [row for row in own if row in hinted]:
            return own[0]
    if hinted:
        return hinted[0]
    if not query.text("cwd"):
        raise ApiError(400, "bad_parameter", "cwd is needed to find the current session")
    for everything in (False, True):
        rows = (await board.listing(everything=True)).rows if everything else rows
        if local := in_checkout(board, rows, query.text("cwd")):
            return max(local, key=lambda row: row.conversation.last_active)
    here = checkout_at(board, query.text("cwd"))
    raise ApiError(404, "not_found", f"no session has worked in {visible(here)}; give an id from `slatectl status`")


async def named(board: Board, session_id: str) -> list[Row]:
    return (await board.answer(match for match in board.matching(session_id) if match[1] == session_id)).rows
