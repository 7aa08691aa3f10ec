"""What a write keeps, also on a full disk, for which a limit on a file's size stands."""

import os
import subprocess
import sys
from contextlib import suppress
from unittest import mock

import pytest

from slated.base.writing import write_atomically

WRITE = """
import pathlib, resource, sys
from slated.base import writing
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
getattr(writing, sys.argv[1])(pathlib.Path(sys.argv[2]), b"x" * 20)
"""


@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("write", ["write_atomically", "append_whole"])
def test_write_that_does_not_fit_changes_nothing(tmp_path, write, is_linked):
    (path := tmp_path / "file").write_text("mine\n")
    if is_linked:
        (tmp_path / "link").hardlink_to(path)
    done = subprocess.run([sys.executable, "-c", WRITE, write, path], capture_output=True, text=True)
    assert f"cannot write {path}" in done.stderr
    assert {file.read_text() for file in tmp_path.iterdir()} == {"mine\n"}


@pytest.mark.parametrize("may_give_away", [True, False])
def test_owner_mode_and_attributes_stay(tmp_path, monkeypatch, may_give_away):
    def marks():
        found, names = path.stat(), os.listxattr(path) if sys.platform == "linux" else []
        return found.st_uid, found.st_gid, found.st_mode, {name: os.getxattr(path, name) for name in names}

    (path := tmp_path / "file").write_text("a longer text\n")
    path.chmod(0o640)
    with suppress(OSError):  # only root may
        os.chown(path, 1234, 1234)
    with suppress(OSError, AttributeError):
        os.setxattr(path, "user.note", b"mine")
    if not may_give_away:
        monkeypatch.setattr(os, "fchown", mock.Mock(side_effect=PermissionError))
    before = marks()
    write_atomically(path, b"new\n")
    assert (marks(), path.read_text(), os.listdir(tmp_path)) == (before, "new\n", ["file"])
