"""`audit`, `thread done`, the guard and the skills, as programs."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import BUILD, RESEARCH, on


def test_audit_exits_with_its_verdict(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.push()
    assert s.product.ctl("audit", s.id, "--json").returncode == 1
    s.reply()
    assert [s.product.ctl("audit", *more, cwd=s.cwd).returncode for more in ((), ("--land",), ("nobody",))] == [0, 1, 2]
    path = s.product.home / "bin"
    assert s.product.ctl("audit", s.id, "--ci", PATH=str(path)).stderr == Has("CI was not looked at")


def test_thread_done_refuses_on_a_no_and_numbers_concurrent_calls(s):
    folder = s.cwd / ".session"
    for slug in "abc":
        s.project.write(folder / f"thread.{slug}/tasks.md", "- [x] One\n")
    s.project.write(folder / "thread.open/tasks.md", "- [ ] One\n")
    s.project.write(folder / "thread.b/debrief.md", "mine")
    (folder / "thread.c/debrief.md").mkdir()
    (folder / "done.thread.4.old").mkdir()
    s.prompt("Fix the total")
    s.reply()

    def close(slug):
        return s.product.ctl("thread", "done", slug, cwd=s.cwd).returncode

    with s.product.daemon(), ThreadPoolExecutor(8) as pool:
        assert [close("open"), close("missing"), close("../x")] == [1, 2, 2]
        assert sorted(pool.map(close, "abcabc")) == [0, 0, 0, 2, 2, 2]
    done = {path.name[-1]: path for path in folder.glob("done.thread.[5-7].*")}
    assert sorted(path.name.split(".")[2] for path in done.values()) == ["5", "6", "7"]
    assert f'session_id: "{s.id}"' in (done["a"] / "debrief.md").read_text()
    assert (done["b"] / "debrief.md").read_text() == "mine"
    assert sorted(path.name for path in folder.iterdir() if "done.thread" not in path.name) == ["thread.open"]


def test_thread_done_begins_a_line_of_its_own_in_the_log(s):
    s.project.write(".session/thread.a/tasks.md", "- [x] One\n")
    s.project.write(".session/log", "typed with no newline")
    s.prompt("Fix the total")
    s.reply()
    assert s.product.ctl("thread", "done", "a", cwd=s.cwd).returncode == 0
    assert (s.cwd / ".session/log").read_text().splitlines() == ["typed with no newline", Has("\tthread.done\t")]


def test_guard_objects_once_and_only_to_a_claim(s):
    def guard(reply, **more):
        done = s.product.ctl("guard", stdin=json.dumps({"session_id": s.id, "last_assistant_message": reply, **more}))
        assert done.returncode == 0
        return done.stdout

    s.prompt("Fix the total")
    s.todos("Update the docs")
    assert json.loads(guard("All done.")) == {"decision": "block", "reason": Has("“Update the docs” is not ticked")}
    assert guard("All done.", stop_hook_active=True) == guard("This is not done yet.") == ""
    assert guard("All done.", session_id="nobody") == ""
    assert s.product.ctl("guard", stdin="not JSON").returncode == 0


def test_guard_is_added_beside_the_persons_hooks_and_taken_out(s):
    theirs = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    path = s.project.write(s.product.home / ".claude/settings.json", json.dumps(theirs))
    for _ in range(2):
        s.product.ctl("setup", "claude", "--guard")
    commands = [group["hooks"][0]["command"] for group in json.loads(path.read_text())["hooks"]["Stop"]]
    assert commands == ["say done", Has("slatectl guard")]
    s.product.ctl("setup", "claude", "--guard", "--undo")
    assert json.loads(path.read_text()) == theirs


@on(Claude, Codex)
@pytest.mark.parametrize(("words", "steps"), [("Build and land the fix", BUILD), ("Look into caching", RESEARCH)])
def test_installed_skills_give_their_flows_and_helpers_leave_them(s, words, steps):
    s.product.ctl("setup", "skills")
    s.prompt(words)
    s.reply()
    s.invoke("slated-audit", folder=s.product.home / s.skills / "slated-audit")
    s.expect(steps=steps)
    s.product.ctl("setup", "skills", "--undo")
    assert not list(s.product.home.glob(".*/skills/slated-*"))
