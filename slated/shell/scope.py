"""How much of a project a run takes in, by its arguments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from slated.shell.words import operands, option, options, word_set

_SELECTORS = word_set("-k -m -run -t -g -e --grep --filter --testNamePattern --test-name-pattern -R -E -skip")
_EXCLUDING = word_set("--ignore --ignore-glob --deselect --exclude --exclude-pattern --testPathIgnorePatterns")
_VALUED = word_set(
    "-c -p -n -o -W -j -f -r -count -timeout -tags --config --project --rootdir --cov --tb --reporter --junitxml "
    "--maxfail --timeout --features --target --manifest-path --configuration --seed --config-file --cov-report --bin "
    "--skip --package --test-threads -D -A -coverprofile -coverpkg --ext --format --message-format --basetemp --ds "
    "--settings --results-directory --framework --logger --require --import"
)
_VALUED_IN_CARGO = word_set("--color --profile --jobs --target-dir --retries -F -P")
_FLAGS = word_set(
    "-- --run --runInBand -i --no-coverage --coverage --verbose --silent --ci --globals --no-cache --forceExit "
    "--passWithNoTests --bail -u --detectOpenHandles"
)
_PATH_PATTERNS = ("--testPathPattern", "--testPathPatterns")
_REPORT = re.compile(r"\.(?:xml|html|trx|out|log|lcov)$")
_ONE_TEST = re.compile(r"::|\.\w+:\d+$")
_SOME_FILES = re.compile(r"(?:^|/)[^/*]+\*[^/]*$|\$(?!\(go list \./\.\.\.)")  # a glob with a stem, or a variable
_NARROWING_VARIABLE = re.compile(r"(?:T|\w*(?:TESTS?|PKGS?|PACKAGES?|FILTER|RUN|SPEC|FILES?|ARGS))=")

# By tool. An option that ends in "=" takes a value.
_JAVASCRIPT = "--project= --shard= --changed --onlyChanged --selectProjects= --grep-invert= --only-changed"
_CARGO = "--lib --doc --bins --bin= --test= --skip= --ignored"
_PHP = "--testsuite= --group= --exclude-group= --dirty"
_NARROWING = {
    **dict.fromkeys(("jest", "vitest", "playwright test", "bun test"), _JAVASCRIPT),
    **dict.fromkeys(("cargo test", "cargo nextest run", "cargo check", "cargo clippy"), _CARGO),
    **dict.fromkeys(("phpunit", "pest"), _PHP),
    "npm": f"{_JAVASCRIPT} --affected -p= --projects=",
    "pytest": "--testmon",
    "unittest": "-p= --pattern= --tag= --exclude-tag=",
    "ruff check": "--select=",
    "golangci-lint run": "--enable-only= --disable-all",
    "mocha": "-f= --fgrep=",
    "node": "--test-skip-pattern=",
    "go test": "-short --run= -test.run= -exec=",
    "dotnet test": "--project=",
    "rspec": "--tag= --example= --only-failures",
    "rails test": "-n= --name=",
    "mix test": "--only= --failed --stale",
    "ctest": "-L= -LE= --tests-regex= --rerun-failed",
    "swift test": "--skip= --package-path=",
    "xcodebuild": "-only-testing= -skip-testing=",
    "dart test": "-n= --name= --plain-name= -x= --exclude-tags=",
    "mvn": "-pl= --projects= -Dit.test= -Dgroups= -DskipITs",
    "gradle": "-p= -x=",
}
# These add tests, or code, that a run without them leaves out.
_ADDING = {
    "go test": "-tags=",
    **dict.fromkeys(("cargo test", "cargo nextest run"), "--features= -F= --all-features --ignored --include-ignored"),
}
# These pick another project or suite, so they do both.
_SWITCHING = {"tsc": "-p= --project=", **dict.fromkeys(("jest", "vitest", "playwright test"), "-c= --config=")}
_TAKES_NAMES = word_set("pytest unittest mypy")  # of folders or modules, with no slash or dot to show it
_USUAL_FILE = re.compile(r"(?:\./?)?(?:tsconfig\.json|\w+\.config\.\w+)?")


class Scope(Struct, frozen=True, gc=False):
    targets: tuple[str, ...] = ()  # the files and packages that it names
    patterns: tuple[str, ...] = ()  # as typed: the parts of paths that pick its test files, as in `jest cart`
    selector: str = ""  # what picks its tests by name, as `-k total` does
    limits: tuple[str, ...] = ()  # all that narrows it besides targets and patterns
    extras: tuple[str, ...] = ()  # what brings in more than a plain run has, such as a build tag
    excluded: tuple[str, ...] = ()  # the files and tests that it leaves out

    def limited_to(self, words: Iterable[str]) -> "Scope":
        return replace(self, limits=(*self.limits, *(word for word in words if word != "*")))


def scope_of(tool: str, arguments: Sequence[str], *, runs_tests: bool, takes_patterns: bool) -> Scope:
    """`tool` is the name of a known runner, or of a family of task runners."""
    if not arguments:
        return Scope()
    valued = _valued_in(tool)
    named = operands(arguments, valued)
    picked = [word for word in arguments if _ONE_TEST.search(word) or word in ("--lf", "--last-failed")]
    selectors = [word for word in options(arguments, _SELECTORS) if word not in ("", ".")]
    limits = (*selectors, *picked, *filter(_SOME_FILES.search, named), *limits_of(tool, arguments))
    extras = (*_additions(tool, arguments), *_switches(tool, arguments))
    if tool.startswith("cargo "):  # its operands are parts of tests' names
        packages = tuple(options(arguments, ("-p", "--package")))
        selector = " ".join(named) or option(arguments, ("--test", "--bin", "--skip", "-E")) or ""
        return Scope(packages, selector=selector, limits=(*limits, *named), extras=extras)
    targets = [word for word in _paths(named) if not (runs_tests and _REPORT.search(word))]
    if tool in _TAKES_NAMES:
        targets += [word for word in _sure_operands(arguments, valued) if word.isidentifier() and word != "discover"]
    if tool == "unittest":
        targets = [one if "/" in one or one.endswith(".py") else one.replace(".", "/") for one in targets]
    selector = selectors[0] if selectors else " ".join(picked)
    patterns = (*dict.fromkeys((*_patterns(arguments), *targets)),) if takes_patterns else ()
    return Scope((*dict.fromkeys(targets),), patterns, selector, limits, extras, (*options(arguments, _EXCLUDING),))


def scope_of_program(arguments: Sequence[str], selector: str = "") -> Scope:
    """Of one whose options are not known."""
    targets = _paths(operands(arguments, _valued_in("")))
    return Scope(targets, selector=selector, limits=(selector,) if selector else ())


def _paths(named: Sequence[str]) -> tuple[str, ...]:
    paths = (word for word in named if "/" in word or "." in word or word in ("tests", "src"))
    return tuple(word for word in paths if "$" not in word and " " not in word and not word[0].isdigit())


def limits_of(tool: str, arguments: Sequence[str]) -> list[str]:
    variables = filter(_NARROWING_VARIABLE.match, arguments) if tool in ("make", "just", "task", "rake") else ()
    return [*_given(_NARROWING, tool, arguments), *_switches(tool, arguments), *variables]


def _additions(tool: str, arguments: Sequence[str]) -> list[str]:
    """Each tag or feature by its name alone."""
    return " ".join(_given(_ADDING, tool, arguments)).replace(",", " ").split()


def _switches(tool: str, arguments: Sequence[str]) -> Iterator[str]:
    return (one for one in _given(_SWITCHING, tool, arguments) if not _USUAL_FILE.fullmatch(one))


def _given(table: dict[str, str], tool: str, arguments: Sequence[str]) -> Iterator[str]:
    """Those of a tool's options that are among the arguments. One with a value goes by that, whatever its spelling."""
    known = table.get(tool, "").split()
    for index, word in enumerate(arguments if known else ()):
        name, *value = re.split("[=:]", word, maxsplit=1)
        if f"{name}=" in known:
            yield from value or arguments[index + 1 : index + 2]
        elif name in known:
            yield name


@cache
def _valued_in(tool: str) -> frozenset[str]:
    own = " ".join(table.get(tool, "") for table in (_NARROWING, _ADDING, _SWITCHING)).split()
    common = _SELECTORS | _EXCLUDING | _VALUED | (_VALUED_IN_CARGO if tool.startswith("cargo ") else set())
    return common.union(one[:-1] for one in own if "=" in one)


def _sure_operands(arguments: Sequence[str], valued: frozenset[str]) -> Iterator[str]:
    """Those that cannot be the value of an option that is not known here."""
    for before, word in zip(("", *arguments), arguments, strict=False):
        is_a_flag = before in _FLAGS or "=" in before or re.fullmatch("-[qvxsb]+", before)
        if before not in valued and (is_a_flag or not before.startswith("-")):
            yield word


def _patterns(arguments: Sequence[str]) -> tuple[str, ...]:
    """None of the words after an option that may take values, which Jest's lists do without end."""
    found, may_be_a_value = options(arguments, _PATH_PATTERNS), False
    for word in arguments:
        if word.startswith("-"):
            may_be_a_value = word not in _FLAGS and "=" not in word
        elif not (may_be_a_value or word in ("run", "watch", "true", "false") or word.isdecimal()):
            found.append(word)
    return () if "related" in found else tuple(found)
