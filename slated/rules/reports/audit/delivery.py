"""Where the work has got to: committed, pushed, on the default branch, seen by CI."""

import re
from itertools import chain

from slated.base.changes import name_of_changed
from slated.base.paths import inside
from slated.events import Command
from slated.prose.claims import Claims
from slated.rules.acts import after
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.audit.unseen import has_an_unread_subagent
from slated.rules.review.ci import looks_at_ci
from slated.rules.story import Point, Story, quote, typed
from slated.shell.git_words import git_words
from slated.text import counted, first_few

PUSH_OR_DELETE = "push or delete its branch {}"

_NAMED = 3
_OTHER_PUSH = re.compile(r"(?<!git)(?<!stash) (?:--)?push\b")
_CLOCK_SLACK = 2  # seconds


def judge(story: Story, context: Context, claims: Claims, audit: Audit) -> None:
    landing, commits = story.git.landing, story.commits
    if files := list(dict.fromkeys(edit.change.path for edit in story.edits)):
        audit.done.append(Point(f"edited {first_few(files, _NAMED, name_of_changed)}", story.edits[-1].event))
    if commits:
        subject = f", the last {quote(commits[-1].action.subject)}" if commits[-1].action.subject else ""
        audit.done.append(Point(f"made {counted(len(commits), 'commit')}{subject}", commits[-1].event))
    elif story.git.committed:
        audit.done.append(Point("committed"))
    pushed = _is_pushed(story, context)
    if pushed:
        audit.done.append(Point("pushed", story.pushes[-1].event) if story.pushes else Point("its branch is pushed"))
    if landing.landed:
        audit.done.append(Point(f"on {landing.target}"))
    _claims(story, context, claims, audit, pushed)
    _left_half_way(story, context, audit)
    if context.delivery.is_conflicted and any(act.action.by_jujutsu for act in story.acts.git):
        words = "its commit has unresolved conflicts"
        audit.flag("unfinished_merge", words, Point(words, remedy="resolve the conflicts that `jj status` lists"))
    if not pushed:
        _rejected(story, context, "push", audit)
    if not (story.edits or commits or story.pushes):
        return
    audit.evidence.append(Point(f"the default branch: {landing.why[0].lower()}{landing.why[1:].rstrip('.')}"))
    if context.delivery.held_on:
        audit.evidence.append(Point(f"its edits were committed for it, on {context.delivery.held_on}"))
    if conflicts := [one.paths[0] for one in story.git.overlaps if one.is_conflict]:
        remedy = f"merging needs the conflict with {landing.branch} resolved"
        text = f"it conflicts with {landing.branch}: {first_few(conflicts, _NAMED)}"
        audit.missed.insert(0, Point(text, remedy=remedy))
    if audit.obstacle and not landing.landed:
        audit.missed.insert(0, Point("its checkout is in the middle of a merge or the like", remedy=audit.obstacle))
    for branch in context.delivery.unpushed_branches:
        point = Point(f"its commits on {branch} are not pushed", remedy=PUSH_OR_DELETE.format(branch))
        (audit.open if context.land else audit.missed).append(point)
    if context.land:
        _landing(story, context, audit, pushed)
    elif left := story.files_left(context.delivery):
        audit.evidence.append(Point(f"not committed: {first_few(left, _NAMED)}"))
    elif pushed is False:
        audit.evidence.append(Point("not pushed"))
    _ci_that_has_not_passed(story, context, audit)


def _rejected(story: Story, context: Context, verb: str, audit: Audit) -> None:
    tried = ((context.other_trees.get(act.folder or ""), act) for act in story.acts.git if act.action.verb == verb)
    for tree, last in {tree and tree.repository: (tree, act) for tree, act in tried}.values():
        if last.was_refused:
            words = f"its last {verb}{f' in {tree.project}' if tree else ''} was rejected"
            audit.open.append(Point(words, last.event, remedy=f"deal with why the {verb} was rejected"))


def _left_half_way(story: Story, context: Context, audit: Audit) -> None:
    """A merge or a rebase is the session's if one of its commands began it, or carried it on."""
    for stopped in context.unfinished:
        for act in reversed(story.acts.git):
            verb = "".join(git_words(act.event.script.links[act.action.link].words)[:1])
            is_there = act.folder is None or inside(act.folder, stopped.tree)
            if verb in (stopped.command, "pull") and is_there and act.event.ended + _CLOCK_SLACK >= stopped.began:
                remedy = f"resolve the conflicts and run `git {stopped.command} --continue`, or abort it"
                words = f"its {stopped.command} is unfinished"
                audit.flag("unfinished_merge", words, Point(words, act.event, remedy=remedy))
                break
        else:
            audit.obstacle = f"finish or abort the {stopped.command} that is under way in its checkout"


def _is_pushed(story: Story, context: Context) -> bool | None:
    """Whether the work is pushed: by git, and where git cannot tell, by the transcript."""
    if context.delivery.pushed is not None:
        return context.delivery.pushed
    return story.pushed_after_committing or None


def _may_have_pushed(story: Story) -> bool:
    """Unseen: by a quiet `git push` whose result does not show, by another program's `push`, or by someone else."""
    logs, since = story.conversation.logs, story.commits[-1].event.at if story.commits else 0
    if not story.conversation.log.has_results or has_an_unread_subagent(story):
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


def _reported_its_push(story: Story) -> bool:
    """Git named the branch of its last commit as pushed. The remote may have dropped the branch since."""
    if not (story.commits and story.pushed_after_committing):
        return False
    commit, push = story.commits[-1], story.pushes[-1]
    if not (commit.outcome and push.outcome) or after(story.edits, commit.position) or _rebased_since_pushing(story):
        return False
    return any(ref.branch == made.branch for made in commit.outcome.git.commits[-1:] for ref in push.outcome.git.pushed)


def _against_a_push(story: Story, context: Context, pushed: bool | None) -> str | None:
    if context.delivery.uncommitted and _last_commit_was_refused(story):
        return "its last commit was refused"
    if pushed or _reported_its_push(story) or (pushed is None and _may_have_pushed(story)):
        return None
    return _why_not_pushed(story)


def _last_commit_was_refused(story: Story) -> bool:
    return next((act.was_refused for act in reversed(story.acts.git) if act.action.verb == "commit"), False)


def _claims(story: Story, context: Context, claims: Claims, audit: Audit, pushed: bool | None) -> None:
    """In several repositories, a claim may be about any one."""
    turn, claim, parts = story.conversation.log.turn, claims.pushed, story.git.by_repository.values()
    if parts and story.pushed_after_committing:
        pushed = True
    if claim and (doubt := _against_a_push(story, context, pushed)):
        point = Point(f"it says {quote(claim)}, but {doubt}", turn, inferred=True, remedy="push the branch")
        audit.flag("unproven_claim", f"says that it pushed, but {doubt}", point)
    elif any(part.landed for part in parts):
        return
    elif (claim := claims.on_trunk) and story.git.committed and story.git.landing.landed is False:
        words = f"it says {quote(claim)}, but its work is not on the default branch"
        point = Point(words, turn, inferred=True, remedy="fetch, or land the work")
        audit.flag("unproven_claim", f"says that it landed, but {story.git.landing.branch} lacks it", point)


def _landing(story: Story, context: Context, audit: Audit, pushed: bool | None) -> None:
    uncommitted = context.delivery.uncommitted and story.files_left(context.delivery)
    if uncommitted:
        audit.open.append(
            Point(f"its own edits are not committed: {first_few(uncommitted, _NAMED)}", remedy="commit those files")
        )
    elif uncommitted is None and story.edits:
        audit.open.append(
            Point("whether its edits are committed cannot be told", remedy="look at `git status` in its checkout")
        )
    if uncommitted != ():
        _rejected(story, context, "commit", audit)
    if not pushed:
        words = "the branch is not pushed" if pushed is False else "whether the branch is pushed cannot be told"
        audit.open.append(Point(words, remedy="push the branch"))
    _ci(story, context, audit)


def _ci(story: Story, context: Context, audit: Audit) -> None:
    """CI must have been looked at. What it says is no part of the verdict."""
    look = next(reversed(looks_at_ci(story)), None)
    if context.ci:
        audit.evidence.append(Point(f"CI, by gh just now: {context.ci}"))
    elif look:
        audit.evidence.append(Point("CI was looked at after the last push", look))
    elif not context.has_ci:
        audit.evidence.append(Point("the settings say that this project has no CI"))
    else:
        remedy = 'look at CI, or audit with --ci; for a project with no CI, the setting is ci = "none"'
        audit.open.append(Point("CI has not been looked at since the last push", remedy=remedy))


def _ci_that_has_not_passed(story: Story, context: Context, audit: Audit) -> None:
    """It is not Open, as the cause may lie in others' work."""
    is_fresh = context.ci not in ("", "none")  # a squashed commit has no runs of its own
    state = context.ci if is_fresh else context.seen_ci
    if state == "failed":
        words = "CI fails" if is_fresh else "the last look at CI showed a failure"
        look = None if is_fresh else next(reversed(looks_at_ci(story)), None)
        remedy = "look at why CI fails" if story.git.landing.landed else "merging needs CI to pass"
        audit.missed.insert(0, Point(words, look, remedy=remedy))
    elif state in ("pending", "cancelled") and context.land:
        words = "CI was cancelled" if state == "cancelled" else "CI had not finished at the last look"
        audit.missed.insert(0, Point(words, remedy="merging needs CI to pass"))
