"""One agent's story for `tests.live.send`."""

import time

from tests.live.stage import staged
from tests.support.tmux import Tmux


def send(stage, session, moment, text, words):
    time.sleep(1)
    stage.moment = moment
    done = stage.product.ctl("send", session, text, TMUX=f"{stage.terminal.socket},0,0")
    assert words in done.stdout + done.stderr, f"no {words!r} in {done}"


def answer(stage, reply):
    stage.await_request()
    stage.model.answer(reply)
    stage.see(reply)


def send_in_each_state(stage, session):
    send(stage, session, "accepted", "Go on", "Sent to")
    answer(stage, "Went on.")
    send(stage, session, "multi-line", "One\ntwo\n\nthree\nfour\nlast line", "Sent to")
    answer(stage, "Read all.")
    prompt = stage.expect("multi-line answered", status="finished")["latest_prompt"]
    assert prompt.startswith("One") and prompt.endswith("last line"), prompt
    stage.press("h", "m")
    send(stage, session, "draft", "Go on", "holds a draft")
    stage.press("BSpace", "BSpace")
    send(stage, session, "slow", "Think hard", "Sent to")
    stage.await_request()
    send(stage, session, "working", "Go on", "it is working")
    stage.model.answer(stage.driver.guarded("rm README.md"))
    stage.expect("asks", status="needs_you")
    send(stage, session, "dialog", "1", "dialog is open")


def use_the_keys(stage):
    inner, stage.moment = stage.terminal, "tmux keys"
    pane = inner("display-message", "-p", "#{pane_id}")
    stage.product.ctl("setup", "tmux")
    inner("source-file", str(stage.product.home / ".tmux.conf"))
    inner("new-window", "cat")
    with Tmux(stage.product, "outer", f"env -u TMUX tmux -u -S {inner.socket} attach", columns=140, lines=45) as outer:
        outer.expect("[0]")
        outer.press("C-b", "G")
        stage.wait("the agent's pane", lambda: inner("display-message", "-p", "#{pane_id}") == pane)
        outer.press("C-b", "G")
        outer.expect("No other session")
        outer.press("C-b", "g")
        outer.expect("enter details")
        outer.press("q")
        outer.expect("enter details", gone=True)


if __name__ == "__main__":
    with staged() as stage:
        stage.submit("Greet")
        answer(stage, "Hello there.")
        session = stage.expect("finished", status="finished")["id"]
        send_in_each_state(stage, session)
        use_the_keys(stage)
        stage.press("Escape")
        stage.submit("/clear" if stage.name == "claude" else "/new")
        time.sleep(2)
        send(stage, session, "cleared", "Go on", "not sent")
