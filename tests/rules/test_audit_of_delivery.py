"""What an audit says of commits, pushes, landing and CI."""

import pytest

from tests.rules.test_audit import audit, work
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on


@on(Claude, Codex)
def test_telling_of_a_push_by_others_is_no_claim(s):
    s.prompt("What happened yesterday?")
    s.reply("The night's session fixed the total. Pushed and opened a pull request.")
    assert audit(s)["open"] == []


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("command", "code", "is_open"),
    [
        ("tracker push", 0, False),
        ("gh repo create shop --source . --push", 0, False),
        ("git push -q; echo sent", 0, False),
        ("git push", 1, True),
        ("git stash push", 0, True),
    ],
)
def test_claim_of_a_push_where_git_cannot_tell(s, command, code, is_open):
    s.prompt("Push it")
    s.pretend(command, "", code)
    s.reply("Pushed.")
    assert (Has("it says “Pushed.”") in audit(s)["open"]) == is_open


@pytest.mark.parametrize(("pushed", "is_open"), [("total", False), ("main:other", True)])
def test_claim_of_a_push_holds_after_the_remote_drops_the_branch(s, pushed, is_open):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run(f"git push origin {pushed}")
    s.reply("Committed and pushed.")
    s.project.run(f"git push -q origin :{pushed.rpartition(':')[2]}")
    assert audit(s)["open"] == ([Has("the remote lacks its work")] if is_open else [])


def test_claim_of_a_push_with_nothing_committed(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.reply("Committed and pushed.")
    assert audit(s)["open"] == [Has("no push was seen")]


def test_claim_of_a_push_and_pushed_is_not_on_main(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply("Committed and pushed.")
    assert audit(s)["open"] == [Has("no push was seen")]
    s.project.run("git push -q origin total")
    assert audit(s)["open"] == []
    assert ("its branch is pushed" in audit(s)["done"], Has("on origin") in audit(s)["done"]) == (True, False)
    s.prompt("Land it")
    s.reply("It is merged into main.")
    assert audit(s)["open"] == [Has("not on the default branch")]


@on(Claude, Codex)
def test_landing_needs_own_commits_a_push_and_a_look_at_ci(s):
    s.branch("total")
    work(s)
    s.project.write(s.cwd / "tax.py", "someone else's\n")
    assert audit(s, land="1")["open"] == [Has("not committed: cart.py"), Has("not pushed"), Has("CI")]
    s.prompt("Land it")
    s.pretend("git commit -m Fix cart.py", "hook says no", 1)
    s.reply()
    assert Has("last commit was rejected") in audit(s, land="1")["open"]
    s.prompt("Again")
    s.run("git commit -m Fix cart.py")
    s.project.write(s.cwd / "cart.py", (s.cwd / "cart.py").read_text() + "someone else's\n")
    s.pretend("gh pr checks", "no checks")
    s.reply()
    assert audit(s, land="1")["open"] == ["the branch is not pushed"]
    s.prompt("Push")
    s.run("git push origin total")
    s.reply()
    assert audit(s, land="1")["open"] == [Has("CI has not been looked at")]
    assert audit(s, land="1", ci="failed")["open"] == []
    s.prompt("CI?")
    s.pretend("gh run watch 7", "ok")
    s.reply()
    assert audit(s, land="1")["open"] == []


@pytest.mark.parametrize("land", ["0", "1"])
def test_failed_ci_is_named_first_and_leaves_the_verdict(s, land):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push -u origin total")
    s.pretend("gh pr checks", "test\tfail\t41s\turl\n", 1)
    s.reply()
    found = audit(s, land=land)
    assert (found["verdict"], found["missed_value"][0]) == ("yes", "the last look at CI showed a failure")
    assert found["next"].endswith("merging needs CI to pass")


def test_project_that_says_it_has_no_ci_can_land(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push")
    s.reply()
    assert audit(s, land="1")["open"] == [Has("CI has not been looked at")]
    s.project.write(".slate/config.toml", 'ci = "none"')
    found = audit(s, land="1")
    assert found["open"] == []
    assert Has("has no CI") in found["evidence"]


def test_local_commit_on_main_is_not_landed(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply()
    assert "on main, local only" in audit(s, land="1")["done"]
    assert "the branch is not pushed" in audit(s, land="1")["open"]


def test_commit_of_which_tail_leaves_only_the_files(s):
    s.prompt("Commit it")
    s.pretend("git commit -m Fee 2>&1 | tail -1", " create mode 100644 fee.py", 0)
    s.reply()
    assert Has("made 1 commit") in audit(s)["done"]


def test_files_of_an_older_commit_do_not_pass_for_a_new_one(s):
    s.prompt("Commit it")
    command = "git commit -m Fee 2>&1 | tail -1; echo ---; git show --summary --format="
    s.pretend(command, "husky - hook exited with code 1\n---\n create mode 100644 fee.py", 0)
    s.reply()
    assert Has("made 1 commit") not in audit(s)["done"]


@pytest.mark.parametrize("ci", ["pending", "cancelled"])
def test_ci_that_has_not_passed_is_named_for_a_landing(s, ci):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push -u origin total")
    s.reply()
    assert audit(s, land="1", ci=ci)["next"].endswith("merging needs CI to pass")


def push_a_fix(s):
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push -u origin total")


@pytest.mark.parametrize("update", ["git rebase main", "git merge --no-edit main"])
def test_ci_is_asked_about_the_branch_as_it_was_last_pushed(s, update):
    s.branch("total")
    push_a_fix(s)
    s.project.run("echo other > notes.txt && git add . && git commit -qm Other && git push -q")
    s.run(f"{update} && git push -f")
    assert audit(s)["pushed_head"] == s.project.run("git rev-parse origin/total")
    s.edit("tax.py")
    s.commit()
    assert audit(s)["pushed_head"] is None


def test_commit_with_no_runs_leaves_a_failure_that_was_seen(s):
    s.branch("total")
    push_a_fix(s)
    s.pretend("gh pr checks", "test\tfail\t4s\turl\n", 1)
    s.reply()
    assert audit(s, land="1", ci="none")["missed_value"][0] == "the last look at CI showed a failure"


def test_commit_after_the_last_push_does_not_go_with_the_merge(s):
    s.prompt("Fix the total")
    s.run("git switch -c total")
    s.edit()
    s.run("git commit -am Fix && git push -u origin total")
    s.edit("tax.py")
    s.commit()
    s.project.run("git switch -q main && git branch -qD total", s.cwd)
    s.pretend("gh pr merge --squash --delete-branch")
    s.reply()
    assert Has("pushed cannot be told") in audit(s, land="1")["open"]
    assert "committed after its last push" in s.product.text("/v1/today")


def test_claim_of_a_merge_that_names_the_request(s):
    s.branch("total")
    push_a_fix(s)
    s.reply("I merged the PR into main.")
    assert audit(s)["open"] == [Has("not on the default branch")]


@pytest.mark.parametrize(("summary", "code", "result"), [("1 failed", 1, "failed"), ("1 passed", 0, "passed")])
def test_hook_of_a_quiet_commit_behind_a_pipe(s, summary, code, result):
    s.project.write(
        ".git/hooks/pre-commit", f"#!/bin/sh\npytest() {{ echo '{summary} in 1s'; exit {code}; }}\npytest\n"
    )
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -qam Fix 2>&1 | tail -3")
    s.expect(check_result=result)


def test_push_whose_report_rtk_has_cut_down(s):
    s.prompt("Fix the total")
    s.edit()
    s.pretend("git push origin total 2>&1 | tail -4", "ok total\n")
    s.expect(build_detail=Has("pushed total"))


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("rtk git commit -am Fix", "FAILED: git commit\nhusky - pre-commit script failed (code 2)\n", 0),
        ("git add dist && git commit -m Fix", "The following paths are ignored by one of your .gitignore files:\n", 1),
        ("cd /tmp/gone-scratch && git commit -m Try", "[main 1234abc] Try\n", 0),
    ],
)
def test_what_is_no_commit_of_its_work(s, command, output, code):
    s.prompt("Fix the total")
    s.edit()
    s.pretend(command, output, code)
    s.reply()
    audit = s.view("audit", land="1")
    assert Has("commit") not in [point["text"] for point in audit["done"]]
    assert (Has("last commit was rejected") in [point["text"] for point in audit["open"]]) is ("rtk" in command)


@pytest.mark.parametrize("merge", ["gh pr merge --squash -d", "gh pr view; gh pr merge --squash -d"])
def test_merge_that_only_failed_to_delete_its_local_branch_was_made(s, merge):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push -u origin total")
    s.pretend(merge, "failed to run git: fatal: 'main' is already checked out at '/shop'\n", 1)
    s.reply("It is merged to main.")
    s.expect(landed=None)
    assert s.view("audit")["verdict"] == "yes"


def test_claim_of_a_push_holds_though_the_line_of_its_commit_was_cut(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix | tail -1 && git push origin total 2>&1 | tail -1")
    s.reply("Committed and pushed.")
    s.project.run("git push -q origin :total")
    assert audit(s)["open"] == []


def test_claim_of_a_push_after_a_commit_that_was_refused_unseen(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.project.write(s.project.path / ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    s.run("git commit -am Fix 2>&1 | tail -1 && git push origin total 2>&1 | tail -1")
    s.reply("Committed and pushed.")
    assert audit(s)["verdict"] == "no"
