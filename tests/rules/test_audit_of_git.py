"""What a session left half done in git, and who may be excused for asking."""

import os

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on
from tests.support.review import still_open

pytestmark = on(Claude, Codex)


def diverged(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.project.run("echo 'OTHER = 2' >> cart.py && git commit -qam Other && git push -q")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("git rebase main", "rebase"),
        ("git rebase --apply main", "rebase"),
        ("git pull --rebase origin main", "rebase"),
        ("git merge main", "merge"),
        ("git cherry-pick main", "cherry-pick"),
    ],
)
def test_conflict_that_it_left(s, command, name):
    diverged(s)
    s.run(command, ok=False)
    s.reply("Done.")
    s.expect(branch="total")
    assert still_open(s) == [f"its {name} is unfinished"]
    s.project.run(f"git {name} --abort", s.cwd)
    assert still_open(s) == []


def test_conflict_of_the_persons_own(s):
    s.age = 600
    diverged(s)
    s.pretend("git merge other")
    s.reply("Done.")
    s.project.shell("git merge main", s.cwd)
    assert still_open(s) == []


def test_refused_push_is_open_until_the_work_is_pushed(s):
    diverged(s)
    s.run("git push origin HEAD:main", ok=False)
    s.reply("It is live.")
    assert still_open(s) == ["its last push was rejected"]
    s.project.run("git push -q origin total", s.cwd)
    assert still_open(s) == []


def test_open_call_is_excused_only_for_the_session_itself(s):
    s.prompt("Ship it")
    s.start("make deploy && slatectl audit")
    assert still_open(s) == still_open(s, hint="another", pid=str(os.getpid())) == [Has("it still runs")]
    assert still_open(s, hint=s.id) == []


def test_hook_that_is_seen_to_run_need_not_be_installed_now(s):
    s.project.add({".husky/pre-commit": "pytest && mypy .\n"})
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.pretend("git commit -am Fix", "[main 1a2b3c4] Fix\n 1 file changed")
    s.expect(check_result="failed")
    s.pretend("git commit -am Fix", "===== 3 passed in 0.05s =====\n[main 1a2b3c5] Fix\n 1 file changed")
    s.expect(check_result="passed")
    s.pretend("git commit -am Fix", "===== 1 failed in 0.05s =====", 1)
    s.expect(check_result="failed")
    s.pretend("git commit -qam Fix")
    s.expect(check_result="passed")


def test_push_in_a_throwaway_repository_is_not_its_own(s):
    s.prompt("Can a branch point at a blob?")
    s.run("work=$(mktemp -d -p ~); git -C $work init -q; git -C $work push $work main", ok=False)
    s.reply()
    assert still_open(s) == []


@pytest.mark.parametrize("command", ["git stash && git pull && ! git stash pop", "git pull --rebase --autostash"])
def test_stash_that_came_back_with_conflicts_is_open(s, command):
    other = s.project.worktree("other")
    s.project.run("echo 'OTHER = 2' >> cart.py && git commit -qam Other && git push -q origin HEAD:main", other)
    s.prompt("Fix the total")
    s.edit()
    s.run(command)
    s.reply()
    assert still_open(s) == ["a stash left conflicts in cart.py"]
    s.run("sed -i '/^[<=>]\\{7\\}/d' cart.py")
    s.reply()
    assert still_open(s) == []


def test_markers_that_it_wrote_itself_are_no_conflict(s):
    s.project.run("echo x >> cart.py && git stash -q")
    s.prompt("Explain stashes")
    s.edit("stashes.md", "Git writes:\n>>>>>>> Stashed changes\n")
    s.reply()
    assert still_open(s) == []
