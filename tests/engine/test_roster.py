"""A listed session that has been left alone is not looked over, yet whatever then happens to it shows at once."""

import json
import shutil
import sys
from unittest import mock

import pytest

from slated.engine.reader import Reader
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import DAY, on

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it rests on inotify")


def at_rest(s):
    """The list, once a request no longer asks the reader about the session."""
    with mock.patch("slated.base.files._TICK_NS", 0):  # a file that has only just changed is looked at each time
        for _ in range(5):
            s.product.get("/v1/sessions")
        with mock.patch.object(Reader, "unchanged", autospec=True, side_effect=Reader.unchanged) as asked:
            listed = s.product.get("/v1/sessions")
    assert asked.call_count == 0
    return listed


def replies(s):
    s.reply()


def is_merged(s):
    s.project.run("git update-ref refs/heads/main fix")


def loses_its_process(s):
    s.kill()
    s.product.ahead = 60


def gets_other_checks(s):
    s.project.user_settings('checks = ["frobnicate"]\n')


def loses_its_transcript(s):
    s.path.unlink()


@on(Claude, Codex)
@pytest.mark.parametrize("change", [replies, is_merged, loses_its_process, gets_other_checks, loses_its_transcript])
def test_a_change_shows(s, change):
    s.branch("fix")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.pretend("frobnicate", "fine")
    before = at_rest(s)
    change(s)
    with s.product.stopped_clock(), s.product.fresh_board() as fresh:
        assert before != s.product.get("/v1/sessions") == s.product.get("/v1/sessions", board=fresh)


@on(Claude, Codex)
def test_time_alone_takes_it_off_the_list(s):
    s.prompt("Fix the total")
    s.reply()
    loses_its_process(s)
    assert len(at_rest(s)["sessions"]) == 1
    s.product.ahead = 2 * DAY
    assert s.product.get("/v1/sessions")["sessions"] == []


@on(Claude)
def test_a_copy_under_another_root_is_no_second_row(s):
    (other := s.product.home / "other/projects").mkdir(parents=True)
    s.project.user_settings(f"claude_dirs = {json.dumps([str(other.parent)])}\n")
    s.prompt("Fix the total")
    at_rest(s)
    shutil.copytree(s.path.parent, other / s.path.parent.name)
    for _ in range(5):
        assert [row["live"] for row in s.product.get("/v1/sessions")["sessions"]] == [True]


@on(Claude)
def test_a_statusline_alone_keeps_count_of_the_others(s):
    def others():
        with mock.patch("slated.base.files._TICK_NS", 0):
            return s.product.get("/v1/statusline", session=s.id)["others"]

    s.prompt("Fix the total")
    (other := s.another()).prompt("Fix the tax")
    assert [others() for _ in range(4)] == [0] * 4
    with mock.patch.object(Reader, "unchanged", autospec=True, side_effect=Reader.unchanged) as asked:
        others()
    assert [call.args[1][1] for call in asked.call_args_list] == [s.id]
    other.ask("Round up?")
    assert [others() for _ in range(4)] == [1] * 4
    loses_its_process(other)
    assert others() == 0
