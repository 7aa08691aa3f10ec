"""Which checks ran, how they went, and which failures still stand."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slated.base.changes import unpack_lines
from slated.base.memo import Memos
from slated.base.paths import absolute, basename, inside, relative
from slated.events import Command
from slated.facts import CheckClass, Hook, Hooks
from slated.rules.acts import Acts, EditAct, GitAct, RunAct, position_of
from slated.rules.debts import (
    NO_RUN,
    Debt,
    debt_of,
    has_lost_its_files,
    is_of_format,
    overlaps,
    plain_target,
    tests_named,
)
from slated.rules.discarded import was_called_off, were_discarded, were_dropped, were_scratch
from slated.rules.hooks import HookRun, commit_through, push_through
from slated.rules.narrowing import is_aimed_elsewhere, is_narrower, is_repeated_by, is_whole_rerun
from slated.rules.status import Situation
from slated.shell.builds import above_build_folder, compiles_all_of, runs_what_was_built
from slated.shell.runners import Kind, Runner
from slated.shell.runs import Run
from slated.shell.scope import Scope
from slated.shell.verdict import ONLY_THE_BRANCH_GUARD, Verdict

CheckResult = Literal["passed", "failed", "running", "unknown"]
# Why a run says nothing of the session's code. It did not see its edits, failed on some that it has thrown away,
# ran no test, found nothing to run, or was kept from starting.
Void = Literal["baseline", "discarded", "empty", "astray", "barred"]
Classes = dict[tuple[Run, str], CheckClass | None]  # for every run and folder; None where it is no check

_Note = Literal["running", "baseline", "discarded", "files gone", "edited since"]

_AFTER_ALL = 1 << 40  # a position
_REFORMATS = CheckClass("lint", "it rewrote what its check found", frozenset({"lint"}))
_NOT_RECHECKED = Verdict("unknown", "it reformatted, and the check was not run again")
_PASSES_KEPT = 8
_LOOKED_FOR = 20  # of the latest failures that stand, for what has become of their code


class Check(Struct, frozen=True, gc=False):
    """One run of a test runner, a linter, a type checker or a gate."""

    position: int
    event: Command
    label: str
    tool: str
    kind: CheckClass
    result: CheckResult
    verdict: Verdict
    run: Run | None = None  # None for a hook
    folder: str = ""  # within the checkout
    targets: tuple[str, ...] = ()
    cleared: int | None = None  # the position of the check that ended this failure
    is_mended: bool = False  # that check passed; its result may also be unknown
    void: Void | None = None
    project: str = ""  # the one beside the checkout in which it ran
    last_pass: int = 0  # of a failure: the position at which these tests, or much the same, last passed
    may_be_renamed: bool = False  # the tests that a failure names, by an edit since

    @property
    def runner(self) -> Runner | None:
        return self.run.runner if self.run else None

    @property
    def scope(self) -> Scope:
        """Its targets there are as typed."""
        return (self.run or NO_RUN).scope

    @property
    def reach(self) -> tuple[object, ...]:
        """The same for two runs of one tool on the same tests."""
        return self.folder, self.targets, self.scope.limits, self.scope.patterns

    @property
    def only_reformats(self) -> bool:
        return self.kind is _REFORMATS

    @property
    def trouble(self) -> frozenset[int]:
        """How it failed, so far as its output said."""
        return frozenset(unpack_lines(self.event.outcome.trouble if self.event.outcome else b""))

    @property
    def runs_tests(self) -> bool:
        """Whether tests may be among what it runs."""
        kind = self.kind
        if self.tool == "git commit" or (self.verdict.hook and self.verdict.hook.failed):
            return "tests" in (kind.covers or ())
        return kind.covers is None or bool({"tests", "other"} & {kind.kind, *kind.covers})

    @property
    def stands(self) -> bool:
        return self.result == "failed" and self.cleared is None

    @property
    def found_nothing(self) -> bool:
        return self.result == "failed" and bool(self.verdict.summary and self.verdict.summary.found_nothing)

    @property
    def ran_to_its_end(self) -> bool:
        return self.event.outcome is not None and not self.event.outcome.cut_short


class _Noted(Struct, frozen=True):
    """An attempt, with what its own record does not show."""

    act: RunAct | GitAct
    note: _Note


@dataclass(eq=False, slots=True)
class Checks:
    """A fold of a session's attempts."""

    all: list[Check] = field(default_factory=list)
    standing: list[Check] = field(default_factory=list)
    void: list[Check] = field(default_factory=list)  # these are not among `all`
    running: Check | None = None
    partly: tuple[Check, ...] = ()  # the last failures to be cleared, where that was by a narrower run
    _debts: dict[tuple[str, frozenset[Kind]], dict[Debt, list[Check]]] = field(default_factory=dict)  # by tool, owed
    _unfiled: tuple[Check, ...] = ()  # the latest command's failures, which little in it can clear
    _last_hook_run: Check | None = None  # before a commit
    _passes: dict[str, tuple[Check, ...]] = field(default_factory=dict)  # each tool's latest, the last first

    @property
    def result(self) -> CheckResult | None:
        if self.running:
            return "running"
        if self.standing:
            return "failed"
        return self.all[-1].result if self.all else "unknown" if self.void else None

    @property
    def latest_passes(self) -> list[Check]:
        """One for each tool."""
        return [passes[0] for passes in self._passes.values()]

    def copy(self) -> "Checks":
        debts = {key: {debt: alike.copy() for debt, alike in group.items()} for key, group in self._debts.items()}
        lists = self.all.copy(), self.standing.copy(), self.void.copy()
        return Checks(*lists, self.running, self.partly, debts, self._unfiled, self._last_hook_run, self._passes.copy())

    def step(
        self,
        item: RunAct | GitAct | _Noted,
        classes: Classes,
        hooks: Hooks,
        trees: tuple[str, ...],
        beside: tuple[str, ...],
    ) -> None:
        act, note = (item.act, item.note) if isinstance(item, _Noted) else (item, None)
        if (check := self._check_of(act, classes, hooks, trees, is_running=note == "running")) is None:
            return
        if beside and (project := next((one for one in beside if inside(act.folder or "", one)), None)):
            check = replace(check, project=project)
        if note == "files gone":
            summary = check.verdict.summary and replace(check.verdict.summary, blamed=())
            check = replace(check, targets=(), verdict=replace(check.verdict, summary=summary))
        if note in ("files gone", "edited since"):
            check = replace(check, may_be_renamed=True)
        if check.result == "failed" and check.verdict.summary and check.verdict.summary.was_barred:
            self.void.append(replace(check, result="unknown", void="barred"))
        elif note in ("baseline", "discarded"):
            self.void.append(replace(check, void=note))
        elif check.result == "passed" and check.verdict.ran_nothing:
            self.void.append(replace(check, result="unknown", void="empty"))
        elif check.found_nothing and self.all and not self.all[0].found_nothing:
            self.void.append(_astray(check))
        else:
            if self.all and self.all[0].found_nothing and not check.found_nothing:
                self._set_aside()
            self._take(check)

    def _check_of(
        self, act: RunAct | GitAct, classes: Classes, hooks: Hooks, trees: tuple[str, ...], *, is_running: bool
    ) -> Check | None:
        if isinstance(act, RunAct):
            check = _run_check(act, kind, trees, is_running) if (kind := classes[act.run, act.folder]) else None
            if check is None and self.standing:
                return self._reformatting(act, trees) if act.run.is_about_format else self._compiling(act, trees)
            return check
        if act.action.verb == "push":
            found = push_through(act, hooks.push, is_running=is_running, is_retry=self._is_owed("git push"))
            return _hook_check(act, found, is_running)
        return self._commit_check(act, hooks.commit, is_running)

    def _is_owed(self, tool: str) -> bool:
        return any(tool == owed for owed, _ in self._debts) or any(tool == one.tool for one in self._unfiled)

    def _commit_check(self, act: GitAct, on_file: Hook | None, is_running: bool) -> Check | None:
        """A hook that has been seen to run is installed. One that has refused is there, whatever its file says now."""
        hook, last = on_file, self._last_hook_run
        if last:
            hook = replace(on_file, installed=0) if on_file else Hook(last.kind, 0)
        is_retry = self._is_owed("git commit")
        check = _hook_check(act, commit_through(act, hook, is_running=is_running, is_retry=is_retry), is_running)
        if check and (on_file or check.result == "failed"):
            self._last_hook_run = check
        return check

    def _reformatting(self, act: RunAct, trees: tuple[str, ...]) -> Check | None:
        """A formatter that has rewritten the files stands for a re-run of the check that found fault with them.

        That is a pass only if it is known to be the same tool.
        """
        run = replace(act.run, runner=act.run.formats)
        tools = {failure.runner for failure in self.standing if is_of_format(failure)}
        if not any(run.runner in (None, tool) or tool is None or tool.kind == "gate" for tool in tools):
            return None
        check = _run_check(replace(act, run=run), _REFORMATS, trees, is_running=False)
        if check is None or check.result == "failed" or not check.ran_to_its_end:
            return None
        return check if run.runner and run.runner in tools else replace(check, result="unknown", verdict=_NOT_RECHECKED)

    def _compiling(self, act: RunAct, trees: tuple[str, ...]) -> Check | None:
        """A build that has not failed stands for a re-run of a check that only compiles."""
        failure = self.standing[-1]
        if not (failure.run and compiles_all_of(act.run, failure.run)) or act.verdict.result == "failed":
            return None
        run = replace(failure.run, link=act.run.link, words=act.run.words)
        check = _run_check(replace(act, run=run), failure.kind, trees, is_running=False)
        return replace(check, label="cargo build") if check and check.ran_to_its_end else None

    def _set_aside(self) -> None:
        """Runs that found nothing are failures only for as long as there is no other."""
        self.void += map(_astray, self.all)
        self.all, self.standing, self._debts, self._unfiled = [], [], {}, ()

    def followed_by(self, others: Iterable[Check]) -> "Checks":
        """As they would stand had the session itself gone on to run these."""
        checks = self.copy()
        for number, check in enumerate(others):
            checks._take(replace(check, position=_AFTER_ALL + number))
        return checks

    def _take(self, check: Check) -> None:
        if self._unfiled and self._unfiled[0].event is not check.event:
            for failure in self._unfiled:
                self._file(debt_of(failure), [failure])
            self._unfiled = ()
        passes = self._passes.get(check.tool, ())
        if check.result == "passed":
            self._passes[check.tool] = (check, *passes[: _PASSES_KEPT - 1])
        elif check.result == "failed":
            alike = (one.position for one in passes if not is_aimed_elsewhere(one, check))
            check = replace(check, last_pass=next(alike, 0))
        self.all.append(check)
        if check.result == "running":
            self.running = check
        elif check.result == "failed":
            self.standing.append(check)
            self._unfiled += (check,)
        elif check.result == "passed" or check.ran_to_its_end:
            repeated = [failure for failure in self._unfiled if is_repeated_by(failure, check)]
            self._unfiled = tuple(failure for failure in self._unfiled if failure not in repeated)
            if cleared := [*self._pay(check), *repeated]:
                self._clear(cleared, check)
            elif check.result == "passed":
                self.partly = tuple(failure for failure in self.partly if not is_whole_rerun(check, failure))

    def _file(self, debt: Debt, failures: list[Check]) -> None:
        self._debts.setdefault((debt.tool, debt.owed), {}).setdefault(debt, []).extend(failures)

    def _pay(self, check: Check) -> list[Check]:
        """Take what a check proves out of the debts. Gives the failures that owe nothing more."""
        cleared, covers, own = list[Check](), check.kind.covers, (check.tool, *check.kind.includes)
        if check.result == "unknown" and check.verdict.basis == ONLY_THE_BRANCH_GUARD:
            covers = frozenset()  # it may have stopped there
        for (tool, owed), group in list(self._debts.items()):
            left = frozenset[Kind]() if covers is None or tool in own else owed - covers
            for debt in [debt for debt in group if overlaps(check, debt)] if left != owed else ():
                if left:
                    self._file(replace(debt, owed=left), group.pop(debt))
                else:
                    cleared += group.pop(debt)
            if not group:
                del self._debts[tool, owed]
        return cleared

    def _clear(self, failures: list[Check], check: Check) -> None:
        for failure in failures:
            index = bisect_left(self.all, failure.position, key=position_of)
            self.all[index] = replace(failure, cleared=check.position, is_mended=check.result == "passed")
            del self.standing[bisect_left(self.standing, failure.position, key=position_of)]
        self.partly = tuple(one for one in failures if check.result == "passed" and is_narrower(check, one))


def checks_of(
    memos: Memos,
    acts: Acts,
    built: list[EditAct],
    classes: Classes,
    hooks: Hooks,
    trees: tuple[str, ...],
    beside: tuple[str, ...],
    baselines: list[RunAct],
    situation: Situation,
    dropped_from: int | None,
) -> Checks:
    """`beside` are its other projects, and `baselines` the runs that did not see the session's edits.

    By git, nothing is left of the edits from the position `dropped_from` on.
    """

    def index_of(act: RunAct | GitAct) -> int:
        return acts.attempts.index(act, bisect_left(acts.attempts, act.position, key=position_of))

    items: Sequence[RunAct | GitAct | _Noted] = acts.attempts
    if baselines or acts.unsettled:
        items = [*items]
        for run in baselines:
            items[index_of(run)] = _Noted(run, "baseline")
        for act in reversed(acts.unsettled):
            if act.event in situation.status.held:  # it waits for permission
                del items[index_of(act)]
            elif act.event in situation.running:
                items[index_of(act)] = _Noted(act, "running")
    checks = memos.folded(Checks, items, classes, hooks, trees, beside)
    notes = {one.position: _since(one, acts, built, trees, dropped_from) for one in checks.standing[-_LOOKED_FOR:]}
    if not any(notes.values()):
        return checks
    items = [
        _Noted(one, note) if isinstance(one, RunAct) and (note := notes.get(one.position)) else one for one in items
    ]
    return memos.folded(Checks, items, classes, hooks, trees, beside, name="in hindsight")


def _since(
    failure: Check, acts: Acts, built: list[EditAct], trees: tuple[str, ...], dropped_from: int | None
) -> _Note | None:
    """What has become of the code that failed."""
    if (
        failure.last_pass
        and dropped_from
        and were_dropped(built, acts, failure.last_pass, failure.position, dropped_from)
    ):
        return "discarded"
    is_of_the_edits = failure.last_pass or was_called_off(built, acts, failure.position)
    if is_of_the_edits and were_discarded(built, acts, failure.last_pass, failure.position):
        return "discarded"
    if has_lost_its_files(failure, acts.edited, trees):
        was_a_probe = failure.last_pass and were_scratch(acts, failure.last_pass, failure.position)
        return "discarded" if was_a_probe else "files gone"
    return "edited since" if built and built[-1].position > failure.position and tests_named(failure) else None


def _astray(check: Check) -> Check:
    return replace(check, result="unknown", void="astray")


def _hook_check(act: GitAct, found: HookRun | None, is_running: bool) -> Check | None:
    if found is None:
        return None
    label, result = f"pre-{act.action.verb} hook", "running" if is_running else found.verdict.result
    assert result != "skipped"
    return Check(act.position, act.event, label, f"git {act.action.verb}", found.kind, result, found.verdict)


def _run_check(act: RunAct, kind: CheckClass, trees: tuple[str, ...], is_running: bool) -> Check | None:
    run, verdict = act.run, act.verdict
    if verdict.result == "skipped":
        return None
    label, tool, folder, targets = _label_and_place(run, act.folder, trees)
    result = "running" if is_running else verdict.result
    return Check(act.position, act.event, label, tool, kind, result, verdict, run, folder, targets)


@lru_cache(maxsize=1024)
def _label_and_place(run: Run, folder: str, trees: tuple[str, ...]) -> tuple[str, str, str, tuple[str, ...]]:
    """Its label and tool, and its folder and targets within the checkout."""
    tree = max((tree for tree in trees if inside(folder, tree)), key=len, default="/")
    targets = tuple(relative(absolute(plain_target(target), folder), tree) for target in run.scope.targets)
    tool = " ".join((run.runner.name, *run.tasks) if run.runner else run.tasks) or basename(run.script or run.words[0])
    label = tool if run.script else " ".join((run.called or basename(run.words[0]), *run.tasks))
    if runs_what_was_built(run):
        return label, tool, above_build_folder(relative(folder, tree)), tuple(map(above_build_folder, targets))
    return label, tool, relative(folder, tree), targets
