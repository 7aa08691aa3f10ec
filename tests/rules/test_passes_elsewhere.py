"""Claims and failures where the whole story is not one run: old failures, other languages, CI, and watchers."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import on
from tests.support.review import review, still_open

OLD, OWN = "FAILED test_mail.py::test_send - assert 500 == 200\n", "FAILED test_cart.py::test_sum - assert 4 == 3\n"
TRACE = "E       assert 500 == 200\ntest_mail.py:3: AssertionError\n"
GREEN = "test\tpass\t4s\thost/runs/7002/job/2\n"


def fails(s, named, tally="1 failed, 2 passed", command="pytest", padding=20):
    s.pretend(command, f"{named}{'=' * padding} {tally} in 0.05s {'=' * padding}\n", 0 if "|" in command else 1)


def begin_beside_an_old_failure(s):
    s.prompt("Fix the total")
    s.edit("PLAN.md")
    fails(s, OLD)
    s.edit()


def test_old_failure_is_known_by_more_than_its_exact_lines(s):
    begin_beside_an_old_failure(s)
    fails(s, OLD, "1 failed, 10 passed, 1 warning", padding=14)
    s.reply()
    assert still_open(s) == []


@pytest.mark.parametrize(
    ("baseline", "tally", "is_old"), [(OLD, "1 failed", True), (OLD, "2 failed", False), ("", "1 failed", False)]
)
def test_baseline_may_show_less_of_the_same_failure(s, baseline, tally, is_old):
    s.prompt("Fix the total")
    s.edit()
    fails(s, TRACE + OLD, tally, "pytest | tail -30")
    s.run("git stash")
    fails(s, baseline, "1 failed", "pytest | tail -2")
    s.run("git stash pop")
    s.reply()
    assert (still_open(s) == []) is is_old


@pytest.mark.parametrize(
    ("rerun", "is_over"), [("pytest", True), ("pytest -xq", False), ("pytest test_mail.py", False)]
)
def test_its_own_failure_is_over_once_a_whole_run_has_only_the_old_one(s, rerun, is_over):
    begin_beside_an_old_failure(s)
    fails(s, OWN, command="pytest test_cart.py")
    s.edit()
    fails(s, OLD, command=rerun)
    s.reply()
    assert (still_open(s) == []) is is_over


@pytest.mark.parametrize(
    ("reply", "is_false"),
    [
        ("All 2 other tests pass.", False),
        ("2 tests pass; test_send was red before my change.", False),
        ("All tests pass, apart from test_send.", False),
        ("All 3 tests pass.", True),
        ("3 tests pass.", True),
        ("The mail tests pass now.", True),
        ("The tests pass.", True),
    ],
)
def test_claim_may_leave_an_old_failure_out(s, reply, is_false):
    begin_beside_an_old_failure(s)
    fails(s, OLD)
    s.reply(reply)
    review(s, flags=["unproven_claim"] * is_false)


def test_pass_in_one_language_does_not_freshen_another(s):
    s.prompt("Fix both ends")
    s.edit("api/cart.py")
    s.check()
    s.edit("web/cart.tsx")
    s.check("npx jest")
    review(s, checks="passed")
    s.edit("api/cart.py")
    s.check("npx jest")
    s.reply("All tests pass.")
    review(s, checks="stale")
    assert "cart.py was edited after the last pass in its language" in s.view("audit")["missed_value"][0]["text"]


@pytest.mark.parametrize(("reply", "is_false"), [("The backend tests pass.", False), ("All tests pass.", True)])
def test_edit_in_another_language_spoils_only_a_claim_of_all(s, reply, is_false):
    s.prompt("Fix both ends")
    s.edit("api/cart.py")
    s.check()
    s.edit("web/cart.tsx")
    s.reply(reply)
    review(s, flags=["unproven_claim"] * is_false)


def test_pass_in_another_language_does_not_speak_for_new_tests(s):
    s.prompt("Fix both ends")
    s.edit("api/cart.py")
    s.check()
    s.edit("web/cart.test.tsx")
    s.reply("The 6 new tests pass.")
    review(s, flags=["unproven_claim"])


def test_failure_after_an_edit_to_a_document_may_be_its_own(s):
    s.prompt("Fix the total")
    s.check()
    s.edit("README.md")
    fails(s, OLD)
    s.edit()
    fails(s, OLD)
    s.reply()
    review(s, verdict="no")


@on(Claude, Codex)
@pytest.mark.parametrize("edits_again", [False, True])
def test_claim_may_rest_on_ci_of_its_last_edit(s, edits_again):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push -u origin total")
    s.pretend("gh pr checks --watch", GREEN)
    if edits_again:
        s.edit()
    s.reply("All tests pass.")
    review(s, flags=["unproven_claim"] * edits_again)


def test_green_ci_excuses_no_failure_that_was_seen_here(s):
    """Its checks may be of other things."""
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.run("git commit -am Fix && git push -u origin total")
    s.pretend("gh pr checks --watch", GREEN)
    s.reply("All tests pass.")
    review(s, flags=["unproven_claim"])


@pytest.mark.parametrize(
    ("command", "is_false"),
    [
        ("gh pr checks 12", False),
        ("git commit -am Fix", False),
        ("npm update && git commit -am Update", True),
        ("ls", True),
    ],
)
def test_session_with_no_edits_may_tell_of_anothers_run(s, command, is_false):
    s.prompt("See to the request")
    s.pretend(command, GREEN)
    s.reply("All tests pass.")
    review(s, flags=["unproven_claim"] * is_false)


@on(Claude, Codex)
def test_check_that_you_stopped_is_not_owed(s):
    s.prompt("Fix the total")
    s.edit()
    s.start("pytest")
    s.interrupt()
    s.prompt("Skip the tests, and commit")
    s.commit()
    s.reply()
    assert still_open(s) == []
    assert s.view("audit")["missed_value"][0]["text"] == "you stopped pytest before its end"


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("npx tsc --watch --noEmit", "finished"),
        ("npm test -- --watch", "finished"),
        ("npx jest --watchAll=false", "idle"),
    ],
)
def test_watcher_in_the_background_is_not_waited_for(s, command, status):
    s.prompt("Fix the total")
    s.background(command)
    s.reply()
    s.expect(status=status)


def test_watcher_that_ends_on_a_failure_has_failed(s):
    s.prompt("Fix the total")
    s.check("CI=true npx jest --watchAll", ok=False)
    s.expect(check_result="failed")
