"""The parts of Cursor's records that slated reads. They hold no results, and no times but for a prompt's minute."""

import re
from datetime import datetime, timedelta, timezone
from typing import Any

from msgspec import Struct

from slated.agents.jsonl import Json, LineDecoder, loose, object_of, seconds, tag

_HIDDEN = "[REDACTED]"  # stands for the model's reasoning
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MINUTE = re.compile(
    r"\w+, (?P<month>\w{3})\w* (?P<day>\d\d?), (?P<year>\d{4}), (?P<hour>\d\d?):(?P<minute>\d\d)\s(?P<half>[AP])M"
    r" \(UTC(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::(?P<minutes>\d\d))?)?\)"
)
_CONTEXT = re.compile(r"\s*<[a-z_]+>")
# What Cursor itself says in the person's name, when work in the background has ended.
_FOLLOW_UPS = (
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    "The beginning of the above subagent result",
)
_SKILL = re.compile(r"^Skill Name: (.+)\nPath: (.+)", re.M)


class Block(Struct, gc=False):
    """Some text, or a tool call."""

    type: str = ""
    text: str = ""
    name: str = ""
    input: Any = None

    @property
    def arguments(self) -> Json:
        return loose(self.input) if isinstance(self.input, str) else object_of(self.input)


class Message(Struct, gc=False):
    content: str | list[Block] = ""


class Record(Struct, gc=False):
    """A message has a role, and anything else a type."""

    role: str = ""
    message: Message | None = None
    type: str = ""
    status: str = ""
    error: str | None = None

    @property
    def blocks(self) -> list[Block]:
        content = self.message.content if self.message else []
        return [Block("text", content)] if isinstance(content, str) else content

    @property
    def calls(self) -> list[Block]:
        return [block for block in self.blocks if block.type == "tool_use"]

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.type == "text")

    @property
    def reply(self) -> str:
        return self.text.strip().removesuffix(_HIDDEN).rstrip()

    @property
    def typed(self) -> str | None:
        """The person's own words. None where the message is Cursor's."""
        context, opens, rest = self.text.partition("<user_query>")
        if not opens:
            return None if _CONTEXT.match(context) or not context.strip() else context.strip()
        words = rest.rsplit("</user_query>", 1)[0].strip()
        return None if words.startswith(_FOLLOW_UPS) else words

    @property
    def skills(self) -> list[tuple[str, str]]:
        """The name and path of each one that the person attached."""
        return _SKILL.findall(tag(self._context, "manually_attached_skills"))

    @property
    def request(self) -> tuple[str, str | None]:
        """What was typed, as a skill's arguments and its `/name` where it opens with one."""
        typed = self.typed or ""
        first, *rest = typed.split(maxsplit=1) or [""]
        return ("".join(rest), first) if any(first == f"/{name}" for name, _ in self.skills) else (typed, None)

    @property
    def minute(self) -> float | None:
        """The start of the minute in which it was sent."""
        text = tag(self._context, "timestamp").strip()
        if not (found := _MINUTE.fullmatch(text)):
            return seconds(text, 0) or None
        offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
        hour = int(found["hour"]) % 12 + 12 * (found["half"] == "P")
        try:
            zone = timezone(-offset if found["sign"] == "-" else offset)
            day = int(found["year"]), _MONTHS.index(found["month"]) + 1, int(found["day"])
            return datetime(*day, hour, int(found["minute"]), tzinfo=zone).timestamp()
        except ValueError:
            return None

    @property
    def _context(self) -> str:
        return self.text.partition("<user_query>")[0]


decode_record: LineDecoder[Record] = LineDecoder(Record)
