"""A session's review: what the person does with it next, and why."""

from collections.abc import Iterable
from typing import get_args

from slated.facts import Delivery
from slated.rules.across.meetings import branch_of_work
from slated.rules.reports.audit import audit_of
from slated.rules.reports.audit.delivery import MERGE_OR_CLOSE, PUSH_OR_DELETE
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.pending import awaited_by
from slated.rules.review.collisions import collision_flags
from slated.rules.review.grave import grave_flags
from slated.rules.review.states import check_state, delivery_state
from slated.rules.review.words import CheckState, CiState, DeliveryState, Flag, FlagKind, Group, Meeting, Review
from slated.rules.story import Story

_STEPS: dict[DeliveryState | None, str] = {
    None: "read its reply",
    "uncommitted": "read the diff, and commit it",
    "committed": "read the diff, and push it",
    "pushed": "read the diff, and merge it",
    "unknown": "read the diff",
}


def review_of(
    story: Story, context: Context | None, cautions: Iterable[Flag], ci: CiState | None, meetings: tuple[Meeting, ...]
) -> Review:
    """A session that works has no `context`, and so no verdict."""
    is_folded, story = story.is_folded, story.settled
    audit = audit_of(story, context) if context else None
    delivery = story.git.delivery or Delivery()
    is_mid_turn = story.conversation.log.turn.state == "open" and story.situation.status.name != "ended"
    found = [*(grave_flags(story, audit) if audit and not is_mid_turn else ()), *cautions, *collision_flags(meetings)]
    flags = tuple(sorted(found, key=lambda flag: get_args(FlagKind).index(flag.kind)))
    (checks, checked), delivered = check_state(story, delivery), delivery_state(story, delivery)
    group = _group(story, audit, flags, delivered, is_folded=is_folded)
    return Review(
        group=group,
        verdict=None if audit is None else "yes" if audit.is_done else "no",
        checks=checks,
        checked=checked,
        delivery=delivered,
        ci=ci,
        size=story.git.size,
        flags=flags,
        next=_next(story, audit, group, flags, checks, delivered) if audit else None,
        meetings=meetings,
        needs_no_check=story.needs_no_check,
        is_in_part=checks == "passed" and any(one.kind.kind == checked for one in story.checks.partly),
    )


def _group(
    story: Story, audit: Audit | None, flags: tuple[Flag, ...], delivered: DeliveryState | None, *, is_folded: bool
) -> Group:
    status = story.situation.status
    if status.needs:
        return "answer"
    if audit is None or status.waits or (status.name == "idle" and story.conversation.log.turn.state == "none"):
        return "wait"
    is_moot = is_folded and story.git.delivery is not None and story.git.delivery.is_given_up
    if (story.checks.standing and not is_moot) or any(flag.is_grave for flag in flags):
        return "fix"
    if is_folded and delivered is None:
        return "done"  # also where the person broke it off and left, as there is nothing to fix
    is_past = is_folded and delivered == "landed" and story.was_landed_for_it and not awaited_by(story)
    if is_past and audit.open == audit.urgent:
        return "done"  # though its last turn was cut off, or asked a question
    if not audit.is_done:
        return "fix"
    return "done" if delivered == "landed" or (status.name == "ended" and delivered is None) else "review"


def _next(
    story: Story,
    audit: Audit,
    group: Group,
    flags: tuple[Flag, ...],
    checks: CheckState,
    delivered: DeliveryState | None,
) -> str | None:
    if group in ("wait", "done"):
        return None
    if not audit.is_done:
        return audit.next
    if group == "answer":
        return "answer its question"
    if remedy := next((flag.remedy for flag in flags if flag.is_grave), None):
        return remedy
    if audit.obstacle and delivered not in (None, "landed"):
        return audit.obstacle
    if story.checks.standing:
        return f"look at the failure of {story.checks.standing[-1].label}"
    if checks in ("stale", "none") and delivered and story.has_code_edits:
        return "run the tests"
    if delivered == "committed" and story.git.delivery and (branches := story.git.delivery.unpushed_branches):
        return PUSH_OR_DELETE.format(branches[0])
    if delivered == "pushed" and story.git.delivery and (branches := story.git.delivery.unmerged_branches):
        return MERGE_OR_CLOSE.format(branches[0])
    if delivered == "pushed" and story.git.landing.merge_unseen:
        return "fetch, to see whether its merge went through"
    if delivered == "pushed" and story.git.landing.branch_is_gone:
        return "see whether its branch was merged"
    has_remote = not story.git.delivery or story.git.delivery.has_remote
    if delivered == "pushed" or (delivered == "committed" and not has_remote):
        has_nothing_to_merge = story.git.landing.has_no_branch or branch_of_work(story) == story.git.landing.branch
        return _STEPS["unknown" if has_nothing_to_merge else "pushed"]
    return _STEPS[delivered]
