"""What makes slated fast, guarded by counting. Times are the benchmark's business."""

import gc
import os
import subprocess
import sys
from unittest import mock

import pygit2
import pytest

from slated.agents import tail
from slated.base.looks import Memo
from slated.engine.frozen import Freezer
from slated.git import inquiry
from slated.git.changes import session
from slated.git.reader import Reader
from slated.rules.story import Story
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


@pytest.mark.skipif(sys.platform != "linux", reason="it rests on inotify")
@on(Claude, Codex)
def test_an_unchanged_session_is_not_read_until_its_process_ends(s):
    s.prompt("Fix the total")
    settle(s.product)
    settle(s.product)
    with spy(tail.Tail, "catch_up") as reads:
        assert ([row["live"] for row in settle(s.product)["sessions"]], reads.call_count) == ([True], 0)
    s.kill()
    s.product.ahead = 60
    assert [row["live"] for row in settle(s.product)["sessions"]] == [False]


def test_finished_subagents_cost_nothing_until_one_writes(s):
    s.prompt("Fix the total")
    for number in range(10):
        child = s.subagent(f"Mend part {number}")
        child.search(f"part{number}")
        child.reply()
        s.collect(child)
    settle(s.product)
    s.read("cart.py")
    with spy(tail.Tail, "catch_up") as reads, spy(Freezer, "freeze") as copies:
        settle(s.product)
    assert (reads.call_count, copies.call_count) == (1, 1)
    s.expect(overview_detail="read 1 file, 10 searches", build=None)
    child.edit()
    s.expect(build_detail="1 file")


def test_an_edit_among_many_files_costs_its_own_file_and_a_diff_none(s):
    names = [f"part{number}.py" for number in range(60)]
    s.project.add(dict.fromkeys(names, "VALUE = 0\n"))
    s.prompt("Raise the values")
    for name in names:
        s.edit(name)
    settle(s.product)
    s.edit(names[30])
    with spy(session, "change_of") as changes, spy(Reader, "is_as_committed") as comparisons:
        assert settle(s.product)["sessions"][0]["review"]["changes"]["files"] == 60
        with mock.patch("slated.base.files._TICK_NS", 0):
            assert len(s.product.get(f"/v1/sessions/{s.id}/diff")["files"]) == 60
    assert [call.args[1].file.path for call in changes.call_args_list] == [names[30]]
    assert {call.args[2] for call in comparisons.call_args_list} == {names[30]}

    s.project.run(f"git checkout -q {names[5]} && git commit -qm One {names[50]}", s.cwd)
    assert s.expect()["review"]["changes"]["files"] == 59
    assert [one["path"] for one in s.product.get(f"/v1/sessions/{s.id}/diff")["files"]] == sorted({*names} - {names[5]})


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


def test_no_earlier_story_waits_for_the_garbage_collector(s):
    def stories_after_an_edit():
        s.edit()
        s.product.get("/v1/sessions")
        s.product.get(f"/v1/sessions/{s.id}")
        return sum(isinstance(one, Story) for one in gc.get_objects())

    s.prompt("Fix the total")
    gc.collect()
    gc.disable()
    try:
        counts = [stories_after_an_edit() for _ in range(8)]
    finally:
        gc.enable()
    assert counts[-1] <= counts[2]


def test_no_deleted_session_waits_for_the_garbage_collector(s):
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.run("git commit -am Fix")
    s.exit()
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(one, Story) for one in gc.get_objects())
        s.product.get("/v1/sessions")
        s.path.unlink()
        s.product.board.reload()
        assert s.product.get("/v1/sessions")["sessions"] == []
        assert sum(isinstance(one, Story) for one in gc.get_objects()) == before
    finally:
        gc.enable()


@pytest.mark.skipif(sys.platform != "linux", reason="it rests on inotify")
def test_sessions_share_one_look_at_the_folders_of_other_projects(s):
    s.prompt("Fix the total")
    (elsewhere := s.path.parent.with_name("elsewhere")).mkdir(parents=True)
    for _ in range(6):
        (one := s.another()).prompt("Fix the total")
        with mock.patch("slated.base.files._TICK_NS", 0):
            s.product.get(f"/v1/sessions/{one.id}")
    gc.collect()
    assert sum(isinstance(one, Memo) and str(elsewhere) in one.seen for one in gc.get_objects()) == 1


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


def test_old_session_is_not_read_for_a_new_folder_beside_it(s):
    s.live = False
    s.prompt("Fix the total")
    os.utime(s.path, (s.now() - 3 * DAY,) * 2)
    (s.path.with_suffix("") / "subagents").mkdir(parents=True)
    with spy(tail.Lines, "feed") as feed:
        assert (settle(s.product)["sessions"], feed.call_count) == ([], 0)


@on(Codex)
def test_rollout_in_a_dormant_folder_is_still_followed_when_it_moves(s):
    s.prompt("Fix the total")
    os.utime(s.path.parent, (s.now() - 3 * DAY,) * 2)
    settle(s.product)
    s.path.rename(s.path.with_name(s.path.name.replace("rollout-", "rollout-0")))
    assert s.product.get(f"/v1/sessions/{s.id}")["goal"]["text"]


def listed_after_quiet_requests(product):
    return [len(settle(product)["sessions"]) for _ in range(3)][-1]


@on(Codex)
def test_rollout_is_still_listed_once_it_is_moved_to_a_quiet_archive(s):
    s.live = False
    s.prompt("Fix the total")
    (archive := s.root / "archived_sessions").mkdir()
    for folder in (archive, s.path.parent):
        os.utime(folder, (s.now() - 3 * DAY,) * 2)
    assert listed_after_quiet_requests(s.product) == 1
    s.path.rename(archive / s.path.name)
    assert len(settle(s.product)["sessions"]) == 1


@on(Codex)
def test_folder_that_a_read_has_woken_is_looked_at_from_then_on(s):
    s.live = False
    s.prompt("Fix the total")
    os.utime(s.path.parent, (s.now() - 3 * DAY,) * 2)
    assert listed_after_quiet_requests(s.product) == 1
    s.path.with_name("stray").write_text("")
    assert listed_after_quiet_requests(s.product) == 1
    (other := s.another()).live = False
    other.prompt("Raise the tax")
    assert len(settle(s.product)["sessions"]) == 2


def test_benchmark_history_reads_as_it_was_written(product):
    specs = write_history(product.home, Size(sessions=30, total_mb=2, giant_mb=0.2, commits=24))
    with live(product.home, specs):
        listed = {session["id"]: session for session in product.sessions()}
    assert {spec.id: spec.recent for spec in specs} == {key: bool(one["live"]) for key, one in listed.items()}
    assert {listed[spec.id]["flow"]["landed"] for spec in specs if not spec.recent} == {True, False}
    assert all(listed[spec.id]["flow"]["check"] == "passed" for spec in specs if spec.ending == "finished")
