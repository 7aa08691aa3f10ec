"""The threads under a checkout's `.session/`, and which of them are a session's."""

import re
from collections.abc import Iterable

from slated.base.memo import Files
from slated.base.paths import basename
from slated.facts import Document, Thread, Tree
from slated.workspace.checkout import contained
from slated.workspace.outline import outline
from slated.workspace.thread_names import next_number

_LARGEST = 512 << 10
_NAMED = re.compile(r"(?<!done\.)\bthread\.([a-z0-9][\w-]*)")
_LIST = re.compile(r"tasks\.md|plan\.md|done\.plan(\.\d+)?\.md", re.I)


def session_folder(files: Files, tree: Tree) -> str | None:
    """It is usually a link into the main checkout, and may lead nowhere else."""
    folder = f"{tree.path}/.session"
    return folder if files.is_folder(folder) and contained(files, folder, (tree.path, tree.main)) else None


def read_within(files: Files, path: str, tree: Tree) -> str | None:
    return files.text(path, _LARGEST) if contained(files, path, (tree.path, tree.main, tree.common)) else None


def threads_of(files: Files, tree: Tree, mentions: Iterable[str], wanted: str) -> tuple[list[Thread], list[str]]:
    """The `wanted` one, else those that its paths and prompts name, else the current one; and the others' slugs."""
    if (folder := session_folder(files, tree)) is None:
        return [], []
    names = files.names(folder)
    slugs = [name[7:] for name in names if name.startswith("thread.") and files.is_folder(f"{folder}/{name}")]
    named = {wanted} if wanted else {slug for text in mentions if "thread." in text for slug in _NAMED.findall(text)}
    named = named or _current(read_within(files, f"{folder}/.current-thread", tree) or "", slugs)
    threads = [
        _thread(files, tree, f"{folder}/thread.{slug}", slug, next_number(names)) for slug in slugs if slug in named
    ]
    return threads, [slug for slug in slugs if slug not in named]


def _current(typed: str, slugs: list[str]) -> set[str]:
    """It may be typed as the folder's name or path, and in another case."""
    name = basename(typed.strip().rstrip("/")).removeprefix("thread.")
    return {name} if name in slugs else {slug for slug in slugs if slug.casefold() == name.casefold()}


def _thread(files: Files, tree: Tree, folder: str, slug: str, number: int) -> Thread:
    names = sorted(files.names(folder), key=lambda name: name.lower() != "tasks.md")
    texts = {
        f"{folder}/{name}": read_within(files, f"{folder}/{name}", tree) for name in names if _LIST.fullmatch(name)
    }
    lists = tuple(Document(path, "", tuple(outline(text).items)) for path, text in texts.items() if text is not None)
    reviews = tuple(f"{folder}/{name}" for name in names if re.fullmatch(r"review\.(.+\.)?md", name, re.I))
    return Thread(slug, folder, lists, reviews, tuple(path for path, text in texts.items() if text is None), number)
