"""Which skill gives a session its steps."""

from collections.abc import Mapping

from msgspec import Struct

from slated.events import Prompt, SkillUse
from slated.facts import Skill
from slated.rules.acts import Act


class SkillInUse(Struct, frozen=True):
    skill: Skill
    act: Act


def skill_of(
    uses: list[Act], prompts: list[Act], catalog: Mapping[str, Skill], by_path: Mapping[str, Skill]
) -> tuple[SkillInUse | None, list[str]]:
    """The latest skill that has steps, and the problems of all that were used."""
    used: list[SkillInUse] = []
    for act in uses:
        assert isinstance(act.event, SkillUse)
        name = act.event.name.lower()
        copies = [by_path.get(act.event.path or ""), catalog.get(name), catalog.get(name.rpartition(":")[2])]
        found = [skill for skill in copies if skill]
        if found:
            used.append(SkillInUse(next((skill for skill in found if skill.steps), found[0]), act))
    phrases = [(phrase, skill) for skill in catalog.values() for phrase in skill.phrases]
    for act in prompts if phrases else ():
        assert isinstance(act.event, Prompt)
        opening = " ".join(act.event.text[:200].lower().split()) if act.event.command is None else ""
        if matches := [(phrase, skill) for phrase, skill in phrases if _opens_with(opening, phrase)]:
            used.append(SkillInUse(max(matches, key=lambda match: len(match[0]))[1], act))
    problems = list(dict.fromkeys(problem for use in used for problem in use.skill.problems))
    return max((use for use in used if use.skill.steps), key=lambda use: use.act.position, default=None), problems


def _opens_with(text: str, phrase: str) -> bool:
    """As whole words: "ship it" does not open "ship items"."""
    following = text[len(phrase) : len(phrase) + 1]
    return text.startswith(phrase) and not (following.isascii() and following.isalnum() and phrase[-1].isalnum())
