"""The list of sessions: one line each where the terminal is wide, two where it is not."""

from collections import Counter

from slated.terminal import style
from slated.terminal.style import STATUS_TONES, Span, Terminal, cells, cut, span_cells
from slated.text import counted
from slated.views import wire
from slated.views.present import STATUS_LABELS, goal_words, short_ids

_GAP = "  "
_LEAST_TEXT = 64  # cells for the goal and the present moment, below which they get a line of their own
_WIDEST_PROJECT = 34
_WARNINGS = 3


def table(sessions: list[wire.Session], terminal: Terminal, *, fold: bool) -> list[str]:
    rows = [session for session in sessions if not (fold and session.folded)]
    lines = _rows(rows, short_ids([session.id for session in sessions]), terminal) if rows else []
    counts = Counter(session.status for session in sessions)
    words = [
        f"{counts[status]} {'needs you' if counts[status] == 1 else 'need you'}"
        if status == "needs_you"
        else f"{counts[status]} {status}"
        for status in STATUS_LABELS
        if counts[status]
    ]
    if folded := len(sessions) - len(rows):
        words[-1] += f" (--all for {folded} more)" if folded < counts["ended"] else " (see --all)"
    totals = terminal.line([(" · ".join(words), "dim")])
    return [*lines, "", totals] if lines else [totals]


def _rows(sessions: list[wire.Session], ids: dict[str, str], terminal: Terminal) -> list[str]:
    bar_width = max(span_cells(style.bar(session.flow)) for session in sessions)
    agent_width = max(len(session.agent) for session in sessions)
    names = {session.id: f"{session.agent:<{agent_width}} {ids[session.id]}" for session in sessions}
    cells_of = [_fixed_cells(session, names[session.id], bar_width, terminal) for session in sessions]
    widths = [max(span_cells(row[column]) for row in cells_of) for column in range(5)]
    widths[2] = min(widths[2], _WIDEST_PROJECT)
    room = terminal.width - sum(widths) - len(_GAP) * 6
    lines = []
    if room >= _LEAST_TEXT:
        widest_goal = max(cells(goal_words(session)) for session in sessions)
        goal_width, now_width = _shared(room, widest_goal, max(cells(session.now) for session in sessions))
        for session, row in zip(sessions, cells_of, strict=True):
            texts = [[(goal_words(session), "")], [(session.now, _now_styles(session))]]
            lines.append(_joined([*row[:4], *texts, row[4]], [*widths[:4], goal_width, now_width, widths[4]], terminal))
        return lines
    for column, least in ((2, 14), (4, 0), (2, 0), (3, 0), (1, 0), (0, 1)):  # what gives way, in order
        excess = sum(width + len(_GAP) for width in widths if width) - len(_GAP) - terminal.width
        if excess > 0:
            widths[column] = 0 if column in (1, 4) else max(min(least, widths[column]), widths[column] - excess)
    for session, row in zip(sessions, cells_of, strict=True):
        goal, now = goal_words(session), session.now
        goal_width, _ = _shared(terminal.width - 5, cells(goal), cells(now))
        second = [(_GAP, ""), (cut(goal, goal_width), ""), (" › " if goal and now else "", "dim")]
        lines += [_joined(row, widths, terminal), terminal.line([*second, (now, _now_styles(session))])]
    return lines


def _fixed_cells(session: wire.Session, name: str, bar_width: int, terminal: Terminal) -> list[list[Span]]:
    bar = style.bar(session.flow)
    return [
        [(STATUS_LABELS[session.status], STATUS_TONES[session.status])],
        [(terminal.ago(session.since).rjust(3), "dim")],
        [
            (session.project, "bold"),
            (f" {session.branch}" if session.branch not in (None, session.project) else "", "dim"),
        ],
        [*bar, (" " * (bar_width - len(bar) + 1 if bar_width else 0), ""), style.word(session.flow)],
        [(name, "dim")],
    ]


def _shared(room: int, goal: int, now: int) -> tuple[int, int]:
    """The widths of the goal and of the present moment: half the room each, unless one needs less."""
    goal = min(goal, max(room // 2, room - now))
    return goal, min(now, room - goal)


def _joined(row: list[list[Span]], widths: list[int], terminal: Terminal) -> str:
    shown = [terminal.line(cell, width, padded=True) for cell, width in zip(row, widths, strict=True) if width > 0]
    return _GAP.join(shown).rstrip()


def _now_styles(session: wire.Session) -> str:
    return "amber" if session.needs else "dim"


def warning_lines(warnings: list[str], terminal: Terminal) -> list[str]:
    more = len(warnings) - _WARNINGS
    lines = [f"warning: {warning}" for warning in warnings[:_WARNINGS]]
    lines += [f"and {counted(more, 'more warning')}; --json lists them all"] if more > 0 else []
    return [terminal.paint(line, "dim") for line in lines]
