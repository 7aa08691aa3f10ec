"""However a plan's boxes are typed, none that is open goes missing."""

import pytest

from slated.facts import Item
from slated.workspace.outline import outline
from tests.support.product import Has

PLAN = "# Totals\n\n## Goal\n\nFix it.\n\n## Done when\n\n- [x] Cause\n- [ ] Tests\n\n## Later\n\n- [ ] Rewrite\n"


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *(
            ("[ ]", box)
            for box in ("[/]", "[~]", "[-]", "[?]", "[]", "[  ]", "[\u3000]", r"\[ \]", "☐", "［ ］", "**[ ]**")
        ),
        *(("[x]", box) for box in ("[ x]", "[X]", "[✔\ufe0f]", r"\[x]", "☑")),
        *(("\n- [", start) for start in ("\n\t- [", "\n    - [", "\n[", "\n1. [", "\n> - [")),
        *(("\n- [", start) for start in ("\n### [", "\na. [", "\n1.1 [", "\no\t[")),
        ("] ", "]"),
        ("when\n\n- [x] Cause\n-", "when\n\nAll of:\n\t- [x] Cause\n\t-"),
        ("## Done when", "## ✅ Done when"),
        ("## Done when", "## ☑️ Done when"),
        ("## Done when", "## **Done when** 🎉"),
        ("## ", "## 2. "),
        ("when\n\n- [x] Cause\n-", "when\n\n    Phase 1\n    - [x] Cause\n    -"),
        ("when\n\n", 'when\n\n<img src="a.png">\n'),
        ("- [x] Cause\n- [ ] Tests", "<details><summary>More</summary>\n- [x] Cause\n- [ ] Tests\n</details>"),
        (PLAN, f"---\n\n{PLAN}\n---\n\nNotes\n"),
    ],
)
def test_reads_as_the_clean_plan(clean, typed):
    found = outline(PLAN.replace(clean, typed))
    assert (found.goal, found.done_when) == ("Fix it.", [Item("Cause", True), Item("Tests", False)])


@pytest.mark.parametrize(
    "text",
    [
        *(
            "- [1] A source",
            "- [x](a.md) A link",
            "- [*][a] A link",
            "- []byte is a type",
            "[^]: A note",
            "- [a] First",
        ),
        *("```\n- [ ] Sample\n```", "<!--\n- [ ] Hidden\n-->", "    code\n    [ ] more", "Tick [ ] when done"),
        *("`[ ]` means open", "    [+] Building 2.1s", "It returns\n[] when empty.", "[!] Careful", "[*] A footnote"),
    ],
)
def test_what_is_no_box(text):
    assert outline(f"# Totals\n\n{text}\n").items == []


@pytest.mark.parametrize("end", ["", "\n", "\n\n"])
def test_fence_that_is_never_closed_hides_no_box(end):
    assert outline(f"# Totals\n\n```sh\nmake\n\n- [ ] Tests{end}").items == [Item("Tests", False)]


def test_audit_says_no_for_a_long_an_untitled_or_an_unread_plan(s):
    s.branch("fix")
    s.prompt("Go on")
    s.edit()
    s.check()
    s.commit()
    s.reply()
    for text, is_open in (
        (PLAN + "x" * (65 << 10), "Tests"),
        (PLAN.replace("[ ]", "[x]") + "x" * (65 << 10), None),
        ("- [ ] Tests\n", "Tests"),
        (PLAN + "x" * (512 << 10), "512 KiB"),
    ):
        s.project.write(".git/slate/plans/fix.md", text)
        audit, verdict = s.product.get(f"/v1/sessions/{s.id}/audit"), "no" if is_open else "yes"
        assert [point["text"] for point in audit["open"]] == ([Has(is_open)] if is_open else [])
        assert (audit["verdict"], s.product.get(f"/v1/sessions/{s.id}")["review"]["verdict"]) == (verdict, verdict)
