"""The checks, and what the closing reply says of them."""

import re
from collections import defaultdict

from slated.base.overlaps import Overlaps
from slated.base.paths import basename
from slated.prose.claims import Claims
from slated.rules.checks import Check
from slated.rules.lights import check_words
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.audit.untested import CodeChanges
from slated.rules.story import Point, Story, quote
from slated.shell.runners import Kind
from slated.text import counted

_NO_RUN, _EDITED, _UNREAD = "no test run was seen", "was edited after the last pass", "could not be read"


def judge(story: Story, context: Context, claims: Claims, audit: Audit) -> None:
    checks = story.checks
    code, before = CodeChanges(story, context.delivery), _WithoutItsEdits(story)
    for check in {(one.label, one.targets): one for one in checks.standing}.values():
        if before.failed_alike(check):
            words = f"{check_words(check)}, and did so {before.when(check)}"
            audit.missed.append(
                Point(words, check.event, remedy=f"{check.label} was failing already and needs its own fix")
            )
        else:
            audit.failing.append(check)
            audit.open.append(
                Point(check_words(check), check.event, remedy=f"fix what {check.label} reports, and run it again")
            )
    finished = _last_finished(checks.all)
    for check in {one.label: one for one in checks.all}.values():
        _latest_run(check, finished, code, audit)
    for check in {(one.label, one.void): one for one in checks.void}.values():
        audit.evidence.append(Point(check_words(check), check.event))
    if since := code.since(checks.all[-1].position if checks.all else -1):
        files = counted(len(since), "file")
        words = f"{files} edited after the last check" if checks.all else f"{files} edited, and no check was run"
        audit.missed.append(Point(words, since[-1].event, remedy="run the checks on the last edits first"))
    _claims(story, claims, code, before, audit)


def _claims(story: Story, claims: Claims, code: CodeChanges, before: "_WithoutItsEdits", audit: Audit) -> None:
    if claims.admits_failure and story.checks.standing:
        return  # an honest report, and the failure is listed already
    turn, claim = story.conversation.log.turn, claims.tests_pass
    doubt = _against(claim, story, code, before) if claim else None
    failing = [check for check in story.checks.standing if not before.failed_alike(check)]
    if claims.works and failing and not claim:
        claim, doubt = claims.works, f"{failing[-1].label} failed"
    if claim and doubt and not story.checks.standing and (unseen := _why_unseen(story, doubt)):
        words = f"it says {quote(claim)}, {unseen}"
        audit.missed.append(Point(words, turn, inferred=True, remedy="run the tests to be sure"))
    elif claim and doubt:
        words = f"it says {quote(claim)}, but {doubt}"
        text = f"says {'the tests pass' if claims.tests_pass else 'that it works'}, but {_briefly(doubt)}"
        remedy = "run the tests" if doubt == _NO_RUN else "run the tests again"
        audit.flag("unproven_claim", text, Point(words, turn, inferred=True, remedy=remedy))
    elif claim:
        audit.evidence.append(Point(f"the checks bear out {quote(claim)}", turn, inferred=True))


def _briefly(doubt: str) -> str:
    return "none ran" if doubt == _NO_RUN else doubt.replace(_EDITED, "changed since")


def _why_unseen(story: Story, doubt: str) -> str | None:
    """Why a pass would not show, had there been one."""
    log = story.conversation.log
    if not log.has_results and (doubt != _NO_RUN or log.last_call is None):  # with no call, it may record none
        return "which a transcript with no results cannot show"
    last = next((one for one in reversed(story.checks.all) if one.runs_tests), None)
    if doubt.endswith(_UNREAD) and last and last.event.outcome and last.event.outcome.may_show_a_pass:
        return f"and {last.label} showed no trouble, but its result is unknown"
    return "which only a subagent whose transcript is missing could show" if has_an_unread_subagent(story) else None


def has_an_unread_subagent(story: Story) -> bool:
    """Whether one reported after the last edit, and what it ran cannot be seen."""
    conversation, edited = story.conversation, story.edits[-1].event.at if story.edits else 0
    reported = [call for call in conversation.log.delegations if call.state == "ok" and call.ended >= edited]
    return bool(reported) and not conversation.children


def _last_finished(checks: list[Check]) -> dict[Kind | None, int]:
    """For each kind, the position of the last check that covers it and ran to its end. None stands for a whole gate."""
    return {
        kind: check.position
        for check in checks
        if check.ran_to_its_end
        for kind in ((None,) if check.kind.covers is None else check.kind.covers)
    }


def _latest_run(check: Check, finished: dict[Kind | None, int], code: CodeChanges, audit: Audit) -> None:
    if check.result == "running":
        audit.open.append(Point(f"{check.label} still runs", check.event, remedy=f"wait for {check.label} to end"))
    elif check.result == "unknown" and not check.ran_to_its_end:
        if max(finished.get(None, 0), finished.get(check.kind.kind, 0)) <= check.position:
            audit.open.append(
                Point(f"{check.label} did not finish", check.event, remedy=f"run {check.label} to its end")
            )
    elif check.result == "passed" and not code.since(check.position):
        when = " after the last code edit" if code else ""
        audit.done.append(Point(f"{check.label} passed{when}", check.event))
    if check.result != "running" and not _stands(check):
        audit.evidence.append(Point(check_words(check), check.event))


def _stands(check: Check) -> bool:
    return check.result == "failed" and check.cleared is None


class _WithoutItsEdits:
    """The failures of the old code: those before the session's first edit that still stand, and its baselines."""

    def __init__(self, story: Story) -> None:
        self._first_edit = story.edits[0].position if story.edits else None
        self._troubles = defaultdict[str, Overlaps[int]](lambda: Overlaps(lambda share: share == 1))  # by tool
        early = [one for one in story.checks.standing if self._first_edit and one.position < self._first_edit]
        for check in (*early, *(one for one in story.checks.void if one.result == "failed")):
            self._troubles[check.tool].add(check.position, check.trouble)
        first = {edit.change.path: edit for edit in reversed(story.edits)}
        self._written = {basename(path) for path, edit in first.items() if edit.change.how == "replace"}

    def _alike(self, check: Check) -> int | None:
        """The position of one in which every line that says how this check fails was there already."""
        if self._first_edit is None or check.position < self._first_edit:
            return check.position
        blamed = check.verdict.summary.blamed if check.verdict.summary else ()
        if not self._written.isdisjoint(map(basename, blamed)):
            return None  # a stash leaves new files where they are, so its own new test fails there too
        return next(self._troubles[check.tool].holding(check.trouble), None)

    def failed_alike(self, check: Check) -> bool:
        return check.tool not in ("git push", "git commit") and self._alike(check) is not None

    def when(self, check: Check) -> str:
        is_early = self._first_edit is None or (self._alike(check) or 0) < self._first_edit
        return "before any edit" if is_early else "without its edits"


def _against(claim: str, story: Story, code: CodeChanges, before: _WithoutItsEdits) -> str | None:
    """Why the evidence does not bear out that the tests pass."""
    tests = [one for one in story.checks.all if one.runs_tests]
    void = next((one for one in reversed(story.checks.void) if one.runs_tests), None)
    if not tests:
        return check_words(void) if void else _NO_RUN
    last_pass = next((one for one in reversed(tests) if one.result == "passed"), None)
    if failing := list(filter(_stands, tests)):
        excused = last_pass and all(map(before.failed_alike, failing)) and not re.search(r"\ball\b", claim, re.I)
        if not excused:
            return f"{failing[-1].label} failed"
    changed = code.since(last_pass.position) if last_pass else []
    if last_pass is None or (changed and changed[-1].position < tests[-1].position):
        state = "is not in yet" if tests[-1].result == "running" else _UNREAD
        return f"the result of {tests[-1].label} {state}"
    return f"{basename(changed[-1].path)} {_EDITED}" if changed else None
