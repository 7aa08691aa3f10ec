"""Search a text for a pattern of many alternatives, without compiling or running those that cannot match.

A task can hide any runner, so hundreds are tried on its output. Nearly all hold some plain words, and looking for
those is far cheaper than a search.
"""

import re
from collections.abc import Iterator
from functools import cache

_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|\{[\d,]+\}|.", re.S)
_SPECIAL = re.compile(r"\\\w|\[.+|[.^$+]", re.S)
_SHORT = 400  # characters; a shorter text is searched sooner than a second pattern is compiled


def matches(pattern: str, text: str) -> list[re.Match[str]]:
    """Where each of a pattern's alternatives matches, by position. `^` and `$` hold at each line."""
    found: list[re.Match[str]] = []
    for words, branch in _branches(pattern):
        if words in text:
            is_by_line = len(text) > _SHORT and branch.startswith("^")
            found += _at_line_starts(branch, text) if is_by_line else _compiled(branch).finditer(text)
    return sorted(found, key=re.Match.start) if len(found) > 1 else found


def _at_line_starts(branch: str, text: str) -> Iterator[re.Match[str]]:
    """As `finditer`. That tries `^` at every character, where a search for a newline skips from one to the next."""
    end = 0
    for start in (0, *map(re.Match.end, _compiled(f"\n(?={branch})").finditer(text))):
        if start >= end and (match := _compiled(branch).match(text, start)):
            end = match.end()
            yield match


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.M)


@cache
def _branches(pattern: str) -> tuple[tuple[str, str], ...]:
    """Each outermost alternative, after the longest plain text that a match of it must hold."""
    found, branch, plain, depth = [], "", [""], 0
    for token in _TOKEN.findall(f"{pattern}|") if pattern else ():
        if token == "|" and not depth:
            found.append((max(plain, key=len), branch))
            branch, plain = "", [""]
            continue
        branch += token
        depth += (token == "(") - (token == ")")
        if token[0] in "?*{":
            plain[-1:] = plain[-1][:-1], ""
        elif depth or token == ")" or _SPECIAL.fullmatch(token):
            plain.append("")
        else:
            plain[-1] += token[-1]
    return tuple(found)
