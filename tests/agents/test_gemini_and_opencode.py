"""What the real programs wrote, moment by moment, and what is particular to these two."""

import json
import os
import re
import subprocess
import time
from datetime import datetime
from pathlib import Path

import pytest

from tests.support.gemini import Gemini
from tests.support.opencode import OpenCode
from tests.support.product import Has
from tests.support.project import MINUTE, on, stamp

RECORDINGS = Path(__file__).parents[1] / "recordings"
MOMENTS = {
    "subagent": {"status": "working", "word": "Plan", "skill": "build", "subagents": ["running"]},
    "running": {"word": "Waiting", "check_result": "failed", "retries": 2, "subagents": ["finished"]},
    "committed": {"status": "finished", "check_result": "passed", "build_detail": "2 files, committed"},
    "question": {"needs": "question", "needs_text": "Round up?"},
    "error": {"needs": "error", "needs_text": "Credit balance is too low"},
    "interrupted": {"status": "idle", "now": "interrupted"},
    "refused": {"status": "idle", "build_detail": "2 files, committed"},
    "permission": {"needs": "permission", "needs_text": "git push origin HEAD:main"},
    "landed": {"status": "finished", "now": "Pushed.", "land_detail": "pushed main"},
    "compacted": {"status": "finished", "now": "Pushed.", "latest_prompt": "Push it", "goal": "Fix the total"},
    "resumed": {"status": "finished", "now": "Pushed.", "latest_prompt": "Push it"},
}


def recording(s):
    """Moved to this home, and to the present."""
    text = (RECORDINGS / f"{s.agent}.jsonl").read_text().replace("/home/dev", str(s.product.home))
    shift = time.time() - json.loads(text.partition("\n")[0])["at"]
    text = re.sub(r"\b1\d{12}\b", lambda at: str(int(at[0]) + int(shift * 1000)), text)
    text = re.sub(r"20\d\d-[\d-]+T[\d:.]+Z", lambda at: stamp(datetime.fromisoformat(at[0]).timestamp() + shift), text)
    return [(moment, moment["at"] + shift) for moment in map(json.loads, text.splitlines())]


@on(Gemini, OpenCode)
def test_recording(s):
    s.skill("build", "flow: overview plan edit check land")
    if s.agent == "gemini":
        s.spawn("gemini", cwd=s.cwd)
    checked = []
    for moment, at in recording(s):
        for name, added in moment.get("files", {}).items():
            s.path = s.root / name
            s.append(added.encode())
        for table, rows in moment.get("rows", {}).items():
            for row in rows:
                s.put(table, *row)
        s.product.ahead = at - time.time()
        if expected := MOMENTS.get(moment["name"]):
            (session,) = s.product.sessions()
            s.product.expect(session["id"], **expected)
            checked.append(moment["name"])
    assert checked == list(MOMENTS)


@on(Gemini, OpenCode)
def test_more_sessions_than_processes_in_a_folder_is_unknown(s):
    s.prompt("Fix the total")
    (cleared := s.another()).live = None
    cleared.prompt("Fix the tax")
    assert [session["live"] for session in s.product.sessions()] == [None, None]


@on(Gemini)
def test_command_that_has_a_process_is_not_a_prompt(s):
    s.live = None
    s.process = s.cleanup.enter_context(
        subprocess.Popen(["gemini", "-c", "sleep 30; :"], executable="sh", cwd=s.cwd, start_new_session=True)
    )
    s.cleanup.callback(os.killpg, s.process.pid, 9)
    s.prompt("Fix the total")
    s.start("make build")
    s.product.ahead = MINUTE
    s.expect(status="working", live=True)


@on(Gemini)
def test_resume_closes_a_killed_turn_and_rewind_undoes_one(s):
    s.prompt("Fix the total")
    s.start("pytest")
    s.line({"$set": {"sessionId": s.id}})
    s.expect(status="idle")
    second = s.message("user", [{"text": "Mend it"}])
    s.edit()
    s.expect(latest_prompt="Mend it", word="Build")
    s.line({"$rewindTo": second["id"]})
    s.expect(latest_prompt=None, build=None)


@on(OpenCode)
def test_undo_and_deleted_messages(s):
    s.prompt("Fix the total")
    s.reply()
    s.prompt("Mend it")
    undone = s.current[0]
    s.edit()
    s.expect(word="Build")
    s.save_session(json.dumps({"messageID": undone}))
    s.expect(build=None, status="finished")
    s.database.execute("DELETE FROM message WHERE id >= ?", (undone,))
    s.prompt("Explain it")
    s.expect(build=None, latest_prompt="Explain it")


@on(OpenCode)
def test_never_holds_up_the_writer_and_leaves_no_file(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        subscription = daemon.subscribe()
        for _ in range(250):
            s.read("cart.py")  # its connection waits for no lock, so being held up would raise
        s.reply()
        subscription.expect(s.id, status="finished")
    s.database.execute("BEGIN IMMEDIATE")
    s.expect(status="finished")
    s.database.close()
    before = (s.root / "opencode.db").read_bytes()
    s.expect(status="finished", overview_detail="read 1 file")
    assert {path.name: path.read_bytes() for path in s.root.iterdir()} == {"opencode.db": before}


@on(OpenCode)
@pytest.mark.parametrize("damage", ["garbage", "schema", "row"])
def test_damaged_database_is_a_warning(s, damage):
    s.prompt("Fix the total")
    s.reply()
    s.database.execute("UPDATE part SET data = '{'" if damage == "row" else "DROP TABLE session")
    s.database.close()
    if damage == "garbage":
        (s.root / "opencode.db").write_bytes(b"not a database" * 99)
    assert s.product.get("/v1/sessions")["warnings"] == [Has("opencode.db: ")]
