import pytest

from slated.prose.verdicts import verdicts_in
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import MINUTE, on


@pytest.fixture(autouse=True)
def feature(s):
    s.branch("feature/Collaboration")


def crumb(s, after=0):
    s.product.ahead = after * MINUTE + 5
    found = s.view("crumb")
    return found["header"], found["footer"]


@on(Claude, Codex)
def test_diverge_counts_loops_and_verdicts(s):
    for words in ("Sketch some wireframes", "#1 #2 OK, #9 KO, #4 DIG", "OK 3, 5 and 8; DIG #4, #6, #7"):
        s.prompt(words)
        if "OK 3" not in words:
            s.reply()
    assert crumb(s, 18) == (
        "G | Collaboration | DIVERGE #####..... | L3 | 5/9 | 18m",
        "Provide OK/KO/DIG for: #4, #6, #7",
    )
    assert crumb(s, 32)[0] == "Y | Collaboration | DIVERGE #####..... | L3 | 5/9 | 32m!"
    assert crumb(s, 61)[0] == "R | Collaboration | DIVERGE #####..... | L3 | 5/9 | 61m!!"
    s.reply()
    s.prompt("4 dig")
    s.reply()
    s.prompt("4, 6-7 OK")
    assert crumb(s)[1] == 'All validated. Say "converge" to proceed.'
    assert (s.view("crumb")["metrics"]["rework"], s.view("crumb")["inferred"]) == (1, True)


@on(Claude, Codex)
def test_phases_and_their_limits(s):
    s.prompt("How is the total made?")
    assert crumb(s) == ("G | Collaboration | DIVERGE | L1 | 0m", "Exploring...")
    s.reply()
    s.plan_mode = True
    s.prompt("Plan it")
    assert crumb(s, 22)[0] == "G | Collaboration | DIVERGE OK | CONVERGE | L1 | 22m"
    assert (crumb(s, 41)[0][-4:], crumb(s, 91)[0][-5:]) == ("41m!", "91m!!")
    s.propose()
    assert crumb(s, 22) == ("Y | Collaboration | DIVERGE OK | CONVERGE | L1 | 0m", Has("Approve the plan"))
    s.approve()
    s.todos("x One", "> Add the membership entity", "Three", "Four", "Five")
    assert crumb(s, 9)[0] == "G | Collaboration | DIVERGE OK | CONVERGE OK | DEFINE ##........ | L1 | 1/5 | 9m"
    assert (crumb(s, 35)[0][-4:], crumb(s, 46)[0][-5:]) == ("35m!", "46m!!")
    s.edit()
    assert crumb(s, 12) == (
        "G | Collaboration | AGENT | C2/5 | 12m",
        "Commit 2/5 in progress: Add the membership entity...",
    )
    assert (crumb(s, 21)[0][-4:], crumb(s, 45)[0][-5:]) == ("21m!", "45m!!")


@on(Claude, Codex)
def test_takt_is_per_commit_and_waiting_is_not_takt(s):
    s.age = 60 * MINUTE
    s.prompt("Fix the total")
    s.edit()
    s.age = 50 * MINUTE
    s.commit()
    s.age = 45 * MINUTE
    s.reply()
    s.age = 25 * MINUTE
    s.prompt("Go on")
    s.age = 22 * MINUTE
    s.ask("Round up?")
    assert crumb(s) == ("Y | Collaboration | AGENT | 8m", "Choose option: Up / Down")
    assert s.lines("crumb")[1:] == [
        "---",
        "Next: Choose option: Up / Down",
        "",
        *("- Duration: 60min", "- Loops: 2", "- Rework: 0", "- Waiting: 42min", "- RED count: 0", "- Escalations: 0"),
        Has("G flowing, Y waiting"),
    ]


@pytest.mark.parametrize("tests", [["a", "a", "a"], ["a", "b", "c", "d", "e"]])
def test_jidoka_stop(s, tests):
    s.prompt("Fix the total")
    for name in tests:
        assert crumb(s)[0][0] == "G"
        s.edit()
        s.pretend("pytest", f"FAILED test_cart.py::test_{name}\n== 1 failed in 0.{len(s.path.read_text())}s ==", 1)
    assert crumb(s) == (
        "R | Collaboration | AGENT | JIDOKA STOP",
        "Reply with A (different approach), B (skip), C (pause), or D (abort)",
    )
    s.check()
    metrics = s.view("crumb")["metrics"]
    assert (crumb(s)[0][0], metrics["red"], metrics["escalations"]) == ("G", len(tests), 1)


def test_limits_are_settable_and_takt_shows_nowhere_else(s):
    s.project.user_settings("[takt]\ndiverge = [1, 2, 3]\n")
    s.prompt("Look around")
    assert crumb(s, 4)[0] == "R | Collaboration | DIVERGE | L1 | 4m!!"
    assert (
        s.product.text("/v1/statusline", session=s.id, template="{crumb}")
        == "R | Collaboration | DIVERGE | L1 | 4m!!\n"
    )
    assert "!!" not in s.product.text("/v1/sessions")
    s.project.user_settings("takt.diverge = [3, 2]\n")
    assert s.product.get("/v1/sessions")["warnings"] == [Has("three rising numbers")]


@pytest.mark.parametrize("words", ["ok 2 more things", "It returns 200 OK", "version 1.2 OK", "dig into 3 files"])
def test_ordinary_words_judge_nothing(words):
    assert list(verdicts_in(words)) == []


@pytest.mark.parametrize(
    ("reply", "footer"),
    [
        ("**Option A**: round once\n**Option B**: use cents\nWhich one?", "Choose option: A / B"),
        ("## Phase 1: the sum\n## Phase 2: the tax\nShall I start?", "Approve phasing: OK / REORDER / SPLIT"),
    ],
)
def test_gates(s, reply, footer):
    s.prompt("How should we fix the total?")
    s.reply(reply)
    assert crumb(s)[1] == footer


def test_autonomous_loop_counts_its_iterations(s):
    s.prompt("Keep going until the tests pass")
    for _ in range(2):
        s.edit()
        s.check(ok=False)
    s.edit()
    assert crumb(s)[1] == "Iteration 3/5..."


def test_time_before_an_exit_is_waiting(s):
    s.age = 300 * MINUTE
    s.prompt("Fix the total")
    s.edit()
    s.age = 290 * MINUTE
    s.reply()
    s.age = MINUTE
    s.user("<local-command-stdout>See ya!</local-command-stdout>")
    s.exit()
    assert (s.view("crumb")["light"], "- Waiting: 289min" in s.lines("crumb")) == ("Y", True)


def test_items_that_are_not_judged_yet_count_and_stay_open(s):
    s.prompt("Sketch some wireframes")
    s.reply("".join(f"{number}. A sketch\n" for number in range(1, 5)))
    s.prompt("1-2 OK")
    assert crumb(s) == (Has("| 2/4 |"), "Provide OK/KO/DIG for: #3, #4")
