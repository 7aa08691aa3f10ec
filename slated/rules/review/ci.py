"""CI as a session last saw it, after its last push."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from slated.base.fold import Matching
from slated.base.memo import Memos
from slated.events import Call, Command, Event, ToolUse
from slated.rules.acts import GitAct, after
from slated.rules.landing.requests import requests_opened
from slated.rules.points import Point
from slated.rules.review.ci_json import words_in_json
from slated.rules.review.ci_output import CI_WORDS, age_of_run, branches_shown, runs_not_passed, runs_shown, words_in
from slated.rules.review.texts import TextOf, output_of, raw_output_of
from slated.rules.review.words import CiState, Flag
from slated.rules.story import Story
from slated.shell.summaries import clean
from slated.shell.views import shows_start_of

_COMMAND = re.compile(
    r"\b(?:gh (?:pr checks|run (?:list|view|watch|rerun))|glab (?:ci|pipeline)|bk build)\b"
    r"|statusCheckRollup|/check-runs"
)
_NAMED_REPOSITORY = re.compile(r" (?:-R|--repo)[ =](?:[\w.-]{1,100}/){1,3}([\w.-]{1,100})")
_NAMED_REQUEST = re.compile(r"\bgh pr (?:checks|view) #?(\d{1,9})\b")
_NAMED_RUN = re.compile(r"\bgh run (?:view|watch|rerun) (\d{1,20})\b")
_PUSHED_TO = re.compile(r"^To \S{1,300}/([\w.-]{1,100})$", re.M)
_TOOL = re.compile(r"check_runs|workflow_run|pull_request_status|pipeline_status")
_SHOWS_MORE = re.compile(r"run list|pr list(?!.*--head)|--log")  # than the checks of one push
_MOST_LOOKS = 8  # that are read again, the latest first
_CLOCK_SLACK, _ROUNDING = 30, 120  # seconds

_WORST_FIRST: tuple[CiState, ...] = ("failed", "pending", "passed")


class _Seen(NamedTuple):
    look: Command
    output: str
    state: CiState | None
    runs: frozenset[str]  # their ids, where it is a look at single ones
    has_gaps: bool  # some check was cancelled, or is cut off


class _Push(NamedTuple):
    event: Command
    branches: tuple[str, ...]
    earlier_runs: frozenset[str]  # those that the session had named before it
    was_merged: bool  # since, so that the default branch's runs are its own too


def looks_at_ci(story: Story) -> list[Call]:
    """The calls that asked about CI since the last push, in order."""
    return _looks_around(_last_push(story), story, Memos())[1]


def _last_push(story: Story) -> GitAct | None:
    """One that found everything up to date started no run. Opening a request pushes a branch that needs it."""
    if not story.pushes:
        return next((act for act in story.acts.git if act.outcome and act.outcome.git.pull_request), None)
    if quiet := _quiet_push(story):
        return quiet
    reports = ((act, act.outcome.git) for act in reversed(story.pushes) if act.outcome)
    moving = (act for act, report in reports if report.pushed or not report.reached_remote)
    return next(moving, story.pushes[0])


def _quiet_push(story: Story) -> GitAct | None:
    """The last one of new commits, where its result does not show, as with `git push -q | tail`."""
    if story.git.delivery and story.git.delivery.pushed is False:
        return None
    found, has_new_commits = None, False
    for act in after(story.acts.git, story.pushes[-1].position):
        if act.action.verb in ("commit", "rewrite", "merge") and act.verdict.result not in ("failed", "skipped"):
            has_new_commits = True
        elif act.action.verb == "push" and act.verdict.result == "unknown" and has_new_commits:
            found, has_new_commits = act, False
    return found


def _looks_around(push: GitAct | None, story: Story, memos: Memos) -> tuple[list[Call], list[Call]]:
    """Those before a push, and those since."""
    lists = (events for log in story.conversation.logs for events in (log.looks, log.events))
    found = (memos.folded(Matching, events, _asks, name=(_asks, number)).items for number, events in enumerate(lists))
    looks: list[Call] = sorted((call for calls in found for call in calls), key=lambda call: call.at)
    split = bisect_left(looks, push.event.at, key=lambda call: call.at) if push else 0
    return looks[:split], looks[split:]


def _runs_named(looks: list[Call]) -> frozenset[str]:
    return frozenset(run for call in looks if isinstance(call, Command) for run in _NAMED_RUN.findall(call.text))


def _asks(call: Event) -> bool:
    if not isinstance(call, Call) or call.state not in ("ok", "failed"):
        return False
    if isinstance(call, Command):
        return bool(_COMMAND.search(call.text))
    return isinstance(call, ToolUse) and bool(_TOOL.search(call.name))


def ci_of(story: Story, text_of: TextOf, memos: Memos) -> tuple[CiState, Command] | None:
    """By the latest look that shows a state. An exit code shows none, as a failed login has the code of a failure."""
    if (push := _last_push(story)) is None:
        return None
    earlier, later = _looks_around(push, story, memos)
    looks = [call for call in later if isinstance(call, Command)][-_MOST_LOOKS:]
    if opened := requests_opened(story.acts.git):
        looks = [look for look in looks if opened.issuperset(_NAMED_REQUEST.findall(look.text))]
    branches = tuple(pushed.branch for pushed in push.outcome.git.pushed) if push.outcome else ()
    known = memos.pure(_runs_named, earlier)
    was_merged = any(act.action.verb == "pr_merge" for act in after(story.acts.git, push.position))
    seen = memos.pure(_last_seen, looks, _Push(push.event, branches, known, was_merged), text_of)
    return None if seen and seen[0] == "failed" and _was_merged_for_it(story, push) else seen


def _was_merged_for_it(story: Story, push: GitAct) -> bool:
    """Whoever merged its branch has seen CI later than it did, and may have mended it."""
    landing, since = story.git.landing, (push, *after(story.acts.git, push.position))
    went_to_a_branch = bool((push.outcome and push.outcome.git.pushed) or requests_opened(story.acts.git))
    landed_it = any(act.delivers_to(landing.branch) or act.action.verb == "merge" for act in since)
    return landing.on == "origin" and went_to_a_branch and not landed_it


def ci_flags(seen: tuple[CiState, Command] | None) -> Iterator[Flag]:
    if seen and seen[0] == "failed":
        evidence = (Point("its last look at CI showed a failure", seen[1]),)
        yield Flag("ci_failed", "CI failed after its last push", evidence, True, "look at why CI fails")


def _last_seen(looks: list[Command], push: _Push, text_of: TextOf) -> tuple[CiState, Command] | None:
    own = (look for look in reversed(looks) if not _is_of_another_repository(look, push.event, text_of))
    read = (_seen_by(look, raw_output_of(look, text_of), push) for look in own)
    seen = (one for one in read if not _is_of_another_push(one, push))  # lazily, as each output is read from disk
    for unread, one in enumerate(seen):
        if one.state == "pending" and unread:
            return None  # a later look may have seen it end
        if one.state == "passed" and (one.has_gaps or _is_only_a_part(one, earlier=seen)):
            return None
        if one.state:
            return one.state, one.look
    return None


def _seen_by(look: Command, raw: str, push: _Push) -> _Seen:
    output = clean(raw)
    since = datetime.fromtimestamp(max(push.event.at - _CLOCK_SLACK, 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    words = words_in(output, look.text, since, push.branches)
    if not (words or _SHOWS_MORE.search(look.text)):
        words = words_in_json(raw)  # its lines are longer than `clean` keeps
    states = {CI_WORDS.get(word.lower()) for word in words}
    if "gh run rerun" in look.text:
        states.add("pending")
    runs = frozenset(_NAMED_RUN.findall(look.text) or runs_shown(output))
    return _Seen(look, output, next((one for one in _WORST_FIRST if one in states), None), runs, "unsure" in states)


def _is_of_another_push(seen: _Seen, push: _Push) -> bool:
    """For a look at single runs: ones that it knew before, or that are older, or of a branch that is not its own."""
    if not seen.runs:
        return False
    if seen.runs <= push.earlier_runs or age_of_run(seen.output) > seen.look.ended - push.event.at + _ROUNDING:
        return True
    branches = branches_shown(seen.output)
    return bool(branches and push.branches and not push.was_merged and branches.isdisjoint(push.branches))


def _is_only_a_part(passed: _Seen, earlier: Iterator[_Seen]) -> bool:
    """`gh pr checks` lists its failures first, and one run's pass says nothing of another that had not passed."""
    if "pr checks" in passed.look.text:
        return not shows_start_of(("gh", "pr", "checks"), passed.look.text, passed.output)
    settled, was_rerun = set(passed.runs), False
    for one in earlier if passed.runs else ():
        if one.state == "passed" and not one.runs:
            break
        if one.state == "passed":
            settled |= one.runs
        elif one.state and (waiting := one.runs or runs_not_passed(one.output)):
            if not waiting <= settled:
                return True
        elif one.state == "failed" and not was_rerun:
            return True
        was_rerun |= "gh run rerun" in one.look.text
    return False


def _is_of_another_repository(look: Command, push: Command, text_of: TextOf) -> bool:
    """By its name alone, as a fork has another owner."""
    asked = _NAMED_REPOSITORY.search(look.text)
    pushed = _PUSHED_TO.search(output_of(push, text_of)) if asked else None
    return bool(asked and pushed and asked[1].lower() != pushed[1].removesuffix(".git").lower())
