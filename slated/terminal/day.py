"""The day, for a terminal and as a stand-up note."""

import re
from datetime import datetime
from itertools import groupby

from slated.base.durations import hours_and_minutes
from slated.base.local_time import Zone
from slated.terminal.style import Span, Terminal, cut, wrap
from slated.text import counted
from slated.views import wire

_BOXES = {True: "[x]", False: "[ ]", None: "[?]"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&@]")


def _local(time: wire.Time, zone: Zone) -> datetime:
    return datetime.fromisoformat(time).astimezone(zone)


def _date(when: datetime, until: datetime) -> str:
    return f"{when:%a} {when.day} {when:%b}" + ("" if when.year == until.year else f" {when.year}")


def _title(today: wire.Today, zone: Zone) -> str:
    since, until = _local(today.since, zone), _local(today.until, zone)
    clock = f" {since:%H:%M}" if since.hour or since.minute else ""
    return f"{'Today,' if since.date() == until.date() and not clock else 'Since'} {_date(since, until)}{clock}"


def _sittings(project: wire.ProjectDay, today: wire.Today, zone: Zone) -> list[str]:
    def words(sitting: wire.Sitting) -> str:
        start, end = (f"{_local(time, zone):%H:%M}" for time in (sitting.start, sitting.end))
        times = start if start == end else f"{start}–{end.replace('00:00', '24:00')}"
        return f"{times} (open)" if sitting.open else times

    until = _local(today.until, zone)
    one_day = _local(today.since, zone).date() == until.date()
    days = groupby(project.sittings, lambda sitting: _date(_local(sitting.start, zone), until))
    return [f"{'' if one_day else f'{day}: '}{', '.join(map(words, sittings))}" for day, sittings in days]


def _totals(project: wire.ProjectDay) -> str:
    parts = []
    if project.sittings:
        parts.append(f"{hours_and_minutes(project.active)} active")
    if project.waiting >= 60:
        parts.append(f"{hours_and_minutes(project.waiting)} waiting")
    if project.files:
        parts.append(f"{counted(len(project.files), 'file')} changed")
    if project.commits:
        parts.append(counted(len(project.commits), "commit"))
    return ", ".join(parts)


def _checklist(pending: wire.Pending) -> str:
    return " → ".join(f"{_BOXES[item.done]} {item.step}{' (next)' if item.next else ''}" for item in pending.checklist)


def day_lines(today: wire.Today, zone: Zone, terminal: Terminal) -> list[str]:
    worked = [project for project in today.projects if project.sittings or project.landed]
    total = f"  {hours_and_minutes(today.active)} active" if worked else "  no sittings"
    rows: list[list[Span]] = [[(_title(today, zone), "bold"), (total, "dim")]]
    for project in worked:
        rows += [[], [(project.project, "bold"), (f"  {_totals(project)}", "")]]
        rows += [
            [(f"  {part}", "dim")]
            for line in _sittings(project, today, zone)
            for part in wrap(line, terminal.width - 2)
        ]
        rows += [[(f"  landed on {_where(one)}: ", "green"), (one.goal, "")] for one in project.landed]
    waiting = [(project, one) for project in today.projects for one in project.pending]
    rows += [[], [("Pending", "bold") if waiting else ("Nothing is pending.", "dim")]]
    for project, one in waiting:
        branch = f" {cut(one.branch, 30)}" if one.branch and one.branch != project.project else ""
        name = [(project.project, "bold"), (branch, "dim")]
        rows += [[], [*name, (f"  {terminal.ago(one.last_active)} ago  ", "dim"), (one.goal, "")]]
        tones = {"waiting": "amber", "failed_check": "red"}
        rows += [[(f"  {reason.text}", tones.get(reason.kind, ""))] for reason in one.reasons]
        if one.checklist:
            rows.append([(f"  {_checklist(one)}", "")])
        rows.append([(f"  {one.command}", "dim")])
    return [terminal.line(row) for row in rows]


def stand_up_note(today: wire.Today, zone: Zone) -> list[str]:
    def plain(text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", text)

    lines = [f"## {_title(today, zone)}"]
    for project in today.projects:
        lines += ["", f"### {plain(project.project)}", ""]
        if project.sittings:
            lines.append(f"- {'; '.join(_sittings(project, today, zone))} · {_totals(project)}")
        lines += [f"- Landed on {plain(_where(one))}: {plain(one.goal)}" for one in project.landed]
        lines += [f"- Committed: {plain(subject)}" for subject in project.commits]
        for one in project.pending:
            following = "".join(f" Next: {item.step}." for item in one.checklist if item.next)
            lines.append(
                f"- Pending: {plain(one.goal)} ({plain('; '.join(why.text for why in one.reasons))}).{following}"
            )
    return lines if today.projects else [*lines, "", "Nothing to report."]


def _where(landed: wire.Landed) -> str:
    return f"{landed.on}, and reverted" if landed.reverted else landed.on
