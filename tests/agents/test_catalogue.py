import json
import pkgutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from slated import agents
from slated.agents import AGENTS
from slated.agents.catalogue import CATALOGUE
from slated.base.memo import Files
from tests.support.product import compare, until


def test_reading_it_loads_no_adapter():
    script = "import sys, slated.agents.catalogue; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {name for name in loaded if name.startswith(("slated", "asyncio", "msgspec"))}
    assert heavy == {"slated", "slated.agents", "slated.agents.catalogue"}


def test_each_entry_names_its_source():
    assert [source.entry for source in AGENTS] == list(CATALOGUE)


@pytest.mark.parametrize("kind", AGENTS)
@pytest.mark.parametrize(
    ("path", "private"),
    [
        ("/moved/plans/a.md", True),
        ("/moved/{worktrees}/1/shop/report.md", False),
        ("/moved-not/report.md", False),
        ("/shop/moved/report.md", False),
        ("/home/dev/.gemini/tmp/shop/plans/a.md", True),
        ("/home/dev/.codex/worktrees/1/shop/report.md", False),
        ("/home/dev/.local/share/opencode/worktree/1/report.md", False),
        ("/shop/.kilo/worktrees/x/report.md", False),
        ("/shop/.opencode/plans/a.md", True),
        ("/shop/.claude/worktrees/x/report.md", False),
        ("/shop/.claude/worktrees/x/.claude/plans/a.md", True),
        ("/shop/docs/claude/report.md", False),
    ],
)
def test_private_files(kind, path, private):
    source = kind("/moved", Files(), lambda: None, time.time)
    assert source.is_private(path.format(worktrees=kind.worktree_folder)) is private


def test_adapter_written_against_the_release(s):
    home = s.product.home
    s.project.write(home / ".parrot/title", "Polly")
    record = {"at": time.time(), "cwd": str(s.cwd), "asked": "Fix the total", "ran": "pytest"}
    s.project.write(home / ".parrot/chats/one", json.dumps(record) + "\n")
    s.spawn("parrot", cwd=s.cwd)
    command = [sys.executable, "-P", Path(__file__).with_name("released_adapter.py"), "status", "--json"]
    answer = json.loads(subprocess.check_output(command, env=s.product.env, cwd=home))
    assert answer["warnings"] == []
    (row,) = answer["sessions"]
    compare(row, {"agent": "parrot", "title": "Polly", "live": True, "status": "finished", "check_result": "passed"})


def test_an_adapter_is_loaded_only_where_its_folder_exists(s):
    s.prompt("Fix the total")
    script = "import sys, atexit, slatectl.main as m; atexit.register(lambda: print(*sys.modules)); m.main()"
    printed = subprocess.run(
        [sys.executable, "-c", script, "doctor"], env=s.product.env, capture_output=True, text=True
    )
    assert [one.name for one in CATALOGUE if f"slated.agents.{one.name}" in printed.stdout.split()] == ["claude"]
    assert all(f"\n{one.name} " in printed.stdout for one in CATALOGUE)


def test_the_daemon_loads_no_adapter_where_no_agent_has_run(product):
    adapters = {found.name for found in pkgutil.iter_modules(agents.__path__, "slated.agents.") if found.ispkg}
    script = (
        "import runpy, signal, sys;"
        "signal.signal(signal.SIGUSR1, lambda *_: print(*sys.modules, 'END', file=sys.stderr, flush=True));"
        "runpy.run_module('slated', run_name='__main__')"
    )
    with product.daemon(sys.executable, "-c", script, "--port", "0") as daemon:
        for path in ("sessions", "sessions?all=1", "today", "doctor", "config", "statusline?cwd=/"):
            assert daemon.request(f"/v1/{path}").status == 200
        daemon.process.send_signal(signal.SIGUSR1)
        until(lambda: "END" in daemon.log.read_text())
    loaded = set(daemon.log.read_text().split())
    assert len(adapters) >= len(CATALOGUE) and "slated.engine.board" in loaded
    assert loaded & adapters == set()
