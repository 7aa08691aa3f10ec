"""Where a session was cut off, if its last turn did not end by itself."""

from typing import NamedTuple

from slated.events import PlanProposal
from slated.rules.points import quote, typed
from slated.rules.reports.titles import carries_on, delivers
from slated.rules.story import Story


class CutOff(NamedTuple):
    note: str
    next: str | None = None  # where there is more to say than "resume"


def cut_off(story: Story) -> CutOff:
    log, outcome = story.conversation.log, story.situation.status.outcome
    if outcome == "error":
        return CutOff("stopped on an error")
    if outcome != "interrupted" and log.turn.state != "interrupted":
        return CutOff("")
    if (prompt := log.last_prompt) is None:
        return CutOff("interrupted")
    edited = story.edits[-1].event.at if story.edits else 0
    plan = next((event for event in reversed(log.events) if isinstance(event, PlanProposal)), None)
    if plan and plan.state != "ok" and plan.at >= max(prompt.at, edited):
        name = f"its plan {quote(plan.title.removeprefix('Plan: '), 100)}" if plan.title else "its plan"
        return CutOff(f"{name} was not approved here, and not built", "approve or change its plan")
    was_done = prompt.follows and prompt.follows.state in ("completed", "replied")
    if was_done and 0 < edited <= prompt.at and carries_on(prompt) and delivers(prompt):
        asked = quote(typed(prompt), 60)
        return CutOff(f"built, then interrupted during {asked}", f"finish {asked}")
    return CutOff("interrupted")
