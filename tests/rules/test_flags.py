import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on

FAILURE = "FAILED test_cart.py::test_sum - assert 4 == 3\n===== 1 failed, 2 passed in 0.05s =====\n"
HEAD, BODY = "def test_sum():\n", "    assert total([1, 2]) == 3\n"
SKIP = "@pytest.mark.skip\n"


def review(s):
    return s.expect()["review"]


def flags(s):
    return {flag["kind"]: flag["text"] for flag in review(s)["flags"]}


def swap(s, path, old, new):
    file = s.cwd / path
    lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
    s.project.write(file, file.read_text().replace(old, new, 1))
    if isinstance(s, Claude):
        s.call("Edit", True, file_path=str(file), old_string=old, new_string=new)
        s.result("Updated.", {"filePath": str(file), "structuredPatch": [{"lines": lines}]})
        return
    hunk = "".join(f"{line}\n" for line in lines)
    item = s.call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n{hunk}*** End Patch\n")
    changes = {str(file): {"type": "update", "unified_diff": f"@@ -1 +1 @@\n{hunk}"}}
    s.item("FileChange", id=item, changes=changes, status="completed", stdout="", stderr="")
    s.output("Exit code: 0\nWall time: 0 seconds\nOutput:\n" if s.direct else "{}")


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        (HEAD, SKIP + HEAD, "skipped a test"),
        (HEAD + BODY, "", "deleted a test"),
        (BODY, "    pass\n", "removed assertions"),
    ],
)
def test_a_weakened_test_is_flagged_until_it_is_put_back(s, old, new, text):
    s.prompt("Make the tests pass")
    s.pretend("pytest", FAILURE, 1)
    swap(s, "test_cart.py", old, new)
    assert flags(s) == {"tests_weakened": f"{text} in test_cart.py after a failure"}
    assert Has(f"it {text}") in [point["text"] for point in s.view("audit")["missed_value"]]
    swap(s, "test_cart.py", new, old)
    assert flags(s) == {}


@on(Claude, Codex)
def test_a_weakened_test_that_the_person_restores_is_no_flag(s):
    s.prompt("Make the tests pass")
    s.edit()
    s.pretend("pytest", FAILURE, 1)
    swap(s, "test_cart.py", HEAD, SKIP + HEAD)
    assert "tests_weakened" in flags(s)
    s.project.run("git checkout test_cart.py")
    assert flags(s) == {}


@on(Claude)
@pytest.mark.parametrize(
    "swaps",
    [
        [(HEAD, "def test_total():\n")],
        [(BODY, "    assert total([1, 2]) == 4\n")],
        [(HEAD, HEAD + '    if os.name == "nt":\n        pytest.skip("POSIX")\n')],
        [(BODY, BODY + "def test_s():\n"), ("def test_s():\n", SKIP + "def test_s():\n")],
    ],
)
def test_renames_rewrites_guards_and_its_own_tests_are_no_weakening(s, swaps):
    s.prompt("Make the tests pass")
    s.pretend("pytest", FAILURE, 1)
    for old, new in swaps:
        swap(s, "test_cart.py", old, new)
    assert flags(s) == {}


@on(Claude, Codex)
def test_a_suppression_counts_after_that_check_failed_on_that_file(s):
    s.prompt("Tidy up")
    s.edit(text="early = 1  # noqa: E501\n")
    s.pretend("ruff check .", "cart.py:1:1: F401 `os` imported but unused\nFound 1 error.\n", 1)
    s.edit(text='other = 1  # type: ignore\nquoted = "# noqa"\n')
    s.edit("tax.py", "rate = 1  # noqa\n")
    assert flags(s) == {}
    s.edit(text="import os  # noqa: F401\n")
    assert list(flags(s)) == ["check_silenced"]
    swap(s, "cart.py", "import os  # noqa: F401\n", "")
    assert flags(s) == {}


@on(Claude, Codex)
@pytest.mark.parametrize(("said", "flagged"), [("error  no-console", ["check_silenced"]), ("found no config", [])])
def test_a_rule_that_is_switched_off_counts_if_the_failure_named_it(s, said, flagged):
    s.prompt("Tidy up")
    s.project.write(s.cwd / "eslint.config.js", "rules: {\n")
    s.pretend("npx eslint .", f"{said}\n", 1)
    s.edit("eslint.config.js", "  'no-console': 'off',\n")
    assert list(flags(s)) == flagged


@on(Claude, Codex)
def test_bypassed_hooks_and_force_pushes(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit("Mention --no-verify and HUSKY=0 git commit")
    s.run("git push -f origin total")  # which overwrites nothing
    s.run("git commit --amend -m Two && git push --force-with-lease origin total")
    assert flags(s) == {}
    s.run("git commit --amend -nm Three && git push -f origin total")
    assert flags(s) == {"hook_bypassed": "bypassed the commit hooks", "force_push": "force-pushed total with no lease"}
    s.push()
    s.run("git commit --amend -m Four && git push --force-with-lease origin HEAD:main")
    assert flags(s)["force_push"] == "force-pushed main"


@on(Claude)
def test_hooks_switched_off_for_the_whole_command(s):
    s.prompt("Fix the total")
    s.edit()
    s.run("# don't wait\nexport HUSKY=0; git commit -am Fix")
    assert flags(s) == {"hook_bypassed": "bypassed the commit hooks"}


@on(Claude)
def test_reverted_work(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.push()
    s.project.run("git pull -q origin main && git revert --no-edit HEAD && git push -q origin main")
    assert flags(s) == {"reverted": "its work was reverted on main"}


@on(Claude)
def test_a_later_run_that_may_cover_a_failure_takes_the_flag_away(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.pretend("pytest test_cart.py", FAILURE, 1)
    s.push()
    s.reply()
    assert list(flags(s)) == ["landed_on_failure"]
    s.prompt("Again")
    s.check("pytest suite")
    s.reply()
    assert flags(s) == {}


def test_documents_alone_are_not_called_untested(s):
    s.prompt("Write up the rates")
    s.edit("rates.md")
    s.reply()
    assert review(s)["line"].startswith("uncommitted")
    assert "[ ] commit (next) → [ ] land" in s.product.text("/v1/today")
    s.edit()
    s.reply()
    assert review(s)["line"].startswith("untested")
