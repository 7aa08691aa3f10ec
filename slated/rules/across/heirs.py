"""Failures that a session stopped on, and that another with the same code has since put right."""

from collections.abc import Iterable
from itertools import takewhile

from msgspec.structs import replace

from slated.rules.acts import after, between
from slated.rules.checks import Check
from slated.rules.narrowing import is_filtered_for_other_work, leaves_out
from slated.rules.restoring import restores_among
from slated.rules.story import Story
from slated.shell.verdict import Verdict

_MOST_PASSES = 30  # that differ


def may_be_settled(story: Story) -> bool:
    return story.situation.status.name in ("ended", "finished") and bool(story.checks.standing)


def later_passes(story: Story, tree: str, others: Iterable[tuple[Story, str]]) -> tuple[Check, ...]:
    """Those that clear a failure of this one's, or a part of one. `others` are its repository's, each with its tree."""
    if not may_be_settled(story):
        return ()
    last_act = max([story.checks.all[-1].event.at, *(edit.event.at for edit in story.edits[-1:])])
    first_of_each: dict[object, Check] = {}
    for other, its_tree in others:
        has_its_work = _has_its_work(other, story) if its_tree == tree else _has_its_branch(other, story)
        for check in _since(other.checks.all, last_act) if other is not story and has_its_work else ():
            if check.result == "passed" and _may_cover(other, check, story):
                first_of_each.setdefault((check.tool, check.kind, check.reach), check)
    passes = [_credited(one) for one in sorted(first_of_each.values(), key=lambda one: one.event.at)[-_MOST_PASSES:]]
    cleared = story.checks.followed_by(passes).standing
    if len(cleared) == len(story.checks.standing):
        return ()
    for check in passes.copy():
        fewer = [one for one in passes if one is not check]
        if story.checks.followed_by(fewer).standing == cleared:
            passes = fewer
    return tuple(passes)


def _since(checks: list[Check], at: float) -> list[Check]:
    return [*takewhile(lambda check: check.event.at > at, reversed(checks))][::-1]


def with_passes(story: Story, passes: tuple[Check, ...]) -> Story:
    return replace(story, later_passes=passes) if passes != story.later_passes else story


def _has_its_work(later: Story, story: Story) -> bool:
    """A pass on another branch says nothing of commits that stayed behind."""
    branch = _held_on(story) or (story.branch if story.git.committed else None)
    return bool(story.git.landing.landed) or not (branch and later.branch) or later.branch == branch


def _held_on(story: Story) -> str | None:
    return story.git.delivery.held_on if story.git.delivery else None


def _has_its_branch(later: Story, story: Story) -> bool:
    """In another worktree, which has only what was committed."""
    last = story.commits[-1] if story.commits else None
    if last is None or after(story.edits, last.position) or last.committed_on in (None, story.git.landing.branch):
        return False
    return last.committed_on in (later.branch, *(act.committed_on for act in later.commits))


def _may_cover(later: Story, passed: Check, story: Story) -> bool:
    """A filter of its own is mostly for its own work."""
    failures = story.checks.standing
    is_filtered = all(is_filtered_for_other_work(passed, failure) for failure in failures)
    return not (is_filtered or any(leaves_out(passed, one) for one in failures) or _put_it_aside(later, passed, story))


def _put_it_aside(later: Story, passed: Check, story: Story) -> bool:
    """Whether a later session had stashed the work, or left it on another branch, when it passed."""
    since = story.checks.all[-1].event.at
    acts = [act for act in between(later.acts.git, 0, passed.position) if act.event.at > since]
    if any(shift.kind == "stash" for _, shift in restores_among(acts)):
        return True
    switches = [act.outcome.git.branch for act in acts if act.outcome and act.outcome.git.branch]
    return bool(switches) and _held_on(story) not in (None, switches[-1])


def _credited(check: Check) -> Check:
    return replace(check, verdict=Verdict("passed", "in a later session", check.verdict.summary))
