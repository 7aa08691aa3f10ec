"""`wait`, `events`, `resume`, and `jump` where no pane shows the session."""

import json

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import PROGRAMS, Has
from tests.support.programs import needs, running
from tests.support.project import on
from tests.support.tmux import Tmux


def wait(s, *options):
    done = s.product.ctl("wait", s.id[:8], *options)
    return done.returncode, (done.stdout or done.stderr).strip()


def test_wait_returns_when_the_person_lands_an_ended_sessions_work(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply()
    s.kill()
    with s.product.daemon(), running(s.product, "wait", s.id, "--until", "landed") as waiting:
        assert wait(s, "--until", "landed", "--timeout", "0") == (124, Has("timed out at · Ended"))
        s.project.run("git push -q origin total:main")
        assert (waiting.wait(), waiting.stdout.read()) == (0, "landed\n")


def test_wait_ends_when_it_can_no_longer_come_true(s):
    s.prompt("Fix the total")
    s.kill()
    assert wait(s, "--until", "finished,needs-you") == (1, Has("ended (interrupted)"))
    assert wait(s, "--until", "landed") == (1, Has("nothing to land"))
    assert wait(s, "--until", "landed,ended") == (0, "ended")


def test_wait_says_that_the_session_needs_you_meanwhile(s):
    s.prompt("Fix the total")
    s.ask("Which rate?")
    assert wait(s, "--until", "finished", "--timeout", "0") == (124, Has("meanwhile it needs you: Which rate?"))


def test_headless_run_that_completed_and_exited_is_finished(s):
    s.prompt("Fix the total")
    s.reply()
    s.kill()
    assert wait(s, "--until", "finished") == (0, "finished")


@pytest.mark.parametrize("options", [("--until", "soon"), ("--until", "ended", "--timeout", "nan"), ()])
def test_wait_refuses_wrong_usage(s, options):
    assert wait(s, *options)[0] == 2


def test_events_are_json_lines_and_outlast_a_restart(s):
    assert s.product.ctl("events").stderr == Has("service start")
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        assert s.product.ctl("events", "--agent", "nobody").stderr == Has('no agent "nobody"')
        with running(s.product, "events") as events:
            lines = map(json.loads, events.stdout)
            assert [one["id"] for one in next(lines)["sessions"]] == [s.id]
            s.edit()
            assert any(line["event"] == "changed" and line["session"]["flow"]["word"] == "Build" for line in lines)
            daemon.process.terminate()
            daemon.process.wait()
            assert {"event": "disconnected"} in lines
            with s.product.daemon():
                assert next(lines)["event"] == "snapshot"


@on(Claude, Codex)
def test_resume_starts_the_agent_in_its_folder_once_it_has_ended(s):
    home = s.product.home
    for name in ("claude", "codex"):
        s.project.write(home / "bin" / name, '#!/bin/sh\necho "$PWD $*"\n').chmod(0o755)
    s.prompt("Fix the total")
    path = f"{home}/bin"
    assert s.product.ctl("resume", s.id, PATH=path).stderr == Has("still runs")
    assert s.product.ctl("jump", PATH=path).stdout == "No session needs you.\n"
    assert s.product.ctl("jump", s.id, PATH=path).stdout == Has("runs as process")
    s.kill()
    folder, verb, session_id = s.product.ctl("resume", s.id[:8], PATH=path).stdout.split()
    assert (folder, verb.lstrip("-"), session_id) == (str(s.cwd), "resume", s.id)
    assert s.product.ctl("resume", s.id, PATH="/nowhere").stderr == Has("cannot start")


@needs("tmux")
@pytest.mark.parametrize(("verb", "has_terminal"), [("jump", True), ("resume", True), ("jump", False)])
def test_background_session_is_attached_to(s, verb, has_terminal):
    home = s.product.home
    s.project.write(home / "bin/claude", '#!/bin/sh\necho "shows: $*"\nread -r _\n').chmod(0o755)
    s.product.env["PATH"] = f"{home}/bin:{s.product.env['PATH']}"
    s.prompt("Fix the total")
    s.register(kind="bg", jobId="f9e5147d")
    command = [str(PROGRAMS / "slatectl"), verb, s.id]
    with Tmux(s.product, "attach", *(command if has_terminal else ["cat"])) as tmux:
        if not has_terminal:
            tmux("run-shell", " ".join(command))
        tmux.expect("shows: attach f9e5147d")


def test_attach_is_named_only_for_a_running_background_job(s):
    s.prompt("Fix the total")
    for kind, job in (("interactive", "f9e5147d"), ("bg", "--help")):
        s.register(kind=kind, jobId=job)
        assert s.product.ctl("resume", s.id, "--print").stdout == Has("--resume")
    s.register(kind="bg", jobId="f9e5147d")
    assert s.product.ctl("resume", s.id, "--print").stdout == Has("claude attach f9e5147d")
    done = s.product.ctl("resume", s.id)
    assert (done.returncode, done.stderr) == (1, Has("in a terminal attaches"))
    s.kill()
    assert s.product.ctl("resume", s.id, "--print").stdout == Has("--resume")
