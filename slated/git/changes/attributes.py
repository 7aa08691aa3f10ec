"""What a checkout's attributes and settings say of a file."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from slated.base.paths import absolute, folders_above
from slated.facts import Tree
from slated.git.reader import Reader
from slated.workspace.git_config import core_setting, user_folder

if TYPE_CHECKING:
    from dulwich.attrs import Pattern

Attributes = dict[bytes, bytes | bool | None]
Source = tuple[str, bytes]  # a file's text, after the folder that it speaks of, which is empty or ends in a slash


def outer_attributes(git: Reader, tree: Tree) -> tuple[bytes, bytes]:
    """The two files that no commit holds: the person's, which is the weakest, and the repository's, the strongest."""
    setting = core_setting(git.files, "attributesFile", git.common, tree.git_dir or git.common)
    persons = absolute(setting, tree.path) if setting else f"{user_folder()}/attributes"
    return git.files.data(persons) or b"", git.files.data(f"{git.common}/info/attributes") or b""


def folders_of(path: str) -> list[str]:
    """Where a `.gitattributes` may speak of a path, from the top."""
    return ["", *(f"{one}/" for one in folders_above(path))]


def attributes_of(git: Reader, tree: Tree, path: str, inner: Iterable[Source]) -> Attributes:
    weakest, strongest = git.shared(outer_attributes, tree)
    found: Attributes = {}
    for folder, text in (("", weakest), *inner, ("", strongest)):
        for pattern, attributes in _rules(text) if text else ():
            if pattern.match(os.fsencode(path.removeprefix(folder))):
                found |= {b"text": False, b"merge": False} if attributes.get(b"binary") else {}
                found |= attributes
    return found


@lru_cache(maxsize=4)
def _rules(text: bytes) -> list[tuple["Pattern", Attributes]]:
    return list(_parsed(text))


def _parsed(text: bytes) -> Iterator[tuple["Pattern", Attributes]]:
    from dulwich.attrs import Pattern, parse_git_attributes  # slow to import

    for line in BytesIO(text):
        try:
            yield from ((Pattern(pattern), {**values}) for pattern, values in parse_git_attributes(BytesIO(line)))
        except Exception:  # git too skips a bad line, and what the library raises depends on its version
            continue


def converts_line_ends(git: Reader, tree: Tree, path: str) -> bool:
    """Whether git would store the file's CRLF as LF."""
    inner = ((folder, git.files.data(f"{tree.path}/{folder}.gitattributes") or b"") for folder in folders_of(path))
    attributes = attributes_of(git, tree, path, inner)
    if (text := attributes.get(b"text", attributes.get(b"crlf"))) is not None:
        return bool(text)
    return attributes.get(b"eol") in (b"lf", b"crlf") or git.shared(_has_autocrlf, tree)


def _has_autocrlf(git: Reader, tree: Tree) -> bool:
    setting = core_setting(git.files, "autocrlf", git.common, tree.git_dir or git.common)
    return (setting or "").lower() in ("true", "yes", "on", "1", "input")
