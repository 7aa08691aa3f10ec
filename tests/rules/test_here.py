"""The session here, and folders that do not answer."""

import os
import threading
from contextlib import contextmanager
from unittest import mock

from slated.engine.board import Board
from tests.support.product import Has


def here(s, folder):
    return s.product.get("/v1/sessions", here=str(folder))["here"]


def test_here_is_the_most_urgent_and_current_the_newest(s):
    newer = s.another()
    s.prompt("Fix the total")
    s.request("git push")
    newer.prompt("Fix the tax")
    (link := s.product.home / "link").symlink_to(s.cwd)
    assert here(s, link / "src") == s.product.get("/v1/statusline", cwd=str(link))["session"] == s.id
    assert s.product.get("/v1/sessions/current", cwd=str(link))["id"] == newer.id
    assert here(s, s.product.home) is None
    assert here(s, s.project.worktree("tax", s.cwd / "inner")) is None
    assert "here" not in s.product.get("/v1/sessions")


def test_any_of_several_folders_will_do(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        assert daemon.get(f"/v1/sessions?here={s.product.home}&here={s.cwd}")["here"] == s.id


def test_outside_git_a_folder_stands_for_what_it_holds_unless_it_is_home(s):
    home, at_home = s.product.home, s.another()
    s.cwd, at_home.cwd = s.project.write(home / "notes/a/b.txt", "").parents[1], home
    s.prompt("Sort the notes")
    at_home.prompt("Tidy up")
    assert [here(s, folder) for folder in (home / "notes/a", home, home / "run")] == [s.id, at_home.id, None]


@contextmanager
def dead(s, folder):
    """A board for which every look into `folder` hangs. A look from the event loop fails the test."""
    revived, on_the_loop, board = threading.Event(), [], Board(deadline=0.5)

    def hanging(look):
        def patched(path, *arguments, **options):
            if str(path).startswith(str(folder)):
                if threading.current_thread() is threading.main_thread():
                    on_the_loop.append(path)
                else:
                    revived.wait()
            return look(path, *arguments, **options)

        return patched

    with mock.patch.multiple(os, stat=hanging(os.stat), lstat=hanging(os.lstat)):
        try:
            yield board
        finally:
            revived.set()
    s.product.run(board.close())
    assert on_the_loop == []


def test_dead_checkout_spoils_only_what_needs_it(s):
    s.project.brief()
    s.prompt("Do docs/briefs/total.md")
    s.reply()
    with dead(s, s.cwd) as board:
        audit = s.product.get(f"/v1/sessions/{s.id}/audit", board=board)
        assert (audit["verdict"], [one["text"] for one in audit["open"]]) == ("no", [Has("does not answer")])
        assert s.product.get(f"/v1/sessions/{s.id}/whereabouts", board=board)["processes"]
        assert s.product.get("/v1/sessions", board=board, here=str(s.cwd))["here"] is None
        assert s.product.get("/v1/statusline", board=board, cwd=str(s.cwd))["session"] is None
        assert {one["kind"] for one in s.product.get("/v1/doctor", board=board)["problems"]} == {"unresponsive"}
        for path in ("today", f"sessions/{s.id}/map", f"sessions/{s.id}/crumb"):
            assert s.product.answer(f"/v1/{path}", board=board).status == 200
        for path in ("sessions", "sessions/current", "config", "explain"):
            assert s.product.answer(f"/v1/{path}", board=board, cwd=str(s.cwd), command="ls").status == 504


def test_doctor_picks_each_fix_by_kind(s):
    s.skill("git-c", "flow: overview juggle")
    s.invoke("git-c")
    (finding,) = s.product.get("/v1/doctor")["problems"]
    assert (finding["kind"], finding["fix"]) == ("flow_line", Has("use only overview"))
