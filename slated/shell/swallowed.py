"""A task, a script or a hook that exits with 0 though a tool within it failed, as one with no `set -e` does."""

from typing import NamedTuple

from slated.base.patterns import matches
from slated.shell.runners import RUNNERS, Kind
from slated.shell.runs import Run
from slated.shell.summaries import TASK_PREFIX, Summary, line_at
from slated.shell.views import View

_END = 16_000  # characters
_WITHIN: dict[Kind | None, tuple[Kind, ...]] = {
    "tests": ("tests",),
    "lint": ("lint", "types"),
    "types": ("types",),
    "gate": ("tests", "lint", "types"),
}


class Swallowed(NamedTuple):
    summary: Summary
    is_sure: bool  # a linter's findings may be only advice, and beside a pass the failure may be meant or overcome


def may_swallow(run: Run) -> bool:
    return (run.runner is None or "--exit-zero" in run.words) and run.named_kind in _WITHIN


def swallowed_in(kind: Kind | None, view: View) -> Swallowed | None:
    """`kind` is that of the task, the script or the hook."""
    text = TASK_PREFIX.sub("", view.text[-_END:]) if view.alone else ""
    runners = [runner for runner in RUNNERS if runner.kind in _WITHIN[kind] and not runner.always_exits_zero]
    if not (failures := [(runner, match) for runner in runners for match in matches(runner.failed, text)]):
        return None
    runner, last = max(failures, key=lambda one: (one[0].kind == "tests", one[1].start()))
    some_passed = any(matches(other.passed, text) for other in runners if other.kind == "tests")
    is_sure = runner.kind == "tests" and view.shows_end and not some_passed
    blamed = dict.fromkeys(match[1] for match in matches(runner.blames, text))
    return Swallowed(Summary("failed", line_at(last), (runner.kind,), tuple(blamed)), is_sure)
