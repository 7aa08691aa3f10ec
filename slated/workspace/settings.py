"""The optional settings: the user's file, and a repository's `.slate/config.toml`."""

import os
import re
from dataclasses import replace
from typing import Any

import platformdirs

from slated.base.memo import Files
from slated.base.typos import likely_slip
from slated.base.warnings import TypedWarning
from slated.facts import TAKT, Settings
from slated.workspace.flow_line import parse_flow

PROJECT_FILE = ".slate/config.toml"
PROJECT_KEYS = ("checks", "publish_tools", "default_flow", "default_branch", "ci", "takt")
_TEXT_KEYS = ("default_flow", "default_branch", "ci", "agent_daemons")


def user_file() -> str:
    return os.path.join(platformdirs.user_config_dir("slated"), "config.toml")


def read_settings(files: Files, path: str, keys: tuple[str, ...]) -> Settings:
    """The good settings in a file, and a problem for each bad one."""
    text = files.text(path)
    if text is None:
        return Settings(
            problems=(_problem(path, "cannot be read as a text file of at most 1 MB"),) if files.stamp(path) else ()
        )
    import tomllib  # only now, as most people have no settings

    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return Settings(problems=(_problem(path, _syntax_problem(text, error)),))
    settings, problems = Settings(), []
    for typed, value in table.items():
        try:
            settings = _with(settings, typed.lower().replace("-", "_"), value, keys, os.path.dirname(path))
        except ValueError as error:
            start = re.search(rf"^[ \t\[\"']*{re.escape(typed)}\b", text, re.M)
            line = text.count("\n", 0, start.start()) + 1 if start else 1
            problems.append(_problem(path, f"line {line}: {typed}: {error}"))
    return replace(settings, problems=tuple(problems))


def _problem(path: str, text: str) -> str:
    return TypedWarning("settings", f"{path}: {text}")


def _syntax_problem(text: str, error: Exception) -> str:
    lines = text.rstrip().split("\n")
    located = re.search(r"line (\d+)", str(error))
    number = min(int(located[1]), len(lines)) if located else len(lines)
    keys = [key[1] for line in lines[:number] if (key := re.match(r"\s*([\w-]+)\s*[=:]", line))]
    why = str(error).partition(" (at ")[0] + likely_slip(text, number)
    return f"line {number}: {keys[-1] + ': ' if keys else ''}not valid TOML: {why}"


def _with(settings: Settings, key: str, value: Any, keys: tuple[str, ...], folder: str) -> Settings:
    if key not in keys:
        import difflib  # only now, so the start does not pay for it

        close = difflib.get_close_matches(key, keys, 1)
        raise ValueError(f"unknown setting; did you mean {close[0]}?" if close else f"not one of {', '.join(keys)}")
    if any(isinstance(item, str) and "\0" in item for item in (value if isinstance(value, list) else [value])):
        raise ValueError("must not hold a NUL character")
    if key == "takt":
        return replace(settings, takt=_takt(value))
    if key in _TEXT_KEYS:
        if not isinstance(value, str):
            raise ValueError("must be a string in quotes")
        return _with_text(settings, key, value)
    if not isinstance(value, list) or not all(isinstance(item, str) and item.strip() for item in value):
        raise ValueError('must be a list of strings, such as ["a", "b"]')
    return _with_list(settings, key, tuple(item.strip() for item in value), folder)


def _with_text(settings: Settings, key: str, value: str) -> Settings:
    if key == "default_branch":
        return replace(settings, default_branch=value.strip() or None)
    if key == "ci":
        if (ci := value.strip().lower()) not in ("required", "none"):
            raise ValueError('must be "required" or "none"')
        return replace(settings, ci=ci)
    if key == "agent_daemons":
        if (use := value.strip().lower()) not in ("ask", "ignore"):
            raise ValueError('must be "ask" or "ignore"')
        return replace(settings, asks_agent_daemons=use == "ask")
    steps, unknown = parse_flow(value)
    if unknown:
        raise ValueError(f'unknown step "{unknown[0]}"')
    return replace(settings, default_flow=steps)


def _with_list(settings: Settings, key: str, items: tuple[str, ...], folder: str) -> Settings:
    if key == "checks":
        return replace(settings, checks=items)
    if key == "publish_tools":
        return replace(settings, publish_tools=items)
    folders = tuple(os.path.join(folder, os.path.expanduser(os.path.expandvars(item))) for item in items)
    if key == "repository_dirs":
        return replace(settings, repository_dirs=tuple(map(os.path.normpath, folders)))
    return replace(settings, agent_dirs={**settings.agent_dirs, key: folders})


def _takt(table: Any) -> dict[str, tuple[float, ...]]:
    if not isinstance(table, dict):
        raise ValueError(f"must be a table with some of {', '.join(TAKT)}")
    if stray := next((name for name in table if name.lower() not in TAKT), None):
        raise ValueError(f"{stray} is not one of {', '.join(TAKT)}; other settings go above [takt]")
    for name, limits in table.items():
        numbers = isinstance(limits, list) and len(limits) == 3 and all(type(one) in (int, float) for one in limits)
        if not (numbers and 0 < limits[0] <= limits[1] <= limits[2] < 1e6):
            raise ValueError(f"{name} must be three rising numbers of minutes, such as [15, 30, 60]")
    return {name.lower(): tuple(limits) for name, limits in table.items()}
