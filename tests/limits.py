"""Each limit of docs/security.md, from both sides, on a capped daemon. Outside CI: `pytest -n4 -rP tests/limits.py`."""

import os
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support.product import PROGRAMS, Has, OneOf, facts
from tests.support.project import OUTPUTS

CAPPED = ("timeout", "-k5", "120", "prlimit", f"--data={1 << 30}", "--cpu=30", PROGRAMS / "slated", "--port", "0")
MB = 1 << 20
PASSED = OUTPUTS["pytest"][0]

both_sides = pytest.mark.parametrize("past", [False, True], ids=["within", "past"])


@contextmanager
def capped(product):
    with product.daemon(*CAPPED) as daemon:
        (process,) = psutil.Process(daemon.process.pid).children()
        yield daemon
        assert daemon.is_up()
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        print(f"peak {int(peak) >> 10} MB, {sum(process.cpu_times()[:2]):.1f} s of CPU")


def row_of(s, daemon=None):
    """Its facts, with the list's warnings, once git has answered."""
    with ExitStack() as stack:
        daemon = daemon or stack.enter_context(capped(s.product))
        while OneOf(Has("git is slow"), Has("does not answer")) in (answer := daemon.get("/v1/sessions"))["warnings"]:
            time.sleep(0.2)
    return facts(answer["sessions"][0]) | {"warnings": answer["warnings"]}


def committed(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()


def import_commits(s, count):
    commit = f"commit refs/heads/main\ncommitter Dev <dev@example.com> {int(time.time())} +0000\ndata 4\nNews\n"
    s.project.write("../commits", f"{commit}from refs/heads/main^0\n" + commit * (count - 1))
    s.project.run("git fast-import --quiet < ../commits")


@both_sides
def test_line(s, past):
    s.prompt("Fix the total")
    frame = b'{"type":"user","message":{"role":"user","content":"%s"}}'
    s.append(frame % (b"a" * (64 * MB - len(frame) + 2 + past)) + b"\n")
    assert row_of(s)["warnings"] == ([Has("longer than 64 MB")] if past else [])


@pytest.mark.parametrize("kind", ["prompt", "reply", "output", "write", "here-document"])
def test_long_line_of_each_kind(s, kind):
    s.prompt("Fix the total")
    text = "1,2,3\n" * (8 * MB if kind in ("prompt", "reply") else 4 * MB)  # the others' lines hold it twice
    with capped(s.product) as daemon, ThreadPoolExecutor() as pool:
        {
            "prompt": lambda: s.prompt(text),
            "reply": lambda: s.reply(text),
            "output": lambda: s.pretend("pytest", text),
            "write": lambda: s.edit("table.csv", text),
            "here-document": lambda: s.pretend(f"cat > table.csv <<EOF\n{text * 2}EOF"),
        }[kind]()
        (process,) = psutil.Process(daemon.process.pid).children()
        row, longest = pool.submit(row_of, s, daemon), 0
        while not row.done():
            began = process.cpu_times()
            assert daemon.is_up()
            longest = max(longest, sum(process.cpu_times()[:2]) - sum(began[:2]))
            time.sleep(0.02)
        assert row.result()["warnings"] == []
        print(f"/v1/health waited through {longest:.1f} s of CPU")


@both_sides
def test_nesting(s, past):
    s.prompt("Fix the total")
    levels = 1_000_000 if past else 900
    s.append(b'{"type":"user","x":' + b"[" * levels + b"]" * levels + b',"message":{"content":"Go on"}}\n')
    assert row_of(s)["warnings"] == ([Has("nested too deeply")] if past else [])


@both_sides
@pytest.mark.parametrize("limit", ["characters", "links", "levels"])
def test_command(s, limit, past):
    s.prompt("Fix the total")
    commands = {
        "characters": "pytest -k ".ljust(100_000 + past, "a"),
        "links": "ls && " * (399 + past) + "pytest",
        "levels": "{ " * (24 + past) + "pytest" + "; }" * (24 + past),
    }
    s.pretend(commands[limit], PASSED)
    assert row_of(s)["check_result"] == (None if past else "passed")


@both_sides
def test_output(s, past):
    s.prompt("Fix the total")
    s.pretend("pytest; echo done", (PASSED + "a line\n" * 20_000)[: 128_100 if past else 127_990] + "\ndone")
    assert row_of(s)["check_result"] == ("unknown" if past else "passed")


@both_sides
def test_history(s, past):
    committed(s)
    s.project.run("git merge --squash total && git commit -m Squashed")
    import_commits(s, 19_999 + past)
    assert row_of(s)["landed"] is (None if past else True)


@both_sides
def test_file_in_git(s, past):
    """The file lands with one more line, so only its lines can show that it has."""
    s.branch("table")
    s.prompt("Add the table")
    s.run(f"seq 2000000 | head -c {8 * MB - 6 + 7 * past} > table.csv")
    s.commit()
    s.project.run("{ echo title; git show table:table.csv; } > table.csv && git add . && git commit -qm Other")
    assert (row_of(s)["landed"] is True) is not past


@both_sides
@pytest.mark.parametrize("storage", ["files", "reftable"])
def test_reflog(s, storage, past):
    """Only the reflog tells of a quiet commit whose message the command does not show."""
    s.prompt("Fix the total")
    s.project.write("../message", "Fix the total")
    s.run("git commit -q --allow-empty -F ../message")
    s.project.run("git push")
    head = s.git("rev-parse HEAD")
    entry = f"{head} {head} Dev <dev@example.com> {int(time.time()) + 60} +0000\treset: moving to HEAD\n"
    count = (5000 if storage == "reftable" else MB // len(entry)) + (10 if past else -10)
    for log in ("HEAD", "refs/heads/main"):
        with (s.cwd / ".git/logs" / log).open("a") as file:
            file.write(entry * count)
    if storage == "reftable":
        s.project.run("git refs migrate --ref-format=reftable")
    assert row_of(s)["landed"] is (None if past else True)


@both_sides
def test_glob(s, past):
    s.project.add({f"parts/{number:03}.py": "old = 1\n" for number in range(200 + past)})
    s.prompt("Rename it")
    s.edit()
    s.commit()
    s.push()
    s.run("sed -i s/old/new/ parts/*.py")
    s.project.run(f"git checkout -q parts && echo new > parts/{199 + past}.py")
    assert row_of(s)["landed"] is past


@both_sides
@pytest.mark.parametrize("kind", ["includes", "alternates"])
def test_includes_and_alternates(s, kind, past):
    committed(s)
    s.push()
    for number in range(5000 if past else 49):
        if kind == "includes":
            s.project.write(f".git/more/{number}", "[user]\nname = Dev\n")
            file, line = "config", f"[include]\npath = more/{number}\n"
        else:
            (s.project.path / f".git/more/{number}").mkdir(parents=True)
            file, line = "objects/info/alternates", f"../more/{number}\n"
        with (s.project.path / ".git" / file).open("a") as listing:
            listing.write(line)
    row = row_of(s)
    assert row["landed"] is True, row["warnings"]


def test_silent_git(s):
    committed(s)
    s.push()
    os.mkfifo(gate := s.product.home / "gate")
    with ExitStack() as stack:
        config = s.project.path / ".git/config"
        plain = config.read_text()
        config.write_text(f"{plain}[include]\npath = {gate}\n")
        daemon = stack.enter_context(capped(s.product))
        assert daemon.get("/v1/sessions")["warnings"] == [Has("git is slow")]
        git = psutil.Process(daemon.process.pid).children(recursive=True)[1]
        began = git.create_time()
        while git.is_running():  # one that nobody asks for is ended sooner
            assert facts(daemon.get("/v1/sessions")["sessions"][0])["landed"] is None
            time.sleep(0.5)
        assert 29 < time.time() - began < 35


@both_sides
def test_request(product, past):
    filler = "a" * (32 * 1024 + (1 if past else -100))
    with capped(product) as daemon:
        assert (daemon.request(f"/v1/sessions?cwd=/{filler}").status == 400) is past
        assert daemon.request("/v1/health", {"X-Filler": filler[24 * 1024 :]}).status == (400 if past else 200)
        assert daemon.request("/v1/health", body=b"a" if past else None).status == (413 if past else 200)


def test_subscribers(product):
    with capped(product) as daemon:
        responses = [daemon.request("/v1/events") for _ in range(257)]
        assert [response.status for response in responses] == [200] * 256 + [503]


@both_sides
def test_subscriber_that_stops_reading(s, past):
    brief = s.project.write("brief.md", "")
    s.prompt("Do brief.md")
    with capped(s.product) as daemon:
        stalled, events = daemon.subscribe(), daemon.subscribe()
        began = time.monotonic()
        for number in range(15):
            brief.write_text(f"# Round {number}\n" + f"- [ ] {'word ' * 50}\n" * 200)
            events.expect(s.id, goal=f"Round {number}")
        time.sleep(31 if past else began + 28 - time.monotonic())
        if past:
            assert b"Round 14" not in stalled.response.fp.read()
        else:
            stalled.expect(s.id, goal="Round 14")


def test_tcp_connections(product):
    with capped(product) as daemon, ExitStack() as held:
        address = ("127.0.0.1", daemon.port)
        *_, last, refused = [held.enter_context(socket.create_connection(address, 20)) for _ in range(513)]
        assert b" 503 " in refused.recv(1000)
        last.sendall(
            f"GET /v1/health HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {daemon.token}\r\n\r\n".encode()
        )
        assert b" 200 " in last.recv(1000)
