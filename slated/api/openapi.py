"""The route table as an OpenAPI document."""

from typing import Any

import msgspec

from slated import __version__
from slated.api.parameters import FORMAT, ID, Json, Parameter
from slated.api.table import ROUTES, Route, match, no_route
from slated.views import wire


def answer_type(path: str) -> Any:
    route, _ = match(path)
    if route is None:
        raise no_route(path)
    return route.answer


def document() -> Json:
    types = [wire.Error, *(route.answer for route in ROUTES)]
    (error, *answers), schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    paths = {
        route.path: {"get": _operation(route, answer, error)} for route, answer in zip(ROUTES, answers, strict=True)
    }
    token = {"type": "http", "scheme": "bearer", "description": "Needed over TCP, and not on the Unix socket"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "slated", "version": __version__, "description": "Fields and routes are only ever added."},
        "paths": paths,
        "security": [{"token": []}],
        "components": {"schemas": schemas, "securitySchemes": {"token": token}},
    }


def _operation(route: Route, answer: Json, error: Json) -> Json:
    text = {"text/plain": {"schema": {"type": "string"}}} if FORMAT in route.parameters else {}
    media = "text/event-stream" if route.streams else "application/json"
    responses = {
        "200": {"description": route.summary, "content": {media: {"schema": answer}, **text}},
        "304": {"description": "The ETag in If-None-Match still holds"},
        "default": {"description": "What went wrong", "content": {"application/json": {"schema": error}, **text}},
    }
    return {"summary": route.summary, "parameters": [*map(_parameter, route.parameters)], "responses": responses}


def _parameter(parameter: Parameter[Any]) -> Json:
    return {
        "name": parameter.name,
        "in": "path" if parameter is ID else "query",
        "required": parameter.is_required,
        "schema": parameter.schema(),
        "description": parameter.description,
    }
