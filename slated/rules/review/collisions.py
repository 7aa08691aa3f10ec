"""The flags for work that collides with the default branch or with another session's."""

from collections.abc import Iterable, Iterator

from slated.base.paths import basename
from slated.facts import Overlap, Trouble
from slated.rules.points import Point
from slated.rules.review.words import Flag, Meeting
from slated.text import first_few

_NAMED, _EXPLAINED = 2, 10  # files in a flag's text, and in its evidence
_WORDS: dict[Trouble | None, str] = {
    None: "both changed it, and git would merge that",
    "lines": "both changed the same lines",
    "whole": "both changed it, and git cannot merge its kind",
    "deleted": "one deleted it, and the other changed or renamed it",
    "renamed": "each gave it another name",
    "folder": "one made it a file, and the other a folder",
    "moved": "one added it to a folder that the other moved",
    "unknown": "both changed it, and whether git would merge that cannot be told",
}


def overlap_words(overlap: Overlap) -> str:
    return _WORDS[overlap.trouble]


def collision_flags(meetings: Iterable[Meeting]) -> Iterator[Flag]:
    """Several sessions may have worked on one branch, which is named once."""
    conflicts: dict[tuple[str, bool], dict[str, Overlap]] = {}
    for meeting in meetings:
        for one in meeting.conflicts:
            conflicts.setdefault((meeting.name, meeting.session is None), {})[one.paths[0]] = one
        if meeting.shared:
            evidence = (Point(f"both have uncommitted edits to {path}") for path in meeting.shared[:_EXPLAINED])
            text = f"shares {first_few(meeting.shared, _NAMED, basename)} with {meeting.name}"
            yield Flag("shared_checkout", text, tuple(evidence))
    for (name, is_default), files in conflicts.items():
        evidence = (Point(f"{path}: {overlap_words(files[path])}") for path in list(files)[:_EXPLAINED])
        text = f"conflicts with {name}: {first_few(list(files), _NAMED, basename)}"
        remedy = f"bring in {name}, and resolve the conflict"
        yield Flag("conflict", text, tuple(evidence), is_grave=is_default, remedy=remedy)
