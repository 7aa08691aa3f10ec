"""A session as two lines of the live list. Its text is never read as markup."""

from datetime import datetime

from rich.text import Text

from slatectl.session import STATUS_LABELS, Session, label
from slated.base.durations import duration

_TONES = {"accent": "blue", "red": "red", "amber": "yellow", "green": "green"}
_STATUS_STYLES = {"needs_you": "bold yellow", "working": "blue", "finished": "", "idle": "dim", "ended": "dim"}
_WIDEST_LABEL = 34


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
        _fitted(Text(label(session), "bold"), min(_WIDEST_LABEL, width - 42), pad=True),
        "  ",
        _flow(session, exhaling),
    )
    doing = Text(session["now"], "yellow" if session["needs"] else "dim")
    wanted = _fitted(Text(goal(session)), max((width - 6) // 2, width - 6 - doing.cell_len))
    second = Text.assemble(edge, "  ", wanted, (" › " if wanted and doing else "", "dim"), doing)
    return Text("\n", "dim" if session.get("stale") else "").join([_fitted(first, width), _fitted(second, width)])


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
