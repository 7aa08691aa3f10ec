"""Who may ask over TCP. The Unix socket needs no check: only its owner can open it."""

import hmac
import re
from collections.abc import Mapping

from slated.api.query import ApiError

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?")


def check_origin(headers: Mapping[str, str]) -> None:
    """Any site that the person visits can aim at loopback, directly or under a name of its own."""
    host = headers.get("Host", "").lower()
    if not _LOOPBACK.fullmatch(host):
        raise ApiError(403, "bad_host", "the Host header must be localhost or 127.0.0.1; tunnel with `ssh -L`")
    if headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        raise ApiError(403, "bad_origin", "requests from other sites are refused")


def check_token(headers: Mapping[str, str], token: str) -> None:
    scheme, _, given = headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(errors="replace"), token.encode()):
        raise ApiError(401, "unauthorized", "send `Authorization: Bearer TOKEN`; the token lies beside the socket")
