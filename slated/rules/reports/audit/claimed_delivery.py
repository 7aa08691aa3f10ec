"""Whether git bears out what the closing reply says was pushed or merged."""

import re
from itertools import chain

from slated.events import Command
from slated.prose.claims import Claims
from slated.prose.left_over import is_of_every_branch, tells_of_unmerged_work, tells_of_unpushed_work
from slated.rules.acts import after
from slated.rules.landing.requests import requests_opened
from slated.rules.points import Point, quote, typed
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.audit.unseen import has_an_unread_subagent
from slated.rules.story import Story

_OTHER_PUSH = re.compile(r"(?<!git)(?<!stash) (?:--)?push\b")
_PUSHED_TO = re.compile(r"(?:origin/|\bto `(?!origin/))([\w./-]+)")
_REQUEST_NUMBER = re.compile(r"(?:[#!]|\bPR |/pull/)(\d{1,9})\b")


def judge(story: Story, context: Context, claims: Claims, audit: Audit, pushed: bool | None) -> None:
    """In several repositories, a claim may be about any one."""
    turn, parts = story.conversation.log.turn, story.git.by_repository.values()
    if parts and story.pushed_after_committing:
        pushed = True
    if (claim := claims.pushed) and (doubt := _against_a_push(claim, story, context, pushed)):
        point = Point(f"it says {quote(claim)}, but {doubt}", turn, inferred=True, remedy="push the branch")
        audit.flag("unproven_claim", f"says that it pushed, but {doubt}", point)
    elif (
        (claim := claims.on_trunk) and not any(part.landed for part in parts) and _has_not_landed(claim, story, context)
    ):
        words = f"it says {quote(claim)}, but its work is not on the default branch"
        point = Point(words, turn, inferred=True, remedy="fetch, or land the work")
        audit.flag("unproven_claim", f"says that it landed, but {story.git.landing.branch} lacks it", point)


def _has_not_landed(claim: str, story: Story, context: Context) -> bool:
    is_lacking = story.git.committed and story.git.landing.landed is False
    if is_of_every_branch(claim):
        return is_lacking or bool(context.delivery.branches_left)
    return is_lacking and not _is_of_earlier_work(claim, story, context)


def _is_of_earlier_work(claim: str, story: Story, context: Context) -> bool:
    """It merged one piece of work in this turn and went on to the next, or its reply tells the two apart."""
    this_turn = after(story.acts.git, story.acts.prompts[-1].position if story.acts.prompts else None)
    merges = [act for act in this_turn if act.action.verb == "pr_merge" and act.delivers_to(None)]
    if merges and story.edits and story.edits[-1].position > merges[-1].position:
        return True
    if (earlier := story.git.landing.earlier) is None:
        return False
    named, latest = _REQUEST_NUMBER.findall(claim), requests_opened(after(story.acts.git, earlier.position))
    is_another_request = bool(named) and max(latest, key=int, default=None) not in named
    return is_another_request or tells_of_unmerged_work(context.reply)


def _may_have_pushed(story: Story) -> bool:
    """Unseen: by a quiet `git push` whose result does not show, by another program's `push`, or by someone else."""
    logs, since = story.conversation.logs, story.commits[-1].event.at if story.commits else 0
    if not story.conversation.log.has_results or has_an_unread_subagent(story, story.edits):
        return True
    later = after(story.acts.git, story.commits[-1].position if story.commits else None)
    if pushes := [act for act in later if act.action.verb == "push"]:
        return pushes[-1].outcome is not None and pushes[-1].verdict.result == "unknown"
    prompt = story.conversation.log.last_prompt
    if not (story.commits or (prompt and "push" in typed(prompt).lower())):
        return True  # it has nothing to push and was not asked to, so it tells of others' work
    calls = (call for log in logs for call in chain(log.looks, log.events) if isinstance(call, Command))
    return any(call.state == "ok" and call.at >= since and _OTHER_PUSH.search(call.text) for call in calls)


def _why_not_pushed(story: Story) -> str:
    if not story.pushes:
        return "no push was seen to succeed"
    if not story.pushed_after_committing:
        return "its last commit came after its last push"
    if _rebased_since_pushing(story):
        return "it rebased after its last push"
    return "the remote lacks its work"


def _rebased_since_pushing(story: Story) -> bool:
    return any(act.action.verb == "rewrite" for act in after(story.acts.git, story.pushes[-1].position))


def _reported_its_push(story: Story, context: Context) -> bool:
    """Git named the branch of its last commit as pushed. The remote may have dropped the branch since."""
    tried = [act for act in story.acts.git if act.action.verb == "commit" and act.verdict.result != "failed"]
    if not (tried and after(story.pushes, tried[-1].position)):
        return False
    commit, push = tried[-1], story.pushes[-1]
    if not (commit.outcome and push.outcome) or after(story.edits, commit.position) or _rebased_since_pushing(story):
        return False
    branches = {ref.branch for ref in push.outcome.git.pushed}
    if made := commit.outcome.git.commits:
        return made[-1].branch in branches
    has_moved = any(act.action.verb == "checkout" for act in after(story.acts.git, commit.position))
    return story.branch in branches and not (context.delivery.uncommitted or has_moved)  # `tail` may hide the commit


def _against_a_push(claim: str, story: Story, context: Context, pushed: bool | None) -> str | None:
    if context.delivery.uncommitted and _last_commit_was_refused(story):
        return "its last commit was refused"
    if (left := context.delivery.unpushed_branches) and is_of_every_branch(claim):
        return f"its commits on {left[0]} are not pushed"
    if tells_of_unpushed_work(context.reply) and _may_be_of_earlier_work(claim, story, context):
        return None
    if pushed or _reported_its_push(story, context) or (pushed is None and _may_have_pushed(story)):
        return None
    return _why_not_pushed(story)


def _may_be_of_earlier_work(claim: str, story: Story, context: Context) -> bool:
    """It has pushed before, or the claim is of another branch, and not of one that no push has taken."""
    named = _PUSHED_TO.search(claim)
    if named is None:
        return bool(story.pushes)
    branch, reports = named[1].rstrip("."), [act.outcome.git.pushed if act.outcome else () for act in story.pushes]
    if branch == story.branch or branch in context.delivery.unpushed_branches:
        return any(not refs or any(ref.branch == branch for ref in refs) for refs in reports)
    return bool(story.pushes) or len(story.commits) > 1


def _last_commit_was_refused(story: Story) -> bool:
    return next((act.was_refused for act in reversed(story.acts.git) if act.action.verb == "commit"), False)
