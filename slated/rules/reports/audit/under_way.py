"""What is still under way or cut off: the turn, a question, subagents."""

from slated.prose import request_of
from slated.rules.points import Point, quote
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.audit.unseen import UNREAD_SUBAGENTS, has_an_unread_subagent
from slated.rules.reports.offers import offers_more
from slated.rules.story import Story
from slated.text import counted

_NEEDS = {
    "permission": ("it waits for permission", "answer its permission prompt"),
    "question": ("a question has no answer", "answer its question"),
    "plan": ("its plan awaits approval", "approve or reject its plan"),
    "error": ("its turn died on an error", "prompt it to carry on"),
}


def judge(story: Story, context: Context, audit: Audit) -> None:
    request = request_of(context.reply)
    if request and offers_more(story, request):
        audit.offer = request.text
    if point := _turn(story, request.text if request and not audit.offer else None):
        audit.urgent.append(point)
    subagents = story.situation.subagents
    for subagent in subagents:
        name = f"the subagent {quote(subagent.label or subagent.id, 60)}"
        if subagent.state == "running":
            audit.open.append(Point(f"{name} still runs", remedy=f"wait for {name} to report"))
        elif subagent.state == "unknown":
            audit.open.append(
                Point(f"the state of {name} is unknown", remedy=f"ask {name} for its report, then close it")
            )
        elif subagent.state == "stopped":
            audit.missed.append(Point(f"{name} was stopped before it reported"))
    if reported := sum(subagent.state == "finished" for subagent in subagents):
        audit.done.append(Point(f"{counted(reported, 'subagent')} reported and ended"))
    if has_an_unread_subagent(story, story.edits):
        audit.evidence.append(Point(UNREAD_SUBAGENTS))


def _turn(story: Story, question: str | None) -> Point | None:
    status, log = story.situation.status, story.conversation.log
    if status.needs and not status.closing and not (story.asked_by_itself and status.needs == "permission"):
        words, remedy = _NEEDS[status.needs]
        text = f"{words}: {quote(status.line)}" if status.text else words
        return Point(text, status.event, remedy=remedy)
    if story.asked_by_itself:
        return None
    if status.name == "working" or status.waits:
        only_helpers = log.turn.state == "completed" and any(
            one.state == "running" for one in story.situation.subagents
        )
        text = f"it still {'waits for' if status.waits else 'runs'}: {quote(status.text or 'thinking')}"
        return None if only_helpers else Point(text, status.event, remedy="let its turn end, then audit again")
    if log.turn.state == "error":
        return Point(f"its last turn died on an error: {quote(log.turn.text)}", log.turn, remedy="resume it")
    if status.outcome == "interrupted" or (status.name == "idle" and log.turn.state != "none"):
        how = "never ended" if log.turn.state == "open" else "was interrupted"
        return Point(f"its last turn {how}", log.turn, remedy="resume it, or say that the rest is not wanted")
    if log.turn.is_blocked:
        return Point("it marked its goal as blocked", log.turn, remedy="read its reply, and clear what blocks it")
    if log.question:
        return Point(
            f"a question has no answer: {quote(log.question.text)}", log.question, remedy="answer its question"
        )
    if question:
        return Point(
            f"a question has no answer: {quote(question)}", log.turn, inferred=True, remedy="answer its question"
        )
    return None
