"""Which checks ran, how they went, and which failures still stand."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from slated.base.changes import unpack_lines
from slated.base.paths import absolute, basename, inside, relative
from slated.events import Call, Command
from slated.facts import CheckClass, Hook
from slated.rules.acts import Acts, GitAct, RunAct
from slated.shell.outcome import UNKNOWN, Verdict
from slated.shell.runners import Kind, Runner
from slated.shell.runs import Run

CheckResult = Literal["passed", "failed", "running", "unknown"]
Classes = Mapping[tuple[Run, str], CheckClass]  # by run and folder


@dataclass(slots=True)
class Check:
    position: int
    event: Command
    label: str
    tool: str
    kind: CheckClass
    result: CheckResult
    verdict: Verdict
    runner: Runner | None = None
    folder: str = ""  # within the checkout
    targets: tuple[str, ...] = ()
    selector: str = ""
    cleared: int | None = None  # the position of the check that ended this failure

    @property
    def trouble(self) -> frozenset[int]:
        """How it failed, so far as its output said."""
        return frozenset(unpack_lines(self.event.outcome.trouble if self.event.outcome else b""))

    @property
    def ran_to_its_end(self) -> bool:
        return self.event.outcome is not None and not self.event.outcome.cut_short


@dataclass(slots=True)
class Checks:
    all: list[Check] = field(default_factory=list)
    standing: list[Check] = field(default_factory=list)
    running: Check | None = None
    partly: bool = False  # the last failure was cleared by a narrower run

    @property
    def result(self) -> CheckResult | None:
        if self.running:
            return "running"
        return "failed" if self.standing else self.all[-1].result if self.all else None


def checks_of(
    acts: Acts,
    classes: Classes,
    hook: Hook | None,
    trees: tuple[str, ...],
    running: Collection[Call],
    held: Collection[Call],
) -> Checks:
    """`running` are the calls that really run now; `held` are those that wait for permission."""
    found = [
        check
        for act in acts.runs
        if (kind := classes.get((act.run, act.folder))) and act.event not in held
        if (check := _run_check(act, kind, trees, act.event in running))
    ]
    if hook:
        pushes = [_push_check(act, hook, act.event in running) for act in acts.git if act.event not in held]
        found = sorted([*found, *filter(None, pushes)], key=lambda check: check.position)
    checks = Checks(found)
    owed: dict[int, set[Kind]] = {}  # by position: the kinds that must pass
    for check in found:
        if check.result == "running":
            checks.running = check
        elif check.result == "failed":
            failed_kinds = check.verdict.summary.failed_kinds if check.verdict.summary else ()
            own = check.kind.kind
            owed[check.position] = set(failed_kinds or (own,)) if own in ("gate", "other") else {own}
            checks.standing.append(check)
        elif check.result == "passed" or check.ran_to_its_end:
            cleared = [failure for failure in checks.standing if _clears(check, failure, owed[failure.position])]
            for failure in cleared:
                failure.cleared = check.position
            if cleared:
                checks.standing = [failure for failure in checks.standing if failure.cleared is None]
                checks.partly = check.result == "passed" and any(_is_narrower(check, old) for old in cleared)
            elif check.result == "passed" and not (check.targets or check.selector) and check.kind.kind != "lint":
                checks.partly = False
    return checks


def _run_check(act: RunAct, kind: CheckClass, trees: tuple[str, ...], runs: bool) -> Check | None:
    run, outcome = act.run, act.event.outcome
    verdict = outcome.verdicts[run.link] if outcome else UNKNOWN
    if verdict.result == "skipped":
        return None
    label, tool, folder, targets = _named(run, act.folder, trees)
    result = "running" if runs else verdict.result
    return Check(act.position, act.event, label, tool, kind, result, verdict, run.runner, folder, targets, run.selector)


@lru_cache(maxsize=1024)
def _named(run: Run, folder: str, trees: tuple[str, ...]) -> tuple[str, str, str, tuple[str, ...]]:
    """Its label and tool, and its folder and targets within the checkout."""
    tree = max((tree for tree in trees if inside(folder, tree)), key=len, default="/")
    targets = tuple(relative(absolute(_plain_target(target), folder), tree) for target in run.targets)
    tool = run.runner.name if run.runner else " ".join(run.tasks) or basename(run.script or run.words[0])
    label = tool if run.runner or run.script else " ".join((basename(run.words[0]), *run.tasks))
    return label, tool, relative(folder, tree), targets


def _push_check(act: GitAct, hook: Hook, runs: bool) -> Check | None:
    if act.action.verb != "push" or act.action.skips_hook or act.event.undone:
        return None
    report, verdict = act.outcome.git if act.outcome else None, act.verdict
    result: CheckResult
    if runs:
        result = "running"
    elif report and report.hook_refused:
        result, verdict = "failed", Verdict("failed", "the hook refused the push", verdict.summary)
    elif report and (report.reached_remote or verdict.result == "passed") and hook.installed <= act.event.ended:
        result, verdict = "passed", Verdict("passed", "the push reached the remote")
    else:
        return None
    return Check(act.position, act.event, "pre-push hook", "git push", hook.check, result, verdict)


def _plain_target(target: str) -> str:
    """`tests/a.py::test_b`, `./pkg/...` and `src/*.py` as the file or folder that they lie in."""
    path = target.partition("::")[0].removesuffix("...")
    return path.partition("*")[0].rpartition("/")[0] if "*" in path else path.partition(":")[0]


def _clears(check: Check, failure: Check, owed: set[Kind]) -> bool:
    """Takes what `check` proves out of `owed`."""
    if check.event is failure.event or not _overlaps(check, failure):
        return False
    if check.kind.covers is None or check.tool == failure.tool:
        return True
    owed -= check.kind.covers
    return not owed


def _overlaps(check: Check, failure: Check) -> bool:
    if not _nested(check.folder, failure.folder):
        return False
    blamed = failure.verdict.summary.blamed if failure.verdict.summary else ()
    theirs = blamed or failure.targets
    return not (check.targets and theirs) or any(_related(mine, other) for mine in check.targets for other in theirs)


def _nested(one: str, other: str) -> bool:
    return not one or not other or inside(one, other) or inside(other, one)


def _related(one: str, other: str) -> bool:
    """Output names files from its own folder and packages from their module, so either may be part of the other."""
    one, other = f"/{one.removeprefix('./')}/", f"/{other.removeprefix('./')}/"
    return "//" in (one, other) or one in other or other in one


def _is_narrower(check: Check, failure: Check) -> bool:
    if check.selector and check.selector != failure.selector:
        return True
    if check.runner and failure.runner and check.runner is not failure.runner:
        return True
    before = failure.targets or (failure.folder,)
    now = check.targets or (check.folder,)
    return not all(any(not mine or inside(other, mine) for mine in now) for other in before)
