"""Conflicts between sessions, as wire types."""

import os
from collections.abc import Iterable

from slated.facts import Overlap
from slated.rules.review.collisions import overlap_words
from slated.rules.review.words import Meeting
from slated.text import shown, shown_whole, visible
from slated.views import wire

_MOST_FILES = 50  # of one meeting


def meeting(found: Meeting, *, only_conflicts: bool = False) -> wire.Meeting:
    overlaps = found.conflicts if only_conflicts else sorted(found.overlaps, key=lambda one: not one.is_conflict)
    files = [*map(_overlap, overlaps[:_MOST_FILES])]
    return wire.Meeting(shown(found.name), found.session and visible(found.session), files, paths(found.shared))


def paths(found: Iterable[str]) -> list[str]:
    return [visible(os.fsencode(path).decode(errors="replace")) for path in found]


def _overlap(overlap: Overlap) -> wire.Overlap:
    clashes = [wire.Clash(one.line, _text(one.text), one.other_line, _text(one.other_text)) for one in overlap.clashes]
    conflicts = None if overlap.trouble == "unknown" else overlap.is_conflict
    return wire.Overlap(paths(overlap.paths)[0], conflicts, overlap_words(overlap), clashes)


def _text(lines: bytes) -> str:
    return shown_whole(lines.decode(errors="replace").removesuffix("\n"))
