"""A claim that the tests pass, after edits that cannot have broken them."""

import pytest

from tests.rules.test_audit import audit, work
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on
from tests.support.review import review

CLAIM = "All tests pass."


def patch(s, name, diff):
    lines = diff.split("\n")
    file = s.project.write(s.cwd / name, "".join(f"{line[1:]}\n" for line in lines if line[0] != "-"))
    s.call("Edit", True, file_path=str(file), old_string="old", new_string="new")
    hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1, "lines": lines}
    s.result("Done", {"filePath": str(file), "structuredPatch": [hunk]})


@pytest.mark.parametrize(
    ("name", "diff", "only_tidies"),
    [
        ("a.go", "-defer f.Close()\n+defer f.Close() //nolint:errcheck", True),
        ("a.ts", "-pay(total, 'a b')\n+pay(\n+  total,\n+  'a b',\n+)", True),
        ("a.ts", "+/** Rounds down.\n+ * It's exact. */\n round(total)", True),
        (".golangci.yml", "+  - errcheck", True),
        ("pyproject.toml", ' name = "shop"\n-version = "1.0.0"\n+version = "1.0.1"', True),
        ("Cargo.toml", ' [dependencies.rand]\n-version = "0.7"\n+version = "0.9"', False),
        ("package.json", '-  "react": "18.0.0",\n+  "react": "19.0.0",', False),
        ("a.ts", "-pay('a b')\n+pay('ab')", False),
        ("a.ts", "-get('http://old')\n+get('http://new')", False),
        ("a.ts", "+// pay(total)\n-pay(total)", False),
        ("a.ts", "+/*\n pay(total)", False),
        ("a.go", "+//go:build slow\n package a", False),
        ("a.py", "-half = total // 2\n+half = total // 3", False),
        ("a.py", "-one = (total)\n+one = (total,)", False),
        ("a.py", "-    pay()\n+pay()", False),
        ("a.py", "-pay()\n ship()\n+pay()  # last", False),
        ("a.py", "-    return total\n+# At last.\n+return total", False),
        ("a.py", ' PROMPT = """\n+# Rules', False),
        ("a.ts", "-/** Old\n+/** New\n-return 1\n+return 2", False),
        ("a.ts", "+// @jest-environment jsdom\n pay()", False),
        ("a.sql", "+-- why\n select 1", False),
    ],
)
def test_claim_after_an_edit_that_only_tidies_is_no_alarm(s, name, diff, only_tidies):
    work(s)
    patch(s, name, diff)
    s.reply(CLAIM)
    review(s, flags=[] if only_tidies else ["unproven_claim"])
    assert (Has("comments, layout") in audit(s)["missed_value"]) is only_tidies


@on(Claude, Codex)
def test_one_real_edit_among_the_tidying_is_enough(s):
    work(s)
    for text, flags in (("# Why.\n", []), ("rate = 2\n", ["unproven_claim"]), ("# And why.\n", ["unproven_claim"])):
        s.prompt("Go on")
        s.edit(text=text)
        s.reply(CLAIM)
        review(s, flags=flags)


@pytest.mark.parametrize(("is_tracked", "flags"), [(False, []), (True, ["unproven_claim"])])
def test_scratch_file_goes_with_its_folder(s, is_tracked, flags):
    s.project.add({"probe/old.py" if is_tracked else "old.py": "old = 1\n"})
    work(s)
    s.edit("probe/main.py")
    s.run("rm -rf probe")
    s.reply(CLAIM)
    review(s, flags=flags)
