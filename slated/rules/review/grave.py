"""The flags that ask for a fix, and that the audit finds."""

from collections.abc import Iterator

from slated.rules.acts import after
from slated.rules.checks import Check
from slated.rules.lights import check_words
from slated.rules.points import Point
from slated.rules.reports.audit.report import Audit
from slated.rules.review.words import Flag
from slated.rules.story import Story


def grave_flags(story: Story, audit: Audit) -> Iterator[Flag]:
    yield from audit.flags
    failing = [check for check in audit.failing if _was_the_last_word(check, story)]
    if story.git.landing.landed and story.edits and failing:
        last = failing[-1]
        was_worked_on = story.edits[-1].position > last.position
        text = (
            f"landed with no pass since {last.label} failed" if was_worked_on else f"landed with {last.label} failing"
        )
        evidence = (*(Point(check_words(one), one.event) for one in failing), Point(story.git.landing.why))
        remedy = f"run {last.label} on {story.git.landing.branch}, and fix what it reports"
        yield Flag("landed_on_failure", text, evidence, is_grave=True, remedy=remedy)


def _was_the_last_word(failure: Check, story: Story) -> bool:
    """A later run of the tool may have covered it, under another name for the same tests or with no result to read."""
    later = (one for one in after(story.checks.all, failure.position) if one.tool == failure.tool)
    return all(one.result == "failed" or _is_filtered(one) for one in later)


def _is_filtered(check: Check) -> bool:
    return bool(check.scope.limits or (check.scope.patterns and not check.targets))
