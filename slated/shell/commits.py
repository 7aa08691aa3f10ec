"""A commit's or a push's verdict, with what its hook printed."""

from msgspec.structs import replace

from slated.shell.git_output import GitReport
from slated.shell.hooks import HookReport, after_the_branch_guard, hook_report
from slated.shell.summaries import any_pass_in
from slated.shell.swallowed import swallowed_in
from slated.shell.verdict import AFTER_A_FAILURE, ONLY_THE_BRANCH_GUARD, Verdict
from slated.shell.views import View


def push_tried(verdict: Verdict, view: View, git: GitReport) -> Verdict:
    said = view.text.partition(git.commits[-1].sha)[2] if git.commits else view.text
    return replace(verdict, hook=report) if (report := hook_report(said)) else verdict


def commit_made(verdict: Verdict, view: View, git: GitReport) -> Verdict:
    """What precedes git's own report is the hook's, which may let a commit through though its tests fail."""
    if git.commits:
        before = view.text.partition(git.commits[0].sha)[0].rpartition("\n")[0]
        view = replace(view, text=f"{before}\n")
    if not view.text.strip():
        return verdict
    summary = any_pass_in(view.text)
    report = hook_report(view.text, tests_passed=bool(summary and view.is_first and any_pass_in(view.text, "tests")))
    if report and report.refusal:  # of an earlier attempt on the same line
        report = HookReport(report.passed, skipped=report.skipped)
    elif (found := swallowed_in("tests", replace(view, alone=view.is_first))) and found.is_sure:
        return Verdict("passed", AFTER_A_FAILURE, found.summary, hook=HookReport(failed=frozenset({"tests"})))
    return Verdict("passed", summary.line, summary, hook=report) if summary else replace(verdict, hook=report)


def commit_in_doubt(verdict: Verdict, view: View) -> Verdict:
    """It has failed, or its exit code is hidden and git printed nothing, as with `-q`."""
    if not view.text.strip():
        return verdict
    report = hook_report(view.text, tests_passed=bool(any_pass_in(f"{view.text}\n", "tests")))
    found = swallowed_in("gate", replace(view, alone=True))
    if found and not (report and report.failed):
        report = replace(report or HookReport(), failed=frozenset(found.summary.failed_kinds))
    if not found and after_the_branch_guard(view.text) is not None:
        return Verdict("failed", ONLY_THE_BRANCH_GUARD)  # with no summary, so no check has failed
    if verdict.result == "failed":
        return replace(verdict, summary=verdict.summary or (found and found.summary), hook=report)
    if (report and report.refusal) or (found and found.is_sure and not view.sieved):
        return Verdict("failed", report.refusal if report else "", found and found.summary, hook=report)
    return replace(verdict, hook=None if found else report)
