"""The list, the review, the map and the day agree on what a session has left to do."""

import pytest

from tests.rules.test_carried_on import leave
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import MINUTE, on


def reasons(s):
    days = s.product.get("/v1/today")["projects"]
    return [reason["text"] for day in days for one in day["pending"] if one["id"] == s.id for reason in one["reasons"]]


def work(s, *, passes=True):
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=passes)


def commit_behind_origin(s):
    s.project.advance()
    s.project.run("git push -q && git reset -q --hard HEAD~")
    work(s)
    s.commit()


@on(Claude, Codex)
@pytest.mark.parametrize("pipe", ["", " 2>&1 | tail -2", " 2>&1 | tail -6"])
def test_a_rejected_push_to_the_default_branch_is_left_to_do(s, pipe):
    commit_behind_origin(s)
    s.run(f"git push{pipe}", ok=bool(pipe))
    s.reply("The push was rejected.")
    leave(s)
    row = s.expect(folded=False)
    assert (row["review"]["delivery"], reasons(s)) == ("committed", ["committed, and its push failed"])
    assert s.view("map")["next"] == row["review"]["next"] == "deal with why the push was rejected"

    s.project.run("git pull -q --rebase && git push -q")
    s.expect(folded=True)
    assert (reasons(s), s.view("map")["next"]) == ([], None)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git push && git status", "fatal: unable to access 'https://example.com/shop.git/': error: 403"),
        ("git pull --rebase && git push", "ssh: Operation timed out\nfatal: Could not read from remote repository."),
    ],
)
def test_a_push_with_no_access_is_not_called_rejected(s, command, output):
    work(s)
    s.commit()
    s.pretend(command, output, 128)
    s.reply()
    assert [one["text"] for one in s.view("audit")["open"]] == ["its last push had no access to the remote"]


def test_a_branch_that_it_pushed_instead_waits_for_a_merge(s):
    commit_behind_origin(s)
    s.run("git push", ok=False)
    s.run("git push origin HEAD:fix")
    s.reply()
    leave(s)
    row = s.expect(folded=False)
    assert (row["review"]["delivery"], reasons(s)) == ("pushed", ["pushed to a branch, but not merged"])


def test_a_question_is_past_once_the_person_has_landed_the_work(s):
    work(s)
    s.reply("Which branch should this go to?")
    leave(s)
    assert s.view("map")["next"] == "answer the question above"
    s.project.run("git commit -qam Total && git push -q")
    assert (s.expect(folded=True)["review"]["group"], reasons(s), s.view("map")["next"]) == ("done", [], None)


def test_a_question_that_follows_its_own_landing_stands(s):
    work(s)
    s.commit()
    s.push()
    s.reply("I have not started on payments. Which provider should I use?")
    leave(s)
    assert (s.expect()["review"]["group"], reasons(s)) == ("fix", ["waiting on you: Which provider should I use?"])


def test_a_deployment_by_push_waits_for_no_merge(s):
    work(s)
    s.commit()
    s.run("git push origin main:staging")
    s.reply()
    assert reasons(s) == []


def test_a_colleagues_commit_does_not_hold_an_edit_by_a_command(s):
    s.project.run(
        "echo '# theirs' >> cart.py && git commit -qam Theirs && git push -q && git reset -q --hard @~", age=60
    )
    s.prompt("Fix the total")
    s.run("sed -i '1i RATE = 2' cart.py")
    s.run("git pull -q --rebase --autostash")
    s.reply()
    assert s.expect()["review"]["delivery"] == "uncommitted"


SED, SHIP, MINE = "sed -i '1i RATE = 2' cart.py", "git commit -m Total && git push", "echo '# mine' >> cart.py"


@pytest.mark.parametrize(
    ("command", "afterwards", "delivery"),
    [
        (f"{SED} && git add -A && {SHIP}", MINE, "landed"),
        (f"{SED} && git add tax.py && {SHIP}", MINE, "uncommitted"),
        (f"{MINE} && git add -A && {SED} && {SHIP}", "touch -d '1 minute ago' cart.py", "uncommitted"),
        (f"{SED} && git add tax.py", f"git stash -q && {MINE} && git add -A && {SHIP} && git stash pop", "uncommitted"),
    ],
)
def test_whether_an_edit_by_a_command_is_committed_in_a_file_that_is_dirty(s, command, afterwards, delivery):
    s.age = MINUTE
    s.prompt("Fix the total")
    s.edit("tax.py")
    s.run(command)
    s.reply()
    s.project.run(afterwards)
    assert s.expect()["review"]["delivery"] == delivery


def test_a_branch_that_the_person_merged_locally_waits_for_nothing(s):
    s.branch("fix")
    work(s)
    s.commit()
    s.run("git push -u origin fix")
    s.pretend("gh pr create --fill", "https://github.com/acme/shop/pull/7")
    s.reply("Should I merge it?")
    leave(s)
    s.project.run("git merge -q fix")
    assert (s.expect()["review"]["delivery"], reasons(s), s.view("map")["next"]) == ("landed", [], None)


def test_a_branch_is_pending_though_there_is_neither_a_remote_nor_a_default_branch(s):
    s.project.run("git remote remove origin && git branch -m dev")
    s.run("git switch -c fix")
    work(s)
    s.commit()
    s.reply()
    assert reasons(s) == ["committed, and no push was seen"]


@pytest.mark.parametrize("branch", ["main", "work"])
def test_nothing_waits_for_a_push_where_there_is_no_remote(s, branch):
    s.project.run(f"git remote remove origin && git branch -m {branch}")
    work(s)
    s.commit()
    s.run("git push", ok=False)
    s.reply()
    leave(s)
    assert (s.expect(folded=True)["review"]["verdict"], reasons(s)) == ("yes", [])
    assert s.view("audit", land="1")["open"] == []


def test_a_file_that_missed_the_commit_is_next(s):
    work(s)
    s.edit("coupons.py")
    s.run("git commit -qam Total && git push")
    s.reply()
    assert reasons(s) == ["edited but not committed: 1 file"]
    assert s.view("map")["next"] == "review the edits that are not committed"
    assert "landed, with the rest not committed: coupons.py" in [one["text"] for one in s.view("audit")["missed_value"]]


def test_uncommitted_work_shows_where_there_is_no_default_branch(s):
    s.project.run("git remote remove origin && git branch -m work")
    work(s)
    s.reply()
    leave(s)
    s.expect(folded=False)


def test_a_false_claim_is_pending_though_the_work_has_landed(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.push()
    s.reply("All tests pass.")
    assert (reasons(s), s.view("map")["next"]) == (["says the tests pass, but none ran"], "run the tests")


def test_a_failure_is_next_though_the_work_has_landed(s):
    work(s, passes=False)
    s.commit()
    s.push()
    s.reply()
    assert s.view("map")["next"] == "fix what pytest reports, and run it again"


def test_a_conflict_comes_before_landing(s):
    s.branch("fix")
    work(s)
    s.commit()
    s.reply()
    s.project.run("echo theirs >> cart.py && git commit -qam Theirs && git push -q")
    assert reasons(s) == ["committed but not landed; conflicts with main: cart.py"]
    assert s.view("map")["next"] == "bring in main, and resolve the conflict"


def test_stashed_edits_are_not_to_be_reviewed(s):
    work(s)
    s.run("git stash")
    s.reply()
    assert s.view("map")["next"] is None


def test_a_failure_that_a_later_session_cleared_is_not_next(s):
    work(s, passes=False)
    s.reply()
    leave(s)
    work(later := s.another())
    later.reply()
    assert s.view("map")["next"] == "review the edits, which this session did not commit"


@on(Claude, Codex)
@pytest.mark.parametrize(
    "command",
    [
        "sh ~/commit.sh; git push | tail -3",
        "sh ~/ship.sh",
        "git commit -qam Fix; git push -q 2>&1 | tail -3; git log --oneline -1",
    ],
)
def test_a_rejected_push_is_left_to_do_however_it_committed(s, command):
    (s.product.home / "commit.sh").write_text("git commit -qam Fix\n")
    (s.product.home / "ship.sh").write_text("git commit -qam Fix && git push\n")
    s.project.advance()
    s.project.run("git push -q && git reset -q --hard HEAD~")
    work(s)
    s.run(command, ok="ship" not in command)
    s.reply("The push was rejected.")
    leave(s)
    assert s.expect(folded=False)["review"]["delivery"] == "committed"
    awaited = ("wait", s.id, "--until", "landed", "--timeout", "0")
    assert s.product.ctl(*awaited).returncode == 124

    s.project.run("git pull -q --rebase && git push -q")
    s.expect(folded=True)
    assert s.product.ctl(*awaited).returncode == 0
