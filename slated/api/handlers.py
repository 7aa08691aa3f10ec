"""One function for each route of the table: it reads the parameters, asks the engine, and picks the view."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from slated import __version__
from slated.api import parameters as p
from slated.api.errors import bad_parameter
from slated.api.openapi import document
from slated.api.query import Answer, Query, Service, as_json
from slated.base.local_time import Zone, moment, zone_named
from slated.base.paths import absolute
from slated.engine import diagnosis, glance, lookup, readings
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.engine.whereabouts import whereabouts as find_whereabouts
from slated.terminal import line, misses
from slated.terminal.day import day_lines, stand_up_note
from slated.terminal.details import details
from slated.terminal.explanation import explanation
from slated.terminal.readings import audit_lines, crumb_lines, map_lines
from slated.terminal.style import Terminal
from slated.terminal.table import table, warning_lines
from slated.text import shown, visible
from slated.views import accounts, present, wire
from slated.views import readings as reading_views
from slated.views.today import today as today_view
from slated.workspace.explain import explain as class_command

Handler = Callable[[Service, Query], Awaitable[Answer]]

_EARLIEST = 86400  # the first day after the epoch, which every time zone can show


async def health(service: Service, _query: Query) -> Answer:
    return as_json(wire.Health("ok", __version__, os.getpid(), service.port, service.board.loading))


async def openapi(_service: Service, _query: Query) -> Answer:
    return as_json(document())


async def sessions(service: Service, query: Query) -> Answer:
    board, everything = service.board, query[p.ALL]
    listing = await board.listing(everything=everything)
    wanted = list(filter(await filter_of(board, query), listing.sessions))
    here, warnings = await lookup.watched_from(board, query[p.HERE], wanted)
    answer = present.session_list(wanted, (*listing.warnings, *warnings))
    if p.HERE in query:
        answer = present.with_here(answer, here)
    if wanted or not query.wants_text:
        fold = not everything and not query[p.STATUS]
        return _with_warnings(query, answer, answer.warnings, partial(table, answer.sessions, fold=fold))
    has_older = not everything and diagnosis.has_any_session(board)
    if listing.sessions:
        lines = misses.no_match(has_older=has_older)
    else:
        lines = misses.no_sessions([*map(accounts.folder, await diagnosis.roots_of(board))], has_older=has_older)
    return _with_warnings(query, answer, answer.warnings, lambda _: lines)


async def session(service: Service, query: Query) -> Answer:
    snapshot = await _one(service.board, query)
    answer, warnings = present.session(snapshot, detailed=True), [*map(visible, snapshot.warnings)]
    return _with_warnings(query, answer, warnings, lambda terminal: details(answer, terminal, why=query[p.WHY]))


async def audit(service: Service, query: Query) -> Answer:
    snapshot = await _one(service.board, query)
    request = readings.AuditRequest(query[p.LAND], query[p.THREAD], query[p.CI] or "", query[p.REPLY])
    found = await readings.audit(service.board, snapshot, _asker(query), request)
    answer = await service.board.compute(reading_views.audit, snapshot, found)
    return replace(query.answer(answer, partial(audit_lines, answer)), headers={"Slated-Verdict": answer.verdict})


async def session_map(service: Service, query: Query) -> Answer:
    snapshot, mode = await _one(service.board, query), query[p.MODE] or "full"
    found = await readings.session_map(service.board, snapshot, _asker(query), mode)
    answer = reading_views.session_map(snapshot, found)
    return query.answer(answer, partial(map_lines, answer, mode))


async def crumb(service: Service, query: Query) -> Answer:
    answer = await _crumb(service.board, await _one(service.board, query), query)
    return query.answer(answer, partial(crumb_lines, answer))


async def whereabouts(service: Service, query: Query) -> Answer:
    snapshot = await _one(service.board, query)
    return as_json(accounts.whereabouts(snapshot, await find_whereabouts(service.board, snapshot)))


async def today(service: Service, query: Query) -> Answer:
    zone = _zone(query)
    found = await readings.today(service.board, _since(query, zone), query.now)
    answer = await service.board.compute(today_view, found, zone)
    if query[p.MARKDOWN]:
        return query.answer(answer, lambda _: stand_up_note(answer, zone))
    return _with_warnings(query, answer, answer.warnings, partial(day_lines, answer, zone))


async def statusline(service: Service, query: Query) -> Answer:
    board, style = service.board, line.style_named(query[p.STYLE])
    template = query[p.TEMPLATE] or style.template
    if wrong := line.unknown_fields(template):
        raise bad_parameter(f"no field {shown(wrong[0], 20)}; use {' '.join(line.FIELDS)}")
    if p.SESSION in query:
        found = await glance.at_session(board, query[p.SESSION])
    else:
        found = await glance.from_terminal(board, query[p.PANE] or 0, query[p.CWD])
    own = found.own
    values = line.values_of(present.session(own)) if own else {}
    if own and "{crumb}" in template:
        values["crumb"] = line.crumb_value(await _crumb(board, own, query))
    text = line.line(values, found.others, template, style, query[p.WIDTH], color=query[p.COLOR])
    return query.answer(wire.Statusline(text, own.id if own else None, found.others), lambda _: [text])


async def explain(service: Service, query: Query) -> Answer:
    board, command, folder = service.board, query[p.COMMAND], absolute(query[p.CWD])
    await board.refresh()
    answer = accounts.explanation(await board.look(folder, class_command, command, folder, board.settings))
    return _with_warnings(query, answer, answer.warnings, partial(explanation, answer))


async def doctor(service: Service, _query: Query) -> Answer:
    return as_json(accounts.diagnosis(await diagnosis.diagnose(service.board, *service.watcher())))


async def config(service: Service, query: Query) -> Answer:
    folder = absolute(query[p.CWD]) if query[p.CWD] else None
    return as_json(accounts.configuration(await diagnosis.configuration(service.board, folder)))


async def filter_of(board: Board, query: Query) -> Callable[[Snapshot], bool]:
    return await lookup.filter_of(board, query[p.AGENT], query[p.STATUS], query[p.CWD])


async def _one(board: Board, query: Query) -> Snapshot:
    """The session that the path names."""
    if query.session_id != "current":
        return await lookup.by_prefix(board, query.session_id)
    if found := await lookup.current(board, lookup.Asker(query[p.PID] or 0, _hints(query)), query[p.CWD]):
        return found
    raise bad_parameter("cwd is needed to find the current session")


def _hints(query: Query) -> tuple[str, ...]:
    return tuple(filter(None, query[p.HINT].split(",")))


def _asker(query: Query) -> lookup.Asker:
    """Who asks for a reading. Hints settle that, so the pid is read only without them."""
    return lookup.Asker(hints=_hints(query)) if query[p.HINT] else lookup.Asker(query[p.PID] or 0)


async def _crumb(board: Board, snapshot: Snapshot, query: Query) -> wire.Crumb:
    return reading_views.crumb(snapshot, await readings.crumb(board, snapshot, _asker(query), query.now))


def _zone(query: Query) -> Zone:
    try:
        return zone_named(query[p.TZ], query[p.OFFSET])
    except (ValueError, OverflowError):
        raise bad_parameter(f'no time zone "{shown(query[p.TZ], 60)}"') from None


def _since(query: Query, zone: Zone) -> float:
    words = shown(query[p.SINCE], 60)
    try:
        since = moment(query[p.SINCE], query.now, zone)
    except (ValueError, OverflowError):
        raise bad_parameter(f'"{words}" is not a time; try yesterday, monday, 9:30, 2026-03-02, 4h or 3d') from None
    if since > query.now:
        raise bad_parameter(f'"{words}" lies in the future')
    return max(_EARLIEST, since)


def _with_warnings(query: Query, value: object, warnings: list[str], lines: Callable[[Terminal], list[str]]) -> Answer:
    return query.answer(value, lambda terminal: [*lines(terminal), *warning_lines(warnings, terminal)])
