"""What a session is about now, in a line."""

import math
import re
from functools import lru_cache

from msgspec.structs import replace

from slated.base.markdown import without_links
from slated.events import Prompt
from slated.rules.acts import EditAct, between, last_before
from slated.rules.goal import Goal
from slated.rules.points import typed
from slated.rules.reports.titles import TITLE, carries_on, delivers, is_a_title, reads_as_words, request_in
from slated.rules.story import Story

_GREETING = re.compile(r"\W*(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: (?P<name>\w+))?\W*")
# Arguments that say little without the command's name: one word, or the rest of a sentence.
_CONTINUES = re.compile(r"\S{1,200}$|(?:on|in|for|of|to|with|from|about|against) ")
_LOOKED_AT = 50  # prompts from the end
_READ = 1200  # characters


def headline_of(story: Story) -> str:
    """The person's own title, else a later request where the goal is past or says nothing, else the goal."""
    conversation, goal, first = story.conversation, story.goal, story.conversation.log.first_prompt
    if conversation.title and conversation.is_named:
        return conversation.title
    if goal is None or first is None:
        return conversation.title or ""
    if goal_says_nothing(story):
        return _latest_request(story, -1, math.inf) or conversation.title or typed(first)
    landed_at = story.git.landing.position
    moved_on = _request_since(story, landed_at) if landed_at is not None else ""
    return moved_on or without_links(_opening(goal, first, conversation.title)[:_READ])


def _opening(goal: Goal, first: Prompt, agents_title: str | None) -> str:
    if goal.source == "issue" and _holds_its_number(goal):
        return goal.text.partition(" ")[2]
    if goal.source != "prompt":
        return goal.text
    if agents_title and len(goal.text) > TITLE and not is_a_title(request_in(first)):
        return agents_title
    return typed(first) if first.command and _CONTINUES.match(goal.text) else goal.text


def _holds_its_number(goal: Goal) -> bool:
    """Early enough to show on a row, without the one that leads it."""
    return bool(re.match(rf"#{goal.issue} .{{0,30}}#{goal.issue}\b", goal.text))


def goal_says_nothing(story: Story) -> bool:
    """Whether all that it has for a goal is a greeting or a "go on"."""
    goal, first = story.goal, story.conversation.log.first_prompt
    return bool(goal and first and goal.source == "prompt" and not _asks_something(first, story.conversation.agent))


@lru_cache(maxsize=256)
def _asks_something(prompt: Prompt, agent: str) -> bool:
    """`/ship the coupons` does, though `/ship` alone only carries on."""
    greeting = _GREETING.fullmatch(prompt.text[:40].lower())
    only_greets = greeting is not None and greeting["name"] in (None, "there", agent)
    return bool(prompt.text) and not only_greets and not carries_on(replace(prompt, command=None))


def _request_since(story: Story, landed_at: int) -> str:
    """The one behind its new edits, which may also have asked to land the old.

    With no such edits it is the latest, until the session has ended in good order: then it goes by its work.
    """
    old = last_before(story.edits, landed_at + 1)
    last_edit = story.edits[-1].position if story.edits else landed_at
    if old and (behind_new := _latest_request(story, old.position, last_edit)):
        return behind_new
    is_over = story.situation.status.outcome == "completed" and not story.checks.standing
    latest = _latest_request(story, landed_at, last_edit if is_over else math.inf)
    return latest or (_second_task(story, old) if old else "")


def _second_task(story: Story, last: EditAct) -> str:
    """The request behind the edits that have landed, if it had itself landed others before."""
    before = reversed(between(story.acts.git, 0, last.position))
    delivery = next((act for act in before if act.delivers_to(story.git.landing.branch)), None)
    first_task = last_before(story.edits, delivery.position) if delivery else None
    return _latest_request(story, first_task.position, last.position) if first_task else ""


def _latest_request(story: Story, start: int, end: float) -> str:
    agent = story.conversation.agent
    for act in reversed(between(story.acts.prompts, start + 1, end)[-_LOOKED_AT:]):
        if isinstance(prompt := act.event, Prompt) and _can_head(prompt, agent):
            # The whole prompt, as a secret is only known by the words around it.
            return without_links(prompt.text[:_READ])
    return ""


@lru_cache(maxsize=256)
def _can_head(prompt: Prompt, agent: str) -> bool:
    if not _asks_something(prompt, agent) or (prompt.command and delivers(prompt)):
        return False
    request = request_in(prompt)
    return is_a_title(request) or reads_as_words(request)
