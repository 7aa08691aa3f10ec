"""Transcript text made fit to show: bounded, with no control characters, no secrets."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from slated.base.masking import mask_secrets

THERE_IS_MORE = " (there is more)"  # after the start of a command, which must not pass for the whole
OMISSIONS = {"binary": "binary", "huge": "too large", "unknown": "content not known"}  # why a file has no patch

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Control characters as their pictures, so that an escape sequence is seen and not obeyed."""
    return _CONTROL.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def visible_with_tabs(line: str) -> str:
    return "\t".join(map(visible, line.split("\t")))


def visible_json(text: str) -> str:
    """One line of JSON with its control characters escaped. Its value stays the same."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def shown(text: str, limit: int = 300) -> str:
    return _shown(text[: limit * 4], limit)


@lru_cache(maxsize=1024)
def _shown(text: str, limit: int) -> str:
    line = visible(" ".join(mask_secrets(text).split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def shown_whole(text: str, limit: int = 50_000) -> str:
    """`shown` for text that keeps its lines and indentation. It says how much lies past the limit."""
    kept = text[:limit]
    if len(text) > limit and (words := kept.rsplit(maxsplit=1))[1:]:
        kept = words[0]  # half a secret would not be recognised
    lines = mask_secrets(kept.replace("\r\n", "\n")).rstrip("\n").split("\n")
    if left_out := len(text) - len(kept):
        lines.append(f"… {counted(left_out, 'more character')} left out")
    return "\n".join(map(visible_with_tabs, lines))


def with_breaks_marked(command: str) -> str:
    """On one line, where a bare join would have one line read as part of another's comment."""
    return command.strip().replace("\n", " ⏎ ")


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number} {one if number == 1 else several or one + 's'}"


def needing_you(number: int) -> str:
    return counted(number, "needs you", "need you")


def first_few(names: Sequence[str], most: int, spell: Callable[[str], str] = str) -> str:
    """As in "a, b and 3 more"."""
    named = ", ".join(map(spell, names[:most]))
    return f"{named} and {len(names) - most} more" if len(names) > most else named


def first_heading(markdown: str) -> str:
    """A plan's title: its first heading, else its first line."""
    heading = re.search(r"^#{1,3} +(.+)", markdown, re.M)
    return (heading[1] if heading else markdown.strip().partition("\n")[0]).strip()[:300]


def short_id(session_id: str) -> str:
    """Enough to tell it from others. `ses_` tells nothing, and UUIDs of version 7 open alike for a minute."""
    return session_id[: 13 if session_id[13:15] == "-7" else session_id.find("_") + 9]
