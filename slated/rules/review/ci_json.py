"""CI as `gh` prints it in JSON."""

import json
import re
from collections.abc import Iterator

from slated.rules.review.ci_output import CI_WORDS, CUT_OFF

_FIELDS = ("conclusion", "bucket", "state", "status")
_FIELD = re.compile(rf'"(?:{"|".join(_FIELDS)})": ?"(\w{{1,20}})"')
_OPENING = re.compile(r'^(?:\[\s*)?\{\s*"', re.M)
_LEFT_OUT = re.compile(r"\d \w+ truncated")  # by the agent, and perhaps from within a string

Row = dict[str, object]


def words_in_json(output: str) -> list[str]:
    """The word on each check or run."""
    if _LEFT_OUT.search(output):
        return _words_in_a_part(output)
    words, end = list[str](), 0
    while opening := _OPENING.search(output, end):
        words += _FIELD.findall(output, end, opening.start())
        try:
            value, end = json.JSONDecoder().raw_decode(output, opening.start())
            words += _words_of(value)
        except (ValueError, RecursionError):
            return _words_in_a_part(output)
    return words + _FIELD.findall(output, end)


def _words_in_a_part(output: str) -> list[str]:
    words = _FIELD.findall(output)
    return [*words, CUT_OFF] if words else []


def _words_of(value: object) -> Iterator[str]:
    """Once a run has ended, its word goes before those of its jobs and steps, which may be allowed to fail."""
    if isinstance(value, list):
        for row in _without_superseded([row for row in value if isinstance(row, dict)]):
            yield from _words_of(row)
    elif isinstance(value, dict):
        own = [word for name in _FIELDS if (word := str(value.get(name)).lower()) in CI_WORDS][:1]
        yield from own
        if not own or CI_WORDS[own[0]] == "pending":
            for name, inner in value.items():
                yield from () if name in ("reviews", "latestReviews") else _words_of(inner)


def _without_superseded(rows: list[Row]) -> list[Row]:
    """A pull request also lists the checks that have since been run again."""
    began: dict[str, str] = {}
    for row in rows:
        if str(row.get("conclusion")).lower() != "skipped":
            began[_name(row)] = max(began.get(_name(row), ""), _time(row, "started"))
    return [row for row in rows if not "" < _time(row, "completed") < began.get(_name(row), "")]


def _name(row: Row) -> str:
    return str([*map(row.get, ("workflowName", "workflow", "event", "name"))])


def _time(row: Row, event: str) -> str:
    """Empty if it has not come, for which `gh` gives the year 1."""
    time = str(row.get(f"{event}At") or row.get(f"{event}_at") or "")
    return time if "name" in row and not time.startswith("0001-") else ""
