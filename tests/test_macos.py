"""What is documented of macOS, injected on Linux. None of it has run on a Mac."""

import asyncio
import errno
import json
import os
import plistlib
import stat
import sys
from contextlib import contextmanager
from unittest import mock

import pytest

from slatectl.commands.notify import delivery
from slatectl.commands.notify.notices import Notice
from slatectl.commands.service import units
from slated.base import spelling
from slated.base.paths import inside
from slated.engine import watcher
from slated.workspace import access
from slated.workspace.location import is_folder
from tests.support.product import PATIENCE, Has, until
from tests.support.project import Project

CALLS = ("open", "listdir", "scandir", "stat", "lstat")


@contextmanager
def passing_paths_through(change, calls=CALLS):
    def wrapped(call):
        return lambda path, *rest, **named: call(change(path) if isinstance(path, str) else path, *rest, **named)

    with mock.patch.multiple(os, **{name: wrapped(getattr(os, name)) for name in calls}):
        yield


def closed(folder, calls=CALLS, code=errno.EPERM):
    def refuse(path):
        if inside(path, str(folder)):
            raise PermissionError(code, os.strerror(code), path)
        return path

    return passing_paths_through(refuse, calls)


@contextmanager
def ignoring_case():
    """libgit2 is out of reach, so links stand in for its other spellings. Python does not see them."""
    every_name, lstat = os.listdir, os.lstat

    def listdir(folder):
        return [name for name in every_name(folder) if not stat.S_ISLNK(lstat(f"{folder}/{name}").st_mode)]

    def on_disk(path):
        found = "/"
        for name in path.split("/"):
            try:
                name = next((one for one in listdir(found) if one.lower() == name.lower()), name)
            except OSError:
                return path
            found = os.path.join(found, name)
        return found

    with (
        mock.patch.object(os, "listdir", listdir),
        passing_paths_through(on_disk),
        mock.patch.object(spelling, "IGNORES_CASE", True),
    ):
        yield


def land(s, path="cart.py"):
    s.prompt("Fix the total")
    s.edit(path)
    s.run("git commit -qam Fix && git push -q origin HEAD:main")


def problems(s):
    return s.product.get("/v1/doctor")["problems"]


@pytest.mark.parametrize("calls", [CALLS, CALLS[:3]], ids=["stat refused", "stat allowed"])
@pytest.mark.parametrize("guarded", ["checkout", "repository", "worktree"])
def test_guarded_folder(s, monkeypatch, calls, guarded):
    monkeypatch.setattr(access, "ASK_AGAIN", 0)
    monkeypatch.setattr("slated.workspace.trees.ASK_AGAIN", 0)
    documents, other = s.product.home / "Documents", s.another()
    land(other)
    s.project = Project(s.product, "till" if guarded == "worktree" else "Documents/till")
    s.cwd = s.project.path
    if guarded == "repository":
        s.cwd = s.project.worktree("total", s.product.home / "total")
    if guarded == "worktree":
        tree = s.project.worktree("total", documents / "total")
        s.prompt("Fix the total")
        s.edit(tree / "cart.py")
        s.run(f"cd {tree} && git commit -qam Fix && git push -q origin HEAD:main")
    else:
        land(s)
    with closed(documents, calls):
        row = s.expect(landed=None)
        assert "gone" not in json.dumps(row)
        other.expect(landed=True)
        (problem,) = problems(s)
        assert (problem["kind"], problem["problem"]) == ("unlistable", Has(f"{documents}/"))
        assert problem["fix"] == Has(f"{os.path.realpath(sys.executable)} under System Settings")
        assert is_folder(None, str(s.cwd))
    s.expect(landed=True)
    assert not problems(s)


def test_note_in_a_guarded_folder_spoils_nothing(s):
    land(s)
    s.edit(s.product.home / "Desktop/note.md")
    with closed(s.product.home / "Desktop"):
        s.expect(landed=True)
        assert not problems(s)


def test_folder_closed_by_its_mode(s):
    land(s)
    with closed(s.cwd, code=errno.EACCES):
        s.expect(landed=None)
        assert [problem["kind"] for problem in problems(s)] == ["unlistable"]


@pytest.mark.parametrize(("folder", "file"), [("shop", "Cart.PY"), ("SHOP", "cart.py"), ("shop", "../Shop/CART.py")])
@pytest.mark.parametrize("landed", [True, False])
def test_path_in_another_case(s, folder, file, landed):
    home = s.product.home
    links = {home / "SHOP": "shop", home / "Shop": "shop", s.cwd / "Cart.PY": "cart.py", s.cwd / "CART.py": "cart.py"}
    for link, target in links.items():
        link.symlink_to(target)
    s.cwd = home / folder
    s.prompt("Fix the total")
    s.edit(file)
    for link in list(links)[2:]:
        link.unlink()
    if landed:
        s.project.run("git commit -qam Fix && git push -q")
    with ignoring_case():
        s.expect(landed=landed)
        assert [row["id"] for row in s.product.get("/v1/sessions", cwd=str(home / "sHoP"))["sessions"]] == [s.id]


@pytest.mark.parametrize("landed", [True, False])
def test_rename_that_changes_only_case(s, landed):
    s.prompt("Rename it")
    s.edit()
    s.run("git mv cart.py Cart.py")
    if landed:
        s.project.run("git commit -qam Rename && git push -q")
    with ignoring_case():
        s.expect(landed=landed)


def test_volume_that_tells_cases_apart(tmp_path):
    (tmp_path / "cart.py").touch()
    assert spelling.Speller().below(str(tmp_path), "Cart.py") == "Cart.py"


@pytest.mark.parametrize("starts_in_link", [True, False])
@pytest.mark.parametrize("has_git", [True, False])
def test_private_link(s, starts_in_link, has_git):
    (link := s.product.home / "tmp").symlink_to(s.product.home)
    s.cwd, edited = (link / "shop", s.cwd) if starts_in_link else (s.cwd, link / "shop")
    s.prompt("Fix the total")
    s.edit(edited / "cart.py")
    s.project.run("git commit -qam Fix && git push -q" if has_git else "rm -rf .git")
    s.expect(landed=has_git or None)


def test_events_name_real_paths(tmp_path, monkeypatch):
    real, link = tmp_path.resolve() / "private", tmp_path / "var"
    real.mkdir()
    link.symlink_to(real)

    def merged_events(*_, stop_event, **__):
        yield {(change, f"{real}/a.jsonl") for change in (1, 2, 3)}
        stop_event.set()

    async def heard():
        one = watcher.Watcher((news := asyncio.Event()).set)
        one.watch([str(link)])
        await asyncio.wait_for(news.wait(), PATIENCE)
        return one.take()

    monkeypatch.setattr("watchfiles.watch", merged_events)
    assert f"{link}/a.jsonl" in asyncio.run(heard())


@pytest.mark.parametrize("is_macos", [True, False])
def test_open_file_gives_no_events(monkeypatch, is_macos):
    monkeypatch.setattr(watcher, "_WAITS_FOR_CLOSE", is_macos)
    one = watcher.Watcher(print)
    one.note_silence()
    assert (one.problem is None) is is_macos


def test_osascript_gets_text_as_arguments(tmp_path, monkeypatch):
    seen, program = tmp_path / "seen", tmp_path / "osascript"
    parse = "json.dumps(getopt.getopt(sys.argv[1:], 'l:e:is:'))"
    program.write_text(f"#!{sys.executable}\nimport getopt, json, sys\nopen({str(seen)!r}, 'w').write({parse})\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(delivery, "_DESKTOP", "osascript")
    texts = ["-e shop", 'Say "total" \\ & <b>é</b>']
    delivery.channels(["desktop"], None)[0](Notice("finished", *texts, {}))
    options, arguments = json.loads(until(lambda: seen.exists() and seen.read_text()))
    assert (options, arguments) == ([["-e", delivery._APPLESCRIPT]], texts)


def test_plist_has_the_types_that_launchd_documents(tmp_path):
    agent = plistlib.loads(units.launch_agent("slated", ["/a & b/slated"], tmp_path / "log"))
    assert all(isinstance(value, str) for value in agent.pop("EnvironmentVariables").values())
    assert agent == {
        "Label": "slated",
        "ProgramArguments": ["/a & b/slated"],
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ExitTimeOut": 5,
        "ProcessType": "Interactive",
        "Umask": 0o077,
        "StandardErrorPath": str(tmp_path / "log"),
    }
