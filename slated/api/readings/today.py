"""`/v1/today`."""

import shlex
from collections.abc import Iterator

from slated.api.query import Answer, ApiError, Query
from slated.api.readings.story import story_of
from slated.base.local_time import Zone, by_day, moment, zone_named
from slated.base.sittings import Span, clipped, is_over, length
from slated.engine.board import Board
from slated.engine.snapshot import Snapshot
from slated.facts import Delivery
from slated.rules.reports.day import Day, day_of
from slated.rules.reports.pending import pending_of
from slated.rules.story import Story
from slated.terminal.day import day_lines, stand_up_note
from slated.terminal.table import goal_words, short_ids, warning_lines
from slated.text import shown, visible
from slated.views import present, wire
from slated.views.present import timestamp

PENDING_FOR = 7 * 86400  # so that Monday still shows what Friday left


async def today(board: Board, query: Query) -> Answer:
    zone, since = _window(query)
    await board.refresh(sweep=True)
    oldest = max(1, min(since, query.now - PENDING_FOR))
    listing = await board.answer((source, key) for source in board.sources for key in source.ids(oldest))
    ids = short_ids(
        list({key for source in board.sources for key in source.ids()} | {row.id for row in listing.sessions})
    )
    projects: dict[str, list[tuple[Snapshot, Story]]] = {}
    for row in listing.sessions:
        if row.story.conversation.last_active >= oldest or present.session(row).live:
            tree = row.workspace.checkout.tree
            # Of removed worktrees whose repository is not known, only the name is left to go by.
            key = tree.main or (present.session(row).project if row.workspace.checkout.missing else tree.path)
            projects.setdefault(key, []).append((row, story_of(row)))
    days = {path: day_of([story for _, story in rows], since, query.now) for path, rows in projects.items()}
    found = [await _project(board, path, rows, days[path], ids, zone, query.now) for path, rows in projects.items()]
    answer = wire.Today(
        since=_time(since),
        until=_time(query.now),
        active=int(length(span for day in days.values() for span in day.active)),
        projects=[one for one in found if one.sittings or one.landed or one.pending],
        warnings=[*map(visible, listing.warnings)],
    )
    if query.flag("markdown"):
        return query.answer(answer, lambda _: stand_up_note(answer, zone))
    return query.answer(
        answer, lambda terminal: [*day_lines(answer, zone, terminal), *warning_lines(answer.warnings, terminal)]
    )


def _window(query: Query) -> tuple[Zone, float]:
    try:
        zone = zone_named(query.text("tz"), query.text("offset"))
    except (ValueError, OverflowError):
        raise ApiError(400, "bad_parameter", f'no time zone "{shown(query.text("tz"), 60)}"') from None
    try:
        since = moment(query.text("since"), query.now, zone)
    except (ValueError, OverflowError):
        advice = "try yesterday, monday, 9:30, 2026-03-02, 4h or 3d"
        raise ApiError(400, "bad_parameter", f'"{shown(query.text("since"), 60)}" is not a time; {advice}') from None
    if since > query.now:
        raise ApiError(400, "bad_parameter", f'"{shown(query.text("since"), 60)}" lies in the future')
    return zone, max(86400, since)


def _time(at: float) -> wire.Time:
    return timestamp(at) or ""


async def _project(
    board: Board, path: str, rows: list[tuple[Snapshot, Story]], day: Day, ids: dict[str, str], zone: Zone, now: float
) -> wire.ProjectDay:
    names = {
        edit.change.path: row.workspace.checkout.locate(edit.change.path)[1]
        for row, story in rows
        for edit in story.edits
    }
    landed = [
        wire.Landed(row.id, shown(goal_words(present.session(row)), 120), _destination(story))
        for row, story in rows
        if any(story is one for one in day.landed)
    ]
    pending = [await _pending(board, row, story, ids.get(row.id, row.id)) for row, story in rows]
    return wire.ProjectDay(
        project=present.session(rows[0][0]).project,
        path=visible(path) if path.startswith("/") else None,
        sittings=list(_sittings(day, zone, now)),
        active=int(length(day.active)),
        waiting=int(length(day.waiting)),
        files=sorted({visible(names.get(one, one)) for one in day.paths}),
        commits=[shown(subject, 120) for subject in day.commits],
        landed=landed,
        pending=[one for one in pending if one.reasons],
    )


def _destination(story: Story) -> str:
    landing = story.git.landing
    return visible(f"origin/{landing.branch}" if landing.on == "origin" else f"{landing.branch}, local only")


def _sittings(day: Day, zone: Zone, now: float) -> Iterator[wire.Sitting]:
    def stretches(span: Span) -> list[list[wire.Time]]:
        return [[_time(start), _time(end)] for start, end in clipped(day.active, *span)]

    for sitting in day.sittings:
        for start, end in by_day(sitting, zone):
            is_open = end == sitting[1] and not is_over(end, now)
            yield wire.Sitting(_time(start), _time(end), is_open, stretches((start, end)))


async def _pending(board: Board, row: Snapshot, story: Story, short_id: str) -> wire.Pending:
    delivery, view = Delivery(), present.session(row)
    if story.edits and not story.git.landing.landed and view.status != "working":
        (delivery,) = await board.deliveries([row])
    reasons, steps = pending_of(story, delivery)
    first = next((step for step, done in steps.items() if not done), None)
    return wire.Pending(
        id=view.id,
        goal=shown(goal_words(view), 120),
        branch=view.branch,
        last_active=view.last_active,
        reasons=[wire.Reason(kind, shown(text, 160)) for kind, text in reasons.items()],
        checklist=[wire.ChecklistItem(step, done, step == first) for step, done in steps.items()],
        command=shlex.join(["slatectl", "jump" if view.live else "resume", visible(short_id)]),
    )
