"""A line of an audit or a flag, and how such lines quote a session."""

from msgspec import Struct

from slated.events import Command, Event, Prompt
from slated.text import shown, with_breaks_marked


class Point(Struct, frozen=True):
    """One line of a reading, with what it rests on."""

    text: str
    event: Event | None = None
    file: str | None = None
    inferred: bool = False
    remedy: str = ""


def quote(text: str, limit: int = 120) -> str:
    return f"“{shown(text, limit)}”"


def quote_command(command: Command) -> str:
    return quote(with_breaks_marked(command.text), 60)


def typed(prompt: Prompt) -> str:
    return f"{prompt.command or ''} {prompt.text}".strip()
