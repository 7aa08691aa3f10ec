"""Which of a worktree's ignored files may be someone's own: neither build output nor the main checkout's copies."""

import filecmp
import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePath

from slatectl.worktrees.git import Git
from slated.base.paths import inside

_TOOLS_FOLDERS = frozenset(
    {"node_modules", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".nyc_output"}
    | {"__pycache__", ".venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
    | {".import_linter_cache", "htmlcov", ".gradle", ".dart_tool", ".zig-cache", "zig-out", ".stack-work"}
)
# People give these names to folders of their own too.
_OUTPUT_FOLDERS = frozenset({"build", "_build", ".build", "dist", "dist-newstyle", "target", "coverage", "venv"})
_OUTPUT_FILES = (".pyc", ".pyo", ".o", ".class", ".tsbuildinfo", "/.DS_Store", "/.coverage", "/.eslintcache")
_QWENS_MARKER = ".qwen-session"  # in each worktree that Qwen Code makes; it holds the session's id


def own_files(git: Git, ignored: list[str], tracked_folders: set[str], main: str | None) -> Iterator[str]:
    """One such file for each ignored path that has any."""
    root, output = git.folder, _build_output(git, ignored, tracked_folders)
    for path in ignored:
        files = _env_files(root, path) if path in output else _not_from_tools(root, path, tracked_folders)
        if own := next((file for file in files if not is_a_copy(root, main, file)), None):
            yield own


def _folders(root: str, path: str, tracked_folders: set[str]) -> list[PurePath]:
    """The path, if it is a folder, and those above it. A folder with tracked files is source, whatever its name."""
    above = PurePath(path).parents[:-1]
    folders = (PurePath(path), *above) if _is_folder(f"{root}/{path}") else above
    return [folder for folder in folders if str(folder) not in tracked_folders]


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _has_a_tools(root: str, folders: list[PurePath]) -> bool:
    names = [folder.name for folder in folders]
    is_an_environment = any(one.name == "venv" and os.path.isfile(f"{root}/{one}/pyvenv.cfg") for one in folders)
    return is_an_environment or any(name in _TOOLS_FOLDERS or name.endswith(".egg-info") for name in names)


def _build_output(git: Git, ignored: list[str], tracked_folders: set[str]) -> set[str]:
    """Those that are ignored for being in an output folder. `data/` or `*.csv` says nothing of `data/target`."""
    outputs = {}
    for path in ignored:
        folders = _folders(git.folder, path, tracked_folders)
        if not _has_a_tools(git.folder, folders) and (named := [one for one in folders if one.name in _OUTPUT_FOLDERS]):
            outputs[f"./{path}"] = named  # git reads a leading colon as magic
    if not outputs:
        return set()
    given = "".join(f"{path}\0" for path in outputs)
    fields = git.fields("check-ignore", "--verbose", "--no-index", "--stdin", "-z", given=given, may_say_no=True)
    return {
        path.removeprefix("./")
        for source, pattern, path in zip(fields[::4], fields[2::4], fields[3::4], strict=True)
        if any(_is_about(folder, source, pattern) for folder in outputs.get(path, ()))
    }


def _is_about(folder: PurePath, source: str, pattern: str) -> bool:
    """Whether an ignore rule names the folder, or is the folder's own."""
    names = (part for part in pattern.split("/") if part.strip("*?."))
    return PurePath(source).parent == folder or any(fnmatchcase(folder.name, name) for name in names)


def _env_files(root: str, path: str) -> Iterator[str]:
    full = f"{root}/{path}"
    below = (f"{folder}/{file}" for folder, _, files in os.walk(full) for file in files) if _is_folder(full) else [full]
    return (os.path.relpath(file, root) for file in below if os.path.basename(file).startswith(".env"))


def _not_from_tools(root: str, ignored: str, tracked_folders: set[str]) -> Iterator[str]:
    """The files at or below an ignored path."""
    paths = [ignored]
    while paths:
        if _has_a_tools(root, _folders(root, path := paths.pop(), tracked_folders)):
            continue
        if _is_folder(full := f"{root}/{path}"):
            paths += (f"{path}/{name}" for name in sorted(os.listdir(full), reverse=True))
        elif not full.endswith(_OUTPUT_FILES) and path != _QWENS_MARKER:
            yield path


def is_a_copy(root: str, main: str | None, path: str) -> bool:
    """Whether the main checkout, where there is one, has the same file."""
    if not main:
        return False
    ours, theirs = f"{root}/{path}", f"{main}/{path}"
    if inside(os.path.realpath(theirs), os.path.realpath(root)):  # the main checkout only links to it
        return False
    if os.path.islink(ours):
        is_alike = os.path.islink(theirs) and os.readlink(ours) == os.readlink(theirs)
        return is_alike or os.path.realpath(ours) == os.path.realpath(theirs)
    filecmp.clear_cache()
    return os.path.isfile(theirs) and filecmp.cmp(ours, theirs, shallow=False)
