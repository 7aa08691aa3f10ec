"""The route table. It drives dispatch, the reading of parameters, and the OpenAPI document.

A route names its handler and does not import it, so that a client can check a host's answers without the engine.
"""

from typing import Any, Literal
from urllib.parse import unquote

from msgspec import Struct

from slated.api import parameters as p
from slated.api.errors import ApiError
from slated.text import visible
from slated.views import wire

_SESSIONS = "/v1/sessions/"


class Route(Struct, frozen=True):
    path: str
    handler: str  # `module.function` in `handlers`, or a method of the server's `Handler`
    answer: Any  # its wire type
    summary: str
    parameters: tuple[p.Parameter[Any], ...] = ()
    served_by: Literal["api", "server"] = "api"  # the server's routes need a daemon
    streams: bool = False
    takes_a_ticket: bool = False  # for the token


_SHAPED = (p.FORMAT, p.WIDTH, p.COLOR)
_FILTERS = (p.AGENT, p.STATUS, p.CWD)
_ONE = (p.ID, p.CWD, p.PID, p.HINT)

ROUTES = (
    Route("/v1/health", "about.health", wire.Health, "The daemon's version, pid and port"),
    Route(
        "/v1/sessions",
        "listing.sessions",
        wire.SessionList,
        "The sessions, most urgent first",
        (p.ALL, *_FILTERS, p.HERE, *_SHAPED),
    ),
    Route(
        "/v1/sessions/{id}", "session.session", wire.Session, "One session, with its details", (*_ONE, p.WHY, *_SHAPED)
    ),
    Route(
        "/v1/sessions/{id}/audit",
        "readings.audit",
        wire.Audit,
        "Whether it is done",
        (*_ONE, p.LAND, p.THREAD, p.CI, p.REPLY, *_SHAPED),
    ),
    Route(
        "/v1/sessions/{id}/map", "readings.session_map", wire.SessionMap, "How it unfolded", (*_ONE, p.MODE, *_SHAPED)
    ),
    Route("/v1/sessions/{id}/crumb", "readings.crumb", wire.Crumb, "Its phase, takt and waste", (*_ONE, *_SHAPED)),
    Route(
        "/v1/sessions/{id}/whereabouts",
        "session.whereabouts",
        wire.Whereabouts,
        "Where it runs, and how to resume it",
        _ONE,
    ),
    Route(
        "/v1/sessions/{id}/diff",
        "diff.diff",
        wire.Diff,
        "What it changed",
        (*_ONE, p.TURN, p.STAT, p.RAW, p.SIDES, *_SHAPED),
    ),
    Route(
        "/v1/find",
        "find.find",
        wire.SessionList,
        "The sessions of all time that hold some words",
        (p.WORDS, *_FILTERS, *_SHAPED),
    ),
    Route(
        "/v1/conflicts",
        "conflicts.conflicts",
        wire.Conflicts,
        "The conflicts among the listed sessions, and an order in which to merge",
        (p.PATH, p.PID, p.HINT, *_SHAPED),
    ),
    Route("/v1/visits", "visits.visits", wire.Visits, "The folders in which the running sessions have worked"),
    Route(
        "/v1/today",
        "day.today",
        wire.Today,
        "Sittings, and what is pending",
        (p.SINCE, p.TZ, p.OFFSET, p.MARKDOWN, *_SHAPED),
    ),
    Route(
        "/v1/statusline",
        "statusline.statusline",
        wire.Statusline,
        "A session in a line",
        (p.SESSION, p.PANE, p.CWD, p.STYLE, p.TEMPLATE, p.PID, p.HINT, *_SHAPED),
    ),
    Route(
        "/v1/explain", "about.explain", wire.Explanation, "How a command line is classed", (p.COMMAND, p.CWD, *_SHAPED)
    ),
    Route("/v1/doctor", "about.doctor", wire.Diagnosis, "What it reads, and what is wrong"),
    Route("/v1/config", "about.config", wire.Configuration, "The settings in force", (p.CWD,)),
    Route("/v1/openapi.json", "about.openapi", dict[str, Any], "This document"),
    Route("/v1/ticket", "ticket", wire.Ticket, "A ticket that works once, for two minutes", served_by="server"),
    Route(
        "/v1/token",
        "token",
        wire.Token,
        "The token, for which a ticket will do",
        served_by="server",
        takes_a_ticket=True,
    ),
    Route(
        "/v1/events",
        "events",
        wire.Changes,
        "Server-sent events: a `snapshot` (SessionList), then `changes` (Changes) and `heartbeat`",
        _FILTERS,
        served_by="server",
        streams=True,
    ),
)
_BY_PATH = {route.path: route for route in ROUTES}


def match(path: str) -> tuple[Route | None, str]:
    """The route of a percent-encoded path, and the id or name that stands in it."""
    if not path.startswith(_SESSIONS):
        return _BY_PATH.get(unquote(path)), ""
    session_id, _, view = path.removeprefix(_SESSIONS).partition("/")
    pattern = f"{_SESSIONS}{{id}}/{view}" if view else f"{_SESSIONS}{{id}}"
    return _BY_PATH.get(pattern) if session_id else None, unquote(session_id)


def no_route(path: str) -> ApiError:
    return ApiError(404, "not_found", f"no route {visible(path)[:200]}")
