"""A long session that does one task after another."""

import pytest

from tests.rules.test_carried_on import leave
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import MINUTE, on
from tests.support.review import review, still_open

DAY = 24 * 60 * MINUTE


def ship(s):
    s.prompt("Add a coupon helper")
    s.edit()
    s.check()
    s.commit("Add coupons")
    s.push()
    s.reply()


def propose(s, name, number, commit="git commit"):
    s.prompt(f"Add a {name} helper")
    s.run(f"git switch main && git pull && git switch -c {name}")
    s.edit(f"{name}.py")
    s.check()
    s.run(f'git add -A && {commit} -m "Add {name}" && git push origin {name}')
    s.pretend("gh pr create --fill", f"https://github.com/acme/shop/pull/{number}\n")
    s.reply()


def squash(s, branch):
    forge = s.project.path.with_name(f"forge-{branch}")
    s.project.run(f"git worktree add -q --detach {forge} origin/main")
    s.project.run(f"git merge -q --squash {branch} && git commit -qm Squashed && git push -q origin HEAD:main", forge)


def day(s):
    (project,) = s.product.get("/v1/today")["projects"]
    pending = [(one["goal"], *(reason["text"] for reason in one["reasons"])) for one in project["pending"]]
    return [one["goal"] for one in project["landed"]], pending


def headline(s):
    return s.expect()["headline"]


@on(Claude, Codex)
def test_work_that_landed_stays_in_the_day_once_the_next_task_begins(s):
    ship(s)
    s.prompt("Now add the tax")
    s.edit("tax.py")
    s.reply()
    assert day(s) == (["Add coupons"], [("Now add the tax", "edited but not committed: 1 file")])


@pytest.mark.parametrize("commit", ["git commit", "git commit -q"])
def test_squashed_requests_are_earlier_work(s, commit):
    for number, name in enumerate(("coupon", "vat"), 1):
        propose(s, name, number, commit)
        squash(s, name)
    propose(s, "express", 3, commit)
    s.prompt("Which of the helpers is the longest?")
    s.reply()
    s.expect(landed=False)
    assert headline(s) == "Add a express helper"
    assert day(s) == (["Add coupon, and 1 more commit"], [("Add a express helper", "committed but not landed")])


def test_squashed_work_is_earlier_work_though_its_branch_goes_on(s):
    propose(s, "coupon", 1)
    squash(s, "coupon")
    s.prompt("Now add the tax")
    s.edit("tax.py")
    s.commit("Add the tax")
    s.reply()
    assert day(s) == (["Add coupon"], [("Now add the tax", "committed but not landed")])


@pytest.mark.parametrize("is_answered", [True, False])
def test_a_session_that_ended_in_good_order_goes_by_its_work(s, is_answered):
    ship(s)
    s.prompt("Which of the helpers is the longest?")
    if is_answered:
        s.reply()
    assert headline(s) == "Which of the helpers is the longest?"
    leave(s)
    assert headline(s) == ("Add a coupon helper" if is_answered else "Which of the helpers is the longest?")


@on(Claude, Codex)
def test_todo_list_that_was_left_behind_two_requests_ago_is_not_open(s):
    s.prompt("Add a coupon helper")
    s.todos("Write the tests")
    s.reply()
    for request, left in (("Add the tax", 1), ("go on", 1), ("Add express shipping", 0)):
        s.prompt(request)
        s.edit()
        s.check()
        s.reply()
        assert len(still_open(s)) == left
    assert Has("other requests: “Write the tests”") in [one["text"] for one in s.view("audit")["missed_value"]]


def test_todo_list_with_a_tick_stays_open_through_corrections(s):
    s.prompt("Add a coupon helper")
    s.todos("x Write the helper", "Write the tests")
    s.reply()
    for request in ("The discount should be 20%", "It should default to 0", "Round it down"):
        s.prompt(request)
        s.edit()
        s.reply()
    assert still_open(s) == [Has("Write the tests")]


def test_todo_list_with_a_tick_is_left_behind_once_later_work_has_landed(s):
    s.prompt("Add a coupon helper")
    s.todos("x Write the helper", "Run the tests")
    s.reply()
    for request in ("Add the tax", "Add express shipping"):
        s.prompt(request)
        s.edit()
        s.reply()
    s.run("git commit -am Ship && git push")
    s.reply()
    assert still_open(s) == []


@pytest.mark.parametrize(("text", "is_lost"), [("Run focused tests, push and update it", False), ("Format it", True)])
def test_todo_that_takes_anothers_place_may_reword_it(s, text, is_lost):
    s.prompt("Add a coupon helper")
    s.todos("x Write the helper", "Run focused and full validation, then update the request")
    s.todos("x Write the helper", f"x {text}")
    s.reply()
    assert (Has("left off") in [one["text"] for one in s.view("audit")["missed_value"]]) is is_lost


def test_tick_holds_though_the_agents_list_was_cleared(s):
    s.prompt("Add a coupon helper")
    s.task("Write the helper", "")
    s.call("TaskUpdate", True, taskId="1", status="completed")
    s.result("Task not found", {"success": False, "taskId": "1", "error": "Task not found"})
    s.reply()
    assert still_open(s) == []


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        (f"Context: notes from yesterday. {'It leaks. ' * 20}", "Find the leak"),
        (f"Fix the cart. {'It leaks. ' * 20}", "Fix the cart."),
        ("Why does it leak?", "Why does it leak?"),
        ("Address the review of #19 today", "Address the review of #19 today"),
    ],
)
def test_headline_is_the_agents_title_where_the_prompt_makes_a_poor_one(s, asked, shown):
    s.prompt(asked)
    s.note("ai-title", aiTitle="Find the leak")
    assert headline(s).startswith(shown)


def test_headline_is_the_request_behind_the_latest_edits(s):
    ship(s)
    for request, file in (("Fix the typo in the README", "README.md"), ("Add express shipping", "express.py")):
        s.prompt(request)
        s.edit(file)
        s.reply()
    assert headline(s) == "Add express shipping"


@pytest.mark.parametrize(
    ("asked", "heads"),
    [
        ("merged, clean up the branch", False),
        ("ok lets get back to main", False),
        ("switch to master and pull the latest", False),
        ("all four", False),
        ("resume please", False),
        ("it crashes", True),
        ("Remove the branch picker", True),
        ("Clean up the cart", True),
    ],
)
def test_tidying_git_is_no_new_task(s, asked, heads):
    ship(s)
    s.prompt(asked)
    s.reply()
    assert headline(s) == (asked if heads else "Add a coupon helper")


@pytest.mark.parametrize(("claim", "is_false"), [("to origin/tax", True), ("to `tax`", True), ("to main", False)])
def test_claim_that_names_the_unpushed_branch_is_not_of_the_earlier_task(s, claim, is_false):
    ship(s)
    s.prompt("Now add the tax")
    s.run("git switch -c tax")
    s.edit("tax.py")
    s.check()
    s.commit("Add the tax")
    s.reply(f"The change is pushed {claim}. The rest is not pushed yet.")
    assert bool(still_open(s)) == is_false


def test_request_that_was_given_up_is_not_what_landed(s):
    s.prompt("Move the cart to decimals")
    s.reply()
    s.prompt("Forget that, just add the tax")
    s.edit("tax.py")
    s.commit("Add the tax")
    s.push()
    s.reply()
    assert day(s) == (["Add the tax"], [])


def test_task_that_landed_on_an_earlier_day_is_not_what_landed_today(s):
    s.age = 2 * DAY
    ship(s)
    s.age = 0
    s.prompt("Now add the tax")
    s.edit("tax.py")
    s.commit("Add the tax")
    s.push()
    s.reply()
    assert day(s) == (["Add the tax"], [])


def hotfix_beside_a_request(s):
    propose(s, "coupon", 1)
    s.prompt("Mend the tax on main")
    s.run("git switch main")
    s.edit("tax.py")
    s.check()
    s.commit("Mend the tax")
    s.push()
    s.run("git switch coupon")


@on(Claude, Codex)
def test_open_request_waits_though_later_work_landed(s):
    hotfix_beside_a_request(s)
    s.reply()
    review(s, delivery="pushed", group="review", verdict="yes", flags=[])
    assert s.view("audit")["next"] == Has("merge or close its pull request from coupon")
    assert "uncommitted" not in s.product.text(f"/v1/sessions/{s.id}")
    assert day(s) == (["Mend the tax"], [("Add a coupon helper", "pushed on coupon but not landed")])
    squash(s, "coupon")
    review(s, delivery="landed", group="done")


@pytest.mark.parametrize("closing", ["gh pr close 1", "gh pr close coupon -c Unwanted", "gh pr close"])
def test_request_that_it_closed_does_not_wait(s, closing):
    hotfix_beside_a_request(s)
    s.pretend(closing)
    s.reply()
    review(s, delivery="landed")


def test_claim_of_every_request_needs_each(s):
    hotfix_beside_a_request(s)
    s.reply("Both PRs are merged into main.")
    review(s, flags=["unproven_claim"])


@pytest.mark.parametrize(
    ("reply", "is_true"),
    [
        ("PR #1 is merged into main.", True),
        ("The coupons are merged into main. The VAT is still open.", True),
        ("PR #2 is merged into main.", False),
        ("It is merged into main.", False),
        ("Both PRs are merged into main, so none is still open.", False),
    ],
)
def test_claim_of_a_merge_may_be_about_earlier_work(s, reply, is_true):
    propose(s, "coupon", 1)
    propose(s, "vat", 2)
    squash(s, "coupon")
    s.prompt("Where are we?")
    s.reply(reply)
    review(s, flags=[] if is_true else ["unproven_claim"])


def test_one_turn_merges_a_request_and_begins_the_next(s):
    propose(s, "coupon", 1)
    s.prompt("Merge it, and then start on the tax rates")
    s.pretend("gh pr merge 1 --squash")
    squash(s, "coupon")
    s.run("git switch main && git pull")
    s.edit("tax.py")
    s.reply("Merged into main. Then I added the rates.")
    review(s, flags=[], delivery="uncommitted")
    assert headline(s) == "Merge it, and then start on the tax rates"


@pytest.mark.parametrize(
    ("rest", "flags"), [("The tax is committed locally.", []), ("The PR is ready for review.", ["unproven_claim"])]
)
def test_claim_of_a_push_may_be_about_earlier_work(s, rest, flags):
    ship(s)
    s.prompt("Now add the tax")
    s.edit("tax.py")
    s.commit("Add the tax")
    s.reply(f"I pushed the coupons. {rest}")
    review(s, flags=flags)


def failed_attempt(s, file="cart.py"):
    ship(s)
    s.prompt("Now triple it")
    s.edit(file)
    s.check(ok=False)


@on(Claude, Codex)
@pytest.mark.parametrize("undo", ["git restore .", "git checkout cart.py", "git reset --hard", "git stash"])
def test_failure_of_edits_that_were_thrown_away_does_not_stand(s, undo):
    failed_attempt(s)
    s.run(undo)
    s.reply("Dropped. The tests pass.")
    review(s, checks="passed", verdict="yes", flags=[], delivery="landed")
    assert "failed on edits that were then taken back" in s.product.text(f"/v1/sessions/{s.id}/audit")


@pytest.mark.parametrize(
    ("file", "undo"),
    [
        ("cart.py", "git stash && git stash pop"),
        ("cart.py", "git commit -am Triple && git restore ."),
        ("cart.py", "git restore tax.py"),
        ("cart.py", "git restore --staged ."),
        ("test_triple.py", "git restore ."),
        ("test_triple.py", "rm test_triple.py"),
    ],
)
def test_failure_stands_while_its_edits_do(s, file, undo):
    s.project.add({"tax.py": "RATE = 1\n"})
    failed_attempt(s, file)
    s.run(undo)
    s.reply()
    review(s, checks="failed", verdict="no")


@pytest.mark.parametrize("has_passed", [False, True])
def test_failure_stands_where_nothing_shows_that_its_edits_caused_it(s, has_passed):
    s.prompt("Mend the tests")
    if has_passed:
        s.check()
        s.run("git pull")
    s.edit()
    s.check(ok=False)
    s.run("git restore .")
    s.reply()
    review(s, checks="failed", verdict="no")


def test_new_file_is_still_untested_after_a_restore(s):
    ship(s)
    s.edit("rates.py")
    s.run("git restore .")
    s.reply()
    review(s, checks="stale")


def test_failure_that_was_thrown_away_excuses_no_later_one(s):
    failed_attempt(s)
    s.run("git restore .")
    s.edit()
    s.check(ok=False)
    s.reply()
    assert still_open(s) == [Has("pytest failed")]


def test_failure_that_a_pull_brought_after_landing_is_not_its_own(s):
    ship(s)
    s.project.advance()
    s.prompt("Now add the tax")
    s.run("git pull")
    s.check(ok=False)
    s.edit("tax.py")
    s.check(ok=False)
    s.commit("Add the tax")
    s.push()
    s.reply()
    review(s, verdict="yes", flags=[])


def test_failure_after_catching_up_is_its_own_until_it_has_landed(s):
    propose(s, "coupon", 1)
    s.run("git pull origin main")
    s.check(ok=False)
    s.reply()
    review(s, verdict="no")


REJECTED = "To github.com:acme/shop.git\n ! [rejected]        main -> main (fetch first)\n"


@pytest.mark.parametrize(("tests", "checks"), [("3 passed in 0.01s", "unknown"), ("1 failed in 0.01s", "failed")])
def test_release_whose_push_is_rejected_has_not_failed_its_tests(s, tests, checks):
    s.project.add({"Makefile": "release:\n\t-pytest -q\n\tgit push\n"})
    s.prompt("Release it")
    s.edit()
    s.pretend("make release", f"pytest -q\n{tests}\ngit push\n{REJECTED}make: *** [Makefile:3: release] Error 1\n", 2)
    s.reply()
    review(s, checks=checks)


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [(REJECTED, "no"), ("fatal: tag 'v1' already exists\n", "yes"), ("nothing to commit, working tree clean\n", "yes")],
    ids=["push", "tag", "commit"],
)
def test_release_that_stops_in_git_is_open_only_for_its_push(s, ending, verdict):
    s.project.add({"Makefile": "release:\n\tpytest -q\n\tgit tag v1\n\tgit push\n"})
    s.prompt("Release it")
    s.edit()
    s.commit()
    s.pretend("make release", f"pytest -q\n3 passed in 0.01s\n{ending}make: *** [Makefile:3: release] Error 1\n", 2)
    s.reply()
    review(s, checks="unknown", verdict=verdict)


def test_goal_has_not_landed_with_a_later_branch(s):
    for name in ("coupon", "vat"):
        s.prompt(f"Add a {name} helper")
        s.run(f"git switch main && git switch -c {name}")
        s.edit(f"{name}.py")
        s.run(f'git add -A && git commit -m "Add {name}" && git push origin {name}')
        s.reply()
    squash(s, "vat")
    assert day(s)[0] == ["Add vat"]


@pytest.mark.parametrize(("asked", "heads"), [("Now add the tax", True), ("Ok, make it so", False)])
def test_headline_stays_on_the_second_task_once_that_has_landed_too(s, asked, heads):
    ship(s)
    first = headline(s)
    s.prompt(asked)
    s.edit("tax.py")
    s.commit("Add the tax")
    s.push()
    s.reply()
    assert headline(s) == (asked if heads else first)


def test_push_by_a_script_may_be_what_the_reply_tells_apart(s):
    s.prompt("Add coupons and the tax")
    for name, afterwards in (("coupon", 'sh -c "$(echo git pu)sh origin coupon"'), ("tax", "true")):
        s.run(f"git switch -c {name} main")
        s.edit(f"{name}.py")
        s.commit(f"Add {name}")
        s.run(afterwards)
    s.reply("Coupons are pushed to origin/coupon. Nothing has been pushed to origin/tax yet.")
    assert still_open(s) == []
