"""One HTTP handler behind both listeners."""

import asyncio
import hashlib
import socket

import msgspec
from aiohttp import web

from slated import __version__
from slated.api import access, web_page
from slated.api.query import Answer, ApiError, failure
from slated.api.routes import Api
from slated.api.stream import stream
from slated.engine.publisher import Publisher
from slated.views import wire

MAX_REQUEST_LINE = 32 << 10
MAX_TCP_CONNECTIONS = 512
_HEADERS = {"Slated-Version": __version__, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def _is_unix(transport: asyncio.BaseTransport | None) -> bool:
    connection = transport.get_extra_info("socket") if transport else None
    return connection is not None and connection.family == socket.AF_UNIX


class Server(web.Server):
    """Any user of the machine can open TCP connections, so they must not use up the socket's descriptors."""

    def __init__(self, handler: "Handler") -> None:
        super().__init__(handler, access_log=None, max_line_size=MAX_REQUEST_LINE, handler_cancellation=True)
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
        try:
            page = None if request.path.startswith("/v1/") else web_page.files().get(request.path)
            if not _is_unix(request.transport):
                access.check_origin(request.headers)
                if page is None:
                    self._keys.check(request.headers, ticket_will_do=request.path == "/v1/token")
            if request.method not in ("GET", "HEAD"):
                raise ApiError(405, "method_not_allowed", "slated only answers GET")
            if request.body_exists:
                raise ApiError(413, "request_too_large", "a request has no body")
            if request.path == "/v1/events":
                return await stream(request, self._publisher, _HEADERS)
            answer = page or self._sign_in(request.path) or await self._api.get(request.path, request.query)
            return _response(request, answer)
        except ApiError as error:
            response = _response(request, failure(error))
            response.force_close()
            return response

    def _sign_in(self, path: str) -> Answer | None:
        if path == "/v1/token":
            return Answer(msgspec.json.encode(wire.Token(self._keys.token)))
        if path != "/v1/ticket":
            return None
        if self._api.port is None:
            raise ApiError(503, "no_port", "the daemon has no TCP port to serve the page on; see `slatectl doctor`")
        return Answer(msgspec.json.encode(wire.Ticket(self._keys.issue_ticket(), self._api.port)))


def _response(request: web.BaseRequest, answer: Answer) -> web.Response:
    headers = {**_HEADERS, **answer.headers, "Content-Type": f"{answer.content_type}; charset=utf-8"}
    if answer.content_type in ("text/html", "image/svg+xml"):
        headers |= {"Content-Security-Policy": web_page.POLICY, "Referrer-Policy": "no-referrer"}
    if answer.status == 200:
        headers["ETag"] = f'"{hashlib.blake2b(answer.body, digest_size=12).hexdigest()}"'
        if headers["ETag"] in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
    return web.Response(status=answer.status, body=answer.body, headers=headers)
