"""Which sessions were left with `/clear`. The chats do not say, but the project's `logs.json` has all that was typed.

Its entries bear the id that their process began with, whichever session that process is in by now.
"""

from msgspec import Struct

from slated.agents.jsonl import BadLine, LineDecoder, loose, seconds
from slated.agents.tail import first_line
from slated.base.memo import Files

_COMMANDS = ("/clear", "/new")
_NEXT_BEGINS = 10.0  # seconds after the command, as hooks run in between
_LARGEST = 8 << 20


class _Typed(Struct, rename="camel"):
    session_id: str = ""
    message: str = ""
    timestamp: str = ""


_decode = LineDecoder(list[_Typed])


def was_left(files: Files, project: str, session_id: str, chat: str, written: float) -> bool:
    """Whether its process was told to clear after the session was last `written`."""
    clears = files.cached(_clears_by_process, f"{project}/logs.json")
    if (own := clears.get(session_id)) is None and any(clears.values()):
        began = seconds(loose(first_line(chat) or b"").get("startTime"), 0)
        own = next((times for times in clears.values() if any(0 <= began - at < _NEXT_BEGINS for at in times)), None)
    return any(at > written for at in own or ())


def _clears_by_process(files: Files, path: str) -> dict[str, list[float]]:
    try:
        entries = _decode(files.data(path, _LARGEST) or b"[]")
    except BadLine:  # as while it is being rewritten
        return {}
    clears: dict[str, list[float]] = {entry.session_id: [] for entry in entries}
    for entry in entries:
        if entry.message.strip() in _COMMANDS:
            clears[entry.session_id].append(seconds(entry.timestamp, 0))
    return clears
