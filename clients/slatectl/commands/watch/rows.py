"""A session as a few lines of the live list. Its text is never read as markup."""

from datetime import datetime
from itertools import groupby

from rich.text import Text

from slatectl.session import STATUS_LABELS, Session, key_of, label
from slated.base.durations import duration
from slated.text import THERE_IS_MORE

GROUPS = {"answer": "bold yellow", "fix": "bold red", "review": "bold blue", "rest": "dim"}

_TONES = {"accent": "blue", "red": "red", "amber": "yellow", "green": "green"}
_STATUS_STYLES = {"needs_you": "bold yellow", "working": "blue", "finished": "", "idle": "dim", "ended": "dim"}
_NARROWEST_LABEL, _WIDEST_LABEL = 16, 34


def group(session: Session) -> str:
    own = review["group"] if (review := session.get("review")) else "answer" if session["needs"] else "rest"
    return own if own in GROUPS else "rest"


def nearest(listed: list[Session], drawn: list[str], cursor: int) -> Session | None:
    """The session that was drawn under the cursor, or else its closest neighbour that is still listed."""
    by_key = {key_of(session): session for session in listed}
    candidates = (*drawn[cursor:], *reversed(drawn[:cursor]), *by_key)
    return next((by_key[one] for one in candidates if one in by_key), None)


def under_headings(sessions: list[Session], drawn: dict[str, Text]) -> dict[str, Text]:
    """The rows, with each group's name above its first."""
    headed = dict(drawn)
    for name, members in groupby(sessions, group):
        first, *others = map(key_of, members)
        headed[first] = Text.assemble((f" {name.capitalize()} ({len(others) + 1})\n", GROUPS[name]), drawn[first])
    return headed


def goal(session: Session) -> str:
    return str(session["goal"]["text"] if session["goal"] else session["title"] or "")


def row(session: Session, *, width: int, now: float, chosen: bool, unseen: bool, exhaling: bool) -> Text:
    edge = Text("▌" if chosen else " ", "blue")
    age = duration(now - datetime.fromisoformat(session["since"]).timestamp()) if session["since"] else ""
    first = Text.assemble(
        edge,
        (STATUS_LABELS[session["status"]].ljust(12), _STATUS_STYLES[session["status"]]),
        ("old" if session.get("stale") else age.rjust(3), "dim"),
        (" • " if unseen else "   ", "bold blue"),
        _fitted(Text(label(session), "bold"), min(_WIDEST_LABEL, max(_NARROWEST_LABEL, width - 42)), pad=True),
        "  ",
        _flow(session, exhaling),
    )
    doing = Text(session["now"], "yellow" if session["needs"] else "dim")
    wanted = _fitted(Text(session.get("headline") or goal(session)), max((width - 6) // 2, width - 6 - doing.cell_len))
    second = Text.assemble(edge, "  ", wanted, (" › " if wanted and doing else "", "dim"), doing)
    if second.cell_len > width and session["needs"] and session["needs"]["kind"] == "permission":
        second = _fitted(second, width - len(THERE_IS_MORE)).append(THERE_IS_MORE, "yellow")
    lines = [first, second]
    if review := _review(session):
        lines.append(Text.assemble(edge, "  ", review))
    return Text("\n", "dim" if session.get("stale") else "").join(_fitted(line, width) for line in lines)


def _review(session: Session) -> Text:
    """The gravest flag comes first, so that it is the last to be cut."""
    if not (review := session.get("review")):
        return Text()
    parts = [Text(f"⚠ {flag['text']}", "red" if flag["is_grave"] else "yellow") for flag in review["flags"][:1]]
    return Text(" · ").join(filter(None, [*parts, Text(review["line"], "dim")]))


def _fitted(text: Text, width: int, *, pad: bool = False) -> Text:
    text.truncate(max(1, width), overflow="ellipsis", pad=pad)
    return text


def _flow(session: Session, exhaling: bool) -> Text:
    flow, bar = session["flow"], Text()
    for step in flow["steps"] if flow["bar"] else ():
        lit = step["state"] in ("done", "current")
        breathes = (
            exhaling and step["state"] == "current" and session["status"] == "working" and not session.get("stale")
        )
        tone = _TONES[step["tone"]] if lit or step["tone"] == "green" else "dim"
        bar.append("▬" if lit else "▭", f"dim {tone}" if breathes else tone)
    bar.pad_right(6 - len(bar))
    return bar.append(flow["word"], "red" if any(step["tone"] == "red" for step in flow["steps"]) else "")
