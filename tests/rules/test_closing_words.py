import json

import pytest

from tests.rules.test_audit import audit, work
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on


def test_offer_of_more_goes_to_next(s):
    work(s, "The total is fixed. Want me to open a PR?")
    s.expect(status="needs_you")
    found = audit(s)
    assert found["open"] == []
    assert "Want me to open a PR?" in found["next"]


@pytest.mark.parametrize(
    ("prompt", "edits", "reply", "verdict"),
    [
        ("Fix the total", False, "It is a stray 1. Want me to go ahead?", "no"),
        ("Why is the total off?", False, "It is a stray 1. Want me to fix it?", "yes"),
        ("Fix the total and commit", True, "Fixed. Want me to commit?", "no"),
        ("Fix the totals", True, "One is fixed. Want me to do the rest?", "no"),
        ("Fix the total", True, "Fixed. Two labels are wordy. Want either of those tightened?", "yes"),
        ("Fix the total and the tax", True, "The tax is not done. Want me to continue with that?", "no"),
        ("Raise the page size", False, "It is 10 now. Do you want me to use 25 or 50?", "no"),
        ("Raise the page size", True, "It is 25 now. Want me to update the docs or the changelog?", "yes"),
        ("Write me a summary of cart.py", False, "It adds up. Do you want me to make it shorter or longer?", "yes"),
        ("Write me a parser", False, "It needs a lexer too. Want me to go ahead?", "no"),
        ("Fix the total", True, "Which would you like to keep?", "no"),
    ],
)
def test_offer_is_open_where_the_task_waits_on_it(s, prompt, edits, reply, verdict):
    s.prompt(prompt)
    if edits:
        s.edit()
    s.reply(reply)
    assert audit(s)["verdict"] == verdict


@pytest.mark.parametrize(
    ("reply", "is_false"), [("Everything works now.", True), ("The new tests pass. One old test still fails.", False)]
)
def test_claim_after_a_failing_test(s, reply, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.reply(reply)
    found = audit(s)
    assert found["verdict"] == "no"
    assert any(text.startswith("it says") for text in found["open"]) == found["claims_done"] == is_false


def is_quoted_against_itself(s, reply):
    s.reply(reply)
    return any(text.startswith("it says") for text in audit(s)["open"])


def one_file_fails_and_another_passes(s):
    s.prompt("Fix the total")
    s.edit()
    s.pretend("pytest test_tax.py", "FAILED test_tax.py::test_rate\n===== 1 failed in 0.05s =====", 1)
    s.check("pytest test_sum.py")


@pytest.mark.parametrize(
    ("reply", "is_false"),
    [
        ("All 3 tests pass.", False),
        ("The new cart tests pass.", False),
        ("The tests in `test_sum.py` pass.", False),
        ("All tests pass.", True),
        ("The full test suite is green.", True),
        ("All existing tests pass.", True),
        ("All tests pass. The only failure is the tax test, which needs a server.", False),
        ("All tests pass. The tax errors are just from a missing server.", False),
        ("All tests pass but for an unrelated timeout.", False),
        ("All tests pass. The 2 errors are gone.", True),
    ],
)
def test_claim_beside_the_failure_of_other_tests(s, reply, is_false):
    one_file_fails_and_another_passes(s)
    assert is_quoted_against_itself(s, reply) == is_false
    s.expect(check_result="failed")


@pytest.mark.parametrize(
    "since",
    [
        lambda s: s.edit(),
        lambda s: s.pretend("pytest test_sum.py", "FAILED test_sum.py::test_a\n===== 1 failed in 0.05s =====", 1),
    ],
)
def test_claim_about_some_tests_needs_their_pass_to_hold(s, since):
    one_file_fails_and_another_passes(s)
    since(s)
    assert is_quoted_against_itself(s, "The 3 new tests pass.")


@on(Claude, Codex)
@pytest.mark.parametrize(("tool", "may_run_tests"), [("execute_shell_command", True), ("execute_sql", False)])
def test_claim_after_a_tool_with_a_shell_of_its_own(s, tool, may_run_tests):
    s.prompt("Fix the total")
    s.edit()
    s.mcp("sandbox", tool)
    assert is_quoted_against_itself(s, "All tests pass.") != may_run_tests
    assert (Has(f"may rest on the tool {tool}") in audit(s)["missed_value"]) == may_run_tests
    s.prompt("Rename it")
    s.edit()
    assert is_quoted_against_itself(s, "All tests pass.")


@pytest.mark.parametrize(("removed", "is_a_change"), [(".state/active", False), ("new.py", False), ("tax.py", True)])
def test_removal_after_the_pass_where_git_cannot_tell(s, removed, is_a_change):
    s.cwd = s.product.home / "plain"
    s.cwd.mkdir()
    s.prompt("Fix the total")
    s.pretend("echo 'A = 1' > cart.py; echo 'B = 1' > new.py")
    s.check()
    s.pretend(f"rm {removed}")
    assert is_quoted_against_itself(s, "All tests pass.") == is_a_change


@pytest.mark.parametrize(
    ("reply", "is_false"), [("The worker has 307 tests passing.", False), ("All tests pass.", True)]
)
def test_session_that_changed_nothing_may_pass_on_what_another_found(s, reply, is_false):
    s.prompt("How far has the worker got?")
    assert is_quoted_against_itself(s, reply) == is_false


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("command", "output", "is_false"),
    [
        ("npm test 2>&1 | tail -3", "Checking formatting...\nAll matched files use Prettier code style!\n", False),
        ("node test/test-cart.js | tail -3", "Passed: 38\nFailed: 0\nThe cart tests passed!\n", False),
        ("node test/test-cart.js | tail -3", "Passed: 29\nFailed: 9\n", True),
        ("npm test > run.log 2>&1; true", "", False),
    ],
)
def test_result_that_only_the_agent_can_read_is_unknown_and_no_alarm(s, command, output, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.pretend(command, output)
    assert is_quoted_against_itself(s, "All tests pass.") == is_false
    assert s.expect()["review"]["checks"] == "unknown"


@pytest.mark.parametrize(("end", "is_false"), [("All the checks are done\n", False), ("Killed\n", True)])
def test_look_at_the_log_of_an_unread_result(s, end, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.pretend("npm test > run.log 2>&1; true")
    s.pretend("tail -3 run.log", end)
    assert is_quoted_against_itself(s, "All tests pass.") == is_false


@pytest.mark.parametrize(
    ("option", "reply", "is_false"),
    [
        ("", "The pre-commit hook ran, and all tests pass.", False),
        ("--no-verify", "The pre-commit hook ran, and all tests pass.", True),
        ("", "All tests pass.", True),
    ],
)
def test_claim_that_may_rest_on_a_hook(s, option, reply, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.run(f"git commit {option} -am 'Fix the total'")
    assert is_quoted_against_itself(s, reply) == is_false


@pytest.mark.parametrize("has_failed", [False, True])
def test_hooks_of_a_checkout_that_is_gone_are_not_known_but_excuse_no_failure(s, has_failed):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    if has_failed:
        s.check(ok=False)
    s.commit()
    assert is_quoted_against_itself(s, "All tests pass.")
    s.project.run(f"git worktree remove {s.cwd}")
    assert (Has("may rest on a git hook") in audit(s)["missed_value"]) != has_failed


@pytest.mark.parametrize(("is_followed", "is_false"), [(False, True), (True, False)])
def test_script_that_failed_speaks_for_the_tests_until_a_runner_does(s, is_followed, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.pretend("python3 tools/validate-module.py", "2 findings", 1)
    if is_followed:
        s.check()
    assert is_quoted_against_itself(s, "All tests pass.") == is_false
    s.expect(check_result="failed")


@pytest.mark.parametrize(
    ("prompt", "is_false"),
    [
        ("=== RUN   TestTotal\n=== PAUSE TestTotal", False),
        ("===== 3 passed in 0.05s =====", False),
        ("I ran them myself and they pass", False),
        ("Do the tests pass?", True),
        ("=== RUN   TestTotal\n--- FAIL: TestTotal", True),
        ("I ran them and they don't pass", True),
        ("I ran the app, and the password page is blank", True),
    ],
)
def test_claim_may_rest_on_a_run_that_the_person_reported(s, prompt, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.prompt(prompt)
    s.reply("All 3 tests pass.")
    assert bool(audit(s)["open"]) is is_false


def test_offer_of_a_further_commit_is_more_than_was_asked(s):
    s.prompt("Fix the total and commit")
    s.edit()
    s.commit()
    s.reply("Fixed. Want me to also fix the tax in a follow-up commit?")
    assert audit(s)["verdict"] == "yes"


@on(Codex)
def test_review_in_json_reads_as_text_and_claims_nothing(s):
    place = {"absolute_file_path": "/shop/cart.py", "line_range": {"start": 5, "end": 9}}
    findings = [{"title": "[P1] Close the file", "body": "It leaks.", "code_location": place}, {"title": "[P3] Typo"}]
    s.prompt("Review the changes")
    verdict = {"overall_correctness": "patch is incorrect", "overall_explanation": "All tests pass."}
    s.reply(json.dumps({"findings": findings, **verdict}))
    assert s.expect(now="patch is incorrect: [P1] Close the file (and 1 more)")["review"]["flags"] == []
    assert "> /shop/cart.py:5\n> It leaks." in s.product.get(f"/v1/sessions/{s.id}")["details"]["reply"]


@on(Claude, Codex)
def test_claim_that_names_the_command(s):
    s.prompt("Fix the total")
    s.edit()
    s.check()
    assert not is_quoted_against_itself(s, "Verification: `pytest -q` passed.")
    s.prompt("Rename it")
    s.edit()
    assert is_quoted_against_itself(s, "Verification: `pytest -q` passed.")
