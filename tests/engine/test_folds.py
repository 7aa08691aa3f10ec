"""Taking a fold or a merge up again gives what starting over gives, and costs what has changed."""

import heapq
import sys
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from slated.base.fold import common_length, fold
from slated.base.worker import Worker
from slated.engine.merged import Merged
from slated.events import Edit, Prompt
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import on

CHANGES = st.lists(st.tuples(st.integers(0, 80), st.lists(st.integers(0, 3), max_size=90)), max_size=8)


@dataclass
class Trail:
    seen: tuple = ()

    def step(self, item, names):
        self.seen += (names[item],)

    def copy(self):
        return Trail(self.seen)


@given(CHANGES, st.data())
def test_fold_equals_the_plain_fold(changes, data):
    items, folded, results = [], None, []
    for dropped, added in changes:
        items = items[: max(0, len(items) - dropped)] + added
        names = {item: f"{data.draw(st.sampled_from('aaaab')) if item == 3 else ''}{item}" for item in set(items)}
        folded = fold(Trail, items, (names,), folded)
        results.append((folded.state, tuple(names[item] for item in items)))
    assert all(state.seen == expected for state, expected in results)  # the earlier states are as they were, too


@given(st.integers(0, 400), st.lists(st.integers(0, 1), max_size=300), st.lists(st.integers(0, 1), max_size=300))
def test_common_length(shared, one, other):
    same = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    assert common_length([7] * shared + one, [7] * shared + other) == shared + same


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.lists(st.integers(-30, 30), max_size=5))))
def test_merge_equals_the_plain_merge(changes):
    logs, merged = [[]], Merged()
    for number, dropped, times in changes:
        logs = [*logs[:3], []] if number >= len(logs) else logs[:-1] if dropped == 3 and number else logs.copy()
        number = min(number, len(logs) - 1)
        added = [Edit((), at=at) if at >= 0 else Prompt("", at=-at) for at in times]
        logs[number] = logs[number][: max(0, len(logs[number]) - dropped)] + added
        merged = merged.following(logs)
        timed = [zip(accumulate((event.at for event in log), max), log, strict=True) for log in logs]
        plain = heapq.merge(*timed, key=itemgetter(0))
        assert merged.events == [event for _, event in plain if isinstance(event, Edit) or event in logs[0]]


def lines_run(action):
    """Lines of the rules and the engine that run, on any thread."""
    count = 0

    def trace(frame, event, _argument):
        nonlocal count
        count += event == "line"
        return trace if "/slated/" in frame.f_code.co_filename else None

    def traced(function):
        def call():
            sys.settrace(trace)
            try:
                return function()
            finally:
                sys.settrace(None)

        return call

    submit = Worker.submit
    with mock.patch.object(Worker, "submit", lambda self, lane, function: submit(self, lane, traced(function))):
        traced(action)()
    return count


@on(Claude, Codex)
def test_an_append_costs_the_same_in_a_session_ten_times_as_long(s):
    def work(rounds):
        for number in range(rounds):
            s.prompt("Port the next one")
            s.read("cart.py")
            s.todos("Port it")
            s.edit(f"part{number % 64}.py")  # a review looks at each file, so their number stays
            s.check("pytest")
            s.check("mypy .", ok=False)

    def append():
        s.edit()
        s.start("pytest")
        s.product.get(f"/v1/sessions/{s.id}")
        s.finish("3 passed in 0.1s")
        s.edit()
        return lines_run(lambda: s.product.get(f"/v1/sessions/{s.id}"))

    s.branch("total")
    s.git = lambda _: "total"  # the writer would ask git for each row
    s.prompt("Port the parser")
    child = s.subagent("Mend the cart")
    child.edit()
    child.reply()
    s.collect(child)
    costs = []
    with mock.patch("slated.base.files._TICK_NS", 0):
        for rounds in (64, 576):
            work(rounds)
            costs.append(min(append() for _ in range(3)))
    assert costs[1] < 1.3 * costs[0], costs


@on(Claude)
def test_a_snapshot_stays_as_it_was(s):
    s.prompt("Fix the total")
    s.edit()
    s.start("pytest")
    (before,) = s.product.run(s.product.board.listing()).sessions
    assert s.product.run(s.product.board.listing()).sessions == (before,)
    s.finish("1 failed", 1)
    s.edit("tax.py")
    s.reply()
    s.expect(check_result="failed")
    log = before.story.conversation.log
    assert (log.turn.state, log.events[-1].state, log.events[-1].outcome) == ("open", "open", None)
    assert (len(before.story.edits), before.story.checks.result) == (1, "running")
