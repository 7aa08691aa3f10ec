"""Failures of code that is not the session's: before its first edit, pulled, on a baseline, or untouched."""

import math
from collections import defaultdict
from functools import cached_property

from slated.base.overlaps import Overlaps
from slated.base.paths import basename
from slated.rules.acts import RunAct, after, between, last_before
from slated.rules.checks import Check
from slated.rules.code_files import is_code
from slated.rules.restoring import shift_in
from slated.rules.story import Story

_LOOKED_FOR = 20  # of the first failures that stand
_LANGUAGES = {
    suffix: language
    for language, suffixes in {"Python": "py", "JavaScript": "js jsx ts tsx", "Go": "go", "Rust": "rs"}.items()
    for suffix in suffixes.split()
}


class OldFailures:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._first_edit = story.edits[0].position if story.edits else None
        self._troubles = defaultdict[str, Overlaps[int]](lambda: Overlaps(lambda share: share == 1))  # by tool
        early = [one for one in story.checks.standing if self._first_edit and one.position < self._first_edit]
        pulled = [one for one in story.checks.standing[:_LOOKED_FOR] if _came_with_a_pull(one, story)]
        self._pulled = {one.position for one in pulled}
        baselines = [one for one in story.checks.void if one.void == "baseline" and one.result == "failed"]
        for check in (*early, *pulled, *baselines):
            self._troubles[check.tool].add(check.position, check.trouble)
        first = {edit.change.path: edit for edit in reversed(story.edits)}
        self._written = {basename(path) for path, edit in first.items() if edit.change.how == "replace"}

    @cached_property
    def _languages(self) -> set[str | None]:
        return {_LANGUAGES.get(edit.change.path.rpartition(".")[2]) for edit in filter(is_code, self._story.edits)}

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
        blamed = check.verdict.summary.blamed if check.verdict.summary else ()
        if not self._written.isdisjoint(map(basename, blamed)):
            return None  # a stash leaves new files where they are, so its own new test fails there too
        return next(self._troubles[check.tool].holding(check.trouble), None)

    def failed_alike(self, check: Check) -> bool:
        is_old = self._alike(check) is not None or self._is_of_another_language(check)
        return is_old and check.tool not in ("git push", "git commit")

    def when(self, check: Check) -> str:
        if (alike := self._alike(check)) is None:
            return "on code in a language that it did not edit"
        if alike in self._pulled:
            return "after a pull, with no edit since it had passed"
        is_early = self._first_edit is None or alike < self._first_edit
        return "before any edit" if is_early else "without its edits"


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
