"""CI as a session last saw it."""

import json

import pytest

from tests.rules.test_audit_of_delivery import push_a_fix
from tests.rules.test_flags import flags, review
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import on, stamp

RED, GREEN = "lint\tfail\t4s\thost/runs/7001/job/1\n", "test\tpass\t4s\thost/runs/7002/job/2\n"


@on(Claude, Codex)
def test_ci_is_what_it_last_saw_after_its_last_push(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push -u origin total")
    run = "completed\tfailure\tFix\tCI\t{}\tpush\t7\t1m\t{}\n".format
    for command, output, code, state in [
        ("gh pr checks", "no checks reported on the 'total' branch\n", 1, None),
        ("gh run list", run("total", "2020-01-01T00:00:00Z") + run("other", stamp(s.now())), 0, None),
        ("gh pr checks", "lint\tpass\t4s\turl\ntest\tpending\t0\turl\n", 8, "pending"),
        ("gh pr checks --json bucket --jq 'map(select(.bucket != \"pass\")) | length'", "0\n", 0, None),
        ("gh run list", run("total", stamp(s.now())), 0, "failed"),
        ("gh run rerun 7 && gh run list", "", 0, "pending"),
        ("gh run watch 7 | tail", "* total CI · 7\n✓ total CI · 7\n", 0, "passed"),
        ("gh pr view --json statusCheckRollup", '[{"conclusion":"FAILURE"},{"conclusion":"SUCCESS"}]', 0, "failed"),
        ("glab ci status", "Pipeline state: success\n", 0, "passed"),
        ("gh pr checks 9 --repo other/library", "test\tfail\t41s\turl\n", 1, "passed"),
        ("gh pr checks | tail -3", "test\tfail\t41s\turl\n", 0, "failed"),
        ("gh pr checks", "To get started with GitHub CLI, please run:  gh auth login\n", 4, "failed"),
    ]:
        s.pretend(command, output, code)
        assert (review(s)["ci"], "ci_failed" in flags(s)) == (state, state == "failed"), command
    s.edit()
    s.commit()
    s.run("git push origin total")
    assert (review(s)["ci"], flags(s)) == (None, {})


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("command", "output", "state"),
    [
        ("gh pr checks 2>&1 | tail -1", GREEN, None),
        ("gh pr checks | grep test", GREEN, None),
        ("gh pr checks | tail -20", GREEN, "passed"),
        ("gh pr checks 1", GREEN, "failed"),
        ("gh pr checks 2", GREEN, "passed"),
        ("gh run view 7002", "✓ total Test · 7002\n", None),
        ("gh run view 7001", "✓ total Lint · 7001\n", "passed"),
    ],
)
def test_look_at_a_part_of_ci_or_at_anothers_is_no_pass(s, command, output, state):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push -u origin total")
    s.pretend("gh pr create --fill", "https://example.com/dev/shop/pull/2\n")
    s.pretend("gh pr checks", RED + GREEN, 1)
    s.pretend(command, output)
    assert review(s)["ci"] == state


@pytest.mark.parametrize(
    ("command", "output", "state"),
    [
        ("gh run view 7001", "X total CI · 7001\n", "passed"),
        ("gh run view 6000", "X total CI · 6000\nTriggered via push about 30 minutes ago\n", "passed"),
        ("gh run view 6000", "X main CI · 6000\n", "passed"),
        ("gh run view 7003", "X total CI · 7003\nTriggered via push about 1 minute ago\n", "failed"),
    ],
)
def test_run_of_an_earlier_push_or_another_branch_changes_nothing(s, command, output, state):
    s.branch("total")
    push_a_fix(s)
    s.pretend("gh run view 7001", "X total CI · 7001\n")
    push_a_fix(s)
    s.pretend("gh pr checks", GREEN)
    s.pretend(command, output)
    assert review(s)["ci"] == state


def test_each_failed_run_has_to_pass(s):
    s.branch("total")
    push_a_fix(s)
    s.pretend("gh pr checks", RED + GREEN.replace("pass", "fail"), 1)
    s.run("git push")
    assert review(s)["ci"] == "failed"
    for command, output, state in [
        ("gh run rerun 7001 --failed", "", "pending"),
        ("gh run watch 7001 >/dev/null; echo $?", "0\n", None),
        ("gh run view 7001", "✓ total Lint · 7001\n", None),
        ("gh run view 7002", "✓ total Test · 7002\n", "passed"),
    ]:
        s.pretend(command, output)
        assert review(s)["ci"] == state, command


def test_a_push_whose_result_does_not_show_may_have_mended_it(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.run("git push -u origin total")
    s.pretend("gh pr checks", RED, 1)
    s.run("git push -q origin total 2>&1 | tail -2")
    assert review(s)["ci"] == "failed"
    s.edit()
    s.commit()
    s.run("git push -q origin total 2>&1 | tail -2; echo pushed")
    assert (review(s)["ci"], flags(s)) == (None, {})


def check(name, conclusion, started="12:00"):
    status, url = "COMPLETED" if conclusion else "IN_PROGRESS", f"host/runs/{'7' * 300}"
    times = {"startedAt": f"2026-07-01T{started}:00Z", "completedAt": f"2026-07-01T{started}:50Z"}
    return {"conclusion": conclusion, "detailsUrl": url, "name": name, "status": status, **times}


def rollup(*rows, **more):
    return json.dumps({"state": "OPEN", "statusCheckRollup": [check("a", "SUCCESS"), *rows], **more})


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("output", "state"),
    [
        (rollup(check("b", "SUCCESS"), check("c", "FAILURE")), "failed"),
        (rollup(check("b", "SUCCESS"), check("c", "")), "pending"),
        (rollup(check("b", "SKIPPED"), reviews=[{"state": "PENDING"}]), "passed"),
        (rollup(check("b", "SUCCESS", "12:30"), check("b", "FAILURE")), "passed"),
        (rollup(check("b", "SUCCESS"), {"context": "ci/old", "state": "FAILURE"}), "failed"),
        (rollup(check("b", "FAILURE"), check("b", "SUCCESS")), "failed"),
        (rollup(check("b", "FAILURE"), check("b", "SKIPPED", "12:30")), "failed"),
        (f"{rollup()}\nothers: {json.dumps([check('b', 'FAILURE')])}", "failed"),
        (json.dumps({"status": "in_progress", "jobs": [{"conclusion": "failure"}]}), "failed"),
        (rollup(check("b", "CANCELLED")), None),
        (rollup(check("b", "SUCCESS"))[:-30], None),
        (rollup(check("b", "SUCCESS")).replace("777", "…900 tokens truncated…", 1), None),
        (rollup(check("b", "FAILURE"))[:-30], "failed"),
        (json.dumps({"conclusion": "success", "jobs": [{"conclusion": "failure"}]}, indent=2), "passed"),
    ],
    ids=range(14),
)
def test_json_is_read_whole(s, output, state):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -am Fix && git push -u origin total")
    s.pretend("gh pr checks", RED, 1)
    s.pretend("gh pr view --json state,statusCheckRollup", output)
    assert review(s)["ci"] == state
