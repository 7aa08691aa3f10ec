"""A review as its wire type."""

from msgspec import UNSET

from slated.events import Event
from slated.rules.points import Point
from slated.rules.review.words import CheckState, Flag, Review
from slated.text import shown, visible
from slated.views import wire
from slated.views.times import timestamp

_CHECKS: dict[CheckState, str] = {
    "passed": "{} ✓",
    "failed": "{} ✗",
    "stale": "{} stale",
    "running": "{} running",
    "unknown": "{} unread",
    "none": "untested",
}
_CI = {"passed": "CI ✓", "failed": "CI ✗", "pending": "CI pending"}


def review(found: Review, *, detailed: bool) -> wire.Review:
    return wire.Review(
        group=found.group,
        verdict=found.verdict,
        checks=found.checks,
        delivery=found.delivery,
        ci=found.ci,
        changes=found.size,
        flags=[_flag(one, detailed=detailed) for one in found.flags],
        next=found.next and shown(found.next),
        line=_line(found),
    )


def _line(found: Review) -> str:
    parts = []
    if found.checks != "none" or (found.delivery and not found.needs_no_check):
        parts.append("some " * found.is_in_part + _CHECKS[found.checks].format(found.checked))
    if found.delivery not in (None, "unknown"):
        parts.append(str(found.delivery))
    if found.ci:
        parts.append(_CI[found.ci])
    if found.size and found.size.files:
        parts.append(f"+{found.size.added} −{found.size.removed}")
    return " · ".join(parts)


def _flag(flag: Flag, *, detailed: bool) -> wire.Flag:
    return wire.Flag(
        flag.kind, shown(flag.text), flag.is_grave, [*map(_evidence, flag.evidence)] if detailed else UNSET
    )


def _evidence(point: Point) -> wire.Evidence:
    event = point.event or Event()
    return wire.Evidence(
        shown(point.text), timestamp(event.at), visible(point.file or event.file) or None, event.line or None
    )
