"""CI as `gh` prints it in JSON."""

import json
import re
from collections.abc import Iterator

from slated.rules.review.ci_output import CI_WORDS

_FIELDS = ("conclusion", "bucket", "state", "status")
_FIELD = re.compile(rf'"(?:{"|".join(_FIELDS)})": ?"(\w{{1,20}})"')
_OPENING = re.compile(r'^(?:\[\s*)?\{\s*"', re.M)
_LEFT_OUT = re.compile(r"\d \w+ truncated")  # by the agent, and perhaps from within a string
_NOT_STARTED = "0001-"


def words_in_json(output: str) -> list[str]:
    """The word on each check or run. Where some are cut off, the passes among the rest say nothing."""
    if _LEFT_OUT.search(output):
        return _without_passes(output)
    words, end = list[str](), 0
    while opening := _OPENING.search(output, end):
        try:
            value, end = json.JSONDecoder().raw_decode(output, opening.start())
            words += _words_of(value)
        except (ValueError, RecursionError):
            return _without_passes(output)
    return words if end else _FIELD.findall(output)


def _without_passes(output: str) -> list[str]:
    return [word for word in _FIELD.findall(output) if CI_WORDS.get(word.lower()) != "passed"]


def _words_of(value: object) -> Iterator[str]:
    """A run's own word goes before those of its jobs and steps, which may be allowed to fail."""
    if isinstance(value, list):
        for row in _latest_of_each([row for row in value if isinstance(row, dict)]):
            yield from _words_of(row)
    elif isinstance(value, dict):
        if own := [word for name in _FIELDS if (word := str(value.get(name)).lower()) in CI_WORDS]:
            yield own[0]
        else:
            for name, inner in value.items():
                yield from () if name in ("reviews", "latestReviews") else _words_of(inner)


def _latest_of_each(rows: list[dict[str, object]]) -> list[dict[str, object]]:
    """A pull request also lists the checks that have since been run again."""
    if not all("name" in row and "startedAt" in row for row in rows if "context" not in row):
        return rows
    in_order = sorted(rows, key=lambda row: ((began := str(row.get("startedAt"))).startswith(_NOT_STARTED), began))
    names = ("workflowName", "workflow", "name", "context")
    return [*{str([*map(row.get, names)]): row for row in in_order}.values()]
