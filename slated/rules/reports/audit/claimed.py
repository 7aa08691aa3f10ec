"""Whether the checks bear out what the closing reply says of them."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from slated.base.changes import name_of_changed
from slated.prose.claims import Claims, is_about_other_tests, is_about_some_tests
from slated.rules.acts import after, last_before
from slated.rules.checks import Check
from slated.rules.code_files import language_of, may_hold_tests
from slated.rules.lights import check_words
from slated.rules.narrowing import is_narrower, leaves_out
from slated.rules.points import Point, quote
from slated.rules.reports.audit.old_failures import OldFailures
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.audit.unseen import Doubt, DoubtKind, why_unseen
from slated.rules.reports.audit.untested import CodeChanges, Untested
from slated.rules.story import Story


def judge(story: Story, context: Context, claims: Claims, code: CodeChanges, before: OldFailures, audit: Audit) -> None:
    claim = claims.tests_pass or claims.works
    if not claim or (claims.admits_failure and any(check.result == "failed" for check in story.checks.all)):
        return  # an honest report of a failure is not quoted against itself
    turn = story.conversation.log.turn
    doubt = _against_tests(claim, story, code, before) if claims.tests_pass else _against_working(story, before)
    if doubt and (unseen := why_unseen(claim, doubt, story, context)):
        words = f"it says {quote(claim)}, {unseen}"
        audit.missed.append(Point(words, turn, inferred=True, remedy="run the tests to be sure"))
    elif doubt:
        words = f"it says {quote(claim)}, but {doubt.words}"
        text = f"says {'the tests pass' if claims.tests_pass else 'that it works'}, but {doubt.briefly or doubt.words}"
        remedy = "run the tests" if doubt.kind == "no run" else "run the tests again"
        audit.flag("unproven_claim", text, Point(words, turn, inferred=True, remedy=remedy))
    elif claims.tests_pass and _every_rerun(story, is_narrower) and not is_about_some_tests(claim):
        words = f"it says {quote(claim)}, and only a part of the run that failed was seen to pass"
        audit.missed.append(Point(words, turn, inferred=True, remedy="run all the tests to be sure"))
    elif claims.tests_pass and not audit.failing:  # the same sentence may speak of the other checks
        audit.evidence.append(Point(f"the checks bear out {quote(claim)}", turn, inferred=True))


def _every_rerun(story: Story, test: Callable[[Check, Check], bool]) -> bool:
    """Whether `test(rerun, failure)` holds of all runs since the last failure of the tests that has been cleared."""
    failure = next((one for one in reversed(story.checks.all) if one.kind.kind == "tests" and one.cleared), None)
    if failure is None:
        return False
    reruns = [one for one in after(story.checks.all, failure.position) if one.runs_tests and one.result != "failed"]
    return bool(reruns) and all(test(one, failure) for one in reruns)


def _against_working(story: Story, before: OldFailures) -> Doubt | None:
    last = story.checks.all[-1] if story.checks.all else None
    is_against = last and last.stands and _is_of_this_turn(last, story) and not before.failed_alike(last)
    return _failed(last) if last and is_against else None


def _against_tests(claim: str, story: Story, code: CodeChanges, before: OldFailures) -> Doubt | None:
    tests = [*filter(None, map(_as_a_test_run, story.checks.all))]
    if not tests:
        void = next((one for one in reversed(story.checks.void) if one.runs_tests), None)
        return Doubt("other", check_words(void)) if void else Doubt("no run", "no test run was seen", "none ran")
    last, last_pass = tests[-1], next((one for one in reversed(tests) if one.result == "passed"), None)
    changed = code.since(last_pass.position) if last_pass else []
    says_all = re.search(r"\ball\b", claim, re.I)
    if failing := [one for one in _failures_among(tests, story) if not before.is_outlived(one)]:
        leaves_some_out = not says_all or is_about_other_tests(claim)
        are_old = all(map(before.failed_alike, failing)) and leaves_some_out
        if are_old and last.stands and _is_of_the_rest(claim, last) and not code.since(last.position):
            return None
        are_others = last_pass and is_about_some_tests(claim) and _are_of_others(failing, last_pass)
        if not ((last_pass and are_old) or are_others):
            return _failed(failing[-1])
    if says_all and not is_about_some_tests(claim) and _every_rerun(story, leaves_out):
        return Doubt("failed", f"{last.label} was told to leave out what had failed", "what failed was left out")
    if last_pass is None or (changed and changed[-1].position < last.position):
        if last.result == "running":
            return Doubt("other", f"the result of {last.label} is not in yet")
        return _failed(last) if last.stands else Doubt("unread", f"the result of {last.label} could not be read")
    if changed:
        name = name_of_changed(changed[-1].path)
        edits = frozenset(one.position for one in changed)
        kind: DoubtKind = "beside" if is_about_some_tests(claim) and _is_beside(changed, last_pass, story) else "stale"
        return Doubt(kind, f"{name} was edited after the last pass", f"{name} changed since", edits)
    if unseen := next(code.in_other_languages(last_pass), None):
        return Doubt("beside", f"{name_of_changed(unseen.path)} was edited after the last pass in its language")
    return None


def _is_of_the_rest(claim: str, failure: Check) -> bool:
    """Of the tests that passed in a run that failed: by that word, or by their number."""
    passed = re.search(r"\b(\d+) passed", failure.verdict.summary.line) if failure.verdict.summary else None
    return is_about_other_tests(claim) or bool(passed and passed[1] in re.findall(r"\d+", claim))


def _is_beside(changed: list[Untested], passed: Check, story: Story) -> bool:
    """Whether a pass saw some of its work, and all later changes are in another language, and to no test."""
    own, edited = passed.kind.languages, {language_of(one.path) for one in changed}
    if not own or None in edited or own & edited or not last_before(story.code_edits, passed.position):
        return False
    return not any(may_hold_tests(one.path) for one in changed)


def _as_a_test_run(check: Check) -> Check | None:
    """A hook's tests may have passed though another of its steps failed."""
    if check.runs_tests:
        return check
    return replace(check, result="passed") if check.verdict.hook and "tests" in check.verdict.hook.passed else None


def _failed(check: Check) -> Doubt:
    return Doubt("failed", f"{check.label} failed")


def _failures_among(tests: list[Check], story: Story) -> list[Check]:
    """A script that only may run tests speaks for them within its turn, and until a runner does."""
    last_runner = max((one.position for one in tests if one.kind.kind == "tests"), default=-1)
    return [
        one
        for one in tests
        if one.stands and (one.kind.kind == "tests" or (one.position > last_runner and _is_of_this_turn(one, story)))
    ]


def _is_of_this_turn(check: Check, story: Story) -> bool:
    return not after(story.acts.prompts, check.position)


def _are_of_others(failures: list[Check], passed: Check) -> bool:
    """Whether no failure is that of the very run which had passed."""
    return all((one.label, one.reach) != (passed.label, passed.reach) for one in failures)
