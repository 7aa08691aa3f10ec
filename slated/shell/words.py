"""A command's words: its program, options and operands."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from slated.base.paths import basename

_INTERPRETER = re.compile(r"(?:python|pypy)[\d.]*|py")


@lru_cache(maxsize=512)
def program(word: str) -> str:
    """`.venv/bin/python3.12`, `tsc.cmd` and `eslint@9` by their usual names."""
    name = basename(word.replace("\\", "/")).removesuffix(".exe").removesuffix(".cmd").partition("@")[0]
    return "python" if name.startswith("py") and _INTERPRETER.fullmatch(name) else name


def skip_options(words: Sequence[str], valued: Collection[str] = ()) -> int:
    """Where the leading options end."""
    index = 0
    while index < len(words) and words[index].startswith("-"):
        if words[index] == "--":
            return index + 1
        index += 2 if words[index] in valued else 1
    return index


def operands(words: Sequence[str], valued: Collection[str] = ()) -> list[str]:
    """The words that are neither options nor the values of options."""
    found, skip = [], False
    for word in words:
        if not skip and not word.startswith("-"):
            found.append(word)
        skip = not skip and word in valued
    return found


def options(words: Sequence[str], names: Collection[str]) -> list[str]:
    """The values of these options, given as `--name value` or `--name=value`."""
    found: list[str] = []
    for index, word in enumerate(words):
        name, equals, value = word.partition("=")
        if name in names:
            found += [value] if equals else words[index + 1 : index + 2]
    return found


def option(words: Sequence[str], names: Collection[str]) -> str | None:
    return next(iter(options(words, names)), None)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def folder_after(folder: str | None, target: str | None) -> str | None:
    """Where a move to `target` leads. None is a folder that cannot be told, and "" is no move."""
    if target is None or "$" in target or "`" in target:
        return None
    if target.startswith(("/", "~")) or target[1:2] == ":":
        return target
    return None if folder is None else posixpath.join(folder, target) if target else folder
