"""How a session's checks stand, and how far its work is delivered."""

from slated.facts import Delivery
from slated.rules.checks import Check
from slated.rules.reports.audit.untested import CodeChanges
from slated.rules.reports.pending import is_committed
from slated.rules.review.words import CheckState, DeliveryState
from slated.rules.story import Story


def check_state(story: Story, delivery: Delivery) -> tuple[CheckState, str]:
    """With a word for what was checked. Tests decide where there are any, so a later lint does not freshen them."""
    checks = story.checks
    if checks.running:
        return "running", _subject(checks.running)
    if checks.standing:
        return "failed", _subject(checks.standing[-1])
    if not checks.all:
        return "unknown" if checks.void else "none", "tests"
    last = checks.all[-1]
    if last.result == "passed":
        last = next((one for one in reversed(checks.all) if one.runs_tests), last)
    if last.result == "unknown":
        return "unknown", _subject(last)
    passed_at = last.cleared or last.position
    code = CodeChanges(story, delivery)
    is_edited = bool(story.edits) and (code.any_since(passed_at) or any(code.in_other_languages(last)))
    return "stale" if is_edited else "passed", _subject(last)


def _subject(check: Check) -> str:
    return check.kind.kind if check.kind.kind in ("tests", "lint", "types") else "checks"


def delivery_state(story: Story, delivery: Delivery) -> DeliveryState | None:
    """That of the part which has got least far."""
    landing = story.git.landing
    if not (landing.landed or story.progress.has_work):
        return None
    if story.files_left(delivery):
        return "uncommitted"
    held_up = story.held_up(delivery)
    if delivery.unpushed_branches or held_up == "rejected":
        return "committed"
    if delivery.is_given_up and story.git.committed:
        return None
    if landing.landed:
        return "pushed" if delivery.unmerged_branches or held_up else "landed"
    if not (story.git.committed or delivery.held_on):
        return None if story.git.comes_to_nothing else "unknown"  # it took its edits back
    if not is_committed(story, delivery):
        return "unknown"
    is_pushed = story.pushed_after_committing if delivery.pushed is None else delivery.pushed
    if is_pushed:
        return "pushed"
    if landing.landed is None and landing.commit is None and delivery.uncommitted is not None:
        return "unknown"  # the repository has lost its commits, as with a discarded worktree
    return None if story.edits and story.git.comes_to_nothing else "committed"  # a reset took its commits away
