"""What the first release wrote is upgraded, and what the person added stays."""

import json
import re
import subprocess

import pytest

from slated import __version__
from tests.support.product import PROGRAMS, Has
from tests.test_study import Topic

SETUPS = [["claude"], ["claude", "--guard"], ["skills"], ["tmux"], ["starship"], ["bash"], ["zsh"], ["fish"], ["flow"]]
THEIRS = {
    ".claude/settings.json": '{\n  "statusLine": {\n    "type": "command",\n    "command": "echo mine"\n  }\n}\n',
    ".tmux.conf": "set -g mouse on\n",
    ".config/starship.toml": "[git_branch]\r\ndisabled = true\r\n",
    ".bashrc": "alias l=ls\n",
    ".config/slated/config.toml": 'checks = ["x"]\n',
}
# Each stand-in starts the program that the installed file names, when the real one would.
MANAGERS = {
    "systemd": ("systemctl", r"*enable*slated.service|*start*slated.service", r's/^ExecStart="\([^"]*\)".*/\1/p'),
    "launchd": ("launchctl", r"bootstrap*/slated.plist", r"s|.*<string>\(.*/slated\)</string>|\1|p"),
}
UNITS = {"systemd": ".config/systemd/user/slated.service", "launchd": "Library/LaunchAgents/slated.plist"}
HAND_EDITS = {
    "systemd": ("[Service]", "[Service]\nNice=10"),
    "launchd": ("/slated</string>", "/slated</string>\n<string>--port=8000</string>"),
}


def write(product, texts):
    for name, text in texts.items():
        (product.home / name).parent.mkdir(parents=True, exist_ok=True)
        (product.home / name).write_bytes(text.encode())


def files(product, folder="."):
    found = (product.home / folder).rglob("*")
    return {str(path.relative_to(product.home)): path.read_bytes().decode() for path in found if path.is_file()}


def without_backups(texts):
    return {name: text for name, text in texts.items() if ".before-slated" not in name}


def run_setups(product, *options, programs=PROGRAMS):
    """Every target, in one process, since starting Python is most of the time."""
    calls = [["setup", *arguments, *options] for arguments in SETUPS]
    script = f"import sys; from slatectl.main import main\nfor sys.argv[1:] in {calls}: assert main() == 0"
    subprocess.run([programs / "python", "-c", script], env=product.env, cwd=product.home, input=b"", check=True)


def setups_that_doctor_asks_for(product):
    return re.findall(r"run `slatectl setup (\w+)`", product.ctl("doctor").stdout)


def test_setup_replaces_and_removes_what_the_release_wrote(release, product):
    write(product, THEIRS)
    run_setups(product, programs=release.programs)
    released = files(product)
    assert {"skills", "tmux", "bash", "zsh", "fish"} <= {*setups_that_doctor_asks_for(product)}

    run_setups(product, "--undo")
    assert without_backups(files(product)) == THEIRS
    assert [*product.home.glob(".*/skills/*")] == []

    run_setups(product)
    fresh = without_backups(files(product))
    write(product, released | {".bashrc": released[".bashrc"] + "alias later=ls\n"})
    run_setups(product)
    assert without_backups(files(product)) == fresh | {".bashrc": fresh[".bashrc"] + "alias later=ls\n"}
    assert [*product.home.glob(".*/skills/*/*.before-slated")] == []
    assert setups_that_doctor_asks_for(product) == []


def test_doctor_knows_the_releases_lines_with_a_quoted_path(release, product):
    product.ctl("setup", "tmux", programs=release.programs)
    file = product.home / ".tmux.conf"
    file.write_text(file.read_text().replace(str(release.programs / "slatectl"), "'/home/Zoë M/bin/slatectl'"))
    assert setups_that_doctor_asks_for(product) == ["tmux"]


def test_skill_that_the_person_changed_is_kept_beside_the_new_one(release, product):
    theirs = (release.source / "clients/skills/slated-status/SKILL.md").read_text() + "Answer in Welsh.\n"
    write(product, {".claude/skills/slated-status/SKILL.md": theirs})
    product.ctl("setup", "skills")
    assert files(product)[".claude/skills/slated-status/SKILL.md.before-slated"] == theirs


@pytest.mark.parametrize("program", ["/old/bin/slatectl", "'/o ld/python' -m slatectl"])
def test_shell_text_around_our_commands_stays(product, program):
    def settings(slatectl):
        line = {"type": "command", "command": f'NO_COLOR=1 {slatectl} statusline --width "$COLUMNS" | tr a-z A-Z'}
        hook = {"type": "command", "command": f"{slatectl} guard 2>>~/guard.log || true", "timeout": 40}
        return {".claude/settings.json": json.dumps({"statusLine": line, "hooks": {"Stop": [{"hooks": [hook]}]}})}

    write(product, settings(program))
    product.ctl("setup", "claude")
    product.ctl("setup", "claude", "--guard")
    assert without_backups(files(product)) == settings(PROGRAMS / "slatectl")


@pytest.mark.parametrize("manager", MANAGERS)
def test_service_of_the_release_is_named_replaced_and_removed(release, product, manager):
    def service(*arguments, programs=PROGRAMS):
        done = product.ctl("service", *arguments, "--manager", manager, programs=programs)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    name, starts, program = MANAGERS[manager]
    unit = product.home / UNITS[manager]
    start = f"\"$(sed -n '{program}' {unit})\" --port 0 >/dev/null 2>&1 &"
    stop = "*disable*slated.service) slatectl service stop --manager none"
    write(product, {f"bin/{name}": f'#!/bin/sh\ncase "$*" in {starts}) {start} ;; {stop} ;; esac\n'})
    (product.home / "bin" / name).chmod(0o755)
    product.env["PATH"] = f"{product.home}/bin:{product.env['PATH']}"
    try:
        service("install", "--notify=--command true", programs=release.programs)
        assert service("status") == Has("the daemon (0.1.0) is older than this client")
        assert product.ctl("doctor").stdout == Has("run `slatectl service restart`")
        assert service("restart") == Has("another installation, and `slatectl service install` points it at this one")
        unit.write_text(edited := unit.read_text().replace(*HAND_EDITS[manager]))
        told = service("install")
        assert told == Has(f"version {__version__}")
        assert told == Has("removes the notifier")
        assert str(release.programs) not in unit.read_text()
        assert service("uninstall") == Has("not running; not installed")
        assert files(product, unit.parent) == {f"{UNITS[manager]}.before-slated": edited}
    finally:
        product.ctl("service", "stop", "--manager", "none")


def test_settings_and_study_files_of_the_release_open(release, product):
    documented = (release.source / "docs/settings.md").read_text().split("```")[1].removeprefix("toml\n")
    (product.home / "profiles/work").mkdir(parents=True)
    write(product, {".config/slated/config.toml": documented})
    topic = Topic(product.home)
    assert release.ctl(product, "study", "activity", "reading", "--topic", "sql").returncode == 0
    stored = topic.files()
    for command in ("config", "study"):
        was, now = (product.ctl(command, "--json", programs=one) for one in (release.programs, PROGRAMS))
        assert (was.returncode, now.returncode) == (0, 0)
        assert known_part(json.loads(now.stdout), released := json.loads(was.stdout)) == released
    assert topic.files() == stored


def test_plan_doc_of_the_release_gives_the_same_goal(release, s):
    s.branch("tax")
    s.project.write(
        ".git/slate/plans/tax.md", "# Tax\n\n## Goal\nRound it down\n\n## Done when\n- [x] Cart\n- [ ] Mail\n"
    )
    s.prompt("Go on")
    was, now = (
        json.loads(s.product.ctl("show", s.id, "--json", programs=one).stdout) for one in (release.programs, PROGRAMS)
    )
    assert (was["goal"]["text"], len(was["goal"]["done_when"])) == ("Round it down", 2)
    assert known_part(now["goal"], was["goal"]) == was["goal"]


def known_part(answer, released):
    """An answer without the fields that were added since."""
    if isinstance(released, dict):
        return {name: known_part(answer[name], value) for name, value in released.items()}
    return [known_part(*pair) for pair in zip(answer, released, strict=True)] if isinstance(released, list) else answer
