"""Change a JSON document's text only where its value changes."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_SPACE = " \t\r\n"
_BEFORE_VALUE = re.compile(r'\s*(?:("(?:[^"\\]|\\.)*")\s*:\s*)?')
_AFTER_VALUE = re.compile(r"\s*([,\]}])")


class _Member(NamedTuple):
    key: str | None  # None in an array
    value: Any
    before: str  # space, and the key
    text: str
    after: str  # space before its comma


def spliced(text: str, value: Any, newline: str) -> str:
    """The text, which is valid JSON, made to hold `value`. What is new takes the document's indent."""
    indent = re.search(r'^[ \t]+(?=")', text, re.M)
    body = text.strip(_SPACE)
    return text.replace(body, _changed(body, value, newline, indent[0] if indent else "  "), 1)


def _changed(text: str, new: Any, margin: str, indent: str) -> str:
    """One value's new text. `margin` starts a line at its depth."""
    old = json.loads(text)
    if old == new:
        return text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return _fresh(new, margin, indent)
    members, parts, inner = list(_members(text)), [], margin + indent
    for index, (key, value) in enumerate(new.items() if isinstance(new, dict) else ((None, item) for item in new)):
        if isinstance(new, dict):
            kept = next((one for one in members if one.key == key), None)
        elif len(old) == len(new):
            kept = members[index]
        else:
            kept = next((one for one in members if one.value == value), None)
        if kept:
            parts.append(kept.before + _changed(kept.text, value, inner, indent) + kept.after)
        else:
            label = "" if key is None else f"{json.dumps(key)}: "
            parts.append(inner + label + _fresh(value, inner, indent))
    return text[0] + ",".join(parts) + text[len(text[:-1].rstrip(_SPACE)) :]


def _fresh(value: Any, margin: str, indent: str) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin)


def _members(text: str) -> Iterator[_Member]:
    """The members of an object or array that is not empty."""
    start = 1
    while start < len(text) and (before := _BEFORE_VALUE.match(text, start)):
        value, end = json.JSONDecoder().raw_decode(text, before.end())
        after = _AFTER_VALUE.match(text, end)
        assert after
        key = json.loads(before[1]) if before[1] else None
        yield _Member(key, value, before[0], text[before.end() : end], after[0][:-1] if after[1] == "," else "")
        start = after.end()
