"""The conflicts among sessions."""

import os
from collections.abc import Iterator
from functools import partial

from slated.api import parameters as p
from slated.api.errors import bad_parameter
from slated.api.handlers.shared import asker_of, with_warnings
from slated.api.query import Answer, Query, Service
from slated.engine.conflicts import changing, left_out, order_of
from slated.engine.snapshot import Listing, Snapshot
from slated.git.merging.order import Obstacle
from slated.rules.across.meetings import side_name
from slated.terminal.conflicts import changing_lines, conflict_lines
from slated.text import shown, visible
from slated.views import meetings, present, wire


async def conflicts(service: Service, query: Query) -> Answer:
    board, paths = service.board, query[p.PATH]
    if wrong := [path for path in paths if not os.path.isabs(path)]:
        raise bad_parameter(f'path must be absolute, and "{shown(wrong[0], 60)}" is not')
    listing = await board.listing()
    uncompared = [*left_out(listing)]
    known = (*listing.warnings, *uncompared)
    if paths:
        found, slips = await changing(board, listing, paths, asker_of(query))
        others = [wire.Changing(_work(one), meetings.paths(files), is_beside) for one, files, is_beside in found]
        answer = wire.Conflicts([], [], [], others, [*map(visible, (*known, *slips))])
        return with_warnings(query, answer, answer.warnings, partial(changing_lines, others))
    order = await order_of(board, listing)
    held = [wire.HeldBack(_work(one), _why(one, obstacle, listing)) for one, obstacle in order.held_back.items()]
    warnings = [*map(visible, (*known, *order.warnings))]
    answer = wire.Conflicts([*_conflicts(listing)], [*map(_work, order.sessions)], held, [], warnings)
    return with_warnings(query, answer, warnings, partial(conflict_lines, answer, is_partial=bool(uncompared)))


def _conflicts(listing: Listing) -> Iterator[wire.Conflict]:
    told = set[str | None]()
    for one in sorted(listing.sessions, key=lambda one: (one.repository, side_name(one.story))):
        told.add(one.id)
        for meeting in one.review.meetings if one.review else ():
            if meeting.session not in told and (meeting.conflicts or meeting.shared):
                yield wire.Conflict(_work(one), meetings.meeting(meeting, only_conflicts=True))


def _work(snapshot: Snapshot) -> wire.Work:
    row, story = present.session(snapshot), snapshot.story
    assert row.review
    is_dirty = row.review.delivery == "uncommitted"
    return wire.Work(row.id, row.project, shown(side_name(story)), row.status, row.review.group, is_dirty, row.headline)


def _why(snapshot: Snapshot, obstacle: Obstacle, listing: Listing) -> str:
    others = (side_name(one.story) for one in listing.sessions if one.id == obstacle.session)
    name = next(others, snapshot.story.git.landing.branch or "the default branch")
    return shown(f"conflicts with {name}" if obstacle.is_sure else f"whether it merges with {name} cannot be told")
