"""Tests that drive another program skip where it is missing. CI installs them all, and fails on such a skip."""

import shutil

import pytest


def needs(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")
