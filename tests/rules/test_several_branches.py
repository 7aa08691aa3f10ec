"""A session that commits on more than one branch."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import MINUTE, on
from tests.support.review import review, still_open


def commit_on(s, branch, file):
    s.run(f"git switch -c {branch} main")
    s.edit(file)
    s.commit(f"Mend {file}")


def pending(s):
    (project,) = s.product.get("/v1/today")["projects"]
    return [reason["text"] for one in project["pending"] for reason in one["reasons"]]


@on(Claude, Codex)
def test_branch_that_was_never_pushed_is_the_part_that_got_least_far(s):
    s.prompt("Mend both")
    commit_on(s, "total", "cart.py")
    commit_on(s, "tax", "tax.py")
    s.check()
    s.run("git push origin tax")
    s.reply()
    review(s, delivery="committed", verdict="yes", next="push or delete its branch total")
    assert still_open(s, land="1", ci="passed") == ["its commits on total are not pushed"]
    s.project.run("git push -q origin tax:main")
    review(s, delivery="committed", group="review")
    assert pending(s) == ["committed on total but not pushed"]
    assert s.product.get("/v1/conflicts")["warnings"] == [Has("total is left out")]
    s.exit()
    s.product.ahead = MINUTE
    s.expect(status="ended", folded=False)
    s.project.run("git push -q origin total")
    assert (review(s)["delivery"], still_open(s, land="1", ci="passed"), pending(s)) == ("landed", [], [])


@pytest.mark.parametrize("carry", ["git merge --no-edit total", "git cherry-pick total", "git branch -D total"])
def test_branch_whose_work_went_along_or_was_given_up_is_not_left(s, carry):
    s.prompt("Mend both")
    commit_on(s, "total", "cart.py")
    commit_on(s, "tax", "tax.py")
    s.run(f"{carry} && git push origin tax")
    s.reply()
    assert (review(s)["delivery"], still_open(s, land="1", ci="passed")) == ("pushed", [])


def test_one_commit_picked_onto_the_default_branch_leaves_the_rest(s):
    s.prompt("Mend both")
    commit_on(s, "total", "cart.py")
    s.edit("tax.py")
    s.commit("Mend the tax")
    s.run("git switch main && git cherry-pick total && git push && git switch total")
    s.reply()
    assert still_open(s, land="1", ci="passed") == ["its commits on total are not pushed"]


@pytest.mark.parametrize("has_moved_on", [True, False])
def test_backport_does_not_take_a_landing_back(s, has_moved_on):
    s.project.run("git branch release")
    if has_moved_on:
        s.project.advance()
    s.age = MINUTE
    s.prompt("Mend it, also in the release")
    s.edit()
    s.commit()
    s.push()
    s.age = 0
    s.run("git switch release && git cherry-pick main && git push origin release && git switch main")
    s.reply("Pushed to main and release.")
    review(s, delivery="landed", flags=[])


def test_commit_that_grew_after_its_first_form_was_merged_is_no_backport(s):
    s.branch("total")
    s.age = MINUTE
    s.prompt("Mend the total")
    s.edit()
    s.commit()
    first = s.git("rev-parse HEAD")
    s.project.advance()
    s.run("git rebase main")
    s.edit(text="".join(f"RATE_{number} = {number}\n" for number in range(5)))
    s.run("git commit -a --amend --no-edit")
    s.project.run(f"git merge -q --no-edit {first}")
    s.expect(landed=False)


def test_session_goes_by_the_branch_of_its_work_in_a_shared_checkout(s):
    s.prompt("Mend the total")
    commit_on(s, "total", "cart.py")
    s.reply()
    s.project.run("git switch -qc tax main")
    assert s.product.get("/v1/sessions/total")["id"] == s.id


def test_file_left_out_of_a_landed_commit_is_pending(s):
    s.prompt("Mend both")
    s.edit("shipping.py")
    s.edit()
    s.run("git commit -am Mend && git push")
    s.reply()
    assert (review(s)["delivery"], pending(s)) == ("uncommitted", ["edited but not committed: 1 file"])


def test_push_from_before_a_rebase_bears_out_no_claim(s):
    s.branch("total")
    s.prompt("Mend the total")
    s.edit()
    s.commit()
    s.run("git push origin total")
    s.project.advance()
    s.run("git rebase main")
    s.reply("Rebased and pushed.")
    assert [one["text"] for one in review(s)["flags"]] == [Has("it rebased after its last push")]
