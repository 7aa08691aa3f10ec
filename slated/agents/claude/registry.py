"""Claude Code's registry of processes: `sessions/<pid>.json`."""

import os
import re
import time
from typing import Literal

from msgspec import Struct

from slated.agents import processes
from slated.agents.folders import last_written
from slated.agents.jsonl import Json, loose, number_at, text_at
from slated.agents.source import version_tuple
from slated.base.memo import Files
from slated.log import Liveness, Log

_KNOWN_VERSION = (2, 1, 358)  # the oldest release that was seen to keep the registry
_KNOWN_HOSTS = ("cli", "sdk-cli")
_REWRITE = 2.0  # seconds after which a torn entry is a broken one
_DIALOGS: dict[str, Literal["permission", "question", "dialog"]] = {
    "input needed": "question",
    "dialog open": "dialog",
}
_URGENCY: dict[str | None, int] = {"permission": 4, "question": 4, "busy": 3, "dialog": 2, None: 0}


class Entry(Struct, frozen=True):
    session_id: str
    folder: str
    pid: int
    start: str
    launched: float
    local: bool  # its pid means something in this pid namespace
    if_alive: Liveness
    spare: bool  # started ahead of need, for a background session that nobody has asked for
    parked_job: str  # the start of the id under which its conversation went to the background
    job: str  # what `claude attach` calls it, if it runs in the background


class Registry:
    def __init__(self, folder: str, files: Files) -> None:
        self.folder, self._files = folder, files
        self._by_file: dict[str, Entry] = {}
        self._best: dict[str, tuple[Entry, bool | None]] = {}  # by session: an entry, and whether its process lives
        self.live: set[str] = set()
        self.usable = False

    def refresh(self) -> None:
        previous, self._by_file = self._by_file, {}
        listed = self._files.cached(_entries, self.folder)
        self.usable = listed is not None
        probed: dict[str, list[tuple[Entry, bool | None]]] = {}
        for name, entry in (listed or {}).items():
            if entry is None and abs(time.time() - last_written(f"{self.folder}/{name}")) < _REWRITE:
                self._files.distrust(0)
                entry = previous.get(name)  # it is rewritten in place, so a read can be torn
            if entry is None:
                # Whose it is cannot be told, so no session's absence proves anything while its process lives.
                self._files.note_process(pid := int(name.removesuffix(".json")))
                self.usable &= processes.start_of(pid) == ""
                continue
            self._by_file[name] = entry
            alive = self._files.cached(_is_running, entry.pid, entry.start, entry.launched) if entry.local else None
            probed.setdefault(entry.session_id, []).append((entry, alive))
        self._best = {session_id: max(found, key=_rank) for session_id, found in probed.items()}
        self.live = {entry.session_id for entry, alive in self._best.values() if alive and not entry.spare}

    def folder_of(self, session_id: str) -> str:
        return self._best[session_id][0].folder

    def job_of(self, session_id: str) -> str:
        """The background job that runs a session, if there is one."""
        if session_id not in self._best:
            return ""
        entry, alive = self._best[session_id]
        return entry.job if alive else ""

    def liveness(self, session_id: str, log: Log) -> Liveness:
        if session_id in self._best:
            entry, alive = self._best[session_id]
            if entry.parked_job and log.continued_in.startswith(entry.parked_job):
                return Liveness(False)  # the process now shows the list of jobs, and its entry is frozen
            if alive:
                return entry.if_alive
            if alive is None:
                return Liveness()
            if log.last_active <= entry.if_alive.since + 5:
                return Liveness(False)
            return Liveness(False, only_absent=True)  # a later process may have carried it on
        registers = version_tuple(log.version) >= _KNOWN_VERSION and log.host in _KNOWN_HOSTS
        return Liveness(False, only_absent=True) if self.usable and registers else Liveness()


def _is_running(files: Files, pid: int, start: str, launched: float) -> bool | None:
    files.note_process(pid, start)
    return processes.is_running(pid, start, launched)


def _rank(probed: tuple[Entry, bool | None]) -> tuple[int, bool, int, float]:
    """Of the processes that have one session open, the most urgent speaks for it."""
    entry, alive = probed
    said = entry.if_alive
    urgency = _URGENCY.get(said.report, 0 if said.nothing_in_background else 1) if alive else 0
    return (2 if alive else 1 if alive is None else 0, not entry.parked_job, urgency, said.since)


def _entries(files: Files, folder: str) -> dict[str, Entry | None] | None:
    if not files.is_folder(folder) or not os.access(folder, os.R_OK | os.X_OK):
        return None
    names = [name for name in files.names(folder) if re.fullmatch(r"\d{1,9}\.json", name)]
    return {name: _read_entry(files, f"{folder}/{name}") for name in names}


def _read_entry(files: Files, path: str) -> Entry | None:
    record = loose(files.data(path) or b"")
    pid, session_id = number_at(record, "pid"), text_at(record, "sessionId")
    if not pid or pid < 0 or not session_id:
        return None
    launched = (number_at(record, "startedAt") or 0) / 1000
    since = (number_at(record, "statusUpdatedAt") or number_at(record, "updatedAt") or 0) / 1000 or launched
    status = text_at(record, "status")
    report: Literal["busy", "idle", "permission", "question", "dialog"] | None = None
    if status == "waiting":
        report = _DIALOGS.get(text_at(record, "waitingFor"), "permission")
    elif status in ("busy", "idle", "shell"):
        report = "busy" if status == "busy" else "idle"
    liveness = Liveness(True, report, since, pid, nothing_in_background=status == "idle")
    start = str(record.get("procStart", ""))
    folder, spare, parked = text_at(record, "cwd"), record.get("spare") is True, text_at(record, "parkedJobId")
    return Entry(session_id, folder, pid, start, launched, _is_local(record), liveness, spare, parked, _job(record))


def _job(record: Json) -> str:
    job = text_at(record, "jobId")  # it becomes an argument, so it must not read as an option
    return job if text_at(record, "kind") == "bg" and re.fullmatch(r"\w[\w-]{0,63}", job, re.A) else ""


def _is_local(record: Json) -> bool:
    system, _, rest = text_at(record, "pidDomain").partition(":")
    if system != "linux":
        return not system or not processes.USE_PROC
    machine, _, namespace = rest.partition(":")
    same_machine = not machine or not processes.machine_id() or machine == processes.machine_id()
    return same_machine and namespace == processes.pid_namespace()
