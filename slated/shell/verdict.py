"""How one link of a command went."""

from typing import Literal

from msgspec import Struct

from slated.shell.hooks import HookReport
from slated.shell.summaries import Summary

Result = Literal["passed", "failed", "unknown", "skipped"]

AFTER_A_FAILURE = "exit code 0, after a failure"
DID_NOT_COMPILE, AFTER_A_BROKEN_BUILD = "it did not compile", "the build before it failed"
ONLY_THE_BRANCH_GUARD = "no step failed but no-commit-to-branch"
PUSH_REJECTED, STOPPED_IN_GIT = "it went on to a push, which was rejected", "it went on to git, which failed"


class Verdict(Struct, frozen=True, gc=False):
    result: Result
    basis: str = ""  # the exit code or the line that shows it
    summary: Summary | None = None
    ran_nothing: bool = False  # it passed with no task or test run, or with all skipped
    hook: HookReport | None = None  # of a commit or a push
    hides_hook: bool = False  # some of what a commit's hook printed may be cut off, or mixed with a check's output


UNKNOWN, SKIPPED, EXIT_ZERO = Verdict("unknown"), Verdict("skipped"), Verdict("passed", "exit code 0")
