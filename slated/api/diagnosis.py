"""The daemon's account of itself: what it reads, what is wrong, and the settings in force."""

import os

from slated.agents import AGENTS
from slated.agents.source import version_tuple
from slated.base.memo import Files
from slated.engine.board import Board
from slated.facts import TAKT, Settings, Tree
from slated.text import shown, visible
from slated.views import wire
from slated.workspace.checkout import tree_at
from slated.workspace.gather import settings_file, settings_for
from slated.workspace.settings import user_file

_FIXES = {  # by the words of a warning
    "config.toml": "correct that file; `slatectl config` shows what is in force meanwhile",
    "in the flow line": "use only overview, plan, edit, check, land, asked, published and decided",
    ": skipped ": "none is needed for a few torn lines; if the count grows, update slated",
    "no conversation found": "update slated: the agent's format may have changed",
    "cannot be read": "make the file readable, or move it away if it is damaged",
    "cannot be listed": "make the folder readable",
    "git is slow": "wait; if it stays so, run `git gc` there",
    "git c": "see what `git status` and `git fsck` say there",
    "cannot listen on port": "stop the program that has the port, or run `slated --port N`",
    "limit of watches": "raise fs.inotify.max_user_watches and max_user_instances with sysctl",
    "file events are not working": "none is needed: answers stay fresh, and pushes come within half a second",
}


async def diagnose(board: Board, watcher: str, watcher_problem: str | None) -> wire.Diagnosis:
    listing, folders = await board.listing(everything=True), []
    for source in board.sources:
        conversations = [row.story.conversation for row in listing.sessions if row.source is source]
        logs = [log for conversation in conversations for log in conversation.logs]
        versions = sorted({shown(log.version, 40) for log in logs if log.version}, key=version_tuple)
        folders.append(
            wire.Folder(
                agent=source.agent,
                path=visible(source.root),
                variable=source.variable,
                exists=os.path.isdir(source.root),
                sessions=len(conversations),
                skipped_lines=sum(log.skipped for log in logs),
                versions=versions,
                liveness=visible(source.liveness_note()),
            )
        )
    warnings = [*[*map(visible, listing.warnings)], *filter(None, [watcher_problem])]
    problems = [wire.Finding(warning, _fix(warning)) for warning in warnings]
    listed = [folder for folders in board.settings.agent_dirs.values() for folder in folders]
    for missing in (folder for folder in listed if not os.path.isdir(folder)):
        problems.append(
            wire.Finding(f"{visible(missing)} is in the settings but does not exist", _FIXES["config.toml"])
        )
    if not any(folder.exists for folder in folders):
        keys = " or ".join(f"{agent.agent}_dirs" for agent in AGENTS)
        problems.append(
            wire.Finding("no agent's folder was found", f"run an agent once, or set {keys} in the settings")
        )
    return wire.Diagnosis(folders, watcher, visible(user_file()), problems)


def _fix(warning: str) -> str:
    return next((fix for words, fix in _FIXES.items() if words in warning), "please report it, with this output")


async def configuration(board: Board, folder: str | None) -> wire.Configuration:
    await board.refresh()
    settings, files, problems = board.settings, [user_file()], board.settings_problems
    if folder:
        settings, file = await board.look(folder, _project_settings, folder, settings)
        files, problems = [*files, file], problems + settings.problems
    values: dict[str, list[str | float] | str | None] = {
        f"{agent.agent}_dirs": [visible(source.root) for source in board.sources if isinstance(source, agent)]
        for agent in AGENTS
    }
    values["checks"], values["publish_tools"] = [*map(shown, settings.checks)], [*map(shown, settings.publish_tools)]
    values["default_flow"] = " ".join(settings.default_flow) or None
    values["default_branch"] = settings.default_branch and shown(settings.default_branch)
    values["ci"] = settings.ci or "required"
    values |= {f"takt.{phase}": list(limits) for phase, limits in (TAKT | settings.takt).items()}
    return wire.Configuration([*map(visible, files)], values, [*map(visible, problems)])


def _project_settings(files: Files, folder: str, user: Settings) -> tuple[Settings, str]:
    tree = files.cached(tree_at, folder) or Tree(folder)
    return settings_for(files, tree, user), settings_file(files, tree)
