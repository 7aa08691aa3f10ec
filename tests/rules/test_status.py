"""Status and Waiting."""

import json

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import HOUR, MINUTE, Not, on


@on(Claude, Codex)
def test_turn_opens_and_finishes(s):
    """An open turn is working; one that ended on a report, with the process still there, is finished."""
    s.prompt("Fix the total")
    s.expect(agent=s.agent, status="working", live=True, needs=None, checkout=str(s.cwd), branch="main")
    s.edit()
    s.reply("I changed the sum.")
    s.expect(
        status="finished",
        live=True,
        needs=None,
        word="Build",
        waiting_on=None,
        outcome=None,
        header="✓ Finished · Build",
    )
    s.prompt("Round it too")
    s.expect(status="working")


@on(Claude)
def test_permission_prompt_needs_you(s):
    """The registry tells a pending permission from a running call; the step turns amber and keeps its word."""
    s.prompt("Fix the total")
    s.edit()
    s.request("rm -r dist")
    s.expect(
        status="needs_you", needs="permission", needs_text=Has("rm -r dist"), word="Build", header="◆ Needs you · Build"
    )
    s.expect(build_tone="amber", overview_tone="accent")
    s.report("busy")
    s.expect(status="working", needs=None, build_tone="accent")


@on(Claude)
def test_registry_outranks_an_unanswered_prompt(s):
    """Esc before any output leaves nothing in the transcript; the registry says idle."""
    s.age = MINUTE
    s.prompt("Fix the total")
    s.report("idle")
    s.expect(status="idle", word="Waiting")


@on(Claude)
def test_open_menu_is_not_needs_you(s):
    """A menu that the person opened blocks nothing."""
    s.prompt("Fix the total")
    s.reply()
    s.report("waiting", "dialog open")
    s.expect(status="finished", needs=None)


@on(Claude)
def test_dialog_mid_turn(s):
    """A dialog that holds up an unstarted call is a permission; one beside a call that has started is a menu."""
    s.prompt("Import the prices")
    s.start("python3 import_prices.py")
    s.report("waiting", "dialog open")
    s.expect(status="working", needs=None)
    s.finish()
    s.call("Bash", command="python3 import_rates.py", description="Run a command")
    s.report("waiting", "dialog open")
    s.expect(status="needs_you", needs="permission")


@on(Codex)
def test_escalation_alone_is_working(s):
    """Without its daemon's word, a call that asks to leave the sandbox may be waiting or running."""
    s.age = 5 * MINUTE
    s.prompt("Import the prices")
    s.start("python3 import_prices.py", sandbox_permissions="require_escalated", justification="May I run this?")
    s.expect(status="working", needs=None)


@on(Claude, Codex)
def test_open_call_is_working(s):
    """An open call alone is working, however long it runs."""
    s.age = 2 * HOUR
    s.prompt("Import the prices")
    s.edit("import_prices.py")
    s.start("python3 import_prices.py")
    s.expect(status="working", needs=None, word="Build", waiting_on=None)


@on(Claude, Codex)
def test_open_question_needs_you(s):
    """An open question is needs-you at once, from the transcript alone, until it is answered."""
    s.live, s.plan_mode = None, True
    s.prompt("Fix the total")
    s.ask("Which way should it round?")
    s.expect(status="needs_you", needs="question", word="Overview", overview_tone="amber")
    s.answer()
    s.expect(status="working", needs=None)


@on(Claude, Codex)
def test_plan_awaits_approval(s):
    """A plan that awaits approval is needs-you of its own kind."""
    s.plan_mode = True
    s.prompt("Fix the total")
    s.propose()
    s.expect(status="needs_you", needs="plan")
    s.approve()
    s.expect(status="working", needs=None)


@on(Claude, Codex)
def test_closing_question_needs_you(s):
    """Only a reply whose last sentence is a question waits on the person."""
    s.prompt("Fix the total")
    s.reply("Why was it off? A stray 1. It is gone now.")
    s.expect(status="finished", needs=None)
    s.prompt("And the rounding")
    s.reply("There are two ways. Shall I round up?")
    s.expect(status="needs_you", needs="question")


@on(Claude, Codex)
def test_api_error_needs_you(s):
    """A turn that died on an API error or a usage limit is needs-you, until the person goes on."""
    s.prompt("Fix the total")
    s.edit()
    s.api_error()
    s.expect(status="needs_you", needs="error", word="Build")
    s.prompt("Try again")
    s.expect(status="working", needs=None)


@on(Claude)
def test_subagents_permission_is_the_parents(s):
    """The parent's transcript looks finished while its subagent waits for permission."""
    s.prompt("Clean up")
    child = s.subagent("Remove old builds")
    s.reply("A subagent is on it.")
    child.request("rm -r dist")
    s.report("waiting", "permission prompt")
    s.expect(status="needs_you", needs="permission")


@on(Claude, Codex)
def test_sleep_is_waiting(s):
    """A sleep still running is Idle and Waiting, on "sleeping"; once over, the step has its word back."""
    s.prompt("Fix the total")
    s.edit()
    s.start("sleep 300")
    s.expect(status="idle", word="Waiting", waiting_on="sleeping", current="build")
    s.expect(header="○ Idle · Waiting", row="▬▬ Waiting")
    s.finish()
    s.expect(status="working", word="Build", waiting_on=None)


@on(Claude, Codex)
def test_polling_loop_is_waiting(s):
    """A loop that sleeps until something is ready only waits."""
    s.prompt("Wait for the export")
    s.start("until [ -f export.done ]; do sleep 5; done")
    s.expect(status="idle", word="Waiting", waiting_on=Not(None, ""))


@on(Claude, Codex)
def test_sleep_beside_work_is_working(s):
    """A command that sleeps and then works, or only names sleep, is work."""
    s.prompt("Fix the total")
    for command in ("sleep 30 && npm test", "grep -rn sleep src"):
        s.start(command)
        s.expect(status="working", word="Check", waiting_on=None)
        s.finish()


@on(Claude)
def test_scheduled_wakeup_is_waiting(s):
    """A scheduled wakeup is a wait, and no hand-off."""
    s.prompt("Watch the deploy")
    s.wakeup(10 * MINUTE)
    s.reply("I will look again in ten minutes.")
    s.expect(status="idle", word="Waiting", waiting_on=Not(None, ""), plan=None)


@on(Claude, Codex)
def test_dev_server_holds_nothing_up_but_a_check_does(s):
    """Of the commands that outlive the turn, a check is a wait and a server is not. Mid-turn, both are work."""
    s.prompt("Serve the shop")
    s.background("python3 -m http.server 8000")
    s.reply("It is on port 8000.")
    s.expect(status="finished", word="Overview", waiting_on=None)
    s.prompt("Test it too")
    s.background("pytest")
    s.expect(status="working", waiting_on=None)
    s.reply("The tests are running.")
    s.expect(status="idle", word="Waiting", waiting_on=Not(None, ""))


@on(Claude)
def test_pending_cron_holds_nothing_up(s):
    """A scheduled run is a hand-off, not a wait."""
    s.prompt("Look at the queue every hour")
    s.cron()
    s.reply("It is scheduled.")
    s.expect(status="finished", word="Plan", waiting_on=None)


@on(Claude, Codex)
def test_interrupted_or_refused_is_idle(s):
    """After Esc or a refusal a session is idle, and mid-step it reads Waiting."""
    s.prompt("Fix the total")
    s.edit()
    s.interrupt()
    s.expect(status="idle", needs=None, word="Waiting", current="build", build_tone="accent")
    s.prompt("Go on")
    s.refuse("rm -r dist")
    s.expect(status="idle", needs=None, word="Waiting")


@on(Claude, Codex)
def test_idle_after_landing_is_not_waiting(s):
    """A session that has landed is not mid-step."""
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.interrupt()
    s.expect(status="idle", word="Land")


@on(Claude)
def test_nothing_asked_yet(s):
    """After /clear nothing has been asked: idle, with no goal, and not mid-step."""
    s.builtin("clear")
    s.expect(status="idle", goal=None, word=Not("Waiting"), bar=False)


@on(Claude)
def test_dialog_among_subagents_names_each_call_that_it_may_be_about(s):
    """A subagent's call that was allowed leaves no trace until it ends."""
    s.prompt("Clear up")
    first, second = s.subagent("one"), s.subagent("two")
    s.reply("Started both.")
    first.start("./slow.sh")
    second.start("rm cart.py")
    s.report("waiting", "permission prompt")
    s.expect(now="Allow: one of 2 calls: ./slow.sh — or — rm cart.py")
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["request"] == "./slow.sh\n\n— or —\n\nrm cart.py"
    first.finish()
    s.expect(now="Allow: rm cart.py")


@on(Claude)
def test_dialog_is_not_about_a_subagents_call_that_began_long_before(s):
    s.age = 10 * MINUTE
    s.prompt("Clear up")
    first, second = s.subagent("one"), s.subagent("two")
    first.start("./slow.sh")
    s.age = second.age = 0
    second.start("rm cart.py")
    s.report("waiting", "permission prompt")
    s.expect(now="Allow: rm cart.py")


@on(Claude, Codex)
def test_end_while_a_subagent_works_is_no_completion(s):
    s.age = MINUTE
    s.prompt("Clear up")
    child = s.subagent("one")
    child.age = MINUTE
    s.reply("Started it.")
    child.start("./slow.sh")
    s.exit()
    if child.process:
        child.exit()
    s.expect(status="ended", outcome="interrupted")
    assert s.view("audit")["verdict"] == "no"


@on(Claude)
def test_session_sent_to_the_background_keeps_its_question(s):
    s.prompt("Fix the total")
    s.reply("Shall I push it?")
    moved = s.another()
    job = moved.id[:8]
    s.note("continued-in", continuedInSessionId=moved.id)
    s.register(parkedJobId=job)
    s.project.write(s.root / "jobs" / job / "state.json", json.dumps({"movedFromSessionId": s.id}))
    moved.report("idle")
    moved.register(kind="bg", jobId=job)
    s.expect(status="ended")
    moved.expect(status="needs_you", now="Shall I push it?")
    moved.prompt("Yes")
    moved.expect(status="working")


@on(Codex)
def test_request_in_a_message_needs_you_only_while_the_turn_waits(s):
    s.prompt("Deploy it")
    s.item("AgentMessage", content=[{"type": "Text", "text": "It is locked. Which key?"}], delivery="async")
    s.expect(status="working")
    s.start("sleep 60")
    s.expect(status="needs_you", now="Which key?")
    assert s.product.get(f"/v1/sessions/{s.id}")["details"]["request"] == "It is locked. Which key?"
    s.finish()
    s.reply("I found the key, and it is deployed.")
    s.expect(status="finished")


@on(Codex)
def test_side_chat_does_not_repeat_its_parent(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    side = s.another()
    side.meta = {"forked_from_id": s.id, "thread_source": "tui_side_chat", "history_base": s.mark()}
    side.open()
    side.expect(status="idle", now="nothing asked yet")


@on(Claude)
def test_an_escape_that_the_model_is_told_not_to_answer_opens_no_turn(s):
    s.prompt("Fix the total")
    s.reply()
    s.user("<local-command-caveat>Caveat: do not respond.</local-command-caveat>", isMeta=True)
    s.escape("git push", "Everything up-to-date")
    s.kill()
    s.expect(outcome="completed")


def test_question_through_the_hosts_own_tool_needs_you_though_the_agent_is_busy(s):
    s.prompt("Fix the total")
    s.call("mcp__conductor__AskUserQuestion", questions=[{"question": "Up or down?", "options": ["Up", "Down"]}])
    s.report("busy")
    assert s.expect(status="needs_you", needs="question")["now"] == "Up or down?"
    s.result("Up", {})
    s.expect(status="working")


def test_monitor_that_timed_out_is_no_wait(s):
    s.prompt("Watch CI")
    s.call("Monitor", description="CI", command="./watch")
    s.result("Monitor started", {"taskId": "m1"})
    s.background("python3 -m http.server")
    s.reply()
    s.expect(status="idle", waiting_on="watching CI")
    event = "<task-id>m1</task-id><event>[Monitor timed out — re-arm if needed.]</event>"
    s.note("queue-operation", operation="enqueue", content=f"<task-notification>{event}</task-notification>")
    s.expect(status="finished")


@on(Claude, Codex)
def test_row_leaves_out_what_leads_up_to_a_command(s):
    s.prompt("Fix the total")
    s.start("# try it\ncd /a/long/way/down && make report")
    assert s.expect(status="working")["now"] == "make report"


def test_watching_ci_may_need_permission(s):
    s.prompt("Watch CI")
    s.request("gh pr checks --watch")
    s.call("Bash", command="rm -rf build")
    assert s.expect(needs="permission")["needs"]["text"] == "gh pr checks --watch"


@on(Claude)
def test_calls_of_one_answer_show_the_first_and_count_the_rest(s):
    """The agent may run them in turn, so the last need not have begun."""
    s.prompt("Check it")
    s.start("pytest")
    s.start("sleep 5")
    s.start("mypy")
    s.expect(now="pytest (and 1 more)")


@on(Claude)
def test_call_whose_result_was_lost_does_not_hide_a_later_one(s):
    s.age = 5 * MINUTE
    s.prompt("Check it")
    s.start("pytest")
    s.age = 0
    s.start("mypy")
    s.expect(now="mypy")
