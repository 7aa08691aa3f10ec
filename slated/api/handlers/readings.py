"""The audit, the map and the breadcrumb."""

from functools import partial

from msgspec.structs import replace

from slated.api import parameters as p
from slated.api.handlers.shared import asker_of, session_named
from slated.api.query import Answer, Query, Service
from slated.engine import readings
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.terminal.readings import audit_lines, crumb_lines, map_lines
from slated.views import readings as reading_views
from slated.views import wire


async def audit(service: Service, query: Query) -> Answer:
    snapshot = await session_named(service, query)
    request = readings.AuditRequest(query[p.LAND], query[p.THREAD], query[p.CI] or "", query[p.REPLY])
    found = await readings.audit(service.board, snapshot, asker_of(query), request)
    answer = await service.board.compute(reading_views.audit, snapshot, found)
    return replace(query.answer(answer, partial(audit_lines, answer)), headers={"Slated-Verdict": answer.verdict})


async def session_map(service: Service, query: Query) -> Answer:
    snapshot, mode = await session_named(service, query), query[p.MODE] or "full"
    found = await readings.session_map(service.board, snapshot, asker_of(query), mode)
    answer = reading_views.session_map(snapshot, found)
    return query.answer(answer, partial(map_lines, answer, mode))


async def crumb(service: Service, query: Query) -> Answer:
    answer = await crumb_for(service.board, await session_named(service, query), query)
    return query.answer(answer, partial(crumb_lines, answer))


async def crumb_for(board: Board, snapshot: Snapshot, query: Query) -> wire.Crumb:
    return reading_views.crumb(snapshot, await readings.crumb(board, snapshot, asker_of(query), query.now))
