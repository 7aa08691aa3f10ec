"""The parts of Cline's messages that slated reads."""

import re
from typing import Any, NamedTuple

from msgspec import Raw, Struct

from slated.agents.jsonl import Json, LineDecoder, loose, objects_of, tag, text_at

_INPUT = re.compile(r'\A\s*<user_input\b(?: mode="(\w*)")?[^>]*>(.*)</user_input>', re.S)
_COMMAND = re.compile(r'<user_command slash="([^"]+)">.*</user_command>|/([\w:-]+)(?!\S)', re.S)
# Cline's own words, which it sends as the person's.
_NOT_TYPED = ("[SYSTEM]", "[TASK RESUMPTION]", "<hook_context", "The user approved switching to act mode.")


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = None


class Metadata(Struct, rename="camel", gc=False):
    kind: str | None = None
    display_role: str | None = None
    display_only: bool | None = None
    user_run_span: int | None = None  # 0 for what does not begin a run


class Metrics(Struct, rename="camel", gc=False):
    input_tokens: float | None = None


class Message(Struct, gc=False):
    role: str = ""
    id: str | None = None
    content: str | list[Block] = ""
    ts: float | None = None
    metadata: Metadata | None = None
    metrics: Metrics | None = None

    @property
    def blocks(self) -> list[Block]:
        return [Block("text", self.content)] if isinstance(self.content, str) else self.content

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.type == "text")


class _Content(Struct, gc=False):
    messages: list[Raw]


decode_message: LineDecoder[Message] = LineDecoder(Message)
_decode_content: LineDecoder[_Content] = LineDecoder(_Content)


def messages_in(data: bytes) -> list[Raw]:
    return _decode_content(data).messages


class Typed(NamedTuple):
    text: str
    mode: str = ""
    command: str | None = None


def typed_in(message: Message) -> Typed | None:
    """None where a user's message is not the person's. A subagent's task comes with no markup."""
    text, mode, metadata = message.text, "", message.metadata or Metadata()
    if marked := _INPUT.match(text):
        mode, text = marked[1] or "", marked[2]
    elif metadata.user_run_span == 0 or metadata.display_role or metadata.kind or not text.strip():
        return None
    text = text.replace(f"<mode_notice>{tag(text, 'mode_notice')}</mode_notice>", "", 1).strip()
    if command := _COMMAND.match(text):
        return Typed(text[command.end() :].strip(), mode, f"/{(command[1] or command[2])[:200]}")
    return None if text.startswith(_NOT_TYPED) else Typed(text, mode)


class Result(NamedTuple):
    """How one operation ended. A call that lists several commands or files has one for each."""

    text: str = ""
    error: str = ""
    fields: Json = {}  # noqa: RUF012 - never changed
    is_whole_call: bool = False  # the call failed or was refused before any of its operations began


def results_of(block: Block) -> list[Result]:
    """A list of operations is kept as a list, and any other object as JSON in a string."""
    content = block.content
    items = objects_of(content)
    if operations := [item for item in items if "success" in item]:
        return list(map(_operation, operations))
    text = content if isinstance(content, str) else "\n".join(text_at(item, "text") for item in items)
    fields = content if isinstance(content, dict) else loose(text)
    if block.is_error:
        return [Result(error=text_at(fields, "error") or text or "failed", is_whole_call=True)]
    return [_operation(fields) if "success" in fields else Result(text, fields=fields)]


def _operation(fields: Json) -> Result:
    error = "" if fields["success"] else text_at(fields, "error") or "failed"
    return Result(text_at(fields, "result"), error)
