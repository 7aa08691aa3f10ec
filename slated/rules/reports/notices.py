"""What about a session is worth a notice."""

from typing import Literal

from msgspec import Struct

from slated.rules.review.words import Review
from slated.rules.status import closing_question
from slated.rules.story import Story

NoticeKind = Literal["dialog", "error", "question", "check-failed", "finished", "landed", "conflict"]


class Occasion(Struct, frozen=True):
    kind: NoticeKind
    at: float  # tells it from the next of its kind, and the agent's exit leaves it as it is
    covered_by: tuple[NoticeKind, ...] = ()  # other occasions that say the same, and more
    text: str = ""  # where the status no longer has it


def occasions_of(story: Story, review: Review | None) -> list[Occasion]:
    """The occasions that hold now."""
    status, log = story.situation.status, story.conversation.log
    asked_at = log.last_prompt.at if log.last_prompt else 0
    found = []
    if status.needs:
        kind: NoticeKind = "error" if status.needs == "error" else "question" if status.closing else "dialog"
        found.append(Occasion(kind, status.since))
    elif status.outcome == "completed" and (question := closing_question(log.turn.text)):
        found.append(Occasion("question", log.turn.at, text=question))
    if story.stopped_on_failure:
        found.append(Occasion("check-failed", asked_at))
    if status.name == "finished" or status.outcome == "completed":
        found.append(Occasion("finished", asked_at, tuple(one.kind for one in found)))
    if story.git.landing.landed:
        found.append(Occasion("landed", 0))
    if conflict := next((flag for flag in (review.flags if review else ()) if flag.kind == "conflict"), None):
        # It is a new occasion when the other side lands, and the conflict is with the default branch.
        found.append(Occasion("conflict", float(conflict.is_grave), text=conflict.text))
    return found
