"""A file's change as the transcript tells it, edit by edit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from slated.base.changes import pack_lines
from slated.events import Edit
from slated.git.changes.content import MAX_FILE
from slated.git.changes.patch import PLAIN, Content, FileChange, FilePatch, patch_of, split_lines, with_header
from slated.rules.acts import EditAct
from slated.rules.review.texts import TextOf

_FILE = re.compile(r"^(?:--- (.*)\n\+\+\+ (.*)|\*\*\* (?:Add|Update|Delete) File: (.*))\n", re.M)
_HUNK = re.compile(rb"^@@(?: -(\d{1,9})(?:,\d+)? \+(\d{1,9}))?.*\n", re.M)


class Hunk(NamedTuple):
    old_start: int  # 0 where the transcript does not say
    new_start: int
    lines: list[bytes]

    def side(self, sign: bytes) -> bytes:
        """The text before it with `-`, and after it with `+`."""
        texts = []
        for line, following in zip(self.lines, [*self.lines[1:], b""], strict=True):
            if line[:1] in (b" ", sign):
                texts.append(line[1:-1] if following.startswith(b"\\") else line[1:])
        return b"".join(texts)

    def count(self, *signs: bytes) -> int:
        return sum(line.startswith(signs) for line in self.lines)

    def text(self) -> bytes:
        old, new = self.count(b" ", b"-"), self.count(b" ", b"+")
        starts = self.old_start or min(old, 1), self.new_start or min(new, 1)
        return b"@@ -%d,%d +%d,%d @@\n" % (starts[0], old, starts[1], new) + b"".join(self.lines)


def _told(edit: EditAct, text_of: TextOf) -> bytes | list[Hunk] | None:
    """The whole content that an edit wrote, or its hunks. None where the transcript has neither."""
    change = edit.change
    if not isinstance(edit.event, Edit) or (text := text_of(edit.event)) is None:
        return None
    if change.how == "replace" and pack_lines(text) == change.added:
        return text.encode(errors="replace")
    hunks = _hunks(_section(text, change.path).encode(errors="replace"))
    if change.how == "replace" and len(hunks) == 1 and not hunks[0].count(b" ", b"-"):
        return hunks[0].side(b"+")
    return hunks or None


def _section(text: str, path: str) -> str:
    first, *parts = _FILE.split(text)
    sections = [(parts[at : at + 3], parts[at + 3]) for at in range(0, len(parts), 4)]
    if len(sections) < 2:
        return sections[0][1] if sections else first
    fitting = (body for names, body in sections if any(name and f"/{path}".endswith(f"/{name}") for name in names))
    return next(fitting, "")


def _hunks(text: bytes) -> list[Hunk]:
    parts = [None, None, *_HUNK.split(text if text.endswith(b"\n") else text + b"\n")]
    hunks = []
    for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        lines = [line for line in split_lines(body or b"") if line[:1] in b" +-\\"]
        hunks.append(Hunk(int(old or 0), int(new or 0), lines))
    return [hunk for hunk in hunks if hunk.count(b"+", b"-")]


def _replaced(content: bytes, hunk: Hunk, signs: bytes) -> bytes | None:
    """One side of a hunk by the other. None unless it is there just once."""
    old, new = hunk.side(signs[:1]), hunk.side(signs[1:])
    if old and content.count(old) == 1:
        return content.replace(old, new)
    # A hunk ends in a line break that the file may lack, and one with no context may be a part of a line.
    if (cut := old.removesuffix(b"\n")) and content.count(cut) == 1 and (content.endswith(cut) or not hunk.count(b" ")):
        return content.replace(cut, new.removesuffix(b"\n"))
    return None


def unwound(content: bytes, edits: Sequence[EditAct], text_of: TextOf) -> bytes | None:
    """What a file held before some edits, if each of them can be taken back exactly."""
    for edit in reversed(edits):
        if not isinstance(hunks := _told(edit, text_of), list):
            return None
        for hunk in reversed(hunks):
            if (earlier := _replaced(content, hunk, b"+-")) is None:
                return None
            content = earlier
    return content


def made_by(change: FileChange, edits: Sequence[EditAct], text_of: TextOf) -> FileChange:
    """A change with only these edits, where they can be taken back from its result."""
    after = change.after
    if not (edits and after) or change.omitted or (before := unwound(after.data, edits, text_of)) is None:
        return change
    return change._replace(before=(change.before or after)._replace(data=before), left_out=0, unseen=None)


def _replayed(content: bytes, hunks: list[Hunk]) -> bytes | None:
    for hunk in hunks:
        if (later := _replaced(content, hunk, b"-+")) is None:
            return None
        content = later
    return content


def replayed(content: bytes | None, edits: Sequence[EditAct], text_of: TextOf) -> bytes | None:
    """What some edits make of a content, or of none, if each of them fits exactly."""
    for edit in edits:
        told = _told(edit, text_of)
        if isinstance(told, list):
            is_new = content is None and len(told) == 1 and not told[0].count(b" ", b"-")
            content = told[0].side(b"+") if is_new else _replayed(content or b"", told)
        else:
            content = told
    return content


def told_patch(path: str, edits: Sequence[EditAct], text_of: TextOf) -> tuple[FilePatch | None, bool]:
    """A file that it wrote whole is given as it ended, and any other edit by edit. Also whether no edit is missing."""
    if edits[-1].change.how == "delete":
        return None if edits[0].change.how == "replace" else FilePatch(path, "deleted", omitted="unknown"), True
    content: bytes | None = None
    steps: list[list[Hunk]] = []
    is_whole = True
    for edit in edits:
        told = _told(edit, text_of)
        if isinstance(told, bytes):
            content, steps = told, []
        elif told is None:
            is_whole = False
        elif content is not None and not steps and (later := _replayed(content, told)) is not None:
            content = later
        else:
            steps.append(told)
    if content is None and not steps:
        return FilePatch(path, "modified", omitted="unknown"), True
    start = FilePatch(path, "modified") if content is None else patch_of(FileChange(path, None, Content(content)))
    patch = start._replace(
        added=start.added + sum(hunk.count(b"+") for step in steps for hunk in step),
        removed=sum(hunk.count(b"-") for step in steps for hunk in step),
        text=start.text + b"".join(with_header(path, PLAIN, PLAIN, b"".join(map(Hunk.text, one))) for one in steps),
        change=None if steps else start.change,
    )
    return patch if len(patch.text) <= 2 * MAX_FILE else FilePatch(path, patch.kind, omitted="huge"), is_whole
