"""The checks: which failures stand, and what the latest runs show."""

from slated.base.paths import basename
from slated.events import Prompt
from slated.prose.claims import Claims, is_about_some_tests
from slated.rules.acts import after
from slated.rules.building import broken_build
from slated.rules.checks import Check, Checks
from slated.rules.code_files import is_code
from slated.rules.lights import check_words
from slated.rules.points import Point, quote_command
from slated.rules.reports.audit import claimed
from slated.rules.reports.audit.old_failures import OldFailures
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.audit.untested import CodeChanges
from slated.rules.story import Story
from slated.shell.runners import Kind
from slated.text import counted, first_few

_AT_ONCE = 2  # seconds
_REMEDIES = {
    "tests_weakened": "see that the weaker tests were wanted",
    "check_silenced": "see that the silenced check was wanted",
}


def judge(story: Story, context: Context, claims: Claims, audit: Audit) -> None:
    checks = story.checks
    code, before = CodeChanges(story, context.delivery), OldFailures(story)
    for check in {(one.label, one.targets): one for one in checks.standing}.values():
        if before.failed_alike(check):
            words = f"{check_words(check)}, and did so {before.when(check)}"
            point = Point(words, check.event, remedy=f"{check.label} was failing already and needs its own fix")
            audit.leave_loose(point)
        elif before.is_outlived(check):
            audit.evidence.append(Point(f"{check.label} failed in another way, but not in its last run", check.event))
        else:
            audit.failing.append(check)
    for words, check in {check_words(one): one for one in audit.failing}.items():
        audit.open.append(Point(words, check.event, remedy=f"fix what {check.label} reports, and run it again"))
    _broken_build(story, context, audit)
    _discarded_failure(checks, audit)
    finished, failing = _last_finished(checks.all), {one.label for one in checks.standing}
    for check in {one.label: one for one in checks.all}.values():
        if check.result == "unknown" and _was_stopped_by_the_person(check, story):
            audit.missed.append(Point(f"you stopped {check.label} before its end", check.event))
        else:
            _latest_run(check, _scope(check) if check.label in failing else "", finished, code, audit)
    for check in {(one.label, one.void): one for one in checks.void}.values():
        audit.evidence.append(Point(check_words(check), check.event))
    if since := code.since(checks.all[-1].position if checks.all else -1):
        files = counted(len(since), "file")
        words = f"{files} edited after the last check" if checks.all else f"{files} edited, and no check was run"
        audit.missed.append(Point(words, since[-1].event, remedy="run the checks on the last edits first"))
    for flag in context.cautions:
        if remedy := _REMEDIES.get(flag.kind):
            audit.missed.append(Point(f"it {flag.text}", flag.evidence[-1].event, remedy=remedy))
    claimed.judge(story, context, claims, code, before, audit)
    if checks.partly and (not claims.tests_pass or is_about_some_tests(claims.tests_pass)):
        failure = checks.partly[-1]
        words = f"{failure.label} failed, and only a narrower or a different run has passed since"
        audit.missed.append(Point(words, failure.event))


def _broken_build(story: Story, context: Context, audit: Audit) -> None:
    """Once a check has passed on its edits, a build that fails is mostly of some optional part."""
    edit = next(filter(is_code, reversed(story.edits)), None)
    if edit is None or story.checks.standing:
        return
    has_passed = any(one.result == "passed" for one in after(story.checks.all, edit.position))
    if not has_passed and (build := broken_build(story.acts, edit.position, context.checkout)):
        words = f"its last build failed: {quote_command(build.event)}"
        audit.open.append(Point(words, build.event, remedy="make it compile"))


def _discarded_failure(checks: Checks, audit: Audit) -> None:
    """It may have shown a fault that is still there."""
    last = next((one for one in reversed(checks.void) if one.void == "discarded"), None)
    if last and not any(one.tool == last.tool for one in after(checks.all, last.position)):
        words = f"{last.label} failed on edits that were then taken back, and was not run again"
        audit.missed.append(Point(words, last.event))


def _was_stopped_by_the_person(check: Check, story: Story) -> bool:
    """Who then asked for something else."""
    asked = next((act.event for act in after(story.acts.prompts, check.position)), None)
    if check.ran_to_its_end or not (isinstance(asked, Prompt) and asked.follows):
        return False
    return asked.follows.state == "interrupted" and abs(asked.follows.at - check.event.ended) < _AT_ONCE


def _last_finished(checks: list[Check]) -> dict[Kind | None, int]:
    """For each kind, the position of the last check that covers it and ran to its end. None stands for a whole gate."""
    return {
        kind: check.position
        for check in checks
        if check.ran_to_its_end
        for kind in ((None,) if check.kind.covers is None else check.kind.covers)
    }


def _scope(check: Check) -> str:
    """What tells a pass from a failure of the same tool."""
    if check.project:
        return f" in {basename(check.project)}"
    if targets := [*filter(None, check.targets)]:
        return f" on {first_few(targets, 2, basename)}"
    return f" in {check.folder}" if check.folder else " elsewhere"


def _latest_run(check: Check, scope: str, finished: dict[Kind | None, int], code: CodeChanges, audit: Audit) -> None:
    if check.result == "running":
        audit.open.append(Point(f"{check.label} still runs", check.event, remedy=f"wait for {check.label} to end"))
    elif check.result == "unknown" and not check.ran_to_its_end:
        if max(finished.get(None, 0), finished.get(check.kind.kind, 0)) <= check.position:
            audit.open.append(
                Point(f"{check.label} did not finish", check.event, remedy=f"run {check.label} to its end")
            )
    elif check.result == "passed" and not code.since(check.position):
        when = " after the last code edit" if code else ""
        audit.done.append(Point(f"{check.label} passed{scope}{when}", check.event))
    if check.result != "running" and not check.stands:
        audit.evidence.append(Point(check_words(check), check.event))
