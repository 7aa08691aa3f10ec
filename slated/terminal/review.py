"""A review as spans. Its marks and words say everything, and colour only repeats them."""

from slated.rules.review.words import Group
from slated.terminal.style import Span
from slated.views import wire

QUEUE_MARKS: dict[Group, Span] = {"answer": ("◆", "amber"), "fix": ("✗", "red"), "review": ("✓", "green")}
SEPARATOR: Span = (" · ", "dim")
_TONES = {"✓": "green", "✗": "red"}


def line_spans(review: wire.Review | None) -> list[Span]:
    """The checks, the delivery and the size."""
    if not (review and review.line):
        return []
    parts = review.line.split(SEPARATOR[0])
    return [span for part in parts for span in (SEPARATOR, (part, _TONES.get(part[-1:], "dim")))][1:]


def flag_span(flag: wire.Flag) -> Span:
    return f"⚠ {flag.text}", "red" if flag.is_grave else "amber"


def gravest_spans(review: wire.Review | None) -> list[Span]:
    """The gravest flag, and how many others there are."""
    if not (review and review.flags):
        return []
    gravest, *others = review.flags
    return [flag_span(gravest), (f" (+{len(others)})", "dim")] if others else [flag_span(gravest)]


def review_spans(review: wire.Review | None) -> list[Span]:
    """The gravest flag and then the line, so that a cut takes the flag last."""
    flag, line = gravest_spans(review), line_spans(review)
    return [*flag, SEPARATOR, *line] if flag and line else flag or line


def has_stopped(session: wire.Session) -> bool:
    """Whether a session has come to rest, so that its line is a result and not a passing state."""
    at_dialog = session.needs and session.needs.kind != "error" and not session.needs.closing
    return bool(session.review and session.review.group != "wait" and not at_dialog)
