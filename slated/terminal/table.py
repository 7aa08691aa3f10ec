"""The list of sessions: grouped by what the person does, each with its review below it."""

from collections import Counter

from slated.base.trunks import USUAL_TRUNKS
from slated.terminal import style
from slated.terminal.review import gravest_spans, has_stopped, line_spans, review_spans
from slated.terminal.style import STATUS_TONES, Span, Terminal, cells, cut, span_cells
from slated.terminal.words import headline, now_words
from slated.text import counted, needing_you
from slated.views import wire
from slated.views.present import STATUS_LABELS, short_ids

_GAP = "  "
_LEAST_TEXT = 64  # cells for the goal and the present moment, below which they get a line of their own
_WIDEST_PROJECT = 34
_LEAST_NAME = 14  # cells for both the project and the branch
_GIVES_WAY = ((2, _LEAST_NAME), (4, 0), (2, 10), (1, 0), (3, 0), (2, 0), (0, 1))  # in order: a column, and down to what
_WARNINGS = 3
_HEADINGS = {"answer": "To answer", "fix": "To fix", "review": "To review", "rest": "The rest"}


def table(sessions: list[wire.Session], terminal: Terminal, *, fold: bool) -> list[str]:
    rows = [session for session in sessions if not (fold and session.folded)]
    lines = _grouped(rows, short_ids([session.id for session in sessions]), terminal) if rows else []
    counts = Counter(session.status for session in sessions)
    words = [
        needing_you(counts[status]) if status == "needs_you" else f"{counts[status]} {status}"
        for status in STATUS_LABELS
        if counts[status]
    ]
    if folded := len(sessions) - len(rows):
        words[-1] += f" (--all for {folded} more)" if folded < counts["ended"] else " (see --all)"
    totals = terminal.line([(" · ".join(words), "dim")])
    return [*lines, "", totals] if lines else [totals]


def _grouped(sessions: list[wire.Session], ids: dict[str, str], terminal: Terminal) -> list[str]:
    groups: dict[str, list[str]] = {group: [] for group in _HEADINGS}
    for session, row in zip(sessions, _rows(sessions, ids, terminal), strict=True):
        groups[_group(session)] += row
    if not any(session.review for session in sessions) or all(_group(session) == "rest" for session in sessions):
        return [line for rows in groups.values() for line in rows]
    lines = []
    for group, rows in groups.items():
        if rows:
            lines += ["", terminal.line([(_HEADINGS[group], "dim bold")]), *rows]
    return lines[1:]


def _group(session: wire.Session) -> str:
    if session.needs:  # also on an older host, which sends no review
        return "answer"
    return session.review.group if session.review and session.review.group in _HEADINGS else "rest"


def _review_lines(session: wire.Session, indent: int, terminal: Terminal) -> list[str]:
    """A session's flag and review line. They share a line with nothing else, so no claim can crowd them out."""
    review = session.review
    if not has_stopped(session):
        parts = [gravest_spans(review)]
    elif indent + span_cells(together := review_spans(review)) <= terminal.width:
        parts = [together]
    else:
        parts = [gravest_spans(review), line_spans(review)]
    if review and review.group == "fix" and review.next and not _shows_what_to_fix(review):
        parts.append([(f"next: {review.next}", "")])
    return [terminal.line([(" " * indent, ""), *part]) for part in parts if part]


def _shows_what_to_fix(review: wire.Review) -> bool:
    return review.checks == "failed" or any(flag.is_grave for flag in review.flags)


def _rows(sessions: list[wire.Session], ids: dict[str, str], terminal: Terminal) -> list[list[str]]:
    """Each session's lines: its columns take one where the terminal is wide, and two where it is not."""
    bar_width = max(span_cells(style.bar(session.flow)) for session in sessions)
    agent_width = max(len(session.agent) for session in sessions)
    names = {session.id: f"{session.agent:<{agent_width}} {ids[session.id]}" for session in sessions}
    cells_of = [_fixed_cells(session, names[session.id], bar_width, terminal) for session in sessions]
    widths = [max(span_cells(row[column]) for row in cells_of) for column in range(5)]
    widths[2] = min(widths[2], _WIDEST_PROJECT)
    room = terminal.width - sum(widths) - len(_GAP) * 6
    rows = []
    if room >= _LEAST_TEXT:
        widest_goal = max(cells(headline(session)) for session in sessions)
        goal_width, now_width = _shared(room, widest_goal, max(cells(now_words(session)) for session in sessions))
        indent = sum(widths[:2]) + len(_GAP) * 2
        for session, row in zip(sessions, cells_of, strict=True):
            texts = [[(headline(session), "")], [(now_words(session, now_width), _now_styles(session))]]
            first = _joined([*row[:4], *texts, row[4]], [*widths[:4], goal_width, now_width, widths[4]], terminal)
            rows.append([first, *_review_lines(session, indent, terminal)])
        return rows
    for column, least in _GIVES_WAY:
        excess = sum(width + len(_GAP) for width in widths if width) - len(_GAP) - terminal.width
        if excess > 0:
            widths[column] = 0 if column in (1, 4) else max(min(least, widths[column]), widths[column] - excess)
    for session, row in zip(sessions, cells_of, strict=True):
        if widths[2] < min(_LEAST_NAME, span_cells(row[2])) and session.branch not in (None, *USUAL_TRUNKS):
            row[2] = [(session.branch or "", "bold")]  # the name to type
        goal, now = headline(session), now_words(session)
        goal_width, _ = _shared(terminal.width - 5, cells(goal), cells(now))
        opening = [(_GAP, ""), (cut(goal, goal_width), ""), (" › " if goal and now else "", "dim")]
        now = now_words(session, terminal.width - span_cells(opening))
        second = terminal.line([*opening, (now, _now_styles(session))])
        rows.append([_joined(row, widths, terminal), second, *_review_lines(session, len(_GAP), terminal)])
    return rows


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
