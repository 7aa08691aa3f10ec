"""Where Copilot keeps its sessions: `session-state/<id>/`, with the events, a title and a file for each process."""

import re
from collections.abc import Callable
from typing import NamedTuple

from slated.agents import processes
from slated.agents.copilot import texts
from slated.agents.copilot.decoder import CopilotDecoder
from slated.agents.folders import FolderIndex, last_written
from slated.agents.jsonl import text_at
from slated.agents.source import Transcripts, version_tuple
from slated.agents.tail import Tail
from slated.agents.transcript_source import TranscriptSource
from slated.base.memo import Files
from slated.base.yaml_files import yaml_object
from slated.events import Event
from slated.log import Conversation, Liveness, Log

_LOCK = re.compile(r"/([^/]+)/inuse\.([1-9]\d{0,8})\.lock\Z")
_KNOWN_TO_LOCK = (1, 0, 102)


class _Holder(NamedTuple):
    since: float
    pid: int
    runs: bool | None


class CopilotSource(TranscriptSource, name="copilot"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._locks = FolderIndex(self.folders(), _locked_session, by_date=True)

    def folders(self) -> dict[str, int]:
        return {f"{self.root}/session-state": 1}

    def session_of(self, path: str, is_folder: bool) -> str | None:
        """Early releases have no folder for a session, only `<id>.jsonl`."""
        match path.removeprefix(f"{self.root}/session-state/").split("/"):
            case [session_id, "events.jsonl"] if not is_folder:
                return session_id
            case [name] if name.endswith(".jsonl"):
                return name.removesuffix(".jsonl")
        return None

    def new_decoder(self, session_id: str) -> CopilotDecoder:
        return CopilotDecoder()

    async def refresh(self, *, sweep: bool) -> None:
        await super().refresh(sweep=sweep)
        self._locks.refresh(sweep=sweep)

    def notice(self, path: str) -> None:
        super().notice(path)
        self._locks.notice(path)

    def ids(self, active_since: float = 0) -> set[str]:
        recent = self.index.ids(active_since)
        return recent | {key for key in self._locks.paths.keys() - recent if self.knows(key) and self._holders(key)}

    async def conversation(self, session_id: str, path: str, tail: Tail) -> Conversation:
        decoder, log = tail.decoder, tail.log
        assert isinstance(decoder, CopilotDecoder)
        self._locks.revisit(session_id)
        title, is_named = self._title(session_id)
        if not is_named and _repeats_prompt(title, log):
            title = ""
        liveness, warnings = self._liveness(session_id, decoder), tuple(tail.warnings())
        children = decoder.children()
        return Conversation(session_id, self.agent, log, liveness, children, title or None, warnings, is_named)

    def _title(self, session_id: str) -> tuple[str, bool]:
        return self.files.cached(_title_in, f"{self.root}/session-state/{session_id}/workspace.yaml")

    def _holders(self, session_id: str) -> list[_Holder]:
        """The processes that have it open, the first to open it first. A killed one leaves its file behind."""
        holders = []
        for path in self._locks.paths.get(session_id, ()):
            if (lock := _LOCK.search(path)) and (since := last_written(path)):
                holders.append(_Holder(since, pid := int(lock[2]), processes.has_run_since(pid, since)))
        return sorted(holder for holder in holders if holder.runs is not False)

    def _liveness(self, session_id: str, decoder: CopilotDecoder) -> Liveness:
        log, holders = decoder.log, self._holders(session_id)
        holder = next((one for one in holders if one.runs), None)
        if not holders and (decoder.has_shut_down or session_id in self._locks.paths):
            return Liveness(False)
        if not holders and version_tuple(log.version) >= _KNOWN_TO_LOCK:
            return Liveness(False, only_absent=True)
        if holder and holder.since > log.at:  # a resume is recorded only with the next prompt
            return Liveness(True, "idle", holder.since, holder.pid, nothing_in_background=True)
        alive, pid = (True, holder.pid) if holder else (None, None)
        if (since := decoder.waiting_since()) is None:
            return Liveness(alive, pid=pid)
        return Liveness(alive, "permission", since, pid, asks_in_any_order=True)

    def liveness_note(self) -> str:
        return "the pid file in each session's folder"

    def resume_command(self, session_id: str) -> list[str]:
        program, option = self.entry.resume
        return [program, f"{option}={session_id}"]

    def transcripts_of(self, session_id: str) -> Transcripts | None:
        paths = list(self.index.paths.get(session_id, ()))
        return Transcripts(paths, CopilotDecoder, self._title(session_id)[0]) if len(paths) == 1 else None

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)


def _locked_session(path: str, is_folder: bool) -> str | None:
    return lock[1] if (lock := _LOCK.search(path)) else None


def _title_in(files: Files, path: str) -> tuple[str, bool]:
    """With whether the person chose it."""
    workspace = yaml_object(files, path)
    title = text_at(workspace, "name", "summary")[:300]
    return title, bool(title) and workspace.get("user_named") is True


def _repeats_prompt(title: str, log: Log) -> bool:
    """Until a session has a name, the start of its first prompt stands in."""
    prompt = log.first_prompt
    return prompt is not None and f"{prompt.command or ''} {prompt.text}".lstrip().startswith(title[:20])
