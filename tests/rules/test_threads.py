"""What belongs to one session: subagents, forks, rewinds and compaction."""

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import on


@on(Claude, Codex)
def test_subagent_nests_under_its_parent(s):
    """A subagent has no row, keeps its parent working, and its edits and checks are the parent's."""
    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    s.reply("A subagent is on it.")
    child.edit()
    s.expect(status="working", subagents=["running"], current="build", goal="Fix the total")
    child.check()
    child.reply("Mended.")
    s.collect(child)
    s.reply()
    s.expect(status="finished", subagents=["finished"], current="check", check_result="passed")
    assert len(s.product.sessions()) == 1


@on(Claude, Codex)
def test_fork_is_its_own_row(s):
    """A fork has its own row, and what it does next is not its parent's."""
    s.prompt("Fix the total")
    s.reply()
    fork = s.fork()
    fork.prompt("Try it another way")
    fork.edit()
    fork.expect(status="working", current="build", goal="Fix the total")
    s.expect(status="finished", current="overview", subagents=[])


@on(Codex)
def test_rewound_thread_is_one_row(s):
    """A rewind carries a thread on in a second file; the first prompt stays in the first."""
    s.prompt("Fix the total")
    s.reply()
    mark = s.mark()
    s.prompt("Now the tax")
    s.reply("Shall I round up?")
    s.rewind(mark)
    s.prompt("Now the discount")
    s.edit()
    s.expect(status="working", current="build", goal="Fix the total")


@on(Claude, Codex)
def test_rewound_turns_light_nothing(s):
    """The todo list, the edit and the failed check of an undone turn are gone; the turn before it stays."""
    s.prompt("Fix the total")
    s.edit("tax.py")
    s.reply()
    mark = s.mark()
    s.prompt("Now the cart")
    s.todos("Fix it")
    s.edit()
    s.check(ok=False)
    s.reply()
    s.expect(steps="overview plan build check", word="Check failed")
    s.project.run("git checkout cart.py")
    s.rewind(mark)
    s.prompt("Only explain the cart")
    s.reply()
    s.expect(
        status="finished", steps="overview build", word="Build", check_result=None, retries=0, goal="Fix the total"
    )


@on(Codex)
def test_subagent_without_its_parent_stands_alone(s):
    """Where the parent's rollout is missing, the subagent has a row."""
    s.live = None
    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    child.edit()
    s.path.unlink()
    child.expect(status="working", current="build")


@on(Codex)
def test_automatic_approver_has_no_row_even_without_its_parent(s):
    s.prompt("Fix the total")
    approver = s.another()
    approver.meta = {"source": {"subagent": {"other": "guardian"}}}
    approver.prompt("Assess this request for approval")
    approver.reply('{"outcome": "allow"}')
    assert [one["id"] for one in s.product.get("/v1/sessions", all="1")["sessions"]] == [s.id]


@on(Claude, Codex)
def test_compaction_opens_no_turn(s):
    """Compacting by hand keeps the last turn's status, the goal and the steps."""
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.compact()
    s.expect(status="finished", goal="Fix the total", current="build")
    s.prompt("Round it too")
    s.interrupt()
    s.compact()
    s.expect(status="idle", word="Waiting")
