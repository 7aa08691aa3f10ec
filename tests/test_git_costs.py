"""What git work costs, guarded by counting, and that nothing kept between requests changes an answer."""

import os
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest import mock

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slated.base.memo import Files
from slated.engine.board import Board
from slated.facts import CommitInfo, Tip
from slated.git import history, inquiry, reach
from slated.git.libgit import LibGit
from slated.git.reach import Reach
from slated.git.reader import Reader
from slated.git.repository import CannotTell
from slated.git.store import Stores
from slated.rules.landing.work import Written
from tests.support.product import Has, until

COUNTED = {
    "opened": (LibGit, "__init__"),
    "objects": (LibGit, "read"),
    "refs": (LibGit, "target"),
    "hashes": (LibGit, "find"),
    "ignores": (LibGit, "is_ignored"),
    "edits": (Written, "step"),
    "processes": (subprocess.Popen, "__init__"),
    "stats": (os, "stat"),
}


@pytest.fixture(autouse=True)
def _fresh_files_are_trusted():
    with mock.patch("slated.base.files._TICK_NS", 0):
        yield


@contextmanager
def counting():
    counts = Counter()
    with ExitStack() as stack:
        spies = {
            name: stack.enter_context(mock.patch.object(*where, autospec=True, side_effect=getattr(*where)))
            for name, where in COUNTED.items()
        }
        yield counts
    counts.update({name: spy.call_count for name, spy in spies.items()})


def cost(s, path="/v1/sessions"):
    with counting() as counts:
        s.product.get(path)
    return counts


def committed(s, branch="total"):
    s.branch(branch)
    s.prompt("Fix the total")
    s.edit()
    s.commit()


def others_commit(project, count):
    one = f"commit refs/heads/main\ncommitter O <o@example.com> {int(time.time())} +0000\ndata 5\nOther\n"
    start = f"from {project.run('git rev-parse main')}\n"
    stream = "".join(f"{one}{'' if n else start}M 644 inline news/{n % 9}\ndata <<E\n{n}\nE\n\n" for n in range(count))
    project.run(f"git fast-import --quiet < {project.write(project.product.home / 'stream', stream)}")


@pytest.mark.parametrize("work", ["uncommitted", "committed", "landed"])
def test_one_more_edit_costs_the_same_after_many(s, work):
    def after_editing(files, age):
        s.age = age
        for number in files:
            s.edit(f"part_{number}.py")
        if work != "uncommitted":
            s.commit(f"Add {files}")
        if work == "landed":
            s.push()
        s.age -= 60
        s.edit("part_0.py")
        cost(s)
        s.edit("part_0.py")
        again = cost(s)
        s.edit(f"new_{files.stop}.py")
        return again, cost(s)

    s.branch("total")
    s.prompt("Fix the total")
    few, many = after_editing(range(17), 600), after_editing(range(17, 320), 300)
    for little, much in zip(few, many, strict=True):
        assert much["refs"] == much["hashes"] == much["processes"] == 0
        assert much["stats"] <= little["stats"] + 10 + (320 - 17)  # the review looks at each edited file once
        assert much["ignores"] <= 32
        assert much["edits"] <= 10
    assert many[0]["opened"] == many[0]["objects"] == 0


def test_sessions_share_one_walk_and_a_fast_forward_extends_it(s):
    for number in range(6):
        committed(s.another(), f"fix-{number}")
    others_commit(s.project, 3000)  # more than any cache of commits holds
    assert cost(s)["objects"] < 3000 * 5  # a few reads a commit, which is fewer than one a session
    others_commit(s.project, 2)
    assert cost(s)["objects"] < 100


def test_audit_walks_once_for_all_remote_branches(s):
    others_commit(s.project, 200)
    tips = s.project.run("git rev-list main").split()
    s.project.write(".git/packed-refs", "".join(f"{tip} refs/remotes/origin/b{n:03}\n" for n, tip in enumerate(tips)))
    committed(s)
    s.reply()
    with mock.patch.object(reach, "stop_if_abandoned") as steps:
        assert s.view("audit")
    assert 0 < steps.call_count < 8 * len(tips)


def test_git_program_costs_no_process_for_a_commit_or_a_path(s):
    def processes():
        s.product.restart()
        return cost(s)["processes"]

    committed(s)
    s.project.run("git config include.path /dev/null")
    others_commit(s.project, 1)
    few = processes()
    others_commit(s.project, 100)
    for number in range(40):
        s.edit(f"part_{number}.py")
    assert 0 < processes() == few
    s.expect(landed=False)


def test_abandoned_audit_ends_its_git_process(s):
    def gits():
        return [
            one for one in psutil.process_iter(["name", "ppid"]) if one.info == {"name": "git", "ppid": os.getpid()}
        ]

    committed(s)
    os.mkfifo(gate := s.product.home / "gate")
    s.project.run(f"git config include.path {gate}")
    s.product.board = Board(deadline=0.3)
    with mock.patch("slated.base.worker._LINGER", 0.5):
        assert s.view("audit")
        until(lambda: not gits(), "git to be ended")
    assert s.product.get("/v1/sessions")["warnings"] == [Has("git is slow")]
    gate.unlink()


def test_failure_is_tried_again_after_a_pause(s):
    committed(s)
    with mock.patch.object(inquiry, "_LEAST_PAUSE", 600), mock.patch.object(LibGit, "read", side_effect=CannotTell):
        assert s.product.get("/v1/sessions")["warnings"] == [Has("git cannot tell")]
    assert cost(s)["opened"] == 0
    real = time.monotonic
    with mock.patch("slated.base.looks.time", monotonic=lambda: real() + 601):
        s.expect(landed=False)


def test_limit_of_history_holds_whatever_was_asked_before(s):
    committed(s)
    with mock.patch.object(history, "MAX_HISTORY", 10):
        for landed in (False, False, None):
            others_commit(s.project, 4)
            assert s.product.sessions()[0]["flow"]["landed"] is landed


@pytest.mark.parametrize("config", ["--global", "--local", "--file ~/included"])
def test_excludes_file_is_followed(s, config):
    s.project.run("git config --global include.path included")
    s.prompt("Take notes")
    s.edit("notes.txt")
    s.expect(build="current")
    s.project.run(f"git config {config} core.excludesFile '~/excludes'")
    s.expect(build="current")
    s.project.write(s.product.home / "excludes", "notes.txt\n")
    s.expect(steps="overview")


def test_reflogs_of_a_busy_repository_are_let_go():
    stores, read = Stores(lambda _: False), mock.Mock()
    for _ in range(2):
        with stores.borrowed("/shop/.git"):
            stores["/shop/.git"].latest("refs/heads/gone", 1, read)
            stores["/shop/.git"].latest("refs/heads/gone", 1, read)
        stores.forget_unused()
    assert read.call_count == 2


def test_history_of_a_busy_repository_is_let_go(s):
    stores, common = Stores(lambda _: False), f"{s.project.path}/.git"

    def history():
        with stores.borrowed(common):
            git = Reader(Files(), stores, common)
            return git.store.history(Tip("local", "main", git.at("refs/heads/main")))

    first = history()
    assert history() is first
    stores.forget_unused()
    assert history() is not first


def test_commit_that_a_later_fetch_brings(s):
    elsewhere = s.product.home / "elsewhere"
    s.project.run(f"git clone -q {s.project.origin} {elsewhere}")
    s.prompt("Fix the total")
    output = s.project.run("echo 1 >> tax.py && git commit -am Fee && git push -q origin HEAD:fee", elsewhere)
    s.pretend("git commit -am Fee", output)
    s.expect(landed=None)
    s.project.run("git fetch -q origin fee")
    s.expect(landed=False)


def test_file_that_a_pattern_comes_to_match(s):
    committed(s)
    s.push()
    s.pretend("sed -i s/20/21/ *.py")
    s.expect(landed=True)
    s.project.write(s.cwd / "new.py", "RATE = 21\n")
    s.expect(landed=False)


@given(st.data())
def test_reach_is_exact_whatever_the_clocks_and_the_earlier_questions(data):
    commits, behind = [], {}
    for number in range(data.draw(st.integers(1, 30))):
        parents = data.draw(st.lists(st.sampled_from(commits[-5:]), max_size=2, unique=True)) if commits else []
        at = number + data.draw(st.integers(-8, 8))
        commits.append(commit := CommitInfo(f"{number:040x}", tuple(one.id for one in parents), at, "", ""))
        behind[commit.id] = {commit.id}.union(*(behind[one.id] for one in parents))
    some, load = st.sampled_from(commits), {commit.id: commit for commit in commits}.__getitem__
    with mock.patch.multiple(reach, _CUT_EVERY=1, _MAX_KEPT=data.draw(st.sampled_from((4, 100)))):
        tip = data.draw(some)
        reached = Reach(load, [tip.id])
        for commit, moves in data.draw(st.lists(st.tuples(some, st.booleans()), min_size=5)):
            if moves and reached.extend(tip.id, commit):
                tip = commit
            assert reached.contains(commit) == (commit.id in behind[tip.id])
