"""The words of a session's notices."""

from slated.rules.reports.notices import NoticeKind, Occasion
from slated.text import shown
from slated.views import wire

_HEADLINES: dict[NoticeKind, str] = {
    "dialog": "needs you",
    "error": "stopped on an error",
    "question": "has a question",
    "check-failed": "stopped on a failed check",
    "finished": "finished",
    "landed": "landed",
    "conflict": "has a conflict",
}


def notice(occasion: Occasion, name: str, now: str, goal: str, review: wire.Review | None) -> wire.Notice:
    flags = review.flags if review else []
    warning = f"⚠ {flags[0].text}" if flags else ""
    said = shown(occasion.text) or now
    if occasion.kind == "finished":
        is_unproven = any(flag.kind == "unproven_claim" for flag in flags)
        parts = [warning, review.line if review else "", goal if is_unproven else said or goal]
    elif occasion.kind == "landed":
        parts = [warning, goal]
    elif occasion.kind == "question":  # it may stand in for "finished"
        parts = [warning, said or goal]
    else:
        parts = [said or goal]
    title, body = f"{name} {_HEADLINES[occasion.kind]}", " · ".join(filter(None, parts))
    return wire.Notice(occasion.kind, f"{occasion.at:.3f}", title, body, list(occasion.covered_by))
