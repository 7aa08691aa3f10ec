"""The failures of the old code: those before the session's first edit that still stand, and its baselines."""

from collections import defaultdict

from slated.base.overlaps import Overlaps
from slated.base.paths import basename
from slated.rules.checks import Check
from slated.rules.story import Story


class OldFailures:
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
