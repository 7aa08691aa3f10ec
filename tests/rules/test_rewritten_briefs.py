"""A brief or plan doc that changes after its session stopped."""

import pytest

from slated.workspace.rewrites import is_same_work
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.gemini import Gemini
from tests.support.opencode import OpenCode
from tests.support.product import Has
from tests.support.project import DAY, on

PATH = "docs/briefs/next.md"
ROUND = "# Round the total\n\n- [ ] Round once\n"
EXPORT = "# Export the orders\n\n- [x] Write the file\n"


def ended_on(s, prompt=f"Do {PATH}", reads=None):
    s.live, s.age = False, 5 * DAY
    s.prompt(prompt)
    if reads:
        s.read(reads)
    s.reply()


def expect_not_judged(s, name=PATH):
    audit = s.view("audit")
    assert (audit["request_judged"], audit["done"][0]["text"]) == (False, Has(f"not judged: {name} was rewritten"))


@on(Claude, Codex)
def test_the_transcript_shows_a_rewrite(s):
    s.project.write(PATH, ROUND)
    ended_on(s, reads=PATH)
    s.expect(goal="Round the total")
    s.project.write(PATH, EXPORT)
    s.expect(goal_source="prompt", done_when=[])
    expect_not_judged(s)
    s.project.write(PATH, ROUND.replace("[ ]", "[x]"))
    s.expect(goal="Round the total", done_when=[("Round once", True)])


@pytest.mark.parametrize("then", ["true", "git commit -qam Next", "git commit -qam Next && rm -r .git/logs"])
def test_git_shows_a_rewrite(s, then):
    s.project.add({PATH: ROUND})
    ended_on(s)
    s.project.write(PATH, ROUND.replace("[ ]", "[x]"))
    s.expect(goal="Round the total", done_when=[("Round once", True)])
    s.project.write(PATH, EXPORT)
    s.project.run(then)
    s.expect(goal_source="prompt", landed=False)
    expect_not_judged(s)


@on(Claude, Codex)
def test_what_the_session_read_outweighs_what_git_had(s):
    s.project.add({PATH: ROUND})
    s.project.write(PATH, EXPORT)
    ended_on(s, reads=PATH)
    s.expect(goal="Export the orders")


def test_a_live_session_follows_its_brief(s):
    s.project.add({PATH: ROUND})
    s.age = DAY / 2
    s.prompt(f"Do {PATH}")
    s.read(PATH)
    s.reply()
    s.project.write(PATH, EXPORT)
    s.expect(goal="Export the orders")


@on(Claude, Codex)
def test_a_plan_doc_that_the_session_wrote(s):
    s.live, s.age = False, 5 * DAY
    s.prompt("Plan it")
    s.edit(".slate/plans/main.md", ROUND)
    s.reply()
    s.expect(goal="Round the total")
    s.project.write(".slate/plans/main.md", EXPORT)
    s.expect(goal="Plan it")
    expect_not_judged(s, ".slate/plans/main.md")


def test_a_brief_of_a_later_prompt(s):
    s.project.write(PATH, ROUND)
    ended_on(s, "Hello")
    ended_on(s, reads=PATH)
    s.project.write(PATH, EXPORT)
    expect_not_judged(s)


@pytest.mark.parametrize(
    ("earlier", "later", "same"),
    [
        ("# Round teh total\n\n- [ ] Round once\n", ROUND, True),
        (ROUND, ROUND + "".join(f"- [ ] Handle {name} as well\n" for name in ("yen", "refunds", "coupons")), True),
        (ROUND, "# Round the total\n\n- [x] Round once\n\nIt shipped in March, after a long review.\n", True),
        ("# Brief\n\n- [ ] Round the total once\n", "# Brief\n\n- [ ] Export the orders\n", False),
        (f"{ROUND}- [ ] Tests pass\n", f"{EXPORT}- [ ] Tests pass\n", False),
        ("# 修复购物车总价\n\n- [ ] 只四舍五入一次\n", "# 导出全部订单\n\n- [ ] 写入表格文件\n", False),
        ("14 docs/briefs/next.md", ROUND, None),
    ],
)
def test_what_is_the_same_work(earlier, later, same):
    assert is_same_work(earlier, later) is same


@on(Gemini, OpenCode)
def test_the_other_agents_reads_show_a_rewrite(s):
    s.live, s.age = False, 5 * DAY
    file = s.project.write(PATH, ROUND)
    s.prompt(f"Do {PATH}")
    if isinstance(s, Gemini):
        s.call("read_file", file_path=PATH)
        s.result(ROUND)
    else:
        s.call("read", filePath=str(file))
        numbered = "1: # Round the total\n2: \n3: - [ ] Round once"
        s.result(output=f"<path>{file}</path>\n<type>file</type>\n<content>\n{numbered}\n\n</content>")
    s.reply()
    s.expect(goal="Round the total")
    s.project.write(PATH, EXPORT)
    expect_not_judged(s)
