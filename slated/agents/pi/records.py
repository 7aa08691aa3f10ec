"""The parts of pi's entries that slated reads. Its package describes them in `docs/session-format.md`."""

from collections.abc import Iterator
from typing import Any

from msgspec import Raw, Struct

from slated.agents.jsonl import BadLine, Json, LineDecoder, loose, object_of

_KEPT_OF_ERROR = 500  # characters, for a call that a script made


class Block(Struct, gc=False):
    """Some text, a thought, a picture or a tool call."""

    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Any = None

    @property
    def named_arguments(self) -> Json:
        return object_of(self.arguments)


class NestedCall(Block, gc=False):
    status: str = ""
    error: str = ""


class NestedCalls(Struct, gc=False):
    calls: list[NestedCall] = []


class Usage(Struct, rename="camel", gc=False):
    input: float | None = None
    cache_read: float | None = None
    cache_write: float | None = None

    @property
    def context(self) -> int:
        return int(min((self.input or 0) + (self.cache_read or 0) + (self.cache_write or 0), 1e12))


class Message(Struct, rename="camel", gc=False):
    role: str = ""
    content: str | list[Block] | None = None
    timestamp: float | str | None = None
    sections: dict[str, str | None] | None = None  # of the system prompt

    stop_reason: str | None = None
    error_message: str | None = None
    usage: Usage | None = None

    tool_call_id: str = ""
    tool_name: str = ""
    is_error: bool = False
    duration_ms: float | None = None  # absent where the tool never ran
    details: Raw = Raw(b"{}")  # of any shape, as extensions write it too
    nested_calls: NestedCalls | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(block.text for block in self.content if block.type == "text")
        return self.content or ""

    @property
    def was_interrupted(self) -> bool:
        """Escape during a call can surface as the next request's error, in Node's words."""
        return self.stop_reason == "aborted" or self.error_message == "This operation was aborted"

    @property
    def calls(self) -> list[Block]:
        """Those of a reply that broke off are never run."""
        if self.stop_reason in ("error", "aborted") or not isinstance(self.content, list):
            return []
        return [block for block in self.content if block.type == "toolCall"]

    @property
    def named_details(self) -> Json:
        return loose(self.details)


class NestedResult(Message, gc=False):
    """How a call that a script made ended. Of its output there is only the start of an error."""

    surely_exited: bool = False  # with a code other than 0, which was cut off with the rest


class Errand(Struct, rename="camel", gc=False):
    """A subagent's whole run, which the `subagent` extension puts in its result."""

    task: str = ""
    exit_code: int | None = None
    messages: list[Message] = []


class Errands(Struct, gc=False):
    results: list[Errand] = []


class Entry(Struct, rename="camel", gc=False):
    type: str
    id: str | None = None  # the first format has none
    parent_id: str | None = None
    timestamp: str | None = None
    message: Message | None = None
    cwd: str | None = None
    name: str | None = None
    target_id: str | None = None


decode_entry: LineDecoder[Entry] = LineDecoder(Entry)
_decode_errands: LineDecoder[Errands] = LineDecoder(Errands)

Part = Message | Block | Errand


def parts_of(message: Message) -> Iterator[Part]:
    """All that an entry tells, in order. What follows an errand is that subagent's. Events refer to parts by number."""
    yield from _own_parts(message)
    for errand in _errands(message):
        yield errand
        for inner in errand.messages:
            yield from _own_parts(inner)


def _own_parts(message: Message) -> Iterator[Part]:
    for call in message.nested_calls.calls if message.nested_calls else ():
        yield call
        yield _result_of(call, message)
    yield message
    yield from message.calls


def _result_of(call: NestedCall, script: Message) -> NestedResult:
    may_be_stopped = script.is_error or "timeout" in call.named_arguments
    return NestedResult(
        "toolResult",
        call.error,
        tool_call_id=call.id,
        is_error=call.status != "ok",
        duration_ms=0,
        surely_exited=len(call.error) >= _KEPT_OF_ERROR and not may_be_stopped,
    )


def _errands(result: Message) -> list[Errand]:
    try:
        return _decode_errands(bytes(result.details)).results if result.tool_name == "subagent" else []
    except BadLine:  # another extension's tool of that name
        return []
