"""Whether work is on the default branch."""

import shutil

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import BUILD, MINUTE, Counts, Not, Session, on


def committed(s: Session, branch: str = "total") -> None:
    """Work in a worktree, up to a commit on its branch."""
    s.branch(branch)
    s.invoke("ship", "fix the total")
    s.edit()
    s.commit()


@on(Claude, Codex)
def test_push_to_origins_default_branch(s):
    """A push to another branch is not landed; one to origin's default is, and every step turns green."""
    committed(s)
    s.run("git push -u origin total")
    row = s.expect(landed=False, landed_on=None, land="ahead", current="build", build_tone="accent")
    assert row["flow"]["steps"][-1]["detail"] == "pushed total"
    s.push()
    s.expect(
        landed=True, landed_on="origin", word="Land", plan="hollow", check="hollow", check_result=None, row="▬▭▬▭▬ Land"
    )
    s.expect(**{f"{step}_tone": "green" for step in BUILD.split()})


@on(Claude, Codex)
def test_commit_on_the_local_default_branch(s):
    """The local default branch counts, and `landed_on` says whether origin has it too."""
    s.prompt("Fix the total")
    s.edit()
    s.expect(landed=False)
    s.commit()
    s.expect(landed=True, landed_on="local", steps="overview build land", current="land")
    s.project.run("git push")
    s.expect(landed=True, landed_on="origin")


@on(Claude, Codex, default="release")
def test_origin_head_names_the_default_branch(s):
    """Where origin/HEAD names another branch, main is a branch like any other."""
    committed(s, "main")
    s.run("git push origin main")
    s.expect(landed=False)
    s.run("git push origin HEAD:release")
    s.expect(landed=True)


@on(Claude, Codex)
def test_default_branch_setting(s):
    """The repository's `default_branch` comes before origin/HEAD."""
    s.project.add({".slate/config.toml": 'default_branch = "stable"\n'})
    s.project.run("git branch stable && git push origin stable")
    committed(s)
    s.run("git push origin HEAD:main")
    s.expect(landed=False)
    s.run("git push origin HEAD:stable")
    s.expect(landed=True, landed_on="origin")


@on(Claude, Codex, default="master", origin=False)
def test_without_origin_the_first_usual_name(s):
    """Master comes before develop."""
    committed(s, "develop")
    s.expect(landed=False)
    s.project.run("git merge --ff-only develop")
    s.expect(landed=True)


@on(Claude, Codex)
def test_sitting_on_the_default_branch_is_not_landing(s):
    """A session that changed nothing has not landed, whatever commits it prints or others make meanwhile."""
    s.prompt("Explain the total")
    s.project.advance()
    s.run("git log --oneline -3")
    s.run("git push origin main --dry-run")
    s.reply()
    s.expect(status="finished", landed=False, land=None, overview_tone="accent")


@on(Claude, Codex)
def test_quiet_commit_is_found(s):
    """A commit that prints no hash is found by its time, checkout and message."""
    s.branch("total")
    s.prompt("Fix the total")
    s.run("sed -i.log 's/ + 1//' cart.py")
    s.run("git commit -qam 'Fix the total'")
    s.expect(landed=False, build_detail=Has("committed"))
    s.project.run("git merge --no-ff total")
    s.expect(landed=True)


@on(Claude, Codex)
def test_persons_commit_meanwhile_is_not_its_own(s):
    """A commit on main in the same second, even with the same message, is from another checkout."""
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.start("git commit -qam 'Fix the total'")
    s.project.run("git commit -qam 'Fix the total'", s.cwd)
    s.project.run("echo 'FEE = 2' >> tax.py && git commit -qam 'Fix the total'")
    s.finish()
    s.expect(landed=False, build_detail=Has("committed"))


@on(Claude, Codex)
def test_neighbours_commit_is_not_its_own(s):
    """Of two sessions in one checkout, only the one that committed has landed."""
    other = s.another()
    s.prompt("Fix the total")
    other.prompt("Raise the rate")
    s.edit("cart.py")
    other.edit("tax.py")
    other.run("git commit -qm 'Raise the rate' tax.py")
    other.expect(landed=True)
    s.expect(landed=False, current="build")


@on(Claude, Codex)
def test_only_the_last_commit_decides(s):
    """With its first commit on the default branch and its last not, a session has not landed."""
    committed(s)
    s.edit("tax.py")
    s.commit("Raise the rate")
    s.project.run("git merge --ff-only total~1")
    s.expect(landed=False)
    s.project.run("git merge --ff-only total")
    s.expect(landed=True)


@on(Claude, Codex)
def test_commit_that_its_push_moved_the_branch_to(s):
    """A session that only pushes has landed what it pushed."""
    s.branch("total")
    s.project.run("echo 'FEE = 2' >> tax.py && git commit -qam 'Add a fee'", s.cwd, age=30 * MINUTE)
    s.prompt("Push my commit to main")
    s.expect(landed=False)
    s.push()
    s.expect(landed=True, current="land")


@on(Claude, Codex)
def test_rejected_push_is_not_landed(s):
    """A push that origin turned down moved nothing."""
    committed(s)
    s.project.advance()
    s.project.run("git push")
    s.run("git push origin HEAD:main", ok=False)
    s.reply("Pushed to main.")
    s.expect(landed=False, land="ahead")


@on(Claude, Codex)
def test_squash_merge(s):
    """Two commits squashed into one have landed by content, also once main has moved on."""
    committed(s)
    s.edit("tax.py")
    s.commit("Raise the rate")
    s.reply()
    s.project.advance()
    s.expect(landed=False)
    s.project.run("git merge --squash total && git commit -m 'Cart fixes (#5)'")
    s.project.advance()
    s.expect(landed=True, word="Land")


@on(Claude, Codex)
def test_cherry_pick(s):
    """The same change under another hash has landed; another change under the same message has not."""
    committed(s)
    s.reply()
    s.project.run("echo 'FEE = 2' >> tax.py && git commit -am 'Fix the total'")
    s.expect(landed=False)
    s.project.run("git cherry-pick total")
    s.expect(landed=True)


@on(Claude, Codex)
def test_cherry_pick_of_only_some(s):
    """Its last commit alone, picked onto main, is not all that it changed."""
    committed(s)
    s.edit("tax.py")
    s.commit("Raise the rate")
    s.reply()
    s.project.advance()
    s.project.run("git cherry-pick total")
    s.expect(landed=False)
    s.project.run("git cherry-pick total~1")
    s.expect(landed=True)


@on(Claude, Codex)
def test_files_left_uncommitted_are_counted(s):
    """Its last commit has landed, and Land's detail counts the edited files that it left out."""
    s.prompt("Fix the total")
    for file in ("tax.py", "README.md", "cart.py"):
        s.edit(file)
    s.run("git commit -m 'Fix the total' cart.py")
    s.expect(landed=True, current="land", land_detail=Counts(2))


@on(Claude, Codex)
def test_after_the_worktree_is_removed(s):
    """It is read from git with the worktree and the branch gone."""
    dropped = s.another()
    for session, branch in ((s, "total"), (dropped, "spare")):
        committed(session, branch)
        session.reply()
    s.project.run("git merge --no-ff total")
    s.project.run(f"git worktree remove {s.cwd} && git worktree remove {dropped.cwd} && git branch -D total spare")
    s.expect(landed=True, build="done", current="land")
    dropped.expect(landed=False, current="build")


@on(Claude, Codex)
def test_removed_worktree_that_nothing_watched(s):
    """A new process finds the repository through a parent folder, and the skill in its main checkout."""
    s.product.restart()
    s.age = 10 * MINUTE
    committed(s)
    s.reply()
    s.exit()
    s.project.run(f"git merge --no-ff total && git worktree remove {s.cwd} && git branch -d total")
    s.expect(status="ended", landed=True, landed_on="local", steps=BUILD, current="land")


@on(Claude, Codex)
def test_nothing_is_fetched(s):
    """A merge on the server shows only after the person's fetch."""
    committed(s)
    s.run("git push origin total")
    s.reply()
    s.project.run("git update-ref refs/heads/main total", s.project.origin)
    s.expect(landed=False)
    s.project.run("git fetch")
    s.expect(landed=True)


@on(Claude, Codex)
def test_merged_pull_request_is_unknown_until_fetched(s):
    """After `gh pr merge` succeeds, local refs that lack the work no longer prove that it has not landed."""
    committed(s)
    s.run("git push -u origin total")
    s.pretend("gh pr create --fill", "https://github.com/example/shop/pull/7\n")
    s.pretend("gh pr merge 7 --merge", "X Pull request example/shop#7 is not mergeable\n", 1)
    s.expect(landed=False)
    s.project.run("git update-ref refs/heads/main total", s.project.origin)
    s.pretend("gh pr merge 7 --merge", "✓ Merged pull request example/shop#7 (Fix the total)\n")
    s.expect(landed=None, landed_on=None, land_detail=Not(None, ""), build_tone="accent")
    s.project.run("git fetch")
    s.expect(landed=True, landed_on="origin")


@on(Claude, Codex)
def test_subagents_commit_is_the_parents(s):
    """What a subagent commits and pushes, its parent has landed."""
    s.branch("total")
    s.prompt("Fix the total")
    child = s.subagent("Mend and push")
    child.edit()
    child.commit()
    s.expect(landed=False, build_detail=Has("committed"))
    child.push()
    s.expect(landed=True)


@on(Claude, Codex)
def test_person_commits_the_edits(s):
    """The work has landed once all the lines that the session wrote are on the default branch."""
    s.prompt("Fix the total")
    s.edit("cart.py")
    s.edit("fees.py")
    s.reply()
    s.project.run("git commit -m 'Part one' cart.py")
    s.expect(landed=False)
    s.project.run("git add fees.py && git commit -m 'Part two'")
    s.expect(landed=True, word="Land")


@on(Claude, Codex)
def test_person_reformats_before_committing(s):
    """White space makes no difference, nor do the person's own lines beside the session's."""
    s.prompt("Add a fee")
    s.edit("fees.py", "FEE=2\n")
    s.reply()
    s.project.write("fees.py", "# Per order.\nFEE = 2\n")
    s.project.run("git add fees.py && git commit -m 'Add a fee'")
    s.expect(landed=True)


@on(Claude, Codex)
def test_person_commits_lines_that_are_not_known(s):
    """What a script wrote is not in the transcript, so a commit to that file may or may not hold it."""
    s.prompt("Draw a rate")
    s.run("python3 -c \"import os; open('tax.py', 'w').write(f'RATE = {os.getpid()}')\"")
    s.reply()
    s.expect(landed=False)
    s.project.run("git commit -am 'Set the rate'")
    s.expect(landed=None)


@on(Claude, Codex)
def test_edits_thrown_away(s):
    """A clean tree and a newer commit to the same file are not the session's work."""
    s.prompt("Fix the total")
    s.edit("cart.py")
    s.reply()
    s.project.run("git checkout cart.py")
    s.expect(landed=False)
    s.project.advance("cart.py")
    s.expect(landed=False, current="build")


@on(Claude, Codex)
def test_edit_after_landing(s):
    """A passing check leaves Land current; an edit goes back to Build, with Land still lit."""
    committed(s)
    s.push()
    s.check()
    s.expect(landed=True, current="land")
    s.edit("tax.py")
    s.expect(landed=False, current="build", land="done", build_tone="accent", land_tone="accent", row="▬▭▬▬▬ Build")
    s.commit("Raise the rate")
    s.push()
    s.expect(landed=True, current="land")


@on(Claude, Codex)
def test_scratch_file_after_landing(s):
    """An edit takes the landing back only while the file differs from the default branch."""
    committed(s)
    s.push()
    s.edit("probe.py")
    s.expect(landed=False, current="build", land="done")
    s.run("rm probe.py")
    s.expect(landed=True, current="land", build_tone="green")


@on(Claude, Codex)
def test_reset_takes_the_landing_back(s):
    """Work that is no longer on the default branch has not landed."""
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply()
    s.expect(landed=True)
    s.project.run("git reset --hard HEAD~1")
    s.expect(landed=False, word=Not("Land"), build_tone="accent")


@on(Claude, Codex)
def test_git_cannot_tell(s):
    """With the repository gone, landed is null and the edits still count."""
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply()
    shutil.rmtree(s.project.path)
    s.expect(landed=None, build="current", build_tone="accent", checkout=str(s.cwd))


@on(Claude, Codex)
def test_question_after_landing(s):
    """On the current step amber beats green."""
    committed(s)
    s.push()
    s.reply("It is on main. Shall I delete the branch?")
    s.expect(status="needs_you", landed=True, word="Land", land_tone="amber", build_tone="green")


@on(Claude, Codex)
def test_card_tool_after_landing(s):
    """A card counts only when it is sent after landing."""
    s.prompt("Fix the total")
    s.mcp("slate", "send_card")
    s.edit()
    s.commit()
    s.push()
    s.mcp("slate", "list_cards")
    s.expect(landed=True, land_detail=Not(Has("card sent")))
    s.mcp("slate", "send_card")
    s.expect(current="land", land_detail=Has("card sent"))


@on(Claude)
def test_message_after_landing_is_the_card(s):
    """A message to another session after landing is the closing card, and Land stays current."""
    committed(s)
    s.push()
    s.send("lead")
    s.expect(current="land", land_detail=Has("card sent"))


def test_land_has_a_time_only_where_the_session_landed_it(s):
    def evidence():
        (found,) = s.product.get(f"/v1/sessions/{s.id}")["flow"]["steps"][-1]["evidence"]
        return bool(found["at"]), bool(found["line"])

    committed(s)
    s.project.run("git merge -q total")
    assert evidence() == (False, True)
    s.push()
    assert evidence() == (True, True)
