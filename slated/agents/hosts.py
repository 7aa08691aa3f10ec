"""What a program that runs an agent, such as Conductor, puts before the person's words."""

import re

_INSTRUCTION = re.compile(r"\s*<(system[-_]instruction)>(.*?)</\1>\s*", re.S)


def without_instructions(prompt: str) -> str:
    """With nothing else in it, the last one is the request: the person's comments on a diff, say."""
    last, start = "", 0
    while found := _INSTRUCTION.match(prompt, start):
        last, start = found[2], found.end()
    return prompt[start:] or last.strip()
