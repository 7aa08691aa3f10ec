"""Which passes bear on which failures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from slated.base.paths import absolute, inside
from slated.shell.runners import Kind
from slated.shell.runs import Run

if TYPE_CHECKING:
    from slated.rules.checks import Check

_NO_RUN = Run(0, (), None)  # a hook's
_FIXING = {"--fix", "--write", "--autocorrect"}


class Debt(Struct, frozen=True):
    """What it takes to clear a failure. Failures with one debt are cleared together."""

    tool: str
    folder: str
    targets: tuple[str, ...]
    owed: frozenset[Kind]  # the kinds that must pass
    package: str
    excluded: tuple[str, ...]  # what the failed run had left out already
    is_a_linters: bool  # so no formatter's pass bears on it


def debt_of(failure: Check) -> Debt:
    summary, own = failure.verdict.summary, failure.kind.kind
    owed = summary.failed_kinds if summary and own in ("gate", "other") else ()
    blamed = tuple(map(plain_target, summary.blamed)) if summary else ()
    if failure.folder:  # output names files from there, and targets are named from the checkout
        blamed += tuple(absolute(name, f"/{failure.folder}")[1:] for name in blamed)
    is_a_linters = own == "lint" and failure.runner is not None and not failure.is_of_format
    run, targets, kinds = failure.run or _NO_RUN, blamed or failure.targets, frozenset(owed or (own,))
    return Debt(failure.tool, failure.folder, targets, kinds, run.package, run.excluded, is_a_linters)


def plain_target(target: str) -> str:
    """`tests/a.py::test_b`, `./pkg/...` and `src/*.py` as the file or folder that they lie in."""
    path = target.partition("::")[0].removesuffix("...")
    return path.partition("*")[0].rpartition("/")[0] if "*" in path else path.partition(":")[0]


def overlaps(check: Check, debt: Debt) -> bool:
    run, theirs = check.run or _NO_RUN, debt.targets
    if not _nested(check.folder, debt.folder) or (check.is_of_format and debt.is_a_linters):
        return False
    if run.package and debt.package and run.package not in debt.package and debt.package not in run.package:
        return False  # a package's name often holds that of its folder
    left_out = [plain_target(one) for one in run.excluded if one not in debt.excluded]
    if any(f"/{one.removeprefix('./').strip('/')}/" in f"/{other}/" for one in left_out for other in theirs):
        return False
    return not (check.targets and theirs) or any(_related(mine, other) for mine in check.targets for other in theirs)


def _nested(one: str, other: str) -> bool:
    return not one or not other or inside(one, other) or inside(other, one)


def _related(one: str, other: str) -> bool:
    """Output names files from its own folder and packages from their module, so either may be part of the other."""
    one, other = (f"/{name.removeprefix('./').rstrip('/')}/" for name in (one, other))
    return "//" in (one, other) or one in other or other in one


def is_narrower(check: Check, failure: Check) -> bool:
    if check.selector and check.selector != failure.selector:
        return True
    if check.run and failure.run and set(check.run.excluded) - set(failure.run.excluded):
        return True
    if check.runner and failure.runner and check.runner is not failure.runner:
        return True
    before = failure.targets or (failure.folder,)
    now = check.targets or (check.folder,)
    return not all(any(not mine or inside(other, mine) for mine in now) for other in before)


def is_repeated_by(failure: Check, check: Check) -> bool:
    """Within one command line, a tool fixes what it found, or an agent restores the code that it broke on purpose.

    With no file changed between them, two runs differ in something else, such as their interpreter.
    """
    first, second = failure.run, check.run
    if not (first and second):
        return False
    script = check.event.script
    if first.runner and first.runner is second.runner and not is_narrower(check, failure):
        between = (run for run in script.runs if first.link <= run.link <= second.link)
        if check.folder == failure.folder and any(map(_fixes, between)):
            return True
    is_the_same = check.result == "passed" and replace(first, link=second.link) == second
    return is_the_same and first.link < max((link for link, _ in script.changes), default=-1) < second.link


def _fixes(run: Run) -> bool:
    """Whether it rewrites what it finds fault with."""
    return bool(run.formats or _FIXING.intersection(run.words) or (run.runner and run.runner.name == "pre-commit run"))
