"""What one session's answer gives in full."""

from tests.agents.test_contract import on_all
from tests.support.claude import Claude
from tests.support.project import on


@on_all("results")
def test_reply_and_failure_are_whole(s):
    reply = "First line.\n\n  " + "It adds up. " * 500 + "Done."
    s.prompt("Fix the total")
    s.edit()
    s.pretend("pytest", "noise\n" * 50 + "FAILED tests/test_cart.py::test_total - assert 1\n1 failed in 0.1s", 1)
    s.reply(reply)
    details = s.product.get(f"/v1/sessions/{s.id}")["details"]
    assert details["reply"] == reply
    (failure,) = details["failures"]
    assert failure["tests"] == ["tests/test_cart.py::test_total"]
    assert failure["output"].startswith("… earlier lines left out\nnoise\n")


@on(Claude)
def test_what_waits_is_whole(s):
    command = "cd build &&\n  rm -rf " + "cache/one " * 300 + "last"
    s.prompt("Clean up")
    s.request(command)
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["request"] == command
    assert "│ cd build &&\n│   rm -rf cache/o\n↪ ne cache/one cac\n" in s.product.text(
        f"/v1/sessions/{s.id}", width="18"
    )


@on_all("question")
def test_question_is_whole(s):
    question = "Which one?\n" + "Say so. " * 200 + "Well?"
    s.prompt("Choose")
    s.ask(question)
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["request"] == question
