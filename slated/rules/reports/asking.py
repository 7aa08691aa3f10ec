"""Whether a session asks for a reading of itself."""

import re
from collections.abc import Collection

from slated.events import Command
from slated.rules.story import Story

_ASKS = re.compile(r"\bslatectl (?:audit|map|crumb|thread)\b")


def runs_slatectl(story: Story) -> bool:
    situation = story.situation
    calls = [call for call in situation.running if isinstance(call, Command) and call not in situation.status.held]
    return any(_ASKS.search(call.text) for call in calls)


def asks_of_itself(story: Story, hints: Collection[str], is_above_the_asker: bool) -> bool:
    """By the ids in the asker's environment, else by its processes. An open call alone does not show who asks."""
    conversation = story.conversation
    if conversation.id in hints or any(child.id in hints for child in conversation.children):
        return True
    # An agent that another one started has inherited that one's id, and one process may serve many sessions.
    return is_above_the_asker and (not hints or runs_slatectl(story))
