"""Gemini CLI's older chats: one JSON document, which it empties and writes again at each change."""

import asyncio
import re
import time

import msgspec

from slated.agents.blocking import off_loop
from slated.agents.folders import last_written
from slated.agents.gemini.decoder import GeminiDecoder
from slated.agents.gemini.projects import folder_named_in
from slated.agents.jsonl import BadLine, LineDecoder, seconds
from slated.agents.lines import MAX_LINE, first_bytes
from slated.base.files import Stamp, read_bytes, stamp
from slated.base.references import Reference, offset_of, refers_to
from slated.base.warnings import TypedWarning
from slated.log import Log
from slated.text import counted

_REWRITE_TAKES = 5.0  # seconds after which a document that is not whole counts as damaged
_BATCH = 50  # messages between turns of the event loop
_SESSION_ID = re.compile(rb'"sessionId"\s*:\s*"([\w.-]+)"')


class _Content(msgspec.Struct, rename="camel"):
    messages: list[msgspec.Raw]
    project_hash: str = ""
    start_time: str | None = None
    summary: str | None = None


_decode: LineDecoder[_Content] = LineDecoder(_Content)


def is_document(path: str) -> bool:
    return path.endswith(".json")


def session_in(path: str) -> str:
    found = _SESSION_ID.search(first_bytes(path, 4096))
    return found[1].decode() if found else ""


def is_being_written(path: str) -> bool:
    return abs(time.time() - last_written(path)) < _REWRITE_TAKES


def _content_of(path: str) -> tuple[_Content, bytes]:
    if (data := read_bytes(path, MAX_LINE)) is None:
        raise BadLine(f"not readable, or over {MAX_LINE >> 20} MB")
    return _decode(data), data


def _load(path: str, folder: str) -> tuple[_Content, str]:
    content, data = _content_of(path)
    return content, folder or folder_named_in(data, content.project_hash)


def messages_at(path: str, references: list[Reference]) -> list[bytes] | None:
    """None unless every one of them is still there, as it was."""
    try:
        messages = _content_of(path)[0].messages
        found = [bytes(messages[offset_of(reference)]) for reference in references]
    except (BadLine, IndexError):
        return None
    return found if all(map(refers_to, references, found)) else None


class Document:
    """Stands in for a `Tail`. An event's `line` is its message's number, and its offset one less."""

    def __init__(self, folder: str) -> None:
        self._folder, self._lock = folder, asyncio.Lock()
        self._seen: Stamp = None
        self._problem = ""
        self.log = GeminiDecoder(folder).log

    async def catch_up(self, path: str) -> None:
        async with self._lock:
            if (now := stamp(path)) == self._seen:
                return
            try:
                content, folder = await off_loop(path, _load, path, self._folder)
            except TimeoutError:
                self._problem = TypedWarning("unresponsive", f"{path}: does not answer")
            except BadLine as error:
                if not is_being_written(path):
                    self.log, self._seen = GeminiDecoder(self._folder).log, now
                    self._problem = TypedWarning("unreadable", f"{path}: cannot be read: {error}")
            else:
                self.log, self._seen, self._problem = await _decoded(path, content, folder), now, ""

    def warnings(self) -> list[str]:
        log = self.log
        if self._problem:
            return [self._problem]
        skipped = f"{log.file}: skipped {counted(log.skipped, 'message')} ({log.first_skipped})"
        return [TypedWarning("skipped_lines", skipped)] if log.skipped else []


async def _decoded(path: str, content: _Content, folder: str) -> Log:
    decoder = GeminiDecoder(folder)
    log = decoder.log
    log.file, log.at, log.title = path, seconds(content.start_time, 0), (content.summary or "")[:300] or None
    for index, message in enumerate(map(bytes, content.messages)):
        log.line = index + 1
        log.enter(index, message)
        try:
            decoder.feed(message)
        except Exception as error:  # a fault in the adapter costs one message
            log.skip(f"could not be understood ({type(error).__name__})")
        if log.line % _BATCH == 0:
            await asyncio.sleep(0)
    log.enter(0, b"")
    if log.turn.state == "completed":
        log.turn.state = "replied"  # the calls that come with these words are recorded only once they are over
    return log
