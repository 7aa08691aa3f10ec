"""What a host sends is input like any other: it must have the right shape, and its text is only text."""

import json
import re
from datetime import datetime
from typing import Any

import msgspec

from slatectl import HostDown
from slated.api.openapi import answer_type
from slated.text import visible
from slated.views import wire

_EVENTS = {"snapshot": wire.SessionList, "changes": wire.Changes}
_COLOUR = re.compile(r"(\x1b\[(?:[0-2]|3[1-4])(?:;(?:[12]|3[1-4]))*m|\n)")  # all that slated's own text uses
_TIMES = ("since", "last_active")


def checked_body(host: str, path: str, parameters: dict[str, str], status: int, body: bytes) -> bytes:
    if parameters.get("raw") and status == 200:  # a patch, which is asked for only where no terminal shows it
        return body
    if parameters.get("format") == "text":
        parts = _COLOUR.split(body.decode(errors="replace"))
        return "".join(part if index % 2 else visible(part) for index, part in enumerate(parts)).encode()
    return json.dumps(_checked(host, body, answer_type(path) if status == 200 else wire.Error)).encode()


def checked_event(host: str, name: str, data: bytes) -> Any:
    return _checked(host, data, _EVENTS[name]) if name in _EVENTS else None


def _checked(host: str, data: bytes, shape: type) -> Any:
    try:
        return _inert(msgspec.to_builtins(msgspec.json.decode(data, type=shape)), msgspec.json.decode(data))
    except (ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise HostDown(f"{host}: its answer was not understood ({visible(str(error)[:100])})") from None


def _inert(value: Any, sent: Any) -> Any:
    """A checked value with its text made safe. A field that an older host never `sent` gets no default."""
    if isinstance(value, dict):
        for time in filter(None, map(value.get, _TIMES)):
            datetime.fromisoformat(time).timestamp()
        return {key: _inert(item, sent[key]) for key, item in value.items() if key in sent}
    if isinstance(value, list | tuple):
        return list(map(_inert, value, sent))
    return visible(value) if isinstance(value, str) else value
