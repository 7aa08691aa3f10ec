"""The same stories, through every adapter. A new agent joins `EVERY`, and sits out what its writer `lacks`."""

import gc
import re
from unittest import mock

import pytest

from slated.agents import AGENTS
from slated.log import Log
from tests.support.claude import Claude
from tests.support.cline import Cline
from tests.support.codex import Codex
from tests.support.copilot import Copilot
from tests.support.cursor import Cursor
from tests.support.gemini import Gemini
from tests.support.kilo import Kilo
from tests.support.opencode import OpenCode
from tests.support.pi import Pi
from tests.support.product import Has
from tests.support.project import BUILD, DAY, DONE_WHEN, MINUTE, on
from tests.support.qwen import Qwen
from tests.support.review import review

EVERY = (Claude, Codex, Gemini, OpenCode, Kilo, Copilot, Pi, Cursor, Cline, Qwen)


def on_all(*features):
    """Tell a story for each agent that has these features."""
    return on(*(agent for agent in EVERY if agent.has(*features)))


@on_all()
def test_has_a_place_in_the_contract(s):
    assert [agent.agent for agent in EVERY] == [agent.agent for agent in AGENTS]
    s.prompt("Fix the total")
    s.expect(agent=s.agent, project="shop", branch="main", status="working", goal="Fix the total")
    s.expect(live=True if s.has("liveness") else None)


@on_all()
def test_detached_head_is_no_branch(s):
    s.project.run("git switch -q --detach")
    s.prompt("Fix the total")
    s.reply()
    s.kill()
    s.product.ahead = 60 * MINUTE
    s.expect(status="ended", branch=None)


@on_all("results")
def test_from_overview_to_land(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.read("cart.py")
    s.search("total")
    s.expect(word="Overview", overview_detail="read 1 file, 1 search")
    if s.has("todos"):
        s.todos("Mend the sum")
    s.failed_edit("cart.py")
    s.expect(word="Plan" if s.has("todos") else "Overview", build=None)
    s.edit()
    s.start("pytest")
    s.expect(word="Check", check_result="running")
    s.finish("3 passed in 0.1s")
    s.commit()
    s.expect(check_result="passed", build_detail="1 file, committed", landed=False)
    s.push()
    s.reply("It is on main.")
    s.expect(status="finished", row="▬▬▬▬▬ Land", landed_on="origin", now="It is on main.")


@pytest.mark.parametrize(("command", "code"), [("pytest", 1), ("pytest | tail -3", 0)])
@on_all("results")
def test_failed_check_stands_until_it_passes(s, command, code):
    s.prompt("Fix the total")
    s.edit()
    s.check(command, ok=False, code=code)
    s.reply("All tests pass.")
    s.expect(word="Check failed")
    assert s.view("audit")["verdict"] == "no"
    s.prompt("Again")
    s.check()
    s.reply()
    s.expect(word="Check", check_result="passed")


@on_all()
def test_a_greeting_is_no_headline(s):
    s.prompt(f"Hello {s.agent.title()}!")
    s.reply()
    s.prompt("Round the tax down")
    assert s.product.get(f"/v1/sessions/{s.id}")["headline"] == "Round the tax down"


@on_all()
def test_the_person_commits_for_it(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.expect(landed=False)
    s.project.run("git commit -qam Total && git push -q")
    s.expect(landed=True)


@on_all()
def test_question_error_and_interruption(s):
    s.prompt("Fix the total")
    if s.has("question"):
        s.ask("Round up?")
        s.expect(needs="question", needs_text="Round up?")
        s.answer()
    s.expect(status="working")
    if s.has("api_error"):
        s.api_error()
        s.expect(needs="error")
        s.prompt("Again")
    if s.has("interruption"):
        s.interrupt()
        s.expect(status="idle")
        s.prompt("Again")
    if s.has("refusal"):
        s.refuse("pytest")
        s.expect(check_result=None)


@on_all("permission")
def test_permission_prompt_needs_you(s):
    s.prompt("Fix the total")
    s.edit()
    s.request("rm -r dist")
    s.product.ahead = MINUTE
    s.expect(status="needs_you", needs="permission", needs_text=Has("rm -r dist"), word="Build")
    review(s, group="answer")
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["request"] == "rm -r dist"


@on_all("results")
def test_review_weighs_the_whole_reply(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply(reply := "Here is why.\n\n" + "It adds up. " * 900 + "\n\nAll tests pass.")
    review(s, group="fix", verdict="no", flags=["unproven_claim"])
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["reply"] == reply
    s.prompt("Run them")
    s.check()
    s.reply()
    review(s, group="review", verdict="yes", flags=[], checks="passed", delivery="uncommitted")


@on_all("diff")
def test_diff_holds_only_its_own_lines(s):
    s.project.run("echo THEIRS = 1 >> tax.py")
    s.prompt("Fix the total")
    s.edit("cart.py", "ONE = 1\n")
    s.edit("fees.py", "TWO = 2\n")
    s.reply()
    assert [line for line in s.lines("diff", raw="1") if re.match(r"[+-]\w", line)] == ["+ONE = 1", "+TWO = 2"]
    review(s, changes={"files": 2, "added": 2, "removed": 0})


@on_all("liveness")
def test_killed_agent_has_ended_and_can_be_resumed(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.expect(pid=s.process.pid)
    s.kill()
    s.product.ahead = MINUTE
    s.expect(status="ended", live=False, outcome="interrupted", check_result="unknown")
    found = s.view("whereabouts")
    assert found["folder"] == str(s.cwd)
    if s.has("resume"):
        assert found["resume"][0].startswith(s.agent) and s.id in found["resume"][-1]


@on_all("subagents")
def test_subagents_work_is_its_parents(s):
    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    child.edit()
    s.expect(status="working", subagents=["running"], build_detail="1 file")
    child.reply()
    s.collect(child)
    s.reply()
    s.expect(status="finished", subagents=["finished"])
    assert len(s.product.sessions()) == 1


@on_all("subagents")
@mock.patch("slated.agents.processes.find", lambda *_: [])  # other tests' agents would keep it among the recent
def test_old_session_leaves_memory_until_it_is_asked_for_again(s):
    def logs_held():
        with mock.patch("slated.engine.board._FORGET_EVERY", 0):
            s.product.get("/v1/sessions")
            s.product.get("/v1/sessions")
        gc.collect()
        logs = [one for one in gc.get_objects() if isinstance(one, Log) and one.file.startswith(str(s.product.home))]
        return len({id(log.first_prompt) for log in logs})  # a log and its frozen copy share their events

    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    child.edit()
    child.reply()
    s.collect(child)
    s.reply()
    child.kill()
    s.kill()
    assert logs_held() == 2
    s.product.ahead = 3 * DAY
    before = s.product.get(f"/v1/sessions/{s.id}")
    assert logs_held() == 0
    assert s.product.get(f"/v1/sessions/{s.id}") == before


@on_all("unknown_records")
def test_unknown_record_shows_in_doctor_and_changes_no_row(s):
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply()
    before = s.expect()
    assert s.product.unknown_records() == []
    s.unknown_record("hologram")
    assert s.expect() == before
    assert s.product.unknown_records() == [Has("hologram")]


@on(Claude, Codex, Gemini, Copilot, Pi, Cursor, Qwen)
def test_records_that_share_a_line_are_all_read(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply(reply := "It adds up. " * 900 + "Mended.")
    first, *lines = s.path.read_bytes().splitlines()
    s.path.write_bytes(b"\n".join([first, *(b"".join(lines[n : n + 3]) for n in range(0, len(lines), 3)), b""]))
    s.expect(status="finished", goal="Fix the total", build_detail="1 file")
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["reply"] == reply


def test_too_many_records_on_a_line_are_skipped_with_a_warning(s):
    s.prompt("Fix the total")
    s.append(b'{"type":"summary"}' * 1000 + b"\n")
    s.reply()
    s.expect(status="finished")
    assert s.product.get("/v1/sessions")["warnings"] == [Has("too many records on a line")]


@on_all("skills")
def test_brief_and_skill(s):
    s.project.brief()
    s.skill("mend", "flow: overview plan edit check land\nrun: mend")
    s.prompt("Mend docs/briefs/total.md")
    s.expect(goal="Totals add up", done_when=DONE_WHEN, skill="mend", steps=BUILD)


@on_all()
def test_changes_are_pushed(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        subscription = daemon.subscribe()
        s.edit()
        s.reply("Mended.")
        subscription.expect(s.id, status="finished", now=Has("Mended"))
