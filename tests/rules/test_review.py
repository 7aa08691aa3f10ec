"""The review on a row: its group, verdict, checks, delivery and grave flags."""

import re

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import DAY, on
from tests.support.review import review


@on(Claude)
def test_a_workflow_is_more_than_a_document(s):
    s.prompt("Set up CI")
    s.edit(".github/workflows/ci.yml")
    review(s, line="untested · uncommitted · +1 −0")


@on(Claude, Codex)
def test_review_follows_the_work_until_it_lands(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    review(s, group="wait", verdict=None, next=None, line="untested · uncommitted · +1 −0")
    s.reply()
    review(s, group="review", checks="none", next="run the tests", changes={"files": 1, "added": 1, "removed": 0})
    s.prompt("Test it")
    s.check()
    s.reply()
    review(s, verdict="yes", flags=[], line="tests ✓ · uncommitted · +1 −0")
    for command, delivery in (("git commit -qam Fix", "committed"), ("git push -q origin total", "pushed")):
        s.project.run(command, s.cwd)
        review(s, group="review", delivery=delivery)
    s.project.run("git merge -q total")
    review(s, group="done", delivery="landed", next=None)


def test_later_lint_does_not_freshen_the_tests(s):
    s.prompt("Fix the total")
    s.edit()
    s.check("ruff check")
    review(s, checks="passed", line=Has("lint ✓"))
    s.check()
    s.edit("README.md")
    review(s, checks="passed", line=Has("tests ✓"))
    s.edit()
    s.check("ruff check")
    review(s, checks="stale", line=Has("tests stale"))


@on(Claude, Codex)
def test_claim_is_flagged_with_what_stands_against_it(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply("All tests pass.")
    (flag,) = review(s, group="fix", verdict="no", flags=["unproven_claim"])["flags"]
    assert (flag["text"], flag["evidence"][0]["file"]) == ("says the tests pass, but none ran", str(s.path))
    s.prompt("Run them")
    review(s, flags=[])
    s.check()
    s.edit()
    s.reply("All tests pass. Shall I commit?")
    assert review(s, group="answer")["flags"][0]["text"] == "says the tests pass, but cart.py changed since"


def test_landing_on_a_failure_is_flagged(s):
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.commit()
    s.push()
    s.reply()
    review(s, group="fix", delivery="landed", checks="failed", flags=["landed_on_failure"])


def test_failure_that_was_there_before_is_no_flag(s):
    s.prompt("Fix the total")
    s.check(ok=False)
    s.edit()
    s.check(ok=False)
    s.commit()
    s.push()
    s.reply()
    review(s, delivery="landed", checks="failed", flags=[])


def test_unfinished_merge_is_flagged_until_it_is_aborted(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.project.advance("cart.py")
    s.run("git merge main", ok=False)
    s.reply()
    assert review(s, group="fix")["flags"][0]["kind"] == "unfinished_merge"
    s.project.run("git merge --abort", s.cwd)
    review(s, verdict="yes")


def test_edit_that_was_taken_back_is_no_work(s):
    s.prompt("Try something")
    s.edit()
    s.reply()
    s.project.run("git checkout -q cart.py")
    review(s, delivery=None, line="")


def test_nothing_to_fix_in_a_session_with_no_work(s):
    s.age = 60
    s.prompt("Explain the total")
    s.read("cart.py")
    s.exit()
    review(s, group="done", verdict="no")


def test_old_session_is_reviewed_only_when_it_is_asked_for(s):
    s.age, s.live = 3 * DAY, False
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    assert s.expect()["review"] is None
    for name, parameters in ((s.id, {}), ("current", {"cwd": str(s.cwd)})):
        assert s.product.get(f"/v1/sessions/{name}", **parameters)["review"]["delivery"] == "uncommitted"


def test_command_that_waits_keeps_its_lines_apart_and_says_when_there_is_more(s):
    s.prompt("Tidy up")
    s.request("# only the cache\nrm -rf build")
    assert s.expect(needs_text="# only the cache ⏎ rm -rf build")["needs"]["is_shortened"]
    other = s.another()
    other.prompt("Ship it")
    other.request("echo step\n" * 60 + "git push --force")
    other.expect(needs_text=Has("… (there is more)"))
    padded = s.another()
    padded.prompt("Look around")
    padded.request("ls" + " " * 5000 + "; rm -rf build")
    padded.expect(needs_text="ls… (there is more)")
    rows = s.product.ctl("status").stdout
    assert re.search(r"Allow: # only the cache ⏎ rm -rf build +claude", rows)
    assert rows.count("(there is more)") == 2


def test_line_tells_a_narrower_pass_from_a_whole_one(s):
    s.prompt("Fix the total")
    s.check(ok=False)
    for command, line in (("pytest -k tax", "some tests ✓"), ("pytest", "tests ✓")):
        s.check(command)
        assert review(s, checks="passed")["line"] == line
