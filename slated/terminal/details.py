"""One session: its review, what it asks or last said, and its Progress."""

from collections.abc import Iterator

from slated.terminal import style
from slated.terminal.review import flag_span
from slated.terminal.style import STATUS_TONES, Span, Terminal, wrap
from slated.views import wire
from slated.views.present import STATUS_LABELS, header_word, segment

_LABEL = 12
_GROUP_TONES = {"answer": "amber bold", "fix": "red bold", "review": "accent bold", "wait": "bold", "done": "green"}
_SOURCES = {"brief": "from the brief", "issue": "from the issue", "plan": "from the plan doc", "prompt": "as asked"}


def details(session: wire.Session, terminal: Terminal, *, why: bool) -> list[str]:
    assert isinstance(session.details, wire.Details)
    page = _Page(terminal)
    if session.review:
        _review(page, session.review, why)
    status, word = STATUS_LABELS[session.status], header_word(session.flow)
    age = f"  for {terminal.ago(session.since)}" if session.since else ""
    page.spans(
        [(status, STATUS_TONES[session.status]), (" · ", "dim"), (word, style.word(session.flow)[1]), (age, "dim")]
    )
    title = "" if session.title in (None, session.project, session.branch) else session.title
    branch = "" if session.branch in (None, session.project) else f" {session.branch}"
    page.spans([(session.project, "bold"), (branch, ""), (f"  {title}", "dim")])
    page.spans([(f"{session.agent} {session.id}", "dim")])
    page.blank()
    label = "Needs" if session.needs else "Waiting on" if session.flow.waiting_on else "Now"
    tone = "amber" if session.needs else ""
    if session.needs or session.now != (session.details.reply or "").strip():
        page.field("Last" if session.status in ("finished", "ended") else label, session.now, tone)
    if why:
        page.field("Why", session.details.why)
        page.sources(session.details.evidence)
    _goal(page, session)
    _whole_texts(page, session.details)
    for meeting in session.details.meetings:
        _meeting(page, meeting)
    page.blank()
    _progress(page, session, why)
    page.blank()
    for number, subagent in enumerate(session.subagents):
        page.field("" if number else "Subagents", f"{subagent.label or subagent.id} ({subagent.state})")
    for number, command in enumerate(session.details.background):
        page.field("" if number else "Background", command)
    if context := session.context:
        fill = f" of {context.window:,} ({context.tokens / context.window:.0%})" if context.window else ""
        page.field("Context", f"{context.tokens:,} tokens{fill}")
    page.field("Checkout", session.checkout or "")
    return page.lines


def _review(page: "_Page", review: wire.Review, why: bool) -> None:
    verdict = {"yes": "audit: yes", "no": "audit: no", None: ""}[review.verdict]
    summary = " · ".join(filter(None, (verdict, review.line)))
    page.field(review.group.capitalize(), summary or "nothing to review", heading=_GROUP_TONES[review.group])
    for flag in review.flags:
        page.field("  Flag", *flag_span(flag))
        evidence = flag.evidence if isinstance(flag.evidence, list) else []
        page.sources(evidence, with_files=why)
    page.field("  Next", review.next or "")
    page.blank()


def _whole_texts(page: "_Page", whole: wire.Details) -> None:
    if whole.request:
        page.block("Waits for you", "amber bold", whole.request, is_exact=True)
        for number, option in enumerate(whole.options):
            page.field("" if number else "Options", f"· {option}")
    for failure in whole.failures:
        page.block(f"{failure.label} failed", "red bold", failure.output, is_exact=True)
        for number, test in enumerate(failure.tests):
            page.field("" if number else "Failing", test, "red")
    if whole.reply:
        page.block("Last reply", "bold", whole.reply, is_exact=False)


def _meeting(page: "_Page", meeting: wire.Meeting) -> None:
    for file in meeting.files:
        for clash in file.clashes:
            page.block(f"{file.path}:{clash.line} here", "amber bold", clash.text or "(removed)", is_exact=True)
            title = f"{file.path}:{clash.other_line} in {meeting.name}"
            page.block(title, "amber", clash.other_text or "(removed)", is_exact=True, is_apart=False)
    if calm := [file for file in meeting.files if not file.conflicts]:
        page.blank()
        for label, outcome, words in (("Overlaps", False, "git would merge"), ("In doubt", None, "git may not merge")):
            if paths := [file.path for file in calm if file.conflicts is outcome]:
                page.field(label, f"with {meeting.name}, and {words}: {', '.join(paths)}")


def _pieces(line: str, width: int, *, is_exact: bool) -> Iterator[str]:
    """A line in pieces that fit, with no character lost. Prose breaks after a space where it can."""
    start = used = 0
    for index, character in enumerate(line):
        if (used := used + style.cells(character)) > width:
            end = index if is_exact else line.rfind(" ", start, index) + 1 or index
            yield line[start:end]
            start, used = end, style.cells(line[end : index + 1])
    yield line[start:]


def _goal(page: "_Page", session: wire.Session) -> None:
    if goal := session.goal:
        page.field("Goal", f"{goal.text} ({_SOURCES[goal.source]})")
        for number, item in enumerate(goal.done_when):
            page.field("" if number else "Done when", f"[{'x' if item.done else ' '}] {item.text}")
    page.field("Latest", session.latest_prompt or "")


def _progress(page: "_Page", session: wire.Session, why: bool) -> None:
    flow, terminal = session.flow, page.terminal
    skill = f"  skill: {flow.skill}" if flow.skill else ""
    page.spans([("Progress".ljust(_LABEL), "bold"), *style.bar(flow), (skill, "dim")])
    for step in flow.steps:
        evidence = step.evidence if isinstance(step.evidence, list) else []
        when = terminal.ago(next((one.at for one in reversed(evidence) if one.at), None))
        name = (f" {step.id.capitalize()}".ljust(_LABEL - 1), "bold" if step.state == "current" else "")
        marker = "  ← now" if step.state == "current" else ""
        tail = [(f"{'  ' if step.detail else ''}{when} ago" if when else "", "dim"), (marker, "")]
        detail = style.cut(step.detail, terminal.width - _LABEL - style.span_cells(tail))
        tone = "red" if step.tone == "red" else ""
        page.spans([(segment(step), style.step_styles(step)), name, (detail, tone), *tail])
        if why:
            page.field("", str(step.why), "dim")
            page.sources(evidence)
        elif evidence and step.id in ("build", "check"):
            page.spans(
                [(" " * _LABEL + "; ".join(one.text for one in evidence[-3 if step.id == "build" else -1 :]), "dim")]
            )
    if why and isinstance(session.details, wire.Details) and all(step.id != "land" for step in flow.steps):
        page.field("  Landing", session.details.landing, "dim")


class _Page:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.lines: list[str] = []

    def spans(self, spans: list[Span]) -> None:
        self.lines.append(self.terminal.line(spans).rstrip())

    def blank(self) -> None:
        if self.lines[-1]:
            self.lines.append("")

    def block(self, title: str, styles: str, text: str, *, is_exact: bool, is_apart: bool = True) -> None:
        """Add text with its own lines. The margin tells a real line from the rest of a wrapped one."""
        if is_apart:
            self.blank()
        self.spans([(title, styles)])
        for line in text.split("\n") if text else ():
            pieces = _pieces(line.expandtabs(4), max(self.terminal.width - 2, 2), is_exact=is_exact)
            for number, piece in enumerate(pieces):
                self.lines.append(self.terminal.paint("↪ " if number and is_exact else "│ ", "dim") + piece)

    def field(self, label: str, text: str, styles: str = "", *, heading: str = "dim") -> None:
        width = max(self.terminal.width - _LABEL, 2)
        lines = (piece for line in wrap(text, width) for piece in _pieces(line, width, is_exact=True))
        for number, line in enumerate(lines if text else ()):
            self.spans([(("" if number else label).ljust(_LABEL), heading), (line, styles)])

    def sources(self, evidence: list[wire.Evidence], *, with_files: bool = True) -> None:
        """Add the evidence. Its paths are never cut, so that they can be opened."""
        for one in evidence:
            self.field("", f"· {one.text}" + (f", commit {one.commit[:10]}" if one.commit else ""))
            if one.file and with_files:
                source = one.file + (f":{one.line}" if one.line else "")
                self.lines.append(" " * (_LABEL + 2) + self.terminal.paint(source, "dim"))
