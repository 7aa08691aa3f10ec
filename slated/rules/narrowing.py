"""Whether a run took in all that a failed one did."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from slated.base.paths import inside
from slated.rules.debts import NO_RUN, are_related, blamed_by, picks_any, plain_target
from slated.shell.names import is_a_lesser_task
from slated.shell.runs import Run

if TYPE_CHECKING:
    from slated.rules.checks import Check

_FIXING = {"--fix", "--write", "--autocorrect"}


def is_narrower(check: Check, failure: Check) -> bool:
    return is_aimed_elsewhere(check, failure) or _is_thinned_out(check, failure) or _lacks_a_part(check, failure)


def is_aimed_elsewhere(check: Check, failure: Check) -> bool:
    """At other tests, by their names or places. An option such as `-short`, or a pattern, only thins them out."""
    if _has_another_selector(check, failure) or _newly_excluded(check, failure) or _may_skip_its_suite(check, failure):
        return True
    if check.verdict.hook and check.verdict.hook.saw_only_staged and check.tool != failure.tool:
        return True
    if check.runner and failure.runner and check.runner is not failure.runner:
        return True
    before = failure.targets or (failure.folder,)
    now = check.targets or (check.folder,)
    return not all(any(not mine or inside(other, mine) for mine in now) for other in before)


def is_filtered_for_other_work(check: Check, failure: Check) -> bool:
    """A pattern that picks a file that failed is as good as that file's name."""
    misses = _has_another_pattern(check, failure) and not picks_any(check, blamed_by(failure))
    return misses or _has_another_selector(check, failure)


def is_whole_rerun(check: Check, failure: Check) -> bool:
    """Of a failure that a narrower run has cleared."""
    if check.tool == failure.tool and not is_narrower(check, failure):
        return True
    is_plain = not (any(check.targets) or check.scope.limits or check.scope.patterns)
    has_all_parts = not (_lacks_a_part(check, failure) or _may_skip_its_suite(check, failure))
    return is_plain and check.kind.kind != "lint" and has_all_parts


def _has_another_selector(check: Check, failure: Check) -> bool:
    """Of tests by their names, or of a workspace's package."""
    is_of_another_package = (check.run or NO_RUN).package not in ("", (failure.run or NO_RUN).package)
    return is_of_another_package or check.scope.selector not in ("", failure.scope.selector, *failure.scope.limits)


def _is_thinned_out(check: Check, failure: Check) -> bool:
    return not {*check.scope.limits} <= {*failure.scope.limits} or _has_another_pattern(check, failure)


def _has_another_pattern(check: Check, failure: Check) -> bool:
    mine, theirs = check.scope.patterns, failure.scope.patterns
    if check.targets or not mine:
        return False
    return not (theirs and all(any(part in one for part in mine) for one in theirs))


def _lacks_a_part(check: Check, failure: Check) -> bool:
    """Whether the failure took in tests that the check leaves out, even with no filter."""
    tasks, theirs = (check.run or NO_RUN).tasks, (failure.run or NO_RUN).tasks
    if check.kind.kind == "gate":
        has_all_of_them = check.runner is failure.runner and bool(theirs) and {*theirs} <= {*tasks}
        return bool(check.runner and tasks) and not has_all_of_them
    if not ({*failure.scope.extras} <= {*check.scope.extras} or "--all-features" in check.scope.extras):
        return True
    return check.kind.kind == "tests" and is_a_lesser_task(tasks, theirs)


def _may_skip_its_suite(check: Check, failure: Check) -> bool:
    """A slow suite has a task of its own, mostly because the plain one leaves it out."""
    suite, run = (failure.run or NO_RUN).suite, check.run or NO_RUN
    return suite in ("e2e", "integration") and check.kind.kind == "tests" and bool(run.tasks) and run.suite != suite


def leaves_out(check: Check, failure: Check) -> bool:
    """Whether a run was told to skip a file that failed, or a test in one."""
    skipped = [plain_target(one) for one in _newly_excluded(check, failure) if "*" not in one]
    return any(are_related(one, failed) for one in skipped for failed in blamed_by(failure))


def _newly_excluded(check: Check, failure: Check) -> set[str]:
    return set(check.scope.excluded).difference(failure.scope.excluded)


def is_repeated_by(failure: Check, check: Check) -> bool:
    """Within one command line, a tool fixes what it found, or an agent restores the code that it broke on purpose.

    With no file changed between them, two runs differ in something else, such as their interpreter.
    """
    first, second = failure.run, check.run
    if not (first and second):
        return False
    script = check.event.script
    if first.runner and first.runner is second.runner and not is_aimed_elsewhere(check, failure):
        between = (run for run in script.runs if first.link <= run.link <= second.link)
        if check.folder == failure.folder and any(map(_fixes, between)):
            return True
    is_the_same = check.result == "passed" and replace(first, link=second.link) == second
    return is_the_same and first.link < max((link for link, _ in script.changes), default=-1) < second.link


def _fixes(run: Run) -> bool:
    """Whether it rewrites what it finds fault with."""
    return bool(run.formats or _FIXING.intersection(run.words) or (run.runner and run.runner.name == "pre-commit run"))
