"""What `gh` and `glab` print about CI."""

import re
from collections.abc import Collection
from typing import Literal

from slated.rules.review.words import CiState

CUT_OFF = "cut off"
CI_WORDS: dict[str, CiState | Literal["unsure"]] = {
    **dict.fromkeys(("fail", "failed", "failure", "timed_out", "startup_failure", "x"), "failed"),
    **dict.fromkeys(("pending", "queued", "in_progress", "running", "waiting", "*"), "pending"),
    **dict.fromkeys(("pass", "passed", "success", "✓"), "passed"),
    **dict.fromkeys(("cancel", "canceled", "cancelled", CUT_OFF), "unsure"),
}
_REFRESH = re.compile(r"Refreshing (?:checks|run) status")
_CHECK_ROW = re.compile(r"([^\t]{1,200})[\t ](pass|fail|pending)(?:\t[\dhms]{1,12}(?:\t|$)|$)")
_RUN_ROW = re.compile(r"(completed|in_progress|queued|pending|waiting)\t(\w*)\t[^\t]*\t([^\t]*)\t([^\t]*)\t")
_RUN_HEADING = re.compile(r"^([X✓*]) (?P<branch>\S{1,200}) .{1,200}?· (?P<run>\d{1,20})$", re.M)
_RUN_END = re.compile(r"^Run .{1,200} \((?P<run>\d{1,20})\) (?:has already )?completed with '(\w{1,20})'", re.M)
_PIPELINE = re.compile(r"(?:Pipeline [Ss]tate: |status:\t)(\w{1,20})")

_AGE = re.compile(r"^Triggered via \w+ about (\d{1,3}) (minute|hour|day|month)s? ago", re.M)
_SECONDS = {"minute": 60, "hour": 3600, "day": 86_400, "month": 30 * 86_400}
_LINKED_RUN = re.compile(r"^[^\t\n]{1,200}\t(?:fail|pending)\t[^\n]{0,300}/runs/(\d{1,20})", re.M)


def runs_shown(output: str) -> list[str]:
    """The ids of those that `gh run view` or `watch` reports on."""
    return [found["run"] for pattern in (_RUN_HEADING, _RUN_END) for found in pattern.finditer(output)]


def branches_shown(output: str) -> set[str]:
    return {found["branch"] for found in _RUN_HEADING.finditer(output)}


def age_of_run(output: str) -> float:
    """In seconds, at least, of the newest that it shows. 0 where it does not say."""
    return min((int(count) * _SECONDS[unit] for count, unit in _AGE.findall(output)), default=0)


def runs_not_passed(output: str) -> frozenset[str]:
    """The ids of those in the last list that `gh pr checks` printed."""
    return frozenset(_LINKED_RUN.findall(_REFRESH.split(output)[-1]))


def words_in(output: str, command: str, since: str, branches: Collection[str]) -> list[str]:
    """The last word on each check or run. A list of runs has older ones too, and those of other branches."""
    latest: dict[str, str] = {}
    listed: dict[str, str] = {}
    shown = _REFRESH.split(output)[-1]
    for line in shown.splitlines():
        if row := _RUN_ROW.match(line):
            if line.rpartition("\t")[2] >= since and (not branches or row[4] in branches):
                listed.setdefault(row[3], row[2] or row[1])
        elif "pr checks" in command and (row := _CHECK_ROW.match(line)):
            latest[row[1]] = row[2]
        elif row := _RUN_HEADING.match(line):
            latest[row["run"]] = row[1]
        elif row := _RUN_END.match(line):
            latest[row[1]] = row[2]
        elif "glab" in command and (row := _PIPELINE.match(line)):
            latest["pipeline"] = row[1]
    return [*(listed | latest).values()]
