"""Text that the flags read again: a command's output, and an edit's lines."""

import re
from collections.abc import Callable

from msgspec import Struct

from slated.events import Command, Edit, Event
from slated.rules.acts import EditAct
from slated.shell.summaries import clean

TextOf = Callable[[Event], str | None]

_HEADER = re.compile(r"(?:--- |\+\+\+ |\*\*\* (?:Update|Add|Delete) File: )(\S.*)")
_LONGEST_LINE = 400


class Lines(Struct, frozen=True):
    """An edit's lines, each stripped."""

    removed: list[str] = []
    added: list[str] = []
    before: list[str] = []  # the removed ones among their context
    after: list[str] = []  # the added ones among theirs


def output_of(command: Command, text_of: TextOf) -> str:
    return clean(raw_output_of(command, text_of))


def raw_output_of(command: Command, text_of: TextOf) -> str:
    return (text_of(command) or "").removeprefix(f"$ {command.text}\n")


def lines_of(edit: EditAct, text_of: TextOf) -> Lines:
    """Empty where the record holds no diff: for a shell command, and for a new file."""
    lines = Lines()
    if not isinstance(edit.event, Edit):
        return lines
    text, is_its_file = text_of(edit.event) or "", True
    if edit.change.how == "replace" and not text.startswith(("@@ ", "--- ", "*** ")):
        return lines
    for line in text.splitlines():
        if len(edit.event.changes) > 1 and (header := _HEADER.match(line)):
            if header[1] != "/dev/null":
                is_its_file = edit.change.path.endswith(header[1].removeprefix("./"))
        elif is_its_file and line.startswith(("+", "-", " ")) and not line.startswith(("+++ ", "--- ")):
            bare = line[1:].strip()[:_LONGEST_LINE]
            (lines.removed if line[0] == "-" else lines.after).append(bare)
            (lines.added if line[0] == "+" else lines.before).append(bare)
    return lines
