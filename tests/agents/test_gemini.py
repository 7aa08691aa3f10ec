"""What is particular to Gemini CLI."""

import json
import os
import re
import subprocess
import time

import pytest

from slated.events import Command
from tests.support.gemini import Gemini
from tests.support.product import Has
from tests.support.project import MINUTE, on, stamp, token
from tests.support.qwen import Qwen
from tests.support.recordings import play, recording, resume_command


@on(Gemini, Qwen)
@pytest.mark.parametrize(
    ("commands", "now"),
    [
        (["/bin/cat -v"], "/bin/cat -v"),
        (["make", "cat"], "make (and 1 more)"),
        (["make concatenate"], "make concatenate (may be asking)"),  # the process may be a hook's
    ],
)
def test_command_that_has_a_process_is_not_a_prompt(s, commands, now):
    s.live, s.age = None, 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    s.process = s.cleanup.enter_context(
        subprocess.Popen([s.agent, "-c", "cat; :"], executable="sh", cwd=s.cwd, start_new_session=True, **pipes)
    )
    s.cleanup.callback(os.killpg, s.process.pid, 9)
    s.process.stdin.write(b"up\n")
    s.process.stdout.readline()
    if isinstance(s, Qwen):
        s.register(process=s.process)
    s.prompt("Fix the total")
    for command in commands:
        s.start(command)
    s.product.ahead = MINUTE
    s.expect(status="working", live=True, now=now)


def leave(process, session, command="/clear"):
    """Gives the session that the process goes on in."""
    os.utime(session.path, (time.time() - 0.5,) * 2)
    process.typed(command)
    following = process.another()
    following.live, following.age = None, process.age
    following.prompt("Fix the tax")
    os.utime(following.path, (time.time() + 0.1,) * 2)
    return following


@on(Gemini)
def test_cleared_session_has_ended_and_the_next_one_can_ask(s):
    s.age = 0
    s.prompt("Fix the total")
    s.reply("Shall I push?")
    second = leave(s, s)
    s.expect(status="ended", outcome="completed", needs=None)
    second.expect(status="working", live=True)
    assert [len(one.view("whereabouts")["processes"]) for one in (s, second)] == [0, 1]
    second.reply("Shall I push?")
    third = leave(s, second, "/new")
    third.request("rm -r dist")
    os.utime(third.path, (time.time() + 1,) * 2)
    s.product.ahead = MINUTE
    second.expect(status="ended", needs=None)
    third.expect(live=True, needs="permission")


@on(Gemini)
def test_clear_leaves_the_session_of_another_process_alone(s):
    s.age = 0
    s.prompt("Fix the total")
    (beside := s.another()).age = 0
    s.typed("/clear")
    beside.prompt("Fix the rate")
    beside.typed("Fix the rate")
    beside.reply("Shall I push?")
    os.utime(beside.path, (time.time() - 0.5,) * 2)
    leave(s, s)
    beside.expect(live=True, needs="question")


@on(Gemini)
@pytest.mark.parametrize(
    ("later", "typed", "lives"),
    [
        (MINUTE, "Go on", (True, False)),
        (5, "Go on", (None, None)),  # either may be the one that the process opened
        (MINUTE, "/resume", (None, None)),
    ],
)
def test_one_of_two_in_a_folder_has_exited(s, later, typed, lives):
    s.age = 0
    s.prompt("Fix the total")
    s.age = -5
    s.typed(typed)
    s.request("rm -r dist")
    gone = s.another()
    gone.live, gone.age = None, -later
    gone.prompt("Fix the tax")
    gone.typed("Fix the tax")
    gone.reply("Shall I push?")
    s.product.ahead = 2 * MINUTE
    s.expect(live=lives[0], needs="permission" if lives[0] else None)
    gone.expect(live=lives[1])


@on(Gemini)
@pytest.mark.parametrize("content", ["", '[{"sessionId": "', '{"message": "/clear"}'])
def test_broken_log_of_what_was_typed_ends_nothing(s, content):
    s.prompt("Fix the total")
    s.project.write(s.path.parents[1] / "logs.json", content)
    s.expect(status="working", live=True)


@on(Gemini)
@pytest.mark.parametrize(
    ("beside", "needs"),
    [("update_topic", "permission"), ("read_file", "permission"), ("google_web_search", None), ("web_fetch", None)],
)
def test_command_asks_beside_an_instant_call_only(s, beside, needs):
    s.prompt("Fix the total")
    s.call(beside)
    s.request("rm -r dist")
    s.product.ahead = 5
    s.expect(needs=needs, needs_text=needs and "rm -r dist")


@on(Gemini)
@pytest.mark.parametrize("letters", ["af", "fa"])
@pytest.mark.parametrize("is_cut_off", [False, True])
def test_only_the_awaited_subagent_asks_whatever_its_file_is_called(s, letters, is_cut_off):
    def launch(letter):
        s.call("invoke_agent", prompt=f"Tidy {letter}")
        child = s.another()
        child.parent, child.id, child.age = s, letter + child.id[1:], s.age
        child.prompt(f"Tidy {letter}")
        return child

    s.spawn("gemini", cwd=s.cwd)
    s.live = None
    s.prompt("Fix the total")
    earlier = launch(letters[0])
    earlier.request("rm -r build") if is_cut_off else earlier.reply()
    s.result("Cancelled", "cancelled") if is_cut_off else s.collect(earlier)
    s.age = -1
    later = launch(letters[1])
    s.product.ahead = MINUTE
    s.expect(status="working")
    later.request("rm -r dist")
    s.expect(needs="permission", needs_text="rm -r dist")


@on(Gemini, Qwen)
def test_instant_tool_that_stays_open_is_asking(s):
    s.prompt("Plan the coupons")
    s.call(tool := "skill" if isinstance(s, Qwen) else "enter_plan_mode")
    s.product.ahead = 12
    s.expect(needs="permission", needs_text=Has(tool))


@on(Gemini, Qwen)
def test_tool_of_a_server_may_be_asking_but_never_needs_you(s):
    s.prompt("Look up the rate")
    s.call("mcp__rates__today" if isinstance(s, Qwen) else "mcp_rates_today")
    s.product.ahead = MINUTE
    s.expect(status="working", now=Has("today (may be asking)"))


@on(Gemini, Qwen)
def test_fetch_may_be_asking_but_never_needs_you(s):
    s.prompt("Look up the rate")
    s.call("web_fetch", url="https://example.com/rates")
    s.product.ahead = MINUTE
    s.expect(status="working", now="web_fetch https://example.com/rates (may be asking)")


@on(Gemini)
@pytest.mark.parametrize(
    "text",
    [
        "Here is the user's editor context as a JSON object. This is for your information only.\n{}",
        "Here is a summary of changes in the user's editor context, in JSON format.\n{}",
        "User has manually exited Plan Mode. Switching to Default mode.",
        "- **Workspace Directories:**\n  - /shop",
        "<hook_context>Prices are in cents</hook_context>",
    ],
)
def test_geminis_own_words_are_no_prompt(s, text):
    s.prompt(text)
    s.prompt("Fix the total")
    s.reply()
    s.prompt(text)
    s.expect(status="finished", goal="Fix the total", latest_prompt=None)


@on(Gemini)
@pytest.mark.parametrize("parts", [["{}\n\nFix the total"], ["Fix the total", "{}"]])
def test_hooks_context_is_taken_out_of_a_prompt(s, parts):
    s.message("user", [{"text": part.format("<hook_context>Prices are in cents</hook_context>")} for part in parts])
    s.expect(status="working", goal="Fix the total")


@on(Gemini)
@pytest.mark.parametrize(
    ("signs", "status"),
    [
        (["history"], "working"),
        (["read_file"], "working"),
        (["activate_skill"], "finished"),
        (["history", "resume"], "finished"),
        (["history", "scheduled"], "finished"),
    ],
)
def test_reply_waits_for_its_calls_only_in_a_release_that_records_them_late(s, signs, status):
    s.prompt("Fix the total")
    for sign in signs:
        if sign == "history":
            s.line({"$set": {"messages": []}})
        elif sign == "resume":
            s.line({"$set": {"sessionId": s.id}})
        elif sign == "scheduled":
            s.read("cart.py")
        else:
            s.message("gemini", "", toolCalls=[{"id": token(), "name": sign, "status": "success"}])
    s.reply("I will run the tests.")
    s.expect(status=status)
    s.product.ahead = MINUTE
    s.expect(status="finished")


@on(Gemini)
def test_resume_closes_a_killed_turn_and_rewind_undoes_one(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.line({"$set": {"sessionId": s.id}})
    s.expect(status="idle")
    second = s.message("user", [{"text": "Mend it"}])
    s.edit()
    s.expect(latest_prompt="Mend it", word="Build")
    s.line({"$rewindTo": second["id"]})
    s.expect(latest_prompt=None, build=None)


@on(Gemini)
@pytest.mark.parametrize(("pause", "result"), [(0, "failed"), (5, None)])
def test_only_the_persons_rewind_undoes_a_cancelled_turn(s, pause, result):
    s.age = pause
    first = s.message("user", [{"text": "Fix the total"}])
    s.pretend("pytest", "1 failed in 1s", 1)
    cancelled = s.message("info", "Request cancelled.")
    s.age = 0
    s.line({"$rewindTo": first["id"]})
    s.line({"$set": {"lastUpdated": stamp(s.now()) if pause else cancelled["timestamp"]}})
    s.expect(status="idle", check_result=result)


@on(Gemini)
def test_reverted_files_leave_a_pass_stale(s):
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply("All tests pass.")
    assert s.view("audit")["verdict"] == "yes"
    s.message("info", "File changes reverted.")
    s.expect(status="finished", check_detail=Has("edited since"))
    assert s.view("audit")["verdict"] == "no"


@on(Gemini)
def test_chat_from_the_macos_sandbox(s):
    play(s, *recording(s, "gemini-limits")[-1])
    (session,) = s.product.sessions()
    s.product.expect(session["id"], goal="Explain the total")
    assert resume_command(s, session["id"]) == ["gemini", "--resume", session["id"], "--sandbox"]


@on(Gemini)
def test_older_chat_and_its_migration(s):
    older, migrated = recording(s, "gemini-older")
    play(s, *older)
    (session,) = s.product.sessions()
    s.product.expect(session["id"], goal="Fix the total", check_result="failed")
    source, conversation = s.product.conversation(session["id"])
    assert conversation.log.start_folder == str(s.cwd)
    check = next(event for event in conversation.log.events if isinstance(event, Command))
    assert re.fullmatch(r"\$ python3 -m unittest\nF\n.*FAILED \(failures=1\)", source.text_of(check), re.S)
    play(s, *migrated)
    os.utime(next(s.root.glob("tmp/shop/chats/*.json")), (time.time() - MINUTE,) * 2)  # the copy was made first
    s.product.expect(session["id"], latest_prompt="Explain it", check_result="failed")


@on(Gemini)
@pytest.mark.parametrize("kept", [0, 20, 150])
def test_half_written_chat_changes_nothing_until_it_stays_so(s, kept):
    s.older_chat(("user", "Fix the total"), ("gemini", "Fixed."))
    whole, before = s.path.read_bytes(), s.product.sessions()
    s.path.write_bytes(whole[:kept])
    assert s.product.get("/v1/sessions", all="1")["sessions"] == before
    os.utime(s.path, (time.time() - MINUTE,) * 2)
    s.product.sessions()
    assert s.product.get("/v1/sessions", all="1")["warnings"] == ([Has("not JSON")] if kept == 150 else [])
    s.path.write_bytes(whole)
    assert s.product.sessions() == before


@on(Gemini)
@pytest.mark.parametrize("listed_in", ["projects.json", "trustedFolders.json", None])
def test_folder_of_an_older_chat(s, listed_in):
    s.spawn("gemini", cwd=s.cwd)
    s.older_chat(("user", "Explain the total"))
    s.expect(goal="Explain the total", status="working", live=None)
    if listed_in:
        folders = {str(s.cwd): "shop"}
        (s.root / listed_in).write_text(json.dumps({"projects": folders} if listed_in == "projects.json" else folders))
    else:
        s.older_chat(("user", "Explain the total"), ("gemini", f"See {s.cwd}/cart.py"))
    s.expect(live=True)


@on(Gemini)
def test_summary_that_a_later_process_adds_is_no_sign_of_life(s):
    s.live, s.age = None, 10 * MINUTE
    s.prompt("Fix the total")
    s.reply("Shall I go on?")
    other = s.another()
    other.prompt("Fix the tax")
    s.age = 0
    s.line({"$set": {"summary": "Totals", "memoryScratchpad": {"version": 1}}})
    s.line({"$set": {"memoryScratchpad": {"version": 1}}})
    s.expect(status="ended")
    other.request("rm -r dist")
    s.product.ahead = MINUTE
    other.expect(live=True, needs="permission")


@on(Gemini)
@pytest.mark.parametrize(
    "said",
    [
        "Command moved to background (PID: 140). Output hidden. Press Ctrl+B to view.",
        "Command is running in background. PID: 140. Initial output:\n",
    ],
)
@pytest.mark.parametrize(("summary", "result"), [("3 passed in 9.1s", "passed"), ("1 failed in 9.1s", "failed")])
def test_background_check_is_judged_once_its_output_is_read(s, said, summary, result):
    s.prompt("Fix the total")
    s.edit()
    s.call("run_shell_command", command="pytest -q", is_background=True)
    s.result(said)
    for pid, output, expected in ((140, "..", "unknown"), (7, summary, "unknown"), (140, summary, result)):
        s.call("read_background_output", pid=pid)
        s.result(f"Full Log Output:\n{output}\r")
        s.expect(check_result=expected)


@on(Gemini)
@pytest.mark.parametrize(
    ("hook", "command", "said"),
    [
        ("pre-commit", "git commit -am Fix", "[main 1a2b3c4] Fix\n 1 file changed\n"),
        ("pre-push", "git push origin HEAD", "To example.com:shop.git\n   1a2b3c4..5d6e7f8  HEAD -> main\n"),
    ],
)
def test_git_hook_counts_only_where_it_shows_itself(s, hook, command, said):
    """Gemini switches hooks off for its commands."""
    s.project.write(f".git/hooks/{hook}", "#!/bin/sh\npytest\n")
    s.prompt("Fix the total")
    s.edit()
    s.pretend(command, said)
    s.expect(check_result=None)
    s.pretend(command, f"pytest.....Passed\n{said}")
    s.expect(check_result="passed")


@on(Gemini)
def test_call_whose_result_a_hook_withholds_has_run(s):
    s.prompt("Fix the total")
    s.call("replace", file_path=str(s.cwd / "cart.py"), old_string="", new_string="x = 1\n")
    s.result("E501 line too long", "error", resultDisplay="Tool result blocked: E501 line too long")
    s.start("pytest")
    s.result("Not for your eyes", "error", resultDisplay="Tool result blocked: Not for your eyes")
    s.expect(build_detail="1 file", check_result="unknown")


@on(Gemini)
@pytest.mark.parametrize("shown", [{}, {"displayContent": [{"functionResponse": {"name": "replace"}}]}])
def test_hook_that_objects_to_a_reply_carries_the_turn_on(s, shown):
    s.prompt("Fix the total")
    s.reply()
    s.message("warning", "Agent execution blocked: The linter fails")
    s.message("user", [{"text": "The linter fails"}], **shown)
    s.expect(status="working", latest_prompt=None)
    s.reply()
    s.message("warning", "Agent execution blocked: No secrets in prompts")
    s.prompt("And the tax")
    s.expect(status="working", latest_prompt="And the tax")
