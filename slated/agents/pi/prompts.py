"""What the person typed, out of the message that pi made of it."""

import re
from typing import NamedTuple

from slated.agents.hosts import without_instructions

_SKILL = re.compile(r'<skill name="([^"\n]+)" location="([^"\n]+)">\n')
_FILE_END = "</file>\n"


class Typed(NamedTuple):
    text: str
    skill: str | None = None
    skill_file: str | None = None


def typed_in(message: str) -> Typed:
    """`/skill:name` is replaced by the skill, and each `@file` on the command line is put in front."""
    if skill := _SKILL.match(message):
        return Typed(message.partition("\n</skill>")[2].strip(), skill[1], skill[2])
    if message.startswith('<file name="'):
        return Typed(message.rpartition(_FILE_END)[2].strip() or message.strip())
    return Typed(without_instructions(message).strip())


def is_mistyped_command(text: str) -> bool:
    """A command that pi knows is run or replaced. Any other goes to the model as it is, and is no goal."""
    return re.fullmatch(r"/[\w:-]+", text) is not None
