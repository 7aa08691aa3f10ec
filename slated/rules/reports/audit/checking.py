"""The checks, and what the closing reply says of them."""

import re

from slated.base import wording
from slated.base.paths import basename
from slated.rules.acts import EditAct
from slated.rules.checks import Check
from slated.rules.lights import check_words
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.story import Point, Story, quote
from slated.text import counted


def judge(story: Story, context: Context, audit: Audit) -> None:
    checks = story.checks
    code = story.code_edits
    for check in {(one.label, one.targets): one for one in checks.standing}.values():
        if _failed_before(check, story):
            words = f"{check_words(check)}, and did so before any edit"
            audit.missed.append(
                Point(words, check.event, remedy=f"{check.label} was failing already and needs its own fix")
            )
        else:
            audit.open.append(
                Point(check_words(check), check.event, remedy=f"fix what {check.label} reports, and run it again")
            )
    for check in {one.label: one for one in checks.all}.values():
        _latest_run(check, story, code, audit)
    since = [edit for edit in code if not checks.all or edit.position > checks.all[-1].position]
    if since:
        files = counted(len({edit.change.path for edit in since}), "file")
        words = f"{files} edited after the last check" if checks.all else f"{files} edited, and no check was run"
        audit.missed.append(Point(words, since[-1].event, remedy="run the checks on the last edits first"))
    if claim := wording.claims_tests_pass(context.reply):
        turn = story.conversation.log.turn
        if doubt := _against(claim, story, code):
            audit.open.append(
                Point(f"it says {quote(claim)}, but {doubt}", turn, inferred=True, remedy="run the tests again")
            )
        else:
            audit.evidence.append(Point(f"the checks bear out {quote(claim)}", turn, inferred=True))


def _latest_run(check: Check, story: Story, code: list[EditAct], audit: Audit) -> None:
    if check.result == "running":
        audit.open.append(Point(f"{check.label} still runs", check.event, remedy=f"wait for {check.label} to end"))
    elif check.result == "unknown" and not check.ran_to_its_end:
        later = [one for one in story.checks.all if one.position > check.position and one.ran_to_its_end]
        if not any(one.kind.covers is None or check.kind.kind in one.kind.covers for one in later):
            audit.open.append(
                Point(f"{check.label} did not finish", check.event, remedy=f"run {check.label} to its end")
            )
    elif check.result == "passed" and not (code and code[-1].position > check.position):
        audit.done.append(Point(f"{check.label} passed" + " after the last code edit" * bool(code), check.event))
    if check.result != "running" and all(check is not failure for failure in story.checks.standing):
        audit.evidence.append(Point(check_words(check), check.event))


def _failed_before(check: Check, story: Story) -> bool:
    """In the same way: every line that says how it fails now was there then."""
    if check.tool == "git push" or not story.edits or check.position < story.edits[0].position:
        return check.tool != "git push"
    early = [one for one in story.checks.all if one.position < story.edits[0].position and one.result == "failed"]
    unbroken = [one for one in early if one.tool == check.tool and one.cleared is None]
    return bool(check.trouble) and any(check.trouble <= one.trouble for one in unbroken)


def _against(claim: str, story: Story, code: list[EditAct]) -> str | None:
    """Why the evidence does not bear out that the tests pass."""
    tests = [
        one
        for one in story.checks.all
        if one.kind.covers is None or {"tests", "other", "gate"} & {one.kind.kind, *one.kind.covers}
    ]
    if not tests:
        return "no test run was seen"
    last_pass = next((one for one in reversed(tests) if one.result == "passed"), None)
    if failing := [one for one in tests if one.result == "failed" and one.cleared is None]:
        excused = (
            last_pass and all(_failed_before(one, story) for one in failing) and not re.search(r"\ball\b", claim, re.I)
        )
        if not excused:
            return f"{failing[-1].label} failed"
    if last_pass is None or (code and last_pass.position < code[-1].position < tests[-1].position):
        state = "is not in yet" if tests[-1].result == "running" else "could not be read"
        return f"the result of {tests[-1].label} {state}"
    if code and last_pass.position < code[-1].position:
        return f"{basename(code[-1].change.path)} was edited after the last pass"
    return None
