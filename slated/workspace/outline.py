"""What a Markdown file has of a task: a title, a goal and boxes to tick."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from slated.base.markdown import without_bold
from slated.facts import Item
from slated.workspace.frontmatter import split_frontmatter

if TYPE_CHECKING:
    from markdown_it.token import Token

_SECTIONS = ("goal", "done when")
_TICKS = set("xXｘＸ✓✔✅☑☒")
# Any sign in the brackets makes a box, as in `[/]` or `[~]`. A digit or another letter, or a link's target, does not.
_BOX = re.compile(
    r"^[ \t]*+(?P<bullet>(?:[-*+]|(?:\d{1,9}[.)]){1,4}\d{0,9}|[a-z][.)]|o(?=\t))[ \t]++)?(?P<emphasis>[*_]{0,2})"
    r"(?:\\?\[(?!\\?\]\S)[^\S\n]{0,4}(?P<mark>[xXｘＸ]|[^\w\s\\\]]|_)?\ufe0f?[^\S\n]{0,4}\\?\](?![(\[:])"
    r"|(?P<sign>[☐☑☒])\ufe0f?)(?P<closed>(?P=emphasis))?",
    re.M,
)
_PLAIN_BOX = re.compile(r"\[[ xX]\]|[☐☑☒]")
_AS_TYPED = str.maketrans("\xa0［］", " []")
_NAME = re.compile(r"[^\W\d_](?:.*[^\W\d_])?")
_TYPED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣·–—][ \t]*|[-*+](?=\[))(?=\S)", re.M)
_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--).)*?-->", re.S)
_TAG_LINE = re.compile(r"^[ \t]*</?\w[^\n]*>$", re.M)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[^\W\d])", re.M)


@dataclass
class Outline:
    title: str = ""
    goal: str = ""  # the first paragraph under a Goal heading
    items: list[Item] = field(default_factory=list)
    done_when: list[Item] = field(default_factory=list)  # those under a Done when heading
    status: str = ""

    def take(self, items: list[Item], headings: Collection[str]) -> None:
        self.items += items
        if "done when" in headings:
            self.done_when += items


@lru_cache(maxsize=64)
def outline(text: str) -> Outline:
    from markdown_it import MarkdownIt  # slow to import, and most sessions have no document

    fields, body = split_frontmatter(text)
    if _find_boxes(text.removesuffix(body), is_item=False):  # between two rules, which only look like frontmatter
        body = text
    found = Outline(status=_keyword(" ".join(fields.get("status", ()))))
    body = _TIGHT_HEADING.sub(r"\1 ", _TYPED_BULLET.sub(r"\1- ", body.translate(_AS_TYPED)))
    tokens = MarkdownIt("commonmark").disable("inline").parse(body)
    sections: dict[int, str] = {}  # the headings above a token, by level
    level, opening = 7, ""
    for index, token in enumerate(tokens):
        content, opener = _COMMENT.sub("", token.content), tokens[index - 1]
        if _may_swallow_a_list(token) and _has_a_list(content):
            found.take(_boxes(_TAG_LINE.sub("", content), is_item=False)[1], sections.values())
        if token.type != "inline":
            continue
        words = " ".join(content.split())
        if opener.type == "heading_open":
            depth = int(opener.tag[1])
            sections = {above: name for above, name in sections.items() if above < depth}
            if not (content.startswith("[") and _opens_with_a_box(content)):  # else it is a step, with its notes below
                sections[depth] = _section_name(words)
                if not found.title or (depth == 1 and level > 1):
                    found.title, level = without_bold(words), depth
                continue
        lead, items = _boxes(content, is_item=tokens[index - 2].type == "list_item_open")
        found.take(items, sections.values())
        opening = opening or ("" if sections else lead)
        if not found.goal and _named_section(sections) == "goal":
            found.goal = lead
    if level > 1 and fields.get("title"):
        found.title = " ".join(fields["title"])
    elif level > 1 and _section_name(found.title) in _SECTIONS:
        found.title = ""  # a section, not a title
    if found.done_when and not found.title:
        found.title = without_bold(opening)
    return found


def _may_swallow_a_list(token: "Token") -> bool:
    """As an indent that is too deep does, a tag with no blank line after it, and a fence that is left open."""
    if token.type == "fence" and token.map:
        return len(token.content.removesuffix("\n").split("\n")) == token.map[1] - token.map[0] - 1
    return token.type in ("code_block", "html_block") and not token.content.startswith(("<pre", "<table"))


def _keyword(words: str) -> str:
    """Without the case, width, emphasis and closing punctuation that it was typed with."""
    return unicodedata.normalize("NFKC", words).strip("*_:. ").lower()


def _section_name(heading: str) -> str:
    """Without its number or its emoji either."""
    name = _NAME.search(_keyword(heading))
    return name[0] if name else ""


def _find_boxes(paragraph: str, *, is_item: bool) -> list[re.Match[str]]:
    """With no bullet before it, `[!]` or `[]` is only text."""
    return [
        box
        for box in _BOX.finditer(paragraph)
        if box["bullet"] or (is_item and box.start() == 0) or _PLAIN_BOX.search(box[0])
    ]


def _opens_with_a_box(text: str) -> bool:
    return any(box.start() == 0 for box in _find_boxes(text, is_item=False))


def _has_a_list(code: str) -> bool:
    return any(box["bullet"] or box.start() == 0 for box in _find_boxes(code, is_item=False))


def _boxes(paragraph: str, *, is_item: bool) -> tuple[str, list[Item]]:
    """The words before its first box, and its items. With no bullets, one paragraph holds several."""
    boxes = _find_boxes(paragraph, is_item=is_item)
    starts, items = [*(box.start() for box in boxes), len(paragraph)], []
    for box, end in zip(boxes, starts[1:], strict=True):
        if text := " ".join(paragraph[box.end() : end].split()):
            opened = "" if box["closed"] else box["emphasis"]
            items.append(Item(opened + text, (box["mark"] or box["sign"]) in _TICKS))
    return " ".join(paragraph[: starts[0]].split()), items


def _named_section(sections: dict[int, str]) -> str | None:
    """The innermost of those that slated reads."""
    return next((name for name in reversed(sections.values()) if name in _SECTIONS), None)
