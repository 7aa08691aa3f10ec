"""What a repository's pre-push hook runs: a plain hook, husky, lefthook or pre-commit. Read, never run."""

import os
import re
from dataclasses import dataclass

from slated.base.memo import Files
from slated.base.paths import absolute
from slated.facts import Tree

_HOOKS_PATH = re.compile(r"""^\s*hookspath\s*=\s*"?([^"\n#;]+)""", re.I | re.M)
_LEFTHOOK_FILES = ("lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml")
_LARGEST = 64 << 10


@dataclass(frozen=True, slots=True)
class PrePush:
    script: str  # shell text
    installed: float | None  # when; None where git would not run it


def pre_push(files: Files, tree: Tree) -> PrePush:
    if tree.common is None:
        return PrePush("", None)
    root = tree.path if tree.git_dir else tree.main or tree.path
    path = f"{_hooks_folder(files, tree.common, root)}/pre-push"
    hook = files.text(path, _LARGEST) or ""
    managed = {
        "husky": files.text(f"{root}/.husky/pre-push", _LARGEST) or "",
        "lefthook": _lefthook(next(filter(None, (files.text(f"{root}/{name}") for name in _LEFTHOOK_FILES)), "")),
        "pre-commit": _pre_commit(files.text(f"{root}/.pre-commit-config.yaml") or ""),
    }
    try:
        installed = os.stat(path).st_mtime if hook and os.access(path, os.X_OK) else None
    except OSError:
        installed = None
    if installed is None:
        return PrePush("\n".join(managed.values()), None)
    signs = {"husky": "/.husky/_/" in path, "lefthook": "call_lefthook" in hook, "pre-commit": "hook-impl" in hook}
    return PrePush(next((managed[name] for name, seen in signs.items() if seen), hook), installed)


def _hooks_folder(files: Files, common: str, root: str) -> str:
    for config in (f"{common}/config", "~/.gitconfig", "~/.config/git/config"):
        if found := _HOOKS_PATH.findall(files.text(absolute(config)) or ""):
            return absolute(found[-1].strip(), root)
    return f"{common}/hooks"


def _commands(yaml: str, key: str) -> list[str]:
    """The values of a key, on its own line or in a block below it."""
    entries = re.findall(rf"^([ -]+){key}: *(.*)((?:\n\1 +.*)*)", yaml, re.M)
    return [
        block if value[:1] in ("|", ">") else re.sub(r"""^(["'])(.*)\1$""", r"\2", value) for _, value, block in entries
    ]


def _lefthook(config: str) -> str:
    section = re.search(r"^pre-push:.*((?:\n(?:[ #].*)?)*)", config, re.M)
    return re.sub(r"\{\w+\}", "", "\n".join(_commands(section[1], "run"))) if section else ""


def _pre_commit(config: str) -> str:
    """Hooks with no `stages` run at every stage that is installed."""
    preamble, *hooks = re.split(r"^ *- id: *", config, flags=re.M)
    default = re.search(r"^default_stages:.*(?:\n *- .*)*", preamble, re.M)
    lines = []
    for hook in hooks:
        stages = re.search(r"stages:.*(?:\n *- (?!repo:).*)*", hook) or default
        if stages is None or "push" in stages[0]:
            name = hook.partition("\n")[0].strip()
            lines += _commands(hook, "entry") or ["ruff check" if name in ("ruff", "ruff-check") else name]
    return "\n".join(lines)
