"""Where the work has got to: committed, pushed, on the default branch, seen by CI."""

from collections.abc import Iterator

from slated.base.changes import name_of_changed, pack_lines
from slated.base.paths import inside
from slated.events import Command
from slated.prose.claims import Claims
from slated.rules.acts import RunAct
from slated.rules.points import Point, quote
from slated.rules.reports.audit import claimed_delivery
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.review.ci import looks_at_ci
from slated.rules.story import Story
from slated.text import counted, first_few

PUSH_OR_DELETE = "push or delete its branch {}"
MERGE_OR_CLOSE = "merge or close its pull request from {}"

_NAMED = 3
_MARKER = pack_lines(">>>>>>> Stashed changes")  # which a session may also write, as in a document
_CLOCK_SLACK = 2  # seconds


def judge(story: Story, context: Context, claims: Claims, audit: Audit) -> None:
    landing, pushed = story.git.landing, _is_pushed(story, context)
    _what_is_done(story, context, audit, pushed)
    claimed_delivery.judge(story, context, claims, audit, pushed)
    _left_half_way(story, context, audit)
    if context.delivery.is_conflicted and any(act.action.by_jujutsu for act in story.acts.git):
        words = "its commit has unresolved conflicts"
        audit.flag("unfinished_merge", words, Point(words, remedy="resolve the conflicts that `jj status` lists"))
    if not pushed:
        points = audit.open if context.delivery.has_remote else audit.missed
        points += _rejected(story, context, "push")
    if pushed is False and isinstance(script := story.refused_push, RunAct):
        audit.open.append(_rejection("push", script.event))
    if not (story.edits or story.commits or story.pushes):
        return
    audit.evidence.append(Point(f"the default branch: {landing.why[0].lower()}{landing.why[1:].rstrip('.')}"))
    if context.delivery.held_on:
        audit.evidence.append(Point(f"its edits were committed for it, on {context.delivery.held_on}"))
    _obstacles_to_merging(story, context, audit)
    if context.land:
        _landing(story, context, audit, pushed)
    elif left := story.files_left(context.delivery):
        words = f"not committed: {first_few(left, _NAMED)}"
        if landing.landed:
            audit.missed.append(Point(f"landed, with the rest {words}", remedy="commit or remove what was left out"))
        else:
            audit.evidence.append(Point(words))
    elif pushed is False:
        audit.evidence.append(Point("not pushed"))
    _ci_that_has_not_passed(story, context, audit)


def _what_is_done(story: Story, context: Context, audit: Audit, pushed: bool | None) -> None:
    landing, commits = story.git.landing, [act for act in story.commits if act.folder not in context.foreign]
    if files := list(dict.fromkeys(edit.change.path for edit in story.edits)):
        audit.done.append(Point(f"edited {first_few(files, _NAMED, name_of_changed)}", story.edits[-1].event))
    if commits:
        subject = f", the last {quote(commits[-1].action.subject)}" if commits[-1].action.subject else ""
        audit.done.append(Point(f"made {counted(len(commits), 'commit')}{subject}", commits[-1].event))
    elif story.git.committed:
        audit.done.append(Point("committed"))
    if elsewhere := [act for act in story.commits if act.folder in context.foreign]:
        may_be_scratch = context.foreign.isdisjoint(act.folder for act in story.pushes)
        point = Point(f"made {counted(len(elsewhere), 'commit')} in another folder", elsewhere[-1].event)
        (audit.evidence if may_be_scratch else audit.done).append(point)
    if pushed:
        audit.done.append(Point("pushed", story.pushes[-1].event) if story.pushes else Point("its branch is pushed"))
    if landing.landed:
        audit.done.append(Point(f"on {landing.target}"))
    if landing.reverted:
        audit.missed.append(Point(f"its work was reverted on {landing.branch}", remedy="see why it was reverted"))


def _obstacles_to_merging(story: Story, context: Context, audit: Audit) -> None:
    landing = story.git.landing
    if conflicts := [one.paths[0] for one in story.git.overlaps if one.is_conflict]:
        remedy = f"merging needs the conflict with {landing.branch} resolved"
        text = f"it conflicts with {landing.branch}: {first_few(conflicts, _NAMED)}"
        audit.missed.insert(0, Point(text, remedy=remedy))
    if audit.obstacle and not landing.landed:
        audit.missed.insert(0, Point("its checkout is in the middle of a merge or the like", remedy=audit.obstacle))
    for branch in context.delivery.unpushed_branches:
        point = Point(f"its commits on {branch} are not pushed", remedy=PUSH_OR_DELETE.format(branch))
        (audit.open if context.land else audit.missed).append(point)
    for branch in context.delivery.unmerged_branches:
        audit.missed.append(Point(f"its commits on {branch} have not landed", remedy=MERGE_OR_CLOSE.format(branch)))


def _rejected(story: Story, context: Context, verb: str) -> Iterator[Point]:
    tried = ((context.other_trees.get(act.folder or ""), act) for act in story.acts.git if act.action.verb == verb)
    for tree, last in {tree and tree.repository: (tree, act) for tree, act in tried}.values():
        if last.was_refused:
            yield _rejection(verb, last.event, f" in {tree.project}" if tree else "")


def _rejection(verb: str, command: Command, where: str = "") -> Point:
    if verb == "push" and command.outcome and command.outcome.git.had_no_access:
        return Point(f"its last push{where} had no access to the remote", command, remedy="push, once you have access")
    return Point(f"its last {verb}{where} was rejected", command, remedy=f"deal with why the {verb} was rejected")


def _left_half_way(story: Story, context: Context, audit: Audit) -> None:
    """A merge or a rebase is the session's if one of its commands began it, or carried it on."""
    if context.marked_by_a_stash and not any(_MARKER in (edit.change.added or b"") for edit in story.edits):
        words = f"a stash left conflicts in {first_few(context.marked_by_a_stash, _NAMED)}"
        audit.flag("unfinished_merge", words, Point(words, remedy="resolve the conflicts that `git status` lists"))
    for stopped in context.unfinished:
        for act in reversed(story.acts.git):
            verb = act.subcommand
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
        audit.open += _rejected(story, context, "commit")
    if not context.delivery.has_remote:
        audit.evidence.append(Point("the repository has no remote, so there is no push and no CI to wait for"))
        return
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
