"""A project's own checks, and results that arrive in a file."""

import json

import pytest

from tests.support.product import Has
from tests.support.project import OUTPUTS

PASSED, FAILED = OUTPUTS["pytest"]


def is_check(s, command):
    return s.product.get("/v1/explain", command=command, cwd=str(s.cwd))["check"]


@pytest.mark.parametrize("runner", ["npm run", "make -j4", "mise run", "just"])
def test_the_suggested_setting_makes_no_other_task_a_check(s, runner):
    suggestion = s.product.get("/v1/explain", command=f"{runner} sums", cwd=str(s.cwd))["suggestion"]
    s.project.write(".slate/config.toml", f"checks = [{suggestion}]\n")
    assert is_check(s, f"{runner} sums") and not is_check(s, f"{runner} deploy")


@pytest.mark.parametrize(
    ("file", "text", "runner"),
    [
        ("justfile", "quick *args: inner\n\ninner:\n    @uv run pytest {{args}}\n\nslow:\n    echo\n", "just"),
        ("Makefile", "PY := python3\nquick: inner\ninner:\n\t@$(PY) -m pytest\nslow:\n\techo\n", "make"),
        ("mise.toml", '[tasks]\nslow = "echo"\ninner = "pytest"\n[tasks.quick]\ndepends = ["inner"]\n', "mise run"),
        ("package.json", json.dumps({"scripts": {"quick": "npm run inner", "inner": "jest", "slow": "vite"}}), "pnpm"),
    ],
)
def test_task_counts_by_what_it_leads_to(s, file, text, runner):
    assert not is_check(s, f"{runner} quick")
    s.project.write(file, "\ufeff" + text.replace("\n", "\r\n"))
    assert is_check(s, f"{runner} quick")
    assert not is_check(s, f"{runner} slow")


def test_mise_task_in_an_included_file(s):
    s.project.write("mise.toml", '[task_config]\nincludes = ["tasks.toml", "../theirs.toml"]\n')
    s.project.write("tasks.toml", '[quick]\nrun = "pytest"\n')
    s.project.write("../theirs.toml", '[other]\nrun = "pytest"\n')
    assert (is_check(s, "mise run quick"), is_check(s, "mise run other")) == (True, False)


def test_build_that_compiles_is_no_check_and_a_task_may_call_itself(s):
    s.project.write("package.json", json.dumps({"scripts": {"build": "tsc && vite build", "again": "npm run again"}}))
    assert not is_check(s, "npm run build")
    assert not is_check(s, "npm run again")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".husky/pre-push", "./tools/sums.sh\n"),
        (
            "lefthook.yml",
            "pre-commit:\n  jobs:\n    - run: ./tools/other.sh\npre-push:\n  jobs:\n    - run: ./tools/sums.sh\n",
        ),
        (
            ".pre-commit-config.yaml",
            "repos:\n- repo: local\n  hooks:\n  - id: a\n    entry: tools/sums.sh\n    stages: [pre-push]\n"
            "  - id: b\n    entry: tools/other.sh\n    stages: [pre-commit]\n",
        ),
        ("githooks/pre-push", '#!/bin/sh\n"$(git rev-parse --show-toplevel)/tools/sums.sh"\n'),
    ],
)
def test_what_a_hook_manager_runs(s, file, text):
    s.project.run("git config core.hooksPath githooks")
    s.project.write(file, text)
    assert is_check(s, "./tools/sums.sh")
    assert not is_check(s, "./tools/other.sh")


def test_push_through_a_hook_that_checks_nothing_clears_nothing(s):
    s.project.write(".git/hooks/pre-push", '#!/bin/sh\ncommand -v git-lfs >/dev/null && git lfs pre-push "$@"\ntrue\n')
    s.prompt("Fix the total")
    s.check(ok=False)
    s.run("git push origin HEAD:draft")
    s.expect(check_result="failed")


def test_gate_that_only_lints_does_not_clear_failed_tests(s):
    s.project.add({"package.json": json.dumps({"scripts": {"check": "biome check"}})})
    s.prompt("Fix the total")
    s.check("npm test", ok=False)
    s.pretend("npm run check")
    s.pretend("python3 check_prices.py")
    s.expect(check_result="failed", retries=1)


def test_pass_in_another_package_clears_nothing(s):
    s.prompt("Fix the total")
    s.pretend("cd api && pytest", "1 failed in 1s", 1)
    s.check("cd web && npm test")
    s.expect(check_result="failed")
    s.check("cd api && pytest")
    s.expect(check_result="passed")


def test_files_that_a_failure_blames_are_its_targets(s):
    s.prompt("Fix the total")
    s.check("pytest", ok=False)
    s.check("pytest test_tax.py")
    s.expect(check_result="failed")


def test_another_linters_pass_is_a_partial_rerun(s):
    s.prompt("Fix the total")
    s.pretend("flake8", code=1)
    s.pretend("ruff check")
    s.expect(check_result="passed", check_detail=Has("partly re-run"))


def test_check_that_waits_for_permission_is_not_running(s):
    s.prompt("Fix the total")
    s.request("pytest")
    s.expect(needs="permission", check_result=None)


def test_result_is_read_when_the_agent_looks_at_the_log(s):
    s.prompt("Fix the total")
    s.pretend("pytest > /tmp/run.log 2>&1; echo over", "over")
    s.expect(check_result="unknown")
    s.pretend("tail -3 /tmp/run.log", FAILED)
    s.expect(check_result="failed")


def test_piped_background_check_is_unknown_until_its_output_is_read(s):
    s.prompt("Fix the total")
    s.background("pytest | tail")
    task = s.shells[0][0]
    s.background_ends(PASSED)
    s.expect(check_result="unknown")
    s.read(s.product.home / "tasks" / f"{task}.output")
    s.expect(check_result="passed")


@pytest.mark.parametrize(("printed", "result"), [("FAIL\tshop/a\t0.1s", "failed"), ("ok  \tshop/a\t0.1s", "unknown")])
def test_read_that_overlaps_the_end_of_a_background_run_may_lack_the_end(s, printed, result):
    s.prompt("Fix the total")
    s.age = 60
    s.background("go test ./... | cat")
    task = s.shells[0][0]
    s.start(f"sleep 5 && cat ~/tasks/{task}.output")
    s.age = 30
    s.background_ends(printed)
    s.finish(printed)
    s.expect(check_result=result)


def test_preview_of_an_oversized_output_is_not_the_whole(s):
    s.prompt("Fix the total")
    s.start("go test ./... | cat")
    s.finish("<persisted-output>\nOutput too large (54KB). Full output saved to: /a/b.txt\n\nok  \tshop/a\t0.1s\n")
    s.expect(check_result="unknown")


def test_oversized_output_is_judged_by_its_end(s):
    s.prompt("Fix the total")
    s.start("go test ./... | cat")
    s.finish("ok  \tshop/a\t0.1s", persistedOutputPath="/elsewhere/tool-results/b1.txt")
    s.expect(check_result="unknown")
    s.project.write(s.path.with_suffix("") / "tool-results/b2.txt", "ok  \tshop/a\t0.1s\n" * 9000 + "FAIL\n")
    s.start("go test ./... | cat")
    s.finish("ok  \tshop/a\t0.1s", persistedOutputPath="/elsewhere/tool-results/b2.txt")
    s.expect(check_result="failed")
