"""Writes on a full disk, for which a limit on a file's size stands."""

import subprocess
import sys

import pytest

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
