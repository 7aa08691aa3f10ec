"""One setting from git's config files, with their includes. Every file is read through `Files`."""

import io
import os
from collections.abc import Callable
from itertools import count

from slated.base.memo import Files

_MOST_INCLUDES = 100


def user_folder() -> str:
    """Where git keeps the person's `config` and `ignore`."""
    return f"{os.environ.get('XDG_CONFIG_HOME') or os.path.expanduser('~/.config')}/git"


def core_setting(files: Files, name: str, common: str, git_dir: str) -> str | None:
    """The value that git would use for `core.<name>`."""
    strongest_first = (
        f"{git_dir}/config.worktree",
        f"{common}/config",
        os.path.expanduser("~/.gitconfig"),
        f"{user_folder()}/config",
        "/etc/gitconfig",
    )
    values = (_setting_in(files, path, name.lower().encode(), git_dir) for path in strongest_first)
    return next((os.fsdecode(value) for value in values if value is not None), None)


def _setting_in(files: Files, path: str, name: bytes, git_dir: str) -> bytes | None:
    data = files.data(path) or b""
    if name not in data.lower() and b"[include" not in data.lower():
        return None  # as in most, which spares the import
    # libgit2 opens included files itself: it would wait on a FIFO, and no memo would know of them.
    from dulwich.config import ConfigFile

    opened = count()

    def include(included: str | os.PathLike[str]) -> io.BytesIO:
        return io.BytesIO((next(opened) < _MOST_INCLUDES and files.data(os.fspath(included))) or b"")

    folder = os.path.dirname(path)
    try:
        return ConfigFile.from_file(
            io.BytesIO(data),
            config_dir=folder,
            file_opener=include,
            condition_matchers=_conditions(files, folder, git_dir),
        ).get((b"core",), name)
    except (KeyError, ValueError):
        return None


def _conditions(files: Files, folder: str, git_dir: str) -> dict[str, Callable[[str], bool]]:
    """Those of `includeIf` that the library leaves to its caller."""
    from dulwich.config import match_glob_pattern

    def matches(value: str, pattern: str) -> bool:
        return match_glob_pattern(value, f"{pattern}**" if pattern.endswith("/") else pattern)

    def in_folder(pattern: str, fold: Callable[[str], str] = str) -> bool:
        pattern = folder + pattern[1:] if pattern.startswith("./") else os.path.expanduser(pattern)
        pattern = pattern if pattern.startswith(("/", "**/")) else f"**/{pattern}"
        return any(matches(fold(path), fold(pattern)) for path in (git_dir, files.real(git_dir)))

    def on_branch(pattern: str) -> bool:
        _, is_branch, branch = os.fsdecode(files.data(f"{git_dir}/HEAD", 4096) or b"").partition("ref: refs/heads/")
        return bool(is_branch) and matches(branch.strip(), pattern)

    return {"gitdir:": in_folder, "gitdir/i:": lambda pattern: in_folder(pattern, str.lower), "onbranch:": on_branch}
