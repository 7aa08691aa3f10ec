"""A session's whole texts as wire types, masked and bounded."""

from msgspec.structs import replace

from slated.agents.source import Source
from slated.engine.snapshot import Snapshot
from slated.engine.whole_texts import FailureText, subjects_of, whole_texts
from slated.events import Call, Turn
from slated.rules.checks import Check
from slated.text import shown, shown_whole
from slated.views import wire

_LAST_LINES, _LONGEST_LINE, _MOST_NAMES = 20, 500, 50


def has_whole_texts(snapshot: Snapshot) -> bool:
    """Whether `with_whole_texts` has nothing to read."""
    return snapshot.memos.kept(_fields, snapshot.source, *subjects_of(snapshot)) is not None


def with_whole_texts(session: wire.Session, snapshot: Snapshot) -> wire.Session:
    """This may read the transcript, so it is not for the event loop."""
    assert isinstance(session.details, wire.Details)
    fields = snapshot.memos.pure(_fields, snapshot.source, *subjects_of(snapshot))
    return replace(session, details=replace(session.details, **fields))


def _fields(source: Source, turn: Turn | None, asking: tuple[Call, ...], failed: list[Check]) -> dict[str, object]:
    texts = whole_texts(source, turn, asking, failed)
    return {
        "reply": texts.reply and shown_whole(texts.reply),
        "request": texts.request and shown_whole(texts.request),
        "options": _names(texts.options),
        "failures": [_failure(one) for one in texts.failures],
    }


def _names(names: list[str]) -> list[str]:
    kept = [shown(name, _LONGEST_LINE) for name in names[:_MOST_NAMES]]
    return [*kept, f"… and {len(names) - len(kept)} more"] if len(names) > len(kept) else kept


def _failure(failure: FailureText) -> wire.FailedCheck:
    lines = shown_whole(failure.output, len(failure.output)).strip("\n").split("\n")  # masked before it is cut
    end = [line[:_LONGEST_LINE] + "…" if len(line) > _LONGEST_LINE else line for line in lines[-_LAST_LINES:]]
    if len(lines) > len(end):
        end.insert(0, "… earlier lines left out")
    return wire.FailedCheck(shown(failure.label), _names(failure.tests), "\n".join(end))
