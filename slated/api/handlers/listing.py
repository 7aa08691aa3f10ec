"""The list of sessions."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from slated.api import parameters as p
from slated.api.handlers.shared import with_warnings
from slated.api.query import Answer, Query, Service
from slated.engine import lookup
from slated.engine.board import Board
from slated.rules.across.here import P, Placed
from slated.terminal import misses
from slated.terminal.table import table
from slated.text import visible
from slated.views import present, wire


async def sessions(service: Service, query: Query) -> Answer:
    if query[p.ALL]:
        entries, warnings = await service.shelf.everyone()
        return await _listed(service.board, query, entries, warnings, lambda one: one.row)
    listing = await service.board.listing()
    return await _listed(service.board, query, listing.sessions, listing.warnings, present.session)


async def _listed(
    board: Board, query: Query, found: Sequence[P], warnings: Sequence[str], row_of: Callable[[P], wire.Session]
) -> Answer:
    everything, is_wanted = query[p.ALL], await filter_of(board, query)
    wanted = [one for one in found if is_wanted(one)]
    here, more = await lookup.watched_from(board, query[p.HERE], wanted)
    answer = wire.SessionList([*map(row_of, wanted)], [*map(visible, (*warnings, *more))])
    if p.HERE in query:
        answer = replace(answer, here=row_of(here).id if here else None)
    if wanted or not query.wants_text:
        fold = not everything and not query[p.STATUS]
        return with_warnings(query, answer, answer.warnings, partial(table, answer.sessions, fold=fold))
    lines = await _why_none(board, is_filtered=bool(found), everything=everything)
    return with_warnings(query, answer, answer.warnings, lambda _: lines)


async def _why_none(board: Board, *, is_filtered: bool, everything: bool) -> list[str]:
    from slated.engine import diagnosis  # only now, as most lists do without them
    from slated.views import accounts

    has_older = not everything and diagnosis.has_any_session(board)
    if is_filtered:
        return misses.no_match(has_older=has_older)
    return misses.no_sessions([*map(accounts.folder, await diagnosis.roots_of(board))], has_older=has_older)


async def filter_of(board: Board, query: Query) -> Callable[[Placed], bool]:
    return await lookup.filter_of(board, query[p.AGENT], query[p.STATUS], query[p.CWD])
