"""The day."""

from functools import partial

from slated.api import parameters as p
from slated.api.errors import bad_parameter
from slated.api.handlers.shared import with_warnings
from slated.api.query import Answer, Query, Service
from slated.base.local_time import Zone, moment, zone_named
from slated.engine import readings
from slated.terminal.day import day_lines, stand_up_note
from slated.text import shown
from slated.views.today import today as today_view

_EARLIEST = 86400  # the first day after the epoch, which every time zone can show


async def today(service: Service, query: Query) -> Answer:
    zone = _zone(query)
    since = _since(query, zone)
    keys, warnings = await service.shelf.without_the_past(since, query.now)
    found = await readings.today(service.board, keys, warnings, since, query.now)
    answer = await service.board.compute(today_view, found, zone)
    if query[p.MARKDOWN]:
        return query.answer(answer, lambda _: stand_up_note(answer, zone))
    return with_warnings(query, answer, answer.warnings, partial(day_lines, answer, zone))


def _zone(query: Query) -> Zone:
    try:
        return zone_named(query[p.TZ], query[p.OFFSET])
    except (ValueError, OverflowError):
        raise bad_parameter(f'no time zone "{shown(query[p.TZ], 60)}"') from None


def _since(query: Query, zone: Zone) -> float:
    words = shown(query[p.SINCE], 60)
    try:
        since = moment(query[p.SINCE], query.now, zone)
    except (ValueError, OverflowError):
        raise bad_parameter(f'"{words}" is not a time; try yesterday, monday, 9:30, 2026-03-02, 4h or 3d') from None
    if since > query.now:
        raise bad_parameter(f'"{words}" lies in the future')
    return max(_EARLIEST, since)
