"""Any order of requests, appends and restarts gives the answers of a fresh process."""

import asyncio
import difflib
import json
import os
import random
import time
from contextlib import ExitStack, suppress
from unittest import mock

import pytest

from slated.api.routes import Api
from tests.agents.test_contract import EVERY
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import DAY, FullSession, Project

SEEDS = int(os.environ.get("SLATED_TEST_SEEDS", "4"))
STEPS = 110
CHECKS = ("pytest", "pytest test_cart.py", "mypy .", "ruff check .", "make check", "pytest | tail -1")
FILES = ("cart.py", "tax.py", "lib/new.py", "notes.md", "debug.log", "scratch.txt", "../../../outside.txt")


def life(s, rng):
    """An agent's work without end. It pauses at each `yield`, in the middle of calls too."""
    marks = []
    while True:
        if isinstance(s, FullSession):
            if marks and rng.random() < 0.3:
                s.rewind(marks.pop())
            marks.append(s.mark()) if s.path.name else None
        s.prompt(rng.choice(("Fix the total", "ship it", "Round the tax instead", "Read docs/briefs/total.md")))
        for _ in range(rng.randint(1, 7)):
            yield
            yield from step(s, rng)
        stops = [
            stop for feature, stop in (("interruption", s.interrupt), ("api_error", s.api_error)) if s.has(feature)
        ]
        rng.choice((s.reply, s.reply, *stops, lambda: s.reply("Shall I round up?")))()
        yield


def step(s, rng):
    match rng.choice(
        ("read", "edit", "edit", "check", "check", "slow", "todos", "ask", "commit", "push", "subagent", "log", "away")
    ):
        case "read":
            s.read(rng.choice(FILES[:2]))
        case "edit":
            s.edit(rng.choice(FILES))
        case "check":
            s.check(rng.choice(CHECKS), ok=rng.random() < 0.5)
        case "slow":
            s.start(rng.choice(CHECKS))
            yield
            s.finish("1 failed", rng.randint(0, 1))
        case "todos" if s.has("todos"):
            s.todos("x Mend the sum", rng.choice(("Test it", "x Test it")))
        case "ask" if s.has("question"):
            s.ask("Round up?")
            yield
            s.answer()
        case "commit" | "push" as verb:
            s.start(
                command := "git add -A && git commit -qm Fix" if verb == "commit" else "git push -f origin HEAD:main"
            )
            yield
            s.finish(*s.project.shell(command, s.cwd))
        case "subagent" if s.has("subagents"):
            child = s.subagent("Mend the cart")
            yield
            child.edit()
            child.check(ok=rng.random() < 0.5)
            yield
            child.reply()
            s.collect(child)
        case "log":  # the verdict changes after its call was settled
            s.pretend("pytest > out.txt 2>&1; true")
            yield
            s.pretend("tail -3 out.txt", "===== 1 failed, 2 passed in 0.05s =====")
        case "away" if isinstance(s, FullSession):
            s.background("pytest")
            for _ in range(rng.randint(1, 6)):
                yield
                s.edit(rng.choice(FILES))
            s.background_ends("3 passed in 0.1s", rng.randint(0, 1))


def meddle(project, sessions, rng):
    """What the person does meanwhile."""
    home = project.product.home
    rng.choice(
        (
            lambda: project.shell("git add -A; git commit -qm Mine", rng.choice(sessions).cwd),
            lambda: project.shell(f"git merge -q --squash {rng.choice(EVERY).agent}; git commit -qam S", project.path),
            lambda: project.write(home / ".config/git/ignore", rng.choice(("scratch.txt\n", "notes.md\n"))),
            lambda: project.user_settings(rng.choice(('checks = ["tail"]', 'default_flow = "asked published"', ""))),
            lambda: project.write(rng.choice(sessions).cwd / "Makefile", f"check:\n\t{rng.choice(CHECKS)}\n"),
            lambda: project.brief(rng.choice(sessions).cwd / "docs/briefs/total.md", title=f"Brief {rng.random()}"),
            lambda: [os.chmod(s.path, rng.choice((0o600, 0o644))) for s in sessions if s.path.name],
        )
    )()


def bystanders(project, cleanup):
    """Sessions whose answers could depend on who else is asked for."""
    old, far, planner = Claude(project, cleanup), Claude(project, cleanup), Codex(project, cleanup)
    old.live, old.age = False, 3 * DAY
    old.prompt("Explain the rate")
    old.reply()
    os.utime(old.path, (time.time() - 3 * DAY,) * 2)
    far.cwd = project.worktree("far", project.product.home / "far/away/tree")
    far.prompt("Fix the total")
    far.edit()
    far.commit()
    far.reply()
    project.run(f"git worktree remove {far.cwd}")
    planner.plan_mode = True
    planner.prompt("Plan the fix")
    planner.propose()
    return [old, far, planner]


def requests(sessions):
    own = [f"/v1/sessions/{s.id}{view}" for s in sessions for view in ("", "/audit", "/map", "/crumb")]
    lists = [("/v1/sessions", {}), ("/v1/sessions", {"all": "1"}), ("/v1/today", {})] * 6
    lines = [("/v1/statusline", {"session": s.id}) for s in sessions]
    return [*lists, *lines, *((path, {}) for path in own)]


async def crowd(board, asked, rng):
    """Requests that overlap, of which some are given up."""
    tasks = [asyncio.create_task(Api(board).get(*one)) for one in asked]
    for task in tasks:
        for _ in range(rng.randint(0, 4)):
            await asyncio.sleep(0)
        if rng.random() < 0.4:
            task.cancel()
    for task in tasks:
        with suppress(asyncio.CancelledError):
            assert (await task).status != 500


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_order_gives_the_answers_of_a_fresh_process(product, seed):
    rng = random.Random(seed)
    with ExitStack() as cleanup:
        cleanup.enter_context(mock.patch("slated.base.fold._LAG", 2 + seed % 3))  # short stories get checkpoints too
        project = Project(product)
        others, sessions = bystanders(project, cleanup), [agent(project, cleanup) for agent in EVERY]
        for s in sessions:
            s.branch(s.agent)
        lives, possible = [life(s, rng) for s in sessions], requests([*others, *sessions])
        for _ in range(STEPS):
            for _ in range(rng.randint(1, 3)):
                next(rng.choice(lives))
            if (chance := rng.random()) < 0.15:
                meddle(project, sessions, rng)
            elif chance < 0.18:
                product.restart()
            elif chance < 0.3:
                product.run(crowd(product.board, rng.sample(possible, 4), rng))
            path, parameters = rng.choice(possible)
            with product.stopped_clock(), product.fresh_board() as fresh:
                answers = [product.get(path, board=board, **parameters) for board in (product.board, fresh)]
            lines = [json.dumps(answer, indent=1).splitlines() for answer in answers]
            assert answers[0] == answers[1], "\n".join(difflib.unified_diff(*lines, path, "fresh", n=8))
        for s in sessions:
            s.kill()
        with product.stopped_clock(ahead=DAY / 2):
            followed = product.get("/v1/sessions")["sessions"]
        printed = json.loads(product.ctl("status", "--json").stdout)["sessions"]
        assert {one["id"]: work_of(one) for one in followed} == {one["id"]: work_of(one) for one in printed}


def work_of(session):
    """What does not depend on the time of asking."""
    return session["goal"], [session["flow"][name] for name in ("skill", "has_work", "landed", "landed_on")]
