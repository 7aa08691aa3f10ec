"""Qwen Code's registry of processes: `sessions/<pid>.json`. An entry also holds a secret, which is never kept."""

import re
from typing import NamedTuple

from slated.agents import processes
from slated.agents.jsonl import loose, number_at, text_at
from slated.base.memo import Files

_NAME = re.compile(r"\d{1,9}(?:-[0-9a-f]{8})?\.json")  # a server has an entry for each of its sessions


class Entry(NamedTuple):
    session_id: str
    pid: int
    start: str
    launched: float
    is_local: bool  # its pid means something in this pid namespace


class Registry:
    def __init__(self, folder: str, files: Files) -> None:
        self.folder, self._files = folder, files
        self.live: dict[str, Entry] = {}  # by session
        self.unseen: set[str] = set()  # the sessions whose process cannot be probed
        self.pids: set[int] = set()

    def refresh(self) -> None:
        self.live, self.unseen, self.pids = {}, set(), set()
        for entry in self._files.cached(_entries, self.folder):
            runs = processes.is_running(entry.pid, entry.start, entry.launched) if entry.is_local else None
            if runs:
                self.live.setdefault(entry.session_id, entry)
                self.pids.add(entry.pid)
            elif runs is None:
                self.unseen.add(entry.session_id)


def _entries(files: Files, folder: str) -> list[Entry]:
    """The first to be launched first."""
    found = (_entry(files, f"{folder}/{name}") for name in files.names(folder) if _NAME.fullmatch(name))
    return sorted(filter(None, found), key=lambda entry: entry.launched)


def _entry(files: Files, path: str) -> Entry | None:
    record = loose(files.data(path) or b"")
    pid, session_id, namespace = number_at(record, "pid"), text_at(record, "sessionId"), number_at(record, "pidNs")
    if not pid or pid < 0 or not session_id:
        return None
    start = text_at(record, "procStart").rpartition(":")[2]  # it follows the id of the boot
    is_local = processes.pid_namespace() == (f"pid:[{namespace}]" if namespace else None)
    return Entry(session_id, pid, start, (number_at(record, "startedAt") or 0) / 1000, is_local)
