"""The known runners and what they print: one entry a tool.

Patterns are matched line by line, after colour codes and a task runner's line prefixes are removed.
"""

from dataclasses import dataclass
from typing import Literal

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

    @property
    def name(self) -> str:
        return self.commands.partition(",")[0]


N = r"[1-9]\d*"  # a count other than zero
_RUSTC = (
    r"^error\[E\d+\]: |^error: (could not (compile|find)|(doc)?test (run )?failed|aborting due|unexpected argument '"
    r"|\d+ targets? failed|no (test|library) targets?|package ID|failed to (run custom build|parse manifest|select))"
)
_GO_ERROR = r"^(vet: )?\S+\.go:\d+:\d+: (?!warning)"

# fmt: off
RUNNERS = (
    # Python
    Runner("pytest,py.test", "tests",
           passed=rf"^=* ?{N} passed(, \d+ (skipped|deselected|xfailed|xpassed|warnings?|subtests passed))* in \d",
           failed=rf"^=* ?(\d+ \w+, )*{N} (failed|errors?)(, \d+ [\w ]+)* in \d|^(FAILED|ERROR) \S+\.py\b"
                  r"|^FAIL Required test coverage|^!+ Interrupted: |^ImportError while loading conftest"
                  r"|^ERROR: (file or directory not found|usage: )",
           blames=r"^(?:FAILED|ERROR) (\S+?\.py)\b", unless="--collect-only --co --fixtures --markers"),
    Runner("unittest,manage.py test,django-admin test,django test,nose2,nosetests", "tests",
           passed=r"^Ran [1-9]\d* tests? in \S+\n+OK\b", failed=r"^FAILED \((failures|errors|unexpected)"),
    Runner("doctest,behave,hatch test,rye test", "tests"),
    Runner("ruff check", "lint", passed=r"^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining\)",
           failed=rf"^Found {N} errors?(\.$| \(\d+ fixed, {N} remaining)", blames=r"^(?: *--> )?(\S+\.pyi?):\d+:\d+"),
    Runner("ruff format", "lint", needs="--check --diff", passed=r"^\d+ files? already formatted",
           failed=r"^Would reformat: |^\d+ files? would be reformatted"),
    Runner("black", "lint", needs="--check", passed=r"^\d+ files? would be left unchanged",
           failed=r"^would reformat |^\d+ files? would (be reformatted|fail)"),
    Runner("isort", "lint", needs="--check --check-only -c", failed=r"^ERROR: .* incorrectly sorted", silent=True),
    Runner("flake8,pycodestyle,pyflakes,pydocstyle", "lint", failed=r"^\S+\.py:\d+:\d+: [A-Z]+\d+ ", silent=True),
    Runner("pylint", "lint", passed=r"^Your code has been rated at 10\.00/10",
           failed=r"^\S+\.py:\d+:\d+: [CRWEF]\d{4}"),
    Runner("bandit,vulture,lint-imports,codespell,deptry,semgrep", "lint"),
    Runner("mypy,dmypy run,dmypy check", "types", passed=r"^Success: no issues found",
           failed=rf"^Found {N} errors? in \d+ files? \(|^\S+\.pyi?:\d+: error: ", blames=r"^(\S+\.pyi?):\d+: error"),
    Runner("pyright,basedpyright", "types", passed=r"^0 errors, \d+ warnings?, \d+ (inform|note)",
           failed=rf"^{N} errors?, \d+ warnings?, \d+ (inform|note)"),
    Runner("ty check,pyrefly check,pyre check,pytype", "types", passed=r"^All checks passed!|^ *INFO 0 errors",
           failed=r"^error\[[a-z-]+\]"),
    Runner("tox", "gate", passed=r"^ *congratulations :\)", failed=r"^ *evaluation failed :\(|^ *\S+: FAIL code",
           unless="-l -a list config devenv --notest"),
    Runner("nox", "gate", passed=r"^nox > Session \S+ was successful", failed=r"^nox > Session \S+ failed",
           unless="-l --list-sessions", partial=True),
    Runner("pre-commit run,prek run", "gate", passed=r"\.{3}Passed$", failed=r"\.{3}Failed$", partial=True),
    # JavaScript and TypeScript
    Runner("jest,react-scripts test", "tests", passed=r"^Tests: +(\d+ (skipped|todo), )*\d+ passed, \d+ total",
           failed=rf"^(Tests|Test Suites): +{N} failed|^ ?FAIL +\S+\.[cm]?[jt]sx?\b|^Jest: .* threshold",
           blames=r"^ ?FAIL +(\S+\.[cm]?[jt]sx?)\b", unless="--listTests --clearCache --showConfig"),
    Runner("vitest", "tests", passed=r"^ *(Tests|Test Files) +\d+ passed",
           failed=rf"^ *(Tests|Test Files) +{N} failed|^ *Errors +{N} error|^ ?FAIL +\S+\.[cm]?[jt]sx?\b",
           blames=r"^ ?FAIL +(\S+\.[cm]?[jt]sx?)\b", unless="list bench"),
    Runner("mocha", "tests", passed=r"^ +\d+ passing \(", failed=rf"^ +{N} failing$", partial=True),
    Runner("bun test", "tests", passed=r"^ *0 fail$", failed=rf"^ *{N} (fail|errors?)$|^\(fail\) "),
    Runner("node,tsx", "tests", needs="--test", passed=r"^[#ℹ] fail 0$", failed=rf"^[#ℹ] fail {N}$"),
    Runner("deno test", "tests", passed=r"^ok \| \d+ passed", failed=r"^FAILED \| \d+ passed"),
    Runner("playwright test", "tests", passed=r"^ +\d+ passed \([\d.]+m?[smh]\)", failed=rf"^ +{N} failed$",
           partial=True),
    Runner("cypress run", "tests", passed=r"All specs passed!", failed=rf"✖ +{N} of \d+ failed"),
    Runner("ava,tap,jasmine,karma start,ng test,wdio run,uvu", "tests"),
    Runner("tsc,vue-tsc,tsgo", "types", failed=r"\berror TS\d+: ", blames=r"^(\S+?\.[cm]?tsx?)[(:]\d+.*error TS",
           unless="--showConfig -v --clean", silent=True),
    Runner("svelte-check", "types", passed=r"^svelte-check found 0 errors", failed=rf"^svelte-check found {N} error"),
    Runner("deno check,astro check,flow check,nuxi typecheck", "types"),
    Runner("eslint,next lint,ng lint,stylelint,xo", "lint",
           passed=r"^✖ \d+ problems? \(0 errors|No ESLint warnings or errors",
           failed=rf"^✖ \d+ problems? \({N} errors?|^ESLint found too many warnings|^Oops! Something went wrong",
           unless="--print-config", silent=True),
    Runner("biome check,biome lint,biome ci", "lint", passed=r"^Checked \d+ files? in ",
           failed=rf"^Found {N} errors?\.$|Some errors were emitted", partial=True),
    Runner("oxlint", "lint", passed=r"^Found \d+ warnings? and 0 errors", failed=rf"^Found \d+ warnings? and {N} err"),
    Runner("prettier", "lint", needs="--check -c -l --list-different", passed=r"^All matched files use Prettier",
           failed=r"^\[warn\] Code style issues"),
    Runner("deno fmt,oxfmt", "lint", needs="--check"),
    Runner("deno lint,knip,publint,dprint check", "lint"),
    # Go
    Runner("go test,gotestsum,ginkgo", "tests", passed=r"^ok +\t?\S+\s+(\(cached\)|[\d.]+s)|^DONE \d+ tests in",
           failed=r"^ *--- FAIL: |^FAIL(\s+\S+\s+(\[\w+ failed\]|[\d.]+s)|$)|^panic: test timed out",
           blames=r"^FAIL[ \t]+(\S+)[ \t]", unless="-c -list", partial=True),
    Runner("go vet,staticcheck", "lint", failed=_GO_ERROR, silent=True),
    Runner("golangci-lint run", "lint", passed=r"^0 issues\.", failed=rf"^{N} issues?:|^\S+\.go:\d+:\d+: .* \(\w+\)$",
           silent=True),
    Runner("gofmt,gofumpt,goimports", "lint", needs="-l -d", unless="-w", failed=r"^(diff .*)?\S+\.go$", silent=True,
           always_exits_zero=True),
    Runner("govulncheck,revive", "lint"),
    # Rust
    Runner("cargo test,cargo t,cross test,cargo miri test,cargo llvm-cov,cargo tarpaulin,cargo insta test", "tests",
           passed=r"^test result: ok\.", failed=rf"^test result: FAILED|^test \S+ \.\.\. FAILED|{_RUSTC}",
           unless="--no-run", partial=True),
    Runner("cargo nextest run", "tests", passed=r"Summary \[.*\] +\d+ tests? run: \d+ passed(?!.*(failed|timed out))",
           failed=rf"Summary \[.*\] .* {N} (failed|timed out)|{_RUSTC}"),
    Runner("cargo clippy", "lint", passed=r"^ +Finished .*target\(s\) in", failed=_RUSTC),
    Runner("cargo check", "types", passed=r"^ +Finished .*target\(s\) in", failed=_RUSTC),
    Runner("cargo fmt,rustfmt", "lint", needs="--check", failed=r"^Diff in \S+", silent=True),
    Runner("cargo deny check,cargo audit,cargo machete", "lint"),
    # JVM. Maven and Gradle are task runners, below.
    Runner("sbt test,sbt testOnly,lein test,mill test", "tests", passed=r"All tests passed\.|^0 failures, 0 errors",
           failed=r"\*\*\* \d+ TESTS? FAILED|^\[error\] Failed", partial=True),
    Runner("ktlint,detekt,checkstyle", "lint", unless="-F --format"),
    # .NET, which answers in its user's language
    Runner("dotnet test,dotnet vstest", "tests",
           passed=r"^\w[\w ]*! +[-–] [\w ]+ ?: +0, [\w ]+ ?: +[1-9]|^Test summary: total: \d+, failed: 0,"
                  r"|^Test Run Successful",
           failed=rf"^\w[\w ]*! +[-–] [\w ]+ ?: +{N},|^Test summary: total: \d+, failed: {N}|^Test Run Failed"
                  r"|: error (CS|MSB|NU)\d+|\[FAIL\]$", unless="--list-tests", partial=True),
    Runner("dotnet format", "lint", needs="--verify-no-changes"),
    # Ruby
    Runner("rspec", "tests", passed=rf"^{N} examples?, 0 failures(?!.*error)",
           failed=rf"^\d+ examples?, ({N} failures?|.*errors? occurred)", blames=r"^rspec (\S+\.rb)"),
    Runner("rails test,rails t,rails test:system,rails test:all", "tests",
           passed=rf"^{N} runs, \d+ assertions, 0 failures, 0 errors",
           failed=rf"^\d+ runs, \d+ assertions, ({N} failures|\d+ failures, {N} errors)"),
    Runner("cucumber", "tests"),
    Runner("rubocop,standardrb", "lint", passed=r"inspected, no offenses detected",
           failed=rf"inspected, {N} offenses? detected(?!.* corrected)"),
    Runner("brakeman", "lint"),
    Runner("srb tc,steep check", "types"),
    # PHP
    Runner("phpunit,paratest", "tests", passed=r"^OK \(\d+ tests?, |^OK, but ", failed=r"^(FAILURES|ERRORS)!$"),
    Runner("pest,artisan test", "tests", passed=r"^ +Tests: +(\d+ skipped, )?\d+ passed",
           failed=rf"^ +Tests: +{N} failed"),
    Runner("phpstan,psalm", "types", passed=r"^ *(\[OK\] No errors|No errors found!)",
           failed=rf"^ *(\[ERROR\] Found {N} error|{N} errors? found)"),
    Runner("phpcs", "lint", failed=rf"^FOUND {N} ERROR", silent=True),
    Runner("pint,php-cs-fixer fix", "lint", needs="--test --dry-run"),
    # Elixir and Erlang
    Runner("mix test", "tests", passed=r"^(\d+ \w+, )*\d+ (doc)?tests?, 0 failures(?!.*invalid)",
           failed=rf"^(\d+ \w+, )*\d+ (doc)?tests?, {N} failures?|^== Compilation error|^\*\* \((Mix|CompileError)\)",
           partial=True),
    Runner("mix credo", "lint", passed=r"mods/funs, found no issues", failed=rf"mods/funs, found {N} "),
    Runner("mix format", "lint", needs="--check-formatted", failed=r"mix format failed", silent=True),
    Runner("mix dialyzer", "types", passed=r"^done \(passed successfully\)", failed=r"^done \(warnings were emitted"),
    Runner("mix precommit,mix check,mix ci", "gate"),
    Runner("rebar3 eunit,rebar3 ct,gleam test", "tests"),
    # Swift
    Runner("swift test", "tests", passed=rf"Executed {N} tests?, with 0 failures|Test run with {N} tests? .*passed",
           failed=rf"Executed \d+ tests?, with .*\b{N} failures?|Test run with .*failed|\.swift:\d+:\d+: error: ",
           partial=True),
    Runner("xcodebuild", "tests", needs="test test-without-building", passed=r"^\*\* TEST (EXECUTE )?SUCCEEDED",
           failed=r"^\*\* TEST (EXECUTE )?FAILED"),
    Runner("swiftlint", "lint", passed=r"^Done linting! Found \d+ violations?, 0 serious",
           failed=rf"^Done linting! Found \d+ violations?, {N} serious"),
    Runner("swiftformat", "lint", needs="--lint"),
    # C and C++
    Runner("ctest", "tests", passed=r"^100% tests passed", failed=rf"tests passed, {N} tests? failed", unless="-N"),
    Runner("meson test", "tests", passed=r"^Fail: +0 *$", failed=rf"^(Fail|Timeout): +{N}", partial=True),
    Runner("bazel test,bazelisk test", "tests", passed=r"^Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.",
           failed=r"^Executed \d+ out of \d+ tests?: .*(fail|skipped)"),
    Runner("clang-tidy,run-clang-tidy,cppcheck,cpplint", "lint"),
    Runner("clang-format", "lint", needs="--dry-run -n"),
    # Shell, documents and other languages
    Runner("bats", "tests", passed=r"^\d+ tests?, 0 failures", failed=r"^not ok \d+ (?!.*# TODO)"),
    Runner("shellspec,busted,prove,zig test,zig build test,cabal test,stack test,dune test,dune runtest", "tests"),
    Runner("dart test,flutter test", "tests", passed=r"All tests passed!$", failed=r"Some tests failed\.$"),
    Runner("dart analyze,flutter analyze", "lint", passed=r"^No issues found!"),
    Runner("shellcheck", "lint", failed=r"^In \S+ line \d+:$", silent=True),
    Runner("bash,sh,zsh", "lint", needs="-n", failed=r": line \d+: syntax error", silent=True),
    Runner("shfmt", "lint", needs="-d --diff"),
    Runner("markdownlint,markdownlint-cli2", "lint", passed=r"^Summary: 0 error", failed=rf"^Summary: {N} error",
           silent=True),
    Runner("actionlint,yamllint,hadolint,tflint,luacheck,selene,vale,typos,zizmor,ansible-lint,buf lint,helm lint"
           ",sqlfluff lint,terraform validate,tofu validate", "lint"),
    Runner("stylua,terraform fmt,taplo fmt", "lint", needs="--check -check"),
    Runner("hk check,lefthook run,trunk check,nix flake check", "gate"),
)

# What task runners print when a task fails, and the few that say when all went well.
TASK_RUNNERS = {
    "npm": Runner("npm,pnpm,yarn,bun,turbo,nx,lerna", "other",
                  failed=r"ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+_FIRST_FAIL|^npm (ERR!|error) (Lifecycle|Test failed|code)"
                         r"|^error Command failed with exit code|^error: script \S+ exited with code|ERROR +run failed",
                  passed=r"^Done in [\d.]+s\.$|^ *Tasks: +(\d+) successful, \1 total|Successfully ran target"),
    "make": Runner("make,gmake,ninja", "other", failed=r"^g?make(\[\d+\])?: \*\*\* |^ninja: build stopped"),
    "just": Runner("just", "other", failed=r"^error: Recipe \S+ failed"),
    "mise": Runner("mise", "other", failed=r"ERROR task failed|^mise ERROR"),
    "task": Runner("task,go-task", "other", failed=r"^task: Failed to run task"),
    "rake": Runner("rake", "other", failed=r"^rake aborted!"),
    "composer": Runner("composer", "other", failed=r"^Script .* returned with error code"),
    "gradle": Runner("gradle,gradlew", "other", passed=r"^BUILD SUCCESSFUL", failed=r"^BUILD FAILED|^FAILURE: Build"),
    "mvn": Runner("mvn,mvnw", "other", passed=r"^\[INFO\] BUILD SUCCESS$",
                  failed=r"BUILD FAILURE$|^\[ERROR\] (Tests run:|Failed to execute goal)"),
    "other": Runner("deno,poe,invoke,hatch,pixi,mage", "other"),
}
# fmt: on
