"""Commits, pushes and merges that are not typed as plain `git` or `gh`."""

import pytest

from slated.shell.git_words import git_words
from tests.rules.test_repositories import committed
from tests.support.review import review

REQUEST = "https://gitlab.example.com/dev/shop/-/merge_requests/1\n"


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


@pytest.mark.parametrize("checkout", ["git co main", "git sw main", "gt checkout main", "gt down"])
def test_pass_on_another_branch_clears_nothing(s, checkout):
    committed(s)
    s.check(ok=False)
    s.pretend(f"{checkout} && pytest", "1 passed in 0.05s")
    s.expect(check_result="failed")


def test_request_that_pushes_its_own_branch(s):
    committed(s)
    s.pretend("glab mr create --fill --yes", REQUEST)
    s.pretend("glab ci status", "(failed) • 00m 00s\ttest\t\tunit\n\nPipeline state: failed\n", 1)
    s.reply()
    review(s, ci="failed")


@pytest.mark.parametrize(("said", "landed"), [("✓ Merged!", None), ("✓ Will auto-merge", False)])
def test_merge_on_gitlab(s, said, landed):
    committed(s)
    s.run("git push -u origin total")
    s.pretend("glab mr merge --yes -s", f"{said}\n{REQUEST}")
    s.expect(landed=landed)
