"""The readings' work grows no faster than the session. Work is counted in lines run, at two sizes."""

import sys
import time
from unittest import mock

import pytest

from slated.base.sittings import Cover, clipped, length, merged
from slated.engine import readings
from slated.facts import Delivery
from slated.prose.verdicts import verdicts_in
from slated.rules.across.projects import projects_of
from slated.rules.reports.audit import audit_of
from slated.rules.reports.audit.report import Context
from slated.rules.reports.crumb import trail_of
from slated.rules.reports.session_map import map_of
from slated.views.today import today

SMALL, TIMES = 25, 6


def lines_run(work):
    count, before = 0, sys.gettrace()

    def trace(_frame, event, _argument):
        nonlocal count
        count += event == "line"
        return trace

    work()  # so that what is cached for all sessions is counted at neither size
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count


def prompts(s, numbers):
    for number in numbers:
        s.prompt(f"Now look at parser {number}")
        s.reply(f"Looked. I also noticed that parser {number} leaks memory on each call.")


def dropped_todos(s, numbers):
    s.todos(*(f"Port module {number + 9000}" for number in numbers))  # so that both sizes reword a list
    s.todos(*(f"Port module {number}" for number in numbers))
    for number in numbers:
        s.reply()
        s.prompt(f"Skip module {number if number % 2 else number + 5000}")


def rewritten_todos(s, numbers):
    s.todos(*(f"Port module {number}" for number in numbers))
    s.todos(*(f"Port handler {number + 5000}" for number in numbers))
    s.todos(*(f"Port the handler {number + 5000} now" for number in reversed(numbers)))


def failures(s, numbers):
    for number in numbers:
        s.pretend(f"pytest tests/test_{number}.py", f"FAILED tests/test_{number}.py::test_a\n1 failed in 0.1s", 1)
        s.pretend(f"make test-{number}", "make: *** Error 1", 2)
    s.edit()
    for number in numbers:
        s.pretend(f"pytest tests/test_{number}.py", f"FAILED tests/test_{number}.py::test_b\n1 failed in 0.1s", 1)
    s.reply("The tests pass.")


def plans_and_commits(s, numbers):
    for number in numbers:
        s.reply()
        s.prompt(f"Rework parser {number}")
        s.propose()
        s.approve()
        s.pretend("git commit -m Rework", f"[main {number}abcd] Rework\n 1 file changed")
        s.pretend(f"git revert {number}abcd")
    s.pretend("git push")


def sittings(s, numbers):
    for number in numbers:
        s.age = 3600 * (1000 - number)
        s.prompt(f"Now look at parser {number}")
        s.reply()


def listing(s):
    board = s.product.board
    s.product.run(board.refresh(sweep=True))
    return s.product.run(board.answer(board.written_since(0), review_old=False))


def day(found):
    now = time.time()
    sessions = [(one.story, one.workspace.checkout) for one in found.sessions]
    projects = projects_of(sessions, {}, {}, (), 86400, now)
    return today(readings.Today(86400, now, projects, found, [one.id for one in found.sessions]), None)


def costs(s):
    (snapshot,) = (found := listing(s)).sessions
    story = snapshot.story
    notes = {"/notes.md": "\n".join(f"- parser {number} is slow" for number in range(len(story.prompts)))}
    context = Context(story.closing_reply, "/", Delivery(), notes=notes, land=True)
    return {
        "audit": lines_run(lambda: audit_of(story, context)),
        "map": lines_run(lambda: map_of(story, "tasks", None)),
        "crumb": lines_run(lambda: trail_of(story)),
        "today": lines_run(lambda: day(found)),
    }


@pytest.mark.parametrize("grow", [prompts, dropped_todos, rewritten_todos, failures, plans_and_commits, sittings])
def test_readings_grow_with_the_session(s, grow):
    s.age = 3600 * 1000
    s.prompt("Port it all")
    grow(s, range(100, 100 + SMALL))
    small = costs(s)
    grow(s, range(100 + SMALL, 100 + SMALL * TIMES))
    growth = {name: large / small[name] for name, large in costs(s).items()}
    assert max(growth.values()) < TIMES * 1.3, growth


def test_the_day_grows_with_the_sessions(s):
    def cost_with(numbers):
        for number in numbers:
            other = s.another()
            other.live = None
            sittings(other, [number, number + 400])
        found = listing(s)
        return lines_run(lambda: day(found))

    small = cost_with(range(10))
    assert cost_with(range(10, 10 * TIMES)) < small * TIMES * 1.3


def test_statusline_passes_over_an_unchanged_session_once(s):
    s.prompt("Fix the total")
    with mock.patch("slated.base.files._TICK_NS", 0), mock.patch.object(readings, "trail_of", wraps=trail_of) as passes:
        first = s.product.get("/v1/statusline", session=s.id, template="{crumb}")["line"]
        s.product.ahead = 180
        later = s.product.get("/v1/statusline", session=s.id, template="{crumb}")["line"]
    assert (first[-2:], later[-2:], passes.call_count) == ("0m", "3m", 1)


def test_a_list_of_numbers_judges_nothing():
    """With a pattern that could split each ", " in two ways, this would never end."""
    assert list(verdicts_in(f"Why is median({list(range(1, 41))}) wrong?")) == []


@pytest.mark.parametrize("window", [(0, 99), (2, 3), (4, 7), (5, 5), (6, 21), (30, 40)])
def test_cover_agrees_with_the_plain_functions(window):
    spans = [(10, 20), (1, 4), (3, 5), (7, 7), (20, 22)]
    assert Cover(spans).clipped(*window) == clipped(merged(spans), *window)
    assert Cover(spans).length(*window) == length(clipped(spans, *window))
