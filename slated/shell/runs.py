"""Links that may be checks: a known runner, a task, a script, or any other program that does real work."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from slated.shell.links import Link
from slated.shell.names import (
    is_a_formatters_name,
    kind_of_script,
    kind_of_tasks,
    suite_in,
)
from slated.shell.runners import RUNNERS, TASK_RUNNERS, Kind, Runner
from slated.shell.scope import Scope, limits_of, scope_of, scope_of_program
from slated.shell.words import folder_after, operands, option, options, program, skip_options, word_set
from slated.shell.wrappers import (
    ENVIRONMENT_OPTIONS,
    FOLDER_OPTIONS,
    PACKAGE_MANAGERS,
    PACKAGE_OPTIONS,
    PACKAGE_PICKERS,
    SHELLS,
)

# What follows one package's failure: the whole run says so at its end, or it goes on and ends like a pass.
Workspace = Literal["reports", "goes on"]


# Programs that look at things or move them about, and are never a check.
PLAIN = word_set(
    ": . [ awk basename break cat cd chmod cmp column continue cp curl cut date df diff dirname du echo egrep env exit "
    "export false fd file find gh git grep head jq kill less ln ls lsof mkdir mktemp mv nl open paste patch pgrep "
    "pkill popd printf ps pushd pwd read readlink realpath rg rm rmdir sed seq set sleep sort source stat tail tee "
    "test touch tr tree true type uniq unset wait wc which xxd"
)
_INLINE_CODE = word_set("-c -e -p - --eval --print")
_INTERPRETERS = SHELLS | word_set("python node ruby perl php tsx ts-node pwsh lua elixir Rscript")
_ONLY_ASKS = word_set("--version -V --help -h help version --list --init --show-config --gtest_list_tests --list-tests")
_WATCHES = word_set("--watch --watchAll --watch=true --watchAll=true")
_PACKAGE_VERBS = word_set(
    "add audit build cache ci config create dedupe explain i info init install link list login ls outdated pack pm "
    "prune publish rebuild remove rm store uninstall unlink up update upgrade view why"
)
_TASK_OPTIONS = ("-C", "--cd", "-f", "-j", "-x", "-p", "-pl", "-P", "--tests", "--filter", "--justfile")
_TASK_VERBS = {"mise": ("run", "r"), "deno": ("task",)} | dict.fromkeys(word_set("hatch pixi pdm pipenv rye"), ("run",))
_FOREACH_OPTIONS = ("--from", "--include", "--exclude", "-j", "--jobs")
_KEEPS_GOING = word_set("-k --keep-going -i --ignore-errors")
_DRY_RUN = word_set(
    "-n --dry --dry-run --just-print --show --summary -l -DskipTests -DskipTests=true -Dmaven.test.skip=true"
)

# No pattern, nor a package with its dependencies.
_ONE_PACKAGE = re.compile(r"(?:@[\w-]+/)?([\w-]+)|[\w.-]+(?:/[\w.-]+)*(/[\w-]+)/?")
_PARTS_OF_GATES = {"tox": ("-e",), "nox": ("-s", "--session", "-e")}  # the options that pick some
_CALLED_BY = {
    "java": (re.compile(r"^org\.junit\.runner\.JUnitCore$"), "JUnitCore"),
    "julia": (re.compile(r"\bPkg\.test\(|(?:^|/)runtests\.jl$"), "Pkg.test"),
    "perl": (re.compile(r"^(?:\S*/)?t/\S+\.t$"), "prove"),
    **dict.fromkeys(
        ("R", "Rscript"), (re.compile(r"\b(?:devtools::test|testthat::test_(?:local|dir|file))\("), "testthat")
    ),
}

_BY_PROGRAM: dict[str, list[tuple[list[str], Runner]]] = {}
for _runner in RUNNERS:
    for _command in _runner.commands.split(","):
        _name, *_verbs = _command.split()
        _BY_PROGRAM.setdefault(_name, []).append((_verbs, _runner))
_FAMILIES = {name: family for family, runner in TASK_RUNNERS.items() for name in runner.commands.split(",")}


class Run(Struct, frozen=True, gc=False):
    link: int
    words: tuple[str, ...]
    folder: str | None
    runner: Runner | None = None
    family: str | None = None  # a key of TASK_RUNNERS
    tasks: tuple[str, ...] = ()
    script: str | None = None
    scope: Scope = Scope()
    package: str = ""  # the one of a workspace that it is run in: its name with no scope, or "/" and its folder's
    workspace: Workspace | None = None  # it runs in several packages, or goes on to other tasks after a failure
    formats: Runner | None = None  # no check, but it rewrites what this formatter's check finds fault with
    called: str = ""  # the one of its runner's commands that it is

    @property
    def named_kind(self) -> Kind | None:
        """What it is by name alone, with no look at the project."""
        if self.runner:
            return self.runner.kind
        if self.script:
            return kind_of_script(self.script)
        return kind_of_tasks(self.tasks)

    @property
    def suite(self) -> str:
        """The one part of the tests that its task is named for, as in `test:e2e`."""
        return suite_in(self.tasks)

    @property
    def watches(self) -> bool:
        """It runs again at each change, so that nobody waits for its end."""
        return not _WATCHES.isdisjoint(self.words) and "false" not in self.words

    @property
    def is_about_format(self) -> bool:
        """Whether it is a formatter, or a task or a script that is named as one, be it to check or to write."""
        if runner := self.runner or self.formats:
            return runner.is_formatter
        names = (self.script.rpartition("/")[2].partition(".")[0],) if self.script else self.tasks
        return bool(names) and all(map(is_a_formatters_name, names))


def recognise(index: int, link: Link) -> Run | None:
    words, name = link.words, program(link.words[0])
    if (name in PLAIN and not _is_local(words[0])) or _only_asks(words[1:]):
        return None
    if words[0].startswith("$") and "=" in words[0]:  # PowerShell sets a variable
        return None
    if known := _known_runner(index, link, words):
        return known
    if known := _named_within(index, link, name):
        return known
    if name == "bun" and _INLINE_CODE.intersection(words[1:2]):
        return None
    if name in _FAMILIES and (task := _task(index, link, name)):
        return task
    script, rest = (words[0], words[1:]) if "/" in words[0] else (None, words[1:])
    if name in _INTERPRETERS or (name == "bun" and len(words) > 1 and "." in words[1]):
        start = 1 + skip_options(words[1:], ("-W", "-X", "-I", "-r", "--import"))
        if _INLINE_CODE.intersection(words[1:start]) or start >= len(words):
            return None
        script, rest = words[start], words[start + 1 :]
        if known := _known_runner(index, link, words[start:]):
            return known
    elif re.search(r"\.(py|sh)$", words[0]):  # `uv run tools/check.py` has lost its wrapper
        script = words[0]
    selector = option(rest, ("--gtest_filter",)) or ""
    return Run(index, words, link.folder, script=script, scope=scope_of_program(rest, selector))


def _named_within(index: int, link: Link, name: str) -> Run | None:
    """A runner that is a library, and that an interpreter is told to call."""
    pattern, runner = _CALLED_BY.get(name, (None, ""))
    if pattern and any(map(pattern.search, link.words[1:])):
        narrowing = next((word for word in link.words if "filter" in word or "test_file" in word), "")
        known = _BY_PROGRAM[runner][0][1]
        scope = scope_of_program(link.words[1:] if name == "perl" else (), narrowing)
        return Run(index, link.words, link.folder, known, scope=scope, called=name)
    return None


def _is_local(word: str) -> bool:
    return "/" in word and not word.startswith(("/bin/", "/usr/", "/opt/"))


def _only_asks(arguments: Sequence[str]) -> bool:
    return any(word in _ONLY_ASKS and (word[0] == "-" or number == 0) for number, word in enumerate(arguments))


def _known_runner(index: int, link: Link, words: Sequence[str]) -> Run | None:
    name = program(words[0])
    for verbs, runner in _BY_PROGRAM.get(name, ()):
        rest = [word for word in words[1:] if not word.startswith("+")]  # `cargo +nightly`
        if verbs:
            rest = rest[skip_options(rest, ("-C", "--config", "--manifest-path")) :]
            if rest[: len(verbs)] != verbs:
                continue
        rest, called = rest[len(verbs) :], " ".join((name, *verbs))
        if runner.kind == "gate" and not verbs and name in ("pre-commit", "prek") and operands(rest, ("-c", "--files")):
            continue  # only bare does it mean `run`
        # What follows an interpreter's script is the script's.
        own = rest[: skip_options(rest, ("--import",))] if name in _INTERPRETERS else rest
        flags = {word.partition("=")[0] for word in own}
        if "--stdin" in flags and link.piped and runner.kind == "lint":  # it tries the tool out
            continue
        if (runner.needs and flags.isdisjoint(runner.needs.split())) or not flags.isdisjoint(runner.unless.split()):
            writes = runner.formats_with
            if writes is not None and (not writes or not flags.isdisjoint(writes.split())):
                return Run(index, link.words, link.folder, scope=scope_of_program(rest), formats=runner, called=called)
            continue
        return _run_of(index, link, runner, called, rest)
    return None


def _run_of(index: int, link: Link, runner: Runner, called: str, arguments: list[str]) -> Run:
    parts = _parts_of_gate(runner.name, arguments)
    rest = [*dropwhile("--".__ne__, arguments)] if parts else arguments  # its options name the parts
    scope = scope_of(runner.name, rest, runs_tests=runner.kind == "tests", takes_patterns=runner.takes_patterns)
    hooks = rest[:1] if runner.name == "pre-commit run" and skip_options(rest) == 0 else ()
    is_a_solution = runner.name == "dotnet test" and all(one.endswith((".sln", ".slnx")) for one in scope.targets)
    return Run(
        index,
        link.words,
        link.folder,
        runner,
        tasks=parts,
        scope=scope.limited_to((*link.packages, *hooks)),
        package=_one_package(link.packages),
        workspace="goes on" if is_a_solution else None,
        called=called,
    )


def _parts_of_gate(name: str, arguments: list[str]) -> tuple[str, ...]:
    picked = options(arguments, _PARTS_OF_GATES.get(name, ()))
    if name == "nox" and picked and picked[0] in arguments:  # `-s lint tests`
        picked += takewhile(lambda word: not word.startswith("-"), arguments[arguments.index(picked[0]) + 1 :])
    return tuple(filter(None, ",".join(picked).split(",")))


def _task(index: int, link: Link, name: str) -> Run | None:
    family, rest = _FAMILIES[name], list(link.words[1:])
    folder = folder_after(link.folder, option(rest, FOLDER_OPTIONS) or "")
    if name == "sbt":
        return _sbt_tasks(index, link)
    if name == "cmake":
        target = option(rest, ("--target", "-t")) if "--build" in rest else None
        return Run(index, link.words, folder, family=family, tasks=(target,)) if target else None
    if name in PACKAGE_MANAGERS:
        return _package_script(index, link, name, folder)
    places = () if family in ("make", "mvn", "gradle") else ("-d", *ENVIRONMENT_OPTIONS)
    named = operands(rest, (*_TASK_OPTIONS, *places))
    if name == "rake" and not named and not {"-T", "--tasks", "-P", "-D"} & set(rest):
        named = ["test"]  # the default task, which by custom runs the tests
    if name in _TASK_VERBS:
        if named and named[0] in _TASK_VERBS[name]:
            named = named[1:]
        elif name != "mise":
            return None
    elif family in ("npm", "composer"):
        named = [word for word in named if word not in ("run", "run-script", "run-many", "affected")]
    if name == "mill":
        named = [task.rpartition(".")[2] for task in named]
    if not _DRY_RUN.isdisjoint(rest) or not named or (name == "composer" and named[0] == "validate"):
        return None
    several = family in ("make", "gradle", "mvn", "ant", "rake", "task") or name in ("turbo", "nx")
    tasks = tuple(word for word in named if "=" not in word) if several else (named[0],)
    arguments = [] if several else named[1:]
    selector = option(rest, ("--tests", "-Dtest")) or " ".join(arguments)
    if family == "mvn":
        tasks = tuple(task for task in tasks if task != "validate")  # Maven's own first phase runs nothing
    workspace: Workspace | None = "reports" if name in ("turbo", "nx", "lerna") else None
    if family == "make" and not _KEEPS_GOING.isdisjoint(rest):
        workspace = "goes on"
    packages = options(rest, ("--filter",)) if family == "npm" else []
    scope = scope_of_program(arguments, selector).limited_to((*packages, *limits_of(family, rest)))
    return Run(index, link.words, folder, family=family, tasks=tasks, scope=scope, workspace=workspace)


def _sbt_tasks(index: int, link: Link) -> Run | None:
    """`sbt core/test`, `sbt "project api" "testOnly *Cart*"`, `sbt "clean; scalafmtCheckAll"`."""
    commands = [part.split() for word in operands(link.words[1:]) for part in word.split(";") if part.strip()]
    tasks = tuple(re.split(r"[/:]", command[0].lstrip("+"))[-1] for command in commands)
    tasks = tuple("lintCheck" if task.startswith("scalafmtCheck") else task for task in tasks)
    narrowing = [" ".join(command) for command in commands if len(command) > 1 or "/" in command[0]]
    scope = scope_of_program((), " ".join(narrowing))
    return Run(index, link.words, link.folder, family="sbt", tasks=tasks, scope=scope) if tasks else None


def _package_script(index: int, link: Link, name: str, folder: str | None) -> Run | None:
    short = ("-w",) if name == "npm" else ()  # pnpm's takes no value
    valued = (*PACKAGE_OPTIONS, *short)
    rest = list(link.words[1:])
    packages = options(list(takewhile("--".__ne__, rest)), (*PACKAGE_PICKERS, *short))
    rest = rest[skip_options(rest, valued) :]
    if rest[:1] == ["workspace"] and len(rest) > 2:
        packages, rest = [rest[1]], rest[2:]
    elif rest[:1] == ["workspaces"]:  # `yarn workspaces run test`, `yarn workspaces foreach -A run test`
        if rest[1:2] not in (["run"], ["foreach"]):
            return None
        rest = rest[2 + skip_options(rest[2:], _FOREACH_OPTIONS) :]
    if rest[:1] in (["run"], ["run-script"]):
        rest = rest[1 + skip_options(rest[1:], valued) :]
    elif not rest or rest[0] in _PACKAGE_VERBS:
        return None
    if not rest or re.search(r"\.[cm]?[jt]s$|[(;]", rest[0]):  # a file, or code as after `bun -e`
        return None
    if name != "npm" and (known := _known_runner(index, replace(link, packages=(*packages,)), rest)):  # `pnpm vitest`
        return known
    tasks = ("test" if name == "npm" and rest[0] == "t" else rest[0],)
    runs_tests = kind_of_tasks(tasks) == "tests"
    scope = scope_of("npm", rest[1:], runs_tests=runs_tests, takes_patterns=runs_tests)
    scope = replace(scope, targets=tuple(one for one in scope.targets if one not in packages)).limited_to(packages)
    package, workspace = _one_package(packages), _workspace(name, link.words)
    return Run(index, link.words, folder, family="npm", tasks=tasks, scope=scope, package=package, workspace=workspace)


def _one_package(packages: Sequence[str]) -> str:
    one = _ONE_PACKAGE.fullmatch(packages[0]) if len(packages) == 1 else None
    return one[1] or one[2] if one else ""


def _workspace(manager: str, words: Sequence[str]) -> Workspace | None:
    own = [word.partition("=")[0] for word in takewhile("--".__ne__, words)]
    if manager == "pnpm":
        return "reports" if {"-r", "--recursive", "--filter", "-F"} & set(own) else None
    if manager == "yarn":
        return "goes on" if "foreach" in own else "reports" if "workspaces" in own else None
    several = {"--workspaces", "-ws", "--ws", "--filter"} & set(own) or own.count("-w") + own.count("--workspace") > 1
    return "goes on" if several else None
