"""Failures of code that is not the session's: before its first edit, pulled, on a baseline, or untouched."""

import math
import re
from collections import defaultdict
from functools import cached_property
from itertools import chain

from slated.base.overlaps import Overlaps
from slated.base.paths import basename
from slated.rules.acts import RunAct, after, between, last_before
from slated.rules.checks import Check
from slated.rules.code_files import is_code, language_of
from slated.rules.debts import blamed_by
from slated.rules.narrowing import is_narrower
from slated.rules.restoring import shift_in
from slated.rules.story import Story

_LOOKED_FOR = 20  # of the first failures that stand
_STOPS_EARLY = re.compile(
    r"-[a-z]*x[a-z]*|--?(?:exitfirst|maxfail|bail|fail-?fast|stop-on|lf|last-failed|sw|stepwise)\b.*"
)


class OldFailures:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._first_edit = _first_edit_that_counts(story) if story.edits else None
        self._troubles = defaultdict[str, Overlaps[int]](lambda: Overlaps(lambda share: share == 1))  # by tool
        early = [one for one in story.checks.standing if self._first_edit and one.position < self._first_edit]
        pulled = [one for one in story.checks.standing[:_LOOKED_FOR] if _came_with_a_pull(one, story)]
        self._pulled = {one.position for one in pulled}
        baselines = [one for one in story.checks.void if one.void == "baseline" and one.result == "failed"]
        for check in (*early, *pulled, *baselines):
            self._troubles[check.tool].add(check.position, check.trouble)
        self._baselines = baselines[-_LOOKED_FOR:]
        first = {edit.change.path: edit for edit in reversed(story.edits)}
        self._written = {basename(path) for path, edit in first.items() if edit.change.how == "replace"}

    @cached_property
    def _languages(self) -> set[str | None]:
        return {language_of(edit.change.path) for edit in filter(is_code, self._story.edits)}

    @cached_property
    def _first_script(self) -> float:
        runs = (act for act in after(self._story.acts.attempts, self._first_edit) if isinstance(act, RunAct))
        return next((act.position for act in runs if not act.run.runner), math.inf)

    def _is_of_another_language(self, check: Check) -> bool:
        """Tests may reach across languages, a file of no known language may be a setting, and a run may generate."""
        own = check.kind.languages if check.kind.kind in ("lint", "types") and not check.last_pass else None
        if not (own and self._languages) or None in self._languages or own & self._languages:
            return False
        return check.position <= self._first_script

    def _alike(self, check: Check) -> int | None:
        """The position of one in which every line that says how this check fails was there already."""
        if self._first_edit is None or check.position < self._first_edit or check.position in self._pulled:
            return check.position
        if not self._written.isdisjoint(map(basename, blamed_by(check))):
            return None  # a stash leaves new files where they are, so its own new test fails there too
        abridged = (one.position for one in self._baselines if _is_the_end_of(one, check))
        return next(chain(self._troubles[check.tool].holding(check.trouble), abridged), None)

    def failed_alike(self, check: Check) -> bool:
        is_old = self._alike(check) is not None or self._is_of_another_language(check)
        return is_old and check.tool not in ("git push", "git commit")

    def is_outlived(self, failure: Check) -> bool:
        """Whether the tests were run again, with no fewer of them, and only what was failing already failed."""
        last = self._last_failures[failure.tool]
        is_rerun = last.position > failure.position and _ran_every_test(last) and not is_narrower(last, failure)
        return is_rerun and bool(blamed_by(last)) and not self.failed_alike(failure) and self.failed_alike(last)

    @cached_property
    def _last_failures(self) -> dict[str, Check]:
        return {one.tool: one for one in self._story.checks.standing}

    def when(self, check: Check) -> str:
        if (alike := self._alike(check)) is None:
            return "on code in a language that it did not edit"
        if alike in self._pulled:
            return "after a pull, with no edit since it had passed"
        is_early = self._first_edit is None or alike < self._first_edit
        return "before any edit" if is_early else "without its edits"


def _first_edit_that_counts(story: Story) -> int:
    """A plan that it wrote first broke no test, unless that was seen to pass. A linter may read any file."""
    first, first_to_code = story.edits[0].position, (story.code_edits or story.edits)[0].position
    failures = (one for one in between(story.checks.all, first, first_to_code) if one.result == "failed")
    return first_to_code if all(one.kind.kind == "tests" and not one.last_pass for one in failures) else first


def _is_the_end_of(baseline: Check, failure: Check) -> bool:
    """As after a shorter `tail`: the same run, with the same count of failures, and the same last one."""
    is_same_run = (baseline.tool, baseline.reach) == (failure.tool, failure.reach)
    if not (is_same_run and (tally := _tally(baseline)) and tally == _tally(failure)):
        return False
    return bool(blamed_by(baseline)) and baseline.trouble <= failure.trouble


def _tally(check: Check) -> list[str]:
    return re.findall(r"\b\d+ (?:fail|error)", check.verdict.summary.line) if check.verdict.summary else []


def _ran_every_test(failure: Check) -> bool:
    """Some passed, so they were loaded. A runner that reports on each package may stop at the first that fails."""
    run, summary = failure.run, failure.verdict.summary
    if not (run and summary and failure.kind.kind == "tests") or (run.runner and run.runner.partial):
        return False
    return " passed" in summary.line and not any(map(_STOPS_EARLY.fullmatch, run.words))


def _came_with_a_pull(failure: Check, story: Story) -> bool:
    """Its work had passed and gone to the default branch. Until then, it must make it fit what it pulls."""
    if (edit := last_before(story.edits, failure.position)) is None or failure.last_pass < edit.position:
        return False
    trunk, is_past_it, has_pulled = story.git.landing.branch, False, False
    for act in between(story.acts.git, edit.position, failure.position):
        shift = shift_in(act)
        if shift and shift.kind in ("switch", "either"):
            is_past_it, has_pulled = shift.ref == trunk, False
        elif shift and shift.kind == "bring" and is_past_it:
            has_pulled = act.action.verb == "checkout" and act.position > failure.last_pass  # a merge may be of its own
        is_past_it |= act.delivers_to(trunk)
    return has_pulled
