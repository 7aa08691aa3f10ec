"""No pattern's time grows faster than its input."""

import re
import subprocess
import sys
from pathlib import Path


def child(*arguments):
    """The check has a process of its own, as it takes a signal and counts only that process's CPU time."""
    return subprocess.run([sys.executable, *arguments], cwd=Path(__file__).parents[1], capture_output=True, text=True)


def test_no_pattern_stalls():
    done = child("-m", "tests.backtracking")
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"0 of (\d+) patterns", done.stdout)[1]) > 100


def test_quadratic_pattern_is_caught():
    planted = "import re, slated.text; slated.text.SLOW = re.compile(r'\\s+x'); from tests import backtracking as b"
    only = "found = [one for one in b.patterns() if 'SLOW' in one[0]]; b.patterns = lambda: found"
    done = child("-c", f"{planted}; {only}; b.main()")
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "slated.text.SLOW: '' then many of ' '")
