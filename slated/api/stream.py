"""`/v1/events`: a snapshot of the default list, then its changes, as server-sent events."""

import asyncio
import contextlib
import time

import msgspec
from aiohttp import web

from slated.api.errors import ApiError
from slated.api.handlers.listing import filter_of
from slated.api.query import Query
from slated.engine.publisher import Publisher
from slated.views import present, wire

MAX_SUBSCRIBERS = 256
HEARTBEAT = 15.0  # seconds
STALL = 30.0  # seconds for which a subscriber may stop reading


async def stream(
    request: web.BaseRequest, query: Query, publisher: Publisher, headers: dict[str, str]
) -> web.StreamResponse:
    wanted = await filter_of(publisher.board, query)  # a bad one is refused before the stream begins
    if len(publisher.subscribers) >= MAX_SUBSCRIBERS:
        raise ApiError(503, "too_many_subscribers", f"the limit of {MAX_SUBSCRIBERS} subscribers is reached")
    response = web.StreamResponse(headers={**headers, "Content-Type": "text/event-stream"})
    with publisher.subscription() as news, contextlib.suppress(ConnectionError):
        await response.prepare(request)
        sent: wire.SessionList | None = None
        spoke = time.monotonic()
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await news.wait()
            if publisher.closing or request.transport is None:
                break
            message = None
            if news.is_set():
                news.clear()
                current = present.session_list(filter(wanted, publisher.latest.sessions), publisher.latest.warnings)
                message, sent = _news(sent, current), current
            if message or time.monotonic() - spoke >= HEARTBEAT:
                try:
                    async with asyncio.timeout(STALL):
                        await response.write(message or _event("heartbeat", {}))
                except TimeoutError:
                    if request.transport:
                        request.transport.abort()
                    break
                spoke = time.monotonic()
    return response


def _news(sent: wire.SessionList | None, current: wire.SessionList) -> bytes | None:
    if sent is None:
        return _event("snapshot", current)
    if sent == current:
        return None
    before = {session.id: session for session in sent.sessions}
    changed = [session for session in current.sessions if before.pop(session.id, None) != session]
    order = [session.id for session in current.sessions]
    return _event("changes", wire.Changes(changed, list(before), order, current.warnings))


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), msgspec.json.encode(data))
