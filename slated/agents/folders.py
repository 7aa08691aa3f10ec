"""Find transcripts under a root, listing a folder again only when it has changed."""

import os
import time
from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field

from slated.base.files import Stamp, stamp
from slated.base.warnings import TypedWarning

_DORMANT_AFTER = 2 * 86400


@dataclass(slots=True)
class _Folder:
    stamp: Stamp = None
    dormant: bool = False
    folders: list[str] = field(default_factory=list)
    entries: dict[str, str] = field(default_factory=dict)  # path to session id
    opened: dict[str, Stamp] = field(default_factory=dict)  # the files whose content names their session, or will
    unnamed: list[str] = field(default_factory=list)  # those of them that name none yet


class FolderIndex:
    def __init__(
        self,
        tops: dict[str, int],
        session_of: Callable[[str, bool], str | None],
        *,
        by_date: bool = False,
        by_content: bool = False,
        look: Callable[[str], Stamp] = stamp,
    ) -> None:
        """`tops` gives how deep to go under each folder; `session_of(path, is_folder)` picks the entries.

        Where the deepest folders go `by_date`, old ones get no new sessions, and are left to sweeps and events.
        Where ids go `by_content`, a file is asked again once it has changed. So is any whose id is "": not known yet.
        Folders that are not dormant are stamped by `look`.
        """
        self._tops, self._session_of, self._by_date = tops, session_of, by_date
        self._by_content, self._look = by_content, look
        self._folders: dict[str, _Folder] = {}
        self._recent: set[str] = set()
        self._recent_since: float | None = None
        self.paths: dict[str, list[str]] = {}  # by session id, sorted
        self.written: dict[str, float] = {}
        self.problems: dict[str, str] = {}
        self.wakings = 0  # of dormant folders, between refreshes

    def refresh(self, *, sweep: bool) -> None:
        for top, depth in self._tops.items():
            self._visit(top, depth, sweep)
        if sweep:
            for session_id in self.paths:
                self._stat(session_id)
            self._recent_since = None

    def ids(self, since: float) -> set[str]:
        if not since:
            return set(self.paths)
        if self._recent_since is None or since < self._recent_since:
            self._recent_since = since
            self._recent = {session_id for session_id, at in self.written.items() if at >= since}
        return {session_id for session_id in self._recent if self.written.get(session_id, 0) >= since}

    def ids_in(self, folder: str) -> set[str]:
        return set(self._folders[folder].entries.values()) if folder in self._folders else set()

    def session_at(self, path: str) -> str:
        """The id that a file had when it was last asked."""
        folder = self._folders.get(os.path.dirname(path))
        return folder.entries.get(path, "") if folder else ""

    def notice(self, path: str) -> None:
        folder = self._folders.get(os.path.dirname(path))
        if folder and folder.dormant:
            folder.dormant = False
            self.wakings += 1
        if folder and path in folder.opened:
            self._ask_again(folder, path)
        if folder and path in folder.entries:
            self._stat(folder.entries[path])

    def revisit(self, session_id: str) -> None:
        """Look at the dormant folders that hold a session's files, and see that those files are still its own."""
        for path in list(self.paths.get(session_id, ())):
            folder = self._folders[parent := os.path.dirname(path)]
            if folder.dormant:
                self._look(parent)
                self._visit(parent, 0, sweep=False)
                self.wakings += not folder.dormant
            if path in folder.opened:
                self._ask_again(folder, path)

    def _ask_again(self, folder: _Folder, path: str) -> None:
        if (now := stamp(path)) == folder.opened[path]:
            return
        folder.opened[path] = now
        if (session_id := self._session_of(path, False) or "") != folder.entries.get(path, ""):
            others = {other: key for other, key in folder.entries.items() if other != path}
            self._replace(folder, folder.folders, others | {path: session_id} if session_id else others)

    def _stat(self, session_id: str) -> None:
        paths = self.paths[session_id]
        # A folder beside a transcript has the date of the last copy or clean-up, which is no work of the session's.
        files = [*filter(os.path.isfile, paths)] if len(paths) > 1 else ()
        written = max(map(last_written, files or paths))
        if written != self.written.get(session_id):
            self.written[session_id] = written
            if self._recent_since is not None and written >= self._recent_since:
                self._recent.add(session_id)

    def _visit(self, path: str, depth: int, sweep: bool) -> None:
        folder = self._folders.get(path) or self._folders.setdefault(path, _Folder())
        if self._by_date and not depth and path not in self._tops and stamp(path) != folder.stamp:
            folder.dormant = 0 < last_written(path) < time.time() - _DORMANT_AFTER
        if (now := stamp(path) if folder.dormant else self._look(path)) != folder.stamp:
            folder.stamp = now
            self._list(path, folder, depth)
        for file in folder.opened if sweep else folder.unnamed:
            self._ask_again(folder, file)
        for child in folder.folders:
            if sweep or child not in self._folders or not self._folders[child].dormant:
                self._visit(child, depth - 1, sweep)

    def _list(self, path: str, folder: _Folder, depth: int) -> None:
        folders, entries, opened = [], {}, {}
        self.problems.pop(path, None)
        try:
            with os.scandir(path) as listing:
                for entry in listing:
                    is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
                    if is_folder and depth:
                        folders.append(entry.path)
                        continue
                    seen = stamp(entry.path) if self._by_content else None
                    known = folder.entries.get(entry.path) if seen == folder.opened.get(entry.path) else None
                    if session_id := known or self._session_of(entry.path, is_folder):
                        entries[entry.path] = session_id
                    if not is_folder and (session_id == "" or (session_id and self._by_content)):
                        opened[entry.path] = seen
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.problems[path] = TypedWarning("unlistable", f"{path}: cannot be listed: {error.strerror}")
        folder.opened = opened
        self._replace(folder, folders, entries)

    def _replace(self, folder: _Folder, folders: list[str], entries: dict[str, str]) -> None:
        for gone in set(folder.folders) - set(folders):
            self._replace(self._folders.pop(gone, _Folder()), [], {})
            self.problems.pop(gone, None)
        for path, session_id in folder.entries.items() - entries.items():
            self.paths[session_id].remove(path)
            if not self.paths[session_id]:
                del self.paths[session_id], self.written[session_id]
                self._recent.discard(session_id)
        for path, session_id in entries.items() - folder.entries.items():
            insort(self.paths.setdefault(session_id, []), path)
            self._stat(session_id)
        folder.folders, folder.entries = folders, entries
        folder.unnamed = [path for path in folder.opened if path not in entries]


def newest_first(paths: list[str]) -> list[str]:
    return paths if len(paths) < 2 else sorted(paths, key=last_written, reverse=True)


def last_written(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0
