"""Work that hangs spoils only the rows that need it, and work that nobody waits for stops."""

import asyncio
import os
import threading
from contextlib import contextmanager
from unittest import mock

import pytest

from slated.agents.claude.source import ClaudeSource
from slated.base.worker import Worker, stop_if_abandoned
from tests.agents.test_contract import EVERY
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import PATIENCE, Has, until
from tests.support.project import Project, on


@contextmanager
def hanging(product, folder):
    """As on a dead mount, every call that names a path there blocks. On the event loop's thread that is a failure."""
    released, on_the_loop = threading.Event(), []

    def blocking(call):
        def blocked(path=".", *arguments, **options):
            if not isinstance(path, int) and os.fsdecode(path).startswith(str(folder)):
                if threading.current_thread() is threading.main_thread():
                    on_the_loop.append((call.__name__, path))
                else:
                    released.wait(PATIENCE)
            return call(path, *arguments, **options)

        return blocked

    calls = {name: blocking(getattr(os, name)) for name in ("stat", "lstat", "open", "listdir", "scandir", "access")}
    product.deadline = 1
    product.restart()
    with mock.patch.multiple(os, **calls):
        try:
            yield
        finally:
            released.set()
    assert on_the_loop == []


def rows(product):
    listed = product.get("/v1/sessions")
    return {session["id"]: session for session in listed["sessions"]}, listed["warnings"]


def landed_session(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.push()
    return s


@on(*EVERY)
def test_checkout_that_hangs(s):
    other = landed_session(Claude(Project(s.product, "other"), s.cleanup))
    landed_session(s)
    (s.ask if s.has("question") else s.reply)("Round up?")
    with hanging(s.product, s.project.path):
        found, warnings = rows(s.product)
        assert (found[s.id]["needs"]["text"], found[s.id]["flow"]["landed"]) == ("Round up?", None)
        assert found[other.id]["flow"]["landed"] is True
        assert Has(f"{s.project.path}: the file system does not answer") in warnings
        assert s.product.get("/v1/statusline", session=other.id)["others"] == 1
        assert s.product.answer("/v1/today").status == 200
        assert s.product.answer(f"/v1/sessions/{other.id}/audit").status == 200
        assert s.product.answer("/v1/explain", command="make", cwd=str(s.cwd)).status == 504
    until(lambda: rows(s.product)[1] == [])
    s.expect(landed=True)


def test_edit_on_a_dead_mount_spoils_no_neighbour_in_the_checkout(s):
    neighbour = landed_session(s.another())
    s.prompt("Copy the notes")
    s.edit(s.product.home / "mount/notes.txt")
    with hanging(s.product, s.product.home / "mount"):
        found, _ = rows(s.product)
        assert [found[one.id]["flow"]["landed"] for one in (s, neighbour)] == [None, True]


@on(Claude)
@pytest.mark.parametrize("folder", [".claude", ".claude/projects", ".config/slated"])
def test_agent_folder_or_settings_that_hang(s, folder):
    s.prompt("Fix the total")
    other = Codex(s.project, s.cleanup)
    other.prompt("Round the tax")
    with hanging(s.product, s.product.home / folder):
        found, warnings = rows(s.product)
        assert set(found) == ({s.id, other.id} if "config" in folder else {other.id})
        assert warnings == [Has("does not answer")]
    until(lambda: rows(s.product)[1] == [])
    s.expect(goal="Fix the total")


def test_one_faulty_session_breaks_no_statusline(s):
    s.prompt("Fix the total")
    faulty, asking = s.another(), s.another()
    faulty.prompt("Break")
    asking.prompt("Round the tax")
    asking.ask("Round up?")

    read = ClaudeSource.read
    with mock.patch.object(ClaudeSource, "read", lambda self, key: 1 / 0 if key == faulty.id else read(self, key)):
        assert s.product.get("/v1/statusline", session=s.id)["others"] == 1
        assert rows(s.product)[1] == [Has(f"session {faulty.id}: left out by a fault")]


def test_job_stops_when_its_last_wait_is_cancelled():
    began, ran = threading.Event(), []

    def endless():
        began.set()
        while True:
            stop_if_abandoned()

    async def ask():
        worker = Worker("test", PATIENCE)
        jobs = [worker.submit("lane", endless), worker.submit("lane", lambda: ran.append("queued"))]
        waits = [asyncio.create_task(worker.wait(jobs)) for _ in range(2)]
        await asyncio.to_thread(began.wait)
        waits[0].cancel()
        assert await worker.run("other lane", lambda: 7) == 7
        assert not jobs[0].is_dropped
        waits[1].cancel()
        await asyncio.wait(waits)
        assert await worker.run("lane", lambda: 8) == 8
        return [job.is_dropped for job in jobs]

    assert (asyncio.run(ask()), ran) == ([True, True], [])


def test_lane_that_hangs_takes_one_thread_and_keeps_no_queue():
    released = threading.Event()

    async def ask():
        answered = asyncio.Event()
        worker, ran = Worker("hanging", 0, answered.set), []
        first = worker.submit("lane", released.wait)
        await worker.wait([first], linger=True)
        for _ in range(50):
            with pytest.raises(TimeoutError):
                await worker.run("lane", lambda: ran.append(1))
        threads = sum(thread.name == "hanging" for thread in threading.enumerate())
        released.set()
        await answered.wait()
        return threads, ran, first.result()

    assert asyncio.run(ask()) == (1, [], True)
