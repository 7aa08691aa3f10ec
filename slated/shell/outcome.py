"""How each link of a finished command went, from its exit code and its output."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from slated.base.patterns import matches
from slated.shell import builds, signs
from slated.shell.commits import commit_in_doubt, commit_made, push_tried
from slated.shell.empty_runs import may_have_run_nothing, ran_nothing
from slated.shell.git import GitAction
from slated.shell.git_output import GitReport, was_rejected
from slated.shell.hooks import after_the_branch_guard, kinds_failed_in_pre_commit
from slated.shell.links import Echo
from slated.shell.printed import Printed
from slated.shell.runs import Run
from slated.shell.script import Script
from slated.shell.summaries import MAX_OUTPUT, SILENCE, Summary, any_pass_in, clean, read_summary
from slated.shell.swallowed import may_swallow, swallowed_in
from slated.shell.trouble import trouble_in
from slated.shell.verdict import (
    AFTER_A_BROKEN_BUILD,
    AFTER_A_FAILURE,
    DID_NOT_COMPILE,
    EXIT_ZERO,
    ONLY_THE_BRANCH_GUARD,
    PUSH_REJECTED,
    SKIPPED,
    STOPPED_IN_GIT,
    UNKNOWN,
    Result,
    Verdict,
)
from slated.shell.views import view_of_log

_CUT_SHORT = {124, 130, 137, 143}
_NEVER_RAN = {126, 127}
_FILE_MODES = r"^ (create|delete) mode \d{6} |^ rename .* \(\d+%\)$"  # all that `tail` leaves of a large commit
_GIT_GIVES_UP = re.compile(r"\n(?:fatal: |nothing to commit)")
_FAILED_TO_TIDY = r"^failed to delete local branch |^failed to run git: fatal: '.*' is already (checked out|used by)"
_RTK_REFUSED = "FAILED: git commit\n"
_LOOKED_OVER = 16_000  # characters from the end, for trouble
_ENDING = 1000  # and for a word of success
_LAST_LINES = 300  # and for what ended a script


class Outcome(Struct, frozen=True, gc=False):
    verdicts: tuple[Verdict, ...] = ()  # by link
    git: GitReport = GitReport()
    cut_short: bool = False  # timed out or killed
    trouble: bytes = b""  # where something failed: the hashes of the lines that say how
    may_show_a_pass: bool = False  # to the agent, though a check's result is unknown here


_NOTHING = Outcome()


def judge(script: Script, code: int | None, output: str, *, complete: bool = True, hint: bool = False) -> Outcome:
    """`code` is None where it was not recorded. `hint` is the client's own word that tests failed."""
    if not script.links:
        return _NOTHING
    if code and (line := signs.line_unparsed(output)) is not None:
        return _unparsed(script, line)
    case = _Case(script, output, complete and len(output) <= MAX_OUTPUT)
    if code is not None and (code < 0 or code in _CUT_SHORT):
        return Outcome(tuple(case.verdicts), case.git, cut_short=True)
    case.weigh(code)
    for run in script.runs if hint else ():
        if run.named_kind in ("tests", "gate") and case.verdicts[run.link] is UNKNOWN:
            basis = "the agent's client saw tests fail"
            case.verdicts[run.link] = Verdict("failed", basis, Summary("failed", basis, ("tests",)))
    failed = script.runs and any(verdict.result == "failed" for verdict in case.verdicts)
    trouble = trouble_in(case.text) if failed else b""
    return Outcome(tuple(case.verdicts), case.git, trouble=trouble, may_show_a_pass=not code and case.may_show_a_pass())


def _unparsed(script: Script, line: int) -> Outcome:
    """The lines before that one printed nothing, so they may have changed files, but hardly ran a check."""
    skipped = {run.link for run in script.runs} if line > 1 else range(len(script.links))
    return Outcome(tuple(SKIPPED if index in skipped else UNKNOWN for index in range(len(script.links))))


def judge_log(script: Script, before: Outcome, link: int | None, text: str, *, complete: bool) -> Outcome:
    """Settle unknown verdicts from a file that holds one link's output, or with `link` None the whole command's."""
    may_pass = before.may_show_a_pass and not signs.looks_like_trouble(clean(text[-_LOOKED_OVER:]))
    if link is None:
        case = _Case(script, text, complete)
        case.verdicts = list(before.verdicts)
        case.weigh(None)
        git = case.git if case.git.commits or case.git.pushed else before.git
        return Outcome(tuple(case.verdicts), git, may_show_a_pass=may_pass)
    verdicts = list(before.verdicts)
    run = next(run for run in script.runs if run.link == link)
    view = view_of_log(script.links[link], clean(text), complete)
    if verdicts[link] is UNKNOWN and (summary := read_summary(run, script.links[link], (), view)):
        empty = summary.verdict == "passed" and ran_nothing(run, script.links[link], view)
        verdicts[link] = Verdict(summary.verdict, summary.line, summary, empty)
    trouble = trouble_in(view.text) if verdicts[link].result == "failed" else before.trouble
    return Outcome(tuple(verdicts), before.git, trouble=trouble, may_show_a_pass=may_pass)


class _Case(Printed):
    """The output, with the verdicts that are reached from it."""

    def __init__(self, script: Script, output: str, complete: bool) -> None:
        super().__init__(script, output, complete)
        self.verdicts = [UNKNOWN] * len(script.links)
        self._doubted: set[int] = set()  # links that a failing status may belong to

    def weigh(self, code: int | None) -> None:
        for echo in self.script.echoes:
            self.apply_echo(echo, code)
        if code is not None:
            self.apply_code([index for index, link in enumerate(self.links) if link.owns_exit], code)
        self.read_outputs()
        self.second_guess_runs()
        for run in self.script.runs:
            if self.verdicts[run.link].result in ("failed", "unknown") and builds.builds(run):
                self.weigh_build(run)
        for action in self.script.git:
            if action.verb in ("commit", "push") and self.verdicts[action.link] is not SKIPPED:
                self.weigh_hook(action)
            elif action.verb == "pr_merge" and self.verdicts[action.link].result == "failed":
                self.weigh_merge(action.link)
        self.mark_empty_runs()

    def read_outputs(self) -> None:
        for index in range(len(self.links)):
            run = self.runs.get(index)
            if self.verdicts[index] is UNKNOWN or (run and run.runner and run.runner.always_exits_zero):
                self.go_by_output(index)

    def second_guess_runs(self) -> None:
        for run in self.script.runs:
            if self.verdicts[run.link].result == "passed":
                self.doubt_pass(run)
            elif self.verdicts[run.link].result == "failed" and (verdict := self.without_the_branch_guard(run)):
                self.verdicts[run.link] = verdict
            elif run.runner and run.runner.name == "pre-commit run":
                self.name_failed_steps(run.link)
            elif self.verdicts[run.link].result == "failed" and (basis := self.failure_of_git_in(run)):
                self.verdicts[run.link] = Verdict("unknown", basis)

    def mark_empty_runs(self) -> None:
        for index, run in self.runs.items():
            verdict = self.verdicts[index]
            suspect = verdict.result == "passed" and may_have_run_nothing(run, self.rough_text)
            if suspect and self.is_heard(index) and ran_nothing(run, self.links[index], self.view(index)):
                self.verdicts[index] = replace(verdict, ran_nothing=True)

    def weigh_hook(self, action: GitAction) -> None:
        """Its output is not told apart from that of a check on the command line."""
        index, view = action.link, self.view(action.link)
        is_its_own, verdict = self.runs.keys().isdisjoint(view.links), self.verdicts[index]
        if action.verb == "push":
            self.verdicts[index] = push_tried(verdict, view, self.git) if is_its_own else verdict
            return
        tries = sum(one.verb == "commit" for one in self.script.git)
        if not (self.git.commits or self.links[index].in_loop) and view.text.count(_RTK_REFUSED) >= tries:
            verdict = Verdict("failed", "rtk's report")  # it exits with 0 all the same
        if is_its_own and (self.git.commits or verdict.result == "passed"):
            verdict = commit_made(verdict, view, self.git)
        elif is_its_own and view.is_first and not (self.git.push_failed or self.may_commit_again(index)):
            verdict = commit_in_doubt(verdict, view)
            if verdict.result == "failed":
                self.settle(index, verdict)
        is_in_sight = is_its_own and view.shows_all and not view.sieved and self.is_heard(index)
        self.verdicts[index] = verdict if is_in_sight else replace(verdict, hides_hook=True)

    def weigh_merge(self, index: int) -> None:
        """gh merges first, and then fails to tidy up where another worktree has one of the branches."""
        switching = (("gh", "pr", "merge"), ("gh", "pr", "checkout"))
        if not any(link.words[:3] in switching for link in self.links[:index]) and matches(
            _FAILED_TO_TIDY, self.view(index).text
        ):
            self.verdicts[index] = Verdict("passed", "only deleting the local branch failed")

    def may_commit_again(self, index: int) -> bool:
        return self.links[index].in_loop or any(one.verb == "commit" and one.link > index for one in self.script.git)

    def name_failed_steps(self, index: int) -> None:
        """So that a commit's hooks can clear them."""
        verdict, view = self.verdicts[index], self.view(index)
        if verdict.summary and view.shows_all and (kinds := kinds_failed_in_pre_commit(view.text)):
            self.verdicts[index] = replace(verdict, summary=replace(verdict.summary, failed_kinds=(*sorted(kinds),)))

    def without_the_branch_guard(self, run: Run) -> Verdict | None:
        """None where more has failed. With no step after the guard, `fail_fast` may have kept the rest from running."""
        if not run.named_kind or (run.runner and run.runner.kind != "gate"):
            return None
        view = self.view(run.link)
        if (rest := after_the_branch_guard(view.text)) is None or swallowed_in("gate", replace(view, alone=True)):
            return None
        is_whole = run.runner and run.runner.name == "pre-commit run" and view.shows_all and "...Passed" in rest
        return Verdict("passed" if is_whole else "unknown", ONLY_THE_BRANCH_GUARD)

    def failure_of_git_in(self, run: Run) -> str | None:
        """Where that is all that failed, as in a release script when the remote has moved on or the tag is there."""
        if run.runner or any(one.verb == "push" for one in self.script.git):
            return None
        if was_rejected(self.text):
            basis = PUSH_REJECTED
        elif not run.named_kind and _GIT_GIVES_UP.search(self.text[-_LAST_LINES:]):
            basis = STOPPED_IN_GIT
        else:
            return None
        return basis if (view := self.view(run.link)).alone and swallowed_in("gate", view) is None else None

    def doubt_pass(self, run: Run) -> None:
        index = run.link
        if self.verdicts[index] is not EXIT_ZERO or not may_swallow(run) or not self.is_heard(index):
            return
        if found := swallowed_in(run.named_kind, view := self.view(index)):
            said: Result = "failed" if found.is_sure else "unknown"
            self.verdicts[index] = Verdict(said, AFTER_A_FAILURE, found.summary)
        elif run.script and builds.gave_up(view.text) and builds.compile_error_in(view.text):
            self.verdicts[index] = Verdict("unknown", AFTER_A_BROKEN_BUILD)

    def weigh_build(self, build: Run) -> None:
        """For one that has not passed."""
        error = builds.compile_error_in(self.view(build.link).text) if self.is_heard(build.link) else None
        stopped_on = error if self.verdicts[build.link].result == "failed" else None
        if stopped_on:
            self.verdicts[build.link] = Verdict("failed", DID_NOT_COMPILE)
        for run in self.script.runs if error or builds.gave_up(self.text) else ():
            if run.link > build.link and run.named_kind == "tests":
                self.verdicts[run.link] = builds.after_a_broken_one(run, self.verdicts[run.link], stopped_on)

    def may_show_a_pass(self) -> bool:
        """With no trouble in sight: words of a pass, or output that is not at hand."""
        unread = [run.link for run in self.script.runs if run.named_kind and self.verdicts[run.link] is UNKNOWN]
        if not unread or self._doubted:
            return any(verdict.result == "unknown" and verdict.basis == AFTER_A_FAILURE for verdict in self.verdicts)
        view, is_elsewhere = self.view(unread[-1]), not (self.complete and self.is_heard(unread[-1]))
        has_a_sign = is_elsewhere or any_pass_in(f"{self.text}\n") or signs.looks_like_success(self.text[-_ENDING:])
        return bool(has_a_sign) and not view.end_cut and not signs.looks_like_trouble(self.text[-_LOOKED_OVER:])

    def apply_echo(self, echo: Echo, code: int | None) -> None:
        """Take the status that the command printed about its own links."""
        found = re.findall(echo.pattern, self.text, re.M)
        if not found and echo.labels_code:  # a labelled code can follow an unended line
            found = re.findall(echo.pattern.removeprefix("^"), self.text, re.M)
            self._doubted.update(echo.links if any(map(int, found)) else ())
            return
        if sum(other.pattern == echo.pattern for other in self.script.echoes) > 1:
            self._doubted.update(echo.links if found and echo.on_failure else ())
        elif not echo.on_failure:
            if len(found) == 1:
                self.apply_code(echo.links, int(found[0]) if found[0].isdecimal() else 0)
        elif found:
            self.apply_code(echo.links, None)
        elif code == 0 and self.complete and self.surely_ran(echo):
            self.apply_code(echo.links, 0)

    def surely_ran(self, echo: Echo) -> bool:
        """Whether the lack of a fallback's line shows that its links succeeded."""
        fallback = self.links[echo.links[-1] + 1]
        hidden = fallback.filters or fallback.words[0] != "echo" or fallback.detached or fallback.in_loop
        left_early = any(link.words[0] in ("exit", "return") for link in self.links[: echo.links[0]])
        if hidden or left_early or any(self.links[index].conditional for index in echo.links):
            return False
        return not re.search(echo.pattern.removeprefix("^"), self.text, re.M)  # after output with no final newline

    def apply_code(self, owners: Sequence[int], code: int | None) -> None:
        """`code` is None for a failure whose code is not known."""
        if code in _CUT_SHORT:
            self._doubted.update(owners)
            return
        suspects = self.suspects(owners, code) if code != 0 else [len(self.links)]
        culprit = suspects[0] if suspects else -1  # all before it have succeeded
        for index in owners:
            if index < culprit:
                self.verdicts[index] = EXIT_ZERO
        if code == 0 or not suspects:
            return
        if len(suspects) > 1 or self.may_have_been_stopped(culprit, code):
            if all(self.links[index].piped for index in suspects[1:]):
                self._doubted.add(culprit)
        else:
            summary = self.summary(culprit) or self.summary_of_hook(culprit)
            failed = Verdict("failed", f"exit code {code}" if code else "a failing status", summary)
            never_ran = code in _NEVER_RAN or self.refused(culprit) or (code is None and self.not_found(culprit))
            self.settle(culprit, SKIPPED if never_ran else failed)
            for index in owners:
                if index > culprit and self.links[index].chain != self.links[culprit].chain:
                    self.verdicts[index] = SKIPPED  # `set -e` ended the script

    def suspects(self, owners: Sequence[int], code: int | None) -> list[int]:
        """The link that the output blames, or else all that can have failed."""
        suspects = [index for index in owners if self.verdicts[index].result != "passed"]
        for index in suspects:
            if self.complains(index) or self.not_found(index) or self.unexpanded(index):
                return [index]
            has_failed = (summary := self.summary(index)) and summary.verdict == "failed"
            if has_failed and not any(self.gave_way_to(index, later) for later in suspects if later > index):
                return [index]
        shown = [index for index in owners if self.has_run(index)]
        suspects = [index for index in suspects if not self.found_lines(index, code)]
        return [index for index in suspects if self.can_fail_silently(index) and index >= max(shown, default=0)]

    def go_by_output(self, index: int) -> None:
        link = self.links[index]
        if self.verdicts[index] is SKIPPED:
            return
        if self.not_found(index) or self.refused(index):
            self.settle(index, SKIPPED)
        elif self.complains(index):
            self.settle(index, Verdict("failed", "its error message"))
        elif self.verb(index) == "commit" and (view := self.view(index)).alone and matches(_FILE_MODES, view.text):
            self.settle(index, Verdict("passed", "the end of git's report"))
        elif summary := self.summary(index):
            unproven = any(
                self.verdicts[before].result != "passed" and self.can_fail_silently(before)
                for before in range(index)
                if self.links[before].chain == link.chain and self.links[before].gates
            )
            doubted = summary.verdict == "passed" and index in self._doubted
            if not (doubted or (unproven and summary.line == SILENCE)):  # silent, it may never have started
                self.settle(index, Verdict(summary.verdict, summary.line, summary))

    def settle(self, index: int, verdict: Verdict) -> None:
        self.verdicts[index] = verdict
        link = self.links[index]
        if verdict.result != "passed" and link.gates and not self._exits_zero(index):
            for later in range(index + 1, len(self.links)):
                if self.links[later].chain == link.chain and self.verdicts[later] is UNKNOWN:
                    self.verdicts[later] = SKIPPED

    def _exits_zero(self, index: int) -> bool:
        run = self.runs.get(index)
        return bool(run and run.runner and run.runner.always_exits_zero)
