"""Tests that drive another program skip where it is missing. CI installs them all, and fails on such a skip."""

import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support.product import PATIENCE, PROGRAMS


def needs(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def kill_with_children(process):
    for one in (*process.children(recursive=True), process):
        with suppress(psutil.NoSuchProcess):  # the end of one may end the next
            one.kill()


@contextmanager
def running(product, *arguments):
    """A `slatectl` that goes on, with its output piped."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAMS / "slatectl", *arguments], env=product.env, cwd=product.home, **pipes) as process:
        watchdog = threading.Timer(PATIENCE * 2, process.kill)  # or a failing test would read for ever
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()
