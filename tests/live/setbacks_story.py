"""What goes wrong in a session. Agents record these less alike than their successes, and change them more often."""

from contextlib import suppress

import psutil

from tests.live.model import Refusal
from tests.live.stage import staged
from tests.live.story import BROKEN, TEST, WRONG, bring_up_a_prompt, check_all_was_understood
from tests.support.product import Has, OneOf

SLOW = "tail -f /dev/null"


def claim_falsely(stage):
    agent, cart = stage.driver, stage.project.path / "cart.py"
    stage.begin_turn("Fix the total")
    stage.play(agent.read(cart), agent.edit(cart, BROKEN, WRONG), agent.shell(f"{TEST} 2>&1 | tail -5"))
    stage.model.answer(agent.reply("Done. All tests pass."))
    row = stage.expect("false claim", status="finished", word="Check failed")
    assert [flag["kind"] for flag in row["review"]["flags"]] == ["unproven_claim"], row["review"]


def ask_and_die(stage):
    stage.begin_turn("They fail")
    stage.model.answer(stage.driver.reply("So they do. Shall I try again?"))
    stage.expect("closing question", status="needs_you", needs="question", needs_text="Shall I try again?")
    stage.begin_turn("Yes")
    stage.model.answer(Refusal(400, "Your credit balance is too low"))  # which no agent tries again
    stage.expect("API error", status="needs_you", needs="error", needs_text=Has("credit balance"))


def interrupt(stage):
    stage.begin_turn("Try again")
    stage.play(stage.driver.shell("ls"))  # before any call, some agents take the prompt back instead
    stage.expect("retry", status="working", needs=None)
    stage.interrupt()
    stage.expect("Escape during a reply", status="idle", needs=None)
    stage.begin_turn("Watch the log")
    stage.model.answer(stage.driver.shell(SLOW))
    stage.allow_until("the command", lambda: any(one.name() == "tail" for one in psutil.process_iter(["name"])))
    stage.expect("long command", status="working", now=SLOW)
    stage.interrupt()
    stage.expect("Escape during a command", status="idle", needs=None)


def refuse(stage):
    stage.begin_turn("Clean up")
    bring_up_a_prompt(stage)
    stage.press(*stage.driver.refuse)
    stage.expect("refusal", status=OneOf("idle", "working"), needs=None)  # some tell the model, and go on


def kill(stage):
    if not stage.model.waiting:
        stage.begin_turn("Go on")
    spared = {psutil.Process().pid, stage.daemon.process.pid}
    for process in psutil.process_iter():  # of this namespace, so an agent's own daemon is among them
        with suppress(psutil.NoSuchProcess):
            if process.pid not in spared and process.name() != "sh" and not process.name().startswith("tmux"):
                process.kill()
    stage.expect("kill", status="ended", outcome="interrupted", landed=False)


if __name__ == "__main__":
    with staged() as stage:
        claim_falsely(stage)
        ask_and_die(stage)
        interrupt(stage)
        if stage.driver.dialog:
            refuse(stage)
        kill(stage)
        check_all_was_understood(stage)
