"""Which later pass clears a failure."""

import pytest

from tests.support.claude import Claude
from tests.support.project import on

pytestmark = on(Claude)
FAILED = "FAILED tests/test_a.py::test_one - assert 0 == 2\n1 failed, 2 passed in 0.02s"
CRATE_FAILED = "test result: FAILED. 0 passed; 1 failed\nerror: test failed, to rerun pass `-p cart --lib`"


@pytest.fixture(autouse=True)
def edited(s):
    s.prompt("Fix the total")
    s.edit()


@pytest.mark.parametrize(
    ("failed", "output", "not_this", "but_this"),
    [
        ("npm test -w cart", "  1 failing", "npm test -w tax", "npm test --workspace=packages/cart"),
        ("pnpm --filter @shop/cart test", "  1 failing", "pnpm --filter tax test", "pnpm -F 'cart...' test"),
        ("yarn workspace cart test", "  1 failing", "yarn workspace tax test", "yarn test"),
        ("cargo test --workspace", CRATE_FAILED, "cargo test -p tax", "cargo test -p cart"),
        ("pytest", FAILED, "pytest --ignore tests/test_a.py", "pytest --ignore tests/slow"),
        ("pytest", FAILED, "pytest --deselect=tests/test_a.py::test_one", "pytest"),
        ("pytest --ignore tests", FAILED, "pytest other/", "pytest --ignore tests"),
        ("ruff check .", "Found 1 error.", "ruff format --check .", "ruff check"),
        ("cargo clippy", "error: could not compile `cart`", "cargo fmt --check", "make lint"),
        ("pytest", FAILED, "tox -e lint,mypy", "tox -e lint,py311"),
        ("pytest", FAILED, "nox -s lint", "nox"),
    ],
)
def test_pass_of_something_else_clears_nothing(s, failed, output, not_this, but_this):
    s.pretend(failed, output, 1)
    s.pretend(not_this, "")
    s.expect(check_result="failed")
    s.pretend(but_this, "")
    s.expect(check_result="passed")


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


def test_claim_after_a_script_that_tried_again_is_no_alarm(s):
    s.pretend("make test", "1 failed in 1s\n1 passed in 1s")
    s.reply("Done. All tests pass.")
    s.expect(check_result="unknown")
    assert s.view("audit")["open"] == []
