"""A build is no check. But where one fails, the tests after it never run, or run on what was built before."""

import re

from slated.base.patterns import matches
from slated.shell.runners import TASK_RUNNERS
from slated.shell.runs import Run
from slated.shell.summaries import Summary, line_at
from slated.shell.verdict import AFTER_A_BROKEN_BUILD, SKIPPED, Verdict
from slated.shell.words import program

_MAKERS = frozenset(TASK_RUNNERS["make"].commands.split(","))
_COMPILER = re.compile(r"(?:cc|c\+\+|gcc|g\+\+|clang(?:\+\+)?|gfortran|javac|rustc)(?:-\d+)?")
_BUILD_TOOLS = {"go", "cargo", "meson", "dotnet", "swift", "zig"}
_VERBS = {"build", "compile"}
_COMPILE_ERROR = (
    r"^\S+:\d+(:\d+)?: (fatal )?error: |^\S+\.go:\d+:\d+: (?!warning)|^\S+\([\d,]+\): error [A-Z]+\d+: "
    r"|^error: could not compile `|^collect2: error: |: error: linker command failed"
    r"|^FAILED: \S+\.o\b|^g?make(\[\d+\])?: \*\*\* \[[^\]]+\.o\] Error"
)
_ANY_ERROR = rf"{TASK_RUNNERS['make'].failed}|^(\S+: )?(fatal )?error\b|^(CMake )?Error|^ERROR: |^go: |^\d+ errors?$"
_STEP = re.compile(
    rf"\[ *\d+(?:%|/\d+)\] (?:Building|Linking|Built target|Compiling) |(?:\S*/)?(?:{_COMPILER.pattern}|ar|mkdir|rm) "
    r"|ninja: (?:Entering|no work)|g?make(?:\[\d+\])?: (?:Entering|Leaving|\S+ is up to date)|Consolidate |Scanning "
    r"|-- |.*\b(?:warning|note): |.*: In |In file included |\s|$"
)
_ONLY_SHAPES = re.compile(r"-q|--(?:quiet|release|message-format|color)|short$")
_BUILD_FOLDER = re.compile(r"(?:^|/)(?:_?build|cmake-build|out)(?:[-_.][\w.-]*)?(?=/|$)")


def builds(run: Run) -> bool:
    return not run.named_kind and (_always_complains(run) or not _VERBS.isdisjoint(run.tasks))


def _always_complains(run: Run) -> bool:
    name = program(run.words[0])
    return name in _MAKERS or compiles(run) or (name in _BUILD_TOOLS and not _VERBS.isdisjoint(run.words[1:2]))


def compiles(run: Run) -> bool:
    """Whether it is a compiler itself, which may be at work on a scratch file."""
    return bool(_COMPILER.fullmatch(program(run.words[0])))


def compiles_all_of(build: Run, check: Run) -> bool:
    """Whether a `cargo build` takes in what a `cargo check` did, which may have had `--tests` or a feature."""
    if (build.words[:2], check.words[:2]) != (("cargo", "build"), ("cargo", "check")):
        return False
    ours, theirs = ({word for word in run.words[2:] if not _ONLY_SHAPES.match(word)} for run in (build, check))
    return ours == theirs


def compile_error_in(text: str) -> re.Match[str] | None:
    return next(iter(matches(_COMPILE_ERROR, text)), None)


def gave_up(text: str) -> bool:
    """Whether `make` or its like says so."""
    return bool(matches(TASK_RUNNERS["make"].failed, text))


def went_well(run: Run, text: str) -> bool:
    """Whether it is a build that would have said so in this text, had it failed."""
    return builds(run) and _always_complains(run) and not (compile_error_in(text) or matches(_ANY_ERROR, text))


def after_a_broken_one(tests: Run, verdict: Verdict, stopped_on: re.Match[str] | None) -> Verdict:
    """Tests that a compile error kept from running have failed. Others may have passed on the old code."""
    if verdict is SKIPPED and stopped_on:
        return Verdict("failed", AFTER_A_BROKEN_BUILD, Summary("failed", line_at(stopped_on), ("tests",)))
    if verdict.result == "passed" and (tests.runner is None or tests.runner.builds_nothing):
        return Verdict("unknown", AFTER_A_BROKEN_BUILD)
    return verdict


def may_only_build(run: Run) -> bool:
    """`make test` runs tests by custom, but `make cart_tests` may just build them."""
    return run.family == "make" and run.named_kind == "tests" and {"test", "check"}.isdisjoint(run.tasks)


def only_built(run: Run, text: str) -> bool:
    """Whether all that it printed is the steps of a build, which ends on the program that it was asked for."""
    names = "|".join(map(re.escape, run.tasks))
    made = rf"(?:-o |executable |Built target )(?:\S*/)?(?:{names})(?!\S)|(?:{names})' is up to date|no work to do"
    return bool(re.search(made, text)) and all(map(_STEP.match, text.split("\n")))


def runs_what_was_built(run: Run) -> bool:
    """However old that is."""
    if run.runner:
        return run.runner.builds_nothing and "--build-and-test" not in run.words
    folder, _, name = run.words[0].rpartition("/")
    return run.named_kind == "tests" and "." not in name and bool(_BUILD_FOLDER.search(folder))


def above_build_folder(folder: str) -> str:
    """`build` and `build-debug` hold the same tests."""
    return _BUILD_FOLDER.split(folder)[0]
