"""Which passes bear on which failures."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from slated.base.paths import absolute, inside, is_temporary
from slated.rules.acts import Edits
from slated.shell.runners import Kind
from slated.shell.runs import Run

if TYPE_CHECKING:
    from slated.rules.checks import Check

NO_RUN = Run(0, (), None)  # a hook's
_PROJECT_FILES = (".sln", ".slnx", ".csproj", ".fsproj", ".vbproj")
_TEST_NAME = re.compile(r"[\^(]{0,2}(?:\S+::)?((?:Test|test_)\w+)[$)]*")
_JAVASCRIPT_TEST = re.compile(r"(?:[._](?:test|spec)|__tests__/.*)\.[cm]?[jt]sx?$")
_PLAIN_PATTERN = re.compile(r"[\w./@-]+")


class Debt(Struct, frozen=True):
    """What it takes to clear a failure. Failures with one debt are cleared together."""

    tool: str
    project: str
    folder: str
    targets: tuple[str, ...]  # the files that it blamed, or else those that it was given
    named: tuple[str, ...]  # of a type checker that blamed some: those that it was given
    owed: frozenset[Kind]  # the kinds that must pass
    package: str
    suite: str
    languages: frozenset[str] | None
    is_of_format: bool | None
    tests: frozenset[str]
    is_of_a_workspace: bool  # so the paths in its output may lack their package's folder


def debt_of(failure: Check) -> Debt:
    summary, own = failure.verdict.summary, failure.kind.kind
    owed = summary.failed_kinds if summary and own in ("gate", "other") else ()
    blamed = blamed_by(failure)
    if failure.folder:
        blamed += _from_the_checkout(blamed, failure.folder)
    run, targets, kinds = failure.run or NO_RUN, blamed or failure.targets, frozenset(owed or (own,))
    tool = run.runner.includes if run.runner and summary and summary.did_not_compile else failure.tool
    named = failure.targets if blamed and own == "types" else ()
    reach = failure.project, failure.folder, targets, named, kinds, run.package, run.suite, failure.kind.languages
    tests = frozenset[str]() if failure.may_be_renamed else tests_named(failure)
    return Debt(tool, *reach, is_of_format(failure), tests, bool(run.workspace or run.package))


def tests_named(check: Check) -> frozenset[str]:
    """None of them unless it picks tests by their names alone: a word of a title may be that of a whole group."""
    names = [_TEST_NAME.fullmatch(part) for part in re.split(r"\|| or | ", check.scope.selector)]
    return frozenset(name[1] for name in names if name) if all(names) else frozenset()


def blamed_by(failure: Check) -> tuple[str, ...]:
    return tuple(map(plain_target, failure.verdict.summary.blamed)) if failure.verdict.summary else ()


def _from_the_checkout(names: tuple[str, ...], folder: str) -> tuple[str, ...]:
    """Output names files from the folder of its run, and targets are named from the checkout."""
    return tuple(name if name.startswith("/") else absolute(name, f"/{folder}")[1:] for name in names)


def is_of_format(failure: Check) -> bool | None:
    """Whether it was only the formatting that failed. None where nothing tells."""
    if failure.runner and failure.runner.kind != "gate":
        return failure.runner.is_formatter
    if failure.verdict.summary and failure.verdict.summary.is_of_format is not None:
        return failure.verdict.summary.is_of_format
    return True if failure.run and failure.run.is_about_format else None


def has_lost_its_files(failure: Check, edited: Edits, trees: tuple[str, ...]) -> bool:
    """Whether all that it is about is scratch, or has since been removed or moved, so that no re-run names it."""

    def is_removed(name: str) -> bool:
        if is_temporary(name):
            return True
        edits = (edited.latest.get(absolute(name, tree)) for tree in trees)
        return any(edit and edit.change.how == "delete" and edit.position > failure.position for edit in edits)

    named = _from_the_checkout(blamed_by(failure), failure.folder) or failure.targets
    return bool(named) and all(map(is_removed, named))


def plain_target(target: str) -> str:
    """`tests/a.py::test_b`, `./pkg/...`, `src/*.py` and `Shop.sln` as the file or folder that they lie in."""
    path = target.partition("::")[0].removesuffix("...")
    if path.endswith(_PROJECT_FILES):
        return path.rpartition("/")[0] or "."
    return path.partition("*")[0].rpartition("/")[0] if "*" in path else path.partition(":")[0]


def overlaps(check: Check, debt: Debt) -> bool:
    run, theirs = check.run or NO_RUN, debt.targets
    if check.project != debt.project:
        return False
    if not _nested(check.folder, debt.folder) or _are_other_packages(run.package, debt.package):
        return False
    if run.suite and debt.suite and run.suite != debt.suite:
        return False
    if check.kind.languages and debt.languages and check.kind.languages.isdisjoint(debt.languages):
        return False
    if run.is_about_format and (debt.is_of_format is False or (check.only_reformats and not debt.is_of_format)):
        return False
    if debt.tests and (own := tests_named(check)) and not any(a in b or b in a for a in own for b in debt.tests):
        return False
    if picks_any(check, theirs):
        return True
    if debt.named and check.tool == debt.tool and all(_is_among(one, check.targets) for one in debt.named):
        return True  # the fault may have lain in a file that those import
    if check.runner and not check.targets and not debt.is_of_a_workspace and _surely_picks_none(check, theirs):
        return False
    return not (check.targets and theirs) or any(are_related(mine, other) for mine in check.targets for other in theirs)


def _is_among(path: str, targets: tuple[str, ...]) -> bool:
    return any(not target or inside(path, target) for target in targets)


def _pattern_words(check: Check) -> list[str]:
    return [word.removeprefix("./") for pattern in check.scope.patterns for word in pattern.lower().split("|")]


def picks_any(check: Check, paths: tuple[str, ...]) -> bool:
    files = [path.lower() for path in paths if _JAVASCRIPT_TEST.search(path)]
    return any(word in file for word in _pattern_words(check) for file in files)


def _surely_picks_none(check: Check, paths: tuple[str, ...]) -> bool:
    """Where `picks_any` has found none. It cannot tell for more of a regular expression than a choice of words."""
    words = _pattern_words(check)
    return bool(words) and all(map(_PLAIN_PATTERN.fullmatch, words)) and any(map(_JAVASCRIPT_TEST.search, paths))


def _are_other_packages(one: str, other: str) -> bool:
    """A name and a folder may mean the same one, however unlike they are."""
    return bool(one and other) and one != other and one.startswith("/") == other.startswith("/")


def _nested(one: str, other: str) -> bool:
    return not one or not other or inside(one, other) or inside(other, one)


def are_related(one: str, other: str) -> bool:
    """Output names files from its own folder and packages from their module, so either may be part of the other."""
    one, other = (f"/{name.removeprefix('./').rstrip('/').removesuffix('.py')}/" for name in (one, other))
    return "//" in (one, other) or one in other or other in one
