"""What a program that runs an agent, such as Conductor, or a template puts around the person's words."""

import re

_INSTRUCTION = re.compile(r"\s*<(system[-_]instruction)>(.*?)</\1>\s*", re.S)
_SPEC_KIT = re.compile(
    r"\s*+## User Input\s++```text\n(.*?)\n```\s++You \*\*MUST\*\* consider the user input[^\n]*+\s*+(?:## \w+\s+)?",
    re.S,
)
_MARKER = re.compile(r"\s*<!--[^\n]{0,200}?-->\s*(?=\S)")
_END_OF_A_SKILL = re.compile(r"^Base directory for this skill: .*\nRelative paths in this skill .*+\s*(?=\S)", re.M)


def without_instructions(prompt: str) -> str:
    """With nothing else in it, the last one is the request: the person's comments on a diff, say."""
    if template := _SPEC_KIT.match(prompt):
        return template[1].strip() or prompt[template.end() :]
    if skill := "Base directory for" in prompt and _END_OF_A_SKILL.search(prompt):
        return prompt[skill.end() :]
    last, start = "", marker.end() if (marker := _MARKER.match(prompt)) else 0
    while found := _INSTRUCTION.match(prompt, start):
        last, start = found[2], found.end()
    return prompt[start:] or last.strip()
