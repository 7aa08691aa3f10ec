"""The known runners and what they print: one entry a tool.

Patterns are matched line by line, after colour codes and a task runner's line prefixes are removed.
Each outermost alternative is searched alone, so it refers to its own groups by name.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

from slated.shell import vstest

Kind = Literal["tests", "lint", "types", "gate", "other"]


@dataclass(frozen=True, eq=False)
class Runner:
    commands: str  # comma-separated, each a program and its verbs
    kind: Kind
    passed: str = ""
    failed: str = ""
    blames: str = ""  # its one group is a file or a package that failed
    needs: str = ""  # a check only with one of these options
    unless: str = ""  # no check with one of these words
    partial: bool = False  # `passed` is printed for each package or suite, so it counts only if the end is seen
    silent: bool = False  # prints nothing when all is well
    always_exits_zero: bool = False
    failing: str = ""  # a failure, unless a pass follows and shows that a test only logged it
    likely: str = ""  # a pass, if a failure elsewhere in the output would have shown
    doubts: str = ""  # beside this, a pass is not believed
    empty: str = ""  # a pass in which no test ran; it covers what `passed` matches of that run
    scattered: bool = False  # an early failure is not repeated at the end, so a pass needs all the output
    padded: bool = False  # its report begins or ends with a blank line
    logs_late: bool = False  # what tests print can come after its summary
    errors_apart: bool = False  # errors outside tests are counted on a line of their own, which does not say "fail"
    takes_patterns: bool = False  # it runs the test files whose paths hold one of its operands
    builds_nothing: bool = False  # it runs what was built last, however old
    includes: str = ""  # a command that cannot fail where this one passes
    uncompiled: str = ""  # a failure that the command which it `includes` would have had too
    unconfigured: str = ""  # errors that come of naming source files, as it then ignores the project's settings
    silent_with: str = ""  # options that make it silent
    strict_with: str = ""  # options of its own that make warnings fail
    forgiving_with: str = "--exit-zero"  # options with which findings may not fail it
    fails_mutely_with: str = ""  # options with which it can fail and print only a pass
    formats_with: str | None = None  # a formatter's options that make it write; "" if it does whenever it is no check

    @property
    def name(self) -> str:
        return self.commands.partition(",")[0]

    @property
    def is_formatter(self) -> bool:
        return self.formats_with is not None


N = r"[1-9]\d*"  # a count other than zero
_RUSTC = (
    r"^error\[E\d+\]: |^error: (could not (compile|find) `|aborting due|unexpected argument '"
    r"|no (test|library) targets?|package ID|failed to (run custom build|parse manifest|select|load|get|download))"
)
_RUST_TESTS = (
    rf"{_RUSTC}|^error: ((doc)?test (run )?failed|\d+ targets? failed|no tests to run|command `.*` exited with code)"
)
_GO_ERROR = r"^(vet(\.exe)?: )?\S+\.go:\d+:\d+: (?!warning)"
_GO_SETUP = (
    r"^go: (go\.mod file not found|cannot find main module|updates to go\.mod needed|errors parsing)"
    r"|^pattern \S+: directory prefix|^no Go files in |^no packages to (test|vet)"
)
_DOTNET_FAILED = r"^\w[\w ]*! +[-–:] ?\w[\w ]*: +"  # in any language, up to the count of failures, which comes first
_DUNE_ERROR = r'^File "\S+", lines? \d+.*:\n(.*\n){0,8}Error'
# Fewer passed than ran: all that `--gtest_brief` says of failures at its end.
_GTEST_SHORTFALL = r"\[=+\] (?P<ran>\d+) tests? from .*\n\[  PASSED  \] (?!(?P=ran) )\d+ tests?\.$(?!\n\[  SKIPPED)"
_JS_FILE = r"\S+\.[cm]?[jt]sx?\b"
_TAP_PLAN_FIRST = r"^1\.\.(?P<last>[1-9]\d*)\n(?:(?:ok |#).*\n)*?ok (?P=last)\b"

# fmt: off
_PYTHON = (
    Runner("pytest,py.test,hatch test,rye test", "tests", fails_mutely_with="-a --all",  # of several environments
           passed=rf"^=* ?{N} passed(, \d+ (skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests passed))*"
                  r" in \d",
           failed=rf"^=* ?(\d+ \w+, )*{N} (failed|errors?)(, \d+ [\w ]+)* in \d|^FAIL Required test coverage"
                  r"|^!+ Interrupted: |^ImportError while loading conftest|^=* ?no tests ran in \d"
                  r"|^ERROR: (file or directory not found|not found: |usage: |\S+\.(toml|ini|cfg):)"
                  r"|^=* ?\d+ deselected(, \d+ warnings?)? in \d|^!+ _pytest\.outcomes\.Exit: "
                  r"|^Tests pass, but maximum allowed warnings",
           failing=r"^FAILED \S+\.py\b|^ERROR \S+\.py(::| - |$)|^=+ (FAILURES|ERRORS) =+$|^INTERNALERROR> "
                   r"|^(\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$|^\S+::\S+ (FAILED|ERROR) +\[|^\++ Timeout \++$",
           likely=r"\A([.sxX]+ +\[ *\d+%\]\n)*[sxX]*\.[.sxX]* +\[100%\]\s*\Z",  # all that `-qq` prints
           doubts=r"^!+ .*KeyboardInterrupt|^INTERNALERROR> ",
           empty=r"^=* ?\d+ skipped(, \d+ (deselected|warnings?))* in \d",
           blames=r"^(?:FAILED|ERROR) (\S+?\.py)\b", unless="--collect-only --co --fixtures --markers"),
    Runner("unittest,manage.py test,django-admin test,django test,nose2,nosetests", "tests",
           passed=r"^Ran [1-9]\d* tests? in \S+\n+OK\b", likely=r"^OK( \(skipped=\d+\))?$(?!\n.)",
           failed=r"^FAILED \((failures|errors|unexpected|skipped)|^NO TESTS RAN",
           failing=r"^={70}\n(FAIL|ERROR): |^\w+ \(\S+\) \.\.\. (FAIL|ERROR)$|^(FAIL|ERROR): \w+ \([\w.]+\)$",
           empty=r"^Ran 0 tests in \S+\n+(OK\b|NO TESTS RAN)"
                 r"|^Ran (?P<all>\d+) tests? in \S+\n+OK \(skipped=(?P=all)\)",
           logs_late=True),
    Runner("doctest", "tests", passed=r"^Test passed\.$", failed=r"^\*\*\*Test Failed\*\*\*"),
    Runner("behave", "tests", passed=rf"^{N} scenarios? passed, 0 failed(?!.*error)",
           failed=rf"^\d+ (feature|scenario|step)s? passed, ({N} failed|0 failed, {N} error)",
           empty=r"^0 scenarios passed, 0 failed", doubts=r"^HOOK-ERROR in ", scattered=True),
    Runner("coverage report", "other", needs="--fail-under", passed=r"^TOTAL .*\d%$", partial=True,
           failed=r"^Coverage failure: |^No data to report"),
    Runner("ruff check", "lint", passed=r"^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining\)",
           failed=rf"^Found {N} errors?(\.$| \(\d+ fixed, {N} remaining)|^ruff failed$|^\[\*\] \d+ fixable with"
                  r"|^No fixes available \(",
           blames=r"^(?: *--> )?(\S+\.pyi?):\d+:\d+", fails_mutely_with="--exit-non-zero-on-fix",
           silent_with="-q --quiet"),
    Runner("ruff format", "lint", needs="--check --diff", passed=r"^\d+ files? already formatted",
           failed=r"^Would reformat: |^\d+ files? would be reformatted|^ruff failed$|^error: Failed to (parse|format)"
                  r"|^(invalid-syntax|unformatted): ", scattered=True, formats_with=""),
    Runner("black", "lint", needs="--check", passed=r"^\d+ files? would be left unchanged\.",
           failed=r"^would reformat |\b\d+ files? would (be reformatted|fail)|^Oh no! ", formats_with=""),
    Runner("isort", "lint", needs="--check --check-only -c", failed=r"^ERROR: .* incorrectly sorted", silent=True),
    Runner("flake8,pycodestyle,pyflakes,pydocstyle", "lint", failed=r"^\S+\.py:\d+:\d+: [A-Z]+\d+ ", silent=True),
    Runner("pylint", "lint", passed=r"^Your code has been rated at 10\.00/10",
           forgiving_with="--exit-zero --fail-under",
           failed=r"^\S+:\d+:\d+: [CRWEF]\d{4}: |^Your code has been rated at -?\d\.\d\d/10"),
    Runner("bandit", "lint", passed=r"^\tNo issues identified\.", failed=r"^>> Issue: \["),
    Runner("lint-imports", "lint", passed=r"^Contracts: \d+ kept, 0 broken", failed=rf"^Contracts: \d+ kept, {N} bro"),
    Runner("deptry", "lint", passed=r"^Success! No dependency issues", failed=rf"^Found {N} dependency issue"),
    Runner("vulture", "lint", failed=r"^\S+\.py:\d+: .* \(\d+% confidence", silent=True),
    Runner("codespell", "lint", failed=r"^\S+:\d+: \S+ ==> ", silent=True),
    Runner("semgrep", "lint"),
    Runner("mypy,dmypy run,dmypy check", "types", passed=r"^Success: no issues found",
           failed=rf"^Found {N} errors? in \d+ files? \(|^\S+\.pyi?:\d+: error: |^There are no \.py\[i\] files"
                  r"|^mypy: can't read file", blames=r"^(\S+\.pyi?):\d+: error"),
    Runner("pyright,basedpyright", "types", passed=r"^0 errors, \d+ warnings?, \d+ (inform|note)",
           failed=rf"^{N} errors?, \d+ warnings?, \d+ (inform|note)",
           doubts=rf"^0 errors, {N} warnings?, \d+ note"),  # by default, basedpyright fails on a warning
    Runner("ty check,pyrefly check,pyre check,pytype", "types",
           passed=r"^All checks passed!|^ *INFO 0 errors|No type errors found|^Success: no errors found",
           failed=rf"^(\S+:\d+: )?error\[[a-z-]+\]|^ *INFO {N} errors?|Found {N} type errors?!"),
    Runner("tox", "gate", passed=r"^ *congratulations :\)", failed=r"^ *evaluation failed :\(|^ *\S+: FAIL code",
           unless="-l -a list config devenv --notest"),
    Runner("nox", "gate", passed=r"^nox > Session \S+ was successful", unless="-l --list-sessions", partial=True,
           empty=r"^nox > Session \S+ skipped",
           failed=r"^nox > Session \S+ (failed|aborted|raised)|^nox > \* \S+: (failed|aborted)"
                  r"|^nox > Command .* failed with exit code"),
    Runner("pre-commit run,prek run,pre-commit,prek", "gate", passed=r"\.\.\.Passed$", failed=r"\.\.\.Failed$"
           r"|^- exit code: [1-9]|^- files were modified by this hook|^An (unexpected )?error has occurred: ",
           empty=r"\(no files to check\)Skipped$", partial=True, scattered=True),
)
_JAVASCRIPT = (
    Runner("jest,react-scripts test", "tests", takes_patterns=True,
           passed=rf"^Test Suites: +(\d+ skipped, )?{N} passed, .*(\nTests: .*)?",
           likely=r"^Tests: +(\d+ (skipped|todo), )*\d+ passed, \d+ total",
           failed=rf"^Tests: +{N} failed|^Test Suites: +{N} failed|^Jest: .* threshold|^No tests found, exiting with"
                  r" code 1|Jest: Got error running global|^● Validation Error",
           failing=rf"^ ?FAIL +{_JS_FILE}|^ +● Test suite failed to run",
           doubts=r"^Jest did not exit one second",
           empty=r"^(Test Suites: .*\n)?Tests: +(\d+ (skipped|todo), )*\d+ total|^No tests found, exiting with code 0"
                 r"|^No tests found related to files changed",
           blames=rf"^ ?FAIL +({_JS_FILE})", unless="--listTests --clearCache --showConfig"),
    Runner("vitest", "tests", passed=r"^ *Test Files +\d+ passed.*(\n *Tests +\d+ passed.*)?",
           likely=r"^ *Tests +\d+ passed",
           failed=rf"^ *Tests +{N} failed|^ *Test Files +{N} failed|^ *(Type )?Errors +{N} (error|failed)"
                  r"|^No test files found, exiting with code 1|⎯ (Startup Error|Unhandled Errors?|Failed Suites \d+) ⎯"
                  r"|^failed to load config from ",
           failing=rf"^ ?FAIL +{_JS_FILE}|⎯ Failed Tests \d+ ⎯|^ ❯ {_JS_FILE} \(\d+ tests? \| {N} failed",
           empty=r"^( *Test Files .*\n)? *Tests +(\d+ (skipped|todo)( \| )?)+ \(|^No test files found, exiting with"
                 r" code 0",
           blames=rf"^ ?FAIL +({_JS_FILE})", unless="list bench", errors_apart=True, takes_patterns=True),
    Runner("mocha", "tests", passed=rf"^ +{N} passing \(", partial=True, empty=r"^ +0 passing \(",
           failed=rf"^ +{N} failing$|^ Exception during run: |^Error: No test files found",
           failing=r"^ +\+ expected - actual$", unless="--dry-run"),
    Runner("bun test", "tests", passed=r"^ *0 fail$", fails_mutely_with="--coverage", errors_apart=True,
           takes_patterns=True,
           blames=r"^ +at .*?\(?([^\s(]+[._](?:test|spec)\.[cm]?[jt]sx?):\d+:\d+\)?\n\(fail\) ",
           failed=rf"^ *{N} fail$|^(?<![1-9] fail\n)(?<!\d0 fail\n) *{N} errors?$"
                  r"|^# Unhandled error between tests|^error: 0 test files matching"
                  r"|^No tests found!|^The following filters did not match|^error: regex .* matched 0 tests",
           doubts=r"^-+(\|-+){3}\n+ *\d+ pass$",  # a coverage threshold in its settings fails it with no word
           failing=r"^\(fail\) ", empty=r"^ *0 pass\n( *\d+ (skip|todo|filtered out)\n)* *0 fail$"),
    Runner("node,tsx", "tests", needs="--test", passed=r"^[#ℹ] fail 0\n[#ℹ] cancelled 0$", likely=r"^[#ℹ] fail 0$",
           failed=rf"^[#ℹ] fail {N}$|^[#ℹ] cancelled {N}$|^✖ failing tests:(?![\s\S]*# TODO$)|^Could not find '"
                  r"|^not ok \d+ - (?!.*# TODO)", failing=r"^ +not ok \d+ - (?!.*# TODO)|^  failureType: '",
           doubts=r"^[#ℹ] tests (?P<all>\d+)\n[#ℹ] pass (?!(?P=all)$)\d+\n[#ℹ] fail 0$(?!\n[#ℹ] cancelled)",
           empty=r"^[#ℹ] pass 0\n[#ℹ] fail 0(\n[#ℹ] cancelled 0)?$"),
    Runner("node", "lint", needs="--check -c", failed=r"^SyntaxError: (?=.*\n +at (\w+ \(node:internal))", silent=True),
    Runner("deno test", "tests", passed=r"^ok \| \d+ passed", empty=r"^ok \| 0 passed",
           failed=r"^FAILED \| \d+ passed|^error: (Test failed|Type checking failed|No test modules|Module not found"
                  r"|The module's source code could not)|^TS\d+ \[ERROR\]: ", failing=r" \.\.\. FAILED \(\d"),
    Runner("playwright test", "tests", partial=True,  # failures are listed, indented, just above the passes
           passed=r"^(?!    |  \d+ (skipped|did not)).*\n(  \d+ flaky\n(    .*\n)+)?(  \d+ skipped\n)?"
                  r"  \d+ passed \([\d.]+m?[smh]\)",
           likely=r"^ *\d+ passed \([\d.]+m?[smh]\)",
           failed=rf"^ +{N} (failed|interrupted)$|^ +{N} errors? (was|were) not a part of any test"
                  r"|^Error: No tests found|^Error: (Process from|Timed out waiting .*) config\.webServer",
           doubts=r"^ +\d+ did not run$", empty=r"^  \d+ skipped$(?!\n  \d)", takes_patterns=True),
    Runner("cypress run", "tests", passed=r"All specs passed!", failed=rf"✖ +{N} of \d+ failed|^Can't run because no"),
    Runner("ava", "tests", passed=rf"^  {N} tests? passed$", partial=True, errors_apart=True,
           failed=rf"^  {N} (tests? failed|hooks? failed|uncaught exceptions?|unhandled rejections?)$"
                  r"|^  ✘ (Couldn.t find any|No tests found|Timed out)"),
    Runner("jasmine", "tests", passed=rf"^{N} specs?, 0 failures", failed=rf"^\d+ specs?, {N} failures?|^Incomplete: ",
           empty=r"^(?P<all>\d+) specs?, 0 failures, (?P=all) pending", partial=True),
    Runner("karma start,ng test", "tests", passed=rf"^TOTAL: {N} SUCCESS", failed=rf"^TOTAL: {N} FAILED"),
    Runner("tap", "tests", passed=r"^# \{ total: (?P<all>[1-9]\d*), pass: (?P=all) \}",
           failed=rf"^# \{{ total: \d+, .*fail: {N}"),
    Runner("wdio run", "tests", passed=r"^Spec Files:\s+\d+ passed, \d+ total", failed=rf"^Spec Files:.* {N} failed"),
    Runner("uvu", "tests", passed=r"^  Total: +(?P<all>[1-9]\d*)\n  Passed: +(?P=all)$", failing=r'^ +FAIL  .*"$'),
    Runner("tsc,vue-tsc,tsgo", "types", blames=r"^(\S+?\.[cm]?tsx?)[(:]\d+.*error TS",
           failed=rf"\berror TS\d+: |^Found {N} errors? in (the same file|\S+:\d+$|\d+ files\.)"
                  r"|^You can learn about all of the compiler options",
           unconfigured=r"^\S*node_modules/.*error TS|error TS(1259|2802|5112|6142|17004|18028): "
                        r"|error TS2307: Cannot find module 'bun:",
           unless="--showConfig -v --clean", silent=True),
    Runner("svelte-check", "types", passed=r"^svelte-check found 0 errors|^\d+ COMPLETED \d+ FILES 0 ERRORS",
           failed=rf"^svelte-check found {N} error|^\d+ COMPLETED \d+ FILES {N} ERRORS"),
    Runner("astro check", "types", passed=r"^- 0 errors$", failed=rf"^- {N} errors?$"),
    Runner("flow check", "types", passed=r"^No errors!$|^Found 0 errors$", failed=rf"^Found {N} errors?$"),
    Runner("deno check,nuxi typecheck", "types", failed=r"^error: Type checking failed|^TS\d+ \[ERROR\]: "),
    Runner("eslint,next lint,ng lint,stylelint,xo", "lint",
           passed=r"^[✖⚠] \d+ problems? \(0 errors|No ESLint warnings or errors|^All files pass linting",
           failed=rf"^✖ \d+ problems? \({N} errors?|^ESLint found too many warnings|^Oops! Something went wrong"
                  rf"|^ +{N} errors? and \d+ warnings? potentially fixable|^Max warnings exceeded",
           unless="--print-config", silent=True, padded=True),
    Runner("biome check,biome lint,biome ci", "lint", passed=rf"^Checked {N} files? in ", partial=True,
           failed=rf"^Found {N} errors?\.$|Some (errors|warnings) were emitted|× No files were processed"),
    Runner("biome format", "lint", passed=rf"^Checked {N} files? in ", partial=True, unless="--write --fix",
           failed=rf"^Found {N} errors?\.$|Some errors were emitted|× No files were processed",
           formats_with="--write --fix"),
    Runner("ultracite check", "lint"),
    Runner("oxlint", "lint", passed=r"^Found \d+ warnings? and 0 errors", silent=True, padded=True,
           failed=rf"^Found \d+ warnings? and {N} err|^Exceeded maximum number of warnings"
                  r"|^Failed to parse oxlint config"),
    Runner("prettier", "lint", needs="--check -c -l --list-different", passed=r"^All matched files use Prettier",
           failed=r"^\[warn\] Code style issues|^Error occurred when checking code style|^\[error\] No files matching",
           formats_with="--write -w"),
    Runner("deno fmt,oxfmt", "lint", needs="--check", passed=r"^Checked \d+ files?$|^All matched files use the correct",
           failed=r"^error: Found \d+ not formatted file|^Format issues found in|^Error occurred when checking code",
           formats_with=""),
    Runner("deno lint", "lint", likely=r"^Checked \d+ files?$",
           failed=rf"^Found {N} problems?( \(\d+ fixable.*)?$|^Error linting: "),
    Runner("knip", "lint", failed=r"^(Unused|Unlisted|Unresolved) [\w ]+ \(\d+\)$", silent=True),
    Runner("dprint check", "lint", failed=r"^Found \d+ not formatted file", silent=True),
    Runner("publint", "lint", passed=r"^All good!$"),
)
_GO = (
    Runner("go test,gotestsum,ginkgo", "tests",
           passed=rf"^ok +\t?\S+\s+(\(cached\)|[\d.]+s)|^DONE {N} tests(, \d+ skipped)? in|^Test Suite Passed$",
           failed=rf"^FAIL(\s+\S+\s+(\[\w+ failed\]|[\d.]+s)|$)|^panic: test timed out|{_GO_SETUP}"
                  rf"|^DONE \d+ tests.* {N} (failure|error)|^Test Suite Failed$",
           failing=r"^ *--- FAIL: ",
           empty=r"^ok .*\[no tests to run\]|^\? .*\[no test files\]|^DONE 0 tests in"
                 r"|^DONE (?P<all>\d+) tests, (?P=all) skipped in"
                 r"|\A(?=[\s\S]*^--- SKIP: )(?![\s\S]*--- PASS: )(?:(?!ok\s).*\n)*?=== RUN[\s\S]*",
           blames=r"^FAIL[ \t]+(\S+)[ \t]", unless="-c -list", partial=True, includes="go build",
           forgiving_with="--rerun-fails"),
    Runner("go vet,staticcheck", "lint", failed=rf"{_GO_ERROR}|{_GO_SETUP}", silent=True, includes="go build",
           uncompiled=r"^vet(\.exe)?: \S+\.go:\d"),
    Runner("golangci-lint run", "lint", passed=r"^0 issues\.", silent=True,
           failed=rf"^{N} issues?:|^\S+\.go:\d+:\d+: .* \(\w+\)$", failing=rf"^\* [a-z\d]+: {N}$"),
    Runner("gofmt,gofumpt,goimports", "lint", needs="-l -d", unless="-w", silent=True, always_exits_zero=True,
           failed=r"^(diff .*)?\S+\.go$|^\S+\.go:\d+:\d+: (expected|illegal|missing ',') ", formats_with="-w"),
    Runner("govulncheck", "lint", passed=r"^No vulnerabilities found", failed=r"^Your code is affected by [1-9]"),
    Runner("revive", "lint", silent=True),
)
_RUST = (
    Runner("cargo test,cargo t,cross test,cargo miri test,cargo llvm-cov,cargo tarpaulin,cargo insta test,"
           "cargo test-sbf", "tests",
           passed=r"^test result: ok\.", failing=rf"^test .* \.\.\. FAILED$|{_RUST_TESTS}",
           failed=r"^test result: FAILED|^error: ((doc)?test failed, to rerun|\d+ targets? failed|could not compile `)",
           doubts=r"^running \d+ tests?\s*\Z", blames=r"^error: \w*test failed, to rerun pass `-p ([\w-]+)",
           empty=r"^test result: ok\. 0 passed", unless="--no-run", partial=True, includes="cargo check"),
    Runner("cargo nextest run,cargo nextest r", "tests", unless="--no-run", includes="cargo check",
           passed=rf"Summary \[.*\] +{N} tests? run: \d+ passed(?!.*(failed|timed out))",
           empty=r"Summary \[.*\] +0 tests run",
           failed=rf"Summary \[.*\] .* {N} (failed|timed out)|{_RUST_TESTS}",
           failing=r"^ +FAIL \[ *[\d.]+s\] "),
    Runner("cargo clippy", "lint", passed=r"^ +Finished .*target\(s\) in", failed=_RUSTC, includes="cargo check",
           uncompiled=r"^error\[E\d+\]: "),
    Runner("cargo check", "types", passed=r"^ +Finished .*target\(s\) in", failed=_RUSTC),
    Runner("cargo fmt,rustfmt", "lint", needs="--check", failed=r"^Diff in \S+", silent=True, padded=True,
           formats_with=""),
    Runner("cargo deny check", "lint", passed=r"^(advisories|bans|licenses|sources) ok(, \w+ ok)*$",
           failed=r"\b(advisories|bans|licenses|sources) FAILED"),
    Runner("cargo audit", "lint", failed=r"^error: \d+ (vulnerabilit|denied warning)"),
    Runner("cargo machete", "lint", passed=r"didn't find any unused dependencies",
           failed=r"found the following unused"),
)
_JVM = (  # Maven, Gradle, sbt and Mill are task runners, below
    Runner("lein test", "tests", passed=r"^0 failures, 0 errors", failed=rf"^{N} failures, \d+ errors|^Tests failed\.$"
           rf"|^0 failures, {N} errors", empty=r"^Ran 0 tests containing 0 assertions\.\n0 failures, 0 errors"),
    Runner("JUnitCore", "tests", empty=r"^OK \(0 tests\)$", partial=True, builds_nothing=True,
           passed=rf"^OK \({N} tests?\)$|^ +\[junit\] Tests run: {N}, Failures: 0, Errors: 0",
           failed=rf"^FAILURES!!!$|^ +\[junit\] Tests run: \d+, Failures: ({N}|0, Errors: {N})"),
    Runner("ktlint", "lint", unless="-F --format", failed=r"^\S+\.kts?:\d+:\d+: .* \([\w:-]+\)$", silent=True),
    Runner("detekt,checkstyle", "lint", failed=rf"^Analysis failed with {N}|^Checkstyle ends with {N} error"),
)
_DOTNET = (  # it answers in its user's language
    Runner("dotnet test,dotnet vstest", "tests",
           passed=rf"^Test summary: total: {N}, failed: 0,|^Test run summary: Passed!|^({vstest.PASSED})"
                  rf"|{_DOTNET_FAILED}0[,，、] ?[\w ]+ ?: +[1-9]",
           failed=rf"{_DOTNET_FAILED}{N}[,，、]|^Test summary: total: \d+, failed: {N}|^({vstest.FAILED})"
                  r"|: error (CS|FS|BC|MSB|NU|NETSDK)\d+|^The active test run was aborted|^Build (FAILED|failed with)"
                  r"|^Test run summary: (Failed|Zero)",
           failing=r"\[FAIL\]$|^  Failed \S+ \[[<\d]",
           empty=r"^No test (is available in|matches the given testcase filter)|^Skipped! +- Failed: +0, Passed: +0,",
           unless="--list-tests", partial=True),
    Runner("nunit-console,nunit3-console", "tests",
           passed=rf"^Tests run: {N}, Errors: 0, Failures: 0, Inc|^ *Overall result: Passed",
           failed=rf"^Tests run: \d+, Errors: ({N}|0, Failures: {N})|^ *Overall result: Failed|^Errors and Failures:"),
    Runner("dotnet format", "lint", needs="--verify-no-changes", silent=True, formats_with=""),
)
_RUBY = (
    Runner("rspec", "tests", passed=rf"^{N} examples?, 0 failures(?!.*error)",
           failed=rf"^\d+ examples?, ({N} failures?|.*errors? occurred)|^rspec \.?/\S+\.rb[:\[]\d"
                  r"|^An error occurred (while loading|in an? `)|^Failed examples:$",
           failing=r"^ +Failure/Error: (?![\s\S]{0,2000}^(Finished in|\d+ examples?, 0 failures))",
           empty=r"^0 examples, 0 failures$|^(?P<all>\d+) examples?, 0 failures, (?P=all) pending",
           blames=r"^rspec (\S+\.rb)", unless="--dry-run"),
    Runner("rails test,rails t,rails test:system,rails test:all", "tests",
           passed=rf"^{N} (runs|tests), \d+ assertions, 0 failures, 0 errors",
           failed=rf"^\d+ (runs|tests), \d+ assertions, ({N} failures|\d+ failures, {N} errors)",
           failing=r"^ +\d+\) (Failure|Error):$",
           empty=r"^(?P<all>\d+) runs, 0 assertions, 0 failures, 0 errors, (?P=all) skips"),
    Runner("cucumber,cucumber-js", "tests", passed=r"^\d+ scenarios? \(\d+ passed\)",
           empty=r"^0 scenarios$|^\d+ scenarios? \(\d+ skipped\)",
           failed=rf"^\d+ scenarios? \({N} failed", unless="--dry-run"),
    Runner("rubocop,standardrb", "lint", passed=r"inspected, no offenses detected"
           r"|inspected, (?P<all>\d+) offenses? detected, (?P=all) offenses? corrected",
           failed=rf"inspected, {N} offenses? detected(?!.* corrected)",
           failing=r"^\S+:\d+:\d+: [CWEF]: (?!\[Corrected\])", empty=r"^0 files inspected, no offenses detected"),
    Runner("ruby", "lint", needs="-c -wc -cw", passed=r"^Syntax OK$"),
    Runner("brakeman", "lint", passed=r"^No warnings found$", failed=rf"^Security Warnings: {N}"),
    Runner("srb tc,steep check", "types", passed=r"^No errors! Great job|^No type error detected",
           failed=rf"^Detected {N} problems? from"),
)
_PHP = (
    Runner("phpunit,paratest", "tests", passed=r"^OK \(\d+ tests?, |^OK, but ",
           failed=r'^(FAILURES|ERRORS)!$|^Tests: \d+, Assertions: \d+, (Errors|Failures): |^Cannot open file "'
                  r'|^Test file ".*" not found', failing=r"^There (was|were) \d+ (failure|error)s?:$",
           doubts=r"(Warnings|Risky): [1-9]",  # the settings that PHPUnit generates make these fail
           empty=r"^No tests executed!|^OK, but .*\nTests: (?P<all>\d+), Assertions: 0, Skipped: (?P=all)\."),
    Runner("pest,artisan test", "tests", passed=r"^ +Tests: +(\d+ (skipped|risky|todos?|deprecated), )*\d+ passed",
           failed=rf"^ +Tests: +(\d+ \w+, )*{N} failed", empty=r"^ +Tests: +\d+ skipped \(|^ +INFO +No tests found"),
    Runner("phpstan,psalm", "types", passed=r"^ *\[OK\] No errors|^ *No errors found!",
           failed=rf"^ *\[ERROR\] Found {N} error|^ *{N} errors? found"),
    Runner("phpcs", "lint", failed=rf"^FOUND {N} ERROR|^FOUND 0 ERRORS AND {N} WARN", silent=True, padded=True),
    Runner("pint,php-cs-fixer fix", "lint", needs="--test --dry-run", passed=r"^ +PASS +\.+ \d+ files?|^Found 0 of \d+",
           failed=rf"^ +FAIL +\.+ \d+ files?|^Found {N} of \d+ files that can be fixed"),
    Runner("php", "lint", needs="-l --syntax-check", passed=r"^No syntax errors detected in ",
           failed=r"^Errors parsing \S+|^Could not open input file", partial=True, scattered=True),
)
_ERLANG = (
    Runner("mix test", "tests", partial=True,
           passed=r"^(\d+ \w+, )*\d+ (doc)?tests?, 0 failures(?!.*invalid)"
                  rf"|^Result: {N} passed( \(.*\))?(, \d+ (excluded|skipped))*$",
           failed=rf"^(\d+ \w+, )*\d+ (doc)?tests?, ({N} failures?|.*\d invalid)|^== Compilation error"
                  r"|^\*\* \((Mix|CompileError|SyntaxError|TokenMissingError)\)|^Coverage test failed"
                  r"|^ERROR! Test suite aborted after"
                  r"|^Result: (?P<passed>\d+)/(?!(?P=passed) )\d+ passed",
           empty=r"^0 tests, 0 failures|^(?P<all>\d+) tests?, 0 failures, (?P=all) (skipped|excluded)"
                 r"|^There are no tests to run"),
    Runner("mix credo", "lint", passed=r"mods/funs, found no issues", failed=rf"mods/funs, found {N} "),
    Runner("mix format", "lint", needs="--check-formatted", failed=r"mix format failed", silent=True, padded=True,
           formats_with=""),
    Runner("mix dialyzer", "types", passed=r"^done \(passed successfully\)", failed=r"^done \(warnings were emitted"),
    Runner("mix precommit,mix check,mix ci", "gate"),
    Runner("rebar3 eunit,rebar3 ct,gleam test", "tests",
           passed=rf"^{N} tests, 0 failures$|^ *All {N} tests passed\.|^{N} passed, no failures",
           failed=rf"^===> (Error running tests|Failures occurred|Compiling \S+ failed)|^\d+ (tests|passed), {N} fail"),
)
_SWIFT = (
    Runner("swift test", "tests", partial=True,
           passed=rf"Executed {N} tests?, with (\d+ tests? skipped and )?0 failures|Test run with {N} tests? .*passed",
           failed=rf"Executed \d+ tests?, with .*\b{N} failures?|Test run with .*failed|\.swift:\d+:\d+: error: ",
           empty=r"Executed 0 tests, with 0 failures|^warning: No matching test cases were run"),
    Runner("xcodebuild", "tests", needs="test test-without-building", passed=r"^\*\* TEST (EXECUTE )?SUCCEEDED",
           failed=r"^\*\* (TEST|BUILD) (EXECUTE |BUILD )?FAILED|^xcodebuild: error: "),
    Runner("swiftlint", "lint", passed=r"^Done linting! Found \d+ violations?, 0 serious",
           failed=rf"^Done linting! Found \d+ violations?, {N} serious"),
    Runner("swiftformat", "lint", needs="--lint", passed=r"^0/\d+ files require formatting",
           failed=rf"^{N}/\d+ files require formatting"),
)
_OTHERS = (
    # C and C++
    Runner("ctest", "tests", passed=r"^100% tests passed", unless="-N --show-only --print-labels",
           builds_nothing=True,
           empty=r"^No tests were found!!!|^No test configuration file found!"
                 r"|^ *1/\d+ Test .*Skipped.*\n(?> +Start .*\n|.*\*Skipped.*\n)*\n100% tests passed",
           failed=rf"tests passed, {N} tests? failed|^The following tests FAILED:|^Errors while running CTest",
           failing=r"Test +#(?P<n>\d+): .*\*\*\*(Failed|Exception|Timeout|Not Run(?! \(Disabled))"
                   r"(?![\s\S]{0,2000}Test +#(?P=n): .* Passed )"),  # `--repeat until-pass`
    # The next five are no commands. A test program or `make check` prints their reports.
    Runner("Automake", "tests", partial=True, failed=rf"^# (FAIL|XPASS|ERROR): +{N}$",
           passed=rf"^# PASS: +{N}\n# SKIP: .*\n# XFAIL: .*\n# FAIL: +0\n# XPASS: +0\n# ERROR: +0$",
           empty=r"^# PASS: +0\n# SKIP: .*\n# XFAIL: +0\n# FAIL: +0\n# XPASS: +0\n# ERROR: +0$"),
    Runner("GoogleTest", "tests", passed=rf"^\[  PASSED  \] {N} tests?\.", partial=True,
           failed=rf"^\[  FAILED  \] {N} tests?, listed below|^ *{N} FAILED TESTS?$"
                  rf"|^\[  FAILED  \] \w.*\n{_GTEST_SHORTFALL}", failing=r"^\[  FAILED  \] \w",
           doubts=rf"^\S+:\d+: Failure$|^\[  FAILED  \] |^{_GTEST_SHORTFALL}", empty=r"^\[  PASSED  \] 0 tests\."),
    Runner("Catch2", "tests", passed=rf"^All tests passed \(\d+ assertions? in {N} test case", partial=True,
           failed=rf"^test cases: .* {N} failed(?! as expected)", empty=r"^No tests ran$"),
    Runner("doctest.h", "tests", passed=r"^Status: SUCCESS!$", failed=r"^Status: FAILURE!$", partial=True,
           empty=r"^test cases: +0 .*\nassertions: .*\nStatus: SUCCESS!$"),
    Runner("assert.h", "tests",
           failed=r"^\S+: \S+:\d+: .*: Assertion `.*' failed\.$|^Assertion failed: \(.*, line \d"),
    Runner("meson test", "tests", passed=r"^Fail: +0 *$(?=(\n.*){0,5}\nFull log written)", partial=True,
           empty=r"^No tests defined\.|^Ok: +0 *\n(Expected Fail: +0 *\n)?Fail: +0 *$",
           failed=rf"^Fail: +{N}|^Timeout: +{N}|^Unexpected Pass: +{N}|^Could not rebuild "),
    Runner("bazel test,bazelisk test", "tests", passed=r"^Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.",
           failed=r"^Executed \d+ out of \d+ tests?: .*(fail|skipped)|Build did NOT complete successfully"
                  r"|^ERROR: No test targets were found"),
    Runner("cpplint", "lint", failed=rf"^Total errors found: {N}"),
    Runner("clang-tidy,run-clang-tidy,cppcheck", "lint", failed=rf"^{N} warnings? treated as errors?"),
    Runner("clang-format", "lint", needs="--dry-run -n",
           failed=r": error: code should be clang-formatted", silent=True, formats_with="-i"),
    # Shell, documents and other languages
    Runner("bats", "tests", unless="-c --count -v", passed=rf"^{N} tests?, 0 failures|{_TAP_PLAN_FIRST}",
           failed=rf"^not ok \d+ (?!.*# TODO)|^\d+ tests?, {N} failures?",
           empty=r"^1\.\.0$|^1\.\.\d+(\nok \d+ .* # skip.*)+$(?!\nok)"),
    Runner("prove", "tests", passed=r"^Result: PASS$", unless="--dry -D",
           failed=r"^Result: FAIL$|^# Looks like (you failed|you planned|your test exited with) \d",
           empty=r"^Result: NOTESTS$",
           failing=r"^Dubious, test returned|^Failed \d+/\d+ subtests"),
    Runner("testthat", "tests", passed=rf"^\[ FAIL 0 \| WARN \d+ \| SKIP \d+ \| PASS {N} \]", always_exits_zero=True,
           failed=rf"^\[ FAIL {N} \| WARN |^(Error:|!) Test failures\.?$|^Execution halted$",
           empty=r"^\[ FAIL 0 \|.* PASS 0 \]"),
    Runner("shellspec", "tests", passed=rf"^{N} examples?, 0 failures(?!.*(error|abort))",
           failed=rf"^\d+ examples?, {N} failures?"),
    Runner("Invoke-Pester", "tests", passed=rf"^Tests Passed: {N}, Failed: 0, ", partial=True, always_exits_zero=True,
           failed=rf"^Tests Passed: \d+, Failed: {N}|^(Container|BeforeAll . AfterAll) failed: {N}",
           empty=r"^Tests Passed: 0, Failed: 0, ", errors_apart=True, unless="-PassThru None"),
    Runner("busted", "tests", unless="-l", passed=rf"^{N} success(es)? / 0 failures / 0 errors",
           failed=rf"^\d+ success(es)? / ({N} failures?|0 failures / {N} errors?)",
           empty=r"^0 successes / 0 failures / 0 errors"),
    Runner("zig test,zig build test", "tests", unless="--test-no-exec",
           passed=rf"^All {N} tests passed\.$"
                  rf"|^Build Summary: (?P<all>\d+)/(?P=all) steps succeeded; {N}/\d+ tests passed",
           empty=r"^All 0 tests passed\.$|^0 passed; \d+ skipped; 0 failed",
           failed=r"^error: the following (test|build) command (failed|crashed|terminated)"),
    Runner("cabal test,stack test", "tests", passed=r"Test suite \S+( passed|: PASS)$", partial=True,
           failed=r"Test suite \S+( failed|: FAIL)$|^Error: \[(Cabal|S)-\d+\]"),
    Runner("dune test,dune runtest", "tests", failing=_DUNE_ERROR),
    Runner("dune build", "tests", needs="@runtest", failing=_DUNE_ERROR),
    Runner("Pkg.test", "tests", passed=r"^ +Testing \S+ tests passed", partial=True,
           failed=r"^ERROR: (LoadError: Some tests did not pass|Package \S+ errored during testing)"),
    Runner("R CMD check", "gate", passed=r"^\* DONE\n+Status: (OK|\d+ (WARNING|NOTE))",
           failed=r"^\* DONE\n+Status: \d+ ERROR"),
    Runner("dbt test", "tests", passed=rf"Done\. PASS={N} WARN=\d+ ERROR=0 ",
           failed=rf"Done\. PASS=\d+ WARN=\d+ ERROR={N} |^[\d:]+  Encountered an error:",
           empty=r"^[\d:]+  Nothing to do\. Try checking"),
    Runner("dart test,flutter test", "tests", passed=r"All tests passed!$", failed=r"Some tests failed\.$",
           empty=r"All tests skipped\.$"),
    Runner("dart analyze,flutter analyze", "lint", passed=r"^No issues found!", failed=r"^ *(error|warning) [-•] "),
    Runner("dart format", "lint", needs="--set-exit-if-changed", passed=r"^Formatted \d+ files? \(0 changed\)",
           failed=rf"^Formatted \d+ files? \({N} changed\)|^Could not format because", formats_with="", scattered=True),
    Runner("shellcheck", "lint", unless="--list-optional", silent=True, padded=True,
           failed=r"^In \S+ line \d+:$|^  https://www\.shellcheck\.net/wiki/SC\d+|^\S+:\d+:\d+: .* \[SC\d+\]$"),
    Runner("bash,sh,zsh", "lint", needs="-n", failed=r": line \d+: syntax error", silent=True),
    Runner("perl", "lint", needs="-c -wc -cw", passed=r"^\S+ syntax OK$", failed=r"^\S+ had compilation errors"),
    Runner("shfmt", "lint", needs="-d --diff", failed=r"^--- \S+\.orig", silent=True, formats_with="-w"),
    Runner("markdownlint,markdownlint-cli2", "lint", passed=r"^Summary: 0 error", silent=True,
           failed=rf"^Summary: {N} error|^\S+\.md:\d+(:\d+)? (error )?MD\d+/",
           empty=r"^Linting: 0 file\(s\)\nSummary: 0 error"),
    Runner("actionlint", "lint", unless="-version -init-config",
           failed=r"^\S+\.ya?ml:\d+:\d+: .* \[[a-z-]+\]$", silent=True),
    Runner("yamllint", "lint", failed=r"^\S+:\d+:\d+: \[error\] ", silent=True, padded=True, strict_with="--strict -s"),
    Runner("hadolint", "lint", failed=r"^\S+:\d+ (DL|SC)\d+ (error|warning|info)", silent=True,
           forgiving_with="--no-fail --failure-threshold -t"),
    Runner("luacheck", "lint", passed=r"^Total: 0 warnings / 0 errors",
           failed=rf"^Total: ({N} warnings? /|0 warnings / {N} error)"),
    Runner("terraform validate,tofu validate", "lint", passed=r"^Success! The configuration is valid",
           failed=r"^│ Error: "),
    Runner("terraform test,tofu test", "tests", passed=rf"^Success! {N} passed, 0 failed",
           failed=r"^Failure! \d+ passed", failing=r"^│ Error: ", empty=r"^Success! 0 passed, 0 failed"),
    Runner("helm lint", "lint", passed=r"^\d+ chart\(s\) linted, 0 chart", failed=rf"linted, {N} chart\(s\) failed"),
    Runner("ansible-lint", "lint", passed=r"^Passed: 0 failure\(s\)(?!.* in 0 files)",
           failed=rf"^Failed: {N} failure\(s\)|^CRITICAL "),
    Runner("zizmor", "lint", passed=r"^No findings to report"),
    Runner("sqlfluff lint", "lint", failed=r"^== \[.*\] FAIL$", forgiving_with="--nofail"),
    Runner("buf lint", "lint", failed=r"^\S+\.proto:\d+:\d+:[A-Za-z]", silent=True),
    Runner("tflint,typos", "lint", silent=True, padded=True),
    Runner("selene", "lint"),
    Runner("textlint", "lint", failed=rf"^✖ \d+ problems? \({N} errors?", silent=True, padded=True),
    Runner("vale", "lint", passed=rf"^[✔✖] 0 errors, .* in {N} files?\.$", unless="sync",
           failed=rf"^✖ {N} errors?, .* in \d+ files?\.$"),
    Runner("stylua,terraform fmt,tofu fmt,taplo fmt", "lint", needs="--check -check", formats_with=""),
    Runner("hk check,lefthook run,trunk check,nix flake check", "gate"),
)
_BY_LANGUAGE = {
    "Python": _PYTHON, "JavaScript": _JAVASCRIPT, "Go": _GO, "Rust": _RUST, "JVM": _JVM, ".NET": _DOTNET,
    "Ruby": _RUBY, "PHP": _PHP, "Erlang": _ERLANG, "Swift": _SWIFT,
}
RUNNERS = (*chain.from_iterable(_BY_LANGUAGE.values()), *_OTHERS)
# A gate, and a tool such as `ctest`, may check code in any language.
LANGUAGES = {one: language for language, own in _BY_LANGUAGE.items() for one in own if one.kind != "gate"}

# What task runners print when a task fails, and the few that say when all went well.
TASK_RUNNERS = {
    "npm": Runner("npm,pnpm,yarn,bun,turbo,nx,lerna", "other",
                  failed=r"ELIFECYCLE|ERR_PNPM_(RECURSIVE_\w*FAIL|NO_SCRIPT)|^error Command failed with exit code"
                         r"|^npm (ERR!|error) (Lifecycle|Test failed|code|Missing script|A complete log)"
                         r"|^error: script \S+ exited with code|ERROR +run failed|^Failed with errors in "
                         r'|^error Command ".*" not found|^error: Script not found|^Exited with code [1-9]'
                         rf"|(NX|Nx\)) +Running targets? .* failed|^ NX +\d+ tasks?: .*\b{N} failed"
                         r"|^✖ nx run |^  full output available in \S+/terminalOutputs/",
                  passed=r"^Done in [\d.]+s\.$|^ *Tasks: +(?P<all>\d+) successful, (?P=all) total"
                         r"|Successfully ran target|^Done in \d+s \d+ms$"
                         r"|^ NX +(?P<tasks>[1-9]\d*) tasks?: (?P=tasks) succeeded(, \d+ cached)?$",
                  blames=r"^(?: ERROR  )?[@\w][\w./-]*#[\w:-]+: (?: ERROR  )?command \(\S*/([^/\s]+)\)",  # Turborepo
                  empty=r"^ *Tasks: +0 successful, 0 total|^No projects matched the filters"
                        r"|^None of the selected packages has a |^ NX +(?P<total>0 tasks: |No tasks were run)"
                        r"|^lerna success run No packages found with the lifecycle script"),
    "make": Runner("make,gmake,ninja,cmake", "other", passed=r"^[Aa]ll tests passed[.!]?$",
                   failed=r"^g?make(\[\d+\])?: \*\*\* |^ninja: build stopped"
                   r"|^g?make(\[\d+\])?: Target .* not remade", empty=r"^g?make: Nothing to be done for"),
    "just": Runner("just", "other", failed=r"^error: Recipe \S+ failed|^error: [Jj]ustfile does not contain recipe"),
    "mise": Runner("mise", "other", failed=r"ERROR task failed|^mise ERROR",
                   passed=r"^Finished in [\d.]+m?s$", partial=True),  # a failure is told after this line
    "task": Runner("task,go-task", "other", failed=r"^task: Failed to run task"),
    "rake": Runner("rake", "other", failed=r"^rake aborted!|^\(See full trace by running task with --trace\)"
                   r"|^Command failed with status \("),
    "composer": Runner("composer", "other", failed=r"^Script .* returned with error code"),
    "gradle": Runner("gradle,gradlew", "other", passed=r"^BUILD SUCCESSFUL", empty=r"^> Task \S*:test NO-SOURCE",
                     failed=r"^BUILD FAILED|^FAILURE: Build|^> Task \S+ FAILED$"
                            r"|^\d+ tests? completed, [1-9]\d* failed",
                     failing=r"^\S+\.java:\d+: error: |^e: \S+\.kts?:", silent_with="-q --quiet"),
    "mvn": Runner("mvn,mvnw", "other", passed=r"^\[INFO\] BUILD SUCCESS$", silent_with="-q --quiet",
                  failed=r"BUILD FAILURE$|^\[ERROR\] (Tests run:|Failed to execute goal|COMPILATION ERROR|\[Help 1\]"
                         r"|-> \[Help 1\]|Re-run Maven using|After correcting the problems|  mvn <args> -rf)",
                  empty=r"^\[INFO\] (No tests to run|Tests are skipped)\.|Tests run: (?P<all>\d+), Failures: 0, Errors:"
                        r" 0, Skipped: (?P=all)\b"),
    "ant": Runner("ant", "other", failed=r"^BUILD FAILED$"),  # it can succeed though tests fail
    "sbt": Runner("sbt,mill", "other", passed=r"^\[success\] Total time|\] All tests passed\.", partial=True,
                  failed=r"\*\*\* \d+ TESTS? FAILED|^\[error\] (Failed|Total time)|^\d+ (targets|tasks) failed",
                  empty=r"^\[info\] No tests (to run|were executed)"),
    "other": Runner("deno,poe,invoke,hatch,pixi,mage,pdm,pipenv,rye", "other"),
}
# fmt: on
