"""The files and lines in a patch: Codex's `*** Begin Patch` form, or a unified diff."""

import re

from msgspec.structs import replace

from slated.base.changes import Change, deleted, patched_by
from slated.base.paths import absolute

_CODEX_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+?)\r?$", re.M)
_MOVE = re.compile(r"^\*\*\* Move to: (.+?)\r?$", re.M)
_DIFF_HEADER = re.compile(r"^--- (?:a/)?([^\t\n]++).*+\n\+\+\+ (?:b/)?([^\t\n]++).*", re.M)


def changes_in_patch(text: str) -> list[Change]:
    found = []
    parts = _CODEX_HEADER.split(text)
    for verb, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        move = _MOVE.search(body)
        if verb == "Delete" or move:
            found.append(deleted(path))
        if verb != "Delete":
            found.append(patched_by(move[1] if move else path, body))
    if found:
        return found
    parts = _DIFF_HEADER.split(text)
    for old, new, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        found.append(deleted(old) if new == "/dev/null" else patched_by(new, body))
    return found


def edit_by_patch(patch: str, folder: str) -> tuple[Change, ...]:
    return tuple(replace(one, path=absolute(one.path, folder)) for one in changes_in_patch(patch))
