"""What the person or the forge does with a session's work after its own last commit."""

import pytest

from tests.rules.test_layouts import on_the_server
from tests.rules.test_repositories import committed
from tests.support.product import Has
from tests.support.review import review, still_open

SQUASH = "git merge -q --squash origin/total && git commit -qm Squashed && git push -q origin main :total"


def test_later_edit_that_is_committed_unseen_is_not_pushed_with_the_rest(s):
    committed(s)
    s.run("git push -u origin total")
    s.edit("tax.py")
    s.reply()
    s.project.run("git add . && git commit -qm Tax", s.cwd)
    assert "the branch is not pushed" in still_open(s, land="1")
    s.project.run("git push -q && echo fee > fee.py && git add . && git commit -qm Fee", s.cwd)
    assert Has("not pushed") not in still_open(s, land="1")


def test_later_edit_that_is_folded_into_its_commit_unseen(s):
    committed(s)
    s.run("echo 'TOTAL = sum(PRICES)' > cart.py")
    s.reply()
    s.project.run("git commit -qa --amend -m Other", s.cwd)
    s.expect(landed=False)
    s.project.run("git merge -q total")
    s.expect(landed=True)


def test_later_edit_that_lands_by_itself_does_not_land_the_commit(s):
    committed(s)
    s.edit("tax.py")
    s.reply()
    s.project.run(f"cp {s.cwd}/tax.py . && git add . && git commit -qm Tax")
    s.expect(landed=False)


def pushed_and_edited_again(s, branch=None):
    if branch:
        s.project.run(f"git switch -qc {branch}")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push origin HEAD")
    s.edit("tax.py")
    s.reply()


def test_later_edit_that_is_committed_on_main_has_landed_only_locally(s):
    pushed_and_edited_again(s)
    s.project.run("git commit -qam Tax")
    s.expect(landed=True, landed_on="local")
    s.project.run("git push -q")
    s.expect(landed=True, landed_on="origin")


def test_later_edit_that_is_committed_on_a_new_branch_has_not_landed(s):
    pushed_and_edited_again(s)
    s.project.run("git switch -qc tax && git commit -qam Tax && git switch -q main")
    s.expect(landed=False)
    review(s, delivery="committed")
    s.project.run("git merge -q --squash tax && git commit -qm Squashed && git push -q")
    s.expect(landed=True, landed_on="origin")


def test_later_edit_that_is_committed_on_the_branch_checked_out_now_is_not_pushed(s):
    pushed_and_edited_again(s, "total")
    s.project.run("git switch -qc tax && git commit -qam Tax")
    review(s, delivery="committed")


def test_other_work_on_a_file_whose_later_edit_was_thrown_away(s):
    pushed_and_edited_again(s, "total")
    s.project.run("git restore .")
    on_the_server(s, SQUASH)
    s.project.run("git switch -q main && git pull -q && echo mine >> tax.py")
    s.expect(landed=True)


def test_later_edit_that_misses_the_squash(s):
    pushed_and_edited_again(s, "total")
    s.project.run("git commit -qam Tax")
    on_the_server(s, SQUASH)
    s.project.run("git switch -q main && git pull -q --prune")
    s.expect(landed=False)
    assert "the branch is not pushed" in still_open(s, land="1")


def test_later_edit_that_is_thrown_away_leaves_it_landed(s):
    pushed_and_edited_again(s)
    s.project.run("git restore .")
    s.expect(landed=True, landed_on="origin")


@pytest.mark.parametrize(("ending", "landed"), [(SQUASH, None), ("git push -q origin :total", False)])
def test_branch_that_is_reworked_on_the_forge_and_then_deleted(s, ending, landed):
    committed(s)
    s.check()
    s.run("git push -u origin total")
    s.reply()
    rework = "git switch -q total && echo other > cart.py && git commit -qam Rework && git push -q"
    on_the_server(s, f"{rework} && git switch -q main && {ending}")
    s.project.run("git fetch -q --prune")
    s.expect(landed=landed)
    review(s, flags=[], next="read the diff, and push it" if landed is False else "see whether its branch was merged")
    assert ("the branch is not pushed" in still_open(s, land="1")) == (landed is False)


def test_branch_that_the_forge_rebased_is_still_pushed(s):
    committed(s)
    s.run("git push -u origin total")
    s.reply()
    other = "echo fee > fee.py && git add . && git commit -qm Fee && git push -q && git switch -q total"
    on_the_server(s, f"{other} && GIT_COMMITTER_DATE=@$(($(date +%s) + 5)) git rebase -q main && git push -qf")
    s.project.run("git fetch -q")
    review(s, delivery="pushed")


def test_persons_own_change_to_a_file_that_has_landed(s):
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push")
    s.reply()
    s.project.run("echo other > cart.py && git commit -qam Rework && echo mine >> cart.py")
    assert Has("not committed") not in still_open(s, land="1")


def test_later_edit_that_is_thrown_away_leaves_it_pushed_under_the_persons_own_commit(s):
    pushed_and_edited_again(s, "total")
    s.project.run("git restore . && echo mine >> tax.py && git commit -qam Mine")
    assert Has("not pushed") not in still_open(s, land="1")


def test_removed_worktree_belongs_to_the_clone_and_not_to_a_bare_copy_beside_it(s):
    committed(s, at=s.project.path.parent / "shop-total")
    s.run("git push origin total")
    on_the_server(s, SQUASH)
    s.project.run(f"git pull -q && cp -r {s.project.origin} ../a.git && git worktree remove {s.cwd}")
    s.expect(landed=True, landed_on="origin")
