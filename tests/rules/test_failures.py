"""What clears a failed check, and when Check is red."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import MINUTE, OUTPUTS, Not, Session, on

PASSED, FAILED = OUTPUTS["pytest"]


def failing(s: Session) -> None:
    s.invoke("ship", "fix the total")
    s.edit()
    s.check("pytest", ok=False)


@on(Claude, Codex)
def test_retries_count_and_a_pass_clears_them(s):
    """Each failed run that stands is a retry."""
    failing(s)
    s.edit()
    s.check("pytest -x", ok=False)
    s.expect(retries=2, current="build", build_detail=Has("retry 2"))
    s.edit()
    s.check("python3 -m pytest")
    s.reply()
    s.expect(retries=0, word="Check", check_result="passed", check_tone="accent", build_detail=Not(Has("retry")))


@on(Claude, Codex)
def test_another_kind_clears_nothing(s):
    """Failed tests stand through a passing linter or type checker, and a linter of unknown result."""
    failing(s)
    s.check("ruff check .")
    s.check("mypy .")
    s.pretend("ruff check . > /dev/null; echo over", "over\n")
    s.reply()
    s.expect(word="Check failed", check_result="failed", retries=1)


@on(Claude, Codex)
def test_pass_on_other_targets_clears_nothing(s):
    """Where both runs name their targets, the pass must overlap the failure."""
    s.project.add({"test_tax.py": "def test_rate():\n    pass\n"})
    s.prompt("Fix the total")
    s.edit()
    s.check("pytest test_cart.py", ok=False)
    s.pretend("pytest test_tax.py", PASSED.replace("cart", "tax"))
    s.expect(check_result="failed", retries=1, current="build")
    s.check("pytest test_tax.py test_cart.py")
    s.expect(check_result="passed", retries=0, check_detail=Not(Has("partly re-run")))


@on(Claude, Codex)
def test_run_from_the_wrong_folder_is_cleared_by_the_right_one(s):
    s.project.add({"server/go.mod": "module shop\n"})
    s.prompt("Fix the total")
    s.edit()
    s.pretend("go test ./cart/...", "FAIL\t./cart/... [setup failed]\nFAIL\n", 1)
    s.pretend("cd server && go test ./cart/...", "ok  \tshop/cart\t0.1s\n")
    s.expect(check_result="passed", retries=0)


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("second", "ending", "result"),
    [
        ("cp /tmp/kept cart.py; pytest", "3 passed", "passed"),
        ("cp /tmp/kept cart.py; pytest", "1 failed", "failed"),
        ("cp /tmp/kept cart.py; pytest test_tax.py", "3 passed", "failed"),
        ("DB=lite pytest", "3 passed", "failed"),
        ("export DB=lite; python3.12 -m pytest", "3 passed", "failed"),
    ],
)
def test_failure_and_then_the_same_run_in_one_command(s, second, ending, result):
    """As when an agent breaks the code to see its test fail, and then restores it."""
    s.prompt("Fix the total")
    s.edit()
    s.pretend(f"pytest 2>&1 | tail -1; {second} 2>&1 | tail -1", f"1 failed in 0.05s\n{ending} in 0.05s\n")
    s.expect(check_result=result)


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("command", "output", "result"),
    [
        ("npx eslint .", "npm error could not determine executable to run\n", None),
        ("uv run mypy", "error: Failed to spawn: `mypy`\n", None),
        ("npm test", "npm error could not determine executable to run\n", "failed"),
        ("pytest", "npm error code E404\n1 failed in 0.05s\n", "failed"),
        ("wsl -d Debian -e pytest", "1 failed in 0.05s\n", "failed"),
    ],
)
def test_tool_that_its_launcher_did_not_find_never_ran(s, command, output, result):
    s.prompt("Fix the total")
    s.edit()
    s.pretend(command, output, 1)
    s.expect(check_result=result)


@on(Claude, Codex)
def test_narrower_pass_clears_and_says_so(s):
    """One file passes after the whole suite failed."""
    failing(s)
    s.edit()
    s.check("pytest test_cart.py")
    s.expect(current="check", check_result="passed", retries=0, check_detail=Has("partly re-run"))


@pytest.mark.parametrize(
    ("failed", "passed", "result"),
    [
        ("go test -run TestRewind", "go test -run '^TestResume$'", "failed"),
        ("go test -run TestRewind", "go test -run 'TestResume|TestRewind'", "passed"),
        ("go test -run TestCart_Rewind", "go test -run TestCart", "passed"),
        ("pytest test_cart.py::test_sum", "pytest test_cart.py::test_tax", "failed"),
        ("pytest -k test_sum", "pytest -k 'not test_tax'", "passed"),
        ("jest -t 'adds up'", "jest -t cart", "passed"),
    ],
)
def test_pass_of_another_test_clears_nothing(s, failed, passed, result):
    s.prompt("Fix the total")
    s.pretend(failed, "", 1)
    s.pretend(passed)
    s.expect(check_result=result)


def test_after_an_edit_the_other_test_may_be_the_same(s):
    s.prompt("Fix the total")
    s.pretend("pytest -k test_sum", "", 1)
    s.edit("test_cart.py")
    s.pretend("pytest -k test_total")
    s.expect(check_result="passed", check_detail=Has("partly re-run"))


@on(Claude, Codex)
def test_unknown_rerun_makes_the_failure_unknown(s):
    """After a re-run whose result cannot be read, the tests have neither failed nor passed."""
    failing(s)
    s.pretend("pytest > /dev/null; echo over", "over\n")
    s.reply()
    s.expect(word="Check", check_result="unknown", retries=0, check_tone="accent")


@on(Claude, Codex)
def test_whole_gate_clears_every_kind(s):
    """A passing gate clears failed tests and a failed linter alike."""
    s.project.add({"scripts/gate.sh": "#!/bin/sh\nset -e\nruff check .\npytest\n"})
    failing(s)
    s.check("ruff check .", ok=False)
    s.expect(retries=2)
    s.edit()
    s.check("./scripts/gate.sh")
    s.expect(current="check", check_result="passed", retries=0)


@on(Claude, Codex)
def test_failed_gate_is_cleared_by_the_kind_that_failed(s):
    """The tests failed in the gate, so it is they that must pass."""
    s.project.add({"scripts/gate.sh": "#!/bin/sh\nset -e\nruff check .\npytest\n"})
    s.prompt("Fix the total")
    s.pretend("./scripts/gate.sh", OUTPUTS["ruff"][0] + FAILED, 1)
    s.edit()
    s.check("ruff check .")
    s.expect(check_result="failed", retries=1)
    s.check("pytest")
    s.expect(check_result="passed", retries=0)


@on(Claude, Codex)
def test_failure_is_red_only_once_stopped(s):
    """While it works it is back at Build; stopped, Check is red and the words say so."""
    failing(s)
    s.expect(
        word="Build",
        build="current",
        build_detail=Has("retry 1"),
        check="done",
        check_tone="accent",
        check_result="failed",
    )
    s.reply("It still fails.")
    s.expect(
        word="Check failed",
        build="current",
        build_detail=Has("retry 1"),
        check_tone="red",
        build_tone="accent",
        retries=1,
    )
    s.expect(row="▬▭▬▬▭ Check failed", header="✓ Finished · check failed")
    s.prompt("Keep at it")
    s.expect(word="Build", check_tone="accent", retries=1)


@on(Claude, Codex)
def test_rerun_is_current_while_it_runs(s):
    """A running check is the current step though a failure stands."""
    failing(s)
    s.edit()
    s.start("pytest")
    s.expect(current="check", check_result="running", retries=1, check_tone="accent")


@on(Claude, Codex)
def test_edit_since_the_failure_is_not_red(s):
    """The failure stands, but the session did not stop on it."""
    failing(s)
    s.edit()
    s.reply("That should do it.")
    s.expect(word="Build", check_tone="accent", check_result="failed", retries=1)


@on(Claude, Codex)
def test_ended_on_a_failure_is_red(s):
    """An ended session has stopped too."""
    s.age = 5 * MINUTE
    failing(s)
    s.kill()
    s.expect(status="ended", word="Check failed", check_tone="red", header="· Ended · check failed")


@on(Claude, Codex)
def test_pure_wait_is_not_red(s):
    """A session that sleeps after a failure has not stopped; one that was interrupted has."""
    failing(s)
    s.start("sleep 60")
    s.expect(status="idle", word="Waiting", check_tone="accent")
    s.finish()
    s.interrupt()
    s.expect(status="idle", word="Check failed", check_tone="red")


@on(Claude)
def test_permission_prompt_is_not_red(s):
    """At a permission prompt Build is amber and Check is not red."""
    failing(s)
    s.request("pip install pytest-randomly")
    s.expect(status="needs_you", word="Build", build_tone="amber", check_tone="accent")


@on(Claude, Codex)
def test_question_after_a_failure_is_amber_and_red(s):
    """Amber goes on the current step and red on Check."""
    failing(s)
    s.reply("It fails. Shall I change the test?")
    s.expect(
        status="needs_you",
        word="Check failed",
        build_tone="amber",
        check_tone="red",
        header="◆ Needs you · check failed",
    )


@on(Claude, Codex)
def test_failure_without_build_stays_at_check(s):
    """With Build never lit Check stays current, and there red beats amber."""
    s.prompt("Run the tests")
    s.check(ok=False)
    s.expect(steps="overview check", current="check", word="Check", check_tone="accent")
    s.reply("One fails. Shall I fix it?")
    s.expect(status="needs_you", current="check", word="Check failed", check_tone="red")


@on(Claude, Codex)
def test_landing_overtakes_a_failure(s):
    """Land is current and nothing is red, but the failure stays on record."""
    s.branch("total")
    failing(s)
    s.commit()
    s.push()
    s.reply()
    s.expect(
        landed=True, current="land", word="Land", check_tone="green", check_result="failed", check_detail=Has("fail")
    )


@on(Claude, Codex)
def test_words_are_not_evidence(s):
    """Saying that the tests pass and the work has landed changes nothing."""
    failing(s)
    s.reply("All 3 tests passed, and the fix is merged to main.")
    s.expect(word="Check failed", check_result="failed", landed=False)


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("check", "output", "rewrite", "is_cleared"),
    [
        ("cargo fmt --check", "Diff in src/cart.rs:6:", "cargo fmt", True),
        ("ruff format --check cart.py", "1 file would be reformatted", "ruff format cart.py", True),
        ("ruff format --check cart.py", "1 file would be reformatted", "ruff format tax.py", False),
        ("npx prettier --check .", "[warn] cart.js", "npx prettier --write .", True),
        ("npx prettier --check .", "[warn] cart.js", "npx prettier cart.js", False),
        ("cargo clippy", "error: could not compile `shop`", "cargo fmt", False),
    ],
)
def test_formatter_that_rewrites_the_files_clears_its_own_failure(s, check, output, rewrite, is_cleared):
    s.prompt("Fix the total")
    s.edit()
    s.pretend(rewrite)
    s.expect(check_result=None)
    s.pretend(check, output, 1)
    s.pretend(rewrite)
    s.expect(check_result="passed" if is_cleared else "failed")
