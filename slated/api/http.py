"""One HTTP handler behind both listeners."""

import hashlib
import socket

from aiohttp import web

from slated import __version__
from slated.api import access
from slated.api.query import Answer, ApiError, failure
from slated.api.routes import Api
from slated.api.stream import stream
from slated.daemon.publisher import Publisher

_HEADERS = {"Slated-Version": __version__, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Handler:
    def __init__(self, api: Api, publisher: Publisher, token: str) -> None:
        self._api, self._publisher, self._token = api, publisher, token

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            connection = request.transport.get_extra_info("socket") if request.transport else None
            if connection is None or connection.family != socket.AF_UNIX:
                access.check_origin(request.headers)
                access.check_token(request.headers, self._token)
            if request.method not in ("GET", "HEAD"):
                raise ApiError(405, "method_not_allowed", "slated only answers GET")
            if request.body_exists:
                raise ApiError(413, "request_too_large", "a request has no body")
            if request.path == "/v1/events":
                return await stream(request, self._publisher, _HEADERS)
            return _response(request, await self._api.get(request.path, request.query))
        except ApiError as error:
            response = _response(request, failure(error))
            response.force_close()
            return response


def _response(request: web.BaseRequest, answer: Answer) -> web.Response:
    headers = {**_HEADERS, "Content-Type": f"{answer.content_type}; charset=utf-8"}
    if answer.status == 200:
        headers["ETag"] = f'"{hashlib.blake2b(answer.body, digest_size=12).hexdigest()}"'
        if headers["ETag"] in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
    return web.Response(status=answer.status, body=answer.body, headers=headers)
