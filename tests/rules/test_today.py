from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from slated.base.local_time import by_day, moment
from slated.base.sittings import add_activity
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import DAY, HOUR, MINUTE, on

BERLIN = ZoneInfo("Europe/Berlin")


def project(s):
    (found,) = s.product.get("/v1/today", since="12h")["projects"]
    return found


def minutes_ago(s, time):
    return round((s.now() + s.age - datetime.fromisoformat(time).timestamp()) / MINUTE)


def at(s, minutes):
    s.age = minutes * MINUTE
    return s


def pending(s):
    found = [one for day in s.product.get("/v1/today")["projects"] for one in day["pending"] if one["id"] == s.id]
    steps = [item["step"] for one in found for item in one["checklist"] if item["next"]]
    return [reason["kind"] for one in found for reason in one["reasons"]], steps


def test_exactly_thirty_idle_minutes_do_not_close_a_sitting():
    sittings = []
    for time in (100, 1900, 3701):
        add_activity(sittings, time)
    assert sittings == [(100, 1900), (3701, 3701)]


def test_sitting_ends_at_its_last_evidence_and_not_at_the_exit(s):
    at(s, 300).prompt("Fix the total")
    at(s, 290).reply()
    at(s, 270).prompt("And the tax")
    at(s, 265).edit("tax.py")
    s.reply()
    at(s, 250).builtin("exit")
    at(s, 10).prompt("Commit it")
    s.commit("Mend the tax")
    s.push()
    found = project(s)
    sittings = [(minutes_ago(s, one["start"]), minutes_ago(s, one["end"]), one["open"]) for one in found["sittings"]]
    assert sittings == [(300, 265, False), (10, 10, True)]
    assert (round(found["active"] / MINUTE), round(found["waiting"] / MINUTE)) == (15, 20)
    assert (found["files"], found["commits"]) == (["tax.py"], ["Mend the tax"])
    assert found["landed"] == [{"id": s.id, "goal": "Fix the total", "on": "origin/main", "reverted": False}]


@on(Claude, Codex)
def test_every_session_of_the_day_is_named_earliest_first(s):
    question, old = s.another(), s.another()
    at(old, 20 * 60).prompt("Raise the tax")
    old.edit()
    old.reply()
    at(question, 90).prompt("How is tax worked out?")
    at(question, 88).reply()
    at(s, 50).prompt("Fix the total")
    at(s, 40).reply()
    found = project(s)["sessions"]
    assert [(one["id"], one["headline"]) for one in found] == [
        (question.id, "How is tax worked out?"),
        (s.id, "Fix the total"),
    ]
    assert [[minutes_ago(s, one[edge]) for edge in ("start", "end")] for one in found] == [[90, 88], [50, 40]]


def test_parallel_sessions_and_forks_count_once(s):
    other = s.another()
    other.branch("tax")
    at(s, 60).prompt("Fix the total")
    at(other, 50).prompt("Fix the tax")
    at(s, 45).edit()
    s.commit()
    at(s, 40).reply()
    at(other, 35).edit()
    at(other, 30).reply()
    s.fork()
    found = project(s)
    assert (len(found["sittings"]), round(found["active"] / MINUTE), found["waiting"]) == (1, 30, 0)
    assert (found["files"], len(found["commits"])) == (["cart.py"], 1)


@on(Claude, Codex)
def test_what_is_pending_and_its_next_step(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.todos("Mend")
    s.edit()
    s.check(ok=False)
    assert pending(s) == ([], [])
    s.reply("Which rate?")
    assert pending(s) == (["waiting", "failed_check", "uncommitted", "plan"], ["check"])
    for step, expected in (
        (lambda: (s.check(), s.todos("x Mend")), (["uncommitted"], ["commit"])),
        (s.commit, (["unlanded"], ["land"])),
        (s.push, ([], [])),
    ):
        s.prompt("Go on")
        step()
        s.reply()
        assert pending(s) == expected


def test_fridays_ended_session_is_pending_on_monday_with_its_command(s):
    s.age = 3 * DAY
    s.prompt("Fix *the* <b>total</b>")
    s.edit()
    s.reply()
    s.kill()
    lines = s.product.text("/v1/today").splitlines()
    assert lines[0].endswith("no sittings")
    assert lines[-2:] == ["  [ ] check (next) → [ ] commit → [ ] land", f"  slatectl resume {s.id[:8]}"]
    assert "not both" in s.product.ctl("today", "--markdown", "--json").stderr
    note = s.product.ctl("today", "--markdown", "--since", "4d").stdout
    assert r"- Pending: Fix \*the\* \<b\>total\</b\> (edited but not committed: 1 file). Next: check." in note


@pytest.mark.parametrize(
    ("since", "words"), [("soon", "is not a time"), ("2999-01-01", "future"), ("25:00", "not a time")]
)
def test_bad_time_is_refused(product, since, words):
    assert product.text("/v1/today", since=since) == Has(words)


def test_days_are_local_across_a_change_of_the_clock():
    def time(text):
        return datetime.fromisoformat(text).replace(tzinfo=BERLIN).timestamp()

    monday = time("2026-03-30 00:30")  # the Sunday before had 23 hours
    assert monday - moment("", monday, BERLIN) == 30 * MINUTE
    assert moment("", monday, BERLIN) - moment("yesterday", monday, BERLIN) == 23 * HOUR
    assert moment("Fri", monday, BERLIN) == moment("3d", monday, BERLIN) == time("2026-03-27")
    assert moment("0:10", monday, BERLIN) == time("2026-03-30 00:10")
    days = by_day((time("2026-10-24 23:00"), time("2026-10-26 01:00")), BERLIN)
    assert [(end - start) / HOUR for start, end in days] == [1, 25, 1]


@pytest.mark.parametrize(("zone", "utc"), [("Asia/Kolkata", "18:30"), ("XYZ+3", "03:00")])
def test_the_day_is_the_askers(product, zone, utc):
    with product.daemon():
        assert f"T{utc}:00Z" in product.ctl("today", "--json", TZ=zone).stdout.partition("until")[0]


def test_work_that_the_person_committed_to_its_branch_is_pending(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.reply()
    s.project.run("git commit -qam 'Fix the total'", s.cwd)
    assert pending(s) == (["unlanded"], ["land"])
    assert s.product.ctl("audit", s.id).stdout == Has("committed for it, on total")
    s.project.run("git reset -q --hard HEAD~1", s.cwd)
    assert pending(s) == ([], [])


@pytest.mark.parametrize("merge", ["--ff-only total", "--no-ff total", "--squash total && git commit -qm Total"])
@pytest.mark.parametrize("days_ago", [0, 2])
def test_old_work_counts_on_the_day_of_its_merge(s, merge, days_ago):
    s.age = 10 * DAY
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.reply()
    s.kill()
    s.project.run(f"git merge -q {merge}", age=days_ago * DAY)
    s.project.advance()
    days = s.product.get("/v1/today", since="12h")["projects"]
    assert [one["id"] for day in days for one in day["landed"]] == ([] if days_ago else [s.id])


@on(Claude, Codex)
def test_command_that_runs_for_45_minutes_is_active_time(s):
    at(s, 60).prompt("Train the model")
    s.start("python train.py")
    at(s, 15).finish("trained")
    s.reply()
    (sitting,) = project(s)["sittings"]
    assert [[minutes_ago(s, time) for time in span] for span in sitting["active"]] == [[60, 15]]


def test_command_that_still_runs_is_active_time(s):
    at(s, 20).prompt("Train the model")
    s.start("python train.py")
    (sitting,) = project(s)["sittings"]
    assert [[minutes_ago(s, time) for time in span] for span in sitting["active"]] == [[20, 0]]


def test_session_that_began_with_a_greeting_is_named_by_its_request(s):
    s.prompt("hi")
    s.reply("Hi! How can I help you today?")
    s.prompt("Fix the total of the cart")
    s.edit()
    s.request("git fetch origin\ngit rebase origin/main")
    today = s.product.ctl("today").stdout
    assert "ago  Fix the total of the cart\n" in today
    assert "allow git fetch origin ⏎ git rebase origin/main" in today


@pytest.mark.parametrize("age", [0, 3 * DAY])
def test_branch_whose_ci_failed_is_not_next_to_land(s, age):
    s.age = age
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.commit()
    s.run("git push -u origin total")
    s.pretend("gh pr checks", "test\tfail\t41s\turl\n", 1)
    s.reply()
    s.kill()
    assert pending(s) == (["failed_check", "unlanded"], ["check"])
    assert "CI failed after its last push" in s.product.text("/v1/today")


def test_work_that_landed_on_a_failure_is_pending(s):
    s.prompt("Fix the total")
    s.check()
    s.edit()
    s.check(ok=False)
    s.commit()
    s.push()
    s.reply()
    assert pending(s) == (["failed_check"], ["check"])


def boxes(s):
    (found,) = project(s)["pending"]
    return {item["step"]: item["done"] for item in found["checklist"]}


def test_scratch_file_that_is_gone_leaves_the_check_ticked(s):
    s.prompt("Fix the total")
    s.edit()
    s.check()
    s.edit("probe.py")
    s.run("rm probe.py")
    s.reply()
    assert boxes(s) == {"check": True, "commit": False, "land": False}


def test_edits_that_were_thrown_away_do_not_tick_the_commit(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply("Which rate?")
    s.project.run("git checkout -q .", s.cwd)
    assert boxes(s)["commit"] is None
