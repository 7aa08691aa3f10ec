"""When a session has ended: by its process, or by silence."""

import os
import time

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import HOUR, MINUTE, Not, on, stamp


@on(Claude, Codex)
def test_exit_is_ended(s):
    """With its entry gone a session has ended, and its step keeps its word."""
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.exit()
    s.expect(status="ended", live=False, outcome="completed", word="Build", header="· Ended · Build")


@on(Claude, Codex)
def test_killed_mid_call_is_ended(s):
    """An entry or a lock file that a killed process left behind proves nothing."""
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    s.start("python3 import_prices.py")
    s.kill()
    s.expect(status="ended", live=False, outcome="interrupted", needs=None)


@on(Claude, Codex)
def test_outcome_is_the_last_turns(s):
    """An ended session says how its last turn went, whatever the turns before it did."""
    for ending, outcome in (("reply", "completed"), ("interrupt", "interrupted"), ("api_error", "error")):
        session = s.another()
        session.age = 5 * MINUTE
        session.prompt("Fix the total")
        session.api_error()
        session.prompt("Try again")
        getattr(session, ending)()
        session.expect(outcome=None)
        session.exit()
        session.expect(status="ended", outcome=outcome, needs=None)


@on(Claude)
def test_reused_pid_is_not_live(s):
    """The start time is checked, not only the pid."""
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    s.register(procStart="17")
    s.expect(status="ended", live=False)


@on(Claude)
def test_other_pid_namespace_is_unknown(s):
    """An entry from another pid namespace cannot be checked, so the transcript decides."""
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    s.register(pidDomain=s.entry["pidDomain"].rpartition("[")[0] + "[4026539999]")
    s.kill()
    s.expect(status="working", live=None)


@on(Claude, Codex)
def test_late_entry_does_not_flicker(s):
    """With no entry or holder, a session has ended only once its last record is over 5 seconds old."""
    (s.root / ("sessions" if isinstance(s, Claude) else "thread-writer-locks")).mkdir(parents=True)
    older = s.another()
    for session, age in ((older, 10), (s, 0)):
        session.live, session.age = None, age
        session.prompt("Fix the total")
        session.edit()
    s.expect(status="working", word="Build")
    older.expect(status="ended", live=False)


@on(Codex)
def test_release_without_locks_is_unknown(s):
    """The lock folder of a newer release says nothing about a release that takes no locks."""
    (s.root / "thread-writer-locks").mkdir(parents=True)
    s.live, s.age, s.meta = None, 5 * MINUTE, {"cli_version": "0.125.0"}
    s.prompt("Fix the total")
    s.reply()
    s.expect(status="finished", live=None)


@on(Codex)
def test_open_rollout_is_live(s):
    """A process that has the rollout open is enough, with no lock file."""
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    s.reply()
    s.lock_path().unlink()
    s.expect(status="finished", live=True)


@on(Claude, Codex)
def test_unknown_liveness_ends_after_half_an_hour(s):
    """With no registry or lock folder, 25 minutes of silence change nothing and 35 are the end."""
    old = s.another()
    for session, age in ((s, 25 * MINUTE), (old, 35 * MINUTE)):
        session.live, session.age = None, age
        session.prompt("Fix the total")
        session.start("python3 import_prices.py")
    s.expect(status="working", live=None)
    old.expect(status="ended", live=None, outcome="interrupted")


@on(Claude, Codex)
def test_silence_ignores_the_files_mtime(s):
    """Silence runs from the last conversation record, however new or old the file looks."""
    fresh = s.another()
    s.live, fresh.live, s.age = None, None, 2 * HOUR
    for session in (s, fresh):
        session.prompt("Fix the total")
        session.reply()
    os.utime(fresh.path, (time.time() - HOUR, time.time() - HOUR))
    if isinstance(s, Claude):
        s.note("ai-title", aiTitle="Cart total")
    row = s.expect(status="ended")
    fresh.expect(status="finished")
    assert row["last_active"] < stamp(time.time() - HOUR)


@on(Claude)
def test_due_wakeup_outlasts_the_silence(s):
    """With liveness unknown, a wakeup that is still due keeps a silent session waiting; an overdue one does not."""
    overdue = s.another()
    for session, seconds in ((s, HOUR), (overdue, MINUTE)):
        session.live, session.age = None, 40 * MINUTE
        session.prompt("Watch the deploy")
        session.wakeup(seconds)
        session.reply("I will look again later.")
    s.expect(status="idle", word="Waiting", waiting_on=Not(None, ""))
    overdue.expect(status="ended")
