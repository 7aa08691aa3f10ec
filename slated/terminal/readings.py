"""The audit, the map and the breadcrumb as lines."""

import msgspec

from slated.rules.reports.words import MapMode
from slated.terminal.style import LIGHT_TONES, Terminal
from slated.text import visible_json
from slated.views import wire

_SIGNS = {"completed": "✅", "current": "▶", "planned": "○", "dropped": "✂", "pivoted": "↪"}
_LEGEND = (
    "G flowing, Y waiting or slow, R overdue or halted; L prompts in this phase; C2/5 todo 2 of 5; ! slow, !! overdue"
)


def _guess(inferred: bool) -> str:
    return " (inferred)" if inferred else ""


def audit_lines(audit: wire.Audit, terminal: Terminal) -> list[str]:
    lines = [terminal.paint(f"Done verdict: {audit.verdict}", "bold green" if audit.verdict == "yes" else "bold red")]
    sections = {"Done": audit.done, "Open": audit.open, "Missed Value": audit.missed_value, "Evidence": audit.evidence}
    for title, points in sections.items():
        items = [point.text + terminal.paint(_guess(point.inferred), "dim") for point in points]
        lines += ["", terminal.paint(title, "bold"), *(f"- {item}" for item in items or ["none"])]
    return [*lines, "", terminal.paint("Next", "bold"), f"- {audit.next}"]


def map_lines(answer: wire.SessionMap, mode: MapMode, terminal: Terminal) -> list[str]:
    if mode in ("tasks", "reset"):
        changes = [visible_json(msgspec.json.encode(change).decode()) for change in answer.tasks]
        return changes or ["No Task needs a change."]
    goal = f"🎯 Goal: {answer.goal}" + (f"; changed by {answer.goal_change} (inferred)" if answer.goal_change else "")
    needs = f"⏸ Needs you: {terminal.paint(answer.needs, 'amber') if answer.needs else 'none'}"
    if mode == "short":
        current = [stage for stage in answer.stages if stage.mark == "current"]
        reached = [stage for stage in answer.stages if stage.mark != "planned"]
        latest = (current or reached)[-1:] or answer.stages[:1]
        return [goal, *(_stage_line(stage, terminal) for stage in latest), needs]
    return [goal, *(_stage_line(stage, terminal) for stage in answer.stages), needs, f"➡ Next: {answer.next or 'none'}"]


def _stage_line(stage: wire.Stage, terminal: Terminal) -> str:
    numbers = f"S{stage.number}" + (f"–S{stage.last_number}" if stage.last_number else "")
    outcome = f" {'—' if stage.mark == 'dropped' else '→'} {stage.outcome}" if stage.outcome else ""
    line = f", line {stage.evidence.line}" if stage.evidence.line else ""
    pointer = f" — evidence: {stage.evidence.text}{line}{_guess(stage.inferred)}"
    return f"{_SIGNS[stage.mark]} {numbers} {stage.title}{outcome}{terminal.paint(pointer, 'dim')}"


def crumb_lines(crumb: wire.Crumb, terminal: Terminal) -> list[str]:
    waste = crumb.metrics
    lines = [
        terminal.paint(crumb.light, f"bold {LIGHT_TONES[crumb.light]}") + crumb.header.removeprefix(crumb.light),
        "---",
        f"Next: {crumb.footer}",
        "",
        f"- Duration: {waste.duration}min",
        f"- Loops: {waste.loops}",
        f"- Rework: {waste.rework}",
        f"- Waiting: {waste.waiting}min",
        f"- RED count: {waste.red}",
        f"- Escalations: {waste.escalations}",
        terminal.paint(_LEGEND, "dim"),
    ]
    if crumb.inferred:
        lines.append(terminal.paint("The counts of OK, KO and DIG are inferred from your replies.", "dim"))
    return lines
