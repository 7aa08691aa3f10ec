"""Output that nobody reads, and names that a terminal would obey."""

import json
import os
import subprocess

import pytest

from slatectl.console import shell_word
from slated.text import visible_json

HOSTILE = "-a\x1b[2J\x9b\u202e'%s\\$x\né"


@pytest.mark.parametrize("ending", ["", ">&-", "2>&1"])
def test_exit_code_outlasts_the_reader(s, ending):
    s.prompt("Fix the total")
    s.edit()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as gone:
        for words, code in ((f"audit {s.id}", 1), ("config", 0), ("show nothing-such", 2)):
            line = ["bash", "-c", f"slatectl {words} {ending}"]
            done = subprocess.run(line, env=s.product.env, cwd=s.product.home, stdout=gone, stderr=subprocess.PIPE)
            assert (done.returncode, b"Error" in done.stderr) == (code, False)


def test_printed_command_is_plain_text_that_a_shell_reads_back():
    assert shell_word(HOSTILE).isprintable()
    assert subprocess.check_output(["sh", "-c", f"printf %s {shell_word(HOSTILE)}"]).decode() == HOSTILE


def test_printed_json_is_plain_text_with_the_same_value():
    line = visible_json(json.dumps(HOSTILE, ensure_ascii=False))
    assert (line.isprintable(), json.loads(line)) == (True, HOSTILE)
