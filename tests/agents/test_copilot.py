"""What the real Copilot CLI wrote, moment by moment, and what its other modes and older releases write."""

import pytest

from slated.agents.copilot.todos import TodoTable
from slated.events import Todo
from tests.support.copilot import Copilot
from tests.support.product import Has
from tests.support.project import MINUTE, on
from tests.support.recordings import check_recording, recording

HALTED = {"status": "idle", "now": "interrupted"}
MOMENTS = {
    "subagent": {"status": "working", "live": True, "word": "Plan", "subagents": ["running"]},
    "failed": {"check_result": "failed", "subagents": ["finished"]},
    "background": {"check_result": "running"},
    "polled": {"check_result": "passed"},
    "question": {"needs": "question", "needs_text": "Round up?", "build_detail": "1 file, committed"},
    "finished": {"status": "finished", "now": "The total adds up now."},
    "permission": {"needs": "permission", "needs_text": "rm -f stale.log"},
    "refused": HALTED,
    "interrupted": HALTED,
    "error": {"needs": "error", "needs_text": Has("Credit balance is too low")},
    "compacted": {"status": "finished", "now": "It sums.", "goal": "Fix the total"},
    "plan": {"needs": "plan", "needs_text": "Coupons"},
    "approved": {"status": "working", "word": "Plan", "plan_detail": "todo list, plan approved"},
    "planned": {"status": "working", "latest_prompt": "Plan the coupons"},
}


@on(Copilot)
def test_recording(s):
    (file,) = recording(s, "copilot")[1][0]["files"]
    s.path = s.root / file
    s.hold()
    check_recording(s, "copilot", MOMENTS)


@on(Copilot)
def test_reply_on_autopilot_is_the_last_only_after_a_silence(s):
    s.event("user.message", content="Fix the total", agentMode="autopilot")
    s.reply("One step is done.")
    s.expect(status="working")
    s.event("user.message", content="Go on", agentMode="autopilot", isAutopilotContinuation=True)
    s.event("assistant.turn_start")
    s.reply("Another is done.")
    s.product.ahead = MINUTE
    s.expect(status="finished", now="Another is done.", latest_prompt=None)


@on(Copilot)
def test_plan_can_be_approved_into_autopilot(s):
    s.prompt("Plan the coupons")
    s.event("session.mode_changed", previousMode="plan", newMode="autopilot")
    s.reply("One step is done.")
    s.expect(status="working")


@on(Copilot)
def test_server_that_fails_to_start_stops_no_turn(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.event("session.error", errorType="mcp", message="Failed to start MCP Servers")
    s.expect(status="working")
    s.finish("3 passed in 0.1s")
    s.expect(check_result="passed")


@on(Copilot)
def test_early_release_has_a_flat_file_and_adds_the_time_to_prompts(s):
    s.path = s.root / "session-state" / f"{s.id}.jsonl"
    s.event("session.start", sessionId=s.id, copilotVersion="0.0.369")
    s.event("session.info", message=f"Folder {s.cwd} has been added to trusted folders.")
    s.prompt("Fix the total\n\n<current_datetime>2025-12-02T05:48:47.774Z</current_datetime>")
    s.start("pytest")
    s.result("1 failed in 0.1s\n<exited with exit code 1>")
    s.expect(goal="Fix the total", project="shop", live=None, check_result="failed")
    source, log = s.log()
    assert source.text_of(log.first_prompt) == "Fix the total"


@on(Copilot)
def test_permission_prompt_of_a_killed_process_is_gone_once_another_holds_it(s):
    s.age = MINUTE
    s.prompt("Clean up")
    s.request("rm -r dist")
    s.kill()
    s.hold()
    s.product.ahead = MINUTE
    s.expect(status="idle", live=True, pid=s.process.pid)


@on(Copilot)
def test_background_check_ends_by_a_notice(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.result("<command started in background with shellId: 7>")
    s.reply()
    s.expect(status="idle", check_result="running")
    s.event("system.notification", kind={"type": "shell_completed", "shellId": "7", "exitCode": 1})
    s.expect(check_result="failed")


def test_todos_follow_the_statements():
    table = TodoTable()
    table.repeat("INSERT INTO todos (id, title) VALUES ('a', 'Mend it'), ('b', 'Test it')")
    table.repeat("UPDATE todos SET status = 'done' WHERE id = 'a'")
    assert table.items == (Todo("Mend it", "completed"), Todo("Test it", "pending"))


@pytest.mark.parametrize(
    "query",
    [
        "ATTACH '{file}' AS other; DELETE FROM todos",
        "VACUUM INTO '{file}'; DELETE FROM todos",
        "INSERT INTO todos (title) WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n",
        "INSERT INTO todos (title) SELECT title FROM inbox",
    ],
)
def test_statement_that_cannot_be_repeated_leaves_the_todos_unknown(tmp_path, query):
    table = TodoTable()
    table.repeat(query.format(file=tmp_path / "other.db"))
    assert table.items is None
    assert list(tmp_path.iterdir()) == []


@on(Copilot)
def test_two_permission_prompts_are_both_named(s):
    """The newer may be the one on its screen."""
    s.prompt("Clear up")
    s.request("rm -r dist")
    s.request("rm cart.py")
    s.expect(now="Allow: one of 2 calls: rm -r dist — or — rm cart.py")


@on(Copilot)
def test_prompt_of_a_subagent_is_recorded_before_its_call(s):
    s.prompt("Clear up")
    child = s.subagent("tidy")
    child.event("permission.requested", requestId="r1", permissionRequest={"toolCallId": "c1"})
    child.event("tool.execution_start", toolCallId="c1", toolName="bash", arguments={"command": "pytest"})
    s.expect(now="Allow: pytest", check_result=None)
    child.event("permission.completed", requestId="r1", result={"kind": "approved"})
    s.expect(status="working", check_result="running")


@on(Copilot)
def test_subagent_works_on_after_escape_until_it_is_stopped_too(s):
    s.prompt("Fix the total")
    child = s.subagent("mend")
    child.start("pytest")
    s.interrupt()
    s.expect(status="working", now="subagent: mend", check_result="running")
    child.event("subagent.completed", toolCallId=child.launched_by, cancelled=True)
    s.expect(**HALTED)


@on(Copilot)
def test_turn_lasts_until_its_stop_hook_lets_it_end(s):
    s.prompt("Fix the total")
    s.reply()
    s.event("hook.start", hookType="agentStop")
    s.expect(status="working")
    s.event("hook.end", hookType="agentStop", output={"decision": "block", "reason": "The linter fails"})
    s.prompt("The linter fails")
    s.expect(status="working", latest_prompt=None)
    s.reply("It is mended.")
    for kind, hook in (("start", "agentStop"), ("end", "agentStop"), ("start", "notification")):
        s.event(f"hook.{kind}", hookType=hook)
    s.expect(status="finished", now="It is mended.")
