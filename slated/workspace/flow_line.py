"""The steps that a `flow:` line names."""

import re
from typing import get_args

from slated.facts import StepId

_NAMES: dict[str, StepId] = {**{step: step for step in get_args(StepId)}, "edit": "build"}


def parse_flow(line: str) -> tuple[tuple[StepId, ...], list[str]]:
    """The steps, and the words that name none. `flow: step` marks a helper skill, which has no steps."""
    words = re.findall(r"\w+(?:-\w+)*", line.lower())
    if words == ["step"]:
        return (), []
    steps = dict.fromkeys(_NAMES[word] for word in words if word in _NAMES)
    return tuple(steps), [word for word in words if word not in _NAMES]
