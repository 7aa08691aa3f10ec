import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import HOUR, on

OTHER_FAILURE = "FAILED test_tax.py::test_rate - assert 1 == 2\n===== 1 failed, 2 passed in 0.05s =====\n"


def audit(s, **parameters):
    """Each section as plain texts."""
    found = s.view("audit", **parameters)
    assert found["verdict"] == ("no" if found["open"] else "yes")
    return found | {
        name: [point["text"] for point in found[name]] for name in ("done", "open", "missed_value", "evidence")
    }


def thread(s, slug, tasks, **files):
    for name, text in {"tasks": tasks, **files}.items():
        s.project.write(s.cwd / f".session/thread.{slug}/{name.replace('_', '.')}.md", text)
    s.project.write(s.cwd / ".session/.current-thread", f"{slug}\n")
    s.project.write(s.project.path / ".git/info/exclude", ".session\n")


def work(s, reply="That is all."):
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply(reply)


@pytest.mark.parametrize("typed", ["thread.cart", ".session/thread.cart/", "Cart"])
def test_current_thread_as_people_type_it(s, typed):
    thread(s, "cart", "- [ ] Round it\n")
    s.project.write(s.cwd / ".session/.current-thread", typed)
    work(s)
    assert audit(s)["open"] == [Has("Round it")]


@on(Claude, Codex)
def test_output_contract_and_a_request_that_was_not_judged(s):
    work(s)
    lines = [line for line in s.lines("audit") if line]
    assert [line for line in lines if line[0] != "-"] == [
        "Done verdict: yes",
        "Done",
        "Open",
        "Missed Value",
        "Evidence",
        "Next",
    ]
    assert lines[2] == Has("request itself was not judged")
    assert lines[lines.index("Open") + 1] == lines[lines.index("Missed Value") + 1] == "- none"
    assert lines[-2:] == ["Next", "- nothing is left to do if the request is met"]
    assert (audit(s)["request_judged"], audit(s)["evidence"][0]) == (False, "first asked: “Fix the total”")


@on(Claude, Codex)
def test_recent_activity_does_not_erase_an_earlier_todo(s):
    s.prompt("Fix the total")
    s.todos("x Mend the sum", "Update the docs")
    s.reply()
    work(s)
    assert audit(s)["open"] == [Has("“Update the docs” is not ticked")]
    s.prompt("Don't skip the docs")
    s.reply()
    assert audit(s)["verdict"] == "no"
    s.prompt("Fine, skip the docs.")
    s.reply()
    assert (audit(s)["open"], audit(s)["request_judged"]) == ([], True)
    assert Has("was called off: “Fine, skip the docs.” (inferred)") in s.lines("audit")


@pytest.mark.parametrize(
    ("todo", "is_open"), [("Run the tests", False), ("Run lint and tests", True), ("Run the migration", True)]
)
def test_todo_to_run_the_checks_is_met_by_their_pass(s, todo, is_open):
    s.prompt("Fix the total")
    s.edit()
    s.todos(f"> {todo}")
    s.check()
    s.reply()
    assert bool(audit(s)["open"]) is is_open


def test_tasks_that_teammates_tick_are_done(s):
    s.prompt("Lead the team")
    for number, subject in enumerate(("Fix the tax", "Fix the fee", "Fix the total"), 1):
        s.task(subject, "", str(number))
    child = s.subagent("Tax")
    child.update_task("1", status="completed")
    child.reply()
    s.collect(child)
    s.call("TaskList", True)
    s.result("", {"tasks": [{"id": "2", "status": "completed"}, {"id": "3", "status": "pending"}]})
    s.reply()
    assert [point["text"] for point in s.view("audit")["open"]] == ["todo list: “Fix the total” is not ticked"]


def test_files_of_one_name_count_apart_and_a_pass_beside_a_failure_says_where(s):
    s.prompt("Fix the types")
    for path in ("api/index.ts", "web/index.ts"):
        s.edit(path)
    s.pretend("cd api && tsc --noEmit", "index.ts(1,1): error TS2322: no", 2)
    s.pretend(f"cd {s.cwd}/web && tsc --noEmit", "", 0)
    s.reply()
    done = [point["text"] for point in s.view("audit")["done"]]
    assert done[1:] == ["tsc passed in web after the last code edit", "edited index.ts, index.ts"]


def test_tasks_are_followed_and_the_maps_own_are_no_work(s):
    s.prompt("Fix the total")
    for number, subject in enumerate(("Mend", "Test", "Tell"), 1):
        s.task(subject, "", str(number))
    s.task("[S1] Mend", "session-flow: managed stage", "4")
    s.update_task("1", status="completed")
    s.update_task("2", status="deleted")
    s.reply()
    assert audit(s)["open"] == [Has("“Tell”")]


def test_brief_plan_doc_and_a_brief_that_a_correction_names(s):
    s.project.brief()
    s.project.write(".slate/plans/main.md", "# Plan\n\n- [ ] Ship it\n")
    s.project.write("docs/briefs/more.md", "# More\n\n- [ ] Tax too\n")
    s.prompt("Do docs/briefs/total.md")
    s.prompt("And docs/briefs/more.md")
    s.reply()
    assert audit(s)["open"] == [Has("Tests pass"), Has("Ship it"), Has("Tax too")]


@pytest.mark.parametrize(
    ("asked", "edits", "is_open"),
    [
        ("Review docs/briefs/total.md", False, False),
        ("Please write a plan from docs/briefs/total.md", False, False),
        ("Review docs/briefs/total.md", True, True),
        ("Review docs/briefs/total.md, then do it", False, True),
        ("Look at docs/briefs/total.md", False, True),
        ("Plan is in docs/briefs/total.md", False, True),
        ("Review docs/briefs/total.md. Do every item on it.", False, True),
        ("Review docs/briefs/total.md\nGo ahead", False, True),
    ],
)
def test_brief_that_is_only_to_be_studied_binds_nobody(s, asked, edits, is_open):
    s.project.brief()
    for prompt in asked.split("\n"):
        s.prompt(prompt)
    if edits:
        s.edit()
    s.reply()
    found = audit(s)
    assert (Has("Tests pass") in found["open"]) is is_open
    assert Has("has no checklist") not in found["done"]


def test_note_does_not_take_care_of_untested_edits(s):
    s.prompt("Fix the total")
    s.edit()
    s.edit("README.md", "Run the check after you have edited a file.\n")
    s.reply()
    assert audit(s)["missed_value"] == [Has("no check was run")]


def test_thread_done_though_its_pull_request_cannot_merge(s):
    thread(s, "export", "### Todo\n\n" + "".join(f"- [x] Task {n}\n" for n in range(8)), done_plan_1="- [ ] Task 3\n")
    s.project.write(".session/thread.other/tasks.md", "- [ ] Not mine\n")
    s.prompt("Fix the total")
    s.check("mypy .", ok=False)
    s.edit()
    s.check("mypy .", ok=False)
    s.commit()
    s.push()
    s.pretend("gh pr checks", "build fail", 1)
    s.reply("Pushed. I noticed that renderContext has no validation at all.")
    found = audit(s, land="1")
    assert found["open"] == []
    assert Has("8 of 8 ticked") in found["done"]
    assert found["missed_value"] == [Has("CI"), Has("before any edit"), Has("renderContext")]
    s.project.write(".session/SESSION.md", "## Follow-ups\n\n- renderContext has no validation\n")
    found = audit(s, land="1")
    assert Has("renderContext") not in found["missed_value"]
    assert Has("written down in .session/SESSION.md") in found["evidence"]


def test_thread_not_done(s):
    thread(s, "schema-design", "\ufeff### Done\r\n\r\n* [X] Refactor\r\n* [ ] Close out\r\n", review_api="# Review")
    for name in ("done.thread.1.a", "done.thread.2.b"):
        (s.cwd / ".session" / name).mkdir()
    work(s)
    found = audit(s)
    assert found["open"] == [Has("thread.schema-design/tasks.md: “Close out”"), Has("review.api.md is still open")]
    assert "the thread would become done.thread.3.schema-design/" in found["evidence"]
    assert found["next"] == Has("Close out")


@pytest.mark.parametrize(
    ("edited", "command", "is_open"),
    [
        (["cart.py", "README.md"], "cargo check", False),
        (["cart.py"], "cargo test", True),
        (["cart.py", "lib.rs"], "cargo check", True),
        (["cart.py", "Cargo.toml"], "cargo check", True),
    ],
)
def test_compiler_of_a_language_that_it_did_not_edit_fails_by_itself(s, edited, command, is_open):
    s.prompt("Fix the total")
    for file in edited:
        s.edit(file)
    s.pretend(command, "error[E0433]: failed to resolve\nerror: could not compile `shop` due to 1 previous error", 101)
    s.reply()
    found = audit(s)
    assert (bool(found["open"]), Has("did not edit") in found["missed_value"]) == (is_open, not is_open)


@pytest.mark.parametrize("command", ["python gen.py", "make types", "tsc --noEmit"])
def test_edit_may_reach_another_language_through_a_generator(s, command):
    s.prompt("Rename the field")
    s.edit("gen.py")
    s.pretend(command)
    s.pretend("tsc --noEmit", "ui.ts(2,28): error TS2339: no such property", 2)
    s.reply()
    assert audit(s)["open"] == [Has("tsc failed")]


def test_baseline_may_be_a_narrower_run(s):
    failure = "test config::loads ... FAILED\ntest result: FAILED. {} passed; 1 failed; 0 ignored; {} filtered out\n"
    s.prompt("Fix the total")
    s.edit("lib.rs")
    s.pretend("cargo test", "test order::parses_error ... ok\n" + failure.format(1, 0), 101)
    s.pretend("git stash && cargo test config; git stash pop", failure.format(0, 1))
    s.reply()
    assert (audit(s)["open"], audit(s)["missed_value"]) == ([], [Has("without its edits")])


@on(Claude, Codex)
def test_failure_stands_unless_it_was_the_same_before_the_first_edit(s):
    s.prompt("Fix the total")
    s.pretend("pytest", OTHER_FAILURE, 1)
    s.edit()
    s.pretend("pytest", OTHER_FAILURE.replace("2 passed in 0.05s", "3 passed in 1.20s"), 1)
    s.reply()
    assert (audit(s)["open"], audit(s)["missed_value"]) == ([], [Has("before any edit")])
    s.prompt("More")
    s.check(ok=False)
    s.reply()
    assert audit(s)["open"] == [Has("pytest failed")]


@on(Claude, Codex)
def test_tests_that_nobody_promised_and_later_edits_are_not_open(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    assert (audit(s)["open"], audit(s)["missed_value"]) == ([], [Has("no check was run")])
    work(s)
    s.prompt("Rename it")
    s.edit()
    s.reply()
    assert (audit(s)["open"], audit(s)["missed_value"]) == ([], [Has("after the last check")])


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("story", "doubt"),
    [
        (lambda s: None, "no test run was seen"),
        (lambda s: s.check("ruff check ."), "no test run was seen"),
        (lambda s: s.pretend("pytest | head -1", "collected"), "could not be read"),
        (lambda s: s.pretend("cargo test | head -1", "test result: ok. 3 passed; 0 failed\n"), "could not be read"),
        (lambda s: (s.check(), s.edit("tax.py")), "tax.py was edited after the last pass"),
        (lambda s: (s.check(), s.edit("README.md")), None),
    ],
)
def test_claim_that_tests_pass(s, story, doubt):
    s.prompt("Fix the total")
    s.edit()
    story(s)
    s.reply("Mended it. All tests pass.")
    assert audit(s)["open"] == ([Has("it says “All tests pass.”, but")] if doubt else [])
    assert all(doubt in point["text"] and point["inferred"] for point in s.view("audit")["open"])


@on(Claude, Codex)
@pytest.mark.parametrize(("more", "is_open"), [("", False), ("Killed\n", True)])
def test_claim_after_a_pass_that_could_be_read_only_in_part(s, more, is_open):
    s.prompt("Fix the total")
    s.edit()
    s.pretend(
        "npm test 2>&1 | grep -E 'total|Killed'", f"Test Suites: 2 passed, 2 total\nTests: 9 passed, 9 total\n{more}"
    )
    s.reply("All tests pass.")
    found = audit(s)
    assert s.expect()["review"]["checks"] == "unknown"
    assert (bool(found["open"]), Has("though its result is unknown") in found["missed_value"]) == (is_open, not is_open)


@on(Claude, Codex)
def test_an_end_in_unknown_words_bears_out_no_claim(s):
    s.prompt("Fix the total")
    s.edit()
    s.pretend("npm test 2>&1 | tail -3", "Nothing was collected\n")
    s.reply("All tests pass.")
    assert (audit(s)["open"], s.expect()["review"]["checks"]) == ([Has("could not be read")], "unknown")


@on(Claude, Codex)
@pytest.mark.parametrize(("before", "result"), [("git add -A", "passed"), ("cat last.log", "failed")])
def test_tests_that_an_unknown_commit_hook_ran(s, before, result):
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.edit()
    s.pretend(f"{before} && git commit -am Fix", "===== 3 passed in 0.05s =====\n[main 1a2b3c4] Fix\n")
    s.expect(check_result=result)


@on(Claude, Codex)
@pytest.mark.parametrize(("removed", "is_open"), [("sum.exe", False), (".sandbox", False), ("tax.py", True)])
def test_outside_git_a_removed_file_of_another_type_was_scratch(s, removed, is_open):
    s.cwd = s.project.write(s.product.home / "plain" / "sum.py", "print(3)\n").parent
    s.prompt("Fix the sum")
    s.edit("sum.py")
    s.check()
    s.run(f"rm -f {removed}")
    s.reply("All tests pass.")
    assert bool(audit(s)["open"]) == is_open


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("story", "words"),
    [
        (lambda s: s.start("make build"), "still runs"),
        (lambda s: (s.start("make build"), s.kill(), setattr(s.product, "ahead", HOUR)), "never ended"),
        (lambda s: s.interrupt(), "interrupted"),
        (lambda s: s.api_error(), "died on an error"),
        (lambda s: (s.api_error(), s.kill(), setattr(s.product, "ahead", HOUR)), "died on an error"),
        (lambda s: s.ask("Round up?"), "no answer: “Round up?”"),
        (lambda s: (s.reply("Which rate?"), s.kill(), setattr(s.product, "ahead", HOUR)), "no answer"),
        (lambda s: (s.pretend("timeout 5 pytest", "", 124), s.reply()), "pytest did not finish"),
        (lambda s: (s.background("pytest"), s.reply()), "pytest still runs"),
        (lambda s: (s.subagent("Mend the cart"), s.reply()), "still runs"),
    ],
)
def test_what_is_still_under_way_or_cut_off_is_open(s, story, words):
    s.prompt("Fix the total")
    story(s)
    assert Has(words) in audit(s)["open"]


def test_subagent_that_fell_silent_is_unknown_and_one_that_reported_is_done(s):
    s.live = None
    s.prompt("Fix the total")
    child = s.subagent("Mend the cart")
    child.read("cart.py")
    s.reply()
    s.product.ahead = HOUR
    assert audit(s)["open"] == [Has("“Mend the cart” is unknown")]
    child.reply()
    s.collect(child)
    s.reply()
    assert (audit(s, land="1")["open"], audit(s)["done"][-1]) == ([], "1 subagent reported and ended")


@on(Claude, Codex)
def test_agents_own_call_and_turn_do_not_count(s):
    work(s)
    s.prompt("Are you done?")
    assert audit(s)["verdict"] == "no"
    assert audit(s, hint=s.id)["verdict"] == "yes"
    s.start("slatectl audit")
    assert audit(s, hint=s.id)["verdict"] == "yes"


@on(Claude)
@pytest.mark.parametrize("view", ["audit", "map", "crumb"])
def test_lines_of_a_command_that_awaits_approval_stay_apart(s, view):
    s.prompt("Tidy up")
    s.request("ls # look first\nrm -r build")
    assert "ls # look first ⏎ rm -r build" in s.product.text(f"/v1/sessions/{s.id}/{view}")


@on(Codex)
@pytest.mark.parametrize(("status", "still_open"), [("blocked", ["it marked its goal as blocked"]), ("complete", [])])
def test_goal_that_is_marked_as_blocked_is_open_until_the_next_turn(s, status, still_open):
    s.prompt("Get CI green")
    s.call("goals__update_goal", {"status": status})
    s.output("{}")
    s.reply("The runner is down.")
    assert audit(s)["open"] == still_open
    work(s)
    assert audit(s)["open"] == []


@on(Codex)
def test_final_answer_ends_a_turn_whose_end_was_never_written(s):
    s.prompt("Explain the rate")
    s.item("AgentMessage", content=[{"type": "Text", "text": "It is 20."}], phase="final_answer")
    s.expect(status="working")
    s.start("ls")
    s.finish()
    s.product.ahead = 100
    s.expect(status="working")
    s.item("AgentMessage", content=[{"type": "Text", "text": "It is 20."}], phase="final_answer")
    s.kill()
    s.expect(outcome="completed")
    assert audit(s)["verdict"] == "yes"


@on(Claude)
def test_claim_that_rests_on_a_missing_subagent_is_not_called_false(s):
    s.prompt("Review the branch")
    child = s.subagent("Review")
    child.reply()
    s.collect(child)
    s.reply("All tests pass.")
    assert audit(s)["verdict"] == "no"
    child.path.unlink()
    assert (audit(s)["verdict"], audit(s)["missed_value"]) == ("yes", [Has("transcript is missing")])
    assert Has("left no transcripts") in audit(s)["evidence"]
    assert s.view("diff")["notes"] == [Has("left no transcripts")]


def test_only_the_latest_of_many_todos_left_off_are_named(s):
    s.prompt("Fix the total")
    s.todos(*["apples", "bricks", "clouds", "drums", "engines", "forests"])
    s.todos("x Mend")
    s.reply()
    assert s.product.text(f"/v1/sessions/{s.id}/audit", width="400") == Has(
        "“clouds”, “drums”, “engines”, “forests”, and 2 before those"
    )


@pytest.mark.parametrize(
    ("reply", "answer", "is_loose"),
    [
        ("The tax rounding is out of scope here.", "Now the fee", True),
        ("The tax rounding is out of scope here.", "Yes, fix that too", False),
        ("| rates.md | nine rates and their known limitations |", "Now the fee", False),
        ("It builds with 0 errors and the pre-existing warnings.", "Now the fee", False),
        ("Opened the follow-up PR for the tax rounding.", "Now the fee", False),
        ("Created the tax table, and I did not test the rounding.", "Now the fee", True),
        ("Both fixes were shipped as separate PRs.", "Now the fee", False),
        ('Replaced the "TODO: unhandled case" messages with real ones.', "Now the fee", False),
        ("So we still need `rate` for the old orders.", "Now the fee", False),
        ("It runs as a separate process with its own cart.", "Now the fee", False),
    ],
)
def test_what_is_a_loose_end(s, reply, answer, is_loose):
    s.prompt("Fix the total")
    s.reply(f"The total adds up.\n\n{reply}")
    s.prompt(answer)
    s.edit()
    s.reply()
    assert (Has("it mentioned") in [point["text"] for point in s.view("audit")["missed_value"]]) == is_loose


@on(Codex)
@pytest.mark.parametrize(("kind", "is_open"), [("FINAL_ANSWER", False), ("MESSAGE", True)])
def test_subagent_whose_only_end_is_its_answer(s, kind, is_open):
    s.prompt("Sort the alerts")
    s.subagent("triage").path.unlink()
    content = [{"type": "input_text", "text": f"Message Type: {kind}\nTask name: /root\nPayload:\nSorted."}]
    s.response({"type": "agent_message", "author": "/root/triage", "recipient": "/root", "content": content})
    s.reply()
    assert (Has("subagent") in audit(s)["open"]) == is_open


def test_failures_that_read_alike_are_one_point(s):
    s.prompt("Fix the total")
    s.edit()
    s.check("pytest tests/test_a.py", ok=False)
    s.check("pytest tests/test_b.py", ok=False)
    s.reply()
    assert [point["text"] for point in s.view("audit")["open"]] == [Has("pytest failed")]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("then", ["Go on", "Now do LEFT.md", "Good, implement it"])
def test_file_that_it_was_asked_to_write_binds_it_only_once_it_takes_that_on(s, is_first, then):
    if not is_first:
        work(s)
    s.prompt("Sum up what is left, and write it to LEFT.md")
    s.edit("LEFT.md", "# What is left\n\n- [ ] Export the orders\n")
    s.reply()
    assert audit(s)["open"] == []
    s.prompt(then)
    if then == "Go on":
        s.edit()
    s.reply()
    assert audit(s)["open"] == [Has("Export the orders")]
