"""What counts as a check, and how it went."""

import json

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import OUTPUTS, Session, on

PASSED, FAILED = OUTPUTS["pytest"]


def each(s: Session, commands: list[str], **expected: object) -> None:
    """Have a session of its own run each command with success, and expect the same of them all."""
    for command in commands:
        session = s.another()
        session.live = None
        session.prompt("See how it stands")
        session.check(command)
        print(command)
        session.expect(**expected)


@on(Claude, Codex)
def test_known_runners(s):
    """Test runners, linters and type checkers of the common ecosystems."""
    commands = ["pytest -q", "python3 -m unittest", "npm test", "cargo test", "go test ./...", "ruff check .", "mypy ."]
    commands += ["cargo fmt --check"]
    each(s, commands, current="check", check_result="passed")


@on(Claude, Codex)
def test_wrapped_runners(s):
    """A runner behind the usual wrappers."""
    commands = [
        "cd . && pytest",
        "CI=1 pytest",
        "timeout 60 pytest",
        "uv run pytest",
        "npx jest",
        "bash -lc 'pytest -x'",
    ]
    commands += [".venv/bin/pytest", "npx tsc --noEmit"]
    each(s, commands, current="check", check_result="passed")


@on(Claude, Codex)
def test_naming_a_runner_is_not_running_it(s):
    """Searches, installs, version queries and messages that name a runner; nor is a plain build a check."""
    commands = ["grep -rn pytest .", "pip install pytest", "pytest --version", "echo 'run pytest'", "test -f cart.py"]
    commands += ["cargo build", "cargo fmt"]
    each(s, commands, check=None, check_result=None)
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit("Fix the total; pytest passes now")
    s.expect(current="build", check_result=None)


@on(Claude, Codex)
def test_package_scripts(s):
    """A package script counts by its name or by its body."""
    scripts = {"lint": "node tools/style.js", "quick": "jest --onlyChanged", "start": "node server.js"}
    s.project.add({"package.json": json.dumps({"scripts": scripts})})
    each(s, ["npm run lint", "npm run quick"], check_result="passed")
    each(s, ["npm run start", "npm install"], check_result=None)


@on(Claude, Codex)
def test_make_targets(s):
    """A make target counts by its name or by its body."""
    s.project.add({"Makefile": "check:\n\t./tools/all\n\nquick:\n\tpytest -x\n\nclean:\n\trm -rf dist\n"})
    each(s, ["make check", "make quick"], check_result="passed")
    each(s, ["make clean"], check_result=None)


@on(Claude, Codex)
def test_project_scripts(s):
    """A script counts by its name or by its folder; reading it is not running it."""
    s.project.add(
        dict.fromkeys(["scripts/test.sh", "ci/all.sh", "scripts/deploy.sh", "scripts/checkout.sh"], "#!/bin/sh\ntrue\n")
    )
    each(s, ["./scripts/test.sh", "bash ci/all.sh"], check_result="passed")
    each(s, ["./scripts/deploy.sh", "./scripts/checkout.sh", "cat scripts/test.sh"], check_result=None)


@on(Claude, Codex)
def test_what_the_pre_push_hook_runs(s):
    """A script of any name is a check where the pre-push hook runs it."""
    s.project.add(dict.fromkeys(["tools/before.sh", "tools/after.sh"], "#!/bin/sh\ntrue\n"))
    s.project.write(".git/hooks/pre-push", "#!/bin/sh\nset -e\n./tools/before.sh\n")
    each(s, ["./tools/before.sh"], check_result="passed")
    each(s, ["./tools/after.sh"], check_result=None)


@on(Claude, Codex)
def test_checks_setting(s):
    """The repository's `checks` lists command prefixes."""
    s.project.add({".slate/config.toml": 'checks = ["./tools/shop sums"]\n', "tools/shop": "#!/bin/sh\ntrue\n"})
    each(s, ["./tools/shop sums", "./tools/shop sums --all"], check_result="passed")
    each(s, ["./tools/shop serve"], check_result=None)


@on(Claude, Codex)
def test_push_through_the_hook(s):
    """A push is a check only where it passes through a pre-push hook."""
    s.project.add({"ci/all.sh": "#!/bin/sh\ntest -e ready || { echo '1 failed, 2 passed in 0.05s'; exit 1; }\n"})
    s.project.write(".git/hooks/pre-push", "#!/bin/sh\nexec ./ci/all.sh\n")
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push --no-verify origin HEAD:draft")
    s.expect(check_result=None)
    s.run("git push origin total", ok=False)
    s.expect(check_result="failed", retries=1)
    s.edit("ready")
    s.commit("Get ready")
    s.run("git push origin total")
    s.expect(current="check", check_result="passed", retries=0)


@on(Claude, Codex)
def test_running_then_passed(s):
    """An open check is running, and already the current step."""
    s.prompt("Fix the total")
    s.edit()
    s.start("pytest")
    s.expect(status="working", current="check", check_result="running")
    s.finish(PASSED)
    s.reply()
    s.expect(word="Check", check_result="passed", check_tone="accent", retries=0)


@on(Claude, Codex)
def test_summary_decides_behind_a_pipe(s):
    """Where the exit code is another command's, the runner's summary is read."""
    s.prompt("Fix the total")
    s.edit()
    for retries, command in enumerate(["pytest 2>&1 | tail -5", "pytest; echo over", "pytest || true"], 1):
        s.check(command, ok=False, code=0)
        s.expect(check_result="failed", retries=retries)
    s.check("pytest 2>&1 | tail -5")
    s.expect(check_result="passed", retries=0)


@on(Claude, Codex)
def test_no_summary_is_unknown(s):
    """With neither its own exit code nor a summary, a check has neither passed nor failed."""
    s.prompt("Fix the total")
    s.edit()
    s.pretend("pytest > /dev/null 2>&1; echo over", "over\n")
    s.expect(current="check", check_result="unknown", retries=0)
    s.pretend("pytest | grep Warning", "", 1)
    s.reply()
    s.expect(word="Check", check_result="unknown", retries=0, check_tone="accent")


@on(Claude)
def test_clients_hint_decides_behind_a_pipe(s):
    """The client can tell of a failure that the output hides."""
    s.prompt("Fix the total")
    s.start("pytest | head -1")
    s.finish("========== test session starts ==========", hiddenRunFailure="tests")
    s.expect(check_result="failed")


@on(Claude, Codex)
def test_own_exit_code_decides(s):
    """A check's own exit code counts, whatever its output says."""
    s.prompt("Fix the total")
    s.pretend("pytest --cov", f"FAIL Required test coverage of 90% not reached.\n{PASSED}", 1)
    s.expect(check_result="failed")
    s.pretend("pytest -v", f"test_cart.py::test_failed_payment PASSED\nERROR card declined, 1 failed attempt\n{PASSED}")
    s.expect(check_result="passed")


@on(Claude, Codex)
def test_chain_passes_every_link_or_fails_the_blamed_one(s):
    """A failed `&&` chain fails the link that its output blames, and exit 0 passes them all."""
    s.prompt("Fix the total")
    s.edit()
    s.pretend("ruff check . && pytest", OUTPUTS["ruff"][0] + FAILED, 1)
    s.check("ruff check .")
    s.expect(check_result="failed", retries=1)
    s.check("pytest")
    s.expect(check_result="passed", retries=0)
    s.check("pytest", ok=False)
    s.check("mypy .", ok=False)
    s.pretend("mypy . > /dev/null && pytest > /dev/null")
    s.expect(check_result="passed", retries=0)


@on(Claude)
def test_file_that_is_blamed_in_a_subfolder_is_cleared_from_there(s):
    s.prompt("Fix the total")
    failed = "src/cart.py:2: error: Wrong type  [return-value]\nFound 1 error in 1 file (checked 3 source files)"
    s.pretend("cd backend && mypy src", failed, 1)
    s.check("cd backend && mypy tests")
    s.expect(check_result="failed")
    s.check("cd backend && mypy src")
    s.expect(check_result="passed")


@on(Claude, Codex)
def test_silent_chain_fails_only_a_lone_suspect(s):
    """With nothing in the output, a failure is the check's only where no other link can fail."""
    s.prompt("Run the tests")
    s.pretend("python3 seed.py && pytest > /dev/null", code=1)
    s.expect(check_result="unknown", retries=0)
    s.pretend("echo testing && pytest > /dev/null", "testing\n", 1)
    s.expect(check_result="failed", retries=1)


@on(Claude, Codex)
def test_command_not_found_never_ran(s):
    """Exit 127 lights nothing, and neither adds to a failure nor takes it away."""
    s.prompt("Fix the total")
    s.edit()
    s.pretend("pytest", "bash: line 1: pytest: command not found\n", 127)
    s.expect(steps="overview build", check_result=None, retries=0)
    s.check("python3 -m unittest", ok=False)
    s.pretend("pytest", "bash: line 1: pytest: command not found\n", 127)
    s.expect(check_result="failed", retries=1)


@on(Claude, Codex)
def test_edit_makes_the_last_check_stale(s):
    """The result stays, and `stale` says that the session has edited since. A commit is no edit."""
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.commit()
    s.expect(check_result="passed", stale=False)
    s.edit("tax.py")
    s.expect(check_result="passed", stale=True)
    s.check(ok=False)
    s.expect(check_result="failed", stale=False)


@on(Claude, Codex)
def test_refused_never_ran_and_interrupted_is_unknown(s):
    """Neither is a failure."""
    s.prompt("Fix the total")
    s.edit()
    s.refuse("pytest")
    s.expect(check=None, check_result=None, retries=0)
    s.prompt("All right, run them")
    s.start("pytest")
    s.interrupt()
    s.expect(status="idle", check_result="unknown", retries=0, check_tone="accent")


@on(Claude, Codex)
def test_background_check_runs_until_its_notice(s):
    """Starting a check in the background is not passing it."""
    s.prompt("Fix the total")
    s.edit()
    s.background("pytest")
    s.reply("The tests are running.")
    s.expect(status="idle", word="Waiting", check_result="running")
    s.background_ends(FAILED, 1)
    s.expect(check_result="failed", retries=1)
