"""What makes slated fast, guarded by counting. Times are the benchmark's business."""

import gc
import os
import subprocess
from unittest import mock

import pygit2

from slated.agents import tail
from slated.git import inquiry
from tests.bench.history import Size, live, write_history
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import DAY, on


def spy(owner, name):
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def settle(product):
    """Files that have only just changed are looked at afresh each time."""
    with mock.patch("slated.base.files._TICK_NS", 0):
        return product.get("/v1/sessions")


@on(Claude, Codex)
def test_an_append_reads_only_its_own_bytes(s):
    s.prompt("Fix the total")
    for _ in range(50):
        s.read("cart.py")
    s.product.get("/v1/sessions")
    before = s.path.stat().st_size
    s.edit()
    with spy(tail.Lines, "feed") as feed:
        s.product.get("/v1/sessions")
        s.product.get("/v1/sessions")
    assert sum(len(call.args[1]) for call in feed.call_args_list) == s.path.stat().st_size - before


def test_no_child_process_and_no_git_work_unless_something_changed(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    with spy(subprocess.Popen, "__init__") as children, spy(inquiry, "landing_of") as inquiries:
        settle(s.product)
        s.read("tax.py")
        s.check()
        settle(s.product)
    assert (children.call_count, inquiries.call_count) == (0, 1)


def test_no_repository_waits_for_the_garbage_collector(s):
    s.prompt("Fix the total")
    s.edit()
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(one, pygit2.Repository) for one in gc.get_objects())
        s.expect(landed=False)
        assert sum(isinstance(one, pygit2.Repository) for one in gc.get_objects()) == before
    finally:
        gc.enable()


def test_old_sessions_cost_the_default_list_nothing(s):
    def looks():
        settle(s.product)
        with spy(os, "stat") as stats, spy(tail.Lines, "feed") as feed:
            assert len(settle(s.product)["sessions"]) == 1
        return stats.call_count, feed.call_count

    s.prompt("Fix the total")
    before = looks()
    for number in range(200):
        (old := s.path.with_name(f"{number}.jsonl")).write_bytes(s.path.read_bytes())
        os.utime(old, (s.now() - 3 * DAY,) * 2)
    assert looks() == before


@on(Codex)
def test_rollout_in_a_dormant_folder_is_still_followed_when_it_moves(s):
    s.prompt("Fix the total")
    os.utime(s.path.parent, (s.now() - 3 * DAY,) * 2)
    settle(s.product)
    s.path.rename(s.path.with_name(s.path.name.replace("rollout-", "rollout-0")))
    assert s.product.get(f"/v1/sessions/{s.id}")["goal"]["text"]


def test_benchmark_history_reads_as_it_was_written(product):
    specs = write_history(product.home, Size(sessions=30, total_mb=2, giant_mb=0.2, commits=24))
    with live(product.home, specs):
        listed = {session["id"]: session for session in product.sessions()}
    assert {spec.id: spec.recent for spec in specs} == {key: bool(one["live"]) for key, one in listed.items()}
    assert {listed[spec.id]["flow"]["landed"] for spec in specs if not spec.recent} == {True, False}
    assert all(listed[spec.id]["flow"]["check"] == "passed" for spec in specs if spec.ending == "finished")
