"""What the real Qwen Code wrote, moment by moment, and what it leaves unwritten."""

import json
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.product import Has
from tests.support.project import MINUTE, on
from tests.support.qwen import SECRET, Qwen
from tests.support.recordings import play, recording, resume_command

pytestmark = on(Qwen)

HALTED = {"status": "idle", "now": "interrupted"}
# By recording: each moment as it reads 20 seconds later.
MOMENTS = {
    "qwen": {
        "planned": {"plan": "current", "goal": "Fix the total", "branch": "main"},
        "edit_asks": {"needs": "permission", "needs_text": "edit cart.py"},
        "failed": {"check_result": "failed", "build_detail": Has("1 file")},
        "subagent": {"status": "working", "subagents": ["running"]},
        "subagent_asks": {"needs": "permission", "needs_text": "python3 -m unittest"},
        "collected": {"check_result": "passed", "subagents": ["finished"]},
        "permission": {"needs": "permission", "needs_text": "python3 -m unittest; sleep 4"},
        "question": {"needs": "question", "needs_text": "Round up?", "build_detail": "2 files, committed"},
        "finished": {"status": "finished", "now": "The total adds up."},
        "refused": HALTED,
        "cancelled": HALTED | {"latest_prompt": "Explain it"},
        "interrupted": HALTED | {"latest_prompt": "Wait a while"},
        "error": {"needs": "error", "needs_text": "400 Credit balance is too low"},
    },
    "qwen-background": {
        "background": {"status": "idle", "now": Has("in the background"), "check_result": "running"},
        "told": {"status": "finished", "check_result": "failed", "latest_prompt": None},
        "agent_asks": {"needs": "permission", "needs_text": "subagent: Look at tax"},
        "one": {"status": "working", "subagents": ["running"]},
        "seen": {"status": "finished", "subagents": ["finished"]},
        "plan": {"needs": "plan", "needs_text": "Coupons"},
        "planned": {"status": "finished", "plan": "current"},
        "skill": {"skill": "ship"},
    },
    "qwen-waits": {
        "explained": {"status": "finished", "goal": "Explain @tax.py please", "latest_prompt": "And the cart"},
        "named": {"status": "finished", "title": "Totals"},
        "monitored": {"status": "finished", "latest_prompt": "Watch it"},
        "compacted2": {"status": "idle", "now": Has("CI to end"), "check_result": "unknown"},
        "rejected": {"status": "idle", "needs": None},
    },
    "qwen-telemetry": {
        "failed": {"check_result": "failed", "subagents": ["running"]},
        "theirs": {"status": "working", "subagents": ["running"]},
        "passed": {"check_result": "passed", "subagents": ["finished"]},
        "error": {"needs": "error", "needs_text": "402 Credit balance is too low"},
        "retried": {"needs": None},
        "limited": {"status": "working"},
        "finished": {"status": "finished", "now": "The total adds up."},
        "rejected": {"needs": "error", "needs_text": Has("inappropriate content")},
        "escaped": HALTED,
        "unauthorised": {"needs": "error", "needs_text": "401 Invalid key"},
    },
}


@pytest.mark.parametrize("name", MOMENTS)
def test_recording(s, name):
    moments = recording(s, name)
    s.id = Path(next(iter(moments[0][0]["files"]))).stem
    s.register(startedAt=1)
    checked = []
    for moment, at in moments:
        play(s, moment, at + 20)
        if expected := MOMENTS[name].get(moment["name"]):
            s.expect(**expected)
            checked.append(moment["name"])
    assert checked == list(MOMENTS[name])
    assert s.product.unknown_records() == []


def test_headless_recording(s):
    moments = {moment["name"]: (moment, at) for moment, at in recording(s, "qwen-background")}
    waiting = subprocess.Popen(["qwen", "-p", "-c", "read"], executable="bash", cwd=s.cwd, stdin=subprocess.PIPE)
    s.process = s.cleanup.enter_context(waiting)
    play(s, *moments["headless"])
    s.id = s.path.stem
    play(s, *moments["headless_runs"])
    s.product.ahead += MINUTE
    s.expect(status="working", live=True, pid=s.process.pid, now="python3 -m unittest; sleep 3")
    play(s, *moments["headless_done"])
    s.kill()
    s.product.ahead += MINUTE
    s.expect(status="ended", live=False, outcome="completed", check_result="failed")
    play(s, *moments["headless_error"])
    s.product.ahead += MINUTE
    s.product.expect(s.path.stem, outcome="error", check_result=None)


def test_older_release_keeps_no_entry_and_still_asks(s):
    s.live, s.version = None, "0.21.10"
    s.spawn("qwen", cwd=s.cwd)
    s.prompt("Fix the total")
    s.request("rm -r dist")
    s.product.ahead = MINUTE
    s.expect(live=True, needs="permission")


def test_process_that_has_moved_on_owns_no_other_session(s):
    s.live = None
    s.prompt("Fix the total")
    cleared = s.another()
    cleared.register(process=cleared.spawn("qwen", cwd=s.cwd))
    s.prompt("Again")
    s.product.ahead = MINUTE
    s.expect(live=False)


@pytest.mark.parametrize(("fields", "live"), [({"pidNs": 1}, None), ({"procStart": "boot:1", "startedAt": 1}, False)])
def test_entry_of_another_namespace_or_an_earlier_process(s, fields, live):
    s.live = None
    s.register(**fields)
    s.prompt("Fix the total")
    s.product.ahead = MINUTE
    s.expect(live=live)


def test_token_of_the_registry_is_never_shown(s):
    s.prompt("Fix the total")
    s.request("rm -r dist")
    s.project.write(s.root / "sessions/1.json", f'{{"ipcToken": "{SECRET}", "pid":')
    s.product.ahead = MINUTE
    answers = [s.expect(needs="permission"), s.product.get(f"/v1/sessions/{s.id}"), s.view("whereabouts")]
    assert SECRET not in repr([answers, s.view("audit"), s.product.ctl("doctor", "--json")])


@pytest.fixture
def connected(s):
    """Its process holds a connection, as while it waits for a model."""
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
        s.live = None
        s.register(process=s.spawn(pass_fds=[client.fileno()]))
        yield


@pytest.mark.usefixtures("connected")
def test_slow_model_and_its_verdict_on_a_call_are_waited_for(s):
    s.prompt("Fix the total")
    s.product.ahead = 10 * MINUTE
    s.expect(status="working", now="thinking")
    s.start("rm -r dist")
    s.product.ahead = 40
    s.expect(status="working", now=Has("may be asking"))
    s.product.ahead = 50
    s.expect(needs="permission")


def test_call_beside_a_slow_one_is_no_prompt(s):
    s.prompt("Fix the total")
    s.start("ls")
    s.subagent("Mend the cart")
    s.product.ahead = MINUTE
    s.expect(status="working")


def test_error_that_may_be_retried_needs_you_only_after_the_longest_pause(s):
    s.prompt("Fix the total")
    s.api_error("429 Slow down", status_code=429)
    s.product.ahead = 5 * MINUTE
    s.expect(status="working")
    s.product.ahead = 6 * MINUTE
    s.expect(needs="error", needs_text="429 Slow down")


@pytest.mark.parametrize("fields", [{"prompt_id": "side-query:title"}, {"subagent_name": "memory"}])
def test_error_of_a_request_on_the_side_ends_no_turn(s, fields):
    s.prompt("Fix the total")
    s.api_error(**fields)
    s.expect(status="working")


def test_error_beside_the_chat_counts_only_for_its_own_turn(s):
    s.prompt("Fix the total")
    chat, s.path = s.path, s.path.with_suffix(".telemetry.json")
    s.api_error()
    s.append(b'{"timestamp": "half a li')
    s.path = chat
    s.expect(needs="error", needs_text="400 Credit balance is too low")
    s.age -= 1
    s.prompt("Again")
    s.expect(status="working", now="thinking")


def test_message_typed_during_the_reply_carries_the_turn_on_before_the_chat_has_it(s):
    def request(prompt_id=f"{s.id}########0", **fields):
        event = {"event.name": "request_lifecycle", "promptId": prompt_id, **fields}
        chat, s.path = s.path, s.path.with_suffix(".telemetry.json")
        s.system("ui_telemetry", uiEvent=event)
        s.path = chat

    s.prompt("Fix the total")
    request(phase="started")
    s.age -= 1
    s.reply("It adds up.")
    request("side-query:title", phase="started")
    s.expect(status="finished")
    request(phase="started")
    s.expect(status="working", now="thinking")
    request(phase="ended", outcome="success")
    s.expect(status="finished", now="It adds up.")


def test_prompt_tells_of_plan_mode(s):
    s.record("user", {"text": "Plan the coupons"}, executionContext={"approvalMode": "plan"})
    assert "CONVERGE" in s.view("crumb")["header"]


def test_plan_that_another_session_takes_up_ends_the_turn(s):
    s.prompt("Plan the coupons")
    s.call("exit_plan_mode", plan="# Coupons")
    s.record("tool_result", subtype="tool_loop_end", toolCallResult={"callId": s.open, "status": "success"})
    s.expect(status="finished", needs=None)


def test_command_that_made_way_for_a_message_runs_on(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.task = "bg_4d25ea98"
    s.result(f'Foreground command "pytest" was moved to the background as {s.task}, without being interrupted.')
    s.expect(check_result="running")
    s.background_ends("1 failed in 0.1s", 1)
    s.expect(check_result="failed")


def test_resume_leaves_nothing_running(s):
    s.prompt("Fix the total")
    s.background("pytest")
    s.start("ls")
    s.kill()
    s.register()
    s.product.ahead = 2
    s.expect(**HALTED, live=True, check_result="unknown")
    s.prompt("Go on")
    s.reply()
    s.expect(status="finished", check_result="unknown")


def test_resume_in_a_process_that_was_already_running(s):
    s.age = 60
    s.prompt("Clean up")
    s.start("rm y")
    s.kill()
    s.register(startedAt=0)
    opening = {"pid": s.process.pid, "work_dir": str(s.cwd), "started_at": s.now() + 30}
    s.path.with_suffix(".runtime.json").write_text(json.dumps(opening))
    s.expect(**HALTED, live=True)


def test_rewind_undoes_the_turn(s):
    s.prompt("Explain the total")
    s.reply()
    before = s.last
    s.prompt("Mend it")
    s.edit()
    s.reply()
    s.last = before
    s.system("rewind")
    s.expect(status="finished", build=None)


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("Command: x\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 0\nSignal: 0\n", "passed"),
        ("Command: x\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 0\nSignal: 15\n", "unknown"),
        ("Tool output was too large and has been truncated.\n…\nError: (none)\nExit Code: 2\nSignal: 0\n", "failed"),
        ("Command timed out after 9ms.\nError: (none)\nExit Code: 0\nSignal: 0\n", "unknown"),
    ],
)
def test_result_that_is_only_words(s, said, result):
    s.prompt("Fix the total")
    s.start("npx tsc --noEmit")
    s.result(f"{said}Process Group PGID: 7")
    s.expect(check_result=result)


@pytest.mark.parametrize("by", ["variable", "setting"])
def test_runtime_folder(s, by):
    s.runtime = s.product.home / "runs"
    if by == "variable":
        s.product.env["QWEN_RUNTIME_DIR"] = "~/runs"
    else:
        settings = json.dumps({"advanced": {"runtimeOutputDir": f"{s.product.home}//runs"}})
        s.project.write(s.root / "settings.json", f"// mine\n{settings} /* all */")
    s.prompt("Fix the total")
    s.expect(live=True)
    assert resume_command(s, s.id) == ["env", f"QWEN_RUNTIME_DIR={s.runtime}", "qwen", "--resume", s.id]


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ('Tool "run_shell_command" requires permission, but background agents cannot prompt. It was denied.', None),
        ("Tool execution blocked by hook", None),
        ("Directory: (root)\nOutput: denied\nError: (none)\nExit Code: 1\nSignal: 0\nProcess Group PGID: 7", "failed"),
    ],
)
def test_check_that_a_subagent_may_not_run_is_no_check(s, said, result):
    """A subagent's results do not say whether the call began."""
    s.prompt("Fix the total")
    s.edit()
    child = s.subagent("check")
    child.start("make test")
    child.result(said, "error")
    s.expect(check_result=result)


def test_isolated_subagent_runs_its_checks_in_its_worktree(s):
    """Its records name the parent's folder."""
    s.prompt("Fix the total")
    tree = s.project.worktree("worktree-agent-53e1d76", s.cwd / ".qwen/worktrees/agent-53e1d76")
    child = s.subagent("mend")
    child.edit(tree / "cart.py")
    child.pretend("pytest", "3 passed in 0.05s")
    s.expect(checkout=str(tree), check_result="passed")
