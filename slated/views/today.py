"""The day as wire types."""

import shlex
from collections.abc import Iterator

from slated.base.local_time import Zone, by_day
from slated.base.sittings import Cover, Span, is_over, length
from slated.engine.readings import Today
from slated.rules.across.projects import Pending, Project
from slated.rules.headline import goal_says_nothing
from slated.rules.reports.day import Day
from slated.rules.story import Story
from slated.text import shown, visible
from slated.views import present, wire
from slated.views.times import timestamp


def today(found: Today, zone: Zone) -> wire.Today:
    rows, ids = {one.story: present.session(one) for one in found.listing.sessions}, present.short_ids(found.ids)

    def project_day(project: Project) -> wire.ProjectDay:
        day = project.day
        return wire.ProjectDay(
            project=visible(project.name),
            path=project.path and visible(project.path),
            sittings=list(_sittings(day, zone, found.until)),
            active=int(length(day.active)),
            waiting=int(length(day.waiting)),
            files=sorted({*map(visible, project.files)}),
            commits=[shown(subject, 120) for subject in day.commits],
            landed=[_landed(story, rows[story], subject) for story, subject in project.landed.items()],
            pending=[_pending(one, rows[one.story], ids[one.story.conversation.id]) for one in project.pending],
            sessions=[_session(rows[story], span) for story, span in day.sessions.items()],
        )

    return wire.Today(
        since=_time(found.since),
        until=_time(found.until),
        active=int(length(span for project in found.projects for span in project.day.active)),
        projects=[one for one in map(project_day, found.projects) if one.sittings or one.landed or one.pending],
        warnings=[*map(visible, found.listing.warnings)],
    )


def _time(at: float) -> wire.Time:
    return timestamp(at) or ""


def _sittings(day: Day, zone: Zone, now: float) -> Iterator[wire.Sitting]:
    active = Cover(day.active)
    for sitting in day.sittings:
        for start, end in by_day(sitting, zone):
            stretches = [[*map(_time, span)] for span in active.clipped(start, end)]
            yield wire.Sitting(_time(start), _time(end), end == sitting[1] and not is_over(end, now), stretches)


def _session(row: wire.Session, span: Span) -> wire.DaySession:
    return wire.DaySession(row.id, shown(row.headline, 120), row.agent, row.branch, _time(span[0]), _time(span[1]))


def _goal(story: Story, row: wire.Session) -> str:
    return shown(row.headline if goal_says_nothing(story) else present.goal_words(row), 120)


def _landed(story: Story, row: wire.Session, subject: str | None) -> wire.Landed:
    landing = story.git.landing.last_landed or story.git.landing
    what = shown(subject, 120) if subject else _goal(story, row)
    return wire.Landed(row.id, what, visible(landing.target), landing.reverted)


def _pending(pending: Pending, row: wire.Session, short_id: str) -> wire.Pending:
    landing = pending.story.git.landing
    may_be_later_work = landing.earlier or (landing.landed and len(pending.story.commits) > 1)
    first = next((step for step, done in pending.checklist.items() if not done), None)
    return wire.Pending(
        id=row.id,
        goal=shown(row.headline, 120) if may_be_later_work else _goal(pending.story, row),
        branch=row.branch,
        last_active=row.last_active,
        reasons=[wire.Reason(kind, shown(text, 160)) for kind, text in pending.reasons.items()],
        checklist=[wire.ChecklistItem(step, done, step == first) for step, done in pending.checklist.items()],
        command=shlex.join(["slatectl", "jump" if row.live else "resume", visible(short_id)]),
    )
