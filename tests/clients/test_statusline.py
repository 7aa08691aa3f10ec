import json
import signal
import subprocess
import sys

import pytest

from slated.terminal.style import cells
from tests.support.codex import Codex
from tests.support.product import PROGRAMS, Has
from tests.support.programs import needs
from tests.support.project import on

HOSTILE = "$(touch a) `touch b` \\u %n !!"


def line(s, *options, **given):
    given = json.dumps({"session_name": "session_id", "session_id": s.id, "cwd": str(s.cwd), **given}, indent=1)
    done = s.product.ctl("statusline", *options, stdin=given, cwd=s.cwd, NO_COLOR="1")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def warm(daemon):
    daemon.get("/v1/statusline?pane=1")


def test_own_session_and_the_others_that_need_you(s):
    other = s.another()
    s.prompt("Fix the total")
    s.edit()
    other.prompt("Fix the tax")
    other.request("git push")
    assert line(s) == "slated: not running\n"
    with s.product.daemon() as daemon:
        warm(daemon)
        assert line(s) == "▬▬ Build · Fix the total · ◆ 1 needs you\n"
        assert line(other) == "Overview · Fix the tax\n"
        assert line(s, "--format", "{project}/{branch} [{word}]") == "shop/main [Build]\n"
        assert line(s, "--format={wrod}") == Has("no field wrod")
        assert line(s, "--wrong") == Has("no option '--wrong'")
        wrapped = line(s, "--wrap", "grep -c session_id; exit 3", "--format", "{word}")
        assert wrapped == "2\nBuild\n"


@pytest.mark.parametrize("session_id", ["new", "", None, 7])
def test_new_id_never_shows_a_neighbour(s, session_id):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        warm(daemon)
        assert line(s, session_id=session_id) == line(s, session_id=s.id[:8]) == "\n"


@pytest.mark.parametrize("width", [0, 5, 20, 40, 60])
def test_line_is_bounded_and_the_goal_gives_way_first(s, width):
    s.prompt("合計を直す\n\x1b[31m" * 40)
    (other := s.another()).prompt("Push")
    other.request("git push")
    (text,) = s.product.text("/v1/statusline", session=s.id, width=str(width)).splitlines()
    assert cells(text) <= width
    assert "\x1b" not in text
    assert width < 40 or text.endswith("… · ◆ 1 needs you")


def test_gives_up_on_a_daemon_or_an_input_that_hangs(s):
    with s.product.daemon() as daemon:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([PROGRAMS / "slatectl", "statusline"], env=s.product.env, **pipes) as waiting:
            assert waiting.stdout.readline() == b"slated: no answer yet\n"
        daemon.process.send_signal(signal.SIGSTOP)
        assert line(s) == "slated: no answer yet\n"
        daemon.process.send_signal(signal.SIGCONT)


def test_imports_next_to_nothing(product):
    def modules(code):
        command = [sys.executable, "-X", "importtime", "-c", code, "statusline"]
        report = subprocess.run(command, env=product.env, input="{}", capture_output=True, text=True).stderr
        return {line.split()[-1] for line in report.splitlines()}

    with product.daemon():
        added = modules("from slatectl.main import main; main()") - modules("pass")
    ours = {"slatectl", "slatectl.main", "slatectl.transport", "slatectl.statusline"}
    ours |= {"slated"}
    assert added == {"_socket", *ours}


@needs("starship")
@on(Codex)
def test_starship_shows_the_checkouts_session(s):
    s.prompt("Fix the total")
    s.edit()
    s.product.ctl("setup", "starship")
    with s.product.daemon() as daemon:
        warm(daemon)
        prompt = subprocess.check_output(["starship", "prompt"], env=s.product.env, cwd=s.cwd, text=True)
    assert "● ▬▬ Build" in prompt


@needs("zsh")
@pytest.mark.parametrize(
    "shell", [["bash", "-c", 'echo "${TEXT@P}"'], ["zsh", "-o", "promptsubst", "-c", "print -rP $TEXT"]]
)
def test_transcript_text_is_never_a_prompt_expansion(s, shell):
    s.prompt(HOSTILE)
    text = s.product.text("/v1/statusline", style="prompt", cwd=str(s.cwd), template="{goal}").strip()
    assert "touch b" in text
    assert subprocess.check_output(shell, env={**s.product.env, "TEXT": text}, cwd=s.cwd, text=True) == f"{text}\n"


def test_narrow_line_keeps_the_count_of_others_and_cuts_once(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply("All tests pass.")
    (other := s.another()).prompt("Push")
    other.request("git push")
    lines = [s.product.text("/v1/statusline", session=s.id, width=str(width)).strip() for width in range(41)]
    assert lines[40].endswith("… · ◆1")
    assert lines[25] == "Build · ⚠ says the… · ◆1"
    assert not [line for line in lines if "……" in line]


@on(Codex)
def test_shell_in_a_deleted_folder_still_gets_its_line(s):
    s.prompt("Fix the total")
    s.edit()
    (s.cwd / "gone").mkdir()
    script = "cd gone && rmdir ../gone && exec slatectl statusline --style prompt"
    with s.product.daemon() as daemon:
        warm(daemon)
        done = subprocess.run(["bash", "-c", script], env=s.product.env, cwd=s.cwd, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (Has("Build"), "")
