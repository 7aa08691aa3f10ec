"""Gather all that the rules need to know of a session's project from disk, other than from git."""

from msgspec import Struct
from msgspec.structs import replace

from slated.agents.source import Source
from slated.base.memo import EmptyDisk, Files, Memos
from slated.events import Prompt, SkillUse
from slated.facts import Checkout, Document, Hooks, Settings, Skill, Tree, tree_around
from slated.rules.acts import Acts
from slated.rules.checks import Classes
from slated.rules.goal import named_markdown
from slated.shell.runs import Run
from slated.workspace import skills
from slated.workspace.access import refusal_among
from slated.workspace.checkout import Origin, checkout_of
from slated.workspace.checks import classify, commit_hook, push_hook
from slated.workspace.documents import brief_at
from slated.workspace.settings import PROJECT_FILE, PROJECT_KEYS, read_settings


class Workspace(Struct, frozen=True):
    """The facts from disk that bear on one session."""

    checkout: Checkout
    settings: Settings
    checks: Classes
    hooks: Hooks
    skills: dict[str, Skill]
    skills_by_path: dict[str, Skill]
    brief: Document | None
    default_branches: dict[Tree, str | None]  # the setting of each repository within the checkout
    refusal: str | None = None  # a warning, where slated may not read its folders and the rest is empty


def settings_file(files: Files, tree: Tree) -> str:
    paths = [f"{root}/{PROJECT_FILE}" for root in (tree.path, tree.main) if root]
    return next(filter(files.exists, paths), paths[0])


def settings_for(files: Files, tree: Tree, user: Settings) -> Settings:
    return user.overlaid(files.cached(read_settings, settings_file(files, tree), PROJECT_KEYS))


def gather(
    files: Files, memos: Memos, origin: Origin, first_prompt: Prompt | None, acts: Acts, source: Source, user: Settings
) -> Workspace:
    checkout = checkout_of(files, memos, origin, acts)
    others = frozenset(folder for folder, tree in checkout.by_folder.items() if tree is None)
    if refusal := memos.reading(files, refusal_among, origin.folder, checkout.trees, others):
        return replace(gather(EmptyDisk(), Memos(), origin, first_prompt, acts, source, user), refusal=refusal)
    tree = checkout.tree
    settings = settings_for(files, tree, user)
    paths = {act.event.path for act in acts.skills if isinstance(act.event, SkillUse) and act.event.path}
    by_path = {path: skill for path in paths if (skill := files.cached(skills.skill_at, path, source, tree))}
    named = memos.pure(named_markdown, first_prompt.text) if first_prompt else []
    briefs = (files.cached(brief_at, name, origin.folder, checkout.trees) for name in named)
    return Workspace(
        checkout=checkout,
        settings=settings,
        checks=memos.reading(files, _classes, acts.runs, checkout.trees, settings.checks),
        hooks=Hooks(
            files.cached(commit_hook, tree) if acts.has_committed else None,
            files.cached(push_hook, tree) if acts.has_pushed else None,
        ),
        skills=files.cached(skills.catalog, source, tree, origin.folder),
        skills_by_path=by_path,
        brief=next(filter(None, briefs), None),
        default_branches={
            inner: settings_for(files, inner, user).default_branch for inner in set(checkout.nested.values())
        },
    )


def _classes(
    files: Files, runs: dict[tuple[Run, str], None], trees: tuple[Tree, ...], prefixes: tuple[str, ...]
) -> Classes:
    classes: Classes = dict(runs)
    for run, folder in runs:
        if run.runner or run.tasks or run.script or prefixes:
            tree = tree_around(folder, trees) or trees[0]
            classes[run, folder] = files.cached(classify, run, folder, tree, prefixes)
    return classes
