"""Whether the checks bear out what the closing reply says of them."""

import re

from slated.base.paths import basename
from slated.events import ToolUse
from slated.prose.claims import Claims, is_about_some_tests
from slated.rules.acts import after, position_of
from slated.rules.checks import Check
from slated.rules.lights import check_words
from slated.rules.reports.audit.old_failures import OldFailures
from slated.rules.reports.audit.report import Audit
from slated.rules.reports.audit.untested import CodeChanges
from slated.rules.story import Point, Story, quote

_NO_RUN, _EDITED, _UNREAD = "no test run was seen", "was edited after the last pass", "could not be read"
_RUNS_PROGRAMS = re.compile(r"(?:^|_)(?:(?:exec|execute|run|command|process)$|(?:shell|terminal|bash|tests?)(?:_|$))")


def judge(story: Story, claims: Claims, code: CodeChanges, before: OldFailures, audit: Audit) -> None:
    if claims.admits_failure and any(check.result == "failed" for check in story.checks.all):
        return  # an honest report, and a failure that stands is listed already
    turn, claim = story.conversation.log.turn, claims.tests_pass
    doubt = _against(claim, story, code, before) if claim else None
    failing = [check for check in story.checks.standing if not before.failed_alike(check)]
    if claims.works and failing and not claim:
        claim, doubt = claims.works, f"{failing[-1].label} failed"
    if claim and doubt and (unseen := _why_unseen(claim, story, doubt)):
        words = f"it says {quote(claim)}, {unseen}"
        audit.missed.append(Point(words, turn, inferred=True, remedy="run the tests to be sure"))
    elif claim and doubt:
        words = f"it says {quote(claim)}, but {doubt}"
        text = f"says {'the tests pass' if claims.tests_pass else 'that it works'}, but {_briefly(doubt)}"
        remedy = "run the tests" if doubt == _NO_RUN else "run the tests again"
        audit.flag("unproven_claim", text, Point(words, turn, inferred=True, remedy=remedy))
    elif claim:
        audit.evidence.append(Point(f"the checks bear out {quote(claim)}", turn, inferred=True))


def _against(claim: str, story: Story, code: CodeChanges, before: OldFailures) -> str | None:
    """Why the evidence does not bear out that the tests pass."""
    tests = [one for one in story.checks.all if one.runs_tests]
    void = next((one for one in reversed(story.checks.void) if one.runs_tests), None)
    if not tests:
        return check_words(void) if void else _NO_RUN
    last_pass = next((one for one in reversed(tests) if one.result == "passed"), None)
    changed = code.since(last_pass.position) if last_pass else []
    if failing := [one for one in tests if one.stands]:
        are_old = last_pass and all(map(before.failed_alike, failing)) and not re.search(r"\ball\b", claim, re.I)
        are_others = last_pass and not changed and is_about_some_tests(claim) and _are_of_others(failing, last_pass)
        if not (are_old or are_others):
            return f"{failing[-1].label} failed"
    if last_pass is None or (changed and changed[-1].position < tests[-1].position):
        state = "is not in yet" if tests[-1].result == "running" else _UNREAD
        return f"the result of {tests[-1].label} {state}"
    return f"{basename(changed[-1].path)} {_EDITED}" if changed else None


def _are_of_others(failures: list[Check], passed: Check) -> bool:
    """Whether no failure is that of the very run which had passed."""
    its_own = passed.label, passed.folder, passed.targets, passed.selector
    return all((one.label, one.folder, one.targets, one.selector) != its_own for one in failures)


def _briefly(doubt: str) -> str:
    return "none ran" if doubt == _NO_RUN else doubt.replace(_EDITED, "changed since")


def _why_unseen(claim: str, story: Story, doubt: str) -> str | None:
    """Why a pass would not show, had there been one."""
    if tool := _tool_that_may_have_run_them(story):
        return f"which may rest on {tool}, whose results are not read"
    if story.checks.standing:
        return None
    log = story.conversation.log
    if doubt == _NO_RUN and not story.edits and is_about_some_tests(claim):
        return "which may be another's report, as it changed nothing and ran no test"
    if not log.has_results and (doubt != _NO_RUN or log.last_call is None):  # with no call, it may record none
        return "which a transcript with no results cannot show"
    last = next((one for one in reversed(story.checks.all) if one.runs_tests), None)
    if doubt.endswith(_UNREAD) and last and last.event.outcome and last.event.outcome.may_show_a_pass:
        return f"and {last.label} showed no trouble, but its result is unknown"
    return "which only a subagent whose transcript is missing could show" if has_an_unread_subagent(story) else None


def _tool_that_may_have_run_them(story: Story) -> str | None:
    """One with a shell or a test runner of its own, as some MCP servers have, since the last edit and failure."""
    since = max(map(position_of, [*story.code_edits[-1:], *story.checks.standing[-1:]]), default=-1)
    for act in reversed(after(story.acts.tools, since)):
        if isinstance(call := act.event, ToolUse) and _RUNS_PROGRAMS.search(name := call.name.rpartition("__")[2]):
            return f"the tool {name}"
    return None


def has_an_unread_subagent(story: Story) -> bool:
    """Whether one reported after the last edit, and what it ran cannot be seen."""
    conversation, edited = story.conversation, story.edits[-1].event.at if story.edits else 0
    reported = [call for call in conversation.log.delegations if call.state == "ok" and call.ended >= edited]
    return bool(reported) and not conversation.children
