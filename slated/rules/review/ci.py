"""CI as a session last saw it, after its last push."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.events import Call, Command, Event, ToolUse
from slated.rules.landing.requests import requests_opened
from slated.rules.review.texts import TextOf, output_of
from slated.rules.review.words import CiState, Flag
from slated.rules.story import Point, Story
from slated.shell.views import shows_start_of

_COMMAND = re.compile(
    r"\b(?:gh (?:pr checks|run (?:list|view|watch))|glab (?:ci|pipeline)|bk build)\b|statusCheckRollup|/check-runs"
)
_NAMED_REPOSITORY = re.compile(r" (?:-R|--repo)[ =](?:[\w.-]{1,100}/){1,3}([\w.-]{1,100})")
_NAMED_REQUEST = re.compile(r"\bgh pr (?:checks|view) #?(\d{1,9})\b")
_NAMED_RUN = re.compile(r"\bgh run (?:view|watch) (\d{1,20})\b")
_PUSHED_TO = re.compile(r"^To \S{1,300}/([\w.-]{1,100})$", re.M)
_TOOL = re.compile(r"check_runs|workflow_run|pull_request_status|pipeline_status")
_MOST_LOOKS = 8  # that are read again, the latest first
_CLOCK_SLACK = 30  # seconds
_STATES: dict[str, CiState] = {
    **dict.fromkeys(("fail", "failed", "failure", "timed_out", "startup_failure", "x"), "failed"),
    **dict.fromkeys(("pending", "queued", "in_progress", "running", "waiting", "*"), "pending"),
    **dict.fromkeys(("pass", "passed", "success", "✓"), "passed"),
}
_WORST_FIRST: tuple[CiState, ...] = ("failed", "pending", "passed")
_REFRESH = re.compile(r"Refreshing (?:checks|run) status")
_CHECK_ROW = re.compile(r"([^\t]{1,200})[\t ](pass|fail|pending)(?:\t[\dhms]{1,12}(?:\t|$)|$)")
_RUN_ROW = re.compile(r"(completed|in_progress|queued|pending|waiting)\t(\w*)\t[^\t]*\t([^\t]*)\t([^\t]*)\t")
_RUN_HEADING = re.compile(r"([X✓*]) .{1,200} · (\d{1,20})$")
_RUN_END = re.compile(r"Run .{1,200} \((\d{1,20})\) (?:has already )?completed with '(\w{1,20})'")
_PIPELINE = re.compile(r"(?:Pipeline [Ss]tate: |status:\t)(\w{1,20})")
_FIELD = re.compile(r'"(?:conclusion|status|state|bucket)": ?"(\w{1,20})"')


class _Seen(NamedTuple):
    look: Command
    output: str
    state: CiState | None


def looks_at_ci(story: Story, memos: Memos | None = None) -> list[Call]:
    """The calls that asked about CI since the last push, in order."""
    since, memos = story.pushes[-1].event.at if story.pushes else 0, memos or Memos()
    lists = (events for log in story.conversation.logs for events in (log.looks, log.events))
    found = (memos.folded(Matching, events, _asks, name=(_asks, number)).items for number, events in enumerate(lists))
    return sorted((call for calls in found for call in calls if call.at >= since), key=lambda call: call.at)


def _asks(call: Event) -> bool:
    if not isinstance(call, Call) or call.state not in ("ok", "failed"):
        return False
    if isinstance(call, Command):
        return bool(_COMMAND.search(call.text))
    return isinstance(call, ToolUse) and bool(_TOOL.search(call.name))


def ci_of(story: Story, text_of: TextOf, memos: Memos) -> tuple[CiState, Command] | None:
    """By the latest look that shows a state. An exit code shows none, as a failed login has the code of a failure."""
    if not story.pushes:
        return None
    push = story.pushes[-1]
    branches = [pushed.branch for pushed in push.outcome.git.pushed] if push.outcome else []
    looks = [call for call in looks_at_ci(story, memos) if isinstance(call, Command)][-_MOST_LOOKS:]
    if opened := requests_opened(story.acts.git):
        looks = [look for look in looks if opened.issuperset(_NAMED_REQUEST.findall(look.text))]
    return memos.pure(_last_seen, looks, push.event, branches, text_of)


def ci_flags(seen: tuple[CiState, Command] | None) -> Iterator[Flag]:
    if seen and seen[0] == "failed":
        evidence = (Point("its last look at CI showed a failure", seen[1]),)
        yield Flag("ci_failed", "CI failed after its last push", evidence, True, "look at why CI fails")


def _last_seen(
    looks: list[Command], push: Command, branches: list[str], text_of: TextOf
) -> tuple[CiState, Command] | None:
    since = datetime.fromtimestamp(max(push.at - _CLOCK_SLACK, 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    own = (look for look in reversed(looks) if not _is_of_another_repository(look, push, text_of))
    seen = (_seen_by(look, output_of(look, text_of), since, branches) for look in own)
    for unread, one in enumerate(seen):
        if one.state == "pending" and unread:
            return None  # a later look may have seen it end
        if one.state == "passed" and _is_only_a_part(one, seen):
            return None
        if one.state:
            return one.state, one.look
    return None


def _seen_by(look: Command, output: str, since: str, branches: list[str]) -> _Seen:
    states = {_STATES.get(word.lower()) for word in _words_in(output, look.text, since, branches)}
    if "gh run rerun" in look.text:
        states.add("pending")
    return _Seen(look, output, next((state for state in _WORST_FIRST if state in states), None))


def _is_only_a_part(passed: _Seen, earlier: Iterator[_Seen]) -> bool:
    """`gh pr checks` lists its failures first, and one run's pass says nothing of another's failure."""
    if "pr checks" in passed.look.text:
        return not shows_start_of(("gh", "pr", "checks"), passed.look.text, passed.output)
    runs = _NAMED_RUN.findall(passed.look.text)
    for one in earlier if runs else ():
        if one.state == "failed":
            failures = "".join(line for line in one.output.lower().splitlines() if "fail" in line)
            return not any(run in one.look.text or run in failures for run in runs)
        if "gh run rerun" in one.look.text:
            break
    return False


def _is_of_another_repository(look: Command, push: Command, text_of: TextOf) -> bool:
    """By its name alone, as a fork has another owner."""
    asked = _NAMED_REPOSITORY.search(look.text)
    pushed = _PUSHED_TO.search(output_of(push, text_of)) if asked else None
    return bool(asked and pushed and asked[1].lower() != pushed[1].removesuffix(".git").lower())


def _words_in(output: str, command: str, since: str, branches: list[str]) -> list[str]:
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
            latest[row[2]] = row[1]
        elif row := _RUN_END.match(line):
            latest[row[1]] = row[2]
        elif "glab" in command and (row := _PIPELINE.match(line)):
            latest["pipeline"] = row[1]
    if latest or listed or "run list" in command or "--log" in command:
        return [*(listed | latest).values()]
    return _FIELD.findall(shown)
