"""Commits, pushes and merges that are not typed as plain `git` or `gh`."""

import pytest

from slated.shell.git_words import git_words
from tests.support.product import Has
from tests.support.review import review, still_open

REQUEST = "https://gitlab.example.com/dev/shop/-/merge_requests/1\n"


@pytest.fixture
def committed(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    return s


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("git -C shop ci -am Fix", "commit -am Fix"),
        ("gt create total -am Fix", "commit total -am Fix"),
        ("gt create total", ""),
        ("gt modify -a", "commit --amend -a"),
        ("gt modify -cam Fix", "commit -cam Fix"),
        ("gt submit --stack -d --dry-run", "push --dry-run"),
        ("gt mail send", ""),
        ("gt", ""),
    ],
)
def test_what_git_would_be_told(typed, meant):
    assert " ".join(git_words(typed.split())) == meant


@pytest.mark.parametrize("checkout", ["git co", "git sw", "gt checkout"])
def test_pass_on_another_branch_clears_nothing(committed, checkout):
    committed.check(ok=False)
    committed.pretend(f"{checkout} main && pytest", "1 passed in 0.05s")
    committed.expect(check_result="failed")


def test_later_edit_that_is_committed_unseen_is_not_pushed_with_the_rest(committed):
    s = committed
    s.run("git push -u origin total")
    s.edit("tax.py")
    s.reply()
    s.project.run("git add . && git commit -qm Tax", s.cwd)
    assert "the branch is not pushed" in still_open(s, land="1")
    s.project.run("git push -q && echo fee > fee.py && git add . && git commit -qm Fee", s.cwd)
    assert Has("not pushed") not in still_open(s, land="1")


def test_later_edit_that_is_folded_into_its_commit_unseen(committed):
    s = committed
    s.run("echo 'TOTAL = sum(PRICES)' > cart.py")
    s.reply()
    s.project.run("git commit -qa --amend -m Other", s.cwd)
    s.expect(landed=False)
    s.project.run("git merge -q total")
    s.expect(landed=True)


def test_later_edit_that_lands_by_itself_does_not_land_the_commit(committed):
    s = committed
    s.edit("tax.py")
    s.reply()
    s.project.run(f"cp {s.cwd}/tax.py . && git add . && git commit -qm Tax")
    s.expect(landed=False)


def test_request_that_pushes_its_own_branch(committed):
    committed.pretend("glab mr create --fill --yes", REQUEST)
    committed.pretend("glab ci status", "(failed) • 00m 00s\ttest\t\tunit\n\nPipeline state: failed\n", 1)
    committed.reply()
    review(committed, ci="failed")


@pytest.mark.parametrize(("said", "landed"), [("✓ Merged!", None), ("✓ Will auto-merge", False)])
def test_merge_on_gitlab(committed, said, landed):
    committed.run("git push -u origin total")
    committed.pretend("glab mr merge --yes -s", f"{said}\n{REQUEST}")
    committed.expect(landed=landed)
