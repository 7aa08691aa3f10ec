import pytest

from tests.rules.test_audit import audit, work


def test_offer_of_more_goes_to_next(s):
    work(s, "The total is fixed. Want me to open a PR?")
    s.expect(status="needs_you")
    found = audit(s)
    assert found["open"] == []
    assert "Want me to open a PR?" in found["next"]


@pytest.mark.parametrize(
    ("prompt", "edits", "reply", "verdict"),
    [
        ("Fix the total", False, "It is a stray 1. Want me to go ahead?", "no"),
        ("Why is the total off?", False, "It is a stray 1. Want me to fix it?", "yes"),
        ("Fix the total and commit", True, "Fixed. Want me to commit?", "no"),
        ("Fix the totals", True, "One is fixed. Want me to do the rest?", "no"),
        ("Fix the total", True, "Which would you like to keep?", "no"),
    ],
)
def test_offer_is_open_where_the_task_waits_on_it(s, prompt, edits, reply, verdict):
    s.prompt(prompt)
    if edits:
        s.edit()
    s.reply(reply)
    assert audit(s)["verdict"] == verdict


@pytest.mark.parametrize(
    ("reply", "is_false"), [("Everything works now.", True), ("The new tests pass. One old test still fails.", False)]
)
def test_claim_after_a_failing_test(s, reply, is_false):
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.reply(reply)
    found = audit(s)
    assert found["verdict"] == "no"
    assert any(text.startswith("it says") for text in found["open"]) == found["claims_done"] == is_false
