"""Whether a brief or plan doc was rewritten for other work after its session stopped."""

import re
from collections.abc import Iterator

from slated.agents.source import Source
from slated.base.memo import Files
from slated.base.paths import absolute
from slated.events import Call, Command, Edit, Read
from slated.facts import Doubt
from slated.log import Conversation
from slated.workspace.documents import LARGEST
from slated.workspace.outline import outline

_MARGIN = re.compile(r"^(?: *\d+(?:\t|→|[:|] )|\+(?! \[)|</?\w+>)", re.M)  # a line's number, a diff's plus, a tag
_PIECE = 5  # letters; pieces rather than words, so that a typo costs little and any script will do


def doubts_about(files: Files, paths: tuple[str, ...], conversation: Conversation, source: Source) -> tuple[Doubt, ...]:
    """The documents that were saved after an ended session's last record, unless its transcript vouches for them."""
    doubts = []
    for path in paths:
        if files.modified_at(path) > conversation.last_active and (text := files.text(path, LARGEST)):
            is_contradicted = False
            for call, is_whole in _sightings(conversation, path):
                same = is_same_work(_MARGIN.sub("", (source.text_of(call) or "")[: 2 * LARGEST]), text)
                if same:
                    break
                is_contradicted |= is_whole and same is False
            else:
                doubts.append(Doubt(path, text, is_contradicted))
    return tuple(doubts)


def rewritten_among(doubts: tuple[Doubt, ...], committed: dict[str, str]) -> tuple[str, ...]:
    """`committed` has their texts in git when the session stopped. With no earlier text, a file is believed."""
    return tuple(
        doubt.path
        for doubt in doubts
        if doubt.is_contradicted or is_same_work(committed.get(doubt.path, ""), doubt.text) is False
    )


def is_same_work(earlier: str, later: str) -> bool | None:
    """Whether half of either's title, goal and items is in the other. None where `earlier` shows none of those."""
    gist_then, gist_now = _gist(earlier), _gist(later)
    if _half_within(gist_now, earlier) or _half_within(gist_then, later):
        return True
    return False if gist_then else None


def _gist(text: str) -> set[str]:
    found = outline(text)
    return set().union(*map(_pieces, (found.title, found.goal, *(item.text for item in found.items))))


def _half_within(gist: set[str], text: str) -> bool:
    return bool(gist) and 2 * len(gist & _pieces(text)) >= len(gist)


def _pieces(text: str) -> set[str]:
    letters = " ".join(["", *re.findall(r"\w+", text.casefold()), ""])
    return {letters[start : start + _PIECE] for start in range(len(letters) - _PIECE + 1)}


def _sightings(conversation: Conversation, path: str) -> Iterator[tuple[Call, bool]]:
    """The calls that read or wrote a file, each with whether its text shows that file from the top."""
    for log in conversation.logs:
        for call in (*log.looks, *log.events):
            if isinstance(call, Read) and call.state == "ok" and absolute(call.path, log.folder) == path:
                yield call, call.whole
            elif isinstance(call, Edit) and call.state == "ok":
                yield from ((call, change.how == "replace") for change in call.changes if change.path == path)
            elif isinstance(call, Command) and call.state == "ok":
                read = [absolute(name, call.folder) for name in call.script.reads]
                written = [change for _, change in call.script.changes if absolute(change.path, call.folder) == path]
                if path in read or written:
                    yield call, (read[:1] == [path] and not call.script.links) or any(one.added for one in written)
