"""Landing through rewritten history, and in repositories of every kind."""

import shutil
import subprocess

import pytest

from slated.git import libgit
from slated.git.repository import CannotTell
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on


@pytest.fixture(params=["pygit2", "git"], autouse=True)
def _reader(request, monkeypatch):
    """Each story is read through pygit2, and through the git program as if pygit2 could not open the repository."""

    def refuse(_common):
        raise CannotTell

    if request.param == "git":
        monkeypatch.setattr(libgit, "LibGit", refuse)


def committed(s, branch="total", at=None):
    s.cwd = s.project.worktree(branch, at)
    s.prompt("Fix the total")
    s.edit()
    s.commit()


def test_quiet_amend_replaces_the_commit(s):
    committed(s)
    s.run("git checkout -q HEAD~1 cart.py")
    s.edit("tax.py")
    s.run("git commit -qa --amend --no-edit")
    s.expect(landed=False)
    s.project.run("git merge --squash total && git commit -m Squashed")
    s.expect(landed=True)


def test_rebased_onto_a_change_to_the_same_file(s):
    committed(s)
    s.project.run("sed -i.log '1i # Prices in cents.' cart.py && git commit -qam Comment")
    s.run("git rebase main")
    s.expect(landed=False)
    s.project.run("git merge --ff-only total")
    s.expect(landed=True)


def test_squashed_and_then_rewritten_on_main(s):
    committed(s)
    s.project.run("git merge --squash total && git commit -m Squashed && echo new > cart.py && git commit -am New")
    s.expect(landed=True)


def test_quiet_push(s):
    s.branch("total")
    s.project.run("echo 1 >> tax.py && git commit -qam Fee", s.cwd, age=600)
    s.prompt("Push it")
    s.run("git push -q origin HEAD:main")
    s.expect(landed=True, landed_on="origin")


def test_discarded_worktree_leaves_nothing_to_push(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.run("sed -i.log 's/ + 1//' cart.py && git commit -qam 'Fix the total'")
    s.reply()
    s.project.run(f"git worktree remove --force {s.cwd} && git branch -D total")
    assert s.product.get(f"/v1/sessions/{s.id}")["review"]["delivery"] == "unknown"


def test_quiet_commit_in_a_removed_worktree(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.run("sed -i.log 's/ + 1//' cart.py && git commit -qam 'Fix the total'")
    s.project.run(f"git merge --no-ff total && git worktree remove {s.cwd} && git branch -d total")
    s.expect(landed=True, build="done")


@pytest.mark.parametrize(
    "merge", ["git merge --no-ff total", "git merge --squash total && git commit -qm 'Total (#2)'"]
)
@pytest.mark.parametrize("commits_itself", [True, False])
def test_removed_worktree_that_printed_no_hash_stays_landed(s, commits_itself, merge):
    s.cwd = s.project.worktree("total", s.product.home / "trees/total")
    s.prompt("Fix the total")
    s.edit()
    commit = "git commit -qam 'Fix the total'"
    s.run(commit) if commits_itself else s.project.run(commit, s.cwd)
    s.project.run(f"{merge} && git worktree remove {s.cwd} && git branch -D total")
    s.expect(landed=True, project="shop")


@pytest.mark.parametrize("command", [None, "sed -i.log 's/ + 1//' cart.py", "echo 1 > cart.py && rm tax.py"])
def test_removed_folder_is_not_given_a_repository_for_its_file_names(s, command):
    s.cwd = s.project.worktree("total", s.product.home / "trees/total")
    s.prompt("Fix the total")
    s.run(command) if command else s.edit()
    s.project.run(f"git worktree remove --force {s.cwd}")
    s.project.advance("cart.py")
    s.expect(landed=None, project="total")


def test_removed_worktree_beside_its_repository(s):
    committed(s, at=s.product.home / "shop-total")
    s.project.run(f"git merge total && git worktree remove {s.cwd}")
    s.expect(landed=True)


@pytest.mark.parametrize(
    ("folder", "landed"),
    [("shop.worktrees", True), ("shop__worktrees", True), ("shop-worktrees", True), ("shop-site.worktrees", False)],
)
def test_session_that_went_to_a_worktree_which_a_tool_made_and_removed(s, folder, landed):
    tree = s.project.worktree("total", s.product.home / folder / "total")
    s.prompt("Fix the total")
    s.edit(tree / "cart.py")
    s.run(f"cd {tree} && git commit -am 'Fix the total'")
    s.project.run(f"git merge --no-ff total && git worktree remove {tree} && git branch -d total")
    s.expect(landed=landed)


def test_removed_worktree_far_from_a_repository_that_another_session_knows(s):
    s.project.run("mkdir ../deep && mv ../shop ../deep")
    s.project.path = s.product.home / "deep/shop"
    committed(s, at=s.product.home / "far" / "away")
    s.project.run(f"git merge total && git worktree remove {s.cwd}")
    s.expect(landed=None)
    s.another().prompt("Explain the total")
    s.product.restart()
    assert s.product.get(f"/v1/sessions/{s.id}")["flow"]["landed"] is True


def test_commit_in_another_repository_is_not_this_work(s):
    s.prompt("Try something")
    s.run("git init -q ../scratch && cd ../scratch && git commit --allow-empty -m Try")
    s.expect(landed=False, steps="overview")


def test_clearing_the_way_for_a_worktree_is_no_build(s):
    s.prompt("Look at main")
    s.run("rm -rf ../look && git worktree add -q --detach ../look && git -C ../look commit -q --dry-run; true")
    s.expect(steps="overview")


def test_failed_commit_is_none(s):
    s.prompt("Commit it")
    s.run("git commit -qm 'Nothing here'; true")
    s.expect(landed=False)


def test_ignored_files_are_no_build_unless_tracked(s):
    s.project.run("echo 1 > kept.log && git add -f kept.log && git commit -qm Keep && mkdir dist", age=600)
    s.prompt("Tidy up")
    s.run("rm -r dist")
    s.edit("other.log")
    s.expect(steps="overview")
    s.edit("kept.log")
    s.expect(steps="overview build")


def test_edit_by_pattern_after_landing(s):
    committed(s)
    s.push()
    s.run("sed -i.log s/20/21/ *.py")
    s.expect(landed=False, land="done")


def test_edit_after_the_person_committed_keeps_land_lit(s):
    s.age = 600
    s.prompt("Fix the total")
    s.edit()
    s.project.run("git commit -am 'Fix it'", age=300)
    s.expect(landed=True)
    s.age = 0
    s.edit("tax.py")
    s.expect(landed=False, land="done", current="build")


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_repository_that_pygit2_cannot_open(s, option):
    shutil.rmtree(s.cwd / ".git")
    if subprocess.run(["git", "init", "-qb", "main", option, s.cwd], env=s.product.env).returncode:
        pytest.skip(f"this git has no {option}")
    s.project.run("git add -A && git commit -qm Open", age=600)
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -qam 'Fix the total'")
    s.expect(landed=False, branch="total", build_detail=Has("committed"))
    s.project.run("git merge --squash total && git commit -m Squashed")
    s.expect(landed=True)


@pytest.mark.parametrize("option", ["--filter=blob:none", "--depth=1", "--sparse"])
def test_clone_that_lacks_things(s, option):
    s.project.run("git config uploadpack.allowFilter true", s.project.origin)
    s.cwd = s.product.home / "clone"
    s.project.run(f"git clone -q {option} file://{s.project.origin} {s.cwd}")
    s.project.run("git sparse-checkout set --sparse-index docs" if option == "--sparse" else "true", s.cwd)
    s.prompt("Fix the total")
    s.run("git checkout -b total")
    s.edit()
    s.commit()
    s.expect(landed=False)
    s.project.run("git checkout -q main && git merge --squash total && git commit -m Squashed", s.cwd)
    s.expect(landed=True)


def test_broken_repository_is_unknown_with_a_warning(s):
    committed(s)
    shutil.rmtree(s.project.path / ".git/objects")
    s.product.restart()
    s.expect(landed=None, build="current")
    assert s.product.get("/v1/sessions")["warnings"] == [Has("git cannot tell")]


@on(Codex)
def test_resumed_in_another_worktree_it_no_longer_has_its_first_branch(s):
    s.age = 60
    s.prompt("Explain the total")
    s.reply()
    s.branch("total")
    s.started_in = s.cwd
    s.prompt("Fix it")
    s.edit()
    s.reply()
    s.expect(branch="total")
    s.exit()
    s.expect(status="ended", branch=None)
    assert s.product.ctl("resume", s.id, "--print").stdout.startswith(f"cd {s.cwd} ")
