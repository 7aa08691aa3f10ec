"""The units, `slatectl service`, the daemon's lifecycle, `doctor` and `config`."""

import json
import os
import plistlib
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import slated
from slated.agents.catalogue import BY_NAME
from tests.support.product import PROGRAMS, Has
from tests.support.programs import needs


def fake(product, name):
    """A service manager's program that only notes how it was called."""
    program = product.home / "bin" / name
    program.parent.mkdir(exist_ok=True)
    program.write_text('#!/bin/sh\necho "$@" >> "$HOME/calls"\n')
    program.chmod(0o755)
    product.env["PATH"] = f"{program.parent}:{product.env['PATH']}"


def printed_files(product, manager, **environment):
    notify = "--notify=--command 'cat >> $HOME/notices'"
    done = product.ctl("service", "install", "--dry-run", notify, "--manager", manager, **environment)
    parts = [part.partition("\n") for part in ("\n" + done.stdout).split("\n# write ")[1:]]
    return {os.path.basename(path): text.partition("\n# run ")[0] + "\n" for path, _, text in parts}


def test_database_of_opencode_is_passed_on_as_it_was_named(product):
    units = printed_files(product, "systemd", OPENCODE_DB="work.db")
    assert 'Environment="OPENCODE_DB=work.db"' in units["slated.service"]


@needs("systemd-analyze")
def test_systemd_accepts_the_units(product):
    units = printed_files(product, "systemd", CODEX_HOME='/opt/my "codex" 100%')
    assert 'Environment="CODEX_HOME=/opt/my \\"codex\\" 100%%"' in units["slated.service"]
    assert f'ExecStart="{PROGRAMS}/slated"' in units["slated.service"]
    assert f"ListenStream={product.socket}" in units["slated.socket"]
    assert [path.name for path in product.home.iterdir()] == ["run"]
    for name, text in units.items():
        (product.home / name).write_text(text)
    command = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", *(product.home / name for name in units)]
    done = subprocess.run(command, env={**product.env, "XDG_RUNTIME_DIR": product.socket.parent}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_plist_parses(product):
    agent = plistlib.loads(printed_files(product, "launchd", CLAUDE_CONFIG_DIR="/a & b")["slated.plist"].encode())
    assert agent["ProgramArguments"] == [str(PROGRAMS / "slated")]
    assert agent["EnvironmentVariables"]["CLAUDE_CONFIG_DIR"] == "/a & b"


def test_uninstall_removes_the_units(product):
    fake(product, "systemctl")
    folder = product.home / ".config/systemd/user"
    folder.mkdir(parents=True)
    for name, text in printed_files(product, "systemd").items():
        (folder / name).write_text(text)
    assert json.loads(product.ctl("service", "status", "--json").stdout)["installed"]
    assert product.ctl("service", "uninstall").returncode == 0
    assert list(folder.iterdir()) == []
    assert "--user disable --now slated.socket slated.service" in (product.home / "calls").read_text()


def test_launchd_is_asked_again_while_it_still_unloads(product):
    fake(product, "launchctl")
    with (product.home / "bin/launchctl").open("a") as script:
        script.write('[ "$1" != bootstrap ] || [ "$(grep -cxF "$*" "$HOME/calls")" -gt 2 ]\n')
    agents = product.home / "Library/LaunchAgents"
    agents.mkdir(parents=True)
    (agents / "slated.notify.plist").touch()
    restart = "from slatectl.commands.service.launchd import Launchd\nfor step in Launchd().restart(): step.perform()"
    subprocess.run([sys.executable, "-c", restart], env=product.env, check=True)
    verbs = [call.split()[0] for call in (product.home / "calls").read_text().splitlines()]
    assert verbs == ["bootout"] * 2 + ["bootstrap", "bootstrap", "bootstrap", "kickstart"] * 2


def test_detached_notifier_follows_the_daemon(product):
    def notifier_after(*arguments):
        assert product.ctl("service", *arguments, "--manager", "none").returncode == 0
        return psutil.Process(int(product.socket.with_suffix(".notify.lock").read_text()))

    try:
        first = notifier_after("install", "--notify=--command true")
        first.kill()  # as a reboot does
        first.wait()
        first = notifier_after("start")
        second = notifier_after("restart")
        assert second.pid != first.pid
        assert second.cmdline()[-3:] == ["notify", "--command", "true"]
    finally:
        product.ctl("service", "uninstall")
    assert not product.socket.with_suffix(".notify.json").exists()


@needs("systemd-socket-activate")
def test_socket_activation_and_readiness(product):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(product.home / "notify"))
        systemd.settimeout(20)
        activate = ["systemd-socket-activate", "-l", product.socket, "-E", "HOME", "-E", f"NOTIFY_SOCKET={address}"]
        with product.daemon(*activate, PROGRAMS / "slated", "--port", "0") as daemon:
            assert systemd.recv(100) == b"READY=1"
            assert daemon.get("/v1/sessions") == {"sessions": [], "warnings": []}
        assert systemd.recv(100) == b"STOPPING=1"
    assert product.socket.exists()  # it is systemd's


def test_with_no_manager_it_runs_detached(product):
    def status():
        return json.loads(product.ctl("service", "status", "--json").stdout)

    try:
        assert product.ctl("service", "start").returncode == 0
        first = status()["pid"]
        assert product.ctl("service", "start").returncode == 0
        assert status()["pid"] == first
        assert product.ctl("service", "restart").returncode == 0
        assert status()["pid"] not in (first, None)
        assert "listening on" in product.ctl("service", "logs").stdout
    finally:
        assert product.ctl("service", "stop").returncode == 0
    assert product.ctl("service", "status").returncode == 1


def second_daemon(product):
    return subprocess.run(
        [PROGRAMS / "slated", "--port", "0"], env=product.env, capture_output=True, text=True, timeout=20
    )


def test_live_socket_is_never_replaced(product):
    with product.daemon() as daemon:
        daemon.process.send_signal(signal.SIGSTOP)
        refused = second_daemon(product)
        daemon.process.send_signal(signal.SIGCONT)
        assert (refused.returncode, refused.stderr) == (2, Has(f"pid {daemon.process.pid}"))
        product.socket.with_suffix(".lock").unlink()
        assert second_daemon(product).stderr == Has("already listens")
        assert daemon.is_up()


def test_file_in_the_sockets_place_is_left_alone(product):
    product.socket.write_text("mine")
    assert second_daemon(product).stderr == Has("not a socket")
    assert product.socket.read_text() == "mine"


def test_default_socket_is_found_with_or_without_a_runtime_folder(product):
    del product.env["SLATED_SOCKET"]
    product.socket = product.home / ".local/state/slated/slated.sock"
    product.socket.parent.mkdir(mode=0o700, parents=True)
    with product.daemon():
        assert product.ctl("status").stderr == product.ctl("status", XDG_RUNTIME_DIR="/run/user/7").stderr == ""


def test_sigterm_ends_streams_and_removes_the_socket(product):
    with product.daemon() as daemon:
        events = daemon.subscribe()
        daemon.process.terminate()
        assert events.response.read() == b""
        assert daemon.process.wait(20) == 0
    assert sorted(path.suffix for path in product.socket.parent.glob("slated.*")) == [".lock", ".token"]


def test_port_in_use_is_a_warning(product):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with product.daemon(PROGRAMS / "slated", "--port", port) as daemon:
            assert daemon.get("/v1/sessions")["warnings"] == [Has(f"port {port}")]


def test_settings_reload_and_a_bad_edit_keeps_the_last_good_ones(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        events = daemon.subscribe()
        s.project.user_settings('default_flow = "overview edit"\n')
        daemon.process.send_signal(signal.SIGHUP)
        events.expect(s.id, steps="overview build")
        s.project.user_settings('# mine\ndefault_flow = "overview edit land"\nchecks = "make"\n')
        events.until(lambda: events.warnings)
        assert events.warnings == [Has("config.toml: line 3: checks: must be a list")]
        events.expect(s.id, steps="overview build")
        shown = s.product.ctl("config")
        assert (shown.returncode, shown.stdout) == (1, Has('default_flow = "overview build"'))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("\ndefault_brnach = 'x'", "line 2: default_brnach: unknown setting; did you mean default_branch?"),
        ("default_branch = main", "line 1: default_branch: not valid TOML: Invalid value (the line has text with no"),
        ('checks = ["C:\\Users"]', "line 1: checks: not valid TOML: Invalid hex value (the line has a backslash"),
        ("[takt]\ncommit = [1, 2, 3]\nci = 'none'", "line 1: takt: ci is not one of"),
        ("checks = [\n'a',\n", "line 2: checks: not valid TOML"),
        ("default_flow = 'plan ponder'", 'line 1: default_flow: unknown step "ponder"'),
        ("ci = 'no'", 'line 1: ci: must be "required" or "none"'),
        ("claude_dirs = ['/etc']", "line 1: claude_dirs: not one of checks"),
    ],
)
def test_bad_setting_names_the_file_line_and_key(s, text, problem):
    file = s.project.write(".slate/config.toml", text)
    assert s.product.get("/v1/config", cwd=str(s.cwd))["problems"] == [Has(f"{file}: {problem}")]


def test_daemon_says_when_it_was_installed_anew_at_the_same_version(product, tmp_path):
    installed = shutil.copytree(Path(slated.__file__).parent, tmp_path / "site/slated")
    start = f"import sys; sys.path.insert(0, '{installed.parent}'); from slated.daemon.main import main; main()"
    with product.daemon(sys.executable, "-c", start, "--port", "0") as daemon:
        assert Has("installed anew") not in daemon.get("/v1/sessions")["warnings"]
        os.utime(installed / "base/installation.py")
        assert Has("installed anew") in daemon.get("/v1/sessions")["warnings"]
        assert product.ctl("doctor").stdout == Has("run `slatectl service restart`")
        (installed / "api/handlers/day.py").write_text("from slated import what_is_new\n")
        assert product.ctl("today").stderr == Has("installed anew")


def test_port_of_the_service_is_that_of_the_shell_that_installed_it(product):
    install = ("service", "install", "--dry-run", "--manager", "systemd")
    product.env["SLATED_PORT"] = "eighty"
    assert product.ctl(*install).stderr == Has("SLATED_PORT must be a number")
    product.env["SLATED_PORT"] = "0"
    assert product.ctl(*install).stdout == Has('Environment="SLATED_PORT=0"')
    with product.daemon(sys.executable, "-m", "slated") as daemon:
        assert daemon.get("/v1/health")["port"] not in (None, 7528)


def test_newer_client_says_how_to_restart_the_daemon(product):
    older = "import slated; slated.__version__ = '0.0.9'; from slated.daemon.main import main; main()"
    with product.daemon(sys.executable, "-c", older, "--port", "0"):
        done = product.ctl("status")
    assert (done.returncode, done.stderr) == (0, Has("(0.0.9) is older than this client"))
    assert "slatectl service restart" in done.stderr


def test_doctor(s):
    s.prompt("Fix the total")
    with s.product.daemon():
        healthy = s.product.ctl("doctor")
        s.append(b"garbled\n")
        report = json.loads(s.product.ctl("doctor", "--json", CODEX_HOME="/elsewhere").stdout)
    assert (healthy.returncode, healthy.stdout) == (0, Has("versions: 2.1.358"))
    assert "process registry, 1 live" in healthy.stdout
    skipped = {folder["agent"]: folder["skipped_lines"] for folder in report["folders"]}
    assert skipped == dict.fromkeys(BY_NAME, 0) | {"claude": 1}
    assert [one["problem"] for one in report["problems"]] == [Has("skipped 1 line"), Has("CODEX_HOME=/elsewhere")]
    alone = s.product.ctl("doctor")
    assert (alone.returncode, alone.stdout) == (1, Has("run `slatectl service install`"))


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--agent claud", 'no agent "claud"'),
        ("--here", "no project"),
        ("--command ''", "empty"),
        ("--command ./hook.sh", "full path"),
    ],
)
def test_a_notifier_that_could_not_work_is_refused(product, options, problem):
    done = product.ctl("service", "install", "--manager", "none", f"--notify={options}")
    assert (done.returncode, problem in done.stderr, product.socket.exists()) == (2, True, False)
