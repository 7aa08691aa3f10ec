"""The steps that a flow can have, and how a `flow:` line names them."""

import re
from typing import Literal, get_args

StepId = Literal["overview", "plan", "build", "check", "land", "asked", "published", "decided"]

BUILD_STEPS: tuple[StepId, ...] = ("overview", "plan", "build", "check", "land")
_NAMES: dict[str, StepId] = {**{step: step for step in get_args(StepId)}, "edit": "build"}


def parse_flow(line: str) -> tuple[tuple[StepId, ...], list[str]]:
    """The steps, and the words that name none. `flow: step` marks a helper skill, which has no steps."""
    words = re.findall(r"\w+(?:-\w+)*", line.lower())
    if words == ["step"]:
        return (), []
    steps = dict.fromkeys(_NAMES[word] for word in words if word in _NAMES)
    return tuple(steps), [word for word in words if word not in _NAMES]
