"""Where the goal comes from."""

import pytest

from tests.support.claude import PLAN, Claude
from tests.support.codex import Codex
from tests.support.opencode import OpenCode
from tests.support.pi import Pi
from tests.support.product import Has, OneOf
from tests.support.project import DONE_WHEN, Not, Session, on

PLAN_DOC = "# Cart plan\n\nSome background.\n\n## Goal\n\nTotals are exact.\n\nA second paragraph.\n"


def opened_with(s: Session, prompt: str, **expected: object) -> None:
    """Expect something of a new session, in the same folder, that opens with this prompt."""
    session = s.another()
    session.cwd = s.cwd
    session.prompt(prompt)
    print(prompt)
    session.expect(**expected)


@on(Claude, Codex)
def test_first_prompt_as_asked(s):
    """The first thing typed, not what the client injects before it nor what a later prompt names."""
    s.project.brief()
    s.prompt("Make the cart add up")
    s.reply()
    s.prompt("Now see #12 and docs/briefs/total.md")
    s.expect(goal="Make the cart add up", goal_source="prompt", issue=None, done_when=[])


@on(Claude, Codex)
def test_what_a_host_program_puts_before_the_prompt_is_not_the_goal(s):
    host = "<system_instruction>\nYou work in a workspace. See #4.\n</system_instruction>\n\n"
    rename = "<system-instruction>\nRename the branch first.\n</system-instruction>\n"
    opened_with(s, f"{host}{rename}\nMake the cart add up", goal="Make the cart add up", issue=None)
    comments = "<system-instruction>\nThe user has left 2 comments on the diff.\n</system-instruction>"
    opened_with(s, f"{host}{comments}\n", goal="The user has left 2 comments on the diff.")
    opened_with(s, f"Why is {rename} sent?", goal=Has("Why is <system-instruction>"))


@on(Claude, Codex)
@pytest.mark.parametrize(("typed", "goal"), [("Add coupons", "Add coupons"), ("", "Write the plan.")])
def test_template_of_a_command_is_not_the_goal(s, typed, goal):
    rule = "You **MUST** consider the user input before proceeding (if not empty)."
    opened_with(s, f"\n## User Input\n\n```text\n{typed}\n```\n\n{rule}\n\n## Outline\n\nWrite the plan.", goal=goal)


@on(Codex)
def test_automation_is_told_by_its_instructions(s):
    s.prompt(
        "<heartbeat>\n<automation_id>a</automation_id>\n<instructions>\nWatch the build\n</instructions></heartbeat>"
    )
    s.expect(goal="Watch the build")


@on(Codex)
def test_thread_that_another_opened_has_its_task_as_the_goal(s):
    origin = "<source_thread_id>019f0445</source_thread_id>"
    s.prompt(f"<codex_delegation>\n  {origin}\n  <input>Make the cart add up</input>\n</codex_delegation>")
    s.expect(goal="Make the cart add up")


@on(Claude)
def test_slash_command_gives_its_arguments(s):
    """What follows the command, or with nothing after it the command itself; never the skill's text."""
    s.invoke("research", "why totals drift")
    s.expect(goal="why totals drift", goal_source="prompt")
    bare = s.another()
    bare.invoke("ship")
    bare.expect(goal="/ship", goal_source="prompt")


@on(Codex)
def test_skill_text_is_not_the_goal(s):
    """After `$name` it is the arguments, though the skill's file follows as a user message."""
    s.invoke("ship", "fix the total")
    s.expect(goal="fix the total", goal_source="prompt")
    bare = s.another()
    bare.invoke("ship")
    bare.expect(goal="$ship", goal_source="prompt")


@on(Claude)
def test_commands_and_escapes_are_not_the_goal(s):
    """Not a caveat, a built-in command or a shell escape."""
    s.builtin("clear")
    s.builtin("model", "sonnet", "Set model to Sonnet")
    s.user("Unknown skill: effort")
    s.escape("git status --short", "")
    s.reply("The tree is clean.")
    s.expect(goal=None)
    s.prompt("Fix the total")
    s.expect(goal="Fix the total")


@on(Claude)
def test_interrupt_notice_is_never_the_goal(s):
    """The notice can be the first user text in the file."""
    s.escape("git status --short", "")
    s.interrupt()
    s.expect(status="idle", goal=None)
    s.prompt("Fix the total")
    s.expect(goal="Fix the total")


@on(Claude)
def test_image_and_paste_wrappers_are_dropped(s):
    """`[Image #1]` is neither part of the goal nor an issue."""
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgo="}}
    s.prompt([{"type": "text", "text": "[Image #1] why is this red"}, image])
    s.expect(goal="why is this red", goal_source="prompt", issue=None)
    pasted = s.another()
    pasted.prompt('\n\n<pasted_content id="866d">\ntotal is 4\n</pasted_content id="866d">\n\nExplain this log')
    pasted.expect(goal=Has("Explain this log"))
    pasted.expect(goal=Not(Has("pasted_content")))


@on(Claude)
def test_session_opened_by_a_plan_takes_its_title(s):
    """The plan's title stands in for the first prompt, and the next prompt does not replace it."""
    s.report("busy")
    s.user(f"Implement the following plan:\n\n{PLAN}", origin={"kind": "auto-continuation"}, planContent=PLAN)
    s.reply()
    s.prompt("Round it too")
    s.expect(goal="Fix the total")


@on(Claude, Codex)
def test_approved_brief(s):
    """Its title is the goal, its checklist Done when; Overview "read the brief" and Plan is lit."""
    s.project.brief("docs/briefs/total.md")
    s.prompt("Do docs/briefs/total.md")
    s.read("docs/briefs/total.md")
    s.expect(goal="Totals add up", goal_source="brief", done_when=DONE_WHEN)
    s.expect(overview_detail=Has("read the brief"), plan=OneOf("current", "done"))


@on(Claude, Codex)
def test_ways_to_name_a_brief(s):
    """Plain, absolute, quoted or with `@`."""
    file = s.project.brief("docs/total.md")
    s.project.brief("docs/the total.md")
    for prompt in (
        "Do docs/total.md.",
        f"Do {file}",
        "Do `docs/total.md`",
        'Do "docs/the total.md"',
        "Do @docs/total.md now",
    ):
        opened_with(s, prompt, goal="Totals add up", goal_source="brief")


@on(Claude, Codex)
def test_what_makes_a_file_a_brief(s):
    """A title, and a checklist, "brief" in the path or a place in the git folder."""
    for path in ("docs/cart-brief.md", ".git/work/cart.md", "docs/cart.md"):
        s.project.write(path, "# Totals add up\n\nOne too many.\n")
    s.project.write("docs/briefs/untitled.md", "One too many.\n\n- [ ] Tests pass\n")
    s.project.brief("docs/briefs/total.txt")
    for path in ("docs/cart-brief.md", ".git/work/cart.md"):
        opened_with(s, f"Do {path}", goal="Totals add up", goal_source="brief", done_when=[])
    for path in ("docs/cart.md", "docs/briefs/untitled.md", "docs/briefs/total.txt", "docs/briefs/missing.md"):
        opened_with(s, f"Do {path}", goal=f"Do {path}", goal_source="prompt", plan=None)


@on(Claude)
def test_a_checklist_that_is_only_consulted_is_no_brief(s):
    for name in (
        "docs/STORAGE_GUIDELINES.md",
        ".github/pull_request_template.md",
        ".github/ISSUE_TEMPLATE/bug.md",
        ".claude/agents/reviewer.md",
    ):
        s.project.write(name, "# House rules\n\n- [ ] Is it additive?\n")
        opened_with(s, f"Did we follow @{name}", goal_source="prompt", plan=None)
    for text in ("- [x] Frame it\n- [ ] Send it", "## Done when\n- [ ] Send it"):
        s.project.write("docs/sync-protocol.md", f"# Sync carts\n\n{text}\n")
        opened_with(s, "Do docs/sync-protocol.md", goal="Sync carts", goal_source="brief")


@on(Claude, Codex)
def test_well_known_files_are_never_briefs(s):
    """Not even with a title and a checklist."""
    for name in (
        "README.md",
        "CHANGELOG.md",
        "CONTRIBUTING.md",
        "AGENTS.md",
        "CLAUDE.md",
        "GEMINI.md",
        "docs/SKILL.md",
    ):
        s.project.brief(name)
        opened_with(s, f"Update {name}", goal=f"Update {name}", goal_source="prompt")


@on(Claude, Codex)
def test_brief_size_limit(s):
    """64 KiB is allowed and one byte more is not."""
    for size, source in ((65536, "brief"), (65537, "prompt")):
        file = s.project.brief(f"docs/briefs/{size}.md")
        file.write_bytes((file.read_bytes() + b"\nMore words.\n" * 6000)[:size])
        opened_with(s, f"Do docs/briefs/{size}.md", goal_source=source)


@on(Claude, Codex)
def test_brief_must_lie_inside(s):
    """Not outside the checkout and the git folder, whether by path, by `..` or by a link."""
    outside = s.project.brief(s.product.home / "briefs" / "total.md")
    (s.cwd / "linked-brief.md").symlink_to(outside)
    for path in (outside, "../briefs/total.md", "linked-brief.md"):
        opened_with(s, f"Do {path}", goal_source="prompt", done_when=[])
    opened_with(s, f"Do {s.project.brief('briefs/total.md')}", goal_source="brief")


@on(Claude, Codex)
def test_brief_in_the_git_folder_from_a_worktree(s):
    """A worktree's git folder is the one that it shares with the main checkout."""
    s.branch("total")
    s.prompt(f"Do {s.project.brief('.git/briefs/total.md')}")
    s.expect(goal="Totals add up", goal_source="brief", done_when=DONE_WHEN)


@on(Claude, Codex)
def test_draft_brief_is_no_plan(s):
    """A brief with another status gives the goal, but only an approved one lights Plan."""
    s.project.brief("docs/briefs/a.md", front="---\nstatus: draft\n---\n")
    s.project.brief("docs/briefs/b.md", front="---\nstatus: approved\n---\n")
    opened_with(s, "Do docs/briefs/a.md", goal="Totals add up", plan=None, overview_detail=Not(Has("read the brief")))
    opened_with(s, "Do docs/briefs/b.md", goal="Totals add up", plan=OneOf("current", "done"))


@on(Claude, Codex)
def test_issue_from_the_branch(s):
    """`fix/<n>-…` names the issue, ahead of a number in the prompt."""
    s.branch("fix/12-total")
    s.prompt("Carry on, as in #34")
    s.expect(goal=Has("#12"), goal_source="issue", issue=12, branch="fix/12-total")


@on(Claude, Codex)
def test_issue_from_the_prompt(s):
    """`#<n>` as a word of its own; another kind of branch with a number in it names no issue."""
    s.branch("release/12-lts")
    opened_with(s, "Fix the total, see #34.", goal=Has("#34"), goal_source="issue", issue=34)
    opened_with(s, "Fix the total", goal_source="prompt", issue=None)


@on(Claude, Codex)
def test_issue_from_a_url(s):
    """An `/issues/<n>` URL names the issue; a list of issues names none."""
    opened_with(s, "Fix https://github.com/example/shop/issues/34", goal=Has("#34"), goal_source="issue", issue=34)
    opened_with(s, "Sort https://github.com/example/shop/issues?page=2", goal_source="prompt", issue=None)


@on(Claude, Codex)
def test_numbers_that_are_no_issue(s):
    """Not a language, a colour or a URL fragment."""
    for prompt in (
        "Port it to C#12",
        "Paint the button #1e90ff",
        "Paint the text #000000",
        "Read https://example.com/guide#3",
    ):
        opened_with(s, prompt, goal=prompt, goal_source="prompt", issue=None)


@on(Claude, Codex)
def test_counting_words_are_no_issue(s):
    """Not `step #2`, a leading zero or six digits; five digits are an issue."""
    for prompt in ("Redo step #2 of the import", "Take task #3 from the list", "Look up #0042", "Look up #123456"):
        opened_with(s, prompt, goal=prompt, goal_source="prompt", issue=None)
    opened_with(s, "Look up #12345", goal_source="issue", issue=12345)
    opened_with(s, "Fix the rounding, #12", goal="#12 Fix the rounding")


@on(Claude)
def test_a_number_deep_in_a_prompt_is_an_issue_only_by_its_label(s):
    opening = "Make the total add up. " * 20
    opened_with(s, f"{opening}\nYou are blocked by UI-1 (#12).", goal_source="prompt", issue=None)
    opened_with(s, f"{opening}\nSee PR #12.\n\n**Fixes:** #34", goal_source="issue", issue=34)


@on(Claude, Codex)
def test_plan_doc_of_the_branch(s):
    """The checkout's doc gives its title; the one in the common git folder comes first and gives its Goal paragraph."""
    s.branch("exact")
    s.project.write(".git/slate/plans/other.md", "# Another branch's plan\n")
    s.prompt("Carry on")
    s.expect(goal="Carry on")
    s.project.write(s.cwd / ".slate/plans/exact.md", "# Exact totals\n\nSome background.\n")
    s.expect(goal="Exact totals", goal_source="plan")
    s.project.write(".git/slate/plans/exact.md", PLAN_DOC)
    s.expect(goal="Totals are exact.", goal_source="plan")


def test_a_templates_comment_is_no_part_of_the_goal(s):
    s.branch("exact")
    s.project.write(".git/slate/plans/exact.md", "# Plan\n\n## Goal\nStrip `<!-- -->` marks. <!-- one\nsentence -->\n")
    s.prompt("Carry on")
    s.expect(goal="Strip `<!-- -->` marks.")


@on(Claude, Codex)
def test_first_source_found_wins(s):
    """The brief, then the issue, then the Plan doc, then the prompt."""
    s.project.brief()
    s.project.write(".git/slate/plans/main.md", PLAN_DOC)
    opened_with(s, "Do docs/briefs/total.md for #12", goal="Totals add up", goal_source="brief")
    opened_with(s, "Do #12", goal_source="issue", issue=12)
    opened_with(s, "Do it", goal="Totals are exact.", goal_source="plan")


def test_a_section_includes_its_sub_sections(s):
    goal = "# Plan\n\n## Goal\n\n### In short\n\nTotals are exact.\n\n"
    boxes = "## Done when\n\n- [x] One\n\n### Server\n\n#### API\n\n- [ ] Two\n\n## Later\n\n### Ideas\n\n- [ ] Three\n"
    s.project.write(".git/slate/plans/main.md", goal + boxes)
    opened_with(s, "Carry on", goal="Totals are exact.", done_when=[("One", True), ("Two", False)])


@pytest.mark.parametrize("title", ["# **Coupons**", "**Coupons**", "Coupons"])
def test_title_of_a_brief_as_people_type_it(s, title):
    s.project.write("docs/task.md", f"{title}\n\n## Done when\n\n- [ ] They stack\n\n## Later\n\n- [ ] They expire\n")
    s.prompt("Implement docs/task.md")
    goal = s.expect(goal="Coupons")["goal"]
    assert [item["text"] for item in goal["done_when"]] == ["They stack"]


def test_brief_that_was_dropped_on_the_terminal(s):
    path = s.project.brief("docs/My Brief (2).md")
    opened_with(s, rf"Implement {path.parent}/My\ Brief\ \(2\).md now", goal="Totals add up")


def test_audit_says_that_a_brief_has_no_checklist(s):
    s.project.write("docs/brief.md", "# Coupons\n\n- They stack\n")
    s.prompt("Implement docs/brief.md")
    assert s.view("audit")["done"][0]["text"] == Has("docs/brief.md has no checklist")


@on(Claude, OpenCode, Pi)
def test_a_marker_or_an_expanded_skill_is_not_the_goal(s):
    skill = "Ask hard questions.\n\nBase directory for this skill: /a\nRelative paths in this skill are relative to it."
    opened_with(s, f"{skill}\n\nAdd coupons", goal="Add coupons")
    opened_with(s, "<!-- task:1 -->\nAdd coupons", goal="Add coupons")


def test_a_goal_with_no_spaces_is_wrapped_whole(s):
    s.prompt("合計を直す" * 20 + "終")
    assert "終" in s.product.text(f"/v1/sessions/{s.id}", width="60")
