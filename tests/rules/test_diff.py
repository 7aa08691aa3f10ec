"""What a session changed, and only that."""

import os
import pty
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on
from tests.support.rewriting import rewrite, substitute


def patch(s, **parameters):
    return s.product.answer(f"/v1/sessions/{s.id}/diff", format="text", raw="1", **parameters).body


def changed(s, **parameters):
    lines = patch(s, **parameters).decode().splitlines()
    return [line for line in lines if line.startswith(("+", "-")) and not line.startswith(("+++", "---"))]


def apply(s):
    (s.product.home / "own.patch").write_bytes(patch(s))
    s.project.run(f"git apply {s.product.home}/own.patch")


@on(Claude, Codex)
def test_it_stays_its_own_through_amend_merge_and_squash(s):
    s.branch("total")
    s.project.run("echo EARLIER = 1 >> cart.py && git commit -qam Earlier", s.cwd)
    s.prompt("Fix the total")
    s.edit("cart.py", "ONE = 1\n")
    s.commit()
    s.edit("cart.py", "TWO = 2\n")
    s.run("git commit -a --amend -m Better")
    s.project.run("sed -i '1i import os' cart.py && git commit -qam Import")
    s.run("git merge --no-edit main")
    s.edit("cart.py", "THREE = 3\n")
    own = ["+ONE = 1", "+TWO = 2", "+THREE = 3"]
    assert changed(s) == own
    assert s.product.get(f"/v1/sessions/{s.id}")["review"]["changes"] == {"files": 1, "added": 3, "removed": 0}
    s.project.run("git commit -qam 'By the person'", s.cwd)
    assert changed(s) == own
    s.project.run("git merge -q --squash total && git commit -qm Squashed")
    s.project.run(f"git worktree remove {s.cwd} && git branch -qD total")
    s.project.run("echo LATER = 1 >> cart.py && git commit -qam Later")
    assert (changed(s), s.view("diff")["source"]) == (own, "commits")


@on(Claude)
def test_a_rebased_commit_counts_once_and_a_dropped_one_not_at_all(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit("cart.py", "ONE = 1\n")
    s.commit()
    s.project.run("sed -i '1i import os' cart.py && git commit -qam Import")
    s.run("git rebase main")
    assert changed(s) == ["+ONE = 1"]
    assert s.view("diff", sides="cart.py")["files"][0]["before"] == (s.project.path / "cart.py").read_text()
    s.run("git reset --hard main")
    assert changed(s) == []


@on(Claude, Codex)
def test_two_sessions_in_one_dirty_file_and_the_last_turn(s):
    s.project.run("echo DIRTY = 0 >> cart.py")
    other = s.another()
    s.prompt("Fix the total")
    s.edit("cart.py", "MINE = 1\n")
    s.edit("fees.py", "FEE = 1\n")
    other.prompt("Raise the rate")
    other.edit("cart.py", "THEIRS = 2\n")
    assert (changed(s), changed(other)) == (["+MINE = 1", "+FEE = 1"], ["+THEIRS = 2"])
    assert "left out: cart.py" in s.view("diff")["notes"][0]
    s.reply()
    s.prompt("And more")
    assert changed(s, turn="1") == []
    s.edit("cart.py", "MORE = 3\n")
    s.edit("fees.py", "TIP = 2\n")
    assert changed(s, turn="1") == ["+MORE = 3", "+TIP = 2"]
    s.commit()
    assert changed(s, turn="1") == ["+MORE = 3", "+TIP = 2"]


@on(Claude)
def test_odd_files_apply_byte_for_byte(s):
    s.branch("odd")
    s.prompt("Add them")
    files = {"a b.txt": b"no end", 'q"\té.txt': b"one\r\ntwo\r\n", "latin": b"caf\xe9\x1b[2J\n", "empty": b""}
    for name, data in {**files, "image": b"\0\1", "huge": b"x\n" * 600_000}.items():
        (s.cwd / name).write_bytes(data)
    s.run("chmod +x cart.py && ln -s /nowhere link && git rm -q tax.py && git add -A && git commit -m Odd")
    apply(s)
    home = s.project.path
    assert {name: (home / name).read_bytes() for name in files} == files
    assert os.access(home / "cart.py", os.X_OK)
    assert (os.readlink(home / "link"), (home / "tax.py").exists()) == ("/nowhere", False)
    omitted = {file["path"]: file["omitted"] for file in s.view("diff")["files"] if file["omitted"]}
    assert omitted == {"huge": "huge", "image": "binary"}
    assert "+caf\ufffd␛[2J" in s.lines("diff")


@on(Claude)
def test_a_link_is_not_followed_and_secrets_are_masked_for_display(s):
    s.prompt("Add the settings")
    s.edit("conf/app.py", "password = 'hunter2hunter2'\n")
    s.edit("plain.py", "X = 1\n")
    assert "hunter2" not in str(s.view("diff"))
    assert b"hunter2" in patch(s)
    outside = s.project.write(s.product.home / "outside/app.py", "PRIVATE = 1\n")
    s.project.run(f"rm -r conf plain.py && ln -s {outside.parent} conf && ln -s {outside} plain.py")
    assert b"PRIVATE" not in patch(s)


@on(Claude, Codex)
def test_with_no_repository_it_comes_from_the_transcript(s):
    s.prompt("Add a fee")
    s.edit("fees.py", "FEE = 2\n")
    s.edit("cart.py", "ONE = 1\n")
    shutil.rmtree(s.project.path)
    assert (changed(s), s.view("diff")["source"]) == (["+ONE = 1", "+FEE = 2"], "transcript")


@on(Claude)
def test_a_terminal_gets_the_persons_pager_and_never_the_repositorys(s):
    s.prompt("Fix the total")
    s.edit("cart.py", "ONE = 1\n")
    home = s.product.home
    s.project.run(f"git config core.pager 'touch {home}/planted'")
    s.project.write(home / "own-config", f"[core]\npager = cat > {home}/paged\n")
    environment = s.product.env | {"GIT_CONFIG_GLOBAL": f"{home}/own-config", "TERM": "xterm"}
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "slatectl", "diff", s.id]
    subprocess.run(command, cwd=s.cwd, env=environment, stdout=theirs, check=True)
    os.close(ours)
    os.close(theirs)
    assert "\x1b[32m+ONE = 1" in (home / "paged").read_text()
    assert not (home / "planted").exists()


@on(Claude)
def test_a_later_commit_that_shares_a_line_is_not_its_work(s):
    s.prompt("Fix the total")
    s.edit("cart.py", "".join(f"MINE_{number} = 1\n" for number in range(8)))
    s.project.run("sed -i 's/_\\([3-7]\\) = 1/_\\1 = 1.0/' cart.py")
    s.commit()
    own = changed(s)
    s.project.run("(echo 'MINE_7 = 1'; seq 100) >> cart.py && git commit -qam Later")
    assert (changed(s), len(own)) == (own, 8)


def test_a_file_of_a_new_folder_leaves_it_once_it_is_ignored(s):
    s.project.run("mkdir ../template && echo A > ../template/app.py && echo B > ../template/made.out")
    s.prompt("Make the app")
    s.run("cp -r ../template app")
    with mock.patch("slated.base.files._TICK_NS", 0):  # or a file that is so new would be looked at anew anyway
        assert changed(s) == ["+A", "+B"]
        s.project.run("echo '*.out' >> .gitignore")
        assert changed(s) == ["+A"]


FUNCTIONS = "".join(f"def f{number}(x):\n    return x + {number}\n\n\n" for number in range(8))


def size(s):
    return tuple(s.product.get(f"/v1/sessions/{s.id}")["review"]["changes"].values())


def kinds(s):
    return {file["path"]: file["change"] for file in s.view("diff")["files"]}


@on(Claude, Codex)
def test_two_sessions_indent_and_add_the_same_line_in_one_file(s):
    s.project.add({"lib.py": FUNCTIONS})
    other = s.another()
    for one, guarded, indented in ((s, 6, 4), (other, 0, 2)):
        one.prompt("Guard it")
        substitute(one, "lib.py", f"def f{guarded}(x):\n", f"def f{guarded}(x):\n    assert x\n")
        substitute(one, "lib.py", f"    return x + {indented}", f"\treturn x + {indented}")
    assert changed(s) == ["-    return x + 4", "+\treturn x + 4", "+    assert x"]
    assert changed(other) == ["+    assert x", "-    return x + 2", "+\treturn x + 2"]
    assert b" def f6(x):\n+    assert x" in patch(s)
    assert b" def f0(x):\n+    assert x" in patch(other)


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("command", "generates"),
    [
        ("scaffold migration", True),
        ("uv run alembic revision -m lib", True),
        ("npx create-vite web", True),
        ("python tools/gen_lib.py", True),
        ("cp -r ../template .", True),
        ("cp cart.py /tmp/", False),
        ("dotnet build 2>&1 | tail", False),
        ("mise run fmt > /dev/null", False),
    ],
)
def test_a_file_that_it_generated_and_then_edited_is_shown_whole(s, command, generates):
    s.prompt("Add the migration")
    s.pretend(command)
    s.project.write("lib.py", FUNCTIONS)
    substitute(s, "lib.py", "x + 3", "x + 30")
    assert size(s) == ((1, FUNCTIONS.count("\n"), 0) if generates else (1, 1, 1))


def test_its_edit_to_a_file_that_git_lacks_is_not_the_whole_file(s):
    s.project.write("lib.py", FUNCTIONS)
    s.project.write("notes.txt", "First\n")
    s.prompt("Change it")
    substitute(s, "lib.py", "x + 3", "x + 30")
    s.run("echo Second >> notes.txt && echo Own >> own.txt")
    own = ["-    return x + 3", "+    return x + 30", "+Second", "+Own"]
    assert (changed(s), size(s)) == (own, (3, 3, 1))
    s.project.run("sed -i s/f3/third/ lib.py && git add -A && git commit -qm 'By the person'")
    assert changed(s) == own
    assert "edit by edit, and may not apply: lib.py" in s.view("diff")["notes"][0]


@pytest.mark.parametrize("command", ["git mv pkg/lib.py dest", "mv pkg/li* dest/", "cd pkg && mv li* ../dest"])
def test_a_move_into_a_folder(s, command):
    s.project.add({"pkg/lib.py": FUNCTIONS, "pkg/other.py": "A = 1\n", "dest/kept.py": "B = 1\n"})
    s.project.write("dest/persons.py", "C = 1\n")
    s.prompt("Move it")
    s.run(command)
    s.run("cp tax.py dest && cp cart.py dest")
    own = {"dest/cart.py": "added", "dest/lib.py": "added", "dest/tax.py": "added", "pkg/lib.py": "deleted"}
    assert kinds(s) == own
    s.project.run("git add -A && git commit -qm 'By the person'")
    assert kinds(s) == own


def test_a_copy_into_a_folder_is_uncommitted_work(s):
    s.project.add({"dest/kept.py": "B = 1\n"})
    s.prompt("Copy it")
    s.run("cp tax.py dest")
    assert s.product.get(f"/v1/sessions/{s.id}")["review"]["delivery"] == "uncommitted"


def test_line_ends_are_those_that_git_would_store(s):
    names = ("win/a.cs", "win/deep/b.cs", "win/raw.cs", "c.bat", "plain.txt")
    s.project.add({"win/.gitattributes": "[\n*.cs text eol=crlf\nraw.cs -text\n"} | dict.fromkeys(names, "a\nb\n"))
    s.project.write(".git/info/attributes", "*.bat eol=crlf\n")
    s.prompt("Change them")
    s.run(f"sed -i 's/b/c/;s/$/\\r/' {' '.join(names)}")
    stat = [f"{file['added']}\t{file['removed']}\t{file['path']}" for file in s.view("diff")["files"]]
    assert stat == s.project.run("git diff --numstat 2>/dev/null").splitlines()


@on(Claude, Codex)
def test_a_turn_that_takes_back_an_earlier_one(s):
    s.prompt("Change them")
    s.edit("new/fees.py", "FEE = 1\n")
    rewrite(s, "tax.py", "RATE = 21\n")
    substitute(s, "cart.py", " + 1", "")
    for step, expected in (
        (lambda: rewrite(s, "tax.py", "RATE = 20\n"), ["-RATE = 21", "+RATE = 20"]),
        (lambda: s.run("rm -r new"), ["-FEE = 1"]),
        (lambda: s.run("git checkout -- ."), ["-    return sum(prices)", "+    return sum(prices) + 1"]),
        (lambda: s.run("git checkout -- . && rm -rf new"), []),
    ):
        s.reply()
        s.prompt("Take some back")
        step()
        assert changed(s, turn="1") == expected


def test_an_empty_diff_says_where_the_edits_went(s):
    s.prompt("Fix the total")
    assert s.view("diff")["notes"] == []
    s.edit()
    s.project.run("git checkout -q .", s.cwd)
    found = s.view("diff")
    assert (found["files"], found["notes"]) == ([], [Has("its edits were taken back")])


def test_a_file_whose_edit_the_person_has_rewritten_is_named(s):
    s.prompt("Fix the total")
    s.edit()
    s.edit("tax.py", "ROUNDING = 1\n")
    s.project.run("sed -i 's/ROUNDING = 1/ROUNDING = 2/' tax.py", s.cwd)
    found = s.view("diff")
    assert [file["path"] for file in found["files"]] == ["cart.py"]
    assert found["notes"] == ["its edits have left its checkout: tax.py"]


def test_an_empty_diff_of_landed_work_does_not_say_that_it_was_taken_back(s):
    s.prompt("Fix the total")
    s.edit(text="".join(f"line_{number} = 1\n" for number in range(3)))
    s.project.run("git mv cart.py basket.py && git commit -qam Move && git push -q", s.cwd)
    s.expect(landed=True)
    found = s.view("diff")
    assert (found["files"], found["notes"]) == ([], [Has("its work has landed")])


def test_squash_that_brings_a_file_anew_does_not_make_all_of_it_the_sessions(s):
    s.project.run("git switch -qc sharing && seq -f 'share_%g = 1' 20 > share.py && git add -A", age=600)
    s.project.run("git commit -qm 'Add sharing'", age=600)
    s.prompt("Mend the sharing")
    s.edit("share.py", "first_fix = 1\n")
    s.commit()
    s.edit("share.py", "second_fix = 1\n")
    s.project.run("git commit -qam More && git switch -q main && git merge -q --squash sharing && git commit -qm All")
    s.project.run("git branch -qD sharing && git push -q")
    assert [(one["path"], one["added"], one["removed"]) for one in s.view("diff")["files"]] == [("share.py", 2, 0)]


def test_resolving_a_conflict_in_a_rebase_does_not_make_the_commit_its_own(s):
    s.project.add({"rate.py": "RATE = 1\n"})
    s.project.run("echo RATE = 2 > rate.py && git commit -qam Two && git push -q && git switch -qc tax HEAD~")
    s.project.run("echo RATE = 3 > rate.py && seq 50 > big.txt && git add . && git commit -qm Three", age=60)
    s.prompt("Rebase this on main")
    s.run("git rebase main", ok=False)
    file = s.cwd / "rate.py"
    s.replace(file, file.read_text(), "RATE = 5\n")
    s.run("git add . && GIT_EDITOR=true git rebase --continue")
    assert changed(s) == ["-RATE = 2", "+RATE = 5"]


def test_edits_that_you_pushed_stay_once_you_delete_the_local_branch(s):
    s.prompt("Add the tax")
    s.run("git switch -c tax")
    s.edit("tax.py", "RATE = 2\n")
    s.reply()
    s.project.run("git add . && git commit -qm Tax && git push -qu origin tax && git switch -q main")
    s.project.run("git branch -d tax")
    assert changed(s) == ["+RATE = 2"]
    assert s.expect(landed=False)["review"]["delivery"] == "pushed"


def test_renamed_branch_counts_for_more_than_its_old_name_on_the_remote(s):
    s.prompt("Add the tax")
    s.run("git switch -c tax")
    s.edit("tax.py", "RATE = 2\n")
    s.run("git add . && git commit -m Tax && git push -u origin tax")
    s.reply()
    s.kill()
    s.project.run("git branch -m vat && git commit -q --amend -m VAT")
    assert s.expect(landed=False)["review"]["delivery"] == "committed"


def test_its_own_commit_stays_whole_when_a_rebase_rewords_it(s):
    s.branch("tax")
    s.prompt("Add the tax")
    s.run("seq 2 > made.txt && git add . && git commit -m Tax")
    s.run("git rebase --exec 'git commit --amend -m VAT' HEAD~")
    assert changed(s) == ["+1", "+2"]
