"""Files that the person may not read or delete, as sudo and containers leave them."""

import json
import os
import subprocess

import pytest

from tests.support.product import PROGRAMS, Has, compare
from tests.support.programs import needs

UNPRIVILEGED = ("setpriv", "--bounding-set=-dac_override,-dac_read_search") if os.geteuid() == 0 else ()
DAEMON = (*UNPRIVILEGED, PROGRAMS / "slated", "--port", "0")

pytestmark = needs(*UNPRIVILEGED[:1])


def prune(s):
    command = [*UNPRIVILEGED, PROGRAMS / "slatectl", "prune", "--yes", "--json"]
    done = subprocess.run(command, env=s.product.env, cwd=s.project.path, capture_output=True)
    return {one["branch"]: one["reasons"] for one in json.loads(done.stdout)["worktrees"]}


def test_unreadable_file_spoils_only_its_row(s):
    other = s.another()
    for session in (s, other):
        session.live = None
        session.prompt("Fix the total")
    s.path.chmod(0)
    with s.product.daemon(*DAEMON) as daemon:
        answer = daemon.get("/v1/sessions")
        assert [row["id"] for row in answer["sessions"]] == [other.id]
        assert answer["warnings"] == [f"{s.path}: cannot be read: Permission denied"]
        s.path.chmod(0o600)
        compare(daemon.get(f"/v1/sessions/{s.id}"), {"goal": "Fix the total"})


def test_agents_folder_that_is_closed_is_named_until_it_opens(s):
    s.prompt("Fix the total")
    with s.product.daemon(*DAEMON) as daemon:
        for mode, warnings in ((0o700, []), (0, [f"{s.root}: cannot be listed: Permission denied"]), (0o700, [])):
            s.root.chmod(mode)
            assert daemon.get("/v1/sessions")["warnings"][:1] == warnings
        assert [row["id"] for row in daemon.get("/v1/sessions")["sessions"]] == [s.id]


def test_worktree_that_git_could_delete_only_in_part_stays_whole(s):
    s.project.run(
        "mkdir .git/info; echo node_modules > .git/info/exclude; for n in a b; do git worktree add -qb $n ../$n; done"
    )
    s.project.write(file := s.project.path.parent / "a/node_modules/left/index.js", "")
    file.parent.chmod(0o555)
    found = prune(s)
    file.parent.chmod(0o755)
    assert found == {"a": [{"kind": "read_only", "text": Has(": node_modules/left")}], "b": []}
    assert s.project.run("git -C ../a status --short; git branch --format='%(refname:short)'") == "a\nmain"


@pytest.mark.parametrize("closed", ["transcript", "project", "root"])
def test_worktrees_stay_while_a_live_session_cannot_be_read(s, closed):
    s.prompt("Deploy")
    s.run("git worktree add -qb task ../task")
    (path := {"transcript": s.path, "project": s.path.parent, "root": s.root}[closed]).chmod(0)
    found = prune(s)
    path.chmod(0o700)
    assert found == {"task": [{"kind": "session", "text": Has(f"unseen: {path}: cannot be")}]}
