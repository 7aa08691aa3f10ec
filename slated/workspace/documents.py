"""Briefs and plan docs: Markdown files that give a session its goal."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from slated.agents.catalogue import CATALOGUE
from slated.base.markdown import without_bold
from slated.base.memo import Files
from slated.base.paths import absolute, basename, inside, relative
from slated.facts import Document, Item, Tree
from slated.workspace.checkout import contained
from slated.workspace.frontmatter import split_frontmatter

if TYPE_CHECKING:
    from markdown_it.token import Token

LARGEST = 512 << 10  # a plan doc, which may keep a log
_LARGEST_BRIEF = 64 << 10
_NEVER_BRIEFS = {"readme", "changelog", "contributing", "skill"}
_NEVER_BRIEFS |= {agent.instructions.lower().removesuffix(".md") for agent in CATALOGUE}
# A checklist in such a place is one to consult, which nobody ticks.
_REFERENCE = re.compile(
    r"(?:^|/)(?:\w{0,40}templates?|references|skills|\.\w{1,40}/(?:agents|commands))/"
    r"|(?<![a-z])(?:template|guide|guidelines|protocol|policy|patterns|conventions|instructions|runbook)\.\w+$"
)
_SECTIONS = ("goal", "done when")
_BOLD = 7  # the depth of a line in bold, below that of any heading
_BOLD_LINE = re.compile(r"\*\*[^*\[☐☑☒]{1,120}\*\*:?")
_UNREAD = Item(f"make this plan a readable text file of at most {LARGEST >> 10} KiB", False)
_TICKS = set("xXｘＸ✓✔✅☑☒")
# Any sign in the brackets makes a box, as in `[/]` or `[~]`. A digit or another letter, or a link's target, does not.
_BOX = re.compile(
    r"^[ \t]*+(?P<bullet>(?:[-*+]|\d{1,9}[.)])[ \t]++)?(?P<emphasis>[*_]{0,2})"
    r"(?:\\?\[(?!\\?\]\S)[^\S\n]{0,4}(?P<mark>[xXｘＸ]|[^\w\s\\\]]|_)?\ufe0f?[^\S\n]{0,4}\\?\](?![(\[:])"
    r"|(?P<sign>[☐☑☒])\ufe0f?)(?P<closed>(?P=emphasis))?",
    re.M,
)
_PLAIN_BOX = re.compile(r"\[[ xX]\]|[☐☑☒]")
_NAME = re.compile(r"[^\W\d_](?:.*[^\W\d_])?")
_TYPED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣·–—][ \t]*|[-*+](?=\[))(?=\S)", re.M)
_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--).)*?-->", re.S)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[^\W\d])", re.M)


@dataclass
class Outline:
    title: str = ""
    goal: str = ""  # the first paragraph under a Goal heading
    items: list[Item] = field(default_factory=list)
    done_when: list[Item] = field(default_factory=list)  # those under a Done when heading
    status: str = ""


@lru_cache(maxsize=64)
def outline(text: str) -> Outline:
    from markdown_it import MarkdownIt  # slow to import, and most sessions have no document

    fields, body = split_frontmatter(text)
    found = Outline(status=_keyword(" ".join(fields.get("status", ()))))
    body = _TIGHT_HEADING.sub(r"\1 ", _TYPED_BULLET.sub(r"\1- ", body.replace("\xa0", " ")))
    tokens = MarkdownIt("commonmark").disable("inline").parse(body)
    sections: dict[int, str] = {}  # the headings above a token, by level
    level, opening = _BOLD, ""
    for index, token in enumerate(tokens):
        is_a_list = token.type == "code_block" and _opens_with_a_box(token.content)  # one that was indented too far
        if token.type != "inline" and not is_a_list:
            continue
        content, opener = _COMMENT.sub("", token.content), tokens[index - 1]
        words = " ".join(content.split())
        wants_a_goal = not found.goal and _named_section(sections) == "goal"
        if depth := _depth_as_a_heading(opener, words, may_be_bold=not wants_a_goal):
            sections = {above: name for above, name in sections.items() if above < depth}
            sections[depth] = _section_name(words)
            if depth < _BOLD and (not found.title or (depth == 1 and level > 1)):
                found.title, level = without_bold(words), depth
            opening = opening or without_bold(words)
            continue
        lead, items = _boxes(content, is_item=not is_a_list and tokens[index - 2].type == "list_item_open")
        found.items += items
        if "done when" in sections.values():
            found.done_when += items
        if wants_a_goal:
            found.goal = lead
        opening = opening or lead
    if level > 1 and fields.get("title"):
        found.title = " ".join(fields["title"])
    elif level > 1 and _section_name(found.title) in _SECTIONS:
        found.title = ""  # a section, not a title
    if not found.title and found.done_when and _section_name(opening) not in _SECTIONS:
        found.title = opening
    return found


def _depth_as_a_heading(opener: "Token", words: str, *, may_be_bold: bool) -> int:
    """0 for other text. People also head a part with a line in bold."""
    if opener.type == "heading_open":
        return int(opener.tag[1])
    return _BOLD if may_be_bold and opener.level == 0 and _BOLD_LINE.fullmatch(words) else 0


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


def brief_at(files: Files, named: str, folder: str, trees: tuple[Tree, ...]) -> Document | None:
    """The brief that a prompt names, if that is one."""
    if basename(named).partition(".")[0].lower() in _NEVER_BRIEFS:
        return None
    roots, common = [tree.path for tree in trees], trees[0].common
    for base in dict.fromkeys(filter(None, (folder, *roots, trees[0].main if named.startswith(".git/") else None))):
        path = absolute(named, base)
        real = contained(files, path, (*roots, common)) if files.stamp(path) else None
        if real and (text := files.text(real, _LARGEST_BRIEF)) and (found := outline(text)).title:
            within = min((relative(path, root) for root in roots), key=len).lower()
            if _lists_a_task(found, within) or "brief" in within or (common and inside(real, common)):
                return Document(
                    path, found.title, (*(found.done_when or found.items),), found.status in ("", "approved")
                )
    return None


def _lists_a_task(found: Outline, path: str) -> bool:
    if _REFERENCE.search(path):
        return bool(found.done_when) or any(item.done for item in found.items)
    return bool(found.items)


def plan_doc(files: Files, tree: Tree, branch: str) -> Document | None:
    return next((plan for plan in plan_docs(files, tree, branch) if plan.goal), None)


def plan_docs(files: Files, tree: Tree, branch: str) -> Iterator[Document]:
    """Also those that give no goal. One that cannot be read may hold open items, so it stands as one."""
    for root, folder in ((tree.common, "slate"), (tree.path, ".slate")):
        path = f"{root}/{folder}/plans/{branch}.md"
        if root and files.stamp(path) and contained(files, path, (root,)):
            if (text := files.text(path, LARGEST)) is None:
                yield Document(path, "", (_UNREAD,))
            else:
                found = outline(text)
                yield Document(path, found.goal or found.title, (*(found.done_when or found.items),))
