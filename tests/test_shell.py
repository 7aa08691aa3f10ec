"""What a command line does, and what its output says."""

import re

import pytest

from slated.shell.outcome import judge
from slated.shell.runners import RUNNERS, TASK_RUNNERS
from slated.shell.script import parse


def kinds(command):
    return [run.named_kind for run in parse(command).runs if run.named_kind]


def results(command, code, output=""):
    script = parse(command)
    verdicts = judge(script, code, output).verdicts
    return " ".join(verdicts[run.link].result for run in script.runs if run.named_kind)


def test_every_pattern_in_the_table_compiles():
    for runner in (*RUNNERS, *TASK_RUNNERS.values()):
        assert re.compile(runner.passed)
        assert re.compile(runner.failed)
        assert re.compile(runner.blames).groups == bool(runner.blames)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("env -u X A=1 timeout -k 5 60 nice -n 3 uv run --with pytest-cov python3.12 -m pytest", "tests"),
        ("volta run --node 22 npm test", "tests"),
        ("fnm exec --using=24 -- corepack pnpm node --run check", "gate"),
        ("nvm exec 20 npm test", "tests"),
        ("bun -e 'console.log(test.length)'", ""),
        ("doppler run --project shop --config ci -- bun test cart.test.ts", "tests"),
        ("aws-vault exec staging -- infisical run --env dev -- npm test -- --silent", "tests"),
        ("pnpm --filter web exec tsc --noEmit", "types"),
        ("yarn workspace api test", "tests"),
        ("pnpm vitest run", "tests"),
        ("node node_modules/.pnpm/mocha@11/node_modules/mocha/bin/mocha.js out/cart.js", "tests"),
        ("node ./node_modules/typescript/bin/tsc --noEmit", "types"),
        ("node node_modules/vite/bin/vite.js build", ""),
        ("docker compose -f ci.yml run --rm web bundle exec rspec", "tests"),
        ("python manage.py test shop", "tests"),
        ("php artisan test", "tests"),
        ("perl -Ilib t/cart.t", "tests"),
        ("Rscript -e 'plot(test)'", ""),
        ("valgrind --leak-check=full ./build/cart_tests", "tests"),
        ("./build/cart_tests --gtest_list_tests", ""),
        ("scripts/build_and_test.sh", "tests"),
        ("scripts/build_tests.sh", ""),
        ("php vendor/bin/phpunit", "tests"),
        ("cargo +nightly clippy --all-targets", "lint"),
        ("go run honnef.co/go/tools/cmd/staticcheck@latest ./...", "lint"),
        ("./mvnw -q clean verify", "gate"),
        ("./gradlew :app:testDebugUnitTest", "tests"),
        ("make -j8 -C server lint test", "gate"),
        ("xcodebuild -scheme App test", "tests"),
        ("ctest --test-dir build", "tests"),
        ("npx turbo run check-types", "types"),
        ("npm run format:check", "lint"),
        (".ci/run", "gate"),
        ("python scripts/check_prices.py", "other"),
        ("out=$(pytest -q 2>&1)", "tests"),
        ("bash <<'EOF'\ncd api\ngo test ./...\nEOF", "tests"),
        ("python3 - <<'EOF' 2>&1 | tail\nprint('mypy')\nEOF\npytest", "tests"),
        ("cat <<A >a; cat <<B >b; ruff check\npytest\nA\nmypy\nB", "lint"),
        ("pre-commit", "gate"),
        ("bundle exec rake", "tests"),
        ("cmake --build build -j 4 --target test", "tests"),
        ("cargo nextest r", "tests"),
        ("yarn workspaces foreach -A --exclude docs run test", "tests"),
        ("yarn workspaces run lint", "lint"),
        ("biome format .", "lint"),
        ("pnpm exec ultracite check --type-aware", "lint"),
        ("coverage report --fail-under=90", "other"),
        ("node --check a.js", "lint"),
        ("php -l a.php", "lint"),
        ("ruby -c a.rb", "lint"),
        ("sbt core/test", "tests"),
        ("sbt 'project api' 'testOnly *Cart*'", "tests"),
        ("sbt scalafmtCheckAll", "lint"),
        ("./mill core.test", "tests"),
        ("mise --cd crates/cart run test", "tests"),
        ("pwsh -NoProfile -Command 'Invoke-Pester -Path tests'", "tests"),
        ("pwsh -Command \"$spec='specs/spec.md'; Select-String -Path $spec x\"", ""),
        (".specify/scripts/bash/check-prerequisites.sh --json", ""),
        ("pre-commit install", ""),
        ("rake -T", ""),
        ("cmake --build build", ""),
        ("yarn workspaces list", ""),
        ("biome format --write .", ""),
        ("coverage report", ""),
        ("sbt core/Test/compile", ""),
        ("npm ci", ""),
        ("npm run build:test", ""),
        ("make test-data", ""),
        ("make -n test", ""),
        ("mvn verify -DskipTests", ""),
        ("cargo test --no-run", ""),
        ("pixi run py310-test -v", "tests"),
        ("pytest --collect-only", ""),
        *((command, "") for command in ("pixi run pytest --co", "pixi run ruff format a.py", "task --dry test")),
        *((command, "") for command in ("ctest --show-only", "bats -c test", "./build/cart_tests --list-tests")),
        ("command -v pytest", ""),
        ("bash deploy.sh -n", ""),
        ("node tool.js --test", ""),
        ("gofmt -l -w .", ""),
        ("prettier --write .", ""),
        ("run_tests() { pytest; }", ""),
        ("git commit -m \"$(cat <<'EOF'\nFix it\n\npytest\nEOF\n)\"", ""),
    ],
)
def test_what_is_a_check(command, expected):
    assert " ".join(kinds(command)) == expected


SUMMARIES = {  # what each prints on passing, and on failing
    "pytest -q": ("3 passed, 1 skipped in 0.1s", "1 failed, 2 passed in 0.1s"),
    "python -m unittest": ("Ran 2 tests in 0.1s\n\nOK (skipped=1)", "Ran 2 tests in 0.1s\n\nFAILED (errors=1)"),
    "ruff check --fix": ("Found 2 errors (2 fixed, 0 remaining).", "Found 2 errors (1 fixed, 1 remaining)."),
    "mypy .": ("Success: no issues found in 2 source files", "Found 1 error in 1 file (checked 2 source files)"),
    "Invoke-Pester": (
        "Tests Passed: 9, Failed: 0, NotRun: 0",
        "Tests Passed: 9, Failed: 0, NotRun: 0\nContainer failed: 1",
    ),
    "pyright": ("0 errors, 1 warning, 0 informations", "2 errors, 0 warnings, 0 informations"),
    "tox": ("  congratulations :) (3.1 seconds)", "  py311: FAIL code 1 (2.0 seconds)"),
    "jest": ("Tests:       3 passed, 3 total", "Test Suites: 1 failed, 1 total\nTests:       3 passed, 3 total"),
    "vitest run": ("      Tests  4 passed (4)", "      Tests  4 passed (4)\n     Errors  1 error"),
    "mocha": ("  4 passing (9ms)", "  3 passing (9ms)\n  1 failing"),
    "bun test": ("error: logged\n 4 pass\n 0 fail", " 4 pass\n 0 fail\n 1 error"),
    "node --test": ("# pass 2\n# fail 0", "# pass 1\n# fail 1"),
    "playwright test": ("  4 passed (3.1s)", "  1 failed\n  3 passed (3.1s)"),
    "tsc --noEmit": ("", "a.ts(1,1): error TS2304: Cannot find name 'x'."),
    "eslint .": ("✖ 2 problems (0 errors, 2 warnings)", "✖ 1 problem (1 error, 0 warnings)"),
    "biome check": ("Checked 9 files in 4ms. No fixes applied.", "Checked 9 files in 4ms.\nFound 1 error."),
    "go test ./...": ("ok  \tshop/a\t(cached)", "ok  \tshop/a\t0.1s\nFAIL\tshop/b [build failed]\nFAIL"),
    "golangci-lint run": ("0 issues.", "1 issues:\n* errcheck: 1"),
    "cargo test": ("test result: ok. 2 passed; 0 failed", "error: could not compile `shop` (lib test)"),
    "./gradlew test": ("BUILD SUCCESSFUL in 3s", "BUILD FAILED in 3s"),
    "mvn test": ("[INFO] BUILD SUCCESS", "[INFO] BUILD FAILURE"),
    "dotnet test": ("Aprovado!  – Com falha: 0, Aprovado: 9", "Failed!  - Failed:     1, Passed:     8"),
    "dotnet test Shop": (
        "Bestanden!   : Fehler:     0, erfolgreich:     7",
        "Fehler!      : Fehler:     1, erfolgreich: 6",
    ),
    "dotnet test Cart": ("成功!   -失敗:     0、合格:     4", "失败!  - 失败:     1，通过:     3"),
    "rspec": ("4 examples, 0 failures", "0 examples, 0 failures, 1 error occurred outside of examples"),
    "bin/rails test": ("2 runs, 3 assertions, 0 failures, 0 errors", "2 runs, 3 assertions, 0 failures, 1 errors"),
    "phpunit": ("OK (3 tests, 5 assertions)", "FAILURES!"),
    "mix test": ("1 doctest, 4 tests, 0 failures", "4 tests, 1 failure"),
    "swift test": ("Executed 3 tests, with 0 failures (0 unexpected)", "Executed 3 tests, with 1 failure"),
    "ctest": ("100% tests passed, 0 tests failed out of 3", "67% tests passed, 1 tests failed out of 3"),
    "build/cart_tests": ("[  PASSED  ] 2 tests.", "[  PASSED  ] 1 test.\n[  FAILED  ] 1 test, listed below:"),
    "./unit_tests": ("[doctest] Status: SUCCESS!", "[doctest] Status: FAILURE!"),
    "./tests": ("All tests passed (4 assertions in 2 test cases)", "test cases: 2 | 1 passed | 1 failed"),
    "java -cp out org.junit.runner.JUnitCore CartTest": ("OK (2 tests)", "FAILURES!!!\nTests run: 2,  Failures: 1"),
    "ant test": (
        "    [junit] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n\nBUILD SUCCESSFUL",
        "    [junit] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n\nBUILD SUCCESSFUL",
    ),
    "Rscript -e 'devtools::test()'": ("[ FAIL 0 | WARN 0 | SKIP 0 | PASS 2 ]", "[ FAIL 1 | WARN 0 | SKIP 0 | PASS 1 ]"),
    "shellcheck a.sh": ("", "In a.sh line 3:"),
    "make test": ("3 passed in 0.1s", "3 passed in 0.1s\nmake: *** [Makefile:2: test] Error 1"),
    "mise run test": ("[test] ok  \tshop\t0.1s", "[test] \x1b[31m--- FAIL: TestSum (0.00s)\x1b[0m\r"),
    "bun run test": ("error: logged\n 4 pass\n 0 fail", 'error: script "test" exited with code 1'),
}


def test_pester_fails_with_an_exit_code_of_zero():
    assert results("pwsh -c Invoke-Pester", 0, "Tests Passed: 19, Failed: 1, Skipped: 0") == "failed"


def test_a_pass_is_quoted_from_a_suite_that_had_tests():
    output = "test result: ok. 13 passed; 0 failed\n\ntest result: ok. 0 passed; 0 failed\n"
    assert "13 passed" in judge(parse("cargo test | cat"), 0, output).verdicts[0].basis


@pytest.mark.parametrize("command", SUMMARIES)
def test_summary_behind_a_pipe(command):
    passed, failed = SUMMARIES[command]
    assert results(f"{command} 2>&1 | tail -20", 0, passed) == "passed"
    assert results(f"{command} 2>&1 | tail -20", 0, failed) == "failed"
    assert results(f"{command} 2>&1 | tail -20", 0, "something else") == "unknown"


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        # Who owns the exit code.
        ("cd api && pytest 2>&1 | tail -3", 0, "", "unknown"),
        ("ruff check && pytest 2>&1 | tail -3", 0, "", "passed unknown"),
        ("set -o pipefail; pytest | tee log", 1, "", "failed"),
        ("set -e\nruff check\npytest\necho done", 0, "", "passed passed"),
        ("set -e\npytest && echo fine\necho done", 0, "", "unknown"),
        ("pytest || exit 1; echo done", 0, "", "passed"),
        ("pytest || exit 0", 0, "", "unknown"),
        ("[ -d tests ] || exit 0; pytest", 0, "", "unknown"),
        ("true || pytest", 0, "", "unknown"),
        ("! pytest", 0, "", "unknown"),
        ("pytest &", 0, "", "unknown"),
        ("(pytest; echo over) && echo fine", 0, "over\nfine", "unknown"),
        ("(cd a && pytest) | cat", 0, "", "unknown"),
        ("bash -c 'pytest' | cat", 0, "", "unknown"),
        ("bash -c 'pytest || exit 1' ; true", 0, "", "unknown"),
        ("for p in a b; do pytest $p; done", 0, "", "unknown"),
        ("if pytest; then echo yes; fi", 0, "", "unknown"),
        ("pytest; rc=$?; rm -f x; exit $rc", 1, "", "failed"),
        # What the command says about itself.
        ('npm test >log 2>&1; echo "exit=$?"', 0, "exit=1", "failed"),
        ('npm test | tail -1; echo "exit=$?"', 0, "exit=0", "unknown"),
        ('npm test | tail -1; echo "exit ${PIPESTATUS[0]}"', 0, "exit 0", "passed"),
        ("tsc >/dev/null && echo CLEAN || echo DIRTY", 0, "CLEAN", "passed"),
        ("tsc >/dev/null | cat && echo CLEAN; true", 0, "CLEAN", "unknown"),
        # Blame.
        ("cd nowhere && pytest", 1, "bash: line 1: cd: nowhere: No such file or directory", "skipped"),
        ("cd api && pytest >/dev/null", 1, "", "failed"),
        ("ruff check && pytest", 1, "Found 1 error.", "failed skipped"),
        ("pytest && git push", 1, "2 passed in 1s\nerror: failed to push some refs to 'x'", "passed"),
        ("ruff check --silent && pytest >/dev/null", 1, "", "unknown unknown"),
        ("pytest | tail", 0, "bash: pytest: command not found", "skipped"),
        ("timeout 5 pytest", 124, "1 passed in 1s", "unknown"),
        ("gofmt -l .", 0, "cart.go", "failed"),
        # A pass that may not be the whole story.
        ("go test ./... | head -2", 0, "ok  \ta\t0.1s\nok  \tb\t0.1s", "unknown"),
        ("go test ./... | head -9", 0, "ok  \ta\t0.1s\nok  \tb\t0.1s", "passed"),
        ("go test ./... | grep ^ok", 0, "ok  \ta\t0.1s", "unknown"),
        ("go test ./... | grep -E 'ok|FAIL'", 0, "ok  \ta\t0.1s", "passed"),
        ("pytest a | tail -1; pytest b | tail -1", 0, "1 passed in 1s\nKilled", "unknown unknown"),
        ("./check.sh | tail", 0, "3 passed in 1s\nschema: error in orders.sql", "unknown"),
        ("make test | tail", 0, "All checks passed!", "unknown"),
        ("tsc 2>/dev/null | head", 0, "", "unknown"),
        ("tsc | grep cart.ts; true", 0, "", "unknown"),
        ("pytest >/dev/null; cat old.log", 0, "3 passed in 1s", "unknown"),
        ("pytest >new.log; tail new.log", 0, "3 passed in 1s", "passed"),
    ],
)
def test_result(command, code, output, expected):
    assert results(command, code, output) == expected


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("cd src && sed -i '' -e s/a/b/ a.py b.py", ["src/a.py", "src/b.py"]),
        ("perl -0pi -e 's/a/b/' a.py", ["a.py"]),
        ('f=a.py; echo x >> "$f"', ["a.py"]),
        ("echo x > $UNKNOWN", []),
        ("pytest | sed s/a/b/ > out.txt", []),
        ("pytest | tee out.txt", []),
        ("jq . a.json > b.json && mv b.json a.json", ["b.json", "b.json", "a.json"]),
        ("cp a.py b.py lib/", ["lib/a.py", "lib/b.py"]),
        ("git rm --cached a.py", []),
        ("git -C web rm a.py", ["web/a.py"]),
        ("cd web && git -c core.quotepath=off -C lib mv a.py b.py", ["web/lib/a.py", "web/lib/b.py"]),
        ("cp --target-directory out a.py", ["out/a.py"]),
        ("git apply <<'E'\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\nE", ["a.py"]),
        ("node -e \"require('fs').writeFileSync('a.json', '{}')\"", ["a.json"]),
        ("docker exec web rm a.py", []),
    ],
)
def test_edits(command, paths):
    assert [change.path for _, change in parse(command).changes] == paths


@pytest.mark.parametrize("tool", ["git -C {} commit -m a", "make -C {} test"])
@pytest.mark.parametrize(
    ("start", "move", "folder"),
    [("web", "lib", "web/lib"), ("web", "~/a", "~/a"), ("$A", "/a", "/a"), ("web", "$A", None)],
)
def test_an_option_changes_folder_as_cd_does(tool, start, move, folder):
    script = parse(f"cd {start} && {tool.format(move)}")
    assert (script.git or script.runs)[0].folder == folder


@pytest.mark.parametrize(
    ("command", "waits"),
    [
        ("sleep 45 && echo done", True),
        ("while pgrep -f pytest; do sleep 1; done", True),
        ("sleep 20 && gh pr checks", False),
        ("until pytest; do sleep 1; done", False),
        ("npm run dev &\nuntil curl localhost; do sleep 1; done", False),
    ],
)
def test_waits(command, waits):
    assert bool(parse(command).waiting_on) == waits


def test_words_after_a_redirect_stay_with_their_command():
    (push,) = parse("git push 2>&1 origin main").git
    assert push.subject == "main"


def test_high_code_point_after_a_brace_does_not_crash_the_parser():
    for point in range(0x10000, 0x110000, 0x1111):
        assert parse(f"echo {{{chr(point)}}}; cat größe-{chr(point)}.txt").reads == (f"größe-{chr(point)}.txt",)


@pytest.mark.parametrize("rest", ["pytest -q && echo ok", "pytest -q 2>&1 | tail", "cd app\npytest > out"])
@pytest.mark.parametrize("pipeline", ["cat a | grep b | head -1", "a | b | c # é", "a | b | c \\\n  -x\n"])
def test_line_after_a_pipeline_of_three_is_a_command_of_its_own(pipeline, rest):
    assert kinds(f"{pipeline}\n{rest}\n" * 3) == ["tests"] * 3


def test_timed_subshell_is_looked_into():
    assert results("time (cd app && pytest)", 0) == "passed"


def test_script_that_the_command_line_saved_is_read_when_it_runs():
    save = "cat > /tmp/fix.py <<'E'\nopen('cart.py', 'w').write('')\nE\n"
    for then, paths in (("python3 /tmp/fix.py", ["cart.py"]), ("python3 other.py", [])):
        assert [change.path for _, change in parse(save + then).changes] == ["/tmp/fix.py", *paths]


@pytest.mark.parametrize(
    ("line", "result"),
    [("Execução de Teste Bem-sucedida.", "passed"), ("测试运行成功。", "passed"), ("Fehler beim Testlauf.", "failed")],
)
def test_verbose_dotnet_run_is_read_in_its_users_language(line, result):
    assert results("dotnet test -v n 2>&1 | tail", 0, f"{line}\nTotal: 5\n") == result


def test_linter_that_is_tried_on_standard_input_checks_nothing():
    assert kinds("echo x | npx eslint --stdin") == []


def test_watching_ci_is_a_wait():
    commands = ("gh pr checks 4 --watch | tail", "gh run watch 7", "gh pr checks 4", "git push && gh run watch")
    assert [parse(one).waiting_on for one in commands] == ["watching CI", "watching CI", None, None]


def test_lone_dash_before_a_redirect_is_kept():
    assert parse("git checkout - 2>/dev/null").links[0].words == ("git", "checkout", "-")


@pytest.mark.parametrize("command", ["rm src/$dir/$name.py", "echo 1 > $dir/of_$name.py"])
def test_path_with_two_variables_names_no_file(command):
    assert parse(command).changes == ()
    assert "name.py" not in [word for link in parse(f"{command}; make").links for word in link.words]
