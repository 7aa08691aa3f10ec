"""The inotify watches that some paths rest on, and which of those paths an event touches."""

import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass

from slated.base.inotify import ATTRIB, ENTRIES, LOST, MODIFY, Inotify

MOUNTS = "/proc/self/mounts"
MOST_WATCHES = 1500  # the system's limit is shared with the person's other programs
# Only these change through this kernel alone. A network or FUSE mount changes with no event, and may hang.
_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "bcachefs", "tmpfs", "overlay"}
_MOST_LINKS = 16
_ITSELF = ""  # in place of a name: the folder's own list of entries

_Entry = tuple[int, str]  # a folder's watch, and a name in it


class Unwatchable(Exception):
    """No event would tell of a change there."""


@dataclass(slots=True)
class _Folder:
    path: str  # with no link in it; the root's is empty
    watch: int
    hears_writes: bool = False


class Watches:
    """Any thread may add to them. Each watch is set before the look that it is to vouch for."""

    def __init__(self, inotify: Inotify) -> None:
        self._inotify = inotify
        self._mounts = _mounts()
        self._folders: dict[str, _Folder] = {}  # by real path, and by each spelling that led there
        self._numbers: set[int] = set()
        self._passed: set[_Entry] = set()  # the folders and links on the way to some path
        self._resting: dict[_Entry, set[str]] = {}

    @property
    def is_full(self) -> bool:
        return len(self._numbers) >= MOST_WATCHES

    def guard(self, key: str, path: str, *, content: bool) -> None:
        """Have `touched_by` name `key` once another thing is at `path`, or its `content` changes."""
        for _ in range(_MOST_LINKS):
            above, _, name = path.rstrip("/").rpartition("/")
            if not path.startswith("/") or name in (".", ".."):
                raise Unwatchable
            if (folder := self._descend(key, above)) is None:
                return
            if content and not folder.hears_writes:
                self._inotify.watch(folder.path or "/", MODIFY)
                folder.hears_writes = True
            self._resting.setdefault((folder.watch, name), set()).add(key)
            if (info := self._entry(path := f"{folder.path}/{name}")) is None:
                return
            if not stat.S_ISLNK(info.st_mode):
                break
            path = os.path.join(folder.path or "/", os.readlink(path))
        else:
            raise Unwatchable
        if not stat.S_ISDIR(info.st_mode):
            if content and info.st_nlink > 1:  # it may be written under its other name
                raise Unwatchable
        elif content and (own := self._descend(key, path.rstrip("/"))):
            self._resting.setdefault((own.watch, _ITSELF), set()).add(key)

    def touched_by(self, events: Iterable[tuple[int, int, str]]) -> set[str] | None:
        """None where any path may lead elsewhere now."""
        keys: set[str] = set()
        for watch, mask, name in events:
            if mask & LOST or (watch, name) in self._passed:
                return None
            keys.update(self._resting.pop((watch, name), ()))
            if mask & ENTRIES:
                keys.update(self._resting.pop((watch, _ITSELF), ()))
        return keys

    def remove(self) -> None:
        for watch in list(self._numbers):
            self._inotify.unwatch(watch)

    def _descend(self, key: str, path: str, links: int = 0) -> _Folder | None:
        """None where there is no such folder. `key` then rests on the first name that is none."""
        if known := self._folders.get(path):
            return known
        if not path:
            return self._watch(path)
        above, _, name = path.rpartition("/")
        if (folder := self._descend(key, above, links)) is None or name in ("", "."):
            return folder
        if name == "..":
            return self._folders[folder.path.rpartition("/")[0]]
        entry, real = (folder.watch, name), f"{folder.path}/{name}"
        self._resting.setdefault(entry, set()).add(key)
        if not _leads_on(self._entry(real)):
            return None
        self._passed.add(entry)
        if (info := self._entry(real)) is None or links > _MOST_LINKS:  # it may have changed before it was noted
            raise Unwatchable
        if stat.S_ISLNK(info.st_mode):
            found = self._descend(key, os.path.join(folder.path or "/", os.readlink(real)), links + 1)
        else:
            found = self._watch(real)
        if found:
            self._folders[path] = found
        return found

    def _watch(self, real: str) -> _Folder:
        if real not in self._folders:
            if self.is_full or not self._mounts.get(real or "/", bool(real)):
                raise Unwatchable
            self._numbers.add(watch := self._inotify.watch(real or "/", ATTRIB | ENTRIES))
            self._folders[real] = _Folder(real, watch)
        return self._folders[real]

    def _entry(self, real: str) -> os.stat_result | None:
        # A file that is mounted by itself, as in a container, is written with no event in this folder.
        if (is_local := self._mounts.get(real)) is False or (is_local and not os.path.isdir(real)):
            raise Unwatchable
        try:
            return os.lstat(real)
        except FileNotFoundError:
            return None


def _leads_on(info: os.stat_result | None) -> bool:
    return info is not None and (stat.S_ISDIR(info.st_mode) or stat.S_ISLNK(info.st_mode))


def _mounts() -> dict[str, bool]:
    """Whether each mount point has a local file system on top."""
    with open(MOUNTS, "rb") as table:
        rows = [line.split() for line in table]
    return {
        os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), point)): kind.decode() in _LOCAL
        for _, point, kind, *_ in rows
    }
