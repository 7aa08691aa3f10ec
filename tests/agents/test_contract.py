"""The same stories, through every adapter. A new agent joins `EVERY`."""

import gc
from unittest import mock

import pytest

from slated.agents import AGENTS
from slated.log import Log
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.gemini import Gemini
from tests.support.opencode import OpenCode
from tests.support.product import Has
from tests.support.project import BUILD, DAY, DONE_WHEN, MINUTE, on

EVERY = (Claude, Codex, Gemini, OpenCode)
pytestmark = on(*EVERY)


def test_has_a_place_in_the_contract(s):
    assert [agent.agent for agent in EVERY] == [agent.agent for agent in AGENTS]
    s.prompt("Fix the total")
    s.expect(agent=s.agent, project="shop", branch="main", status="working", live=True, goal="Fix the total")


def test_from_overview_to_land(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.read("cart.py")
    s.search("total")
    s.expect(word="Overview", overview_detail="read 1 file, 1 search")
    s.todos("Mend the sum")
    s.failed_edit("cart.py")
    s.expect(word="Plan", build=None)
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


def test_the_person_commits_for_it(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.expect(landed=False)
    s.project.run("git commit -qam Total && git push -q")
    s.expect(landed=True)


def test_question_error_and_interruption(s):
    s.prompt("Fix the total")
    s.ask("Round up?")
    s.expect(needs="question", needs_text="Round up?")
    s.answer()
    s.expect(status="working")
    s.api_error()
    s.expect(needs="error")
    s.prompt("Again")
    s.interrupt()
    s.expect(status="idle")
    s.prompt("Again")
    s.refuse("pytest")
    s.expect(check_result=None)


def test_killed_agent_has_ended_and_can_be_resumed(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.expect(pid=s.process.pid)
    s.kill()
    s.product.ahead = MINUTE
    s.expect(status="ended", live=False, outcome="interrupted", check_result="unknown")
    found = s.view("whereabouts")
    assert (found["resume"][0], found["resume"][-1], found["folder"]) == (s.agent, s.id, str(s.cwd))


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


def test_old_session_leaves_memory_until_it_is_asked_for_again(s):
    def logs_held():
        with mock.patch("slated.engine.board._FORGET_EVERY", 0):
            s.product.get("/v1/sessions")
            s.product.get("/v1/sessions")
        gc.collect()
        logs = [one for one in gc.get_objects() if isinstance(one, Log) and one.file.startswith(str(s.product.home))]
        return len({id(log.first_prompt) for log in logs})  # a log and its frozen copy share their events

    s.age = DAY / 2  # older than other tests' agents, as a running one may own whatever was written since it began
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


def test_brief_and_skill(s):
    s.project.brief()
    s.skill("mend", "flow: overview plan edit check land\nrun: mend")
    s.prompt("Mend docs/briefs/total.md")
    s.expect(goal="Totals add up", done_when=DONE_WHEN, skill="mend", steps=BUILD)


def test_changes_are_pushed(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        subscription = daemon.subscribe()
        s.edit()
        s.reply("Mended.")
        subscription.expect(s.id, status="finished", now=Has("Mended"))
