"""Skills, from where the agents keep them."""

import os
import unicodedata

from slated.agents.source import Source
from slated.base.memo import Files
from slated.base.paths import basename
from slated.base.warnings import TypedWarning
from slated.facts import Skill, Tree
from slated.workspace.checkout import contained
from slated.workspace.flow_line import parse_flow
from slated.workspace.frontmatter import split_frontmatter

_LARGEST = 512 << 10


def parse_skill(text: str, path: str) -> tuple[Skill, bool]:
    """The skill, and whether it has a `flow:` line at all."""
    fields, _ = split_frontmatter(unicodedata.normalize("NFC", text))  # accents as a keyboard types them
    steps, unknown = parse_flow(" ".join(fields.get("flow", ())))
    phrases = tuple(" ".join(phrase.lower().split()) for phrase in fields.get("run", ()))
    problems = tuple(
        TypedWarning("flow_line", f'{path}: unknown step "{word[:40]}" in the flow line') for word in unknown[:3]
    )
    return Skill(basename(os.path.dirname(path)), path, steps, phrases, problems), "flow" in fields


def _read(files: Files, path: str) -> tuple[Skill, bool] | None:
    text = files.text(path, _LARGEST)
    return None if text is None else parse_skill(text, path)


def _in_folder(files: Files, folder: str, within: str | None) -> dict[str, tuple[Skill, bool]]:
    """A checkout's skills must lie `within` it; the person's own may be links to anywhere."""
    found = {}
    for name in files.names(folder):
        paths = (f"{folder}/{name}/{file}" for file in ("SKILL.md", "skill.md", "Skill.md"))
        path = next(filter(files.exists, paths), None)
        if path and (within is None or contained(files, path, (within,))) and (skill := files.cached(_read, path)):
            found[name.lower()] = skill
    return found


def _users(files: Files, source: Source) -> dict[str, Skill]:
    folders = (files.cached(_in_folder, folder, None) for folder in source.user_skills(files))
    return {name: skill for found in folders for name, (skill, _) in found.items()}


def catalog(files: Files, source: Source, tree: Tree, start_folder: str) -> dict[str, Skill]:
    """By name. A checkout's copy wins, unless it has no `flow:` line where the main checkout's has."""
    project: dict[str, Skill] = {}
    for root in dict.fromkeys(filter(None, (tree.main, tree.path, start_folder))):
        for folder in source.project_skills:
            within = root if root != start_folder or root == tree.path else tree.main or root
            for name, (skill, has_flow) in files.cached(_in_folder, f"{root}/{folder}", within).items():
                if has_flow or name not in project:
                    project[name] = skill
    return files.cached(_users, source) | project


def skill_at(files: Files, path: str, source: Source, tree: Tree) -> Skill | None:
    """A skill that a transcript names by its path, if that is a place where skills may lie."""
    allowed = contained(files, path, (tree.path, tree.main, source.root, *source.user_skills(files)))
    found = files.cached(_read, path) if allowed and basename(path).lower() == "skill.md" else None
    return found[0] if found else None
