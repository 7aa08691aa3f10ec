"""What the vigil calls known is what a look would find, however the path came to change."""

import os
import subprocess
import sys
import time

import pytest

from slated.base.looks import Files
from slated.base.vigil import keep_vigil
from tests.support.product import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it rests on inotify")

CHANGES = {
    "appended": "echo more >> real/deep/file",
    "replaced": "echo new > other && mv other real/deep/file",
    "deleted": "rm real/deep/file",
    "made unreadable": "chmod 0 real/deep/file",
    "its folder renamed": "mv real/deep real/away",
    "a folder above swapped": "mv real old && mkdir -p real/deep && echo new > real/deep/file",
    "a link on the way turned": "mkdir -p new/deep && echo new > new/deep/file && ln -sfn new link",
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)  # as in conda's Python
    (tmp_path / "real/deep").mkdir(parents=True)
    (tmp_path / "real/deep/file").write_text("text\n")
    (tmp_path / "link").symlink_to("real")
    yield Files(vigil := keep_vigil())
    vigil.close()


def vouched_for(files, look, *arguments):
    def attempt():
        files.next_round()
        memo = files.trace(look, *arguments)
        return files.surely_holds(memo) and memo

    return until(attempt, "the vigil to know it")


def still_holds(files, memo):
    files.next_round()
    return files.surely_holds(memo)


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_is_known_by_the_next_round(files, tmp_path, change):
    memo = vouched_for(files, Files.stamp, f"{tmp_path}/link/deep/file")
    (tmp_path / "real/deep/neighbour").write_text("")
    assert still_holds(files, memo)
    subprocess.run(change, shell=True, cwd=tmp_path, check=True)
    assert not still_holds(files, memo)


def test_a_missing_path_is_known_until_it_comes(files, tmp_path):
    memo = vouched_for(files, Files.exists, f"{tmp_path}/not/yet/there")
    (tmp_path / "not/yet/there").mkdir(parents=True)
    assert not still_holds(files, memo)


def test_a_process_is_known_until_it_ends(files):
    with subprocess.Popen(["sleep", "600"]) as process:
        memo = vouched_for(files, Files.note_process, process.pid)
        process.kill()
    assert not still_holds(files, memo)


def test_what_can_change_with_no_event_is_never_known(files, tmp_path):
    os.link(tmp_path / "real/deep/file", tmp_path / "second name")
    for path in (f"{tmp_path}/real/deep/file", "/proc/self/stat"):
        assert not still_holds(files, files.trace(Files.stamp, path))


def let_the_trust_run_out(monkeypatch):
    later = time.monotonic() + 31
    monkeypatch.setattr(time, "monotonic", lambda: later)


def test_a_write_with_no_event_is_found_when_the_trust_runs_out(files, tmp_path, tmp_path_factory, monkeypatch):
    written = vouched_for(files, Files.stamp, f"{tmp_path}/real/deep/file")
    untouched = vouched_for(files, Files.exists, f"{tmp_path}/real/deep/missing")
    os.link(tmp_path / "real/deep/file", elsewhere := tmp_path_factory.mktemp("elsewhere") / "second name")
    elsewhere.write_text("more text\n")
    assert still_holds(files, written)
    let_the_trust_run_out(monkeypatch)
    assert not still_holds(files, written)
    assert still_holds(files, untouched)


def test_too_many_paths_to_look_at_again_are_forgotten_instead(files, tmp_path, monkeypatch):
    memo = vouched_for(files, lambda files: [files.exists(f"{tmp_path}/{number}") for number in range(3000)])
    let_the_trust_run_out(monkeypatch)
    assert not still_holds(files, memo)
