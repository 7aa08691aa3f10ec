"""Gather all that the rules need to know of a session's project, other than from git."""

from dataclasses import dataclass

from slated.agents.source import Source
from slated.base.memo import Files
from slated.base.paths import inside
from slated.events import SkillUse
from slated.facts import CheckClass, Document, Hook, Settings, Skill
from slated.log import Log
from slated.rules.acts import Acts
from slated.rules.goal import named_markdown
from slated.shell.runs import Run
from slated.workspace import skills
from slated.workspace.checkout import Checkout, Tree, locate
from slated.workspace.checks import classify, push_hook
from slated.workspace.documents import brief_at
from slated.workspace.settings import PROJECT_FILE, PROJECT_KEYS, read_settings


@dataclass(frozen=True, slots=True)
class Workspace:
    checkout: Checkout
    settings: Settings
    checks: dict[tuple[Run, str], CheckClass]
    hook: Hook | None
    skills: dict[str, Skill]
    skills_by_path: dict[str, Skill]
    brief: Document | None


def settings_file(files: Files, tree: Tree) -> str:
    paths = [f"{root}/{PROJECT_FILE}" for root in (tree.path, tree.main) if root]
    return next(filter(files.exists, paths), paths[0])


def settings_for(files: Files, tree: Tree, user: Settings) -> Settings:
    return user.overlaid(files.cached(read_settings, settings_file(files, tree), PROJECT_KEYS))


def gather(files: Files, log: Log, acts: Acts, source: Source, user: Settings) -> Workspace:
    checkout = locate(files, log, acts)
    tree = checkout.tree
    settings = settings_for(files, tree, user)
    checks = {}
    for run, folder in {(act.run, act.folder) for act in acts.runs}:
        if run.runner or run.tasks or run.script or settings.checks:
            there = max(
                (one for one in checkout.trees if inside(folder, one.path)), key=lambda t: len(t.path), default=tree
            )
            if found := files.cached(classify, run, folder, there, settings.checks):
                checks[run, folder] = found
    paths = {act.event.path for act in acts.skills if isinstance(act.event, SkillUse) and act.event.path}
    by_path = {path: skill for path in paths if (skill := files.cached(skills.skill_at, path, source, tree))}
    named = named_markdown(log.first_prompt.text) if log.first_prompt else []
    briefs = (files.cached(brief_at, name, log.start_folder, checkout.trees) for name in named)
    return Workspace(
        checkout=checkout,
        settings=settings,
        checks=checks,
        hook=files.cached(push_hook, tree) if any(act.action.verb == "push" for act in acts.git) else None,
        skills=files.cached(skills.catalog, source, tree, log.start_folder),
        skills_by_path=by_path,
        brief=next(filter(None, briefs), None),
    )
