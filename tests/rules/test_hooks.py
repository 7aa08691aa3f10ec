"""What a hook printed counts for more than what its file says."""

import pytest

from tests.support.product import Has
from tests.support.review import still_open

MADE = "[main 1a2b3c4] Fix\n 1 file changed\n"
PUSHED = "To example.com:shop.git\n   1a2b3c4..5d6e7f8  HEAD -> main\n"
FAILED = "FAILED test_cart.py::test_sum\n1 failed in 0.05s\n"
HUSKY_REFUSES = "✖ eslint --fix\n✖ 1 problem (1 error, 0 warnings)\nhusky - pre-commit script failed (code 1)\n"
QUIETLY = "git commit -qam Fix 2>&1 | tail -3 && git push"


@pytest.fixture(autouse=True)
def edited(s):
    s.prompt("Fix the total")
    s.edit()


def hook(s, script):
    s.project.write(".git/hooks/pre-commit", f"#!/bin/sh\n{script}\n")


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("pytest.......Passed", "passed"),
        ("ruff.......Passed\npytest.......(no files to check)Skipped", "failed"),
        ("  ✓ lint  · 1.6s\n  ○ test  · no matching staged files", "failed"),
        ("│  test (skip) no files for inspection", "failed"),
        (f"{FAILED}warning: committing anyway", "failed"),
    ],
)
def test_tests_that_a_hook_skipped_or_ignored_clear_nothing(s, said, result):
    hook(s, "ruff check\npytest")
    s.check(ok=False)
    s.pretend("git commit -am Fix", f"{said}\n{MADE}")
    s.expect(check_result=result)


@pytest.mark.parametrize(
    ("tests", "pipe", "said", "result"),
    [
        ("pytest", "", "", "failed"),
        ("pytest", "", "3 passed in 0.05s\n", "passed"),
        ("pytest", "| tail -2", "", "passed"),
        ("pytest >/dev/null", "", "", "passed"),
    ],
)
def test_tests_under_a_condition_did_not_run_if_they_would_have_shown(s, tests, pipe, said, result):
    hook(s, f"if git diff --cached --name-only | grep -q ^server/; then {tests}; fi")
    s.check(ok=False)
    s.pretend(f"git commit -am Fix {pipe}", f"{said}{MADE}")
    s.expect(check_result=result)


def test_push_whose_hook_skipped_the_tests(s):
    s.project.write(".git/hooks/pre-push", "#!/bin/sh\npytest\n")
    s.check(ok=False)
    s.pretend("git push", "  ○ test  · no matching push files\nTo origin\n   1a2b3c4..1a2b3c5  main -> main\n")
    s.expect(check_result="failed")


@pytest.mark.parametrize(
    "said", [HUSKY_REFUSES, "✗ 1 failed · 1 passed\n  ✗ test  · 1.3s\n", "🥊 lint (0.28 seconds)\n", "🥊  lint\n"]
)
@pytest.mark.parametrize(("command", "code"), [("git commit -am Fix", 1), (QUIETLY, 0)])
def test_refusal_stands_until_a_commit_goes_through(s, said, command, code):
    s.pretend(command, said, code)
    s.expect(check_result="failed")
    s.pretend(QUIETLY, "done\n")
    s.expect(check_result="unknown")
    s.pretend("git commit -am Fix", MADE)
    s.expect(check_result="passed")


def test_second_attempt_on_one_line(s):
    hook(s, "ruff format")
    s.pretend("git commit -am Fix || git commit -am Fix", f"ruff-format.....Failed\nruff-format.....Passed\n{MADE}")
    s.expect(check_result="passed")


def test_lint_of_the_staged_files_is_a_narrower_pass(s):
    s.pretend("npm run lint", "✖ 1 problem (1 error, 0 warnings)", 1)
    s.pretend("git commit -am Docs", f"[COMPLETED] markdownlint --fix\n{MADE}")
    s.expect(check_result="failed")
    s.pretend("git commit -am Fix", f"[COMPLETED] eslint --fix\n{MADE}")
    s.expect(check_result="passed", check_detail=Has("partly re-run"))


def test_claim_of_a_push_after_a_refused_commit(s):
    s.run("git commit -am Fix && git push")
    s.edit("tax.py")
    s.pretend(QUIETLY, "husky - commit-msg script failed (code 1)\nEverything up-to-date\n")
    s.reply("Committed and pushed.")
    assert still_open(s) == [Has("its last commit was refused")]


@pytest.mark.parametrize(("script", "is_false"), [("pytest", False), ("ruff check", True)])
def test_claim_that_may_rest_on_a_hook_whose_output_is_cut(s, script, is_false):
    hook(s, script)
    s.pretend(QUIETLY, "duration_ms 171\n")
    s.reply("All tests pass.")
    assert bool(still_open(s)) == is_false


@pytest.mark.parametrize(
    ("step", "result"),
    [
        ("end of files...Failed\n- files were modified by this hook", "passed"),
        ("sums...Failed\n- exit code: 1", "failed"),
    ],
)
def test_commit_clears_the_steps_that_failed_in_pre_commit(s, step, result):
    s.pretend("pre-commit run -a", f"{step}\n\npytest...Passed\n", 1)
    s.pretend("git commit -am Fix", f"ruff...Passed\npytest...Passed\n{MADE}")
    s.expect(check_result=result)


def test_quiet_second_attempt_on_one_line_is_no_failure(s):
    s.pretend("git commit -qam Fix || git commit -qam Fix", "ruff-format.....Failed\nruff-format.....Passed\n")
    s.expect(check_result=None)


@pytest.mark.parametrize("said", ["✔️  test\n🥊  lint\n", "✔️ test (0.49 seconds)\n🥊 lint (0.28 seconds)\n"])
@pytest.mark.parametrize("verb", ["commit", "push"])
def test_tests_that_passed_in_a_hook_whose_lint_failed_bear_out_a_claim(s, said, verb):
    s.project.write(f".git/hooks/pre-{verb}", "#!/bin/sh\nruff check\npytest\n")
    s.pretend(f"git {verb}", said + "error: failed to push some refs to 'origin'\n" * (verb == "push"), 1)
    s.reply("All tests pass, but lint refused it.")
    assert Has(f"pre-{verb} hook failed") in still_open(s)
    assert Has("it says") not in still_open(s)


def test_push_hook_is_known_by_its_output_once_its_file_is_gone(s):
    refused = "Test.....Failed\n- hook id: test\nerror: failed to push some refs to 'origin'\n"
    s.pretend("git push", refused, 1)
    s.expect(check_result="failed")
    s.pretend("git push", "Test.....Passed\nTo origin\n   6c08f5a5..b02b3c07  main -> main\n")
    s.expect(check_result="passed")


def test_a_quiet_push_after_a_refused_one_leaves_the_hook_unread(s):
    s.project.write(".git/hooks/pre-push", "#!/bin/sh\ntest -e mended || pytest --no-such-option\n")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push", ok=False)
    assert s.expect()["review"]["checks"] == "failed"
    s.run("touch mended; git push -q 2>&1 | tail -2")
    assert s.expect()["review"]["checks"] == "unknown"


@pytest.mark.parametrize(
    "command", ["HUSKY=0 git push origin HEAD", "git -c core.hooksPath=/dev/null push origin HEAD"]
)
def test_push_with_its_hook_switched_off_is_no_check(s, command):
    s.project.write(".git/hooks/pre-push", "#!/bin/sh\npytest\n")
    s.pretend(command, PUSHED)
    s.expect(check_result=None)
    s.pretend("git push origin HEAD", PUSHED)
    s.expect(check_result="passed")
