"""Names in the stead of ids, the search, and the headline."""

import os
import time
from unittest import mock
from urllib.parse import quote

import pytest

from slated.agents.tail import Tail
from slated.base import crew
from slated.base.files import size_in, stamp
from slated.engine.sieve import absent_from_files, needles_of
from tests.support.product import until
from tests.support.project import DAY


def found(s, words):
    return [row["id"] for row in s.product.get("/v1/find", words=words)["sessions"]]


def test_a_branch_names_its_session(s):
    other = s.another()
    for one, branch in ((s, "tax/é%41/audit"), (other, "tax/report")):
        one.branch(branch)
        one.prompt("Fix the total")
    for name in ("tax/é%41/audit", "TAX/É"):
        assert s.product.get(f"/v1/sessions/{quote(name, safe='')}")["id"] == s.id
    assert "tax/report" in s.product.get("/v1/sessions/tax")["error"]["message"]


def test_an_old_session_is_found_by_a_long_prompt_and_not_by_its_secret(s):
    s.live, s.age = False, 20 * DAY
    s.prompt("Tidy up")
    s.reply()
    s.prompt("Read on. " * 100 + "Die Straße, ÉTÉ, API_KEY=hunter2abc")
    s.edit("refunds.py")
    s.reply("Walrus")
    os.utime(s.path, (time.time() - 20 * DAY,) * 2)
    assert found(s, "hunter2") == found(s, "walrus") == found(s, "tidy zebra") == []
    assert found(s, "STRASSE été refunds.py") == [s.id]


def test_a_live_session_is_read_only_if_it_or_its_checkout_holds_the_word(s):
    s.prompt("Tidy up")
    s.project.run("git switch -qc walrus", s.cwd)
    with mock.patch.object(Tail, "catch_up") as read:
        assert (found(s, "zebra"), read.call_count) == ([], 0)
    assert found(s, "walrus") == [s.id]


def test_a_live_session_is_found_by_the_plan_doc_of_a_worktree_that_it_moved_to(s):
    s.prompt("Fix the total")
    s.edit((worktree := s.project.worktree("tax")) / "cart.py")
    s.project.write(worktree / ".slate/plans/tax.md", "# Walrus prices\n")
    assert found(s, "walrus") == [s.id]


def test_a_fault_in_ruling_out_loses_no_session(s):
    s.prompt("Fix the total")
    with mock.patch("glob.glob", side_effect=OSError):
        assert (found(s, "zebra"), found(s, "total")) == ([], [s.id])


def test_worker_processes_rule_out_the_same_sessions(s):
    other = s.another()
    s.prompt("Round the total")
    other.prompt("Raise the tax")
    with (
        mock.patch.multiple(crew, _BYTES_A_HAND=1),
        mock.patch("slated.engine.ruling_out.absent_from_each") as by_itself,
    ):
        until(lambda: all(size_in(stamp(str(one.path))) for one in (s, other)), "the stamps to settle")
        assert (found(s, "ROUND"), by_itself.call_count) == ([s.id], 0)


def test_the_headline_passes_over_what_says_nothing(s):
    for prompt in ("hi", "Round the tax down", "continue"):
        s.prompt(prompt)
        s.reply()
    row = s.product.get(f"/v1/sessions/{s.id}")
    assert (row["headline"], row["goal"]["text"]) == ("Round the tax down", "hi")


@pytest.mark.parametrize("words", ["on the whole cart", "gift-cards"])
def test_the_headline_keeps_a_command_whose_arguments_say_little(s, words):
    s.invoke("review", words)
    s.reply()
    assert s.expect()["headline"] == f"/review {words}"


@pytest.mark.parametrize(
    ("written", "word", "may_hold"),
    [("Stra\\u00DFe", "strasse", True), ("\\u0041bc", "abc", True), ("ПРИВЕТ", "привет", True), ("é", "tax", False)],
)
def test_the_sieve_sees_through_escapes_and_letter_case(tmp_path, written, word, may_hold):
    (path := tmp_path / "one.jsonl").write_text(written)
    assert (not absent_from_files(needles_of(word), [str(path)])) == may_hold


def test_the_start_of_a_listed_goal_names_its_session_where_nothing_else_fits(s):
    other = s.another()
    s.prompt("Add a wishlist")
    other.branch("add")
    other.prompt("Fix the total")
    assert s.product.get(f"/v1/sessions/{quote('add a wish')}")["id"] == s.id
    assert s.product.get("/v1/sessions/add")["id"] == other.id
