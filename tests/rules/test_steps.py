"""Steps and the bar."""

from tests.support.claude import PLAN, Claude
from tests.support.codex import Codex
from tests.support.product import Has, OneOf, compare
from tests.support.project import BUILD, OUTPUTS, RESEARCH, Counts, on


@on(Claude, Codex)
def test_build_skill_from_start_to_land(s):
    """Each step lights in turn; the row and the header hold the bar, the word and nothing else."""
    s.branch("total")
    s.invoke("ship", "fix the total")
    s.expect(steps=BUILD, bar=True, overview="current", plan="ahead", land="ahead", row="▬▭▭▭▭ Overview")
    s.todos("Fix it", "Test it")
    s.expect(overview="done", plan="current", row="▬▬▭▭▭ Plan", header="● Working · Plan")
    s.edit()
    s.expect(plan="done", build="current", check="ahead", check_result=None, row="▬▬▬▭▭ Build")
    s.check()
    s.expect(current="check", row="▬▬▬▬▭ Check", header="● Working · Check")
    s.expect(**{f"{step}_tone": "accent" for step in BUILD.split()})
    s.commit()
    s.push()
    s.expect(current="land", check="done", row="▬▬▬▬▬ Land", **{f"{step}_tone": "green" for step in BUILD.split()})


@on(Codex)
def test_direct_tools_read_the_same(s):
    """Outside code mode a command is both a call and an item, and counts once."""
    s.direct = True
    s.invoke("ship", "fix the total")
    for file in ("cart.py", "tax.py", "README.md"):
        s.read(file)
    s.todos("Fix it")
    s.edit()
    s.check(ok=False)
    s.expect(overview_detail=Counts(3), plan="done", current="build", retries=1)


@on(Claude, Codex)
def test_word_goes_back_but_the_bar_stays(s):
    """An edit after the tests reads Build again, and the bar stays solid through Check."""
    s.invoke("ship", "fix the total")
    s.todos("Fix it")
    s.edit()
    s.check()
    s.edit("tax.py")
    s.expect(word="Build", build="current", check="done", retries=0, row="▬▬▬▬▭ Build")


@on(Claude, Codex)
def test_skipped_plan_is_hollow(s):
    """An unlit step before a lit one is hollow, and Plan then says so."""
    s.invoke("ship", "fix the total")
    s.edit()
    s.expect(plan="hollow", plan_detail=Has("no plan recorded"), check="ahead", row="▬▭▬▭▭ Build")


@on(Claude, Codex)
def test_without_a_skill_only_what_happened_shows(s):
    """No bar until there is more than the overview, and no steps but the lit ones."""
    s.prompt("Fix the total")
    s.read("cart.py")
    s.expect(skill=None, steps="overview", bar=False, row="Overview", header="● Working · Overview")
    s.edit()
    s.expect(steps="overview build", bar=True, row="▬▬ Build")
    s.check()
    s.expect(steps="overview build check", row="▬▬▬ Check")


@on(Claude, Codex)
def test_default_flow_setting(s):
    """`default_flow`, written like a `flow:` line, gives a session without a skill a fixed set of steps."""
    s.prompt("Fix the total")
    s.edit()
    s.expect(steps="overview build")
    s.project.user_settings('default_flow = "overview plan edit check land"\n')
    s.expect(skill=None, steps=BUILD, plan="hollow", land="ahead", bar=True)


@on(Claude, Codex)
def test_reading_and_todos_do_not_go_back(s):
    """After an edit or a check, reading does not return to Overview nor a todo list to Plan."""
    s.prompt("Fix the total")
    s.edit()
    s.read("tax.py")
    s.search("total")
    s.todos("Test it")
    s.expect(current="build", plan="done")
    s.check()
    s.todos("Commit it")
    s.read("README.md")
    s.expect(current="check")


@on(Claude, Codex)
def test_newly_approved_plan_goes_back(s):
    """Unlike a todo list, an approved plan makes Plan current after an edit."""
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    s.plan_mode = True
    s.prompt("Think it through first")
    s.propose()
    s.approve()
    s.expect(current="plan", build="done")


@on(Claude, Codex)
def test_commit_leaves_the_step(s):
    """A commit moves nothing, and Build then says "committed"."""
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.commit()
    s.expect(current="check", build="done", build_detail=Has("committed"), landed=False)


@on(Claude, Codex)
def test_overview_counts_until_the_first_edit(s):
    """Distinct files and searches count, by tool or by shell, but not those after the first edit."""
    s.prompt("Fix the total")
    s.read("cart.py")
    s.run("cat tax.py")
    s.read("tax.py")
    s.run("head -n 3 README.md")
    s.search("total")
    s.run("grep -rn RATE tax.py")
    s.expect(current="overview", overview_detail=Counts(3, 2))
    s.edit()
    s.read("test_cart.py")
    s.search("prices")
    s.expect(overview_detail=Counts(3, 2))


@on(Claude, Codex)
def test_only_an_approved_plan_lights_plan(s):
    """A rejected plan lights nothing, and the plan file is no Build."""
    s.plan_mode = True
    s.prompt("Fix the total")
    s.propose()
    s.reject()
    s.expect(steps="overview", current="overview")
    s.propose()
    s.approve()
    s.expect(steps="overview plan", current="plan", goal="Fix the total")


@on(Claude)
def test_plan_approved_with_a_cleared_context(s):
    """The session that such an approval opens starts with Plan lit."""
    s.report("busy")
    s.user(f"Implement the following plan:\n\n{PLAN}", origin={"kind": "auto-continuation"}, planContent=PLAN)
    s.edit()
    s.expect(status="working", plan="done", current="build")


@on(Claude)
def test_tasks_are_a_plan_but_map_stages_are_not(s):
    """TaskCreate is a todo list, unless the Task is a stage of the session map."""
    s.prompt("Fix the total")
    s.task("[S1] Read the cart", "session-flow: managed stage\nevidence: cart.py")
    s.expect(steps="overview")
    s.task("Fix the sum", "Drop the extra 1")
    s.expect(current="plan")


@on(Claude)
def test_coordinator_counts_hand_offs(s):
    """A session that writes briefs in the git folder and hands work out is at Plan, never at Build."""
    s.prompt("Share out the cart work")
    s.edit(".git/briefs/total.md", "# Totals add up\n")
    s.send("worker-a")
    s.send("worker-b")
    s.cron()
    s.expect(steps="overview plan", current="plan", plan_detail=Has("hand-off"))
    s.expect(plan_detail=Counts(3))


@on(Claude)
def test_subagent_is_no_hand_off(s):
    """Neither starting a subagent nor messaging it is Plan, and a hand-off after an edit stays at Build."""
    s.prompt("Fix the total")
    child = s.subagent("Look around")
    s.send(child.agent_id, "agent")
    s.expect(steps="overview")
    s.edit()
    s.send("reviewer")
    s.expect(current="build", plan="done")


@on(Claude, Codex)
def test_shell_edits_are_build(s):
    """`sed -i`, a redirect, `tee` and a heredoc each change a file."""
    for command in (
        "sed -i.bak 's/ + 1//' cart.py",
        "echo 'LIMIT = 9' >> tax.py",
        "echo 'FEE = 2' | tee fees.py",
        "cat > rules.py <<'EOF'\nFREE_FROM = 50\nEOF",
    ):
        session = s.another()
        session.prompt(f"Change it with {command.split()[0]}")
        session.run(command)
        session.expect(current="build")


@on(Claude, Codex)
def test_shell_look_alikes_are_not_build(s):
    """Printing with sed, a quoted `>`, and redirects that reach no file of the project change nothing."""
    s.prompt("Explain the total")
    s.run("sed 's/ + 1//' cart.py")
    s.run("echo 'a > cart.py'")
    s.run("ls . > /dev/null 2>&1")
    s.run("echo looked > notes.log")
    s.run("echo looked > ../notes.txt")
    s.expect(steps="overview")
    s.run("echo looked > notes.txt")
    s.expect(steps="overview build")


@on(Claude, Codex)
def test_captured_output_is_not_build(s):
    """A command's output in a file of the checkout is no edit, so the session still stopped on its failure."""
    s.prompt("Run the tests")
    s.project.write("out.txt", OUTPUTS["pytest"][1])
    s.pretend("pytest > out.txt", code=1)
    s.run("git log --oneline > history.txt")
    s.reply()
    s.expect(steps="overview check", word="Check failed", stale=False)


@on(Claude, Codex)
def test_inline_script_that_writes_is_build(s):
    """An inline script that writes a literal path is an edit; one that reads it is not."""
    s.prompt("Raise the rate")
    s.run("python3 -c \"print(open('tax.py').read())\"")
    s.expect(steps="overview")
    s.run("python3 -c \"open('tax.py', 'w').write('RATE = 21')\"")
    s.expect(current="build")
    other = s.another()
    other.prompt("Fix the total")
    script = "from pathlib import Path\nfile = Path('cart.py')\nfile.write_text(file.read_text().replace(' + 1', ''))"
    other.run(f"python3 - <<'EOF'\n{script}\nEOF")
    other.expect(current="build")


@on(Claude, Codex)
def test_removing_moving_and_copying_are_build(s):
    """`rm`, `mv` and `cp` change files, but a copy out of the checkout changes none in it."""
    for command, steps in (
        ("cp cart.py ../cart.py", "overview"),
        ("cp cart.py basket.py", "overview build"),
        ("mv tax.py rates.py", "overview build"),
        ("rm test_cart.py", "overview build"),
    ):
        session = s.another()
        session.prompt(f"Tidy up with {command}")
        session.run(command)
        session.expect(steps=steps)


@on(Claude)
def test_gits_and_the_persons_changes_are_not_build(s):
    """Not what git itself changes, though the client lists it, nor the person's `!` command."""
    s.project.run(
        "git checkout -qb rates && echo 'RATE = 21' > tax.py && git commit -qam 'Raise it' && git checkout -q main"
    )
    s.prompt("Look at the rates branch")
    s.start("git checkout rates")
    output, file = s.project.run("git checkout rates"), str(s.cwd / "tax.py")
    s.finish(output, bashEditDiff={"files": [{"filePath": file, "hunks": []}], "moreFiles": 0, "changedFiles": [file]})
    s.reply()
    s.escape(command := "echo 'FEE = 2' >> tax.py", s.project.run(command))
    s.reply()
    s.expect(steps="overview")


@on(Claude)
def test_clients_list_of_changed_files_is_build(s):
    """The client's own list of changed files shows an edit that the command line does not."""
    s.prompt("Refresh the rates")
    s.start("python3 refresh_rates.py")
    file = str(s.project.write("tax.py", "RATE = 21\n"))
    hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1, "lines": ["-RATE = 20", "+RATE = 21"]}
    s.finish(bashEditDiff={"files": [{"filePath": file, "hunks": [hunk]}], "moreFiles": 0, "changedFiles": [file]})
    s.expect(current="build")


@on(Claude, Codex)
def test_failed_or_refused_edit_is_not_build(s):
    """Only a change that happened counts."""
    s.prompt("Fix the total")
    s.failed_edit("cart.py")
    s.run("sed -i.bak 's/a/b/' missing.py", ok=False)
    s.refuse("sed -i 's/ + 1//' cart.py")
    s.expect(status="idle", steps="overview")


@on(Claude, Codex)
def test_edits_elsewhere_are_not_build(s):
    """Not in the git folder, an ignored file, or outside the checkout, even where the name starts alike."""
    s.prompt("Take notes")
    s.edit(".git/briefs/total.md")
    s.edit("dist/bundle.js")
    s.edit(s.product.home / "notes.py")
    s.edit(s.product.home / "shop-old" / "cart.py")
    s.expect(steps="overview")
    s.edit("docs/new.txt")
    s.expect(current="build")


@on(Claude, Codex)
def test_checkout_is_the_whole_work_tree(s):
    """A session that starts in a subfolder has the whole work tree for its checkout."""
    s.cwd = s.project.write("web/app.js", "start();\n").parent
    s.prompt("Fix the total")
    s.edit(s.project.path / "cart.py")
    s.expect(checkout=str(s.project.path), current="build")


@on(Claude)
def test_checkout_follows_into_a_worktree(s):
    """The session and its one row move into the worktree."""
    s.prompt("Fix the total")
    s.expect(checkout=str(s.project.path))
    s.enter_worktree("total")
    s.edit()
    s.expect(status="working", checkout=str(s.cwd), branch="worktree-total", current="build", goal="Fix the total")


@on(Claude, Codex)
def test_checkout_follows_edits_into_a_hand_made_worktree(s):
    """Every record still gives the first folder and its branch, but the work is in the new worktree."""
    tree = s.product.home / "shop-12"
    s.prompt("Fix the total")
    s.run("git worktree add -b fix/12-total ../shop-12")
    s.edit(tree / "cart.py")
    s.expect(checkout=str(tree), branch="fix/12-total", current="build", issue=12)
    s.run("git -C ../shop-12 commit -am 'Fix the total'")
    s.expect(landed=False, build_detail=Has("committed"))
    s.project.run("git merge fix/12-total")
    s.expect(landed=True)


@on(Claude, Codex)
def test_outside_git_the_start_folder_is_the_checkout(s):
    """With no repository, edits under the start folder are Build."""
    s.cwd = s.project.write(s.product.home / "scratch" / "sum.py", "print(3)\n").parent
    s.prompt("Fix the sum")
    s.edit(s.project.path / "cart.py")
    s.expect(steps="overview")
    s.edit("sum.py")
    s.expect(checkout=str(s.cwd), current="build", landed=OneOf(False, None))


@on(Claude, Codex)
def test_research_from_asked_to_decided(s):
    """Asked, a doc published, and the person's reply after it; a reply before it decides nothing."""
    s.invoke("research", "why totals drift")
    s.read("cart.py")
    s.reply("I have a lead.")
    s.prompt("Write it up")
    s.expect(steps=RESEARCH, current="asked", published="ahead", decided="ahead", row="▬▭▭ Asked")
    s.mcp("slate", "create_doc")
    s.reply("The doc is up.")
    s.expect(asked="done", current="published", decided="ahead", row="▬▬▭ Published")
    s.prompt("Go with the second option")
    s.interrupt()
    s.expect(status="idle", current="decided", row="▬▬▬ Decided")


@on(Claude, Codex)
def test_written_report_is_published(s):
    """In a research flow a Markdown file is a publication; a script, a failed call or a listing tool is not."""
    s.invoke("research", "why totals drift")
    s.edit("probe.py")
    s.mcp("slate", "create_doc", ok=False)
    s.mcp("slate", "list_docs")
    s.expect(steps=RESEARCH, published="ahead")
    s.edit("docs/findings.md", "# Findings\n")
    s.expect(steps=RESEARCH, current="published")


@on(Claude, Codex)
def test_publish_tools_setting(s):
    """The repository's `publish_tools` names one more way to publish."""
    s.project.add({".slate/config.toml": 'publish_tools = ["post_page", "mcp__wiki__post_page"]\n'})
    s.invoke("research", "why totals drift")
    s.mcp("wiki", "read_page")
    s.expect(published="ahead")
    s.mcp("wiki", "post_page")
    s.expect(current="published")


@on(Claude)
def test_artifact_is_published_and_a_notice_decides_nothing(s):
    """Only publishing an artifact counts, and only the person decides."""
    s.invoke("research", "why totals drift")
    s.artifact("list")
    s.expect(published="ahead")
    s.background("python3 sample.py")
    s.artifact("publish")
    s.reply("It is published.")
    s.background_ends()
    s.expect(current="published", decided="ahead")


@on(Claude, Codex)
def test_markdown_outside_research_is_build(s):
    """Without a research flow a Markdown file is an edit like any other, and a doc tool lights nothing."""
    s.prompt("Document the total")
    s.mcp("slate", "create_doc")
    s.edit("docs/total.md", "# Total\n")
    s.reply()
    s.prompt("Thanks")
    s.expect(steps="overview build")


@on(Claude, Codex)
def test_details_say_what_lit_each_step(s):
    """`show` gives each lit step with its evidence."""
    s.prompt("Fix the total")
    s.todos("Fix it")
    s.edit()
    s.check()
    s.commit()
    shown = s.product.get(f"/v1/sessions/{s.id[:8]}")
    compare(shown, {"id": s.id, "steps": BUILD, "goal": "Fix the total", "landed": True})
    assert all(step["evidence"] for step in shown["flow"]["steps"])
