"""The points at which the breadcrumb's method asks for a decision, and its autonomous loop."""

import re

from slated.rules.points import typed
from slated.rules.story import Story

_OPTION = re.compile(r"^[\W\d]{0,8}(?i:option|approach) ([A-E1-5])\b", re.M)
_PHASE = re.compile(r"^[\W\d]{0,8}(?:phase|commit) (\d)\b", re.I | re.M)
_AUTONOMOUS = re.compile(r"\bralph[ -](?:mode|loop)\b|(?<!n't )(?<!not )\bkeep going\b", re.I)
_MOST_ITERATIONS = re.compile(r"max[- ]iterations[ =](\d{1,4})\b")
_ITERATIONS = 5


def gate_in(reply: str, *, before_edits: bool) -> str | None:
    """The decision that a closing reply lays out: a choice of options, or a phasing to approve."""
    if len(options := dict.fromkeys(_OPTION.findall(reply))) > 1:
        return f"Choose option: {' / '.join(options)}"
    if before_edits and len(set(_PHASE.findall(reply))) > 1:
        return "Approve phasing: OK / REORDER / SPLIT"
    return None


def iteration_of(story: Story) -> str | None:
    """As `3/5`, where the latest prompt asked for a loop. An edit after a failed check begins the next iteration."""
    if not story.prompts or not _AUTONOMOUS.search(words := typed(story.prompts[-1][1])):
        return None
    since = story.prompts[-1][0]
    steps = [(edit.position, False) for edit in story.edits if edit.position > since]
    steps += [
        (check.position, True) for check in story.checks.all if check.position > since and check.result == "failed"
    ]
    count, has_failed = 1, False
    for _, fails in sorted(steps):
        if has_failed and not fails:
            count += 1
        has_failed = fails
    most = int(found[1]) if (found := _MOST_ITERATIONS.search(words)) else _ITERATIONS
    return f"{count}/{most}" if count <= most else str(count)
