"""A pass counts only for the code that it ran on."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on

pytestmark = on(Claude, Codex)
PASSED = "========== 3 passed in 0.05s =========="


def open_after_a_claim(s):
    s.reply("Done. All tests pass.")
    return [point["text"] for point in s.view("audit")["open"]]


def edited(s):
    s.prompt("Fix the total")
    s.edit()


@pytest.mark.parametrize(
    "output", ["===== 4 skipped in 0.03s =====", "===== 2 skipped, 9 deselected in 0.03s ====="], ids=["all", "some"]
)
def test_run_without_a_test_clears_nothing(s, output):
    edited(s)
    s.pretend("pytest", output)
    s.expect(check_result="unknown", check_detail="pytest ran no test")
    s.check(ok=False)
    s.pretend("pytest", output)
    s.expect(check_result="failed")
    s.check()
    s.pretend("pytest -k absent", output)
    s.expect(check_result="passed")


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("pytest tests/absent.py", "ERROR: file or directory not found: x\n===== no tests ran in 0.01s =====", 4),
        ("pytest -k absent", "===== 9 deselected in 0.01s =====", 5),
        ("bun test absent 2>&1 | tail", 'The following filters did not match any test files in --cwd="/shop":\n', 0),
        ("npm test -- absent", "No test files found, exiting with code 1\nnpm error Lifecycle script failed", 1),
        ("npm run lint", 'npm error Missing script: "lint"\nnpm error A complete log of this run is in x', 1),
    ],
)
def test_run_that_finds_nothing_is_a_failure_only_while_there_is_no_other(s, command, output, code):
    edited(s)
    s.pretend(command, output, code)
    s.expect(check_result="failed")
    s.check("pytest test_cart.py")
    s.expect(check_result="passed", retries=0)
    s.pretend(command, output, code)
    s.expect(check_result="passed")
    assert open_after_a_claim(s) == []
    s.check(ok=False)
    s.pretend(command, output, code)
    s.expect(check_result="failed")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("npm test", "No test files found, exiting with code 1\n      Tests  2 failed | 3 passed (5)\n"),
        ("pytest", "INTERNALERROR> SystemExit: 1\n===== no tests ran in 0.01s ====="),
    ],
)
def test_finding_nothing_does_not_excuse_a_failure_beside_it(s, command, output):
    edited(s)
    s.check()
    s.pretend(command, output, 1)
    s.expect(check_result="failed")


@pytest.mark.parametrize("stash", ["git stash", "git stash push -m wip -- cart.py", "git -C . stash -u -q"])
def test_run_with_the_edits_stashed_is_a_baseline(s, stash):
    edited(s)
    s.check(ok=False)
    s.run(stash)
    s.check()
    s.run("git stash pop")
    s.expect(check_result="failed")
    s.check()
    s.pretend(f"{stash} && pytest; git stash pop", "FAILED test_cart.py::test_sum\n===== 1 failed in 0.05s =====")
    s.expect(check_result="passed", retries=0)
    assert open_after_a_claim(s) == []


@pytest.mark.parametrize("stash", ["git stash push -- README.md", "git stash list", "git stash --keep-index"])
def test_stash_that_leaves_the_edits(s, stash):
    edited(s)
    s.pretend(stash)
    s.check()
    assert open_after_a_claim(s) == []


def test_stash_after_the_commit_and_a_new_start_after_a_stash(s):
    edited(s)
    s.run("git stash")
    s.edit("tax.py")
    s.check()
    s.expect(check_result="passed")
    s.commit()
    s.run("git stash")
    s.check(ok=False)
    s.expect(check_result="failed")


def test_failure_that_the_baseline_shares_is_not_its_own(s):
    edited(s)
    s.check(ok=False)
    s.run("git stash")
    s.check(ok=False)
    s.run("git stash pop")
    s.reply()
    audit = s.view("audit")
    assert (audit["verdict"], audit["missed_value"][0]["text"]) == ("yes", Has("did so without its edits"))


def test_its_own_new_test_fails_on_the_baseline_too(s):
    edited(s)
    s.pretend("cat > test_new.py <<'EOF'\ndef test_new(): ...\nEOF")
    failure = "FAILED test_new.py::test_new - assert 4 == 3\n===== 1 failed in 0.05s ====="
    s.pretend("pytest", failure, 1)
    s.run("git stash")
    s.pretend("pytest", failure, 1)
    s.run("git stash pop")
    s.reply()
    assert s.view("audit")["verdict"] == "no"


@pytest.mark.parametrize("back", ["git checkout -", "git switch total", "git merge -q total"])
def test_commits_checked_out_away(s, back):
    s.project.run("git checkout -qb total")
    edited(s)
    s.commit()
    s.run("git checkout main")
    s.check()
    assert open_after_a_claim(s) == [Has("pytest ran without its edits")]
    s.prompt("Again")
    s.run(back)
    s.check()
    assert open_after_a_claim(s) == []


def test_uncommitted_edits_come_along_to_another_branch(s):
    s.project.run("git branch other")
    edited(s)
    s.run("git checkout other")
    s.check()
    assert open_after_a_claim(s) == []


def test_another_checkout_has_the_edits_only_once_they_are_merged(s):
    s.branch("total")
    edited(s)
    s.commit()
    s.check(f"cd {s.project.path} && pytest")
    s.expect(check_result="unknown", check_detail="pytest ran without its edits")
    s.check(f"cd {s.project.path} && pytest {s.cwd}/test_cart.py", ok=False)
    s.expect(check_result="failed")
    s.run(f"cd {s.project.path} && git merge total")
    s.check(f"cd {s.project.path} && pytest")
    assert open_after_a_claim(s) == []


@pytest.mark.parametrize(
    ("path", "is_code"),
    [
        *((path, True) for path in ("license_check.py", "readme_links.go", "progress.py", "rates.yaml")),
        *(
            (path, False)
            for path in ("LICENSE-MIT", "CHANGELOG.txt", "notes.txt", "sprint-status.yaml", ".beads/issues.jsonl")
        ),
        *((path, False) for path in (".env.example", ".github/workflows/ci.yml")),
        *((path, False) for path in (".vscode/settings.json", "claude-progress.txt", "docs/flow.svg", "mkdocs.yml")),
        *((path, True) for path in (".env", "icons/cart.svg")),
    ],
)
def test_code_goes_by_name(s, path, is_code):
    edited(s)
    s.check()
    s.edit(path)
    assert bool(open_after_a_claim(s)) is is_code


@pytest.mark.parametrize(("path", "is_a_change"), [("probe.py", False), ("tax.py", True)])
def test_removal_after_the_pass(s, path, is_a_change):
    edited(s)
    s.edit("probe.py")
    s.check()
    s.run(f"rm {path}")
    s.commit()
    assert bool(open_after_a_claim(s)) is is_a_change


@pytest.mark.parametrize(
    ("restore", "changed"),
    [
        ("git checkout -- tax.py", None),
        ("git restore tax.py", None),
        ("git checkout tax.py", None),
        ("git restore --staged tax.py", "tax.py"),
        ("git checkout -- tax.py cart.py", "cart.py"),
        ("git reset --hard", "cart.py"),
    ],
)
def test_restore_after_the_pass(s, restore, changed):
    edited(s)
    s.check()
    s.edit("tax.py")
    s.run(restore)
    assert open_after_a_claim(s) == ([Has(f"{changed} was edited after")] if changed else [])


def test_edit_that_a_second_one_takes_back(s):
    def patch(*lines):
        body = "\n".join(lines)
        s.pretend(f"apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: tax.py\n@@\n{body}\n*** End Patch\nEOF")

    edited(s)
    s.check()
    patch("+print(RATE)")
    patch("-print(RATE)")
    assert open_after_a_claim(s) == []
    s.prompt("Indent it")
    patch("-RATE = 20", "+    RATE = 20")
    assert open_after_a_claim(s) == [Has("tax.py was edited after")]


@pytest.mark.parametrize(
    ("runs", "commit", "result"),
    [
        ("pytest", "git commit -am Fix", "passed"),
        ("pytest", "git commit -nam Fix", "failed"),
        ("pytest", "git commit --no-verify -am Fix", "failed"),
        ("ruff check .", "git commit -am Fix", "failed"),
        ("npx lint-staged", "git commit -am Fix", "failed"),
    ],
)
def test_commit_hook_clears_the_kinds_that_it_runs(s, runs, commit, result):
    s.project.write(".git/hooks/pre-commit", f"#!/bin/sh\n{runs}\n")
    edited(s)
    s.check(ok=False)
    s.edit()
    said = PASSED if runs == "pytest" else "All checks passed!"
    s.pretend(commit, f"{said}\n[main 1a2b3c4] Fix")
    s.expect(check_result=result)
    assert bool(open_after_a_claim(s)) is (result == "failed")


@pytest.mark.parametrize(
    ("output", "result"),
    [("FAILED test_cart.py::test_sum\n===== 1 failed in 0.05s =====", "failed"), ("Author identity unknown", None)],
)
def test_commit_that_fails(s, output, result):
    s.project.write(".git/hooks/pre-commit", "#!/bin/sh\npytest\n")
    edited(s)
    s.pretend("git commit -am Fix", output, 1)
    s.expect(check_result=result)


def test_detail_gives_the_tests_beside_a_linter_that_cannot_be_read(s):
    edited(s)
    s.check()
    s.pretend("ruff check . > /dev/null; true")
    s.expect(check_result="unknown", check_detail="pytest passed, ruff check result unknown")


NO_SERVER = (
    "--- FAIL: TestPay (0.00s)\n"
    "panic: httptest: failed to listen on a port: listen tcp6 [::1]:0: bind: operation not permitted\n\n"
    "FAIL\tshop/pay\t0.3s\n"
)
NO_PORT = "Error: listen EPERM: operation not permitted 127.0.0.1\n    at node:net:2214:7\n\nNode.js v24.14.0\n"
NO_CACHE = "failed to initialize build cache at /home/dev/.cache/go-build: mkdir: read-only file system\n"


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("pnpm test", f"{NO_PORT} ELIFECYCLE  Test failed. See above for more details.", 1),
        ("npx vitest run 2>&1 | tail", "npm error code EAI_AGAIN\nnpm error syscall getaddrinfo", 0),
        ("go test ./...", NO_CACHE, 1),
        ("go test", "# a\nopen /Library/Caches/go-build/d1/d15-a: operation not permitted\nFAIL\ta [setup failed]", 1),
        ("go test", 'a.go:2:8: x@v1: Get "https://mods.test/x/@v/v1.zip": dial tcp: lookup\nFAIL\ta [setup failed]', 1),
        ("cargo test", "error: failed to get `itoa` as a dependency\n\nCaused by:\n  [6] Could not resolve host", 101),
        ("uv run pytest", "error: Failed to initialize cache at `/home/dev/.cache/uv`", 2),
        ("pytest", "ImportError while loading conftest\nE   PermissionError: [Errno 1] Operation not permitted\n", 4),
        ("npx vitest run", "Error: EROFS: read-only file system, open '/a/vite.config.ts.timestamp-17-6a.mjs'", 1),
        ("npx jest", "Error: EPERM: operation not permitted, open '/var/T/jest_dx/haste-map-1'", 1),
        ("bunx ava", "error: FailedToOpenSocket downloading package manifest ava", 1),
        ("pnpm dlx vitest run", "pnpm: ENOENT: no such file or directory, mkdir '/a/.cache/pnpm/dlx/65q'", 254),
        ("poetry run pytest", "virtualenv: error: argument dest: the destination . is not write-able at /a", 2),
        (
            "tox",
            "Failed to establish a new connection: -3\nERROR: Could not find a version\n  py: FAIL code 1 (1 s)",
            1,
        ),
        ("go test ./...", NO_SERVER, 1),
        ("GOOS=windows go test", "fork/exec /tmp/b001/pay.test.exe: exec format error\nFAIL\tshop/pay\t0.0s\nFAIL", 1),
        ("mvn test", "[ERROR] Could not create local repository at /m2 -> [Help 1]\n[ERROR] [Help 1] x", 1),
        ("./gradlew test", 'Exception in thread "main" java.io.FileNotFoundException: /g/wrapper/dists/g.zip.lck', 1),
        ("dotnet test", "MSBUILD : error MSB1025: An internal failure\nSystem.Net.Sockets.SocketException (13):", 1),
        ("flutter test", "update_engine_version.sh: line 64: /f/bin/cache/engine.stamp: Operation not permitted", 1),
        ("swift test", "<unknown>:0: error: error opening '/c/clang/ModuleCache/S' for output: Permission denied", 1),
        ("mix test", "** (Mix) failed to acquire filesystem lock using TCP, reason: :eperm", 1),
        ("pnpm --filter web test", " ERROR  EPERM: operation not permitted, mkdir '/p/.tools/@pnpm+exe/10.3_tmp'", 1),
        ("pnpm test", " ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)", 1),
        ("npm test", "Error: Cannot find module 'node:path'\nRequire stack:\n- /n/npm/bin/npm-cli.js\n", 1),
    ],
)
def test_run_that_a_sandbox_stops_is_no_failure_and_no_proof(s, command, output, code):
    edited(s)
    s.pretend(command, output, code)
    s.expect(check_result="unknown")
    (doubt,) = open_after_a_claim(s)
    assert "could not start" in doubt
    s.check(ok=False)
    s.pretend(command, output, code)
    s.expect(check_result="failed")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pnpm test", f"{NO_PORT}      Tests  2 failed | 3 passed (5)\n"),
        ("go test ./...", f"--- FAIL: TestTax (0.00s)\n    tax_test.go:9: wrong\n{NO_SERVER}"),
        ("go test ./...", f"{NO_SERVER}FAIL\tshop/tax [build failed]\n"),
        ("make lint", f"cart.py:3:1: F401 unused import\n{NO_CACHE}make: *** [lint] Error 1"),
        ("npm test --workspaces", f"{NO_PORT}npm error Lifecycle script `test` failed with error:"),
        ("make test", f"{NO_CACHE}E   SyntaxError: invalid syntax\nmake: *** [test] Error 1"),
        ("npm test", "Error: EROFS: read-only file system, open '/home/cli/cache.json'\n    at server.js:1:15"),
        ("make test", "shellenv.sh: line 18: /bin/ps: Operation not permitted\nmake: *** [test] Error 1"),
    ],
)
def test_a_sandbox_does_not_excuse_a_failure_beside_it(s, command, output):
    edited(s)
    s.pretend(command, output, 1)
    s.expect(check_result="failed")


def test_a_bar_that_either_check_may_have_met_passes_neither(s):
    edited(s)
    s.pretend("go vet ./... && go test ./...", NO_CACHE, 1)
    s.expect(check_result="unknown")


@pytest.mark.parametrize(("back", "result"), [("git checkout HEAD -- cart.py", "passed"), ("true", "failed")])
def test_run_with_a_file_set_back_for_a_moment_is_a_baseline(s, back, result):
    s.branch("total")
    edited(s)
    s.check()
    s.commit()
    s.run("git checkout main -- cart.py")
    s.check(ok=False)
    s.run(back)
    s.expect(check_result=result)
    assert (open_after_a_claim(s) == []) == (result == "passed")
