"""Dispatch: from a path and its parameters to an answer."""

from collections.abc import Mapping

from slated.api import handlers
from slated.api.query import Answer, Query, Service, failure
from slated.api.table import match, no_route


class Api(Service):
    async def get(self, path: str, parameters: Mapping[str, str]) -> Answer:
        route, session_id = match(path)
        try:
            if route is None or route.served_by != "api":
                raise no_route(path)
            return await handlers.named(route.handler)(self, Query(route, session_id, parameters, self.board.clock()))
        except Exception as error:
            return failure(error, as_text=parameters.get("format") == "text")
