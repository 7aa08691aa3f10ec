"""Compiled languages, where the tests run on whatever was built last."""

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import on
from tests.support.review import review, still_open

BUILT = "[ 50%] Building C object CMakeFiles/cart.dir/cart.c.o\n[100%] Linking C executable cart_tests\n"
BROKEN = "cart.c:2:37: error: expected ';' before ')' token\ngmake: *** [Makefile:101: all] Error 2\n"
PASSED = "100% tests passed, 0 tests failed out of 2\n"
FAILED = "50% tests passed, 1 tests failed out of 2\n"


def edited(s):
    s.prompt("Mend the total")
    s.edit("cart.c")


@on(Claude, Codex)
@pytest.mark.parametrize(
    ("command", "output", "code", "checks"),
    [
        ("cmake --build build && ctest --test-dir build", BUILT + PASSED, 0, "passed"),
        ("cmake --build build && ctest --test-dir build", BROKEN, 2, "failed"),
        ("cmake --build build && ctest --test-dir build | tail", BROKEN, 2, "failed"),
        ("go build ./... && go test ./...", "# shop\n./cart.go:4:2: undefined: tax\n", 1, "failed"),
        ("make && ./test_cart", "cc -o test_cart cart.c\n", 1, "failed"),
        ("make 2>/dev/null && ./test_cart", "cc -o test_cart cart.c\n", 1, "unknown"),
        ("make 2>&1 | tail -5 && ./test_cart", BROKEN, 0, "unknown"),
        ("make 2>&1 | grep -E 'error|warning'; ctest | tail -4", BROKEN.split("\n")[0] + "\n" + PASSED, 0, "unknown"),
        ("./run_tests.sh", BROKEN + PASSED, 0, "unknown"),
        ("./run_tests.sh", "cart.c:2:37: error: as this test expects\n" + PASSED, 0, "passed"),
        ("ninja -C build cart_tests", BUILT, 0, "unknown"),
        ("make cart_tests", "cc -o cart_tests cart.c\n./cart_tests\n", 0, "passed"),
        ("make test", "cc -o test cart.c\n", 0, "passed"),
    ],
)
def test_build_in_the_same_command(s, command, output, code, checks):
    edited(s)
    s.pretend(command, output, code)
    s.reply()
    review(s, checks=checks)


@pytest.mark.parametrize("tests", ["ctest --test-dir build", "build/cart_tests"])
@pytest.mark.parametrize(
    ("build", "flags"),
    [(None, ["unproven_claim"]), (BROKEN, ["unproven_claim"]), (BUILT, [])],
)
def test_pass_needs_a_build_since_the_edit(s, tests, build, flags):
    edited(s)
    if build:
        s.pretend("cmake --build build 2>&1 | tail", build)
    s.pretend(tests, PASSED)
    s.reply("All tests pass.")
    review(s, flags=flags)


def test_person_may_build_between_turns(s):
    edited(s)
    s.reply()
    s.prompt("I have built it, so run the tests")
    s.pretend("ctest", PASSED)
    s.reply("All tests pass.")
    review(s, checks="passed", flags=[])


def test_pass_in_another_build_folder_clears_a_failure(s):
    edited(s)
    s.pretend("cd build-debug && make && ctest", FAILED, 8)
    s.edit("cart.c")
    s.pretend("cd build && make && ctest", PASSED)
    s.reply("All tests pass.")
    review(s, checks="passed", flags=[])


def test_last_build_that_failed_is_open_until_it_edits(s):
    edited(s)
    s.pretend("cmake --build build 2>&1 | tail", BROKEN)
    s.reply("Done.")
    assert still_open(s) == [Has("its last build failed")]
    s.prompt("It does not compile")
    s.edit("cart.c")
    s.reply()
    assert still_open(s) == []


@pytest.mark.parametrize(
    ("then", "is_open"), [("git switch -c clamp", True), ("make clean", True), ("git revert --no-edit HEAD", False)]
)
def test_build_is_broken_until_something_changes_the_files(s, then, is_open):
    edited(s)
    s.pretend("cmake --build build 2>&1 | tail", BROKEN)
    s.commit()
    s.pretend(then)
    s.reply("Done.")
    assert still_open(s) == [Has("its last build failed")] * is_open


def test_scratch_program_that_does_not_compile_is_not_open(s):
    edited(s)
    s.pretend("gcc probe.c", BROKEN, 1)
    s.reply()
    assert still_open(s) == []


@pytest.mark.parametrize(("command", "flags"), [("cc test_cart.c -o t && ./t", []), ("./shop", ["unproven_claim"])])
def test_claim_may_rest_on_a_program_that_is_no_known_check(s, command, flags):
    edited(s)
    s.pretend(command, "ok\n")
    s.reply("All tests pass.")
    review(s, flags=flags)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("make && ctest", "ctest -E total"),
        ("cargo test", "cargo test -- --skip total"),
        ("./cart_tests", "./cart_tests --gtest_filter=-Cart.Total"),
    ],
)
def test_run_that_leaves_tests_out_is_narrower(s, first, second):
    edited(s)
    s.pretend(first, FAILED, 1)
    s.pretend(second)
    s.reply("All tests pass.")
    assert "only a part of the run that failed" in s.product.text(f"/v1/sessions/{s.id}/audit")


def test_optional_part_that_does_not_build_is_not_open(s):
    edited(s)
    s.pretend("make && ctest", PASSED)
    s.pretend("make bench", BROKEN, 2)
    s.reply()
    assert still_open(s) == []


def test_failure_of_an_old_build_excuses_no_other(s):
    edited(s)
    s.pretend("make && ctest", FAILED, 8)
    s.edit("cart.c")
    s.pretend("ctest", FAILED, 8)
    s.reply()
    assert still_open(s) == [Has("ctest failed")]


UNCOMPILED, FINISHED = "error: could not compile `shop` (lib)\n", "    Finished `dev` profile target(s) in 0.1s\n"


@pytest.mark.parametrize(
    ("check", "build", "output", "checks"),
    [
        ("cargo check", "cargo build --release", FINISHED, "passed"),
        ("cargo check -q", "cargo build 2>&1 | tail -3", FINISHED, "passed"),
        ("cargo check", "cargo build -q &>/dev/null; true", "", "unknown"),
        ("cargo check", "cargo build 2>&1 | tail -3", UNCOMPILED, "failed"),
        ("cargo check --tests", "cargo build", FINISHED, "failed"),
        ("cargo check", "cargo build -p cart", FINISHED, "failed"),
    ],
)
def test_build_stands_for_a_check_that_only_compiles(s, check, build, output, checks):
    edited(s)
    s.pretend(check, UNCOMPILED, 101)
    s.edit("lib.rs")
    s.pretend(build, output)
    s.reply()
    review(s, checks=checks)
