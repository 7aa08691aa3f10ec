"""When a chat was begun, and when its own process last wrote it."""

from msgspec import Struct

from slated.agents.jsonl import loose, object_of, seconds
from slated.agents.tail import first_line
from slated.base.files import read_end
from slated.base.memo import Files

_SUMMARY = frozenset({"summary", "memoryScratchpad"})
_LAST_BYTES = 16 << 10


class Span(Struct, frozen=True):
    began: float = 0
    written: float = 0


def span_of(files: Files, chat: str) -> Span:
    """Each process that starts adds a summary to the chat before its own, which is no sign of life."""
    written, was_summarised = files.modified_at(chat), False
    for line in reversed((read_end(chat, _LAST_BYTES) or b"").splitlines()):
        update = object_of(loose(line).get("$set"))
        if not update or not update.keys() <= _SUMMARY:
            written = seconds(update.get("lastUpdated"), written) if was_summarised else written
            break
        was_summarised = True
    return Span(seconds(loose(first_line(chat) or b"").get("startTime"), 0), written)
