"""What a session that is not working has left to do."""

from collections.abc import Sequence
from typing import Literal

from slated.events import stage_number
from slated.facts import Delivery
from slated.prose import request_of
from slated.rules.reports.audit.untested import CodeChanges
from slated.rules.reports.called_off import called_off
from slated.rules.reports.offers import offers_more
from slated.rules.review.words import Flag, FlagKind
from slated.rules.story import Story
from slated.text import counted, first_few

PendingKind = Literal["waiting", "failed_check", "uncommitted", "unlanded", "plan"]
Checklist = dict[Literal["check", "commit", "land"], bool | None]


def pending_of(story: Story, delivery: Delivery, flags: Sequence[Flag]) -> tuple[dict[PendingKind, str], Checklist]:
    status, landing = story.situation.status, story.git.landing
    if status.name == "working" or status.waits:
        return {}, {}
    reasons: dict[PendingKind, str] = {}
    if awaited := awaited_by(story):
        reasons["waiting"] = f"waiting on you: {awaited}"
    if status.name == "ended" and delivery.is_given_up and not delivery.branches_left:
        return reasons if story.was_asked_for_more else {}, {}
    failures = [
        check for check in story.checks.standing if landing.position is None or check.position > landing.position
    ]
    flagged = _grave(flags, "landed_on_failure", "ci_failed")
    if failures and story.edits:
        reasons["failed_check"] = f"stopped on a failed check: {failures[-1].label}"
    elif doubt := flagged or _grave(flags, "unproven_claim"):
        reasons["failed_check"] = doubt
    committed = is_committed(story, delivery)
    if files := story.files_left(delivery):
        reasons["uncommitted"] = f"edited but not committed: {counted(len(files), 'file')}"
    elif committed is None:
        reasons["uncommitted"] = "edited, and no commit of that was seen"
    if unlanded := "; ".join(filter(None, (_unlanded(story, delivery), _grave(flags, "unfinished_merge", "conflict")))):
        reasons["unlanded"] = unlanded
    if left := _unticked(story):
        reasons["plan"] = f"plan unfinished: {counted(left, 'item')} left"
    if not (story.edits or story.git.committed):
        return reasons, {}
    if committed and not (story.git.committed or delivery.held_on or landing.landed):
        committed = None  # its files are clean, but so they are once edits are thrown away
    landed = False if delivery.branches_left or story.held_up(delivery) else landing.landed
    if story.needs_no_check and not (flagged or story.checks.all):
        return reasons, {"commit": committed, "land": landed}
    return reasons, {"check": not flagged and _is_checked(story, delivery), "commit": committed, "land": landed}


def _grave(flags: Sequence[Flag], *kinds: FlagKind) -> str | None:
    return next((flag.text for flag in flags if flag.is_grave and flag.kind in kinds), None)


def _unlanded(story: Story, delivery: Delivery) -> str | None:
    landing, committed = story.git.landing, story.git.committed
    if committed and landing.landed is False and not story.git.comes_to_nothing:
        only_edits_wait = story.files_left(delivery) and landing.earlier and landing.earlier.commit == landing.commit
        return None if only_edits_wait else "committed but not landed"
    if delivery.held_on:
        return f"committed on {delivery.held_on} but not landed"
    if held_up := story.held_up(delivery):
        return "committed, and its push failed" if held_up == "rejected" else "pushed to a branch, but not merged"
    may_need_a_push = committed and landing.landed is None and delivery.can_go_further
    if may_need_a_push and not (story.pushes or delivery.pushed):
        return "committed, and no push was seen"
    if may_need_a_push and delivery.pushed is False:
        return "committed but not pushed"
    if landing.merge_unseen and story.pushes and not (delivery.pushed or story.pushed_after_committing):
        return "committed after its last push"
    if delivery.unpushed_branches:
        return f"committed on {first_few(delivery.unpushed_branches, 3)} but not pushed"
    if delivery.unmerged_branches:
        return f"pushed on {first_few(delivery.unmerged_branches, 3)} but not landed"
    return None


def awaited_by(story: Story) -> str | None:
    """What it still needs from the person."""
    if story.was_carried_on:
        return None
    status, turn = story.situation.status, story.conversation.log.turn
    if status.needs and not status.closing:
        lead = {"permission": "allow ", "plan": "approve the plan "}.get(status.needs, "")
        return lead + (status.line or status.needs)
    if status.outcome == "error":
        return turn.text or "it stopped on an error"
    may_ask = status.closing or (status.outcome == "completed" and not story.was_landed_for_it)
    request = request_of(turn.text) if may_ask else None
    return request.text if request and not offers_more(story, request) else None


def is_committed(story: Story, delivery: Delivery) -> bool | None:
    if story.git.landing.landed or not story.edits:
        return not story.files_left(delivery)
    if delivery.uncommitted is not None:
        return not delivery.uncommitted
    return True if story.commits and story.commits[-1].position > story.edits[-1].position else None


def _is_checked(story: Story, delivery: Delivery) -> bool | None:
    checks = story.checks
    if checks.standing or not checks.all or CodeChanges(story, delivery).any_since(checks.all[-1].position):
        return False
    return True if checks.result == "passed" else None


def _unticked(story: Story) -> int:
    tasks = [task for task in story.tasks if stage_number(task.todo) is None]
    items = {task.todo.text: task.made.position for task in tasks if not task.is_done and not task.dropped}
    items |= {item.text: 0 for document in story.documents for item in document.items if not item.done}
    return len(items) - len(called_off(story, items.items()))
