"""One piece of work that passes through several sessions."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import MINUTE, on
from tests.support.review import review


def begin(s, branch=None):
    if branch:
        s.branch(branch)
    s.age = 10 * MINUTE
    s.prompt("Add a coupon helper")
    s.edit()


def successor(s, prompt="Carry on"):
    later = s.another()
    later.cwd, later.age = s.cwd, 5 * MINUTE
    later.prompt(prompt)
    return later


def leave(s):
    s.exit()
    s.product.ahead = MINUTE


def day(s):
    projects = s.product.get("/v1/today")["projects"]
    landed = [one["goal"] for project in projects for one in project["landed"]]
    return landed, [one["id"] for project in projects for one in project["pending"]]


@on(Claude, Codex)
def test_error_is_past_once_another_has_landed_its_edits(s):
    begin(s)
    s.api_error()
    leave(s)
    s.expect(folded=False)
    later = successor(s, "commit and push")
    later.commit("Add coupons")
    later.push()
    later.reply()
    s.expect(folded=True)
    assert day(s) == (["Add a coupon helper"], [])


@pytest.mark.parametrize(("act", "is_gone"), [("git restore .", True), ("git stash -q", False)])
def test_question_is_past_once_its_edits_are_thrown_away(s, act, is_gone):
    begin(s)
    s.reply("Which rate should it use?")
    leave(s)
    s.project.run(act)
    s.expect(folded=is_gone)
    assert day(s)[1] == ([] if is_gone else [s.id])


@pytest.mark.parametrize("act", ["git restore .", "git commit -qam Coupons && git push -q"])
def test_error_on_a_later_request_stays_whatever_becomes_of_its_edits(s, act):
    begin(s)
    s.reply()
    s.prompt("Now add gift cards")
    s.api_error()
    leave(s)
    s.project.run(act)
    s.expect(folded=False)
    assert day(s)[1] == [s.id]


@pytest.mark.parametrize(
    "move",
    [
        "git stash -q && git worktree add -q ../more && git -C ../more stash pop",
        "git switch -qc p && git commit -qam Park && git push -q origin p && git switch -q - && git branch -D p",
        "git switch -qc park && git checkout -q . && echo 'COUPONS = 5' >> cart.py && git commit -qam Park",
    ],
)
def test_edits_that_may_have_moved_are_not_thrown_away(s, move):
    begin(s)
    s.check(ok=False)
    s.reply()
    leave(s)
    s.project.run(move)
    s.expect(folded=False)


def test_attempt_is_given_up_with_its_branch(s):
    begin(s, "attempt")
    s.commit()
    s.reply()
    leave(s)
    s.project.run(f"git worktree remove {s.cwd}")
    review(s, delivery="committed", group="review")
    s.project.run("git branch -D attempt")
    review(s, delivery=None, group="done")
    s.expect(landed=False, folded=True)
    assert day(s)[1] == []


def test_request_that_a_review_rewrote_has_landed(s):
    begin(s, "coupon")
    s.commit("Add coupons")
    s.reply()
    s.project.run("git checkout -q main -- cart.py && echo 'COUPONS = {}' >> cart.py && git commit -qam Review", s.cwd)
    s.expect(landed=False)
    s.project.run("git merge -q --squash coupon && git commit -qm Squashed")
    s.expect(landed=True)


def test_request_that_a_review_rewrote_on_the_remote_has_landed(s):
    begin(s, "coupon")
    s.commit("Add coupons")
    s.reply()
    s.project.run("git checkout -q main -- cart.py && echo 'COUPONS = {}' >> cart.py && git commit -qam Review", s.cwd)
    s.project.run("git push -q origin coupon && git reset -q --hard HEAD~", s.cwd)
    s.expect(landed=False)
    s.project.run("git merge -q --squash origin/coupon && git commit -qm Squashed")
    s.expect(landed=True)


def resolve_a_conflict(s):
    s.project.run("git switch -qc coupon && seq -f 'RULE_%g = 1' 20 > rules.py && git add rules.py")
    s.project.run("echo 'COUPONS = {}' > cart.py && git commit -qam Coupons")
    s.project.run("git switch -q main && echo 'FEES = {}' > cart.py && git commit -qam Fees && git switch -q coupon")
    s.prompt("Resolve the conflict with main")
    s.run("git merge main", ok=False)
    s.run("printf 'COUPONS = {}\\nFEES = {}\\n' > cart.py && git commit -a --no-edit")
    s.reply()


@pytest.mark.parametrize("after_another_task", [False, True])
def test_request_whose_conflict_it_only_resolved_lands_with_its_squash(s, after_another_task):
    if after_another_task:
        s.age = MINUTE
        s.prompt("Add shipping")
        s.edit("shipping.py")
        s.commit("Add shipping")
        s.age = 0
    resolve_a_conflict(s)
    s.expect(landed=False)
    s.project.run("git switch -q main && git merge -q --squash coupon && git commit -qm Squashed")
    s.expect(landed=True)


def test_resolution_lands_though_a_reviewer_touched_up_the_rest(s):
    resolve_a_conflict(s)
    s.project.run("git switch -q main && git merge -q --squash coupon && sed -i '1s/1$/2/' rules.py")
    s.project.run("git commit -qam Squashed")
    s.expect(landed=True)


def test_fix_that_it_merged_back_into_develop_has_landed(s):
    s.project.run("git switch -qc develop && echo 'NEXT = 1' > next.py && git add next.py && git commit -qm Next")
    s.project.run("git switch -q main")
    s.prompt("Fix the total, and merge that back")
    s.edit()
    s.commit("Fix the total")
    s.run("git switch develop && git merge --no-commit main && git commit --no-edit")
    s.expect(landed=True)


def test_others_lines_do_not_land_its_resolution(s):
    resolve_a_conflict(s)
    s.project.run("git switch -q main && git checkout coupon -- rules.py && git commit -qm 'Rules only'")
    s.expect(landed=None)


def test_request_has_not_landed_where_later_commits_took_it_out(s):
    begin(s, "coupon")
    s.commit("Add coupons")
    s.reply()
    s.project.run("git revert --no-edit HEAD && echo Soon > NOTES.md && git add -A && git commit -qm Notes", s.cwd)
    s.project.run("git merge -q --squash coupon && git commit -qm Squashed")
    s.expect(landed=False)


def test_request_has_not_landed_with_a_later_commit_alone(s):
    begin(s, "coupon")
    s.commit("Add coupons")
    s.reply()
    s.project.run("echo 'RATES = {}' > rates.py && git add -A && git commit -qm Rates", s.cwd)
    s.project.run("git cherry-pick coupon")
    s.expect(landed=False)


@pytest.mark.parametrize(
    ("before", "afterwards", "checks"),
    [
        ("git status", "git status", "passed"),
        ("git stash", "git stash pop", "failed"),
        ("git stash && git stash pop", "git status", "passed"),
        ("git switch -c wip && git commit -am WIP && git switch main", "git status", "failed"),
    ],
)
def test_later_pass_needs_the_work_that_failed(s, before, afterwards, checks):
    begin(s)
    s.check(ok=False)
    s.reply()
    later = successor(s)
    later.run(before)
    later.check()
    later.run(afterwards)
    later.reply()
    review(s, checks=checks)


def test_later_pass_says_nothing_of_work_that_you_parked(s):
    begin(s)
    s.check(ok=False)
    s.reply()
    leave(s)
    s.project.run("git switch -qc park && git commit -qam Park && git switch -q main")
    later = successor(s)
    later.check()
    later.reply()
    review(s, checks="failed")


@pytest.mark.parametrize(
    ("options", "checks"), [("-q", "passed"), ("-k rates", "failed"), ("--ignore test_cart.py", "failed")]
)
def test_later_pass_may_not_leave_the_failure_out(s, options, checks):
    begin(s)
    s.pretend("pytest", "FAILED test_cart.py::test_total - assert 1 == 2\n1 failed in 0.01s\n", 1)
    s.reply()
    later = successor(s)
    later.pretend(f"pytest {options}", "2 passed in 0.01s\n")
    later.reply()
    review(s, checks=checks)


@pytest.mark.parametrize(("branch", "checks"), [("coupon", "passed"), ("-b other", "failed")])
def test_later_pass_in_another_worktree_needs_its_branch(s, branch, checks):
    s.project.run("git switch -qc coupon")
    begin(s)
    s.check(ok=False)
    s.commit()
    s.reply()
    leave(s)
    s.project.run(f"git switch -q main && git worktree add -q ../fix {branch}")
    later = s.another()
    later.cwd = s.project.path.with_name("fix")
    later.prompt("Mend the tests")
    later.check()
    later.reply()
    review(s, checks=checks)


@pytest.mark.parametrize(("merges_itself", "flags"), [(False, []), (True, ["ci_failed"])])
def test_red_ci_is_past_once_another_has_merged_the_branch(s, merges_itself, flags):
    begin(s, "coupon")
    s.commit()
    s.run("git push origin coupon")
    s.pretend("gh pr checks", "tests\tfail\t1m\thttps://example.com/1\n", 1)
    if merges_itself:
        s.pretend("gh pr merge --merge --admin")
    s.reply()
    s.project.run("git push -q origin coupon:main")
    review(s, flags=flags, delivery="landed")


def test_question_on_a_later_request_is_pending_once_its_edits_have_landed(s):
    begin(s)
    s.reply()
    s.prompt("Now add gift cards")
    s.reply("Should a gift card be spent before a coupon, or after?")
    leave(s)
    s.project.run("git commit -qam Coupons && git push -q")
    assert day(s)[1] == [s.id]


def test_first_branch_is_pending_once_the_second_is_deleted(s):
    s.prompt("Add a coupon helper and a tax helper")
    for name in ("coupon", "tax"):
        s.run(f"git switch main && git switch -c {name}")
        s.edit(f"{name}.py")
        s.commit(f"Add {name}")
    s.reply()
    leave(s)
    s.project.run("git switch -q main && git branch -D tax")
    assert day(s)[1] == [s.id]


def test_failure_is_nothing_to_fix_once_you_have_thrown_its_edits_away(s):
    begin(s)
    s.check(ok=False)
    s.reply()
    leave(s)
    review(s, group="fix")
    s.project.run("git restore .")
    review(s, group="done", next=None)


def test_audit_tells_of_a_revert(s):
    begin(s)
    s.commit()
    s.reply()
    s.project.run("git revert --no-edit HEAD")
    assert "its work was reverted on main" in s.product.text(f"/v1/sessions/{s.id}/audit")


@pytest.mark.parametrize("question", ["What's next?", "What would you like to work on next?"])
def test_asking_for_the_next_task_is_no_need(s, question):
    begin(s)
    s.commit()
    s.push()
    s.reply(f"The helper is on main. {question}")
    review(s, group="done", verdict="yes")
