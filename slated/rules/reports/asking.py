"""Whether a session asks for a reading of itself."""

import re
from collections.abc import Collection

from slated.events import Command
from slated.rules.story import Story

_ASKS = re.compile(r"\bslatectl (?:audit|map|crumb|thread)\b")


def asks_of_itself(story: Story, hints: Collection[str], ancestors: Collection[int]) -> bool:
    """A session's own open call shows it. The transcript can lag, so the asker's environment or processes do too."""
    situation, conversation = story.situation, story.conversation
    calls = [call for call in situation.running if isinstance(call, Command) and call not in situation.status.held]
    if any(_ASKS.search(call.text) for call in calls):
        return True
    return conversation.id in hints if hints else conversation.liveness.pid in ancestors
