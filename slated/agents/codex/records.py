"""The lines of a rollout, as far as they are read."""

from typing import Any

from msgspec import Raw, Struct

from slated.agents.jsonl import BadLine, LineDecoder, number_at, object_of, text_at


class Line(Struct, gc=False):
    type: str | None = None
    timestamp: Any = None
    ordinal: int | None = None
    payload: Raw = Raw()


decode_line = LineDecoder(Line)
decode_object: LineDecoder[dict[str, Any]] = LineDecoder(dict)


class Header(Struct, frozen=True):
    """What line 1 says of a rollout's place among the others."""

    parent: str = ""
    label: str = ""
    base: str = ""  # the rollout that this one carries on
    base_size: int = 0
    has_base_ordinal: bool = False
    is_spawned: bool = False  # a subagent, as against a review or the automatic approver
    is_approver: bool = False


def header_of(line: bytes) -> Header:
    try:
        meta = object_of(decode_object(line).get("payload"))
    except BadLine:
        return Header()
    origin = object_of(meta.get("source")).get("subagent")
    spawn = object_of(object_of(origin).get("thread_spawn"))
    base = object_of(meta.get("history_base"))
    parent = text_at(spawn, "parent_thread_id") or text_at(meta, "parent_thread_id")
    label = text_at(spawn, "agent_path").rpartition("/")[2] or text_at(spawn, "agent_role", "agent_nickname")
    is_aside = origin or meta.get("thread_source") == "tui_side_chat"  # what these inherit is not their work
    inherits = "" if is_aside else text_at(base, "thread_id")
    has_ordinal = number_at(base, "end_ordinal_exclusive") is not None
    size, is_approver = number_at(base, "end_byte_offset") or 0, object_of(origin).get("other") == "guardian"
    return Header(parent, label, inherits, size, has_ordinal, bool(spawn), is_approver)


def has_conversation(rollout: bytes) -> bool:
    """Whether anyone speaks in it. Quotes inside a text are escaped, so these can only be a record's own words."""
    return any(word in rollout for word in (b'"role"', b'"user_message"', b'"UserMessage"'))
