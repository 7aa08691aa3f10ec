import pytest

from slated.prose.claims import claims_of


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("All 48 tests pass.", True),
        ("- **Tests:** 12 passed, 0 failed", True),
        ("The test suite is green, but I did not run the linter.", True),
        ("The tests should pass now.", False),
        ("The new page covers:\n- Making sure all tests pass", False),
        ("The tests don't pass yet.", False),
        ("Once the tests pass, merge it.", False),
        ("10 tests passed and 2 failed.", False),
        ("The test passes a mock to the cart.", False),
        ("```\nall tests pass\n```", False),
        ("Run `pytest` to confirm that all tests pass.", False),
        ("Next steps:\n1. Verify tests pass", False),
        ("- [ ] Tests pass", False),
        ("Apart from the rename, the logic is the same and all tests pass.", True),
        ("Next I tidy up while keeping the tests green.", False),
        ("You said the tests pass on main.", False),
        ("The badge turns green after all tests pass.", False),
        ("After the fix, all tests pass.", True),
        ("I ran it to confirm that all tests pass.", True),
        ("Run finished and all 42 tests pass.", True),
        ("The bug you reported is fixed and all tests pass.", True),
        ("───── All tests pass ─────", True),
        ("The option lets suites like this one to pass overrides.", False),
        ("| Workflow specs | PASS |", False),
        ("All 117 tests continue to pass.", True),
        ("The mock makes the test pass regardless of the total.", False),
        ("Locally the package is there, so the tests pass.", False),
        ("I rounded the total, so the tests pass now.", True),
        ("Verification: `go test ./...` passed.", True),
        ("`npm run test:unit` passes.", True),
        ("- `CI=1 uv run pytest -q` — 12 passed", True),
        ("`npm test` should pass now.", False),
        ("`npm test` passes `--runInBand` to the runner.", False),
        ("`pytest` ran: 10 passed and 2 failed.", False),
        ("`npm run build` passes.", False),
        ("`cart_test.go` passes one more argument.", False),
        ("`test -f cart.py` passes.", False),
        ("The guard `pytest.raises` passes silently.", False),
    ],
)
def test_what_is_a_claim(reply, claims):
    assert bool(claims_of(reply).tests_pass) == claims


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("Committed and pushed.", True),
        ("I pushed the fix to `total`.", True),
        ("Pushed a fix to handle empty carts.", True),
        ("Committed and pushed to staging.", True),
        ("Both commits are pushed to the PR.", True),
        ("The event is now pushed to the queue.", False),
        ("The image is pushed to the registry on every tag.", False),
        ("I pushed the validation down into the model.", False),
        ("The body is what we pushed.", False),
        ("It is fixed and pushed to production.", True),
        ("Errors are now collected and pushed to Sentry.", False),
        ("After this is pushed, the workflow runs.", False),
        ("The last pushed commit had a typo.", False),
        ("Rebased on main and force-pushed.", True),
        ("Branch `total` is pushed.", True),
        ("The first run ended with 61 pushed.", False),
        ("I pushed the same path-aware contract down through the stores.", False),
        ("The cost is bounded by the objects being pushed.", False),
        ("The first 2 batches (already pushed) get skipped.", False),
        ("The checks were pushed further toward one place.", False),
        ("It goes stale when commits are squashed/force-pushed.", False),
    ],
)
def test_what_is_a_claim_of_a_push(reply, claims):
    assert bool(claims_of(reply).pushed) == claims


@pytest.mark.parametrize("reply", ["After it's merged to main, delete it.", "This can now be safely merged into main."])
def test_merge_that_is_still_to_come_is_no_claim(reply):
    assert not claims_of(reply).on_trunk
