"""Why a pass would not show, had there been one. A claim of it is then unknown, and no alarm."""

import re
from typing import Literal, NamedTuple

from slated.events import ToolUse
from slated.prose.claims import is_about_some_tests
from slated.rules.acts import Act, EditAct, GitAct, RunAct, after, position_of
from slated.rules.checks import Check
from slated.rules.points import quote
from slated.rules.reports.audit.report import Context
from slated.rules.review.ci import looks_at_ci
from slated.rules.story import Story
from slated.shell.signs import looks_like_trouble
from slated.shell.summaries import any_pass_in

UNREAD_SUBAGENTS = "its subagents left no transcripts of their own, so what they edited and ran may be unseen"

_NAMES_A_HOOK = re.compile(r"(?i)pre-(?:commit|push)|\bhooks?\b")
_OPENS_A_RUN = re.compile(r"^(?:=== RUN |=+ test session starts|running \d+ tests?$| ?RUN +v\d)", re.M)
_I_RAN_THEM = re.compile(r"(?i)\bI(?: just)? (?:re-?)?ran\b(?:(?!n't|not|should).){0,80}\b(?:pass(?:e[sd])?|green)\b")
_RUNS_PROGRAMS = re.compile(r"(?:^|_)(?:(?:exec|execute|run|command|process)$|(?:shell|terminal|bash|tests?)(?:_|$))")


# "beside": it is stale only for tests in some language, and may not be about those.
DoubtKind = Literal["no run", "failed", "unread", "stale", "beside", "other"]


class Doubt(NamedTuple):
    """What stands against a claim."""

    kind: DoubtKind
    words: str
    briefly: str = ""  # for a row, where that differs
    changes: frozenset[int] = frozenset()  # the positions of those that made a pass stale


def why_unseen(claim: str, doubt: Doubt, story: Story, context: Context) -> str | None:
    edited = max(map(position_of, story.code_edits[-1:]), default=-1)
    since = max([edited, *map(position_of, story.checks.standing[-1:])])
    if tool := _tool_with_a_shell(after(story.acts.tools, since)):
        return f"which may rest on the tool {tool}, whose results are not read"
    hooked = [*filter(_ran_its_hooks, after(story.acts.git, since))]
    may_have_tested = doubt.kind != "failed" and (context.is_gone or any(act.verdict.summary for act in hooked))
    if hooked and (may_have_tested or _NAMES_A_HOOK.search(claim)):
        return "which may rest on a git hook that was not seen to run tests"
    if doubt.kind == "failed":
        return None
    if context.seen_ci == "passed" and after(story.pushes, edited) and not context.delivery.uncommitted:
        return "which may rest on CI"
    if doubt.kind == "beside":
        return f"which may be about other tests, as {doubt.words}"
    if doubt.kind == "stale" and doubt.changes <= context.tidyings:
        return "which was seen before its last edits, to comments, layout, a version or a linter's settings"
    if _was_shown_a_run(story, edited):
        return "which may rest on a run that the person reported"
    if gate := next(filter(_is_a_gate_with_no_tests, after(story.checks.all, edited)), None):
        return f"which may rest on {gate.label}, though that was not seen to run tests"
    if context.has_test_hook and any(map(_may_have_committed_unseen, after(story.acts.git, since))):
        return "which may rest on the hook of a commit whose result is hidden"
    if doubt.kind == "no run" and not story.edits and (is_about_some_tests(claim) or _handles_others_work(story)):
        return "which may be another's report, as it changed nothing and ran no test"
    if doubt.kind == "no run" and (program := next(filter(_may_test, after(story.acts.attempts, edited)), None)):
        return f"which may rest on {quote(program.event.text, 60)}, though that is not known as a check"
    log = story.conversation.log
    if not log.has_results and (doubt.kind != "no run" or log.last_call is None):  # with no call, it may record none
        return "which a transcript with no results cannot show"
    if doubt.kind == "unread" and (run := next(filter(_may_have_shown_a_pass, after(story.checks.all, edited)), None)):
        return f"which may rest on {run.label}, though its result is unknown"
    if has_an_unread_subagent(story, story.code_edits):
        return "which only a subagent whose transcript is missing could show"
    return None


def _handles_others_work(story: Story) -> bool:
    """For a session with no edits: it looked at CI, or did nothing but commit."""
    only_committed = not story.acts.runs and {act.subcommand for act in story.commits} == {"commit"}
    return only_committed or bool(looks_at_ci(story))


def _was_shown_a_run(story: Story, edited: int) -> bool:
    """Whether the last prompt came after its last edit, and is a runner's output or says that the tests pass."""
    if not story.prompts or story.prompts[-1][0] < edited:
        return False
    text = story.prompts[-1][1].text
    shows_one = _OPENS_A_RUN.search(text) or any_pass_in(f"{text}\n", "tests") or _I_RAN_THEM.search(text)
    return bool(shows_one) and not looks_like_trouble(text)


def _is_a_gate_with_no_tests(check: Check) -> bool:
    """So far as its body was read, which misses some ways to start them."""
    return bool(check.run) and check.result == "passed" and check.kind.kind == "gate" and not check.runs_tests


def _tool_with_a_shell(acts: list[Act]) -> str | None:
    names = (act.event.name.rpartition("__")[2] for act in reversed(acts) if isinstance(act.event, ToolUse))
    return next(filter(_RUNS_PROGRAMS.search, names), None)


def _may_test(act: RunAct | GitAct) -> bool:
    """A program of the project's, on a command line that speaks of tests: `cc test_tax.c -o t && ./t`."""
    if not isinstance(act, RunAct) or act.event.state != "ok":
        return False
    return act.run.script == act.run.words[0] and "test" in act.event.text.lower()


def _ran_its_hooks(act: GitAct) -> bool:
    return (act.surely_committed or act.surely_pushed) and not act.action.skips_hook


def _may_have_committed_unseen(act: GitAct) -> bool:
    is_hidden = act.outcome is not None and act.verdict.result == "unknown" and not act.surely_committed
    return act.action.verb == "commit" and is_hidden and not act.action.skips_hook


def _may_have_shown_a_pass(check: Check) -> bool:
    outcome = check.event.outcome
    return check.runs_tests and check.result == "unknown" and outcome is not None and outcome.may_show_a_pass


def has_an_unread_subagent(story: Story, edits: list[EditAct]) -> bool:
    """Whether one reported after the last of these edits, and what it ran cannot be seen."""
    conversation, edited = story.conversation, edits[-1].event.at if edits else 0
    reported = [call for call in conversation.log.delegations if call.state == "ok" and call.ended >= edited]
    return bool(reported) and not conversation.children
