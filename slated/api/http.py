"""One HTTP handler behind both listeners."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable
from zlib import crc32

from aiohttp import web

from slated import LONGEST_REQUEST, __version__
from slated.api import access, web_page
from slated.api.errors import ApiError
from slated.api.query import Answer, Query, as_json, failure
from slated.api.routes import Api
from slated.api.stream import stream
from slated.api.table import match
from slated.base.heap import give_back_unused
from slated.engine.disk import Unresponsive
from slated.engine.publisher import Publisher
from slated.views import wire

MAX_TCP_CONNECTIONS = 512
_LONG_LOAD = 0.25  # seconds
_HEADERS = {"Slated-Version": __version__, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

_Serve = Callable[[web.BaseRequest, Query], Awaitable[web.StreamResponse]]


def _is_unix(transport: asyncio.BaseTransport | None) -> bool:
    connection = transport.get_extra_info("socket") if transport else None
    return connection is not None and connection.family == socket.AF_UNIX


class Server(web.Server):
    """A server with a limit on TCP connections: any user can open those, and must not use up the descriptors."""

    def __init__(self, handler: "Handler") -> None:
        super().__init__(handler, access_log=None, max_line_size=LONGEST_REQUEST, handler_cancellation=True)
        self._over_tcp: set[object] = set()

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        if not _is_unix(transport):
            self._over_tcp.add(handler)
            if len(self._over_tcp) > MAX_TCP_CONNECTIONS:
                message = f"the limit of {MAX_TCP_CONNECTIONS} TCP connections is reached"
                body = failure(ApiError(503, "too_many_connections", message)).body
                transport.write(b"HTTP/1.0 503 Service Unavailable\r\n\r\n" + body)
                transport.close()

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        self._over_tcp.discard(handler)
        super().connection_lost(handler, exc)


class Handler:
    def __init__(self, api: Api, publisher: Publisher, token: str) -> None:
        self._api, self._publisher, self._keys = api, publisher, access.Keys(token)

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        route, session_id = match(request.rel_url.raw_path)
        try:
            page = None if request.path.startswith("/v1/") else web_page.file_at(request.path)
            if not _is_unix(request.transport):
                access.check_origin(request.headers)
                if page is None:
                    self._keys.check(request.headers, ticket_will_do=route is not None and route.takes_a_ticket)
            if request.method not in ("GET", "HEAD"):
                raise ApiError(405, "method_not_allowed", "slated only answers GET")
            if request.body_exists:
                raise ApiError(413, "request_too_large", "a request has no body")
            if route and route.served_by == "server":
                serve: _Serve = getattr(self, route.handler)
                return await serve(request, Query(route, session_id, request.query, self._api.board.clock()))
            return _response(request, page or await self._answer(request))
        except (ApiError, Unresponsive) as error:
            response = _response(request, failure(error))
            response.force_close()
            return response

    async def _answer(self, request: web.BaseRequest) -> Answer:
        began = time.monotonic()
        answer = await self._api.get(request.rel_url.raw_path, request.query)
        if time.monotonic() > began + _LONG_LOAD:
            give_back_unused()
        return answer

    async def events(self, request: web.BaseRequest, query: Query) -> web.StreamResponse:
        return await stream(request, query, self._publisher, _HEADERS)

    async def token(self, request: web.BaseRequest, _query: Query) -> web.StreamResponse:
        return _response(request, as_json(wire.Token(self._keys.token)))

    async def ticket(self, request: web.BaseRequest, _query: Query) -> web.StreamResponse:
        if self._api.port is None:
            raise ApiError(503, "no_port", "the daemon has no TCP port to serve the page on; see `slatectl doctor`")
        return _response(request, as_json(wire.Ticket(self._keys.issue_ticket(), self._api.port)))


def _response(request: web.BaseRequest, answer: Answer) -> web.Response:
    headers = {**_HEADERS, **answer.headers, "Content-Type": f"{answer.content_type}; charset=utf-8"}
    if answer.content_type in ("text/html", "image/svg+xml"):
        headers |= {"Content-Security-Policy": web_page.POLICY, "Referrer-Policy": "no-referrer"}
    if answer.status == 200:
        headers["ETag"] = f'"{len(answer.body):x}-{crc32(answer.body):08x}"'
        if headers["ETag"] in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
    return web.Response(status=answer.status, body=answer.body, headers=headers)
