"""What the real Cline wrote, moment by moment; its rewritten documents; and its hub."""

import json
import os
import time

import pytest

from tests.support.cline import Cline, ran
from tests.support.product import Has
from tests.support.project import MINUTE, on, stamp
from tests.support.recordings import recording

pytestmark = on(Cline)

MOMENTS = {
    "cline": {
        "prompted": {"status": "working", "goal": "Fix the total", "title": None},
        "edit_asks": {"needs": "permission", "needs_text": "edit cart.py", "word": "Overview"},
        "asks": {"needs": "permission", "needs_text": Has("unittest"), "check_result": None},
        "runs": {"status": "working", "check_result": "running", "build_detail": "1 file"},
        "failed": {"status": "working", "check_result": "failed"},
        "question": {"needs": "question", "needs_text": "Round up?"},
        "refused": {"status": "working", "latest_prompt": None},
        "replied": {"status": "finished", "now": "unittest failed"},
        "again": {"status": "working"},
        "interrupted": {"status": "idle", "latest_prompt": "Again"},
    },
    "cline-tools": {
        "subagent": {"status": "working", "subagents": ["running"]},
        "collected": {"subagents": ["finished"], "build": None, "check_result": None},  # it was allowed nothing
        "tools": {"build_detail": "1 file", "plan_detail": "todo list"},
        "interrupted": {"status": "idle", "check_result": "unknown"},
        "error": {"needs": "error", "needs_text": "Credit balance is too low"},
        "planned": {"status": "finished", "latest_prompt": "Plan the coupons"},
        "act": {"status": "finished", "live": None},
        "teammate": {"live": True, "subagents": ["finished", "running"]},
        "finished": {"status": "finished", "subagents": ["finished", "finished"]},
    },
    "cline-resumed": {
        "collected": {"status": "working", "check_result": "passed", "build_detail": "1 file", "skill": "mend"},
        "built": {"status": "finished", "word": "Plan", "latest_prompt": "Go ahead"},
    },
}


@pytest.mark.parametrize("name", MOMENTS)
def test_recording(s, name):
    s.skill("mend", "flow: overview plan edit check land")
    own = {"pid": s.spawn("cline", cwd=s.cwd).pid, "started_at": stamp(time.time())}
    messages, checked = {}, []
    for moment, at in recording(s, name):
        for file, content in moment["documents"].items():
            added = content.get("messages", [])
            messages[file] = messages.get(file, []) + added
            s.id, base = file.split("/")
            saved = s.save(base, content | ({"messages": messages[file]} if "messages" in content else own))
            os.utime(saved, (at - 1.5, at - 1.5))
        s.product.stop_clock_at(at)
        if expected := MOMENTS[name].get(moment["name"]):
            s.expect(**expected)
            checked.append(moment["name"])
    assert checked == list(MOMENTS[name])
    assert s.product.unknown_records() == []


@pytest.mark.parametrize("ending", [".json", ".messages.json"])
def test_half_written_document_changes_nothing(s, ending):
    s.prompt("Fix the total")
    s.edit()
    s.request("rm -r dist")
    s.expect(needs="permission")
    before, file = s.product.get("/v1/sessions"), s.path.with_name(s.id + ending)
    whole = file.read_bytes()
    for length in (0, 1, len(whole) // 2, len(whole) - 1):
        file.write_bytes(whole[:length])
        after = s.product.get("/v1/sessions")
        assert (after["sessions"], after["warnings"]) == (before["sessions"], [])
    os.utime(file, (time.time() - MINUTE,) * 2)
    assert s.product.get("/v1/sessions")["warnings"] == [Has(f"{file}: cannot be read")]


def test_only_new_messages_are_decoded_unless_an_earlier_one_changed(s):
    s.prompt("Fix the total")
    s.check()
    _, log = s.log()
    s.reply()
    assert s.log()[1] is log and log.turn.state == "completed"
    s.messages[2]["content"][0]["content"] = [ran("1 failed in 0.1s", 1)]
    s.reply()
    s.expect(check_result="failed")
    del s.messages[1:]
    s.reply()
    s.expect(check_result=None)


def test_each_command_of_a_call_has_its_own_result(s):
    s.prompt("Fix the total")
    heredoc = ["cat > notes.txt <<'END'", "pytest", "END"]
    s.call("run_commands", commands=[*heredoc, {"command": "ruff", "args": ["check", "a b"]}, "pytest"])
    s.result([ran(""), ran("All checks passed!"), ran("1 failed in 0.1s", 1)])
    source, log = s.log()
    assert [(source.text_of(call), call.state) for call in log.events[-3:]] == [
        ("$ " + "\n".join(heredoc) + "\n", "ok"),
        ("$ ruff check 'a b'\nAll checks passed!", "ok"),
        ("$ pytest\n1 failed in 0.1s", "failed"),
    ]


@pytest.mark.parametrize(
    "result",
    [
        [ran("[Command is still running. Output will continue in /tmp/output.log]\n")],
        [{"result": "", "error": "Command failed: Command timed out after 30000ms", "success": False}],
        [ran(""), ran("")],
    ],
    ids=["left running", "timed out", "too many results"],
)
def test_check_that_was_not_seen_to_its_end_is_unknown(s, result):
    s.prompt("Fix the total")
    s.start("pytest")
    s.result(result)
    s.expect(check_result="unknown")


@pytest.mark.parametrize(
    "diff",
    ["+1: b\n... diff truncated (1 more removed) ...", "-1: a\n+1: b\n-2: theirs\n+2: c\n+3: theirs"],
    ids=["cut", "with lines that only moved"],
)
def test_edit_whose_diff_misleads_is_taken_from_the_call(s, diff):
    s.prompt("Fix the total")
    s.call("editor", path="cart.py", old_text="a", new_text="b\nc")
    s.result({"result": f"Edited\n```diff\n{diff}\n```", "success": True})
    source, log = s.log()
    assert source.text_of(log.events[-1]) == "-a\n+b\n+c\n"


def test_run_with_no_terminal_ends_on_its_summary(s):
    s.prompt("Fix the total")
    s.message("assistant", "Mended.")
    s.message("user", "[SYSTEM] Call the completion tool.", metadata={"userRunSpan": 0})
    s.call("submit_and_exit", summary="It adds up.", verified=True)
    s.result("Submitted.")
    s.status("completed")
    s.kill()
    s.expect(status="ended", outcome="completed", latest_prompt=None)
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["reply"] == "It adds up."


def test_hub_keeps_a_session_live_only_while_it_works_or_is_shown(s):
    s.start_hub()
    s.project.write(s.root / "data/locks/hub/production.json", json.dumps({"pid": s.hub.pid, "authToken": "s3cret"}))
    s.prompt("Fix the total")
    s.reply()
    s.product.ahead = MINUTE
    s.expect(status="finished", live=True, pid=s.process.pid)
    s.prompt("Again")
    s.kill()
    s.expect(status="working", live=True, pid=None)
    assert "s3cret" not in s.product.ctl("doctor", "--json").stdout + json.dumps(s.product.get(f"/v1/sessions/{s.id}"))
    s.reply()
    s.expect(status="ended", live=False, outcome="completed")
    s.manifest["source"] = "desktop"
    s.reply()
    s.expect(live=None)
    s.manifest["interactive"] = False
    s.reply()
    s.expect(live=False)


def test_resumed_session_is_live_though_its_pid_is_stale(s):
    s.prompt("Fix the total")
    s.kill()
    s.spawn("cline", cwd=s.cwd)
    s.request("rm -r dist")
    s.expect(live=True, pid=s.process.pid, needs="permission")


def test_terminal_with_a_session_of_its_own_keeps_no_other_live(s):
    other = s.another()
    other.prompt("Fix the tax")
    s.prompt("Fix the total")
    s.kill()
    s.product.ahead = MINUTE
    s.expect(live=False)
    other.expect(live=True)


def test_cleared_session_ends_once_its_process_has_another(s):
    s.prompt("Fix the total")
    s.reply()
    s.status("completed")
    s.expect(live=None)
    later = s.another()
    later.process = s.process
    later.prompt("Fix the tax")
    s.expect(live=False)


def test_undo_ends_the_session_that_it_copies(s):
    s.prompt("Fix the total")
    s.reply("It fails. Shall I try again?")
    copy = s.another()
    copy.process = s.process
    copy.prompt("Fix the total")
    s.expect(live=True)
    copy.manifest["metadata"]["restoredFromSessionId"] = s.id
    copy.reply()
    s.expect(status="ended")
    copy.expect(status="finished", live=True)


def test_aborted_subagent_has_not_finished(s):
    s.prompt("Clean up")
    s.call("spawn_agent", task="Clean")
    s.result({"text": "", "finishReason": "aborted"})
    assert [one["state"] for one in s.expect()["subagents"]] == ["stopped"]


def test_sessions_in_a_moved_data_folder(s):
    moved = s.product.home / "moved"
    s.root.mkdir()
    s.sessions = moved / "sessions"
    s.prompt("Fix the total")
    s.product.env["CLINE_DATA_DIR"] = str(moved)
    found = s.view("whereabouts")
    assert (found["resume"], found["environment"]) == (["cline", "--id", s.id], {"CLINE_DATA_DIR": str(moved)})


def test_prompt_may_be_about_any_call_of_an_answer(s):
    """It asks about them all before it runs one."""
    s.prompt("Clear up")
    call = {"type": "tool_use", "name": "run_commands"}
    s.message("assistant", *(call | {"id": one, "input": {"commands": [f"rm {one}"]}} for one in ("a.py", "b.py")))
    s.status("pending")
    s.expect(now="Allow: one of 2 calls: rm a.py — or — rm b.py")
