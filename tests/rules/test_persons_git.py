"""What the person does to a session's branch and checkout behind its back."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import MINUTE, on
from tests.support.review import review, still_open
from tests.support.rewriting import rewrite


def priced(s, branch, *, commits=True):
    """A session sets the one price, some minutes ago."""
    one = s.another()
    one.age = 10 * MINUTE
    one.cwd = s.project.worktree(branch, s.product.home / "trees" / branch)
    one.prompt(f"Work on {branch}")
    rewrite(one, "price.py", f'PRICE = "{branch}"\n')
    if commits:
        one.commit(f"Price for {branch}")
    one.reply()
    return one


@pytest.fixture(autouse=True)
def price(s):
    s.project.add({"price.py": "PRICE = 1\n", ".slate/config.toml": 'ci = "none"\n'})


def conflicts(s):
    found = s.product.get("/v1/conflicts")
    return [(one["work"]["name"], one["other"]["name"]) for one in found["conflicts"]], found["warnings"]


@on(Claude, Codex)
@pytest.mark.parametrize("commits", [True, False])
@pytest.mark.parametrize("switch", ["-c other main", "--detach main"])
def test_work_stays_in_sight_when_the_checkout_leaves_its_branch(s, commits, switch):
    sale, _ = priced(s, "sale", commits=commits), priced(s, "coupons")
    s.project.run(f"git commit -qam Mine; git switch -q {switch}", sale.cwd)
    assert conflicts(s) == ([("coupons", "sale")], [])
    review(sale, delivery="committed", flags=["conflict"], changes={"files": 1, "added": 1, "removed": 1})
    assert [one["path"] for one in sale.view("diff")["files"]] == ["price.py"]
    assert sale.view("audit", land="1")["verdict"] == "no"
    s.project.run("git push -q origin sale")
    review(sale, delivery="pushed")


@pytest.mark.parametrize("change", ["git commit -q --amend -m Reworded", "true"])
def test_branch_of_an_ended_session_is_followed_to_its_new_name(s, change):
    sale, _ = priced(s, "sale"), priced(s, "coupons")
    sale.exit()
    s.project.run(f"{change} && git branch -m offers", sale.cwd)
    assert conflicts(s) == ([("coupons", "offers")], [])


@pytest.mark.parametrize(("commits", "undo"), [(False, "git stash -q"), (True, "git reset -q --hard HEAD~")])
def test_work_that_is_put_away_is_not_pushed(s, commits, undo):
    sale = priced(s, "sale", commits=commits)
    s.project.run(undo, sale.cwd)
    found = sale.view("audit", land="1")
    assert (found["verdict"], [one["text"] for one in found["open"]]) == ("no", [Has("pushed")])
    review(sale, delivery=None, next="read its reply")


@pytest.mark.parametrize("merge", ["--ff-only", "--no-ff --no-edit"])
def test_commit_lands_though_a_rebase_changed_its_lines(s, merge):
    sale, _ = priced(s, "sale"), priced(s, "coupons")
    s.project.run("git merge -q coupons")
    s.project.run("! git rebase -q main", sale.cwd)
    assert conflicts(s) == ([], [Has("is left out. Its checkout is in the middle of a merge or a rebase")])
    review(sale, next="finish or abort the rebase that is under way in its checkout")
    s.project.run("echo PRICE = 2 > price.py && git add . && GIT_EDITOR=true git rebase --continue", sale.cwd)
    sale.expect(landed=False)
    s.project.run(f"git merge -q {merge} sale")
    sale.expect(landed=True, landed_on="local")


def test_copy_of_a_commit_from_before_its_amend_is_not_its_work(s):
    sale = priced(s, "sale")
    first, sale.age = sale.git("rev-parse HEAD"), 5 * MINUTE
    sale.prompt("Not that price")
    rewrite(sale, "price.py", "PRICE = 7\n")
    sale.run("git commit -a --amend --no-edit")
    sale.reply()
    s.project.run(f"git cherry-pick {first}")
    sale.expect(landed=False)


def test_revert_shows_before_it_is_pushed(s):
    sale = priced(s, "sale")
    s.project.run("git merge -q sale && git push -q && git revert --no-edit HEAD")
    review(sale, flags=["reverted"])
    assert "landed on origin/main, and reverted: " in s.product.text("/v1/today")


def test_squashed_work_stays_landed_after_its_worktree_and_its_commit_are_gone(s):
    sale = priced(s, "sale")
    sale.exit()
    s.project.run(f"git merge -q --squash sale && git commit -qm Sale && git worktree remove {sale.cwd}")
    s.project.run("git branch -qD sale && git reflog expire --expire=now --all && git gc -q --prune=now")
    sale.expect(landed=True, project=s.project.path.name)


def test_rivals_commit_of_the_same_second_and_subject_is_no_copy(s):
    sale = priced(s, "sale")
    date = sale.git("log -1 --format=%aI")
    s.project.run(f"echo PRICE = 9 > price.py && git commit -qam 'Price for sale' --date {date}")
    sale.expect(landed=False)


def test_amending_your_commit_makes_only_its_edits_its_own(s):
    s.branch("sale")
    s.project.run("seq 200 > mine.py && git add -A && git commit -qm Mine", s.cwd)
    s.prompt("Set the price, and amend")
    rewrite(s, "price.py", "PRICE = 2\n")
    s.run("git commit -a --amend --no-edit")
    s.run("seq 50 > generated.py && git add -A && git commit --amend --no-edit")
    s.reply()
    review(s, delivery="committed", changes={"files": 2, "added": 51, "removed": 1})


def test_conflict_that_was_resolved_on_the_remote_is_over(s):
    sale = priced(s, "sale")
    s.project.run("git push -q origin sale && echo PRICE = 9 > price.py && git commit -qam Nine && git push -q")
    review(sale, flags=["conflict"])
    s.project.run("git switch -q --detach sale && git merge -q -X ours main && git push -q origin HEAD:sale")
    review(sale, flags=[], next="run the tests")


def test_commit_that_was_reset_away_conflicts_no_more_though_the_remote_has_it(s):
    s.branch("sale")
    s.prompt("Set the price")
    s.edit("sale.py")
    s.run("git add -A && git commit -m Sale")
    rewrite(s, "price.py", "PRICE = 2\n")
    s.run("git commit -am Price && git push -u origin sale && git reset --hard HEAD~")
    s.reply()
    s.project.run("echo PRICE = 9 > price.py && git commit -qam Nine")
    review(s, flags=[])


def test_request_that_waits_is_named_once_a_later_one_is_squashed(s):
    s.age = 10 * MINUTE
    for name in ("first", "second"):
        s.prompt(f"Write the {name} module")
        s.edit(f"{name}.py", "".join(f"{name}_{number} = {number}\n" for number in range(10)))
        s.reply()
        s.project.run(f"git switch -qc {name} && git add -A && git commit -qm {name} && git switch -q main")
    s.project.run("git merge -q --squash second && git commit -qm Squashed")
    assert "committed on first but not landed" in s.product.text("/v1/today")


def test_branch_that_the_remote_dropped_is_not_called_unpushed(s):
    s.branch("sale")
    s.prompt("Set the price")
    s.run("sed -i s/1/2/ price.py")
    s.reply()
    s.project.run("git commit -qam Sale && git push -qu origin sale", s.cwd)
    s.project.run("git merge -q --squash sale && git commit -qm Squashed && git push -q origin main :sale")
    assert "the branch is not pushed" not in still_open(s, land="1")


def test_work_that_you_pushed_to_the_default_branch_needs_no_merge(s):
    s.prompt("Set the prices")
    rewrite(s, "price.py", "PRICE = 2\nTAX = 3\n")
    s.check()
    s.commit()
    s.reply()
    s.project.run("sed -i s/3/4/ price.py && git commit -qa --amend -m Reworded && git push -q")
    review(s, delivery="pushed", next="read the diff")


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("ending", "flags"),
    [
        ("git restore .", []),
        ("git stash -q", []),
        ("git commit -qam Mine && git push -q", ["landed_on_failure"]),
        ("sed -i s/2/3/ price.py && git commit -qam Reworked && git push -q", ["landed_on_failure"]),
    ],
)
def test_failed_attempt_after_landing_counts_only_if_you_keep_it(s, ending, flags):
    s.age = 10 * MINUTE
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.commit()
    s.push()
    s.prompt("Try another price")
    rewrite(s, "price.py", "PRICE = 2\n")
    s.check(ok=False)
    s.reply("That fails.")
    s.project.run(ending)
    review(s, flags=flags, checks="failed" if flags else "passed", delivery="landed")
