"""Briefs and plan docs: Markdown files that give a session its goal."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from slated.base.memo import Files
from slated.base.paths import absolute, basename, inside, relative
from slated.facts import Document, Item, Tree
from slated.workspace.checkout import contained
from slated.workspace.frontmatter import split_frontmatter

LARGEST = 64 << 10
_NEVER_BRIEFS = {"readme", "changelog", "contributing", "agents", "claude", "skill"}
_SECTIONS = ("goal", "done when")
_BOX = re.compile(r"\[([ xX✓✔]?)\]\s+(.+)", re.S)
_TYPED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣·–—][ \t]*|[-*+](?=\[))(?=\S)", re.M)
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
    found = Outline(status=" ".join(fields.get("status", ())).lower())
    body = _TIGHT_HEADING.sub(r"\1 ", _TYPED_BULLET.sub(r"\1- ", body.replace("\xa0", " ")))
    tokens = MarkdownIt("commonmark").disable("inline").parse(body)
    sections: dict[int, str] = {}  # the headings above a token, by level
    level = 7
    for index, token in enumerate(tokens):
        if token.type != "inline":
            continue
        words, opener = " ".join(token.content.split()), tokens[index - 1]
        if opener.type == "heading_open":
            depth = int(opener.tag[1])
            sections = {above: name for above, name in sections.items() if above < depth}
            sections[depth] = words.strip("*_: ").lower()
            if not found.title or (depth == 1 and level > 1):
                found.title, level = words, depth
        elif tokens[index - 2].type == "list_item_open" and (box := _BOX.match(words)):
            found.items.append(Item(box[2], bool(box[1].strip())))
            if "done when" in sections.values():
                found.done_when.append(found.items[-1])
        elif not found.goal and _named_section(sections) == "goal":
            found.goal = words
    if level > 1 and fields.get("title"):
        found.title = " ".join(fields["title"])
    elif level > 1 and found.title.strip("*_: ").lower() in _SECTIONS:
        found.title = ""  # a section, not a title
    return found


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
        if real and (text := files.text(real, LARGEST)) and (found := outline(text)).title:
            within = min((relative(path, root) for root in roots), key=len)
            if found.items or "brief" in within.lower() or (common and inside(real, common)):
                return Document(
                    path, found.title, (*(found.done_when or found.items),), found.status in ("", "approved")
                )
    return None


def plan_doc(files: Files, tree: Tree, branch: str) -> Document | None:
    for root, folder in ((tree.common, "slate"), (tree.path, ".slate")):
        path = f"{root}/{folder}/plans/{branch}.md"
        if root and files.stamp(path) and contained(files, path, (root,)) and (text := files.text(path, LARGEST)):
            found = outline(text)
            if found.goal or found.title:
                return Document(path, found.goal or found.title, (*(found.done_when or found.items),))
    return None
