"""The API's contract: each route with its parameters and its answer's type, and the OpenAPI document made of them."""

from dataclasses import dataclass
from typing import Any

import msgspec

from slated import __version__
from slated.views import wire

Json = dict[str, Any]

_TEXT, _NUMBER = {"type": "string"}, {"type": "integer", "minimum": 0, "maximum": 999_999_999}
_FLAG = {"type": "string", "enum": ["0", "1"]}
_PARAMETERS: dict[str, tuple[Json, str]] = {
    "id": (_TEXT, "A session's id, its start, or `current`"),
    "all": (_FLAG, "Also the sessions that ended over a day ago"),
    "agent": (_TEXT, "Only these agents, with commas"),
    "status": (_TEXT, "Only these statuses, with commas"),
    "cwd": (_TEXT, "A folder in the checkout that is meant"),
    "pid": (_NUMBER, "The asker's process: the agent above it is `current`"),
    "hint": (_TEXT, "Ids from the asker's environment, with commas"),
    "why": (_FLAG, "In text, the rule and the record behind each answer"),
    "land": (_FLAG, "Also require it committed, pushed, and CI looked at"),
    "thread": (_TEXT, "The slug of the thread to audit"),
    "ci": ({**_TEXT, "enum": ["passed", "failed", "pending", "none"]}, "What the asker has just seen of CI"),
    "reply": (_TEXT, "The closing reply, where the transcript may not have it yet"),
    "mode": ({**_TEXT, "enum": ["full", "short", "tasks", "reset"]}, "`tasks` and `reset` fill `tasks`"),
    "since": (_TEXT, "yesterday, monday, 9:30, 2026-03-02, 4h or 3d; midnight if left out"),
    "tz": (_TEXT, "The asker's time zone, if not the daemon's"),
    "offset": ({"type": "integer"}, "Seconds east of UTC, for a `tz` that names no zone"),
    "markdown": (_FLAG, "In text, a stand-up note"),
    "session": (_TEXT, "A session's whole id"),
    "pane": (_NUMBER, "The pid of a tmux pane"),
    "style": ({**_TEXT, "enum": ["claude", "tmux", "prompt"]}, "What will show the line"),
    "template": (_TEXT, "As for `slatectl statusline --format`"),
    "command": (_TEXT, "A shell command line"),
    "format": ({**_TEXT, "enum": ["json", "text"]}, "`text` gives what `slatectl` prints"),
    "width": (_NUMBER, "Of text, in cells"),
    "color": (_FLAG, "Whether text has colour"),
}
_REQUIRED = ("id", "command")
_SHAPED, _ONE = "format width color", "id cwd pid hint"


@dataclass(frozen=True, slots=True)
class Operation:
    answer: type
    summary: str
    parameters: str = ""


OPERATIONS = {
    "/v1/health": Operation(wire.Health, "The daemon's version, pid and port"),
    "/v1/sessions": Operation(wire.SessionList, "The sessions, most urgent first", f"all agent status cwd {_SHAPED}"),
    "/v1/sessions/{id}": Operation(wire.Session, "One session, with its details", f"{_ONE} why {_SHAPED}"),
    "/v1/sessions/{id}/audit": Operation(wire.Audit, "Whether it is done", f"{_ONE} land thread ci reply {_SHAPED}"),
    "/v1/sessions/{id}/map": Operation(wire.SessionMap, "How it unfolded", f"{_ONE} mode {_SHAPED}"),
    "/v1/sessions/{id}/crumb": Operation(wire.Crumb, "Its phase, takt and waste", f"{_ONE} {_SHAPED}"),
    "/v1/sessions/{id}/whereabouts": Operation(wire.Whereabouts, "Where it runs, and how to resume it", _ONE),
    "/v1/today": Operation(wire.Today, "Sittings, and what is pending", f"since tz offset markdown {_SHAPED}"),
    "/v1/statusline": Operation(wire.Statusline, "A session in a line", f"session pane cwd style template {_SHAPED}"),
    "/v1/explain": Operation(wire.Explanation, "How a command line is classed", f"command cwd {_SHAPED}"),
    "/v1/doctor": Operation(wire.Diagnosis, "What it reads, and what is wrong"),
    "/v1/config": Operation(wire.Configuration, "The settings in force", "cwd"),
    "/v1/ticket": Operation(wire.Ticket, "A ticket that works once, for two minutes"),
    "/v1/token": Operation(wire.Token, "The token; a ticket is accepted in its place"),
    "/v1/events": Operation(
        wire.Changes,
        "Server-sent events: a `snapshot` (SessionList), then `changes` (Changes) and `heartbeat`",
        "agent status cwd",
    ),
}


def answer_type(path: str) -> type:
    parts = path.split("/")
    return OPERATIONS["/".join([*parts[:3], "{id}", *parts[4:]]) if len(parts) > 3 else path].answer


def document() -> Json:
    types = [wire.Error, *(operation.answer for operation in OPERATIONS.values())]
    (error, *answers), schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    paths = {
        path: {"get": _described(path, operation, answer, error)}
        for (path, operation), answer in zip(OPERATIONS.items(), answers, strict=True)
    }
    token = {"type": "http", "scheme": "bearer", "description": "Needed over TCP, and not on the Unix socket"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "slated", "version": __version__, "description": "Fields and routes are only ever added."},
        "paths": paths,
        "security": [{"token": []}],
        "components": {"schemas": schemas, "securitySchemes": {"token": token}},
    }


def _described(path: str, operation: Operation, answer: Json, error: Json) -> Json:
    names = operation.parameters.split()
    text = {"text/plain": {"schema": _TEXT}} if "format" in names else {}
    media = "text/event-stream" if path == "/v1/events" else "application/json"
    parameters = [
        {"name": name, "in": "path" if name == "id" else "query", "required": name in _REQUIRED}
        | {"schema": _PARAMETERS[name][0], "description": _PARAMETERS[name][1]}
        for name in names
    ]
    responses = {
        "200": {"description": operation.summary, "content": {media: {"schema": answer}, **text}},
        "304": {"description": "The ETag in If-None-Match still holds"},
        "default": {"description": "What went wrong", "content": {"application/json": {"schema": error}, **text}},
    }
    return {"summary": operation.summary, "parameters": parameters, "responses": responses}
