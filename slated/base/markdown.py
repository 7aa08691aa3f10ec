"""The little that is read of a message's Markdown. What stands in backticks is left as it is."""

import re

_LINK_OR_CODE = re.compile(r"`[^`]{1,300}`|(?<![A-Za-z0-9\]])\[([^\[\]]{1,200})\]\([^()]{0,400}\)")
_NUMBERED = re.compile(r"^[#* ]{0,6}(\d{1,2})[.)][ *]", re.M)
_BOLD_OR_CODE = re.compile(r"(`[^`]{1,300}`)|\*\*")


def without_links(markdown: str) -> str:
    """Each link as its text. Code such as `handlers[name](event)` stays."""
    return _LINK_OR_CODE.sub(lambda found: found[1] or found[0], markdown) if "](" in markdown else markdown


def without_bold(markdown: str) -> str:
    return _BOLD_OR_CODE.sub(r"\1", markdown) if "**" in markdown else markdown


def numbered_items(markdown: str) -> int:
    """How many its one numbered list has. With several lists, or none, it is 0."""
    numbers = [*map(int, _NUMBERED.findall(markdown))]
    return len(numbers) if numbers == [*range(1, len(numbers) + 1)] else 0
