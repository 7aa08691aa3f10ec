"""How a command line is classed in a project, so that a person can fix a miss in the settings."""

import math

from msgspec import Struct

from slated.base.memo import Files
from slated.base.paths import absolute
from slated.facts import CheckClass, Settings
from slated.shell import effects
from slated.shell.git_words import git_words
from slated.shell.links import Echo, Link, split_links
from slated.shell.script import parse
from slated.workspace.checks import classify, commit_hook, push_hook
from slated.workspace.gather import settings_for
from slated.workspace.location import tree_or_folder
from slated.workspace.settings import PROJECT_FILE

_HOOKS = {"commit": commit_hook, "push": push_hook}
_GIT_NOTES = {"commit": "makes a commit", "push": "pushes", "merge": "merges", "pr_merge": "merges a pull request"}


class ClassedLink(Struct, frozen=True):
    words: tuple[str, ...]
    check: CheckClass | None
    notes: list[str]


class ClassedCommand(Struct, frozen=True):
    links: list[ClassedLink]
    waiting_on: str | None
    settings_file: str
    prefix: tuple[str, ...]  # the words that would name it in the settings
    problems: tuple[str, ...]


def explain(files: Files, text: str, folder: str, user: Settings) -> ClassedCommand:
    tree = tree_or_folder(files, folder)
    settings, script = settings_for(files, tree, user), parse(text)
    links, echoes = split_links(text)
    classes: dict[int, CheckClass | None] = {
        run.link: classify(files, run, absolute(run.folder or ".", folder), tree, settings.checks)
        for run in script.runs
    }
    verbs = {action.link: action for action in script.git}
    classed = []
    for index, link in enumerate(links):
        notes, check = [], classes.get(index)
        if action := verbs.get(index):
            hook_of = _HOOKS.get(next(iter(git_words(link.words)), ""))
            hook = hook_of(files, tree) if hook_of and not action.skips_hook else None
            check = hook.check if hook and hook.installed < math.inf else None
            if action.verb in _GIT_NOTES:
                notes.append(_GIT_NOTES[action.verb])
        if check:
            notes += [f"a check ({check.kind}): {check.why}", _result_note(index, link, echoes)]
        notes += [f"edits {change.path}" for change in effects.changes(links, index)]
        notes += [f"reads {path}" for path in effects.files_read(link)]
        if effects.searches(link):
            notes.append("searches")
        classed.append(ClassedLink(tuple(link.words), check, notes or ["lights no step"]))
    words = tuple(script.runs[-1].words if script.runs else links[-1].words if links else ())
    prefix = _naming_words(words, script.runs[-1].tasks if script.runs else ())
    file = f"{tree.path}/{PROJECT_FILE}"
    return ClassedCommand(classed, script.waiting_on, file, prefix, user.problems + settings.problems)


def _naming_words(words: tuple[str, ...], tasks: tuple[str, ...]) -> tuple[str, ...]:
    """A task is named too, since `npm run` alone would make every script a check."""
    if tasks and tasks[0] in words:
        return words[: words.index(tasks[0]) + 1]
    return words[:2] if words[1:] and words[1][:1] != "-" else words[:1]


def _result_note(index: int, link: Link, echoes: list[Echo]) -> str:
    if link.owns_exit:
        return "its result comes from the exit code"
    if any(index in echo.links for echo in echoes):
        return "its result comes from what the command echoes about it, or from its summary"
    return "its exit code is hidden, so its result comes from its summary, or is unknown"
