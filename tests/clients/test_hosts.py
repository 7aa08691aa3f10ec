"""`--host`, through a real ssh and sshd on loopback. Each key leads to a scratch home of its own."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support.claude import Claude
from tests.support.product import PROGRAMS, Has, Product, until
from tests.support.programs import kill_with_children, needs, running
from tests.support.project import Project
from tests.support.tmux import Tmux

SSHD = shutil.which("sshd") or "/usr/sbin/sshd"
pytestmark = needs("ssh", "ssh-keygen", SSHD)


class Host:
    def __init__(self, name, here, cleanup):
        self.product = Product(Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="slated-"))).resolve())
        cleanup.callback(self.product.close)
        self.s, self.folder = Claude(Project(self.product), cleanup), self.product.home
        for key in ("host_key", "key"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", self.folder / key], env=here.env, check=True
            )
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (self.folder / ".local").mkdir()
        (self.folder / ".local/bin").symlink_to(PROGRAMS)
        self.greets("echo Welcome")
        with (here.home / "ssh_config").open("a") as config:
            config.write(f"Host {name}\n HostName 127.0.0.1\n Port {self.port}\n IdentityFile {self.folder}/key\n")

    def greets(self, script):
        """What its shell does as it starts."""
        variables = f"HOME={self.folder} SLATED_SOCKET={self.product.socket} PATH=/usr/bin:/bin LANG=C.UTF-8"
        (self.folder / "login").write_text(f'{script}\nexec env -i {variables} sh -c "$SSH_ORIGINAL_COMMAND"\n')

    @contextmanager
    def up(self):
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": self.folder / "host_key",
            "AuthorizedKeysFile": self.folder / "key.pub",
            "ForceCommand": f"sh {self.folder}/login",
            "SetEnv": f"HOME={self.folder}",
            "PidFile": "none",
            **dict.fromkeys(("StrictModes", "UsePAM", "PasswordAuthentication", "PermitUserRC"), "no"),
        }
        if os.getuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        options = [f"-o{name}={value}" for name, value in settings.items()]
        sshd = psutil.Popen([SSHD, "-De", "-f", "/dev/null", *options], env={}, stderr=subprocess.PIPE)
        try:
            assert b"listening" in sshd.stderr.readline()
            yield
        finally:
            kill_with_children(sshd)
            sshd.communicate()


@pytest.fixture
def hosts(product):
    """ssh looks for its configuration in the account's real home, so it is told of another."""
    common = f"User {getpass.getuser()}\nIdentitiesOnly yes\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n"
    (product.home / "ssh_config").write_text(common + "LogLevel ERROR\n")
    (product.home / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {product.home}/ssh_config "$@"\n')
    (product.home / "ssh").chmod(0o755)
    product.env["PATH"] = f"{product.home}:{product.env['PATH']}"
    with ExitStack() as cleanup:
        one, two = Host("one", product, cleanup), Host("two", product, cleanup)
        one.s.prompt("Fix the total")
        two.s.age = 5  # a dialog from the very second in which `notify` starts is news to it
        two.s.prompt("Fix the tax")
        two.s.request("git push")
        yield one, two


BOTH = ("--host", "one", "--host", "two")


def test_rows_of_both_and_a_host_that_is_down_or_slow(product, hosts):
    one, two = hosts
    with one.up(), one.product.daemon(), two.product.daemon():
        with two.up():
            lines = product.ctl(*BOTH).stdout.splitlines()
            assert [line for line in lines if ":shop" in line] == [Has("two:shop"), Has("one:shop")]
            two.greets("sleep 100")
            done = product.ctl(*BOTH, "status", "--json")
            assert [session["host"] for session in json.loads(done.stdout)["sessions"]] == ["one"]
            assert (done.returncode, done.stderr) == (1, Has("two: slow to answer"))
        done = product.ctl(*BOTH)
        assert (done.stdout, done.stderr) == (Has("Fix the total"), Has("two: ssh: connect to host"))


def test_our_ssh_never_becomes_the_master_of_other_sessions(product, hosts):
    one, _ = hosts
    config, control = product.home / "ssh_config", product.socket.with_name("master")
    config.write_text(f"ControlMaster auto\nControlPath {control}\nControlPersist 10\n{config.read_text()}")
    with one.up():
        assert product.ctl("--host", "one").stdout == Has("Fix the total")
        assert not control.exists()


def test_commands_that_read_work_with_or_without_its_daemon(product, hosts):
    one, _ = hosts
    with one.up():
        assert product.ctl("--host", "one", "show", one.s.id[:8]).stdout == Has("Fix the total (as asked)")
        assert product.ctl("--host", "one", "audit", one.s.id).returncode == 1
        assert product.ctl("--host", "one", "events").stderr == Has("no daemon runs there")
        with (
            one.product.daemon(),
            running(product, "--host", "one", "wait", one.s.id, "--until", "finished") as waiting,
        ):
            one.s.reply()
            assert waiting.wait() == 0
            assert (
                json.loads(product.ctl("--host", "one", "today", "--json").stdout)["projects"][0]["project"] == "shop"
            )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--host=-oProxyCommand=x", "status"), "not a host's name"),
        (("--host", "one", "resume", "abc"), "goes only with"),
        (("--host", "one", "show"), "give a session's id"),
        ((*BOTH, "show", "abc"), "more than one"),
    ],
)
def test_wrong_usage(product, arguments, words):
    assert product.ctl(*arguments).stderr == Has(words)


def test_what_a_host_sends_is_checked(product, hosts):
    one, two = hosts
    listed = one.product.get("/v1/sessions")
    listed["sessions"][0]["now"] = "\x1b]0;owned\a"
    answers = {json.dumps(listed): "␛]0;owned␇", '{"sessions": [7]}': "not understood", "\x1b[2J": "not understood"}
    with one.up(), two.up(), two.product.daemon():
        for body, words in answers.items():
            (one.folder / "answer").write_text(f"HTTP/1.0 200 OK\r\n\r\n{body}")
            one.greets(f"head -2 > /dev/null; cat {one.folder}/answer; exit")
            done = product.ctl(*BOTH)
            assert done.stdout + done.stderr == Has(words)
            assert "Fix the tax" in done.stdout
            assert "\x1b" not in done.stdout + done.stderr + product.ctl("--host", "one").stdout


def test_audit_exits_with_the_verdict_of_a_host_that_sends_no_header(product, hosts):
    one, _ = hosts
    older = f'env -i HOME={one.folder} PATH=/usr/bin:/bin sh -c "$SSH_ORIGINAL_COMMAND" | sed /^Slated-Verdict/d; exit'
    one.greets(older)
    with one.up():
        done = product.ctl("--host", "one", "audit", one.s.id)
        assert (done.returncode, done.stdout) == (1, Has("Done verdict: no"))
        one.s.edit()
        one.s.check()
        one.s.reply()
        done = product.ctl("--host", "one", "audit", one.s.id)
        assert (done.returncode, done.stdout) == (0, Has("Done verdict: yes"))


def test_notify_names_a_host_that_sends_no_notices(product, hosts):
    one, _ = hosts
    listed = one.product.get("/v1/sessions")
    del listed["sessions"][0]["notices"]
    (one.folder / "answer").write_text(f"HTTP/1.0 200 OK\r\n\r\nevent: snapshot\ndata: {json.dumps(listed)}\n\n")
    one.greets(f"cat {one.folder}/answer; cat > /dev/null; exit")
    with one.up(), running(product, "--host", "one", "notify", "--via", "bell") as notify:
        assert notify.stderr.readline() == Has("one: its daemon is too old to give notices")


@needs("tmux")
def test_watch_and_notify_survive_a_cut_link_and_recover(product, hosts):
    one, two = hosts
    with ExitStack() as stack:
        for context in (one.up(), one.product.daemon(), two.product.daemon()):
            stack.enter_context(context)
        with two.up():
            tmux = stack.enter_context(Tmux(product, "watch", "slatectl", *BOTH, "watch", columns=160))
            notify = stack.enter_context(running(product, *BOTH, "notify", "--via", "bell", "--settle", "0"))
            tmux.expect("two:shop")
            tmux.expect("one:shop")
            until(lambda: "listening" in notify.stderr.readline())
        tmux.expect("Needs you old")
        tmux.expect(" two: ")
        one.s.edit()
        tmux.expect("Build")
        two.s.deny()
        two.s.prompt("Again")
        two.s.request("rm -rf dist")
        with two.up():
            tmux.expect("rm -rf dist")
            assert " old" not in tmux.screen()
            assert notify.stdout.readline() == "\atwo:shop main needs you: Allow: rm -rf dist\n"


def test_a_shell_that_turns_the_person_away_is_quoted(product, hosts):
    one, _ = hosts
    one.greets("echo Your account has expired; exit 1")
    with one.up():
        assert product.ctl("--host", "one").stderr == Has("one: Your account has expired")


def test_wait_says_that_its_host_is_lost(product, hosts):
    one, _ = hosts
    one.greets(f"[ -e {one.folder}/asked ] && echo Going down && exit; touch {one.folder}/asked")
    with one.up(), one.product.daemon():
        done = product.ctl("--host", "one", "wait", one.s.id, "--until", "finished", "--timeout", "6s")
    assert (done.returncode, done.stderr) == (124, Has("one: Going down; still waiting"))
    assert done.stderr == Has("as last heard from one")


def test_wait_gives_up_on_a_login_that_hangs(product, hosts):
    one, _ = hosts
    one.greets(f"[ -e {one.folder}/asked ] && sleep 600; touch {one.folder}/asked")
    with one.up(), one.product.daemon():
        done = product.ctl("--host", "one", "wait", one.s.id, "--until", "finished", "--timeout", "5s")
    assert (done.returncode, done.stderr) == (124, Has("one: no answer in 10 s"))


def test_today_says_where_its_commands_are_to_be_run(product, hosts):
    _, two = hosts
    with two.up():
        done = product.ctl("--host", "two", "today")
    assert (done.stdout, done.stderr) == (Has("slatectl jump"), Has("run these commands on two"))


@needs("tmux")
def test_watch_names_each_silent_host_and_shows_no_other_sessions_details(product, hosts):
    one, two = hosts
    with (
        two.up(),
        one.product.daemon(),
        two.product.daemon(),
        ExitStack() as first,
    ):
        first.enter_context(one.up())
        with Tmux(product, "watch", "slatectl", *BOTH, "--host", "local", "watch") as tmux:
            tmux.expect("one:shop")
            tmux.expect("two:shop")
            first.close()
            tmux.expect("no word from one, local")
            tmux("send-keys", "Home", "Enter")
            tmux.expect("Waits for you")
            tmux("send-keys", "j")
            tmux.expect("This cannot be shown now: one: ")
