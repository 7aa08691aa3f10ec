"""Faults and limits, each against the real process."""

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from slated.api.http import MAX_TCP_CONNECTIONS
from slated.api.stream import MAX_SUBSCRIBERS
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import PROGRAMS, Has, compare, until
from tests.support.programs import needs
from tests.support.project import DAY, on

DAEMON = (PROGRAMS / "slated", "--port", "0")


def patched(code):
    """The real daemon, in a world that this code has changed."""
    return (sys.executable, "-c", f"{code}\nfrom slated.daemon.main import main; main()", "--port", "0")


def expect(daemon, s, **expected):
    compare(daemon.get(f"/v1/sessions/{s.id}"), expected)


def committed(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()


def follows_by_polling(s, command, reason):
    s.prompt("Fix the total")
    with s.product.daemon(*command) as daemon:
        events = daemon.subscribe()
        for number in range(1, 6):
            s.edit(f"{number}.py")
            events.expect(s.id, build_detail=Has(f"{number} file"))
        assert events.warnings == [Has(reason)]
    assert daemon.log.read_text().count("polling instead") == 1


@needs("unshare")
@pytest.mark.parametrize(("kind", "most", "said"), [("watches", 1, "of watches"), ("instances", 0, "instances")])
def test_watch_limit_is_reached(s, kind, most, said):
    limited = ("unshare", "-Ur", "sh", "-c", f'echo {most} > /proc/sys/user/max_inotify_{kind} && exec "$@"', "sh")
    if subprocess.run([*limited, "true"]).returncode:
        pytest.skip("needs user namespaces")
    follows_by_polling(s, (*limited, *DAEMON), said)


def test_events_never_come(s):
    deaf = "import watchfiles\ndef watch(*_, stop_event, **__):\n  stop_event.wait()\n  return ()\n"
    blind = "import slated.base.vigil\nslated.base.vigil.keep_vigil = lambda: None"
    follows_by_polling(s, patched(f"{deaf}watchfiles.watch = watch\n{blind}"), "grow with no event")


def test_writer_keeps_its_file_open(s):
    s.prompt("Fix the total")
    with s.path.open("ab", buffering=0) as held, s.product.daemon() as daemon:
        s.append = held.write
        events = daemon.subscribe()
        s.edit()
        expect(daemon, s, word="Build")
        s.check()
        events.expect(s.id, word="Check")


@on(Claude, Codex)
def test_root_is_deleted_and_made_again(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        events = daemon.subscribe()
        shutil.rmtree(s.root)
        events.until(lambda: not events.sessions)
        again = s.another()
        again.prompt("Fix the tax")
        events.expect(again.id, live=True)
        again.edit()
        events.expect(again.id, word="Build")


def test_repository_in_mid_rebase_and_mid_gc(s):
    committed(s)
    s.project.advance("cart.py")
    s.run("git rebase main", ok=False)
    with s.product.daemon() as daemon:
        expect(daemon, s, landed=False, current="build")
        s.project.run("git rebase --abort", s.cwd)
        s.project.run("git merge -X theirs total")
        collect = (
            "for n in 1 2 3 4 5 6 7 8; do git commit -q --allow-empty -m $n && git gc -q --prune=now || exit 1; done"
        )
        with subprocess.Popen(collect, shell=True, cwd=s.project.path, env=s.product.env) as gc:
            while gc.poll() is None:
                assert daemon.get(f"/v1/sessions/{s.id}")["flow"]["landed"] is not False
        assert gc.returncode == 0
        until(lambda: daemon.get(f"/v1/sessions/{s.id}")["flow"]["landed"])


def test_very_slow_repository_delays_only_its_own_landing(s):
    committed(s)
    s.push()
    elsewhere = type(s)(type(s.project)(s.product, "other"), s.cleanup)
    committed(elsewhere)
    os.mkfifo(gate := s.product.home / "gate")
    config = s.project.path / ".git/config"
    plain = config.read_text()
    config.write_text(f"{plain}[include]\npath = {gate}\n")
    with s.product.daemon() as daemon:
        events = daemon.subscribe()
        assert events.warnings == [Has("git is slow")]
        expect(daemon, s, landed=None, build="current")
        expect(daemon, elsewhere, landed=False)
        config.write_text(plain)
        with gate.open("w"):
            gate.unlink()
        events.expect(s.id, landed=True)


def test_git_that_hangs_does_not_outlive_the_daemon(s):
    committed(s)
    os.mkfifo(gate := s.product.home / "gate")
    s.project.run(f"git config include.path {gate}")
    with s.product.daemon() as daemon:
        assert daemon.get("/v1/sessions")["warnings"] == [Has("git is slow")]
        hanging = psutil.Process(daemon.process.pid).children()
    assert hanging
    until(lambda: all(not one.is_running() or one.status() == psutil.STATUS_ZOMBIE for one in hanging), "git to end")


def test_clock_jumps(s):
    s.live = None
    s.prompt("Fix the total")
    ahead = s.project.write(s.product.home / "ahead", "0")
    clock = f"import time\nreal = time.time\ntime.time = lambda: real() + float(open('{ahead}').read() or 0)"
    with s.product.daemon(*patched(clock)) as daemon:
        events = daemon.subscribe()
        ahead.write_text(str(2 * DAY))
        events.until(lambda: not events.sessions)
        ahead.write_text(str(-2 * DAY))
        events.expect(s.id, status="working")
        assert " 0s " in s.product.ctl("status").stdout


def test_subscriber_that_stops_reading_is_dropped_and_delays_nobody(s):
    brief = s.project.write("brief.md", "")
    s.prompt("Do brief.md")
    with s.product.daemon(*patched("import slated.api.stream as s; s.STALL = 0.2")) as daemon:
        stalled, events = daemon.subscribe(), daemon.subscribe()
        for number in range(30):
            brief.write_text(f"# Round {number}\n" + f"- [ ] {'word ' * 50}\n" * 200)
            s.read("cart.py")  # a brief sends no file event, and a transcript does
            events.expect(s.id, goal=f"Round {number}")
        received = stalled.response.fp.read()  # ends only because the daemon has hung up
        assert b"Round 29" not in received


def test_two_hundred_clients_at_once(s):
    committed(s)
    with s.product.daemon() as daemon, ThreadPoolExecutor(200) as pool:
        answers = list(pool.map(daemon.get, ["/v1/sessions"] * 200))
        assert answers == [s.product.get("/v1/sessions")] * 200
        subscribers = list(pool.map(daemon.subscribe, [""] * 200))
        s.check()
        for events in subscribers:
            events.expect(s.id, word="Check")


def test_overlapping_requests_never_see_landing_flicker(s):
    committed(s)
    with s.product.daemon() as daemon, ThreadPoolExecutor(6) as pool:
        answers = pool.map(daemon.get, ["/v1/sessions"] * 600)
        for _ in range(25):
            s.project.advance()
        assert {answer["sessions"][0]["flow"]["landed"] for answer in answers} == {False}


@on(Claude, Codex)
def test_kill_and_restart_gives_the_same_answers(s):
    with s.product.daemon() as daemon:
        committed(s)
        expect(daemon, s, landed=False)
        s.push()
        s.check(ok=False)
        before = daemon.get(f"/v1/sessions/{s.id}")
        daemon.process.kill()
    assert s.product.socket.exists()
    with s.product.daemon() as daemon:
        assert daemon.get(f"/v1/sessions/{s.id}") == before


def test_line_over_the_limit_is_skipped_in_bounded_memory(s):
    s.prompt("Fix the total")
    with s.path.open("ab") as file:
        file.truncate(file.tell() + (600 << 20))
    s.append(b"\n" + b'{"x":' * 100_000 + b"\n")
    s.edit()
    with s.product.daemon() as daemon:
        expect(daemon, s, word="Build")
        assert daemon.get("/v1/sessions")["warnings"] == [Has("skipped 2 lines (line 5: longer than 64 MB)")]
        assert psutil.Process(daemon.process.pid).memory_info().rss < 200 << 20


def test_requests_and_subscribers_past_their_limits_are_refused(product):
    with product.daemon() as daemon:
        assert daemon.request("/v1/sessions?cwd=" + "a" * 40_000).status == 400
        assert daemon.request("/v1/sessions", body=b"a body").status == 413
        subscribers = [daemon.subscribe() for _ in range(MAX_SUBSCRIBERS)]
        refused = daemon.request("/v1/events")
        assert (refused.status, json.load(refused)["error"]["code"]) == (503, "too_many_subscribers")
        assert product.ctl("events").stderr == Has("too many clients")
        subscribers.pop().response.close()
        until(lambda: daemon.request("/v1/events").status == 200)


def test_idle_tcp_connections_cannot_starve_the_socket(product):
    with product.daemon() as daemon, ExitStack() as held:
        address = ("127.0.0.1", daemon.port)
        connections = [
            held.enter_context(socket.create_connection(address, 20)) for _ in range(MAX_TCP_CONNECTIONS + 1)
        ]
        assert b"too_many_connections" in connections[-1].recv(1000)
        assert daemon.is_up()
