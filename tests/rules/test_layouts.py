"""Landing with other remotes, several repositories, removed worktrees, and git in other languages."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from slated.shell.git import GitAction
from slated.shell.git_output import git_report
from slated.workspace import neighbours
from tests.rules.test_repositories import _reader, committed  # noqa: F401
from tests.support.product import Has
from tests.support.project import DAY, Not, Project
from tests.support.review import still_open


def on_the_server(s, script, remote=None):
    s.project.run(f"git clone -q {remote or s.project.origin} server && cd server && {script}", s.product.home)
    shutil.rmtree(s.product.home / "server")


def test_fork_lands_upstream(s):
    s.project.run(f"git clone -q --bare {s.project.origin} ../up.git && git remote add upstream ../up.git")
    committed(s)
    s.run("git push -u origin total")
    on_the_server(s, f"git pull -q {s.project.origin} total && git push -q", "up.git")
    s.expect(landed=False)
    s.project.run("git fetch -q upstream")
    s.expect(landed=True, landed_on="origin", land_detail="on upstream/main")


def test_quiet_push_to_the_only_remote(s):
    s.project.run("git remote rename origin forge && git switch -qc fee && git commit -q --allow-empty -m Fee")
    s.prompt("Push it")
    s.run("git push -q forge HEAD:main")
    s.expect(landed=True, land_detail="on forge/main")


def test_remote_for_deploying_is_no_landing(s):
    s.project.run(f"git clone -q --bare {s.project.origin} ../live.git && git remote add live $PWD/../live.git")
    committed(s)
    s.run("git push live HEAD:main")
    s.expect(landed=False)


def test_fetched_branch_is_not_pushed(s):
    s.project.run("git remote rename origin forge")
    committed(s)
    on_the_server(s, "git commit -q --allow-empty -m More && git push -q")
    s.run("git push forge total && git fetch forge")
    s.expect(landed=False, build_detail=Has("pushed total"))


@pytest.mark.parametrize(("old", "age", "landed"), [("master", 0, True), ("develop", 89, False), ("develop", 0, True)])
def test_origin_head_that_is_left_behind(s, old, age, landed):
    s.project.run(f"git push -q origin main:{old} && git remote set-head origin {old}")
    s.age = age * DAY
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push")
    assert s.product.get(f"/v1/sessions/{s.id}")["flow"]["landed"] is landed


@pytest.mark.parametrize("name", ["store/.bare", "store/.git", "store.git"])
def test_bare_clone(s, name):
    s.cwd = s.product.home / "trees/total"
    s.project.run(f"git clone -q --bare {s.project.origin} ../{name} && git -C ../{name} worktree add -q {s.cwd}")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.expect(project="store", landed=False)
    assert Has("not pushed") in still_open(s, land="1")
    s.run("git push origin total")
    assert Has("not pushed") not in still_open(s, land="1")
    s.run("git push origin HEAD:main")
    s.expect(landed=True, landed_on="origin")


@pytest.fixture
def above(s):
    Project(s.product, "work/api"), Project(s.product, "work/web")
    s.cwd = s.product.home / "work"
    s.prompt("Add a fee")
    s.edit("api/cart.py")
    s.edit("web/cart.py")
    s.run("cd api && git commit -am Fee && git push")
    return s


def test_each_of_several_repositories_must_land(above):
    above.expect(landed=False, project="work")
    assert Has("not committed: cart.py") in still_open(above, land="1")
    above.run("git -C web commit -qam Fee")
    above.expect(landed=True, landed_on="local")
    assert Has("not pushed") in still_open(above, land="1")
    above.run("git -C web push")
    above.edit("notes.txt")
    above.expect(landed=True, land_detail="on origin/main, 1 file left uncommitted")
    assert still_open(above, land="1").count(Has("push")) == 1  # the look at CI since the last one


def test_unknown_in_one_repository_is_not_no(above):
    shutil.rmtree(above.cwd / "web/.git/objects")
    above.expect(landed=None)


def test_worktree_of_an_inner_repository(above):
    above.run("git -C web commit -qam Fee && git -C api worktree add -q ../../fee")
    above.edit(above.product.home / "fee/tax.py")
    above.expect(landed=False)


def test_work_in_a_project_beside_its_own_must_land_too(s):
    library = Project(s.product, "library")
    s.prompt("Fix both")
    s.edit("cart.py")
    s.check()
    s.run("git commit -am Fix && git push")
    s.edit(library.path / "tax.py")
    s.expect(landed=False, project="shop", current="build", stale=True)
    files = s.product.get(f"/v1/sessions/{s.id}/diff")["files"]
    assert "../library/tax.py" in [file["path"] for file in files]
    s.run("cd ../library && git add . && git commit -m Tax && git push")
    s.expect(landed=True, landed_on="origin")


def test_work_only_in_a_project_beside_its_own(s):
    library = Project(s.product, "library")
    s.prompt("Fix the library")
    s.edit(library.path / "tax.py")
    s.expect(landed=False, current="build")
    assert Has("not committed: tax.py") in still_open(s, land="1")


@pytest.fixture
def both(s):
    library = Project(s.product, "library")
    s.prompt("Fix both")
    s.edit("cart.py")
    s.edit(library.path / "tax.py")
    return s


def test_pass_in_one_project_clears_no_failure_in_the_other(both):
    both.pretend("(cd ../library && pytest)", "1 failed in 1s", 1)
    both.pretend("pytest", "1 passed in 1s", 0)
    both.expect(check_result="failed")
    both.pretend("(cd ../library && pytest)", "1 passed in 1s", 0)
    both.expect(check_result="passed")


def test_push_of_one_project_hides_no_refusal_of_the_others(both):
    both.run("git -C ../library add . && git -C ../library commit -m Tax")
    both.pretend("git -C ../library push", "error: failed to push some refs to 'origin'", 1)
    both.run("git commit -am Fix && git push")
    both.reply()
    assert still_open(both) == ["its last push in library was rejected"]


@pytest.mark.parametrize("project", ["shop", "library"])
def test_refused_push_is_retried_from_a_subfolder(both, project):
    other = "library" if project == "shop" else "shop"
    both.run(f"cd ../{project} && mkdir sub && git add . && git commit -m Tax")
    both.pretend(f"git -C ../{project} push", "error: failed to push some refs to 'origin'", 1)
    both.run(f"git -C ../{project}/sub push")
    both.run(f"cd ../{other} && git add . && git commit -m Fix")
    both.reply()
    assert still_open(both) == []


def test_edit_that_is_left_or_taken_back_in_the_other_project(both):
    both.run("git commit -qam Fix && git push -q")
    both.reply("Pushed to main.")
    both.expect(landed=False)
    assert still_open(both) == []
    assert both.product.get("/v1/conflicts")["warnings"] == [Has("library is left out for session")]
    both.project.run("git -C ../library checkout -q . && git -C ../library clean -qfd")
    both.expect(landed=True, landed_on="origin")
    assert both.product.get("/v1/conflicts")["warnings"] == []


@pytest.mark.parametrize("name", [".dotfiles", "tmp/clone"])
def test_work_in_another_repository_is_not_followed_and_raises_no_alarm(s, name):
    other = Project(s.product, name)
    s.prompt("Change it there")
    s.edit(other.path / "tax.py")
    s.run(f"cd {other.path} && git add . && git commit -m Tax && git push")
    s.reply("I committed it and pushed it to main.")
    s.expect(landed=False, steps="overview")
    assert still_open(s) == []


def test_submodule_has_its_own_landing(s):
    part = Project(s.product, "part")
    s.project.run(f"git -c protocol.file.allow=always submodule -q add {part.origin} && git commit -qm Part", age=DAY)
    s.prompt("Raise the rate")
    s.edit("part/tax.py")
    s.run("cd part && git switch -q --detach && git commit -am Rate")
    s.run("git commit -am 'Take the part' && git push")
    s.expect(landed=False, project="shop")
    s.run("git -C part push origin HEAD:main")
    s.expect(landed=True, land_detail="on origin/main")


def test_submodule_of_a_removed_worktree_is_not_taken_for_landed(s):
    part, allowed = Project(s.product, "part"), "git -c protocol.file.allow=always submodule -q"
    s.project.run(f"{allowed} add {part.origin} && git commit -qm Part", age=DAY)
    s.branch("rate")
    s.project.run(f"{allowed} update --init", s.cwd)
    s.prompt("Raise the rate")
    s.edit("part/tax.py")
    s.run("cd part && git commit -am Rate")
    s.run("git commit -am 'Take the part' && git push origin HEAD:main")
    s.project.run(f"git worktree remove --force {s.cwd}")
    s.expect(landed=None)


@pytest.mark.parametrize(
    ("command", "output"),
    [("gh pr merge 9", ""), ("gh pr merge 9 --squash", "! The merge strategy for main is set by the merge queue\n")],
)
def test_queued_request_is_not_merged(s, command, output):
    committed(s)
    s.pretend(command, output)
    s.expect(landed=False, build_detail=Not(Has("merged")))


@pytest.mark.parametrize("by_the_person", [True, False])
def test_fetch_after_the_merge_ends_the_doubt(s, by_the_person):
    s.age = 60
    committed(s)
    s.run("git push -q origin total")
    s.pretend("gh pr merge --squash")
    s.run("git fetch origin total")
    s.expect(landed=None)
    (s.project.run if by_the_person else s.run)("git fetch")
    s.expect(landed=False)


def test_removed_worktree_is_sought_above(s):
    committed(s, at=s.product.home / "trees/of/total")
    s.project.run(f"git merge total && git worktree remove {s.cwd}")
    s.expect(landed=True, project="shop")


def test_guarded_folder_is_searched_only_by_the_setting(s):
    committed(s, at=s.product.home / "trees/total")
    s.project.run(f"git merge total && git worktree remove {s.cwd} && cd .. && mv shop Documents")
    s.expect(landed=None)
    s.project.run("mv Documents shop && mkdir Documents && mv shop Documents", s.product.home)
    s.expect(landed=None)
    s.project.user_settings('repository_dirs = ["$HOME/Documents"]')
    s.expect(landed=True, project="shop")


def test_macos_never_searches_a_guarded_folder(monkeypatch):
    monkeypatch.setattr(neighbours.sys, "platform", "darwin")
    home = os.path.expanduser("~")
    assert list(neighbours.folders_to_search(f"{home}/Documents/trees/total")) == [home]


def test_container_edits_after_its_commit(s):
    s.project.user_settings('repository_dirs = ["~"]')
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    for landed in (True, None):
        s.path.write_text(s.path.read_text().replace(str(s.cwd), "/no-such-mount/shop"))
        s.product.restart()
        s.expect(landed=landed)
        s.edit("tax.py")


def test_branch_name_that_is_not_utf8(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    if subprocess.run([b"git", b"switch", b"-qc", b"caf\xe9"], cwd=s.cwd, env=s.product.env).returncode:
        pytest.skip("this file system takes only UTF-8")
    assert Has("not committed") not in still_open(s, land="1")


def test_bare_repositories_must_be_explicit(s):
    s.cwd = s.product.home / "total"
    s.project.run(f"git -C {s.project.origin} worktree add -q {s.cwd}")
    s.project.run("git config --global safe.bareRepository explicit")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.expect(landed=False)


def test_git_in_every_language(s):
    translations = Path(shutil.which("git")).resolve().parents[1].glob("share/locale/*/LC_MESSAGES/git.mo")
    s.project.write(".git/hooks/pre-push", '#!/bin/sh\n[ -z "$NO" ] || { echo "1 failed"; exit 1; }\n')

    def report(verb, command):
        return git_report((GitAction(0, verb, None),), s.project.shell(command, s.cwd)[0])

    for language in ["en", *(file.parts[-3] for file in translations)]:
        s.product.env |= {"LANGUAGE": language, "LANG": "C.UTF-8"}
        for switch, branch in ((f"--orphan {language}", language), ("--detach main", None)):
            (commit,) = report("commit", f"git switch -q {switch} && git commit --allow-empty -m Try").commits
            assert (commit.branch, commit.sha) == (branch, s.project.run("git rev-parse --short HEAD"))
        push = f"git push origin HEAD:refs/heads/{language}"
        assert report("push", f"NO=1 {push}").hook_refused, language
        assert [ref.branch for ref in report("push", push).pushed] == [language]
        rejected = report("push", f"git push origin main:{language}")
        assert (rejected.push_failed, rejected.hook_refused) == (True, False)
        assert not report("push", "git push origin nothing").hook_refused, language


def test_change_of_the_upstream_is_seen_at_once(s):
    s.project.run(f"git clone -q --bare {s.project.origin} ../team.git && git remote add team $PWD/../team.git")
    committed(s)
    s.run("git push team HEAD:main")
    s.expect(landed=False)
    s.project.run("git branch -qu team/main main")
    s.expect(landed=True, land_detail="on team/main")
