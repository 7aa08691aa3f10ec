"""Files that are half-written, garbled, moved or gone."""

import json
from pathlib import Path

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import DAY, OUTPUTS, Session, on

PASSED, FAILED = OUTPUTS["pytest"]
TOLD = {"status": "finished", "goal": "Fix the total", "steps": "overview build check", "check_result": "passed"}


def tell(s: Session) -> None:
    """A short whole session, which reads as `TOLD`."""
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply()


def zstd(data: bytes) -> bytes:
    """A Zstandard frame of one block, stored as it is."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def snapshot(home: Path) -> dict[Path, object]:
    paths = [path for path in home.rglob("*") if not path.is_relative_to(home / "run")]
    return {
        path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths
    }


@on(Claude, Codex)
def test_half_a_line_waits_for_the_rest(s):
    """A line read in halves counts once, when it is whole, though cut inside a character."""
    s.live = None
    s.prompt("Fix the total")
    s.edit()
    s.start("pytest")
    before = s.path.read_bytes()
    s.finish(f"✗ sum\n{FAILED}", 1)
    rest = s.path.read_bytes()[len(before) :]
    cut = rest.index("✗".encode()) + 1
    s.path.write_bytes(before + rest[:cut])
    s.expect(check_result="running", retries=0)
    s.append(rest[cut:])
    s.expect(check_result="failed", retries=1)


@on(Claude, Codex)
def test_lone_surrogate(s):
    """Half an emoji in a prompt or a result costs neither of them."""
    s.prompt("Fix the total \ud83d")
    s.pretend("pytest", f"cut short \ud83d\n{FAILED}", 1)
    s.expect(goal=Has("Fix the total"), check_result="failed")


@on(Claude, Codex)
def test_unicode_line_separators(s):
    """Only a newline byte ends a line."""
    s.prompt("Fix the total\u2028and\u0085the\u2029tax")
    s.pretend("pytest", f"one\u2028two\n{PASSED}")
    s.expect(goal=Has("Fix the total"), check_result="passed")


@on(Claude, Codex)
def test_byte_order_mark_and_crlf(s):
    """A transcript that an editor has saved reads the same."""
    s.live = None
    tell(s)
    saved = s.project.write(s.product.home / "saved", "\ufeff" + s.path.read_text().replace("\n", "\r\n"))
    saved.replace(s.path)
    s.expect(**TOLD)


@on(Claude, Codex)
def test_blank_and_garbage_lines(s):
    """Bad lines are skipped, with a warning, and the work on both sides counts."""
    s.prompt("Fix the total")
    s.edit()
    s.append(b'\n  \nnot json\n{"type":"user","mess\n\x00\x00\xff\xfe\n[1,2]\nnull\n"text"\n{}\n')
    s.check()
    s.reply()
    s.expect(**TOLD)
    assert s.product.get("/v1/sessions")["warnings"]


@on(Claude, Codex)
def test_unknown_records(s):
    """Record types that nobody knows, and known ones of another shape, change nothing."""
    s.prompt("Fix the total")
    s.line({"type": "weather", "payload": {"type": "task_complete"}, "message": {"role": "user", "content": "Rain"}})
    s.line({"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": "Hologram"}}})
    s.line({"type": "assistant", "message": 7})
    s.line({"type": "response_item", "payload": []})
    s.expect(status="working")
    s.edit()
    s.check()
    s.reply()
    s.line({"type": "weather", "sky": "clear"})
    s.expect(**TOLD)
    further = {"claude": {"event_msg", "response_item"}, "codex": {"assistant", "item_completed/Hologram"}}
    assert set(s.log()[1].unknown_kinds) == {"weather", *further[s.agent]}


@on(Claude, Codex)
def test_twenty_megabyte_line(s):
    """A huge record is a record like any other."""
    s.prompt("Fix the total")
    s.edit()
    size = 10_000_000 if isinstance(s, Claude) else 20_000_000  # Claude Code writes the output twice in one line
    s.pretend("pytest", "." * size + f"\n{FAILED}", 1)
    s.reply("It fails.")
    s.expect(status="finished", word="Check failed", retries=1)


@on(Claude, Codex)
def test_bad_file_spoils_no_other_row(s):
    """A binary file, an empty one and a folder, each named like a transcript."""
    tell(s)
    binary, empty, folder = (s.path.with_name(s.path.name.replace(s.id, s.another().id)) for _ in range(3))
    binary.write_bytes(bytes(range(256)) * 100)
    empty.touch()
    folder.mkdir()
    s.expect(**TOLD)


@on(Claude, Codex)
def test_truncated_file(s):
    """What has been cut off no longer counts, and what is added next does."""
    s.live = None
    s.prompt("Fix the total")
    before = s.path.read_bytes()
    s.edit()
    s.check()
    s.expect(current="check")
    s.path.write_bytes(before)
    s.expect(steps="overview", check_result=None)
    s.todos("Fix it")
    s.expect(steps="overview plan")


@on(Claude, Codex)
def test_replaced_file(s):
    """Another file of the same size at the same path is read from its start."""
    s.live = None
    tell(s)
    s.expect(**TOLD)
    s.project.write(s.product.home / "new", s.path.read_text().replace("Fix the total", "Fix the taxes")).replace(
        s.path
    )
    s.expect(**{**TOLD, "goal": "Fix the taxes"})


@on(Claude, Codex)
def test_moved_file(s):
    """A transcript that moves mid-turn to another folder is the same row."""
    s.prompt("Fix the total")
    s.edit()
    s.expect(current="build")
    folder = s.root / ("projects/-elsewhere" if isinstance(s, Claude) else "sessions/2020/01/01")
    folder.mkdir(parents=True)
    s.path = s.path.rename(folder / s.path.name)
    s.check()
    s.reply()
    s.expect(**TOLD)


@on(Claude, Codex)
def test_deleted_file(s):
    """With the transcript gone, so is the row."""
    s.live = None
    tell(s)
    s.expect(**TOLD)
    s.path.unlink()
    assert s.product.sessions() == []


@on(Codex)
def test_compressed_rollout(s):
    """One row, while both forms exist and when only the compressed one is left."""
    s.live, s.age = None, 8 * DAY
    tell(s)
    s.path.with_suffix(".jsonl.zst").write_bytes(zstd(s.path.read_bytes()))
    s.expect(**{**TOLD, "status": "ended"})
    s.path.unlink()
    s.expect(**{**TOLD, "status": "ended"})


@on(Claude, Codex)
def test_symlinked_root(s):
    """The agent's folder is a link to another place."""
    (s.product.home / "disk").mkdir()
    s.root.symlink_to(s.product.home / "disk")
    tell(s)
    s.expect(**TOLD, live=True)


@on(Claude, Codex)
def test_root_named_by_the_environment(s):
    """CLAUDE_CONFIG_DIR and CODEX_HOME move the folder."""
    s.root = s.product.home / "profiles" / "work"
    tell(s)
    s.product.env["CLAUDE_CONFIG_DIR" if isinstance(s, Claude) else "CODEX_HOME"] = str(s.root)
    s.product.restart()
    s.expect(**TOLD, live=True)


@on(Claude)
def test_roots_named_by_the_settings(s):
    """`claude_dirs` adds to the usual folder, and a folder reached twice gives each session once."""
    work = s.another()
    work.root = s.product.home / "profiles" / "work"
    for session in (s, work):
        tell(session)
    (again := s.product.home / "again").symlink_to(work.root)
    s.project.user_settings(f"claude_dirs = {json.dumps([str(work.root), str(again)])}\n")
    for session in (s, work):
        session.expect(**TOLD, live=True)


@on(Claude, Codex, name="café-店 v2.0")
def test_non_ascii_paths(s):
    """The checkout comes from the records, and any file name will do."""
    s.prompt("Répare le total 🛒")
    s.edit("données/価格 表.py")
    s.expect(checkout=str(s.project.path), goal="Répare le total 🛒", current="build", landed=False)
    s.commit("Répare le total")
    s.expect(landed=True)


@on(Claude, Codex)
def test_restart_changes_no_answer(s):
    """A daemon that followed every step agrees with a client that reads it all anew."""
    s.branch("fix/12-total")
    s.invoke("ship", "fix the total")
    for step in (s.edit, s.commit, s.push, s.edit, lambda: s.check(ok=False), s.reply):
        step()
        followed = s.expect()
    s.product.restart()
    anew = s.expect(word="Check failed", landed=False, land="done")
    assert anew == followed


@on(Claude, Codex)
def test_asking_changes_nothing(s):
    """Nothing under the home changes, `.git` included, and nothing from the repository is run."""
    s.branch("total")
    s.invoke("ship", "fix the total")
    s.edit()
    s.commit()
    s.reply()
    s.project.advance()
    s.project.run("git merge --squash total && git commit -m 'Cart fixes'")
    telltale = s.project.write(".git/hooks/post-index-change", '#!/bin/sh\ntouch "$HOME/was-run"\n')
    s.project.run(f"git config core.fsmonitor {telltale}")
    for checkout in (s.cwd, s.project.path):
        (checkout / "tax.py").touch()  # a plain `git status` would now rewrite the index
    before = snapshot(s.product.home)
    s.expect(landed=True)
    assert s.product.ctl("show", s.id, "--why").returncode == 0
    after = snapshot(s.product.home)
    assert after == before
