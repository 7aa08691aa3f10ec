"""The slips of typing and pasting behind most of a parser's "invalid value"."""

import re

_SLIPS = {
    r"^\s*```": "a Markdown code fence",
    r"^\s*(?://|/\*)": "a comment of a form that is not allowed",
    "\xa0": "a no-break space",
    "[“”‘’]": "a curly quote",
    r"^\s*[\w-]+\s*=\s*\[?\s*(?!true\b|false\b)[A-Za-z~/]": "text with no quotes around it",
    r'"[A-Za-z]:\\(?!\\)': "a backslash that is not doubled",
}


def likely_slip(text: str, line: int) -> str:
    """What to add to a parser's complaint about a line, where a slip is seen on it."""
    lines = text.split("\n")
    at_fault = "".join(lines[line - 1 : line])
    for pattern, slip in _SLIPS.items():
        if re.search(pattern, at_fault):
            return f" (the line has {slip})"
    start = sum(map(len, lines[: line - 1])) + line - 1
    # Up to Python 3.12 the JSON parser blames the bracket's line, and from then on the comma's.
    if any(start < comma.end() and comma.start() < start + len(at_fault) for comma in re.finditer(r",\s*[\]}]", text)):
        return " (a comma follows the last item)"
    return ""
