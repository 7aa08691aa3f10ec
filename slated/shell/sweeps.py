"""Edits in bulk, whose files another command lists. The command line shows at most their folder and their type."""

import posixpath
import re
from collections.abc import Sequence
from itertools import takewhile

from slated.base.changes import SWEEP, Change
from slated.shell.words import operands, program

_SEARCHERS = ("grep", "egrep", "rg", "ag", "ack", "fd")
_WITH_A_VALUE = ("-g", "--glob", "-t", "--type", "--include", "--exclude", "--exclude-dir")
_ANY_OF_A_TYPE = re.compile(r"(?<!!)(?<!exclude=)\*(\.\w{1,10})$")
_SUBSTITUTION = re.compile(r"s([/|#@,])((?:\\.|(?!\1)[^\\\n]){1,400})\1(?:\\.|(?!\1)[^\\\n]){0,400}\1g?;?")
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s'"]+)""")
_PATH_LITERAL = re.compile(r"""['"]((?:[/~][\w./@*-]{0,200}|[\w@*][\w./@*-]{0,200})\.[a-z]{1,5})['"]""")


def listed_by(words: Sequence[str], editor: Sequence[str]) -> list[Change]:
    """For the files that a command such as `grep -rl` or `find` prints. `editor` is the `sed` that gets them."""
    if not words or program(words[0]) not in (*_SEARCHERS, "find", "git", "ls"):
        return []
    places = _places(words)
    if any("$" in place for place in places):
        return []
    types = {found[1] for word in words if (found := _ANY_OF_A_TYPE.search(word))}
    return [Change(_within(places, types), replaced=_text_replaced(editor))]


def substituted(text: str, editor: Sequence[str]) -> list[Change]:
    """For those of `$(…)`, by its first command."""
    words = ["".join(parts) for parts in _WORD.findall(text.strip("$()`"))]
    return listed_by([*takewhile(lambda word: word != "|" and ">" not in word, words)], editor)


def rewritten_by_script(code: str) -> list[Change]:
    """For a script that rewrites files in a loop or through a function, by the paths that it spells out."""
    paths = _PATH_LITERAL.findall(code)
    types = {posixpath.splitext(path)[1] for path in paths}
    return [Change(_within(paths, types))] if paths else []


def _text_replaced(editor: Sequence[str]) -> str:
    """The longest plain run in the pattern of a lone `s/…/…/`, if every match must hold it."""
    scripts = [found for word in editor if (found := _SUBSTITUTION.fullmatch(word))]
    if len(scripts) != 1 or editor.count("-e") > 1 or re.search(r"[|(\[{$]", scripts[0][2]):
        return ""
    text = max(re.split(r"\\\w|\\[<>]|.\\?[*?+]|\\|[.^]", scripts[0][2]), key=len)
    return text[:100] if len(text.strip()) >= 3 else ""


def _places(words: Sequence[str]) -> Sequence[str]:
    name, arguments = program(words[0]), words[1:]
    if name == "find":
        return [*takewhile(lambda word: word[:1] not in "-(!", arguments)]
    named = operands(arguments, _WITH_A_VALUE)
    if name == "git":
        return named[2:] if named[:1] == ["grep"] else named[1:] if named[:1] == ["ls-files"] else ()
    return named if name == "ls" else named[1:]


def _within(places: Sequence[str], endings: set[str]) -> str:
    """In the folder that has all the places, or else in the first that lies elsewhere."""
    folders = [posixpath.dirname(one) if re.search(r"\*|\w\.\w+$", one) else one for one in places]
    folders = [posixpath.dirname(one.partition("*")[0]) if "*" in one else one for one in folders]
    elsewhere = next((folder for folder in folders if folder.startswith(("/", "~", ".."))), None)
    name = SWEEP + ("".join(endings) if len(endings) == 1 else "")
    return posixpath.join(elsewhere or posixpath.commonpath(folders or [""]), name)
