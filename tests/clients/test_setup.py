import json
import shlex
import subprocess

import pytest

from slatectl.commands.setup import claude
from slatectl.commands.setup.edits import Unreadable
from tests.support.product import PROGRAMS, Has
from tests.support.programs import needs
from tests.support.tmux import Tmux

FILES = {
    "claude": (".claude/settings.json", '{\n\t"model": "größer",\n\t"env": {\n\t\t"A": "1"\n\t}\n}\n'),
    "tmux": (".tmux.conf", "set -g mouse on\n"),
    "starship": (".config/starship.toml", "[git_branch]\ndisabled = true\n"),
    "bash": (".bashrc", "alias l=ls\n"),
    "flow": (".config/slated/config.toml", 'checks = ["x"]\n'),
}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize("target", FILES)
def test_shows_the_change_keeps_a_backup_runs_twice_and_undoes(product, target, saved):
    path, original = product.home / FILES[target][0], saved(FILES[target][1]).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    (kept := product.home / "dotfile").write_bytes(original)
    path.symlink_to(kept)
    assert "\n+" in product.ctl("setup", target, "--dry-run").stdout
    assert kept.read_bytes() == original
    product.ctl("setup", target)
    assert kept.read_bytes() != original
    assert path.with_name(f"{path.name}.before-slated").read_bytes() == original
    assert product.ctl("setup", target).stdout == Has("nothing to change")
    product.ctl("setup", target, "--undo")
    assert (path.is_symlink(), kept.read_bytes()) == (True, original)


def test_wraps_the_persons_statusline_and_gives_it_back(s):
    theirs = {"type": "command", "command": 'echo "it\'s mine"', "padding": 1}
    path = s.project.write(s.product.home / ".claude/settings.json", json.dumps({"statusLine": theirs}))
    assert s.product.ctl("setup", "claude").stderr == Has("slatectl setup flow")
    command = json.loads(path.read_text())["statusLine"]["command"]
    assert shlex.split(command)[0] == str(PROGRAMS / "slatectl")
    shown = subprocess.check_output(command, shell=True, env=s.product.env, input="{}", text=True)
    assert shown == "it's mine\nslated: not running\n"
    s.product.ctl("setup", "claude", "--undo")
    assert json.loads(path.read_text()) == {"statusLine": theirs}


@pytest.mark.parametrize(
    ("target", "text", "reason"),
    [
        ("claude", '{"a": 1,}', "not valid JSON"),
        ("claude", "[]", "JSON object"),
        ("claude", '{"a": 1, "a": 2}', "twice"),
        ("claude", '{"statusLine": 3}', "statusLine"),
        ("starship", "[oops", "not valid TOML"),
        ("flow", 'default_flow = "plan"', "already sets"),
        ("tmux", "# >>> slated >>>\nmine\n", "has no line"),
    ],
)
def test_file_that_cannot_be_changed_safely_is_left(s, target, text, reason):
    path = s.project.write(s.product.home / FILES[target][0], text)
    done = s.product.ctl("setup", target)
    assert (done.returncode, done.stderr, path.read_text()) == (2, Has(reason), text)


def test_default_flow_gives_the_five_step_bar(s):
    s.prompt("Fix the total")
    s.product.ctl("setup", "flow")
    s.expect(row="▬▭▭▭▭ Overview")


@needs("tmux", "zsh", "fish")
@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_in_a_real_shell(s, shell):
    s.prompt("Fix the total")
    s.product.ctl("setup", shell)
    with s.product.daemon(), Tmux(s.product, "shell", shell, "-i", columns=200) as tmux:
        tmux.press("echo re''ady", "Enter")
        tmux.expect("ready")
        for typed, whole in (("slatectl wai", "wait"), (s.id[:3], s.id), ("--unt", "--until"), ("lan", "landed")):
            tmux.press("-l", "--", typed)
            tmux.press("Tab")
            tmux.expect(whole)


@pytest.mark.parametrize(
    ("target", "original"),
    [
        ("bash", b"# pasted\r\nif true; then\n  A=1\nfi\n"),
        ("bash", b"# pasted\r\n"),
        ("bash", b"alias l=ls"),
        ("starship", b"a = 1\r\nb = 2\r\nc = 3\nd = 4"),
        ("claude", b'{ "a":[1.50, "\\u00e9"] ,\r\n "hooks": {"Stop": [{"hooks":[{"command":"x"}]} ]}\n}'),
    ],
)
def test_every_other_byte_and_a_hard_link_stay(product, target, original):
    path = product.home / FILES[target][0]
    path.parent.mkdir(parents=True, exist_ok=True)
    (kept := product.home / "dotfile").write_bytes(original)
    path.hardlink_to(kept)
    product.ctl("setup", target)
    assert path.read_bytes() == kept.read_bytes() != original
    assert product.ctl("setup", target).stdout == Has("nothing to change")
    if target == "bash":
        subprocess.run(["bash", "-n", path], env=product.env, check=True)
    if target == "claude":
        product.ctl("setup", "claude", "--guard")
        assert len(json.loads(path.read_bytes())["hooks"]["Stop"]) == 2
    product.ctl("setup", target, "--undo")
    assert path.read_bytes() == kept.read_bytes() == original


def test_skills_folders_that_are_one(product):
    (skills := product.home / ".claude/skills").mkdir(parents=True)
    (product.home / ".agents").mkdir(exist_ok=True)
    (product.home / ".agents/skills").symlink_to(skills)
    product.ctl("setup", "skills")
    assert any(skills.iterdir())
    assert (product.ctl("setup", "skills", "--undo").returncode, list(skills.iterdir())) == (0, [])


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("slatectl statusline --wrap=~/mine.sh", "~/mine.sh"),
        ("python3 -m slatectl statusline --width 80 --wrap 'a; b | c' 2>/dev/null", "a; b | c"),
        ("not-slatectl statusline", "not-slatectl statusline"),
        ("~/mine.sh; slatectl statusline", None),
        ("~/mine.sh;/old/slatectl statusline", None),
        ("slatectl statusline --style claude; ~/mine.sh", None),
        ("slatectl statusline\n~/mine.sh", None),
        ("cd ~ && slatectl statusline --wrap ./mine.sh", None),
        ("THEME=dark slatectl statusline --wrap ~/mine.sh", None),
        ("~/mine.sh slatectl statusline", None),
        ('echo "$(slatectl statusline) mine"', None),
    ],
)
def test_undo_takes_only_our_statusline_or_refuses(command, left):
    edit, text = claude.statusline(), json.dumps({"statusLine": {"command": command, "padding": 1}})
    if left:
        assert json.loads(edit.take_out(text)) == {"statusLine": {"command": left, "padding": 1}}
    else:
        again = json.loads(edit.put_in(text))["statusLine"]["command"]
        assert (again.count("statusline"), "mine" in again) == (1, True)
        with pytest.raises(Unreadable, match="by hand"):
            edit.take_out(text)


def test_undo_leaves_a_guard_that_is_joined_to_the_persons_hook():
    text = json.dumps({"hooks": {"Stop": [{"hooks": [{"command": "slatectl guard || true; say done"}]}]}})
    with pytest.raises(Unreadable, match="Stop hook runs more"):
        claude.guard().take_out(text)


def test_setup_alone_names_its_targets(product):
    done = product.ctl("setup")
    assert (done.returncode, done.stderr) == (2, Has("claude, skills, tmux"))


def test_undo_moves_no_key_to_another_table(s):
    path = s.project.write(s.product.home / FILES["starship"][0], FILES["starship"][1])
    s.product.ctl("setup", "starship")
    path.write_text(text := f'{path.read_text()}# Mine\nsymbol = "S "\n')
    done = s.product.ctl("setup", "starship", "--undo")
    assert (done.returncode, done.stderr, path.read_text()) == (2, Has("another table"), text)


def test_undo_finds_the_tmux_file_that_has_the_block(s):
    path = s.project.write(s.product.home / ".config/tmux/tmux.conf", "set -g mouse on\n")
    s.product.ctl("setup", "tmux")
    s.project.write(s.product.home / ".tmux.conf", "set -g base-index 1\n")
    s.product.ctl("setup", "tmux", "--undo")
    assert path.read_text() == "set -g mouse on\n"
