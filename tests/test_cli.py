"""`slatectl` as a person runs it."""

import json
import re
import subprocess
import sys

import pytest
from wcwidth import wcswidth

from slatectl.parser import DESCRIPTIONS
from slated.agents.processes import start_of
from tests.support.codex import Codex
from tests.support.product import PROGRAMS, Has
from tests.support.project import MINUTE


def test_same_answer_with_and_without_a_daemon(s):
    s.prompt("Fix the total")
    s.edit()
    alone = s.product.ctl("status", "--json")
    with s.product.daemon():
        served = s.product.ctl("status", "--json")
    assert served.stdout == alone.stdout
    assert "slatectl service install" in alone.stderr
    assert served.stderr == ""


def test_with_no_sessions_it_says_where_it_looked(product):
    done = product.ctl("status", CODEX_HOME="/nowhere/codex")
    assert done.returncode == 0
    assert f"{product.home}/.claude" in done.stdout
    assert "/nowhere/codex" in done.stdout


@pytest.mark.parametrize("width", [20, 40, 60, 80, 120, 200])
def test_table_and_details_fit_the_terminal(s, width):
    s.branch("機能/合計金額の丸め誤差を修正する-and-a-long-name")
    s.prompt("カートの合計 🛒 " * 30)
    s.edit()
    s.request("rm -r " + "dist/" * 60)
    s.another().prompt("Short")
    for route in ("/v1/sessions", f"/v1/sessions/{s.id}"):
        text = re.sub(r"\x1b\[[\d;]*m", "", s.product.text(route, width=str(width), color="1"))
        assert "\n◆ Needs you" in text
        assert max(map(wcswidth, text.splitlines())) <= width


def test_narrow_list_keeps_the_name_to_type_and_a_slip_in_it_is_named(s):
    s.branch("coupons")
    s.prompt("Stack them")
    s.edit()
    s.product.env["COLUMNS"] = "36"
    assert s.product.ctl("status").stdout == Has(" coupons ")
    assert s.product.ctl("show", "cupons").stderr == Has("did you mean coupons?")


def test_colour_is_for_terminals_that_want_it(s):
    s.prompt("Fix the total")
    s.check(ok=False)
    s.reply()
    assert "\x1b" not in s.product.ctl("status").stdout
    assert "\x1b[31mCheck failed" in s.product.ctl("status", FORCE_COLOR="1").stdout
    assert "\x1b" not in s.product.ctl("status", FORCE_COLOR="1", NO_COLOR="1").stdout


def test_escape_sequences_are_shown_not_obeyed(s):
    s.prompt("Fix \x1b]0;title\x07 the \x9b2J total")
    for route in ("/v1/sessions", f"/v1/sessions/{s.id}"):
        assert "Fix ␛]0;title␇ the \ufffd2J total" in s.product.text(route)


def test_ended_sessions_fold_unless_they_hold_failed_or_unlanded_work(s):
    for goal in ("only talked", "left an edit", "left a failure"):
        session = s.another()
        session.age = 5 * MINUTE
        session.prompt(goal)
        if "edit" in goal:
            session.edit()
        if "failure" in goal:
            session.check(ok=False)
        session.reply()
        session.exit()
    text = s.product.text("/v1/sessions")
    assert re.findall(r"only talked|left an? \w+|--all for 1 more", text) == [
        "left a failure",
        "left an edit",
        "--all for 1 more",
    ]
    assert "only talked" in s.product.text("/v1/sessions", all="1")


def test_filters(s):
    other = Codex(s.project, s.cleanup)
    other.cwd = s.project.worktree("tax", s.product.home / "shop-tax")
    s.prompt("Fix the total")
    other.prompt("Fix the tax")
    other.reply("Shall I?")

    def listed(*options, cwd=None):
        return [
            row["id"] for row in json.loads(s.product.ctl("status", "--json", *options, cwd=cwd).stdout)["sessions"]
        ]

    assert listed("--here", cwd=s.cwd / ".claude") == [s.id]
    assert listed("--agent", "codex") == listed("--status", "needs-you") == [other.id]
    wrong = s.product.ctl("status", "--status", "busy")
    assert (wrong.returncode, "needs_you" in wrong.stderr) == (2, True)


def test_options_with_no_command_are_those_of_status(s):
    s.prompt("Fix the total")
    assert json.loads(s.product.ctl("--agent", "claude", "--json").stdout)["sessions"][0]["id"] == s.id


def test_short_branch_name_comes_before_an_id_that_starts_alike(s):
    s.prompt("Fix the total")
    (other := s.another()).branch(name := s.id[:2])
    other.prompt("Move the tables")
    s.exit()
    assert json.loads(s.product.ctl("show", name, "--json").stdout)["id"] == other.id


def test_ambiguous_prefix_lists_the_candidates(s):
    sessions = [s.another(), s.another()]
    for number, session in enumerate(sessions):
        session.id = f"abc{number}{session.id[4:]}"
        session.prompt("Fix the total")
    done = s.product.ctl("show", "abc")
    assert done.returncode == 2
    assert all(session.id in done.stderr for session in sessions)
    assert sessions[1].id in s.product.ctl("show", "abc1").stdout


def test_show_with_no_id_takes_the_callers_session_else_the_newest_here(s):
    newer = s.another()
    s.prompt("Fix the total")
    newer.prompt("Fix the tax")
    assert newer.id in s.product.ctl("show", cwd=s.cwd).stdout
    assert s.id in s.product.ctl("show", cwd=s.cwd, CLAUDE_CODE_SESSION_ID=s.id).stdout
    assert s.product.ctl("show").returncode == 2
    with subprocess.Popen(
        ["sh", "-c", "read go; slatectl show; true"], env=s.product.env, cwd=s.cwd, text=True, stdin=-1, stdout=-1
    ) as agent:
        s.register(pid=agent.pid, procStart=start_of(agent.pid))
        s.kill()
        assert s.id in agent.communicate("\n")[0]


def test_why_gives_the_line_and_the_commit(s):
    s.prompt("Fix the total")
    s.edit()
    s.check("pytest | tail", ok=False, code=0)
    s.commit()
    text = s.product.ctl("show", s.id, "--why").stdout
    line = re.search(rf"pytest failed \(1 failed, 2 passed in 0.05s\)\n +{s.path}:(\d+)", text)[1]
    assert "pytest | tail" in s.path.read_text().split("\n")[int(line) - 1]
    assert f"commit {s.git('rev-parse HEAD')[:10]}" in text
    assert "Its last commit is on the default branch." in text


def test_explain_suggests_a_setting_that_works(s):
    text = s.product.ctl("explain", "./tools/shop sums --all | tail", cwd=s.cwd).stdout
    s.project.write(".slate/config.toml", text.splitlines()[-1])
    text = s.product.ctl("explain", "./tools/shop sums --all | tail", cwd=s.cwd).stdout
    assert 'the setting `checks` lists "./tools/shop sums"' in text
    assert "exit code is hidden" in text


@pytest.mark.parametrize(("command", "is_a_check"), [("git -C . commit -m Fix", True), ("git commit -nm Fix", False)])
def test_explain_knows_which_commit_runs_the_hook(s, command, is_a_check):
    s.project.write(".git/hooks/pre-commit", "#!/bin/sh\npytest\n")
    (s.cwd / ".git/hooks/pre-commit").chmod(0o755)
    assert ("a check (" in s.product.ctl("explain", command, cwd=s.cwd).stdout) is is_a_check


@pytest.mark.parametrize(
    "arguments",
    [
        ("--host", "local", "--all"),
        ("--host=local", "--status", "idle, working"),
        ("find", "fix", "--agent", "claude", "total"),
        ("find", "--", "-x"),
    ],
)
def test_options_stand_where_people_type_them(s, arguments):
    s.prompt("Fix the total with -x")
    assert s.product.ctl(*arguments).stdout == Has("Fix the total")


def test_demo_shows_a_sample_whose_name_has_a_slash(product):
    assert product.ctl("demo", "fix/12-cart-total", TMPDIR=str(product.home)).stdout == Has("Goal")


def test_demo_shows_every_state_and_leaves_nothing(product):
    done = product.ctl("demo", "--json", TMPDIR=str(product.home))
    answer = json.loads(done.stdout)
    assert {row["status"] for row in answer["sessions"]} == {"needs_you", "finished", "working", "idle", "ended"}
    assert {row["flow"]["word"] for row in answer["sessions"]} >= {"Check failed", "Land", "Waiting", "Published"}
    flags = {flag["kind"] for row in answer["sessions"] for flag in row["review"]["flags"]}
    assert flags >= {"unproven_claim", "landed_on_failure", "ci_failed", "tests_weakened", "conflict"}
    assert "add a wishlist" in {row["headline"] for row in answer["sessions"]}
    assert answer["warnings"] == []
    assert [path.name for path in product.home.iterdir()] == ["run"]


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_help_loads_no_other_command_and_no_library(product, name):
    code = "import sys, atexit, slatectl.main as m; atexit.register(lambda: print(*sys.modules)); m.main()"
    done = subprocess.run([sys.executable, "-c", code, name, "--help"], env=product.env, capture_output=True, text=True)
    assert done.stdout.startswith(f"usage: slatectl {name}")
    loaded = set(done.stdout.splitlines()[-1].split())
    built_on = {"service": {"notify"}, "doctor": {"service", "notify"}}.get(name, set())
    assert {other for other in DESCRIPTIONS if f"slatectl.commands.{other}" in loaded} == {name, *built_on}
    assert not {"aiohttp", "pygit2", "msgspec", "asyncio", "tree_sitter", "psutil", "textual"} & loaded


def test_client_imports_none_of_the_daemons_libraries(product):
    with product.daemon():
        for arguments in (["status"], ["status", "--all", "--json"], ["show", "abc"]):
            command = [sys.executable, "-X", "importtime", PROGRAMS / "slatectl", *arguments]
            imported = subprocess.run(command, env=product.env, capture_output=True, text=True).stderr.split()
            assert "slatectl.transport" in imported
            assert not {"aiohttp", "pygit2", "watchfiles", "msgspec", "asyncio", "tree_sitter"} & set(imported)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stauts"], 'no command "stauts"; did you mean status?'),
        (["status", "--host", "dev"], "unrecognized arguments: --host dev; --host goes before the command"),
        (["status", "tax"], "unrecognized arguments: tax; `slatectl show` takes a session's name"),
        (["explain", "pytest", "-q"], "unrecognized arguments: -q; put the whole command in quotes"),
        (["send", "tax", "Go", "on"], "unrecognized arguments: on; put the whole message in quotes"),
        (["audit", "--lnad"], "unrecognized arguments: --lnad; see `slatectl audit --help`"),
        (["xyzzy"], 'no command "xyzzy"; see `slatectl --help`'),
        (
            ["wait", "--until", "ended", "--timeout", "soon"],
            "--timeout: must be a time such as 30, 90s, 10m or 2h; see `slatectl wait --help`",
        ),
    ],
)
def test_wrong_usage_is_one_line_like_any_other_failure(product, arguments, message):
    done = product.ctl(*arguments)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", f"slatectl: {message}\n")


@pytest.mark.parametrize("command", [[], ["audit"]])
def test_help_is_also_a_command(product, command):
    assert product.ctl("help", *command).stdout == product.ctl(*command, "--help").stdout == Has("usage: slatectl")


def test_locale_that_is_not_utf8_changes_no_answer(s):
    s.branch("größe")
    s.prompt("Mend 日本")
    s.edit("日本.py")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert s.product.ctl("diff", s.id, **plain).stdout == Has("+++ b/日本.py")
    s.product.env |= plain
    with s.product.daemon():
        assert s.product.ctl("diff", s.id).stdout == Has("+++ b/日本.py")
        assert s.product.ctl("worktrees", cwd=s.cwd).stdout == Has("größe")
