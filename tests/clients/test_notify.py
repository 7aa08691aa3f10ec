import json

import pytest

from slatectl.commands.notify.notices import Noticer
from tests.support.product import Has, until
from tests.support.programs import running

EVERY = {"dialog", "error", "question", "check-failed", "finished", "landed"}


@pytest.fixture
def told(s):
    """The kinds of notice that the list gives now, and again once it has stood for `seconds`."""
    s.prompt("Fix the total")
    noticer, clock = Noticer(EVERY, settle=2, started=s.now() - 1), [0]

    def look(seconds=2):
        notices = noticer.update(s.product.sessions(), clock[0])
        clock[0] += seconds
        return [notice.kind for notice in notices + noticer.update(s.product.sessions(), clock[0])]

    return look


def test_one_notice_a_dialog_and_none_for_a_blip(s, told):
    assert told() == []
    s.request("git push")
    assert told(1) == []
    s.deny()
    assert told() == []
    s.prompt("Try again")
    s.request("git push")
    assert told() == ["dialog"]
    assert told(600) == []


def test_a_question_is_not_told_again_after_a_compaction(s, told):
    told()
    s.reply("Which rate?")
    assert told() == ["question"]
    s.report("busy")
    assert told() == []
    s.compact()
    s.report("idle")
    s.expect(status="needs_you")
    assert told() == []


def test_hosts_with_the_same_id_are_told_apart(s):
    s.prompt("Fix the total")
    noticer, (working,) = Noticer(EVERY, settle=2, started=0), s.product.sessions()
    s.request("git push")
    (asking,) = s.product.sessions()
    noticer.update([working | {"host": "one"}, working | {"host": "two"}], 0)
    later = [asking | {"host": "one"}, working | {"host": "two"}]
    assert [notice.title for now in (1, 3, 5) for notice in noticer.update(later, now)] == ["one:shop main needs you"]


def test_a_fork_does_not_repeat_its_parents_notice(s):
    s.prompt("Fix the total")
    noticer = Noticer(EVERY, settle=2, started=0)
    noticer.update(s.product.sessions(), 0)
    s.reply()
    (parent,) = s.product.sessions()
    lists = [[parent], [parent], [parent, parent | {"id": "fork"}], [parent, parent | {"id": "fork"}]]
    told = [notice.session["id"] for now, listed in enumerate(lists) for notice in noticer.update(listed, now * 3)]
    assert told == [parent["id"]]


def test_none_for_what_predates_the_start(s, told):
    s.request("git push")
    assert told() == []


def test_each_kind_once_even_when_the_agent_exits(s, told):
    told()
    s.api_error()
    assert told() == ["error"]
    s.prompt("Go on")
    s.reply("Which rate?")
    assert told() == ["question"]
    s.prompt("The low one")
    s.edit()
    s.check(ok=False)
    s.reply()
    assert told() == ["check-failed"]
    s.prompt("Mend it")
    s.check()
    s.commit()
    s.push()
    assert told() == ["landed"]
    s.reply()
    assert told() == ["finished"]
    s.exit()
    s.product.ahead = 60
    assert told() == []


def test_a_failed_check_is_a_finish_to_one_who_wants_only_finishes(s):
    s.prompt("Fix the total")
    noticer = Noticer({"finished"}, settle=0, started=s.now() - 1)
    noticer.update(s.product.sessions(), 0)
    s.edit()
    s.check(ok=False)
    s.reply()
    assert [notice.title for notice in noticer.update(s.product.sessions(), 1)] == ["shop main finished"]


def test_a_question_is_not_told_again_when_the_agent_exits(s, told):
    told()
    s.reply("Which rate?")
    assert told() == ["question"]
    s.exit()
    s.product.ahead = 60
    assert told() == []


def test_desktop_bell_and_command_get_the_text_as_text(s):
    home, command = s.product.home, "<b>$(touch ran)</b>"
    s.project.write(home / "bin/notify-send", '#!/bin/sh\nprintf "%s\\n" "$@" > ~/part; mv ~/part ~/desktop\n').chmod(
        0o755
    )
    s.product.env["PATH"] = f"{home}/bin:{s.product.env['PATH']}"
    s.prompt("Fix the total")
    options = ["--via", "desktop", "--via", "osc", "--via", "bell", "--command", "cat > e; mv e event", "--settle", "0"]
    with s.product.daemon(), running(s.product, "notify", *options) as notify:
        assert notify.stderr.readline() == Has("listening")
        s.request(command)
        words = f"shop main needs you: Allow: {command}"
        assert notify.stdout.readline() == f"\x1b]9;slated: {words}\a\a{words}\n"
        until(lambda: (home / "event").exists() and (home / "desktop").exists())
    assert json.loads((home / "event").read_text())["session"]["needs"]["text"] == command
    assert (home / "desktop").read_text().endswith("--\nshop main needs you\nAllow: &lt;b&gt;$(touch ran)&lt;/b&gt;\n")
    assert not (home / "ran").exists()


def test_service_keeps_the_notifier_running(s):
    notices, log = s.product.home / "notices", s.product.socket.with_suffix(".log")
    assert s.product.ctl("service", "install", "--notify=--on nonsense").stderr == Has("'nonsense' is not one of")
    s.prompt("Fix the total")
    try:
        s.product.ctl("service", "install", "--manager", "none", "--notify=--settle 0 --command 'cat >> ~/notices'")
        until(lambda: "slatectl: listening" in log.read_text())
        s.request("git push")
        until(lambda: notices.exists() and "git push" in notices.read_text())
    finally:
        s.product.ctl("service", "uninstall", "--manager", "none")
    assert "notifier" not in s.product.ctl("service", "uninstall", "--dry-run").stdout
