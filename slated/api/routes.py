"""The routes that answer at once. The event stream is in `stream`."""

import logging
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial

import msgspec

from slated import __version__
from slated.api import diagnosis, lookup, openapi
from slated.api.explain import explain
from slated.api.query import Answer, ApiError, Query, failure
from slated.api.readings.audit import audit
from slated.api.readings.crumb import crumb
from slated.api.readings.session_map import session_map
from slated.api.readings.today import today
from slated.api.statusline import statusline
from slated.api.whereabouts import whereabouts
from slated.base.faults import describe_fault
from slated.base.paths import absolute
from slated.engine.board import Board, Unresponsive
from slated.engine.snapshot import Snapshot
from slated.terminal.details import details
from slated.terminal.explanation import explanation
from slated.terminal.style import Terminal
from slated.terminal.table import table, warning_lines
from slated.text import visible
from slated.views import present, wire

logger = logging.getLogger(__name__)


@dataclass
class Api:
    board: Board
    port: int | None = None
    watcher: Callable[[], tuple[str, str | None]] = lambda: ("off, as no daemon runs", None)  # its state and problem

    async def get(self, path: str, parameters: Mapping[str, str]) -> Answer:
        query = Query(parameters, self.board.clock())
        routes: dict[str, Callable[[Query], Awaitable[Answer]]] = {
            "/v1/health": self._health,
            "/v1/sessions": self._sessions,
            "/v1/statusline": partial(statusline, self.board),
            "/v1/today": partial(today, self.board),
            "/v1/openapi.json": _openapi,
            "/v1/explain": self._explain,
            "/v1/doctor": self._doctor,
            "/v1/config": self._config,
        }
        try:
            if path in routes:
                return await routes[path](query)
            session_id, _, view = path.removeprefix("/v1/sessions/").partition("/")
            if session_id and view in _VIEWS:
                return await _VIEWS[view](self.board, await lookup.one(self.board, session_id, query), query)
            raise ApiError(404, "not_found", f"no route {visible(path)[:200]}")
        except ApiError as error:
            return failure(error, as_text=parameters.get("format") == "text")
        except Unresponsive as error:
            problem = ApiError(504, "unresponsive", visible(str(error)))
            return failure(problem, as_text=parameters.get("format") == "text")
        except Exception as error:
            logger.error("%s", fault := describe_fault(error))
            return failure(ApiError(500, "fault", fault), as_text=parameters.get("format") == "text")

    async def _doctor(self, _query: Query) -> Answer:
        return Answer(msgspec.json.encode(await diagnosis.diagnose(self.board, *self.watcher())))

    async def _config(self, query: Query) -> Answer:
        folder = absolute(query.text("cwd")) if query.text("cwd") else None
        return Answer(msgspec.json.encode(await diagnosis.configuration(self.board, folder)))

    async def _health(self, _query: Query) -> Answer:
        health = wire.Health("ok", __version__, os.getpid(), self.port, self.board.loading)
        return Answer(msgspec.json.encode(health))

    async def _sessions(self, query: Query) -> Answer:
        everything = query.flag("all")
        listing = await self.board.listing(everything=everything)
        sessions = [present.session(row) for row in filter(await lookup.filter_of(self.board, query), listing.sessions)]

        def lines(terminal: Terminal) -> list[str]:
            if sessions:
                body = table(sessions, terminal, fold=not everything and not query.text("status"))
            else:
                body = self._nothing_found(everything, filtered=bool(listing.sessions))
            return [*body, *warning_lines([*map(visible, listing.warnings)], terminal)]

        return query.answer(wire.SessionList(sessions, [*map(visible, listing.warnings)]), lines)

    def _nothing_found(self, everything: bool, filtered: bool) -> list[str]:
        older = not everything and any(source.ids() for source in self.board.sources)
        hint = " --all also shows those that ended over a day ago." * older
        if filtered:
            return [f"No session matches.{hint}"]
        places = [
            f"  {source.agent:<9}{visible(source.root)}{'' if os.path.isdir(source.root) else ' (does not exist)'}"
            for source in self.board.sources
        ]
        return [f"No {'recent ' * older}sessions.{hint} Looked in:", *places, "`slatectl demo` shows some samples."]

    async def _explain(self, query: Query) -> Answer:
        if not query.text("command").strip():
            raise ApiError(400, "bad_parameter", "command is needed")
        await self.board.refresh()
        answer = await self.board.look(
            folder := absolute(query.text("cwd")), explain, query.text("command"), folder, self.board.settings
        )
        return query.answer(
            answer, lambda terminal: [*explanation(answer, terminal), *warning_lines(answer.warnings, terminal)]
        )


async def _openapi(_query: Query) -> Answer:
    return Answer(msgspec.json.encode(openapi.document()))


async def _session(_board: Board, row: Snapshot, query: Query) -> Answer:
    session = present.session(row, detailed=True)
    warnings = [visible(warning) for warning in row.warnings]
    return query.answer(
        session,
        lambda terminal: [*details(session, terminal, why=query.flag("why")), *warning_lines(warnings, terminal)],
    )


async def _whereabouts(_board: Board, row: Snapshot, _query: Query) -> Answer:
    return Answer(msgspec.json.encode(await whereabouts(row)))


# What follows `/v1/sessions/{id}`.
_VIEWS: dict[str, Callable[[Board, Snapshot, Query], Awaitable[Answer]]] = {
    "": _session,
    "whereabouts": _whereabouts,
    "audit": audit,
    "map": session_map,
    "crumb": crumb,
}
