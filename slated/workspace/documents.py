"""Briefs and plan docs: Markdown files that give a session its goal."""

import re
from collections.abc import Iterator

from slated.agents.catalogue import CATALOGUE
from slated.base.memo import Files
from slated.base.paths import absolute, basename, inside, relative
from slated.facts import Document, Item, Tree
from slated.workspace.checkout import contained
from slated.workspace.outline import (
    Outline,
    outline,
)

LARGEST = 512 << 10  # a plan doc, which may keep a log
_LARGEST_BRIEF = 64 << 10
_NEVER_BRIEFS = {"readme", "changelog", "contributing", "skill"}
_NEVER_BRIEFS |= {agent.instructions.lower().removesuffix(".md") for agent in CATALOGUE}
# A checklist in such a place is one to consult, which nobody ticks.
_REFERENCE = re.compile(
    r"(?:^|/)(?:\w{0,40}templates?|references|skills|\.\w{1,40}/(?:agents|commands))/"
    r"|(?<![a-z])(?:template|guide|guidelines|protocol|policy|patterns|conventions|instructions|runbook)\.\w+$"
)
_UNREAD = Item(f"make this plan a readable text file of at most {LARGEST >> 10} KiB", False)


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
