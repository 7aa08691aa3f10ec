"""The daemon's account of itself: what it reads, what is wrong, and the settings in force."""

import os
import sys

from msgspec import Struct

from slated.agents.kinds import Kind, kinds
from slated.agents.source import Source
from slated.base.warnings import TypedWarning
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.facts import Settings
from slated.workspace.location import is_folder, settings_around
from slated.workspace.settings import user_file


class Root(Struct, frozen=True):
    """An agent's folder."""

    kind: Kind
    path: str
    source: Source | None
    is_missing: bool  # False also where it does not answer


class Diagnosis(Struct, frozen=True):
    roots: list[Root]
    watcher: str
    settings_file: str
    problems: list[str]


class Configuration(Struct, frozen=True):
    files: list[str]
    folders: dict[str, list[str]]  # by their key in the settings
    settings: Settings
    problems: tuple[str, ...]


def folder_keys() -> dict[str, Kind]:
    """The key in the settings that lists each agent's folders."""
    return {f"{kind.name}_dirs": kind for kind in kinds()}


def interpreter() -> str:
    """The program that macOS gives access to: not the script, nor a virtual environment's link."""
    return os.path.realpath(sys.executable)


def has_any_session(board: Board) -> bool:
    return bool(board.matching(""))


async def roots_of(board: Board) -> list[Root]:
    return [Root(kind, path, source, await _is_missing(board, path)) for (kind, path), source in board.roots.items()]


async def diagnose(board: Board, warnings: list[str], watcher: str, watcher_problem: str | None) -> Diagnosis:
    """`warnings` are those of the list of all sessions."""
    roots, problems = await roots_of(board), [*warnings]
    if watcher_problem:
        problems.append(watcher_problem)
    for folders in board.settings.agent_dirs.values():
        missing = [folder for folder in folders if await _is_missing(board, folder)]
        problems += [TypedWarning("settings", f"{folder} is in the settings but does not exist") for folder in missing]
    if all(root.is_missing for root in roots):
        problems.append(TypedWarning("no_agents", "no agent's folder was found"))
    return Diagnosis(roots, watcher, user_file(), problems)


async def configuration(board: Board, folder: str | None) -> Configuration:
    await board.refresh()
    settings, files, problems = board.settings, [user_file()], board.settings_problems
    if folder:
        settings, file = await board.look(folder, settings_around, folder, settings)
        files, problems = [*files, file], problems + settings.problems
    folders = {key: [path for one, path in board.roots if one is kind] for key, kind in folder_keys().items()}
    return Configuration(files, folders, settings, problems)


async def _is_missing(board: Board, folder: str) -> bool:
    try:
        return not await board.look(folder, is_folder, folder)
    except Unresponsive:
        return False
