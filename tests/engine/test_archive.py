"""Old sessions that worker processes read give the rows that the daemon would, and are kept only while they hold."""

import json
import sys
import time
from unittest import mock

import pytest

from slated.api.routes import Api
from slated.base import crew
from slated.base.files import size_in, stamp
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import until
from tests.support.project import DAY, on


class Old:
    """One ended session of three days ago, with an unpushed commit, and an API that hands it to a worker."""

    def __init__(self, s):
        self.s, self.product, self.api = s, s.product, Api(s.product.board)
        s.branch("fix")
        s.prompt("Fix the total")
        s.edit()
        s.check()
        s.commit()
        s.reply()
        s.kill()
        self.product.ahead = 3 * DAY

    def get(self, path="/v1/sessions", **parameters):
        """The answer, which must be that of a board with no workers, and how many workers it took."""
        parameters = parameters or {"all": "1"}
        until(lambda: size_in(stamp(str(self.s.path))), "the transcript's stamp to settle")
        with mock.patch.multiple(
            crew, _BYTES_A_HAND=1, _MOST_HANDS=1, _employ=(hired := mock.Mock(wraps=crew._employ))
        ):
            answer = json.loads(self.product.run(self.api.get(path, parameters)).body)
        with self.product.fresh_board() as board:
            assert answer == self.product.get(path, board=board, **parameters)
        return answer, hired.call_count

    @property
    def is_in_memory(self):
        return not self.product.board.unread_families()


@pytest.fixture
def old(s):
    return Old(s)


@on(Claude, Codex)
def test_an_entry_is_kept_until_git_or_the_transcript_changes(old):
    first, workers = old.get()
    assert (first["sessions"][0]["flow"]["landed"], workers, old.is_in_memory) == (False, 1, False)
    assert old.get() == (first, 0)
    assert old.get("/v1/doctor")[1] == 0

    old.s.project.run("git push -q origin HEAD:main", old.s.cwd)
    assert old.get()[0]["sessions"][0]["flow"]["landed"] is True

    old.s.prompt("Now the tax")
    answer, workers = old.get()
    assert (answer["sessions"][0]["latest_prompt"], workers, old.is_in_memory) == ("Now the tax", 1, False)


def test_an_entry_follows_the_settings_and_the_clock(old):
    old.get()
    old.s.project.user_settings('default_branch = "trunk"\n')
    assert old.get()[1] == 1
    old.product.ahead = 0
    assert old.get()[0]["sessions"][0]["review"]


def test_a_command_with_no_id_finds_a_session_that_only_a_worker_has_read(old):
    answer, workers = old.get("/v1/sessions/current", cwd=str(old.s.cwd))
    assert (answer["id"], workers) == (old.s.id, 1)


@pytest.mark.parametrize("interpreter", ["/no/such/python", "false", "echo"])
def test_what_a_worker_fails_on_is_read_by_the_daemon(old, interpreter):
    with mock.patch.object(sys, "executable", interpreter):
        answer, workers = old.get()
    assert (len(answer["sessions"]), workers, old.is_in_memory) == (1, 1, True)


def test_the_daemon_reads_an_old_session_for_the_day_only_once_its_work_is_merged(old):
    old.product.stop_clock_at(now := int(time.time()) + 10 * DAY)
    day, workers = old.get("/v1/today", since="4h")
    assert (day["projects"], workers, old.is_in_memory) == ([], 1, False)
    assert old.get("/v1/today", since="4h") == (mock.ANY, 0)

    dated = f"GIT_COMMITTER_DATE='{now - 60} +0000'"
    old.s.project.run(f"{dated} git merge -q --no-ff -m Merge fix && git push -q")
    day, _ = old.get("/v1/today", since="4h")
    assert ([one["goal"] for one in day["projects"][0]["landed"]], old.is_in_memory) == (["Fix the total"], True)
