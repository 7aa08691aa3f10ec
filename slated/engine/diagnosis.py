"""The daemon's account of itself: what it reads, what is wrong, and the settings in force."""

from dataclasses import dataclass

from slated import agents
from slated.agents.source import Source
from slated.base.warnings import TypedWarning
from slated.engine.board import Board, Unresponsive
from slated.engine.snapshot import Snapshot
from slated.facts import Settings
from slated.workspace.location import is_folder, settings_around
from slated.workspace.settings import user_file


@dataclass(frozen=True, slots=True)
class Root:
    """An agent's folder."""

    source: Source
    is_missing: bool  # False also where it does not answer


@dataclass(frozen=True, slots=True)
class Diagnosis:
    roots: list[Root]
    sessions: tuple[Snapshot, ...]
    watcher: str
    settings_file: str
    problems: list[str]


@dataclass(frozen=True, slots=True)
class Configuration:
    files: list[str]
    folders: dict[str, list[str]]  # by their key in the settings
    settings: Settings
    problems: tuple[str, ...]


def folder_keys() -> dict[str, type[Source]]:
    """The key in the settings that lists each agent's folders."""
    return {f"{agent.agent}_dirs": agent for agent in agents.AGENTS}


def has_any_session(board: Board) -> bool:
    return any(source.ids() for source in board.sources)


async def roots_of(board: Board) -> list[Root]:
    return [Root(source, await _is_missing(board, source.root)) for source in board.sources]


async def diagnose(board: Board, watcher: str, watcher_problem: str | None) -> Diagnosis:
    listing = await board.listing(everything=True)
    roots, problems = await roots_of(board), list(listing.warnings)
    if watcher_problem:
        problems.append(watcher_problem)
    for folders in board.settings.agent_dirs.values():
        missing = [folder for folder in folders if await _is_missing(board, folder)]
        problems += [TypedWarning("settings", f"{folder} is in the settings but does not exist") for folder in missing]
    if all(root.is_missing for root in roots):
        problems.append(TypedWarning("no_agents", "no agent's folder was found"))
    return Diagnosis(roots, listing.sessions, watcher, user_file(), problems)


async def configuration(board: Board, folder: str | None) -> Configuration:
    await board.refresh()
    settings, files, problems = board.settings, [user_file()], board.settings_problems
    if folder:
        settings, file = await board.look(folder, settings_around, folder, settings)
        files, problems = [*files, file], problems + settings.problems
    folders = {
        key: [source.root for source in board.sources if isinstance(source, agent)]
        for key, agent in folder_keys().items()
    }
    return Configuration(files, folders, settings, problems)


async def _is_missing(board: Board, folder: str) -> bool:
    try:
        return not await board.look(folder, is_folder, folder)
    except Unresponsive:
        return False
