"""A reply in Markdown, as the sentences that the agent says itself."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from slated.base.markdown import without_bold, without_links

Form = Literal["prose", "item", "heading", "table", "quoted"]

FENCES = ("```", "~~~")
_LONGEST = 400
_BULLET = re.compile(r"(?:[-*+•]|\(?(?:\d{1,2}|[A-Da-d])[.)])\s+")
_DECORATION = re.compile(r"::[\w-]{1,40}\{|`?★ .{0,40}─────")  # a directive to the agent's client, or a banner
_CITED = re.compile(r'`[^`]{1,300}`|"[^"]{1,300}"|“[^“”]{1,300}”|«[^«»]{1,300}»|「[^「」]{1,300}」|https?://\S{1,400}')
_END = re.compile(  # the mark comes first, which lets the search skip to it
    r"[.!?؟。！？](?:(?<=[。！？])|"
    r"(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bz\.B.)(?<!\bнапр.)(?<!\.\..)[*_)]{0,2} (?![:;»?]))"
)


class Sentence(NamedTuple):
    text: str
    words: str  # in lower case, with what it cites or quotes blanked out
    form: Form


def sentences_of(reply: str) -> Iterator[Sentence]:
    """A code block or a line of a block quote is one empty sentence."""
    in_code = False
    for line in map(str.strip, reply.splitlines()):
        if line.startswith(FENCES):
            in_code ^= line.count("```") != 2
            yield Sentence("", "", "quoted")
        elif in_code or not any(map(str.isalnum, line)):
            continue
        elif line.startswith(">") or _DECORATION.match(line):
            yield Sentence("", "", "quoted")
        else:
            yield from _split(*_unmarked(line))


def _unmarked(line: str) -> tuple[str, Form]:
    is_bold = line.startswith("**") and line.rstrip(":").endswith("**") and line.count("**") == 2
    plain = without_links(without_bold(line))
    if line.startswith("|"):
        return plain.strip("| "), "table"
    if line.startswith("#") and line.lstrip("#").startswith(" "):
        return plain.lstrip("# "), "heading"
    if bullet := _BULLET.match(plain):
        return plain[bullet.end() :], "item"
    return plain, "heading" if is_bold and len(plain) < 40 and plain[-1] not in ".!?。！？" else "prose"


def _split(line: str, form: Form) -> Iterator[Sentence]:
    blanked = _CITED.sub(lambda cited: "…" * len(cited[0]), line)
    start = 0
    for end in chain(map(re.Match.end, _END.finditer(blanked)), [len(line)]):
        if text := line[start:end].strip(" *_"):
            words = re.sub("…+", "…", blanked[start:end]).strip(" *_").lower().replace("’", "'")
            yield Sentence(text[:_LONGEST], words if len(words) <= _LONGEST else words[:200] + words[-200:], form)
        start = end
