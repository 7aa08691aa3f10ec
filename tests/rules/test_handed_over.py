"""Work that goes on elsewhere: in a fresh session, a teammate or a subagent's background."""

import json

import pytest

from tests.support.claude import PLAN
from tests.support.codex import Codex
from tests.support.product import compare
from tests.support.project import DAY, HOUR, MINUTE, on


def refuses_a_plan(s, age):
    s.plan_mode, s.age = True, age
    s.prompt("Plan the fix")
    s.propose()
    s.deny()
    s.exit()


def opens_on(s, plan, age, folder=None):
    heir = s.another()
    heir.age, heir.cwd = age, folder or s.cwd
    heir.user(f"Implement the following plan:\n\n{plan}", planContent=plan)
    return heir


@pytest.mark.parametrize("age", [MINUTE, 40 * DAY])
def test_plan_approved_into_a_fresh_session(s, age):
    """It holds however old both are, whatever is asked, and for as long as the new transcript is there."""
    refuses_a_plan(s, age)
    s.expect(outcome="interrupted", plan=None)
    heir = opens_on(s, PLAN, age)
    s.expect(status="ended", outcome="completed", word="Plan")
    s.product.restart()
    compare(s.product.get(f"/v1/sessions/{s.id}"), {"outcome": "completed", "word": "Plan"})
    assert "resume" not in s.product.text(f"/v1/sessions/{s.id}/audit")
    heir.path.unlink()
    s.expect(outcome="interrupted", plan=None)


def test_other_plans_leave_it_refused(s):
    refuses_a_plan(s, 2 * HOUR)
    opens_on(s, "# Export the orders\n", 2 * HOUR)
    opens_on(s, PLAN, HOUR)
    opens_on(s, PLAN, 2 * HOUR, s.product.home)
    s.expect(outcome="interrupted", plan=None)


def test_new_session_that_moved_to_a_worktree(s):
    refuses_a_plan(s, HOUR)
    opens_on(s, PLAN, HOUR).enter_worktree("total")
    s.expect(outcome="completed")


@on(Codex)
@pytest.mark.parametrize("age", [HOUR, 40 * DAY])
def test_plan_approved_into_a_fresh_thread(s, age):
    s.plan_mode, s.age, s.live = True, age, False
    s.prompt("Plan the fix")
    s.propose()
    s.expect(plan=None)
    plan = s.project.write(s.root / "attachments/a1/approved-plan.md", PLAN)
    heir = s.another()
    heir.age, heir.live = age - MINUTE, False
    heir.prompt(f"Read the approved plan at {plan} and implement it.")
    s.expect(outcome="completed", word="Plan")


def test_message_sets_a_teammate_to_work_again(s):
    s.prompt("Have a teammate port the cart")
    s.call("Agent", description="Port the cart", name="porter")
    s.result("Spawned.", {"status": "teammate_spawned", "agent_id": "porter@crew", "name": "porter"})
    s.reply()
    s.expect(status="working", subagents=["running"])
    notice = json.dumps({"type": "idle_notification", "from": "porter", "idleReason": "available"})
    s.user(f'<teammate-message teammate_id="porter">\n{notice}\n</teammate-message>')
    s.reply()
    s.expect(status="finished", subagents=["finished"])
    s.prompt("The rates too")
    s.call("SendMessage", to="porter", message="The rates too", recipient_kind="name")
    s.result("Sent.", {"success": True, "routing": {"target": "@porter"}})
    s.reply()
    s.expect(status="working", subagents=["running"], plan=None)


@pytest.mark.parametrize(("command", "state"), [("pytest", "running"), ("python3 -m http.server", "finished")])
def test_subagent_waits_for_a_check_but_not_for_a_server(s, command, state):
    s.prompt("Delegate it")
    child = s.subagent("Run it")
    child.background(command)
    child.reply("It runs.")
    s.collect(child)
    s.reply()
    s.report("shell")
    s.expect(subagents=[state])


@on(Codex)
def test_history_that_an_older_subagent_copied_is_not_its_own(s):
    s.prompt("Review the total")
    s.collect(first := s.subagent("first"))
    first.reply()
    second = s.another()
    second.id = second.rollout = "019f5141-7f90-7f63-9978-248cdf973f18"
    spawn = {"parent_thread_id": s.id, "agent_path": "/root/second"}
    second.meta = {"source": {"subagent": {"thread_spawn": spawn}}, "forked_from_id": s.id}
    second.event("task_started", turn_id="019f5129-5a3c-76e1-b796-fa7d9d963b83")
    second.row("event_msg", {"type": "sub_agent_activity", "kind": "started", "agent_thread_id": first.id})
    second.event("task_started", turn_id="019f5141-800e-7c90-9e19-b9e8d853b190")
    second.edit()
    second.reply()
    s.reply()
    found = s.expect(build="current")
    assert sorted((one["label"], one["state"]) for one in found["subagents"]) == [
        ("first", "finished"),
        ("second", "finished"),
    ]
