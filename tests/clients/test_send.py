"""`send` in a real tmux, to a stand-in that draws the screens of the real agents."""

import shlex
import sys

import pytest

from slatectl import Failure
from slatectl.commands.send import _message
from slatectl.screen import input_box
from slated.agents.catalogue import BY_NAME
from slated.agents.processes import start_of
from tests.support.product import Has
from tests.support.programs import needs
from tests.support.tmux import Tmux

RULE = "\x1b[38;5;244m" + "─" * 60
# The foot of the screens of Claude Code 2.1 and Codex 0.177, with shorter rules.
SCREENS = {
    "claude": f"{RULE}\n\x1b[39m❯\xa0{{}}\x1b[7m \x1b[0m\n{RULE}\n\x1b[39m  \x1b[38;5;248m⏸ manual mode on\n",
    "codex": f"{RULE}\n\x1b[1m\x1b[39m›\x1b[0m {{}}\x1b[0m\n{RULE}\n\x1b[39m  default · ~/shop\n  ? for shortcuts\n",
}
STAND_IN = r"""
import os, sys, tty
tty.setraw(0)
keys = b""
while True:
    unsent = keys.decode() if keys.endswith(b"stuck\x1b[201~\r") else keys.decode().rpartition("\x1b[201~\r")[2]
    draft = unsent.replace("\x1b[200~", "").replace("\x1b[201~", "").replace("\r", "\n  ")
    os.write(1, ("\x1b[?2004h\x1b[H\x1b[J" + sys.argv[1].format(draft)).replace("\n", "\r\n").encode())
    keys += os.read(0, 4096)
    with open("keys", "wb") as file:
        file.write(keys)
"""


@pytest.mark.parametrize("agent", SCREENS)
def test_only_an_empty_box_is_empty(agent):
    def box(draft, after=""):
        return input_box(SCREENS[agent].format(draft) + after, BY_NAME[agent].input_box)

    assert box("").typed == box("\x1b[2mAsk anything\x1b[0m").typed == ""
    assert box("hm").typed == box("\x1b[38;5;2mhm").typed == box("\n  hm").typed == "hm"
    assert box("", "  esc to interrupt\n") is None
    assert input_box("Do you want to proceed?\n❯ 1. Yes\n› 1. Yes\n\n  Esc\n", BY_NAME[agent].input_box) is None


@pytest.mark.parametrize("text", [" ", "/clear", "\n !ls", "a\x1b[201~", "a\rb", "a\x9b", "a" * 20_001], ids=range(7))
def test_what_is_not_plain_text_is_refused(text):
    with pytest.raises(Failure, match="not sent"):
        _message(text)


@pytest.mark.parametrize("text", ["read @cart.py", "bind to :80", "one line\\"])
def test_a_space_keeps_enter_from_completing_the_last_word(text):
    assert _message(text) == f"{text} "


@needs("tmux")
def test_keys_reach_only_an_empty_prompt(s):
    keys = s.product.home / "keys"
    with Tmux(s.product, "agent", sys.executable, "-c", STAND_IN, SCREENS["claude"]) as tmux, s.product.daemon():

        def send(text="One;\ntwo"):
            command = shlex.join(["slatectl", "send", s.id, text])
            tmux("run-shell", f"{command} > {s.product.home}/said 2>&1 || true")
            return (s.product.home / "said").read_text()

        s.prompt("Fix the total")
        pid = int(tmux("display-message", "-p", "#{pane_pid}"))
        s.entry_path().unlink()
        s.register(pid=pid, procStart=start_of(pid))
        tmux.expect("❯")
        assert "it is working" in send()
        s.reply("Shall I go on?")
        tmux("copy-mode")
        assert "copy mode" in send()
        tmux("copy-mode", "-q", ";", "set", "-w", "synchronize-panes", "on")
        assert "synchronize-panes" in send()
        tmux("set", "-w", "synchronize-panes", "off")
        assert not keys.exists()
        assert "Sent to" in send()
        assert keys.read_bytes() == b"\x1b[200~One;\rtwo\x1b[201~\r"
        s.prompt("Go on")
        s.api_error()
        assert "Enter did not send it" in send("stuck")
        assert "holds a draft" in send()
        s.prompt("Push it")
        s.request("git push")
        assert "permission dialog" in send()
        assert keys.read_bytes().count(b"One") == 1


def test_a_name_with_no_message_is_not_sent_to_the_session_here(s):
    s.prompt("Fix the total")
    s.reply()
    (other := s.another()).branch("coupons")
    other.prompt("Add coupons")
    for word in ("coupons", "Coupons", "coupons ", other.id[:8]):
        done = s.product.ctl("send", word, cwd=s.cwd)
        assert (done.returncode, done.stderr) == (2, Has(f"not sent: {word} names a session"))
    refusal = s.product.ctl("send", "continue", cwd=s.cwd).stderr
    assert "not sent: it has no pane." in refusal
    assert "jump" not in refusal
