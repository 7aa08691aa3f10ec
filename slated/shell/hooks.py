"""What git's hooks print about their steps: pre-commit, lefthook, lint-staged and husky, or a tool by itself."""

import re

from msgspec import Struct

from slated.base.patterns import matches
from slated.shell.names import kind_of_name
from slated.shell.runners import Kind
from slated.shell.summaries import line_at

# Each has one group, a step's name.
_PASSED = r"^(\w[^\n]*?)\.{3,}Passed$|^  ✓ (\S+) +· |^✔️ +(\S+)(?: \(|$)"
_FAILED = r"^(\w[^\n]*?)\.{3,}Failed$|^  ✗ (\S+) +· |^│ (\S+) › exit status [1-9]|^🥊 +(\S+)(?::| \(|$)"
_SKIPPED = r"^(\w[^\n]*?)\.{3,}(?:\(no files to check\))?Skipped$|^  ○ (\S+) +· |^│ +(\S+) \(skip\)"
_FAILED_WITH_NOTES = r"^(\w[^\n]*?)\.{3,}Failed$((?:\n- .*)*)"
# Test runners print these marks too, so only a tool's name counts. Prose is no code to lint.
_STAGED_TOOL = r"(?:npx |pnpm |bunx )?(eslint|oxlint|stylelint|ruff|rubocop|tsc|jest|vitest)\b"
_STAGED_PASSED = rf"^(?:✔|\[COMPLETED\]) {_STAGED_TOOL}"
_STAGED_FAILED = rf"^(?:✖|\[FAILED\]) {_STAGED_TOOL}"
_REFUSED = r"^husky - (?:pre-commit|commit-msg) (?:script failed|hook exited)"
_BRANCH_GUARD = r"^.*\.\.\.Failed\n- hook id: no-commit-to-branch(?:\n- .*)*"  # pre-commit's fails all work on main
_KINDS: frozenset[Kind] = frozenset({"tests", "lint", "types"})


class HookReport(Struct, frozen=True, gc=False):
    """The kinds of check that a hook was seen to run, or to leave out."""

    passed: frozenset[Kind] = frozenset()
    failed: frozenset[Kind] = frozenset()
    skipped: frozenset[Kind] = frozenset()
    refusal: str = ""  # the line that shows one
    saw_only_staged: bool = False  # files


def hook_report(text: str, *, tests_passed: bool = False) -> HookReport | None:
    """`tests_passed` is by a runner's summary that nothing but the hook can have printed."""
    staged, failures = _kinds(matches(_STAGED_PASSED, text)), matches(f"{_FAILED}|{_STAGED_FAILED}", text)
    passed = _kinds(matches(_PASSED, text)) | staged
    if tests_passed:
        passed |= {"tests"}
    refusal = next(map(line_at, failures or matches(_REFUSED, text)), "")
    report = HookReport(passed, _kinds(failures), _kinds(matches(_SKIPPED, text)) - passed, refusal, bool(staged))
    return None if report == HookReport() else report


def kinds_failed_in_pre_commit(text: str) -> frozenset[Kind]:
    """A step that only rewrote files counts as lint. There are none if any step's kind cannot be told."""
    steps = matches(_FAILED_WITH_NOTES, text)
    kinds = {kind_of_name(step[1]) or ("lint" if "files were modified" in step[2] else None) for step in steps}
    return _KINDS.intersection(kinds) if kinds <= _KINDS else frozenset()


def after_the_branch_guard(text: str) -> str | None:
    """What pre-commit went on to print, where that is its only step to have failed."""
    guards = matches(_BRANCH_GUARD, text)
    return text[guards[-1].end() :] if guards and text.count("...Failed") == len(guards) else None


def _kinds(steps: list[re.Match[str]]) -> frozenset[Kind]:
    return _KINDS.intersection(kind_of_name(step[1]) for step in steps)
