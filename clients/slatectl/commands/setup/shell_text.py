"""Our part of a shell command in the person's settings, which they may have added to."""

import io
import os
import re
import shlex
from itertools import pairwise

from slatectl.installed import program
from slated.shell.wrappers import unwrap

_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""", re.S)
_OPERATOR = re.compile(r"[;&|<>()`\n]")
_HARMLESS_END = re.compile(r"(?: 2> ?(?:/dev/null|&1))?(?: ?\|\| ?(?:true|:|exit 0))?;?\Z")


def mentions(command: object, name: str) -> bool:
    """Whether `slatectl NAME` is anywhere in it."""
    return isinstance(command, str) and bool(re.search(rf"""(?<![\w.-])slatectl["']?\s+{name}(?![\w-])""", command))


def options_of(command: str, name: str) -> list[str] | None:
    """What follows `slatectl NAME`. None unless that is all that the command runs."""
    command = _HARMLESS_END.sub("", command.strip(), 1)
    try:
        words = unwrap(shlex.split(command)).words
    except ValueError:
        return None
    is_ours = words[1:2] == [name] and os.path.basename(words[0]) == "slatectl"
    return words[2:] if is_ours and not _has_an_operator(command) else None


def pointed_here(command: str, name: str) -> str:
    """The command with this installation's program, if its `slatectl` is a word of its own."""
    stream = io.StringIO(command, newline="")
    lexer = shlex.shlex(stream, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words, starts = [], [0]
    try:
        for word in lexer:
            words.append(os.path.basename(word))
            starts.append(stream.tell())
        last = [*pairwise(word.rstrip(";") for word in words)].index(("slatectl", name))
    except ValueError:
        return command
    first = last - 2 if last >= 2 and words[last - 1] == "-m" else last
    if _has_an_operator(command[starts[first] : starts[last + 1]]):
        return command
    return f"{command[: starts[first]]}{shlex.join(program('slatectl'))} {command[starts[last + 1] :]}"


def _has_an_operator(text: str) -> bool:
    return bool(_OPERATOR.search(_QUOTED.sub("", text)))
