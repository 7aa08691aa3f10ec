"""The files that opening a repository reads.

They are looked at from Python first. That ties each answer to them, and it is here, without the interpreter's lock,
that a job waits for a dead mount.
"""

import contextlib
import io
import os
import stat

from msgspec import Struct

from slated.base.files import Stamp
from slated.base.memo import Files
from slated.base.paths import absolute, folder_of
from slated.workspace.git_config import user_folder

_MAX_FOLLOWED = 50  # included files, or alternates
_CONDITIONS = ("gitdir:", "gitdir/i:", "onbranch:", "hasconfig:")
_MAX_GRAFTS = 16 << 20  # bytes


class Layout(Struct, frozen=True):
    object_folders: tuple[str, ...]  # its own, and its alternates
    grafts: bytes  # a line for each commit whose parents are not those that it names
    is_shallow: bool
    could_block: bool  # one of the files is a FIFO or a device, which pygit2 must not open


def layout_of(files: Files, common: str) -> Layout:
    folders = _object_folders(files, f"{common}/objects")
    for folder in folders:
        files.kind(folder)
        files.stamp(f"{folder}/pack")
    configs = ("/etc/gitconfig", f"{user_folder()}/config", absolute("~/.gitconfig"), f"{common}/config")
    opened = (
        f"{common}/{name}" for name in ("HEAD", "packed-refs", "shallow", "info/grafts", "objects/info/alternates")
    )
    could_block = any(is_special(files.kind(path)) for path in opened)
    could_block |= any(files.cached(config_could_block, path) for path in (*configs, f"{common}/config.worktree"))
    grafts, shallow = (files.data(f"{common}/{name}", _MAX_GRAFTS) for name in ("info/grafts", "shallow"))
    return Layout(folders, b"\n".join((grafts or b"", shallow or b"")), shallow is not None, could_block)


def is_special(stamp: Stamp) -> bool:
    """A FIFO or a device."""
    return stamp is not None and not stat.S_ISREG(stamp[0]) and not stat.S_ISDIR(stamp[0])


def config_could_block(files: Files, config: str) -> bool:
    """Whether it, or a file that it may include under any condition, is a FIFO or a device."""
    found = [config]

    def include(path: str | os.PathLike[str]) -> io.BytesIO:
        found.append(os.fspath(path))
        return io.BytesIO((len(found) < _MAX_FOLLOWED and files.data(found[-1])) or b"")

    if b"[include" in (data := files.data(config) or b"").lower():
        from dulwich.config import ConfigFile  # slow to import

        always = dict.fromkeys(_CONDITIONS, bool)
        with contextlib.suppress(ValueError):  # git then says what is wrong with it
            ConfigFile.from_file(
                io.BytesIO(data), config_dir=folder_of(config), file_opener=include, condition_matchers=dict(always)
            )
    return any(is_special(files.stamp(path)) for path in found)


def _object_folders(files: Files, own: str) -> tuple[str, ...]:
    found = [own]
    for folder in found:
        for line in (files.data(f"{folder}/info/alternates") or b"").splitlines():
            path = absolute(os.fsdecode(line), folder)
            if line and not line.startswith(b"#") and path not in found and len(found) < _MAX_FOLLOWED:
                found.append(path)
    return tuple(found)
