"""Colour, and text measured in a terminal's cells."""

from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from slated.base.durations import duration
from slated.views import wire
from slated.views.present import segment

# The terminal's own palette, so that it suits light and dark themes alike.
_CODES = {"accent": "34", "red": "31", "amber": "33", "green": "32", "dim": "2", "bold": "1"}
STATUS_TONES = {"needs_you": "amber bold", "working": "accent", "finished": "", "idle": "dim", "ended": "dim"}
LIGHT_TONES = {"G": "green", "Y": "amber", "R": "red"}
_WIDEST, _UNKNOWN_WIDTH = 1000, 200

Span = tuple[str, str]  # text, and the names of its styles


class Terminal(Struct, frozen=True):
    width: int
    color: bool
    now: float

    @classmethod
    def asked_for(cls, width: int, color: bool, now: float) -> "Terminal":
        return cls(min(width, _WIDEST) or _UNKNOWN_WIDTH, color, now)

    def paint(self, text: str, styles: str) -> str:
        if not (self.color and styles and text):
            return text
        return f"\x1b[{';'.join(_CODES[style] for style in styles.split())}m{text}\x1b[0m"

    def line(self, spans: list[Span], width: int | None = None, *, padded: bool = False) -> str:
        """Spans cut to a width."""
        room, parts = self.width if width is None else width, []
        overflows = span_cells(spans) > room
        for text, styles in spans:
            kept = cut(text + "  ", room) if overflows and cells(text) >= room else text
            parts.append(self.paint(kept, styles))
            room -= cells(kept)
            if kept != text:
                break
        return "".join(parts) + " " * (room if padded else 0)

    def ago(self, time: wire.Time | None) -> str:
        return duration(self.now - datetime.fromisoformat(time).timestamp()) if time else ""


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_width, text))


@lru_cache(maxsize=4096)
def _width(character: str) -> int:
    from wcwidth import wcwidth  # slow to import, and JSON never needs it

    # A variation selector makes the character before it an emoji, two cells wide.
    return 1 if character == "\ufe0f" else max(0, wcwidth(character))


def span_cells(spans: list[Span]) -> int:
    return sum(cells(text) for text, _ in spans)


def cut(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    if text.isascii():
        return text[: width - 1].rstrip() + "…" if width > 0 else ""
    used, kept = 1, []
    for character in text:
        if (used := used + cells(character)) > width:
            break
        kept.append(character)
    return "".join(kept).rstrip() + "…" if width > 0 else ""


def wrap(text: str, width: int) -> list[str]:
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and cells(lines[-1]) + 1 + cells(word) > width:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return lines


def step_styles(step: wire.Step) -> str:
    return step.tone if step.state in ("done", "current") or step.tone == "green" else "dim"


def bar(flow: wire.Flow) -> list[Span]:
    return [(segment(step), step_styles(step)) for step in flow.steps] if flow.bar else []


def word(flow: wire.Flow) -> Span:
    tones = {step.tone for step in flow.steps}
    return flow.word, "red" if "red" in tones else "green" if flow.landed and flow.current == "land" else ""
