"""Which later pass clears a failure."""

import json

import pytest

from tests.support.claude import Claude
from tests.support.product import Has
from tests.support.project import on
from tests.support.review import still_open

pytestmark = on(Claude)
FAILED = "FAILED tests/test_a.py::test_one - assert 0 == 2\n1 failed, 2 passed in 0.02s"
JEST_FAILED = "FAIL src/Cart.test.js\nTests:       1 failed, 3 passed, 4 total\n"
ON_MAIN = "don't commit to branch....Failed\n- hook id: no-commit-to-branch\n- exit code: 1\n"
BUN_FAILED = "      at <anonymous> (/home/dev/shop/src/cart.test.ts:4:26)\n(fail) total\n\n 1 pass\n 1 fail\n"
CRATE_FAILED = "test result: FAILED. 0 passed; 1 failed\nerror: test failed, to rerun pass `-p cart --lib`"


@pytest.fixture(autouse=True)
def edited(s):
    s.prompt("Fix the total")
    s.edit()


@pytest.mark.parametrize(
    ("failed", "output", "not_this", "but_this"),
    [
        ("npm test -w cart", "  1 failing", "npm test -w tax", "npm test --workspace=packages/core"),
        ("npm test -w packages/cart", "  1 failing", "npm test -w ./packages/tax/", "npm test -w @shop/basket"),
        ("pnpm --filter @shop/cart test", "  1 failing", "pnpm --filter tax test", "pnpm -F 'cart...' test"),
        ("dotnet test Cart/Cart.csproj", "Test Run Failed.", "dotnet test Tax/Tax.csproj", "dotnet test Shop.sln"),
        ("bun test", BUN_FAILED, "bun test src/tax.test.ts", "bun test src/cart.test.ts"),
        ("bun test src/car", BUN_FAILED, "bun test src/tax", "bun test src/car"),
        ("jest", JEST_FAILED, "jest tax", "jest cart"),
        ("jest", JEST_FAILED, "jest --runInBand 'tax|fee'", "jest 'c.*t'"),
        ("npx vitest run", JEST_FAILED, "npx vitest run tax", "npx vitest run --pool forks"),
        ("cd web && npm test", JEST_FAILED, "npm test -- tax.test", "npm test -- --no-watchman cart.test"),
        ("jest", JEST_FAILED, "jest --testPathPatterns=tax", "jest -t total src/cart"),
        ("vitest run", JEST_FAILED, "vitest run src/tax.test.js:2", "vitest run src/Cart.test.js:2"),
        ("npm test --workspaces", JEST_FAILED, "jest lib/*.test.js", "jest web"),
        ("pytest", "FAILED tests/test_a.py::test_one", "pytest -q unit", "pytest --junit-xml out/report.xml"),
        ("python -m unittest test_cart", "", "python -m unittest test_tax", "python -m unittest discover"),
        ("mypy app/cart.py", "config.py:1: error: Wrong type", "mypy tools", "mypy app/"),
        ("mypy app", "app/tax.py:1: error: Wrong type", "mypy app/cart.py", "mypy app"),
        ("jest", JEST_FAILED, "jest --color tax.test.js", "jest --color"),
        ("cargo test --test test_cart", "", "cargo test --test test_tax", "cargo test"),
        ("pytest", FAILED, "nox -s lint mypy -db none", "nox -s lint tests"),
        ("pnpm --filter cart exec tsc", "", "pnpm --filter tax exec tsc", "pnpm -F cart tsc"),
        ("node --test mini-cart.test.js", "# fail 1", "node --test cart.test.js", "node --test"),
        ("mocha test/cart-view.spec.js", "  1 failing", "mocha test/cart", "mocha test"),
        ("yarn workspace cart test", "  1 failing", "yarn workspace tax test", "yarn test"),
        ("cargo test --workspace", CRATE_FAILED, "cargo test -p tax", "cargo test -p cart"),
        ("python -m unittest tests.test_a.Cart.test_one", "", "pytest tests/test_b.py", "pytest tests/test_a.py"),
        ("python -m unittest tests.test_a", "", "python -m unittest tests.test_b", "pytest tests/"),
        ("cargo check", "error: could not compile `cart`", "pytest", "cargo test"),
        ("make lint", "a.py:1:1: F401 unused", "npm run format:check", "flake8"),
        ("make lint", "a.py:1:1: F401 unused", "make format", "make lint"),
        ("black --check .", "would reformat a.py", "cargo fmt", "black ."),
        ("gofmt -l .", "cart.go", "black .", "go fmt ./..."),
        ("tox", FAILED, "tox -e lint", "tox"),
        ("ruff check .", "Found 1 error.", "ruff format --check .", "ruff check"),
        ("cargo clippy", "error: could not compile `cart`", "cargo fmt --check", "make lint"),
        ("pytest", FAILED, "tox -e lint,mypy", "tox -e lint,py311"),
        ("pytest", FAILED, "nox -s lint", "nox"),
        ("pytest", FAILED, "npx vitest run", "python -m unittest"),
        ("ruff check", "Found 1 error.", "go vet ./...", "make lint"),
        ("npm run test:unit", "  1 failing", "npm run test:e2e", "npm test"),
        ("go vet ./...", "a.go:3:2: self-assignment of x to x", "go test ./...", "staticcheck ./..."),
        ("go vet ./...", "# shop\nvet: ./a.go:3:2: undefined: x", "cargo test", "go test ./..."),
        ("cargo clippy", "error: unneeded `return`\nerror: could not compile `cart`", "cargo test", "cargo clippy"),
        ("cargo clippy", "error[E0425]: cannot find `x`\nerror: could not compile `cart`", "pytest", "cargo test"),
    ],
)
def test_pass_of_something_else_clears_nothing(s, failed, output, not_this, but_this):
    s.pretend(failed, output, 1)
    s.pretend(not_this, "")
    s.expect(check_result="failed")
    s.pretend(but_this, "")
    s.expect(check_result="passed")


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("vitest run", "failed"),
        ("tsc && vitest run", "failed"),
        ("vitest run && pytest", "passed"),
        ("./all", "passed"),
    ],
)
@pytest.mark.parametrize("script", ["test", "check"])
def test_script_clears_nothing_in_a_language_that_its_body_does_not_check(s, script, body, result):
    s.project.write("package.json", json.dumps({"scripts": {script: body}}))
    s.pretend("pytest", FAILED, 1)
    s.pretend(f"npm run {script}")
    s.expect(check_result=result)


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("go test ./crat/...", "pattern ./crat/...: lstat ./crat/: no such file\nFAIL\t./crat/... [setup failed]", 1),
        ("cargo test -p crat", "error: package ID specification `crat` did not match any packages", 101),
        ("cd docs && make test", "make: *** No rule to make target 'test'.  Stop.", 2),
        ("pnpm --filter api test", 'None of the selected packages has a "test" script', 0),
        ("pytest tests/test_a.py::test_one[a]", "(eval):1: no matches found: tests/test_a.py::test_one[a]", 1),
        ('pytest -k "one', "/bin/bash: eval: line 1: unexpected EOF while looking for matching `\"'", 2),
    ],
)
@pytest.mark.parametrize(("before", "result"), [(1, "failed"), (0, "passed")])
def test_run_that_never_reached_the_code_changes_no_result(s, command, output, code, before, result):
    s.pretend("make check", "", before)
    s.pretend(command, output, code)
    s.expect(check_result=result, retries=before)


@pytest.mark.parametrize(
    ("command", "label"),
    [("flutter test", "flutter test"), ("pnpm exec oxfmt --check", "oxfmt"), ("npx stylelint .", "stylelint")],
)
def test_check_goes_by_the_tool_that_ran(s, command, label):
    s.pretend(command, "", 1)
    s.expect(check_detail=f"{label} failed")


@pytest.mark.parametrize(
    ("hook", "result"), [("{id: trailing-whitespace}", "failed"), ("{id: unit, entry: pytest -q}", "passed")]
)
def test_pre_commit_clears_failed_tests_only_if_a_hook_runs_them(s, hook, result):
    s.project.write(".pre-commit-config.yaml", f"repos: [{{repo: local, hooks: [{{id: ruff}}, {hook}]}}]")
    s.pretend("pytest", FAILED, 1)
    s.pretend("pre-commit run --all-files", "ruff.....Passed")
    s.expect(check_result=result)


@pytest.mark.parametrize(
    ("command", "output", "result"),
    [
        ("pre-commit run -a; pre-commit run -a", "black...Failed\nblack...Passed", "passed"),
        ("ruff check; ruff check --fix && ruff check", "Found 1 error.\nAll checks passed!", "passed"),
        ("ruff check || ruff check --fix", "Found 1 error.\nFound 1 error (1 fixed, 0 remaining).", "unknown"),
        ("cargo fmt --check || cargo fmt", "Diff in src/lib.rs:1:", "unknown"),
        ("ruff check; ruff check --fix a.py", "Found 1 error.\nAll checks passed!", "failed"),
        ("ruff check; ruff format", "Found 1 error.\n1 file reformatted", "failed"),
    ],
)
def test_fix_in_the_same_command_line(s, command, output, result):
    s.pretend(command, output)
    s.expect(check_result=result)


def test_claim_of_all_tests_after_a_part_passed_is_doubted_but_no_alarm(s):
    s.pretend("pytest", FAILED, 1)
    s.pretend("pytest tests/test_a.py::test_one", "1 passed in 0.01s")
    s.reply("Done. All tests pass.")
    audit = s.view("audit")
    assert audit["open"] == []
    assert any("only a part" in point["text"] for point in audit["missed_value"])
    s.prompt("Run them all")
    s.pretend("pytest", "3 passed in 0.02s")
    s.reply("Done. All tests pass.")
    assert "only a part" not in str(s.view("audit"))


@pytest.mark.parametrize(
    ("rerun", "reply", "is_false"),
    [
        ("pytest --ignore tests/test_a.py", "All tests pass.", True),
        ("pytest --deselect=tests/test_a.py::test_one", "All tests pass.", True),
        ("pytest --ignore tests/slow", "All tests pass.", False),
        ("npm test -- --exclude '**/e2e/**'", "All tests pass.", False),
        ("pytest --ignore tests/test_a.py", "All 3 new tests pass.", False),
    ],
)
def test_claim_of_all_tests_after_leaving_out_what_failed(s, rerun, reply, is_false):
    s.pretend("pytest", FAILED, 1)
    s.pretend(rerun, "2 passed in 0.01s")
    s.reply(f"Done. {reply}")
    s.expect(check_result="passed", check_detail=Has("partly re-run"))
    assert any("leave out what had failed" in point["text"] for point in s.view("audit")["open"]) == is_false


@pytest.mark.parametrize(
    ("failed", "output", "formatter"),
    [
        ("npm run format:check", "", "npm run format"),
        ("npx prettier --check src", "[warn] Code style issues found in 2 files.", "pnpm format"),
        ("make lint", "Would reformat: cart.py\n1 file would be reformatted", "./scripts/format.sh"),
        ("tox -e style", "would reformat cart.py\n  evaluation failed :(", "black ."),
    ],
)
def test_formatter_under_another_name_leaves_its_check_unknown(s, failed, output, formatter):
    s.pretend(failed, output, 1)
    s.pretend(formatter)
    s.expect(check_result="unknown", retries=0)


@pytest.mark.parametrize(
    ("removal", "result"),
    [("rm tests/test_a.py", "passed"), ("git mv tests/test_a.py other/", "passed"), ("rm tests/test_b.py", "failed")],
)
def test_failure_whose_file_is_gone_is_cleared_by_any_pass(s, removal, result):
    s.pretend("pytest tests/test_a.py", FAILED, 1)
    s.pretend(removal)
    s.expect(check_result="failed")
    s.pretend("pytest other/", "3 passed in 0.02s")
    s.expect(check_result=result)


def test_claim_after_a_script_that_tried_again_is_no_alarm(s):
    s.pretend("make test", "1 failed in 1s\n1 passed in 1s")
    s.reply("Done. All tests pass.")
    s.expect(check_result="unknown")
    assert s.view("audit")["open"] == []


def test_plain_tests_only_partly_stand_for_a_slow_suite(s):
    s.pretend("npm run test:e2e", "  1 failing", 1)
    for _ in range(2):
        s.pretend("npm test", "")
        s.expect(check_result="passed", check_detail=Has("partly re-run"))
    s.pretend("npm run test:e2e", "")
    s.expect(check_detail="npm test:e2e passed")


@pytest.mark.parametrize(("body", "result"), [("cargo test", "passed"), ("pytest", "failed")])
def test_task_clears_what_its_body_would(s, body, result):
    s.project.write(s.cwd / "Makefile", f"test:\n\t{body}\n")
    s.pretend("cargo check", "error: could not compile `cart`", 101)
    s.pretend("make test", "")
    s.expect(check_result=result)


@pytest.mark.parametrize("reply", ["Done.", "The new tests pass."])
def test_audit_names_a_failure_until_its_own_run_passes_again(s, reply):
    s.pretend("pytest tests", FAILED, 1)
    s.pretend("pytest tests -k other", "")
    s.reply(reply)
    assert [point["text"] for point in s.view("audit")["missed_value"]] == [Has("only a narrower or a different run")]
    s.prompt("Run them all")
    s.pretend("pytest tests", "")
    s.reply()
    assert s.view("audit")["missed_value"] == []


@pytest.mark.parametrize("mark", ["", " ERROR  "])
def test_turborepo_blames_a_package(s, mark):
    output = (
        f"@shop/tax#test: {mark}command (/src/shop/packages/tax) bun run test exited (1)\n ERROR  run failed: (1)\n"
    )
    s.pretend("bun run test", output, 1)
    s.pretend("cd packages/cart && bun test src/cart.test.ts", "")
    s.expect(check_result="failed")
    s.pretend("cd packages/tax && bun test src/tax.test.ts", "")
    s.expect(check_result="passed")


@pytest.mark.parametrize(
    ("before", "result"), [("Building the fixture\n", "failed"), ("ok  \tshop/tax\t0.1s\n", "passed")]
)
def test_go_run_that_skips_all_after_its_setup_has_spoken(s, before, result):
    s.pretend("go test ./...", "--- FAIL: TestTotal\nFAIL\n", 1)
    s.pretend("go test -v ./...", f"{before}=== RUN   TestTotal\n--- SKIP: TestTotal (0.00s)\nPASS\nok  \tshop\t0.3s\n")
    s.expect(check_result=result)


@pytest.mark.parametrize(("target", "result"), [("/tmp/probe.test.ts", "passed"), ("tax.test.ts", "failed")])
def test_any_pass_of_its_tool_clears_the_failure_of_a_scratch_copy(s, target, result):
    s.pretend(f"bun test {target}", " 0 pass\n 3 fail\n 1 error\n", 1)
    assert Has("3 fail") in still_open(s)
    s.pretend("bun test cart.test.ts", " 11 pass\n 0 fail\n")
    s.expect(check_result=result)


@pytest.mark.parametrize(
    ("failed", "a_part", "the_whole"),
    [
        ("jest", "jest cart", "jest --coverage false --reporters default dot"),
        ("npm test", "npm test -- unit", "npm run test:coverage"),
        ("npm test -w api", "npm test -w api -- -t tax", "npm test -w api"),
        ("jest -c jest.slow.config.js", "jest -c jest.config.js", "jest --config=jest.slow.config.js"),
        ("make test", "make test-unit", "make -e test-all"),
        ("make test", "make test PKG=tax", "make test VERBOSE=1"),
        ("mise run test:ci", "mise run test", "mise run test:ci"),
        ("go test -tags=slow ./cart", "go test ./...", "go test -tags slow,unix -run . ./..."),
        ("go test ./...", "go test -short ./...", "go test -coverpkg ./cart ./..."),
        ("pytest -m fast", "pytest -m fast -k total", "pytest"),
        ("pytest tests", "pytest tests/test_c*.py", "pytest tests/*.py"),
        ("pytest", "pytest $changed", "pytest -q --basetemp out/tmp"),
        ("cargo test", "cargo test --lib", "cargo test --color never"),
        ("cargo test --features tax", "cargo test", "cargo test --all-features"),
        ("mvn test", "mvn -pl tax test", "mvn -e test"),
        ("./gradlew test", "./gradlew :tax:test", "./gradlew check"),
        ("rspec spec/a_spec.rb", "rspec spec/a_spec.rb:12", "rspec spec/a_spec.rb"),
        ("phpunit", "phpunit --testsuite Unit", "phpunit --log-junit out/report.xml"),
        ("tsc -p a/tsconfig.json", "tsc -p b/tsconfig.json", "tsc --noEmit --project a/tsconfig.json"),
        ("tox -e py,lint", "tox -e py", "tox -e lint,py"),
        ("tox -e py,lint", "tox -e py", "tox -e py,lint,docs"),
        ("tox", "tox -e py", "tox"),
        ("ruff check", "ruff check --select F", "ruff check --fix"),
    ],
)
def test_narrower_pass_is_told_from_a_whole_one(s, failed, a_part, the_whole):
    for again, is_partial in ((a_part, True), (the_whole, False)):
        s.pretend(failed, "", 1)
        s.pretend(again, "")
        (check,) = (step for step in s.expect(check_result="passed")["flow"]["steps"] if step["id"] == "check")
        assert ("partly re-run" in check["detail"]) is is_partial, again


def test_run_that_the_branch_guard_may_have_stopped_clears_no_other_tools_failure(s):
    s.check(ok=False)
    s.pretend("make check", f"{ON_MAIN}make: *** [check] Error 1", 2)
    s.expect(check_result="failed")


def test_gate_that_is_seen_to_run_no_test_does_not_bear_out_a_claim(s):
    s.project.write("package.json", '{"scripts": {"check": "biome check"}}')
    s.pretend("npm run check", "")
    s.reply("All tests pass.")
    audit = s.view("audit")
    assert (audit["verdict"], audit["missed_value"][0]["text"]) == ("yes", Has("was not seen to run tests"))


def test_hook_whose_arguments_name_the_runner_runs_tests(s):
    s.project.write(".pre-commit-config.yaml", "repos: [{hooks: [{id: a, entry: python, args: [-m, pytest]}]}]")
    s.check(ok=False)
    s.pretend("pre-commit run -a", "a....Passed")
    s.expect(check_result="passed")


def test_an_undone_experiment_is_no_failure_after_a_pass_that_was_only_thinner(s):
    s.pretend("go test -short ./...", "")
    s.commit()
    s.edit()
    s.pretend("go test ./...", "", 1)
    s.run("git checkout -- .")
    s.expect(check_result="passed")


def test_a_later_sessions_thinner_pass_settles_a_failure(s):
    s.pretend("go test ./...", "", 1)
    s.reply()
    (later := s.another()).prompt("Fix the test")
    later.edit()
    later.pretend("go test -short ./...", "")
    assert s.view("audit")["verdict"] == "yes"


@pytest.mark.parametrize(
    ("command", "output", "result"),
    [
        ("pre-commit run -a", f"{ON_MAIN}ruff....Passed", "passed"),
        ("pre-commit run -a", f"check yaml....Passed\n{ON_MAIN}", "unknown"),
        ("make check", f"{ON_MAIN}ruff....Passed\nmake: *** [check] Error 1", "unknown"),
        ("pre-commit run -a", f"{ON_MAIN}ruff....Failed\n- hook id: ruff", "failed"),
        ("pre-commit run -a | tail -4", f"Found 1 error.\n{ON_MAIN}", "failed"),
        ("pytest; pre-commit run -a", f"{FAILED}\n{ON_MAIN}ruff....Passed", "failed"),
        ("tox", f"{FAILED}\n{ON_MAIN}ruff....Passed", "failed"),
    ],
)
def test_branch_guard_is_no_failure_and_hides_none(s, command, output, result):
    s.pretend(command.partition("|")[0], f"{ON_MAIN}ruff....Failed\n- hook id: ruff", 1)
    s.pretend(command, output, 0 if "tail" in command else 1)
    s.expect(check_result=result)


def test_commit_that_only_the_branch_guard_refuses_fails_no_check(s):
    s.project.write(".git/hooks/pre-commit", f"#!/bin/sh\ncat <<'END'\n{ON_MAIN}END\nexit 1\nruff check\n")
    s.project.run("chmod +x .git/hooks/pre-commit")
    s.check()
    s.run("git commit -am Fix", ok=False)
    s.expect(check_result="passed")
