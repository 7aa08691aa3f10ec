"""What a repository's hooks run: a plain hook, husky, lefthook or pre-commit. Read, never run."""

import os
import re
import shlex
from typing import Literal

from msgspec import Struct

from slated.agents.jsonl import object_of, objects_of, text_at
from slated.base.memo import Files
from slated.base.paths import absolute
from slated.base.yaml_files import yaml_object
from slated.facts import Tree
from slated.workspace.git_config import core_setting

Stage = Literal["pre-commit", "pre-push"]

_LEFTHOOK_FILES = ("lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml")
_LARGEST = 64 << 10


class HookScript(Struct, frozen=True):
    script: str  # shell text
    installed: float | None  # when; None where git would not run it


def hook_script(files: Files, tree: Tree, stage: Stage) -> HookScript:
    if tree.common is None:
        return HookScript("", None)
    root = tree.path if tree.git_dir else tree.main or tree.path
    named = core_setting(files, "hooksPath", tree.common, tree.git_dir or tree.common)
    path = f"{absolute(named, root)}/{stage}" if named else f"{tree.common}/hooks/{stage}"
    hook = files.text(path, _LARGEST) or ""
    try:
        installed = os.stat(path).st_mtime if hook and os.access(path, os.X_OK) else None
    except OSError:
        installed = None
    signs = {_husky: "/.husky/_/" in path, _lefthook: "call_lefthook" in hook, pre_commit_script: "hook-impl" in hook}
    if installed is None:
        return HookScript("\n".join(manager(files, root, stage) for manager in signs), None)
    return HookScript(next((manager(files, root, stage) for manager, seen in signs.items() if seen), hook), installed)


def _husky(files: Files, root: str, stage: Stage) -> str:
    return files.text(f"{root}/.husky/{stage}", _LARGEST) or ""


def _lefthook(files: Files, root: str, stage: Stage) -> str:
    config = next(filter(None, (yaml_object(files, f"{root}/{name}") for name in _LEFTHOOK_FILES)), {})
    pending, seen, lines = [object_of(config.get(stage))], set(), []
    for job in pending:
        if id(job) not in seen:  # an alias repeats a job, and may lie within it
            seen.add(id(job))
            lines.append(text_at(job, "run"))
            pending += objects_of([*object_of(job.get("commands")).values(), job.get("group")])
            pending += objects_of(job.get("jobs"))
    return re.sub(r"\{\w+\}", "", "\n".join(dict.fromkeys(filter(None, lines))))


def pre_commit_script(files: Files, root: str, stage: Stage) -> str:
    """Hooks with no `stages` run at every stage that is installed."""
    config = yaml_object(files, f"{root}/.pre-commit-config.yaml")
    lists = {id(hooks := repo.get("hooks")): hooks for repo in objects_of(config.get("repos"))}
    lines = []
    for hook in (hook for hooks in lists.values() for hook in objects_of(hooks)):
        stages = hook.get("stages") or config.get("default_stages")
        if not isinstance(stages, list) or stage in stages or stage.removeprefix("pre-") in stages:
            name = text_at(hook, "id")
            entry = text_at(hook, "entry") or ("ruff check" if name in ("ruff", "ruff-check") else name)
            arguments = given if isinstance(given := hook.get("args"), list) else []
            lines.append(f"{entry} {shlex.join(one for one in arguments if isinstance(one, str))}".strip())
    return "\n".join(dict.fromkeys(lines))
