"""Which skill gives a session its steps."""

import json

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import OneOf
from tests.support.project import BUILD, RESEARCH, Session, on, skill_file


def look_around(s: Session, calls: int) -> None:
    for number in range(calls):
        s.search(f"word{number}")


@on(Claude, Codex)
def test_typed_skill_gives_its_own_steps(s):
    """A typed `/name` or `$name` shows the steps of its `flow:` line, with `edit` as Build."""
    s.skill("patch", "flow: overview edit land")
    s.invoke("patch", "the total")
    s.expect(skill="patch", steps="overview build land", bar=True, row="▬▭▭ Overview")


@on(Claude, Codex)
def test_run_phrase_opens_the_prompt(s):
    """The phrase counts in any letter case, but only where the prompt opens with it."""
    s.prompt("Fix the total, but do not ship it")
    s.expect(skill=None, steps="overview")
    s.reply()
    s.prompt("Ship It once the tests pass")
    s.expect(skill="ship", steps=BUILD)


@on(Claude, Codex)
def test_list_of_run_phrases(s):
    """`run:` can list several phrases."""
    s.skill("dig", f"flow: {RESEARCH}\nrun:\n  - look into\n  - find out")
    s.prompt("Find out why totals drift")
    s.expect(skill="dig", steps=RESEARCH, current="asked")


@on(Claude)
def test_skill_call(s):
    """The agent calls the Skill tool."""
    s.prompt("Fix the total")
    s.use_skill("ship")
    s.expect(skill="ship", steps=BUILD, goal="Fix the total")


@on(Claude, Codex)
def test_reading_the_skill_file(s):
    """By the read tool, `cat`, `sed`, `head` or `tail`."""
    file = f"{s.skills}/ship/SKILL.md"
    s.prompt("Fix the total")
    s.read(file)
    s.expect(skill="ship", steps=BUILD)
    for reader in ("cat", "sed -n '1,80p'", "head -n 40", "tail -n 40"):
        session = s.another()
        session.prompt(f"Fix the total, reading with {reader}")
        session.run(f"{reader} {file}")
        session.expect(skill="ship", steps=BUILD)


@on(Claude, Codex)
def test_naming_the_skill_is_not_using_it(s):
    """Not the client's list of skills, a mention, `grep`, `ls`, or a SKILL.md outside a skills folder."""
    s.project.write("docs/ship/SKILL.md", skill_file("ship", f"flow: {BUILD}"))
    s.prompt("What does the ship skill do, and research too")
    s.run(f"grep -n flow {s.skills}/ship/SKILL.md")
    s.run(f"ls -l {s.skills}/ship/SKILL.md")
    s.run("cat docs/ship/SKILL.md")
    s.expect(skill=None, steps="overview", bar=False)
    s.run(f"cat {s.skills}/ship/SKILL.md")
    s.expect(skill="ship")


@on(Claude, Codex)
def test_only_the_first_five_calls(s):
    """The sixth call after a prompt is too late; the fifth after the next prompt is not."""
    s.prompt("Fix the total")
    look_around(s, 5)
    s.read(f"{s.skills}/research/SKILL.md")
    s.expect(skill=None, steps="overview")
    s.reply()
    s.prompt("Go on")
    look_around(s, 4)
    s.read(f"{s.skills}/ship/SKILL.md")
    s.expect(skill="ship", steps=BUILD)


@on(Claude)
def test_tool_loading_is_not_among_the_five(s):
    """ToolSearch calls are not counted."""
    s.prompt("Fix the total")
    s.load_tool("EnterWorktree")
    s.load_tool("SendMessage")
    look_around(s, 4)
    s.use_skill("ship")
    s.expect(skill="ship")


@on(Claude, Codex)
def test_new_skill_replaces_the_steps(s):
    """A new skill's steps replace the old."""
    s.invoke("research", "why totals drift")
    s.reply()
    s.expect(skill="research", steps=RESEARCH)
    s.invoke("ship", "the fix")
    s.edit()
    s.expect(skill="ship", steps=BUILD, current="build")


@on(Claude, Codex)
def test_earlier_events_light_the_new_steps(s):
    """Work before the skill lights the steps that it shares, and a step that is not shown is never current."""
    s.skill("patch", "flow: overview edit land")
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply()
    s.invoke("patch", "the rest")
    s.expect(steps="overview build land", current="build", row="▬▬▭ Build")


@on(Claude, Codex)
def test_helper_skills_change_nothing(s):
    """Neither `flow: step` nor a skill without a `flow:` line gives steps or takes them away."""
    s.skill("tidy", "flow: step")
    s.skill("plain", "license: MIT")
    s.invoke("tidy")
    s.expect(skill=None, steps="overview", bar=False)
    for name in ("ship", "tidy", "plain"):
        s.reply()
        s.invoke(name)
        s.expect(skill="ship", steps=BUILD)


@on(Claude, Codex)
def test_skill_in_the_users_folder(s):
    """Skills are also found in the home."""
    file = s.skill("mine", "flow: overview edit check", under=s.product.home)
    s.invoke("mine", "fix the total", file.parent)
    s.expect(skill="mine", steps="overview build check")


@on(Claude)
def test_skill_in_a_plugin(s):
    """A plugin's skill is typed with the plugin's name."""
    plugin = s.root / "plugins/cache/market/team/1.0.0"
    s.project.write(plugin / ".claude-plugin/plugin.json", '{"name": "team"}')
    installed = {
        "version": 2,
        "plugins": {"team@market": [{"scope": "user", "installPath": str(plugin), "version": "1.0.0"}]},
    }
    s.project.write(s.root / "plugins/installed_plugins.json", json.dumps(installed))
    file = s.project.write(plugin / "skills/mend/SKILL.md", skill_file("mend", "flow: plan edit check"))
    s.invoke("team:mend", "the total", file.parent)
    s.expect(skill=OneOf("mend", "team:mend"), steps="plan build check")


@on(Claude, Codex)
def test_older_checkout_uses_the_main_checkouts_line(s):
    """The main checkout's `flow:` line fills in for a missing one, and only for a missing one."""
    s.branch("total")
    s.skill("patch", "license: MIT")
    s.skill("patch", "flow: overview edit land", under=s.project.path)
    s.invoke("patch", "the total")
    s.expect(skill="patch", steps="overview build land")
    s.reply()
    s.skill("mend", "flow: overview edit check")
    s.skill("mend", "flow: overview plan land", under=s.project.path)
    s.invoke("mend", "the total")
    s.expect(skill="mend", steps="overview build check")


@on(Claude, Codex)
def test_frontmatter_as_people_write_it(s):
    """Quotes, commas, lists, any letter case, lines that are not YAML, CRLF and a BOM."""
    texts = [
        skill_file("odd", lines)
        for lines in (
            'flow: "overview edit check"',
            "flow: overview, edit, check",
            "flow: [overview, edit, check]",
            "flow:\n  - overview\n  - edit\n  - check",
            "flow: Overview EDIT Check",
            "argument-hint: [file] [why]: say: which\nflow: overview edit check",
        )
    ]
    texts.append("\ufeff" + skill_file("odd", "flow: overview edit check").replace("\n", "\r\n"))
    for number, text in enumerate(texts):
        s.project.write(f"{s.skills}/odd{number}/SKILL.md", text.replace("odd", f"odd{number}"))
        session = s.another()
        session.invoke(f"odd{number}")
        session.expect(skill=f"odd{number}", steps="overview build check")


@on(Claude, Codex)
def test_flow_line_in_the_body_is_not_frontmatter(s):
    """Steps are listed in the frontmatter."""
    s.project.write(f"{s.skills}/howto/SKILL.md", skill_file("howto", "license: MIT") + f"\nflow: {BUILD}\n")
    s.invoke("howto")
    s.edit()
    s.expect(skill=None, steps="overview build")


@on(Claude, Codex)
def test_unknown_step_is_skipped_with_a_warning(s):
    """The other steps still show."""
    s.skill("odd", "flow: overview ponder edit")
    s.invoke("odd")
    s.expect(skill="odd", steps="overview build")
    assert s.product.get("/v1/sessions")["warnings"]
