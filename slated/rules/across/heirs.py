"""Failures that an ended session left behind, and that a later session in its checkout has put right."""

from collections.abc import Iterable

from msgspec.structs import replace

from slated.rules.checks import Check
from slated.rules.story import Story
from slated.shell.verdict import Verdict

_MOST_PASSES = 30  # that differ


def may_be_settled(story: Story) -> bool:
    return story.situation.status.name == "ended" and bool(story.checks.standing)


def later_passes(story: Story, neighbours: Iterable[Story]) -> tuple[Check, ...]:
    """Those passes, of the sessions in the same checkout, that clear a failure of this one's or a part of one."""
    if not may_be_settled(story):
        return ()
    last_act = max([story.checks.all[-1].event.at, *(edit.event.at for edit in story.edits[-1:])])
    first_of_each: dict[object, Check] = {}
    for other in neighbours:
        for check in other.checks.all if other is not story and _has_its_work(other, story) else ():
            if check.result == "passed" and check.event.at > last_act:
                first_of_each.setdefault((check.tool, check.kind, check.folder, check.targets, check.selector), check)
    passes = [_credited(one) for one in sorted(first_of_each.values(), key=lambda one: one.event.at)[-_MOST_PASSES:]]
    cleared = story.checks.followed_by(passes).standing
    if len(cleared) == len(story.checks.standing):
        return ()
    for check in passes.copy():
        fewer = [one for one in passes if one is not check]
        if story.checks.followed_by(fewer).standing == cleared:
            passes = fewer
    return tuple(passes)


def with_passes(story: Story, passes: tuple[Check, ...]) -> Story:
    return replace(story, later_passes=passes) if passes != story.later_passes else story


def _has_its_work(later: Story, story: Story) -> bool:
    """A pass on another branch says nothing of commits that stayed behind."""
    is_elsewhere = later.branch and story.branch and later.branch != story.branch
    return not (is_elsewhere and story.git.committed and not story.git.landing.landed)


def _credited(check: Check) -> Check:
    return replace(check, verdict=Verdict("passed", "in a later session", check.verdict.summary))
