"""An edit that gives a file any new text, recorded with its hunks as the agent's own tool records them."""

import difflib
import re

from tests.support.claude import Claude


def _hunks(old, new, context):
    lines = list(difflib.unified_diff(old.splitlines(True), new.splitlines(True), n=context))[2:]
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def rewrite(s, path, new):
    """For Claude Code and Codex."""
    file = s.cwd / path
    old = file.read_text()
    if isinstance(s, Claude):
        s.call("Edit", True, file_path=str(file), old_string=old, new_string=new)
        s.project.write(file, new)
        hunks = [{"lines": body.splitlines()} for body in re.split(r"(?m)^@@.*\n", _hunks(old, new, 3))[1:]]
        s.result(f"The file {file} has been updated successfully.", {"structuredPatch": hunks})
        return
    hunks = _hunks(old, new, 1)
    item = s.call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n{hunks}*** End Patch\n")
    s.project.write(file, new)
    report, change = f"Success. Updated the following files:\nM {path}\n", {"type": "update", "unified_diff": hunks}
    s.item("FileChange", id=item, changes={str(file): change}, status="completed", stdout=report, stderr="")
    s.output(f"Exit code: 0\nWall time: 0 seconds\nOutput:\n{report}" if s.direct else "{}")


def substitute(s, path, old, new):
    text = (s.cwd / path).read_text()
    assert old in text
    rewrite(s, path, text.replace(old, new))
