"""Probes of other processes. macOS's behaviour is taken from psutil's source, and injected."""

import os
import pty
import subprocess
from types import SimpleNamespace

import psutil
import pytest

from slated.agents import processes
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import MINUTE, on


@on(Claude, Codex)
def test_liveness_without_proc(s, monkeypatch):
    """The path that macOS takes."""
    monkeypatch.setattr(processes, "USE_PROC", False)
    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    if isinstance(s, Claude):
        s.register(pidDomain="darwin", procStart="unknown form")
    s.expect(live=True, pid=s.process.pid)
    s.kill()
    s.expect(status="ended", live=False)


@on(Claude, Codex)
@pytest.mark.parametrize("error", [psutil.AccessDenied, SystemError, RuntimeError])
def test_probe_that_fails_is_unknown_never_ended(s, monkeypatch, error):
    def denied(*_):
        raise error

    s.age = 5 * MINUTE
    s.prompt("Fix the total")
    if isinstance(s, Claude):
        s.register(pidDomain="darwin")
    monkeypatch.setattr(processes, "USE_PROC", False)
    for probe in ("status", "open_files"):
        monkeypatch.setattr(psutil.Process, probe, denied)
    s.expect(status="working", live=None)


def test_start_stays_when_the_boot_time_is_corrected(monkeypatch):
    drift = 0
    monkeypatch.setattr(processes, "USE_PROC", False)
    monkeypatch.setattr(psutil, "MACOS", True)
    monkeypatch.setattr(
        psutil._psplatform.Process, "create_time", lambda _, monotonic=False: 1e9 + (0 if monotonic else drift)
    )
    before = processes.start_of(os.getpid())
    drift = 3
    assert processes.start_of(os.getpid()) == before == "1000000000.0"


def test_reader_is_no_writer_where_modes_are_not_told(monkeypatch, tmp_path):
    rollout, real = tmp_path / "rollout.jsonl", psutil.Process.open_files
    rollout.touch()
    monkeypatch.setattr(processes, "USE_PROC", False)
    monkeypatch.setattr(psutil.Process, "open_files", lambda one: [SimpleNamespace(path=f.path) for f in real(one)])
    with rollout.open() as held, subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[held.fileno()]) as reader:
        assert processes.find_holders(str(tmp_path), [], "codex") == {}
        assert processes.find_holders(str(tmp_path), [], "cat")[str(rollout)].pid == reader.pid


def test_terminal_opened_after_the_first_look_is_found():
    processes.terminal_of(os.getpid())
    master, slave = pty.openpty()
    with subprocess.Popen(["cat"], preexec_fn=lambda: os.login_tty(os.dup(slave))) as child:
        try:
            assert processes.terminal_of(child.pid) == os.ttyname(slave)
        finally:
            child.kill()
            os.close(master)
            os.close(slave)
