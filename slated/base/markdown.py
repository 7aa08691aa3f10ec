"""Markdown as plain words. What stands in backticks is left as it is."""

import re

_LINK_OR_CODE = re.compile(r"`[^`]{1,300}`|(?<![A-Za-z0-9\]])\[([^\[\]]{1,200})\]\([^()]{0,400}\)")
_BOLD_OR_CODE = re.compile(r"(`[^`]{1,300}`)|\*\*")


def without_links(markdown: str) -> str:
    """Each link as its text. Code such as `handlers[name](event)` stays."""
    return _LINK_OR_CODE.sub(lambda found: found[1] or found[0], markdown) if "](" in markdown else markdown


def without_bold(markdown: str) -> str:
    return _BOLD_OR_CODE.sub(r"\1", markdown) if "**" in markdown else markdown
