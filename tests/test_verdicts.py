"""A pass has to account for everything that shows."""

import re

import pytest

from slated.base.patterns import matches
from slated.shell.outcome import judge
from slated.shell.runners import RUNNERS, TASK_RUNNERS
from slated.shell.script import parse
from slated.shell.summaries import clean
from tests.verdicts import RECORDINGS, recorded, score

JEST = "Test Suites: 1 passed, 1 total\nTests:       2 passed, 2 total\n"
NODE = "# pass 2\n# fail 0\n# cancelled 0\n"
CARGO = "test result: ok. 2 passed; 0 failed\n"
CARGO_NONE = "test result: ok. 0 passed; 0 failed; 2 ignored\n"
CTEST = "100% tests passed, 0 tests failed out of 2\n"
MOCHA = "\n  2 passing (9ms)\n\n"


def results(command, code, output):
    script = parse(command)
    verdicts = judge(script, code, output).verdicts
    checks = [verdicts[run.link] for run in script.runs if run.named_kind]
    return " ".join("empty" if check.ran_nothing else check.result for check in checks)


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.name)
def test_recorded_runs(path):
    count, misses = score(path)
    assert [miss for miss in misses if ", false " in miss] == []
    assert count["read"] >= 0.92 * count["visible"], misses


def test_the_shortcut_in_searching_loses_no_match():
    fields = ("passed", "failed", "failing", "likely", "doubts", "empty", "blames")
    patterns = {getattr(runner, field) for runner in (*RUNNERS, *TASK_RUNNERS.values()) for field in fields} - {""}
    lines = {clean(run["output"])[-300:] for path in RECORDINGS for run in recorded(path)}
    text = "\n".join(sorted(lines))
    for pattern in patterns:
        starts = {match.start() for match in re.finditer(pattern, text, re.M)}
        assert starts <= {match.start() for match in matches(pattern, text)}, pattern


@pytest.mark.parametrize("pattern", [r"^ok (\d)", r"^ok.*\nok", r"^(?P<word>\w+) \d\n(?P=word)", r"^$"])
@pytest.mark.parametrize("repeats", [1, 100])
def test_the_shortcut_in_searching_adds_no_match(pattern, repeats):
    text = "ok 1\nok 2\nok 3\nnot ok 4\n\n" * repeats
    expected = [(match.span(), match.groups()) for match in re.finditer(pattern, text, re.M)]
    assert [(match.span(), match.groups()) for match in matches(pattern, text)] == expected


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        # Words that a rare runner shares with any program.
        ("make test 2>&1 | tail", 0, "Status: 500 ERROR\n3 passed in 1s\n", "passed"),
        ("make check 2>&1 | tail", 0, "probing /health\nStatus: OK\n", "unknown"),
        # Trouble in words that no table has.
        ("rspec | tail", 0, "2 examples, 0 failures\nleakcheck: could not close 3 handles\n", "unknown"),
        ("rspec | tail", 0, "2 examples, 0 failures\nWrote coverage/errors.html\n", "passed"),
        ("pytest | tail; git log -1", 0, "2 passed in 1s\nFix the error page\n", "passed"),
        ("mocha | tail", 0, f"{MOCHA}Error: lost\n\nNode.js v20.1.0\n", "failed"),
        # A failing status.
        (
            "cargo clippy && cargo test",
            101,
            "    Finished `dev` profile target(s) in 1s\ntest result: FAILED. 7 passed; 4 failed\n"
            "error: test failed, to rerun pass `--lib`\n",
            "passed failed",
        ),
        ("set -o pipefail; jest | grep passed", 1, JEST, "failed"),
        ("set -o pipefail; jest | grep nothing", 1, "", "unknown"),
        ("set -o pipefail; jest | head -1", 141, "PASS a.test.js\n", "unknown"),
        ("jest || echo broke", 0, f"{JEST}broke\n", "failed"),
        ("knip || echo broke", 0, "some note\n", "passed"),
        ("jest || echo broke", 0, "no newline, then broke\n", "unknown"),
        ("jest || echo broke", 0, "bash: jest: command not found\nbroke\n", "skipped"),
        ('timeout 9 jest; echo "exit $?"', 0, f"{JEST}exit 124\n", "unknown"),
        ('jest; echo "exit $?"', 0, f"{JEST}unendedexit 1\n", "unknown"),
        ("timeout -s INT 9 pytest | tail -1", 0, "2 passed in 9s\n", "unknown"),
        ("timeout 9 pytest | tail -1", 0, "2 passed in 1s\n", "passed"),
        # Warnings.
        ("eslint --max-warnings 1 . | cat", 0, "✖ 2 problems (0 errors, 2 warnings)\n", "failed"),
        ("eslint --max-warnings 2 . | cat", 0, "✖ 2 problems (0 errors, 2 warnings)\n", "passed"),
        ("pyright --warnings | cat", 0, "0 errors, 1 warning, 0 informations\n", "failed"),
        ("flake8 --exit-zero | cat", 0, "a.py:1:1: F401 unused\n", "unknown"),
        # What a filter may have hidden.
        ("jest | grep Tests:", 0, "Tests:       2 passed, 2 total\n", "unknown"),
        ("jest | grep -E 'Tests:|FAIL'", 0, "Tests:       2 passed, 2 total\n", "passed"),
        ("vitest | grep -E 'passed|failed'", 0, " Test Files  1 passed (1)\n", "unknown"),
        ("vitest | grep -E 'passed|failed|Error'", 0, " Test Files  1 passed (1)\n", "passed"),
        ("pytest --cov | tail -1", 0, "2 passed in 1s\n", "unknown"),
        ("pytest --cov | tail -2", 0, "TOTAL  9  0  100%\n2 passed in 1s\n", "passed"),
        ("playwright test | tail -1", 0, "  2 passed (1.0s)\n", "unknown"),
        ("make ci | grep -E 'passed|failed'", 0, "2 passed in 1s\n", "unknown"),
        ("eslint . | tail -1", 0, "", "unknown"),
        ("eslint . | tail -5", 0, "", "passed"),
        # Loops and workspaces.
        ("for d in a b; do mocha $d | tail -3; done", 0, MOCHA, "unknown"),
        ("for d in a b; do mocha $d | tail -3; done", 0, MOCHA * 2, "passed"),
        ("for n in $(seq 3); do pytest | tail -1; done", 0, "2 passed in 1s\n" * 2, "unknown"),
        ("for d in */; do pytest $d | tail -1; done", 0, "2 passed in 1s\n" * 2, "passed"),
        ("for d in */; do pytest $d | tail -1; done", 0, "odd\n2 passed in 1s\n", "unknown"),
        ("npm test --workspaces | tail -3", 0, NODE, "unknown"),
        ("npm test --workspaces | tail -30", 0, f"> a@1 test\n> node --test\n{NODE * 2}", "passed"),
        ("npm test --workspaces | tail -8", 0, MOCHA.strip("\n"), "unknown"),
        # Each link has the output between the lines that the command echoes.
        ("tsc | cat; echo ---; pytest | cat", 0, "---\n2 passed in 1s\n", "passed passed"),
        ("pytest a | cat; echo ---; pytest b | cat", 0, "1 failed in 1s\n---\n2 passed in 1s\n", "failed passed"),
        ("npm run lint | cat", 0, "\n> shop@1.0.0 lint\n> eslint .\n\n", "passed"),
        ("npm run lint | cat", 0, "\n> shop@1.0.0 lint\n> eslint . && ./other\n\n", "unknown"),
        ("pnpm --filter web lint | tail", 0, "\n> web@1.0.0 lint\n> eslint .\n\n", "passed"),
        ("pnpm -r lint | tail", 0, "\n> web@1.0.0 lint\n> eslint .\n\n", "unknown"),
        ("textlint a.md | tail", 0, "a.md\n  1:1  error  Too long\n\n✖ 1 problem (1 error, 0 warnings)\n", "failed"),
        ("vale a.md | tail", 0, "✖ 0 errors, 3 warnings and 0 suggestions in 1 file.\n", "passed"),
        ("vale a.md | tail", 0, "✔ 0 errors, 0 warnings and 0 suggestions in 0 files.\n", "unknown"),
        ("go vet ./... | tail", 0, "# shop\nvet.exe: a.go:3:2: undefined: x\n", "failed"),
        # What the shell refused.
        ("python3 -m pytest", 1, "/usr/bin/python3: No module named pytest\n", "skipped"),
        ("python3 -m pytest", 2, "E   ModuleNotFoundError: No module named 'cart'\n1 error in 1s\n", "failed"),
        ("ruff check src/**/*.pyi && pytest", 1, "(eval):1: no matches found: src/**/*.pyi\n", "skipped skipped"),
        ("ls *.log; pytest", 1, "zsh:1: no matches found: *.log\n1 failed in 1s\n", "failed"),
        ("pytest | | cat", 1, "(eval):1: parse error near `|'\n", "skipped"),
        ("pytest\nls (", 2, "1 failed in 1s\nbash: -c: line 2: syntax error near unexpected token `('\n", "failed"),
        # A passing test's log.
        ("pytest -s | cat", 0, "FAILED jobs.py, retrying\n2 passed in 1s\n", "passed"),
        ("cargo test | cat", 0, f"error: failed to load the sample\n{CARGO}", "passed"),
        ("npm test | cat", 0, f"a.ts(1,1): error TS2304: as expected\n{JEST}", "unknown"),
        # A task or a script that hides a failure from its exit code.
        ("./run_tests.sh", 0, "2 failed, 2 passed in 0.04s\nDone.", "failed"),
        ("make ci", 0, "2 failed, 2 passed in 0.04s\nAll checks passed!", "failed"),
        ("rtk test bun run test", 0, ' 7 pass\n 2 fail\nerror: script "test" exited with code 1', "failed"),
        ("make test", 0, "3 passed in 1s\n1 failed in 1s\nmake: [test] Error 1 (ignored)", "unknown"),
        ("ruff check --exit-zero", 0, "Found 1 error.", "unknown"),
        ("rtk test pytest", 0, "1 failed in 1s", "failed"),
        ("rtk lint bun run lint", 0, "Lint: 1 errors, 1 warnings", "unknown"),
        ("make test", 0, "1 failed in 1s\n1 passed in 1s", "unknown"),
        ("npm run lint", 0, "✖ 1 problem (1 error, 0 warnings)\nAll matched files use Prettier code style!", "unknown"),
        ("npm test", 0, f"a.ts(1,1): error TS2304: as expected\n{JEST}", "passed"),
        ("pytest -s", 0, "1 failed in 1s\n1 passed in 2s", "passed"),
        ("make test; cat old.log", 0, "1 passed in 1s", "passed"),
        ("make test && cat old.log", 0, "1 passed in 1s\n1 failed in 1s", "passed"),
        # Another run's failure, and a pass that is not the whole truth.
        ("pytest >> t.log; tail -5 t.log", 0, "2 failed in 1s\n4 passed in 1s", "unknown"),
        ("pytest >> t.log; tail -5 t.log", 0, "4 passed in 1s\n2 failed in 1s", "failed"),
        ("pytest a | cat; pytest b | cat", 0, "1 failed in 1s\n2 passed in 1s", "failed unknown"),
        ("pytest a | cat; pytest b | cat", 0, "2 passed in 1s\n1 failed in 1s", "unknown failed"),
        ("make | tail && ctest", 0, "make: *** [all] Error 2\n100% tests passed, 0 tests failed out of 1", "unknown"),
        ("make | tail && ctest", 0, "Built target t\n100% tests passed, 0 tests failed out of 1", "passed"),
        ("cargo test 2>/dev/null | tail", 0, f"{CARGO}\nrunning 1 test", "unknown"),
        ("node --test | grep -E 'tests|pass|fail'", 0, "# tests 3\n# pass 2\n# fail 0", "unknown"),
        ("node --test | grep -E 'tests|pass|fail'", 0, "# tests 3\n# pass 3\n# fail 0", "passed"),
        ("node --test | cat", 0, f"{NODE}✖ failing tests:\n✖ later (1ms) # TODO\n  Error: x", "unknown"),
        # Runs that never started.
        ("busted | cat", 0, "a.c:1:1: error: expected ';'\n", "failed"),
        ("vale . | cat", 0, "Error: no config file\n", "failed"),
        ("pytest --nope", 4, "ERROR: usage: pytest\npytest: error: unrecognized arguments: --nope\n", "skipped"),
        ("go test -nope | cat", 0, "flag provided but not defined: -nope\n", "skipped"),
        ("pytest", 4, "ERROR: usage: pytest\npytest: error: unrecognized arguments: --cov\n", "failed"),
        ("pytest -q", 1, "error: unrecognized arguments: -q\n1 failed in 1s\n", "failed"),
        # Passes in which no test ran.
        ("pytest", 0, "3 skipped in 1s\n", "empty"),
        ("pytest | cat", 0, "3 skipped in 1s\n", "empty"),
        ("pytest", 0, "1 passed, 3 skipped in 1s\n", "passed"),
        ("python -m unittest", 0, "Ran 2 tests in 1s\n\nOK (skipped=2)\n", "empty"),
        ("python -m unittest", 0, "Ran 21 tests in 1s\n\nOK (skipped=2)\n", "passed"),
        ("npm test", 0, "Test Suites: 1 skipped, 0 of 1 total\nTests:       2 skipped, 2 total\n", "empty"),
        ("vitest run", 0, " Test Files  1 skipped (1)\n      Tests  2 skipped (2)\n", "empty"),
        ("npm test -ws", 0, f"{NODE}# pass 0\n# fail 0\n# cancelled 0\n", "passed"),
        ("cargo test", 0, CARGO_NONE * 2, "empty"),
        ("cargo test", 0, CARGO + CARGO_NONE, "passed"),
        ("cargo test | tail -1", 0, CARGO_NONE, "passed"),  # the last target, such as doc tests, often has none
        ("go test -run X ./...", 0, "ok  \ta\t0.1s [no tests to run]\n?   \tb\t[no test files]\n", "empty"),
        ("go test -run X ./...", 0, "ok  \ta\t0.1s\nok  \tb\t0.1s [no tests to run]\n", "passed"),
        ("go test -v", 0, "=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \ta\t0.1s\n", "empty"),
        ("go test ./... | grep -v ^ok", 0, "?   \tb\t[no test files]\n", "unknown"),
        ("rspec", 0, "2 examples, 0 failures, 2 pending\n", "empty"),
        ("rspec --dry-run", 0, "2 examples, 0 failures\n", ""),
        ("ctest", 0, "No test configuration file found!\n", "empty"),
        ("pre-commit run", 0, "ruff....(no files to check)Skipped\n", "empty"),
        ("pre-commit run", 0, "ruff....(no files to check)Skipped\nblack....Passed\n", "passed"),
    ],
)
def test_result(command, code, output, expected):
    assert results(command, code, output) == expected


@pytest.mark.parametrize(
    ("command", "code", "output", "is_astray"),
    [
        (
            "go test crat | tail",
            0,
            "# crat\npackage crat is not in std (/go/src/crat)\nFAIL\tcrat [setup failed]",
            True,
        ),
        (
            "go test ./...",
            1,
            "# a\na/a.go:3:8: package crat is not in std (/go/src/crat)\nFAIL\ta [setup failed]",
            False,
        ),
        ("go test ./a ./b", 1, "stat /b: directory not found\nFAIL\t./b [setup failed]\n--- FAIL: TestA (0s)", False),
        ("cargo test --bin x | tail", 0, "error: no bin target named `x` in default-run packages", True),
        ("cargo test", 101, "error: could not find `Cargo.toml` in `/shop` or any parent directory", True),
        ("npm test", 254, "npm error code ENOENT\nnpm error enoent Could not read package.json: Error: ENOENT", True),
        ("pnpm -F web lint | tail", 0, " ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a", True),
        ("make test", 2, "make: *** No rule to make target 'a.c', needed by 'test'.  Stop.", False),
        (
            "golangci-lint run",
            5,
            'level=error msg="Running error: context loading failed: no go files to analyze"',
            True,
        ),
        ("go vet ./... && go test ./...", 1, "pattern ./...: directory prefix . does not contain main module", True),
        ("go test ./...", 1, 'go: warning: "./..." matched no packages\nno packages to test', True),
        ("make lint", 0, "no Go files in /shop/docs", False),
        ("ruff check nope", 1, "E902 No such file or directory (os error 2)\n--> nope:1:1\n\nFound 1 error.", True),
        ("flake8 a.py b.py", 1, "a.py:0:1: E902 FileNotFoundError: a.py\nb.py:1:1: F401 unused", False),
    ],
)
def test_a_run_in_the_wrong_place_found_nothing(command, code, output, is_astray):
    summary = judge(parse(command), code, output).verdicts[0].summary
    assert bool(summary and summary.found_nothing) == is_astray


@pytest.mark.parametrize("command", ["pnpm -F web lint", "pnpm -F web typecheck 2>&1 | tail", "pnpm -F web test"])
@pytest.mark.parametrize(
    "output", ['No projects matched the filters in "/shop"', 'None of the selected packages has a "lint" script']
)
def test_a_task_that_no_package_has_ran_nothing(command, output):
    assert judge(parse(command), 0, output).verdicts[0].ran_nothing


@pytest.mark.parametrize(
    ("refusal", "result"), [("zsh:2: parse error", "skipped"), ("bash: -c: line 2: syntax error", "unknown")]
)
def test_bash_runs_the_lines_before_one_that_it_cannot_parse(refusal, result):
    assert judge(parse("echo 1 > a.py\nls | | cat"), 2, refusal).verdicts[0].result == result


VITEST = " Test Files  1 passed (1)\n      Tests  1 passed (1)\n   Duration  92ms\n\n"
NPM_12 = "npm notice run shop@1.0.0 {}\nnpm notice run {}\n"
PNPM_LOST = 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL{} Command "vitest" not found\n'


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("pnpm lint | tail", 0, "too long\n[ELIFECYCLE] Command failed with exit code 1.\n", "failed"),
        ("pnpm -r lint | tail -2", 0, "[ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL] api@1 lint: `x`\nExit status 1\n", "failed"),
        ("pnpm exec vitest run", 1, "undefined\n[" + PNPM_LOST.format("]"), "skipped"),
        ("pnpm exec vitest run", 1, "Error: " + PNPM_LOST.format("\n\n  ×"), "skipped"),
        ("npm run typecheck 2>&1 | tail", 0, NPM_12.format("typecheck", "tsc --noEmit"), "passed"),
        ("npm run lint 2>&1 | tail", 0, NPM_12.format("lint", "node lint.js"), "unknown"),
        (
            "npm run lint 2>&1 | tail",
            0,
            NPM_12.format("lint", "eslint --max-warnings 0 .") + "✖ 1 problem (0 errors, 1 warning)\n",
            "failed",
        ),
        ("nx run-many -t test | tail -20", 0, " NX   2 tasks: 2 succeeded, 2 cached\n", "passed"),
        ("nx run-many -t test | tail -20", 0, " NX   2 tasks: 1 succeeded, 1 failed\n", "failed"),
        ("nx affected -t test", 0, " NX   0 tasks: 0 succeeded\n", "empty"),
        ("lerna run test | tail", 0, " Lerna (powered by Nx)   Running target test for 2 projects failed\n", "failed"),
        (
            "bun run --filter '*' test | tail -2",
            0,
            "api test: Exited with code 1\nweb test: Exited with code 0\n",
            "failed",
        ),
        ("yarn workspaces foreach -A run test | tail -5", 0, f"{VITEST}Done in 0s 694ms\n", "passed"),
        ("npm run verify 2>&1 | tail", 0, f"{NODE}# duration_ms 9\nbundle is 12 kB over the limit\n", "unknown"),
        ("npm run verify 2>&1 | tail", 0, f"{JEST}Snapshots:   0 total\nTime:  1 s\nRan all test suites.\n", "passed"),
        ("bun --cwd api -e 'loadTestSuite()'", 0, "", ""),
        ("yarn check 2>&1 | tail", 0, VITEST, "passed"),
        ("yarn check 2>&1 | tail", 0, f"{VITEST}✓ built in 1s\n", "passed"),
        ("yarn check 2>&1 | tail", 0, f"{VITEST}bundle is 20 kB over budget\n", "unknown"),
    ],
)
def test_words_of_package_managers_and_task_runners(command, code, output, expected):
    assert results(command, code, output) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("pytest", "Tests pass, but maximum allowed warnings exceeded: 1 > 0\n1 passed, 1 warning in 0.01s", "failed"),
        ("pytest --max-warnings=0", "1 passed, 1 warning in 0.01s", "failed"),
        ("pytest --max-warnings=1", "1 passed, 1 warning in 0.01s", "passed"),
        ("pytest -qq", "..s. [ 50%]\n.... [100%]\n", "passed"),
        ("pytest -qq", "..F. [ 50%]\n.... [100%]\n", "failed"),
        ("pytest -qq", ".... [100%]\nSegmentation fault\n", "failed"),
        ("basedpyright", "0 errors, 1 warning, 0 notes", "unknown"),
        ("pyright", "0 errors, 1 warning, 0 informations", "passed"),
        ("ty check", "a.py:4:8: error[unresolved-reference] Name `y` used when not defined", "failed"),
        ("deno lint", "Error linting: /shop/a.js\n    SyntaxError: Expression expected\nChecked 1 file", "failed"),
        ("bun test", "------|-----|-----|---\n\n 1 pass\n 0 fail\nRan 1 test across 1 file. [19.00ms]", "unknown"),
        ("svelte-check", "1798874289758 COMPLETED 81 FILES 0 ERRORS 1 WARNINGS 1 FILES_WITH_PROBLEMS", "passed"),
        ("svelte-check", "1798874289758 COMPLETED 81 FILES 1 ERRORS 0 WARNINGS 1 FILES_WITH_PROBLEMS", "failed"),
        ("svelte-check --fail-on-warnings", "1798874289758 COMPLETED 81 FILES 0 ERRORS 1 WARNINGS", "failed"),
        ("oxlint", "Failed to parse oxlint configuration file.", "failed"),
        ("cargo nextest run --no-tests=pass x", "     Summary [   0.000s] 0 tests run: 0 passed, 1 skipped", "empty"),
        ("phpunit", "OK, but there were issues!\nTests: 2, Assertions: 1, Risky: 1.", "unknown"),
        ("rspec", "     Failure/Error: raise 'boom'\n2 examples, 0 failures, 1 pending", "passed"),
        ("gotestsum --rerun-fails", "DONE 1 tests, 1 failure in 0.5s\nDONE 2 runs, 2 tests, 1 failure", "unknown"),
        ("gotestsum", "DONE 1 tests, 1 skipped in 0.1s", "empty"),
        ("meson test", "Ok:      0   \nFail:    0   \nSkipped: 2   ", "empty"),
        ("ctest", f"1/1 Test #1: a ...***Skipped   0.00 sec\n\n{CTEST}", "empty"),
        ("ctest", f"1/2 Test #1: a ...***Skipped   0.00 sec\n2/2 Test #2: b ...   Passed\n\n{CTEST}", "passed"),
        ("rubocop", "0 files inspected, no offenses detected", "empty"),
        ("hatch test", "=== 1 failed, 1 passed in 0.02s ===", "failed"),
        ("hatch test --all", "=== 1 passed in 0.02s ===", "unknown"),
        ("pdm run test", "1 failed, 1 passed in 0.02s", "failed"),
        ("pdm run pytest", "1 passed in 0.02s", "passed"),
        ("mix test", "Result: 944 passed, 4 excluded", "passed"),
        ("mix test", "Result: 15/24 passed\nFailed: 9 tests", "failed"),
        ("tofu test", "Failure! 0 passed, 1 failed.", "failed"),
        ("dart format --set-exit-if-changed .", "Formatted 1 file (1 changed) in 0.00 seconds.", "failed"),
    ],
)
def test_summary_that_is_not_the_whole_truth(command, output, expected):
    assert results(f"{command} 2>&1 | tail", 0, output) == expected


FINISHED = "    Finished `dev` profile [unoptimized] target(s) in 0.1s\n"
UNCOMPILED = "error[E0425]: cannot find value `x`\nerror: could not compile `shop` (lib) due to 1 previous error\n"
UNUSED = "a.go:5:6: func u is unused (unused)\n1 issues:\n* unused: 1\n"


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("cargo check && cargo clippy -- -D warnings", 101, FINISHED + UNCOMPILED, "passed failed"),
        ("cargo check && cargo clippy -- -D warnings", 101, UNCOMPILED, "failed skipped"),
        ("cargo test && cargo clippy -- -D warnings", 101, CARGO + UNCOMPILED, "passed failed"),
        ("cargo fmt --check && cargo clippy && cargo test", 101, FINISHED + UNCOMPILED, "passed passed failed"),
        ("cargo build && cargo clippy && cargo test", 101, FINISHED + UNCOMPILED, "failed skipped"),
        ("cargo clippy 2>&1 | tail; cargo test 2>&1 | tail", 0, UNCOMPILED + CARGO, "failed unknown"),
        ("cargo clippy 2>&1 | tail; cargo test 2>&1 | tail", 0, UNCOMPILED * 2, "failed failed"),
        ("go vet ./... && golangci-lint run", 1, UNUSED, "passed failed"),
        ("go vet ./... && golangci-lint run", 1, "a.go:5:6: unreachable code\n", "failed skipped"),
        ("ruff check . && ty check 2>&1 | tail -1", 0, "All checks passed!\nFound 1 diagnostic\n", "passed unknown"),
        ("ruff check . | tail; ty check | tail", 0, "All checks passed!\n" * 2, "passed passed"),
        (
            "npm run lint | tail -1; biome check | tail",
            0,
            "  at x (a.js:1:2)\nChecked 2 files in 7ms.\n",
            "unknown passed",
        ),
    ],
)
def test_words_that_two_tools_share(command, code, output, expected):
    assert results(command, code, output) == expected


def test_django_that_found_no_test_ran_nothing():
    assert results("python manage.py test", 0, "Ran 0 tests in 0.000s\n\nNO TESTS RAN\n") == "empty"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("bash check.sh 2>&1 | tail", "Ran 1 test in 0.001s\n\nOK\nERROR: ill-formed config file\n", "unknown"),
        ("lefthook run pre-commit 2>&1 | tail", f"{JEST}summary: (done in 1 seconds)\n🥊 version\n", "unknown"),
        ("ansible-lint | tail -1", "Passed: 0 failure(s), 0 warning(s) in 0 files processed\n", "unknown"),
        ("behave || true", "HOOK-ERROR in after_all: OSError\n1 scenario passed, 0 failed, 0 skipped\n", "unknown"),
        ("hadolint --no-fail Dockerfile | tail", "Dockerfile:1 DL3006 warning: Always tag the image\n", "unknown"),
        ("sqlfluff lint --nofail . || true", "== [cart.sql] FAIL\n", "unknown"),
        ("npx nx affected -t test 2>&1 | tail -3", "\n NX   No tasks were run\n\n", "empty"),
        ("npx lerna run test", "lerna success run No packages found with the lifecycle script 'test'\n", "empty"),
        ("zig test cart.zig", "0 passed; 1 skipped; 0 failed.\n", "empty"),
        ("tsc --noEmit cart.ts | head", "node_modules/zod/a.d.ts(1,8): error TS1259: Module\n", "unknown"),
        ("tsc --noEmit cart.ts | head", "cart.ts(1,8): error TS2322: Type\n", "failed"),
        ("tsc --noEmit cart.ts | head", "cart.ts(1,8): error TS2307: Cannot find module\n", "failed"),
        ("npx cucumber-js", "1 scenario (1 skipped)\n", "empty"),
    ],
)
def test_words_that_are_not_the_runs_result(command, output, expected):
    assert results(command, 0, output) == expected
