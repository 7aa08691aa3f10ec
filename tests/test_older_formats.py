"""The shapes that earlier releases wrote, and the merging of Codex's calls, scripts and items."""

import json
import time
import uuid

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import OUTPUTS, on, stamp

PASSED, FAILED = OUTPUTS["pytest"]


def legacy(s, version="0.145.0"):
    s.live, s.meta = None, {"cli_version": version, "history_mode": "legacy"}
    s.event("task_started")
    s.event("user_message", message="Fix the total")


def script(s, text, *printed, header="Script completed"):
    call_id = uuid.uuid4().hex
    s.response({"type": "custom_tool_call", "name": "exec", "call_id": call_id, "input": text})
    reply(s, call_id, printed, header)


def reply(s, call_id, printed, header="Script completed"):
    parts = [{"text": part} for part in (f"{header}\nWall time 1 seconds\nOutput:\n", *printed)]
    s.response({"type": "custom_tool_call_output", "call_id": call_id, "output": parts})


@on(Codex)
def test_script_completed_is_not_a_pass(s):
    legacy(s)
    script(s, "const r = await tools.exec_command({cmd: 'pytest'}); text(r.output)", "...")
    s.expect(check_result="unknown")
    script(s, "const cmd = `pytest`; text((await tools.exec_command({cmd})).output)", FAILED)
    s.expect(check_result="failed", retries=1)


@on(Codex)
def test_several_commands_in_one_script(s):
    legacy(s)
    text = "await Promise.all([tools.exec_command({cmd: 'pytest'}), tools.exec_command({cmd: 'ruff check'})])"
    script(s, text, *(json.dumps({"exit_code": code, "output": ""}) for code in (1, 0)))
    s.expect(check_result="failed", check_detail="pytest failed")


@on(Codex)
def test_check_ends_across_waits_and_polls(s):
    legacy(s)
    script(s, "text(await tools.exec_command({cmd: 'pytest'}))", header="Script running with cell ID 3")
    s.expect(check_result="running")
    s.response({"type": "function_call", "name": "wait", "call_id": "w", "arguments": '{"cell_id": "3"}'})
    reply(s, "w", ["collecting\n", "SESSION_ID=77"])
    s.expect(check_result="running")
    script(s, "text(await tools.write_stdin({session_id: 77}))", json.dumps({"exit_code": 0, "output": PASSED}))
    s.expect(check_result="passed")


@on(Codex)
def test_poll_of_a_command_that_has_ended_is_not_taken_for_anothers(s):
    legacy(s)
    script(s, "text(await tools.exec_command({cmd: 'pytest'}))", json.dumps({"exit_code": 0, "output": PASSED}))
    s.command_item({"command": ["/bin/bash", "-lc", "./deploy"], "process_id": "77"}, "", 1)
    script(s, "text(await tools.write_stdin({session_id: 77}))", json.dumps({"exit_code": 1, "output": "no"}))
    s.expect(check_result="passed")


@on(Codex)
def test_dead_code_never_ran(s):
    s.prompt("Look around")
    script(s, "if (false) await tools.exec_command({cmd: 'pytest'}) // tools.update_plan({})")
    s.expect(steps="overview")


@on(Codex)
def test_command_that_the_script_computes_comes_from_its_item(s):
    s.prompt("Run the tests")
    s.response(
        {"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": "tools.exec_command({cmd: a + b})"}
    )
    s.command_item({"command": ["/bin/bash", "-lc", "pytest"], "process_id": "5"}, FAILED, 1)
    reply(s, "c", [])
    s.expect(check_result="failed", retries=1)


@on(Codex)
def test_running_command_that_no_output_names(s):
    s.prompt("Run the tests")
    script(s, "text((await tools.exec_command({cmd: 'pytest'})).output)")
    s.message("developer", "<command_sessions>running 9</command_sessions>", "exec.command_sessions")
    s.expect(check_result="running")
    s.command_item({"command": ["/bin/bash", "-lc", "pytest"], "process_id": "9"}, FAILED, 1)
    s.expect(check_result="failed", retries=1)


@on(Codex)
def test_end_event_after_the_output_counts_once(s):
    legacy(s, "0.125.0")
    s.direct = True
    call_id = s.call("exec_command", {"cmd": "pytest"})
    s.chunk("Process exited with code 1", FAILED)
    s.event("exec_command_end", call_id=call_id, command=["bash", "-lc", "pytest"], exit_code=1, aggregated_output="")
    s.expect(retries=1)


@on(Codex)
def test_rollback_in_the_same_file(s):
    legacy(s, "0.125.0")
    s.event("task_complete", last_agent_message="Done.")
    s.event("task_started")
    s.direct = True
    s.call("exec_command", {"cmd": "pytest"})
    s.chunk("Process exited with code 1", FAILED)
    s.event("thread_rolled_back", num_turns=1)
    s.expect(status="finished", steps="overview")


@on(Codex)
def test_rollout_with_no_envelopes(s):
    s.path = s.root / f"sessions/2025/09/01/rollout-2025-09-01T00-00-00-{s.id}.jsonl"
    s.line({"id": s.id, "timestamp": stamp(time.time())})
    for text in (f"<environment_context>\n<cwd>{s.cwd}</cwd>", "Fix the total"):
        s.line({"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]})
    s.line({"record_type": "state"})
    s.line({"type": "function_call", "name": "shell", "call_id": "c", "arguments": '{"command": ["pytest", "-q"]}'})
    s.line({"type": "function_call_output", "call_id": "c", "output": '{"output":"","metadata":{"exit_code":1}}'})
    s.expect(goal="Fix the total", checkout=str(s.cwd), check_result="failed")


@on(Claude)
def test_reply_with_no_stop_reason_ends_the_turn_after_a_while(s):
    s.live = None
    s.prompt("Fix the total")
    s.assistant({"type": "text", "text": "It is fixed."}, None)
    s.expect(status="working")
    s.product.ahead = 46
    s.expect(status="finished")


@on(Claude)
def test_result_before_its_call(s):
    s.live = None
    s.prompt("Run the tests")
    s.check(ok=False)
    *before, call, result = s.path.read_bytes().splitlines(keepends=True)
    s.path.write_bytes(b"".join([*before, result, call]))
    s.expect(check_result="failed")


@on(Claude)
def test_inline_subagent_works_for_its_parent_but_does_not_speak_for_it(s):
    s.live = None
    s.prompt("Fix the total")
    s.agent_id = "inline"
    s.user("Mend the cart")
    s.edit()
    s.reply("Mended?")
    s.expect(status="working", current="build", latest_prompt=None)


@on(Claude)
def test_subagent_beside_its_session(s):
    s.live = None
    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    child.edit()
    child.path.rename(s.path.with_name(child.path.name))
    s.path.write_text(s.path.read_text().replace("2.1.358", "2.0.75"))
    s.expect(current="build", subagents=["running"])


@on(Claude)
def test_last_line_with_no_newline_and_a_line_with_more_glued_on(s):
    s.live = None
    s.prompt("Fix the total")
    s.edit()
    s.path.write_bytes(s.path.read_bytes()[:-1] + b" # a note\n")
    s.reply()
    s.path.write_bytes(b"\n".join(s.path.read_bytes().split(b"\n")[:-2]))
    s.expect(status="finished", current="build")


@on(Claude)
def test_windows_paths(s):
    s.live = None
    s.user("Fix the total", cwd="D:\\shop")
    s.assistant(
        {"type": "tool_use", "id": "e", "name": "Edit", "input": {"file_path": "D:/shop/a.py"}}, None, cwd="/d/shop"
    )
    s.user([{"type": "tool_result", "tool_use_id": "e"}], cwd="D:\\shop")
    s.expect(project="shop", current="build")


@on(Claude)
def test_full_transcript_that_yields_nothing_is_a_warning(s):
    for _ in range(50):
        s.note("hologram")
    assert "no conversation found" in s.product.get("/v1/sessions")["warnings"][0]


@on(Codex)
def test_check_that_was_never_polled_is_not_waited_for_in_later_turns(s):
    legacy(s)
    script(s, "text(await tools.exec_command({cmd: 'pytest'}))", json.dumps({"session_id": 7, "output": ""}))
    s.event("task_complete", last_agent_message="It runs.")
    s.expect(status="idle", check_result="running")
    s.event("task_started")
    s.event("task_complete", last_agent_message="That is all.")
    s.expect(status="finished", check_result="unknown")
    s.event("task_started")
    script(s, "text(await tools.write_stdin({session_id: 7}))", json.dumps({"exit_code": 1, "output": FAILED}))
    s.expect(check_result="failed")


@on(Codex)
def test_watch_of_ci_that_it_walked_away_from_is_no_wait(s):
    legacy(s)
    script(s, "text(await tools.exec_command({cmd: 'gh run watch 1'}))", json.dumps({"session_id": 7, "output": ""}))
    s.event("task_complete", last_agent_message="CI is green.")
    s.expect(status="finished")


@on(Codex)
def test_command_that_was_left_running_is_given_up_once_it_is_run_again(s):
    legacy(s)
    for chunk in ({"session_id": 7, "output": ""}, {"exit_code": 0, "output": PASSED}):
        script(s, "text(await tools.exec_command({cmd: 'pytest'}))", json.dumps(chunk))
    s.event("task_complete", last_agent_message="It is mended.")
    s.expect(status="finished", check_result="passed")
