"""A commit or a push as a check. What its hook printed counts for more than what the hook's file says."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from slated.facts import CheckClass, Hook
from slated.rules.acts import GitAct
from slated.shell.hooks import HookReport
from slated.shell.names import combined_kind
from slated.shell.runners import Kind
from slated.shell.summaries import Summary
from slated.shell.verdict import Verdict

_HOOKS_OFF = re.compile(r"\b(?:HUSKY=0|LEFTHOOK=(?:0|false)|SKIP=|LEFTHOOK_EXCLUDE=|core\.hooksPath=)")


class HookRun(NamedTuple):
    kind: CheckClass
    verdict: Verdict


def push_through(act: GitAct, hook: Hook | None, *, is_running: bool, is_retry: bool) -> HookRun | None:
    """`hook` is None where its file is gone, or shows no check."""
    if act.action.skips_hook:
        return None
    report, verdict, hook = act.outcome.git if act.outcome else None, act.verdict, _unless_skipped(act, hook)
    if is_running:
        return HookRun(hook.check, verdict) if hook else None
    if report and report.hook_refused and verdict.hook and verdict.hook.failed:
        return _failed_steps(verdict, verdict.hook, "the hook refused the push")
    if hook is None:
        shown = verdict.hook
        return _of_kinds(shown.passed, Verdict("passed", "its output")) if shown and not shown.refusal else None
    if report and report.hook_refused:
        return HookRun(hook.check, Verdict("failed", "the hook refused the push", verdict.summary))
    if not (report and (report.reached_remote or verdict.result == "passed") and hook.installed <= act.event.ended):
        return HookRun(hook.check, verdict) if is_retry and verdict.result == "unknown" else None
    passed, shown = Verdict("passed", "the push reached the remote"), verdict.hook
    if shown and shown.skipped:
        return _of_kinds(((hook.check.covers or frozenset()) - shown.skipped) | shown.passed, passed)
    return HookRun(hook.check, passed)


def commit_through(act: GitAct, hook: Hook | None, *, is_running: bool, is_retry: bool) -> HookRun | None:
    """`hook` is None where its file is gone, or shows no check. `is_retry` says that a refusal of its stands."""
    if act.subcommand != "commit" or act.action.skips_hook or _HOOKS_OFF.search(act.event.text):
        return None
    hook = _unless_skipped(act, hook)
    if is_running:
        return HookRun(hook.check, act.verdict) if hook and hook.installed <= act.event.at else None
    summary, shown = act.verdict.summary, act.verdict.hook or HookReport()
    if shown.failed:
        basis = "the hook let the commit through" if act.surely_committed else "the hook refused the commit"
        return _failed_steps(act.verdict, shown, basis)
    if hook and summary and summary.verdict == "failed" and not act.surely_committed:
        return HookRun(hook.check, Verdict("failed", "the hook refused the commit", summary))
    if not act.surely_committed:
        if act.verdict.result != "unknown":
            return None
        passed = _of_kinds(shown.passed, Verdict("passed", "its output", hook=shown))  # a quiet commit behind a pipe
        return passed or (HookRun(hook.check, act.verdict) if hook and is_retry else None)
    kinds = (_listed(act, hook) - shown.skipped) | shown.passed
    return _of_kinds(kinds, Verdict("passed", "the commit was made", summary, hook=shown))


def _unless_skipped(act: GitAct, hook: Hook | None) -> Hook | None:
    """Where the command line or the agent may have switched it off, it must show itself."""
    has_shown = act.verdict.summary or act.verdict.hook or (act.outcome and act.outcome.git.hook_refused)
    return hook if has_shown or not (act.event.may_skip_hooks or _HOOKS_OFF.search(act.event.text)) else None


def _failed_steps(verdict: Verdict, shown: HookReport, basis: str) -> HookRun | None:
    summary = verdict.summary
    said = summary if summary and summary.verdict == "failed" else Summary("failed", shown.refusal)
    summary = replace(said, failed_kinds=(*sorted(shown.failed),))
    return _of_kinds(shown.failed, Verdict("failed", basis, summary, hook=shown))


def _listed(act: GitAct, hook: Hook | None) -> frozenset[Kind]:
    """What its file says that it ran. A summary shows that it did run, whenever it was installed."""
    if not (hook and hook.check.covers and (act.verdict.summary or hook.installed <= act.event.ended)):
        return frozenset()
    return hook.check.covers - {"tests"} if hook.may_skip_tests and not act.verdict.hides_hook else hook.check.covers


def _of_kinds(kinds: frozenset[Kind], verdict: Verdict) -> HookRun | None:
    kind = combined_kind(sorted(kinds))
    return HookRun(CheckClass(kind, "its hook runs such checks", kinds), verdict) if kind else None
