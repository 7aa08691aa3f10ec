"""Who may ask over TCP. The Unix socket needs no check: only its owner can open it."""

import hmac
import re
import secrets
import time
from collections.abc import Mapping

from slated.api.errors import ApiError

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?")
_TICKET_LIFE = 120.0


def check_origin(headers: Mapping[str, str]) -> None:
    """Any site that the person visits can aim at loopback, directly or under a name of its own."""
    host = headers.get("Host", "").lower()
    if not _LOOPBACK.fullmatch(host):
        raise ApiError(403, "bad_host", "the Host header must be localhost or 127.0.0.1; tunnel with `ssh -L`")
    if headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        raise ApiError(403, "bad_origin", "requests from other sites are refused")


class Keys:
    """The token, and single-use tickets for it: other users can see a browser's command line."""

    def __init__(self, token: str) -> None:
        self.token = token
        self._tickets: dict[str, float] = {}  # with when each expires

    def issue_ticket(self) -> str:
        now, ticket = time.monotonic(), secrets.token_urlsafe(24)
        self._tickets = {old: end for old, end in self._tickets.items() if end > now} | {ticket: now + _TICKET_LIFE}
        return ticket

    def check(self, headers: Mapping[str, str], *, ticket_will_do: bool) -> None:
        scheme, _, given = headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            if hmac.compare_digest(given.strip().encode(errors="replace"), self.token.encode()):
                return
            if ticket_will_do and self._tickets.pop(given, 0) > time.monotonic():
                return
        raise ApiError(401, "unauthorized", "send `Authorization: Bearer TOKEN`; the token lies beside the socket")
