"""Say how a command line is classed in a project, so that a person can fix a miss in the settings."""

import json
import shlex

from slated.base.memo import Files
from slated.base.paths import absolute
from slated.facts import CheckClass, Settings, Tree
from slated.shell import effects
from slated.shell.links import Echo, Link, split_links
from slated.shell.script import parse
from slated.text import shown
from slated.views import wire
from slated.workspace.checkout import tree_at
from slated.workspace.checks import classify, push_hook
from slated.workspace.gather import settings_for
from slated.workspace.settings import PROJECT_FILE

_GIT_NOTES = {"commit": "makes a commit", "push": "pushes", "merge": "merges", "pr_merge": "merges a pull request"}


def explain(files: Files, text: str, folder: str, user: Settings) -> wire.Explanation:
    tree = files.cached(tree_at, folder) or Tree(folder)
    settings, script = settings_for(files, tree, user), parse(text)
    links, echoes = split_links(text)
    classes: dict[int, CheckClass | None] = {
        run.link: classify(files, run, absolute(run.folder or ".", folder), tree, settings.checks)
        for run in script.runs
    }
    verbs = {action.link: action for action in script.git}
    explained = []
    for index, link in enumerate(links):
        notes, check = [], classes.get(index)
        if action := verbs.get(index):
            hook = push_hook(files, tree) if action.verb == "push" and not action.skips_hook else None
            check = hook.check if hook else None
            notes += [_GIT_NOTES[action.verb]] if action.verb in _GIT_NOTES else []
        if check:
            notes += [f"a check ({check.kind}): {check.why}", _result_note(index, link, echoes)]
        notes += [f"edits {change.path}" for change in effects.changes(links, index)]
        notes += [f"reads {path}" for path in effects.files_read(link)] + ["searches"] * effects.searches(link)
        command = shown(shlex.join(link.words).replace("\x01", "$?").replace("\x02", ""))
        explained.append(
            wire.ExplainedLink(command, check.kind if check else None, [*map(shown, notes or ["lights no step"])])
        )
    words = script.runs[-1].words if script.runs else links[-1].words if links else ()
    return wire.Explanation(
        check=any(link.check for link in explained),
        waiting_on=script.waiting_on,
        links=explained,
        settings=shown(f"{tree.path}/{PROJECT_FILE}"),
        suggestion=json.dumps(shown(shlex.join(words[:2] if words[1:] and words[1][:1] != "-" else words[:1]))),
        warnings=[*map(shown, user.problems + settings.problems)],
    )


def _result_note(index: int, link: Link, echoes: list[Echo]) -> str:
    if link.owns_exit:
        return "its result comes from the exit code"
    if any(index in echo.links for echo in echoes):
        return "its result comes from what the command echoes about it, or from its summary"
    return "its exit code is hidden, so its result comes from its summary, or is unknown"
