"""Find the sessions that a request means: by filter, by id, or by who is asking."""

from collections.abc import Callable, Sequence

from slated.agents import AGENTS, processes
from slated.api.query import ApiError, Query
from slated.base.memo import Files
from slated.base.paths import absolute, inside
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.text import shown, visible
from slated.views import present
from slated.views.present import STATUS_LABELS
from slated.workspace.checkout import tree_at

_CANDIDATES = 10


async def filter_of(board: Board, query: Query) -> Callable[[Snapshot], bool]:
    agents = query.choices("agent", [agent.agent for agent in AGENTS])
    statuses = query.choices("status", list(STATUS_LABELS))
    here = await checkout_at(board, query.text("cwd")) if query.text("cwd") else None

    def is_wanted(row: Snapshot) -> bool:
        return (
            (not agents or row.story.conversation.agent in agents)
            and (not statuses or row.story.situation.status.name in statuses)
            and (not here or any(inside(path, here) for path in row.workspace.checkout.real_paths))
        )

    return is_wanted


async def checkout_at(board: Board, folder: str) -> str:
    def find(files: Files) -> str:
        real = files.real(absolute(folder))
        tree = files.cached(tree_at, real)
        return tree.path if tree else real

    return await board.look(folder, find)


async def in_checkout(board: Board, rows: Sequence[Snapshot], folder: str) -> list[Snapshot]:
    here = await checkout_at(board, folder)
    return [row for row in rows if row.workspace.checkout.real_paths[0] == here]


async def one(board: Board, session_id: str, query: Query) -> Snapshot:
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
    if not found.sessions:
        message = f'no session has an id that starts with "{shown(session_id)}"; `slatectl status --all` lists them'
        raise ApiError(404, "not_found", "; ".join(map(visible, found.warnings)) or message)
    if len(found.sessions) > 1:
        views = [present.session(row) for row in found.sessions]
        lines = [f"  {view.id}  {view.project}  {shown(view.goal.text if view.goal else '', 40)}" for view in views]
        raise ApiError(409, "ambiguous_id", "\n".join([f'"{shown(session_id)}" could be any of:', *lines]))
    return found.sessions[0]


async def _current(board: Board, query: Query) -> Snapshot:
    rows = (await board.listing()).sessions
    hinted = [row for hint in query.text("hint").split(",") if hint for row in await named(board, hint)]
    for pid in processes.ancestors(query.number("pid", 0)) if query.text("pid") else ():
        own = [row for row in rows if present.session(row).pid == pid]
        # Codex's daemon runs many threads in one process, so the pid alone may not settle it.
        if own := own if len(own) == 1 else [row for row in own if row.id in {one.id for one in hinted}]:
            return own[0]
    if hinted:
        return hinted[0]
    if not query.text("cwd"):
        raise ApiError(400, "bad_parameter", "cwd is needed to find the current session")
    for everything in (False, True):
        rows = (await board.listing(everything=True)).sessions if everything else rows
        if local := await in_checkout(board, rows, query.text("cwd")):
            return max(local, key=lambda row: row.story.conversation.last_active)
    here = await checkout_at(board, query.text("cwd"))
    raise ApiError(404, "not_found", f"no session has worked in {visible(here)}; give an id from `slatectl status`")


async def named(board: Board, session_id: str) -> Sequence[Snapshot]:
    return (await board.answer(match for match in board.matching(session_id) if match[1] == session_id)).sessions
