"""The person's own days. A day is not always 24 hours, so dates are counted on the wall clock."""

import contextlib
import re
import time
from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from slated.base.sittings import Span

Zone = tzinfo | None  # None: the machine's

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SECONDS = {"m": 60, "h": 3600}
_DAYS = {"d": 1, "w": 7}


def zone_named(name: str, offset: str) -> Zone:
    """A `TZ` that is no zone's name leaves only the asker's present offset to go by."""
    if not name:
        time.tzset()  # the machine may have travelled since the daemon started
        return None
    with contextlib.suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name.removeprefix(":"))
    return timezone(timedelta(seconds=int(offset)))


def midnight(day: date, zone: Zone) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=zone).timestamp()


def moment(words: str, now: float, zone: Zone) -> float:
    """Raises ValueError."""
    words, today = words.strip().lower(), datetime.fromtimestamp(now, zone).date()
    back = {"": 0, "today": 0, "yesterday": 1}
    for number, name in enumerate(_WEEKDAYS):
        back[name] = back[name[:3]] = (today.weekday() - number) % 7 or 7
    if count := re.fullmatch(r"(\d{1,4}) ?([mhdw])", words):
        if count[2] in _SECONDS:
            return now - int(count[1]) * _SECONDS[count[2]]
        back[words] = int(count[1]) * _DAYS[count[2]]
    if words in back:
        return midnight(today - timedelta(back[words]), zone)
    is_clock = re.fullmatch(r"\d{1,2}:\d\d", words)
    when = datetime.fromisoformat(f"{today} {words:0>5}" if is_clock else words.upper())
    return when.replace(tzinfo=when.tzinfo or zone).timestamp()


def by_day(span: Span, zone: Zone) -> Iterator[Span]:
    start, end = span
    while (cut := midnight(datetime.fromtimestamp(start, zone).date() + timedelta(1), zone)) < end:
        yield start, cut
        start = cut
    yield start, end
