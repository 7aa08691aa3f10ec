"""An answer depends on the files, not on what earlier requests saw. `expect` compares with a fresh process."""

import json
import os
import threading
import time
import uuid
from unittest import mock

from slated.agents import blocking
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.gemini import Gemini
from tests.support.opencode import OpenCode
from tests.support.project import on


@on(Claude, Codex, Gemini)
def test_file_first_seen_empty(s):
    s.prompt("Fix the total")
    data = s.path.read_bytes()
    s.path.write_bytes(b"")
    with mock.patch("slated.base.files._TICK_NS", 0):  # so that its folder counts as settled
        s.product.get("/v1/sessions")
        s.append(data)
        assert [row["goal"]["text"] for row in s.product.get("/v1/sessions")["sessions"]] == ["Fix the total"]


@on(Claude, Codex, Gemini)
def test_newer_stub_hides_nothing(s):
    s.prompt("Fix the total")
    s.reply()
    header = s.path.read_text().partition("\n")[0]
    if isinstance(s, Claude):
        s.project.write(s.root / "projects/-elsewhere" / s.path.name, json.dumps({"type": "mode", "sessionId": s.id}))
    else:
        s.project.write(s.path.with_name(s.path.name.replace("-20", "-21", 1)), header + "\n")
    s.expect(goal="Fix the total", status="finished")


@on(Gemini)
def test_chat_rewritten_with_another_id(s):
    s.prompt("Fix the total")
    s.expect(goal="Fix the total")
    old, s.id = s.id, str(uuid.uuid4())
    s.path.write_text(s.path.read_text().replace(old, s.id))
    s.expect(goal="Fix the total")


@on(Gemini)
def test_project_that_was_moved(s):
    s.prompt("Fix the total")
    s.expect(branch="main")
    (s.path.parents[1] / ".project_root").write_text(str(moved := s.project.worktree("moved")))
    s.expect(checkout=str(moved))


@on(Codex)
def test_rollout_rewritten_with_another_header(s):
    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    child.edit()
    assert len(s.product.sessions()) == 1
    child.path.write_text(child.path.read_text().replace(s.id, str(uuid.uuid4())))
    assert len(s.product.sessions()) == 2


@on(Claude)
def test_registry_entry_that_stays_broken(s):
    s.prompt("Fix the total")
    s.expect(live=True)
    (entry := s.root / f"sessions/{s.process.pid}.json").write_text("{")
    os.utime(entry, (time.time() - 60,) * 2)
    s.expect(live=None)


@on(OpenCode)
def test_messages_fed_in_steps_or_at_once(s):
    def add_part(message, name, **data):
        s.put("part", f"prt_{message[0]}{name}", message[0], s.millis(), json.dumps(data))
        followed = repr(s.log()[1].events)
        s.product.restart()
        assert repr(s.log()[1].events) == followed

    def tool(command, **times):
        state = {"status": "completed" if "end" in times else "running", "input": {"command": command}, "time": times}
        return {"type": "tool", "tool": "bash", "state": state | {"metadata": {"exit": 0}}}

    s.prompt("Fix the total")
    s.log()
    add_part(s.current, "a", type="text", text="and the taxes")
    s.message("assistant")
    reply, began = s.current, s.millis()
    add_part(reply, "a", **tool("pytest", start=began))
    add_part(reply, "b", **tool("mypy", start=began))
    add_part(reply, "a", **tool("pytest", start=began, end=began + 500))
    s.prompt("One that waits its turn")
    s.log()
    add_part(reply, "c", **tool("ruff check", start=began + 600))


@on(Gemini, OpenCode)
def test_folder_on_a_dead_mount_leaves_liveness_unknown(s):
    s.prompt("Fix the total")
    other = s.another()
    other.branch("elsewhere")
    other.live = None
    other.prompt("Fix the taxes")
    released, resolve = threading.Event(), os.path.realpath

    def hang(path, **options):
        if path == str(other.cwd):
            assert threading.current_thread() is not threading.main_thread()
            released.wait()
        return resolve(path, **options)

    with mock.patch("os.path.realpath", hang), mock.patch.object(blocking._folders, "deadline", 0.05):
        try:
            alive = [s.product.conversation(one.id)[1].liveness.alive for one in (other, s)]
        finally:
            released.set()
    assert alive == [None, True]
