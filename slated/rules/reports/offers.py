"""Tells an offer of more than was asked from a request that the task itself waits on."""

import re

from slated.prose import Request
from slated.prose.prompts import is_assent
from slated.prose.requests import only_inquires
from slated.prose.wording import key_words
from slated.rules.story import Story

_DELIVERY = re.compile(r"\b(?:commit|push|merge|pr|pull request)\b", re.I)
_BESIDES = re.compile(r"\bin an? (?:follow-?up|separate|second|later) (?:commit|pr|pull request)\b", re.I)


def offers_more(story: Story, request: Request) -> bool:
    if not request.is_offer:
        return False
    asked = next((one for one in reversed(story.prompts) if not is_assent(one[1].text)), None)
    position, prompt = (asked[0], asked[1].text[:400]) if asked else (-1, "")
    if only_inquires(prompt):
        return True
    has_acted = any(acts and acts[-1].position > position for acts in (story.edits, story.commits, story.pushes))
    if request.remains or (request.proceeds and not has_acted):
        return False
    if offered := _deliveries(_BESIDES.sub("", request.text) if " also " in request.text else request.text):
        return not offered <= _deliveries(prompt)
    if not has_acted and " or " in request.text:
        return False  # how to do what was asked
    return has_acted or len(key_words(request.text) & key_words(prompt)) < 2


def _deliveries(text: str) -> set[str]:
    return {word.lower().replace("pull request", "pr") for word in _DELIVERY.findall(text)}
