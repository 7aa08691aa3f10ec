"""Where pi keeps its sessions: `sessions/--<folder>--/<time>_<id>.jsonl`, or all in a folder that was chosen."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from slated.agents import processes
from slated.agents.blocking import off_loop
from slated.agents.folders import last_written, newest_first
from slated.agents.jsonl import loose, text_at
from slated.agents.lines import first_line
from slated.agents.occupancy import SLACK, Occupancy, Visit, is_node_program
from slated.agents.pi import texts
from slated.agents.pi.decoder import PiDecoder
from slated.agents.source import Transcripts
from slated.agents.tail import Tail
from slated.agents.transcript_source import TranscriptSource
from slated.base.memo import Files
from slated.base.paths import basename, inside
from slated.events import Event
from slated.log import Conversation, Liveness

_NAME = re.compile(r"\d{4}-[\dT-]+Z_(.+)\.jsonl")
_LONGEST_BACKOFF = 65.0  # seconds before it asks again, unless its settings allow more


def _is_pi(words: list[str]) -> bool:
    """It overwrites its command line with its name, so its arguments are not to be had."""
    return words[0] == "pi-rpc" or is_node_program("pi", "pi-coding-agent", words)


class PiSource(TranscriptSource, name="pi"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._occupancy = Occupancy(_is_pi, nests=True)

    def folders(self) -> dict[str, int]:
        variable = os.environ.get("PI_CODING_AGENT_SESSION_DIR", "") if self.has_default_root else ""
        chosen = map(os.path.expanduser, (variable, self.files.cached(_chosen_folder, f"{self.root}/settings.json")))
        return {os.path.normpath(one): 0 for one in chosen if os.path.isabs(one)} | {f"{self.root}/sessions": 1}

    def session_of(self, path: str, is_folder: bool) -> str | None:
        return name[1] if not is_folder and (name := _NAME.fullmatch(basename(path))) else None

    def new_decoder(self, session_id: str) -> PiDecoder:
        return PiDecoder()

    async def refresh(self, *, sweep: bool) -> None:
        await super().refresh(sweep=sweep)
        await self._occupancy.refresh(search=sweep and bool(self.index.paths))

    def ids(self, active_since: float = 0) -> set[str]:
        return self.index.ids(min([active_since, *(process.started for process in self._occupancy.running)]))

    async def conversation(self, session_id: str, path: str, tail: Tail) -> Conversation:
        decoder, log = tail.decoder, tail.log
        assert isinstance(decoder, PiDecoder)
        liveness, warnings = await self._liveness(session_id, path, decoder), tuple(tail.warnings())
        children = decoder.children()
        return Conversation(session_id, self.agent, log, liveness, children, log.title, warnings, bool(log.title))

    async def _liveness(self, session_id: str, path: str, decoder: PiDecoder) -> Liveness:
        if not (folder := decoder.log.start_folder):
            return Liveness()
        visit = Visit(session_id, folder, last_written(path))

        def neighbours() -> list[Visit]:
            others = self._visits(self.index.ids_in(os.path.dirname(path)) - {session_id})
            return [visit, *(other for other in others if other.folder == folder)]

        liveness = await self._occupancy.liveness(visit, neighbours, lambda _: True)
        if liveness.alive is False and await self._may_be_open_elsewhere(visit):
            return Liveness()
        if liveness.pid and (since := await self._idle_since(liveness.pid, decoder)):
            return replace(liveness, report="idle", since=since)
        return liveness

    def _visits(self, session_ids: Iterable[str]) -> list[Visit]:
        """Those of these sessions that were written while a process that still runs was there."""
        since = min((process.started for process in self._occupancy.running), default=0) - SLACK
        files = [(key, path, last_written(path)) for key in session_ids for path in self.index.paths.get(key, ())]
        return [Visit(key, self.files.cached(_folder_of, path), at) for key, path, at in files if at >= since]

    async def _may_be_open_elsewhere(self, visit: Visit) -> bool:
        """pi can resume another folder's session and stay in its own, where it then writes none."""
        for process in self._occupancy.running:
            if process.started <= visit.written + SLACK:
                since = process.started - SLACK
                visits = self._visits(self.index.ids(since))
                has_its_own = any(one.folder == process.folder and one.written >= since for one in visits)
                if not has_its_own and await _may_share_home(process):
                    return True
        return False

    async def _idle_since(self, pid: int, decoder: PiDecoder) -> float | None:
        """An open turn gets no end where its process was killed, or where the person cancelled a retry."""
        log = decoder.log
        opened = max([decoder.created, *(one.started - SLACK for one in self._occupancy.running if one.pid == pid)])
        if log.turn.state == "open" and opened > log.last_active:
            return opened
        if decoder.is_retrying and self.clock() > log.at + _LONGEST_BACKOFF:
            try:
                return log.at if await off_loop(pid, processes.is_connected, pid) is False else None
            except TimeoutError:
                return None
        return None

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        written = self.last_written(conversation.id)
        return [
            one.pid for one in self._occupancy.owners(Visit(conversation.id, conversation.log.start_folder, written))
        ]

    def liveness_note(self) -> str:
        return self._occupancy.note()

    def resume_command(self, session_id: str) -> list[str]:
        """By its path, where the id would be found only with the same settings."""
        paths = newest_first(list(self.index.paths.get(session_id, ())))
        is_usual = not paths or (len(self.indexed) == 1 and inside(paths[0], self.root))
        return super().resume_command(session_id if is_usual else paths[0])

    def transcripts_of(self, session_id: str) -> Transcripts | None:
        paths = list(self.index.paths.get(session_id, ()))
        return Transcripts(paths, PiDecoder) if len(paths) == 1 else None

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)


async def _may_share_home(process: processes.Running) -> bool:
    """One that runs with another home keeps its sessions there, so it is no sign that it has written none."""
    try:
        if home := await off_loop(process.pid, processes.variable_of, process.pid, process.started, "HOME"):
            return home == os.path.expanduser("~")
        return bool(await off_loop(process.pid, processes.command_line, process.pid))  # or it has exited meanwhile
    except TimeoutError:
        return True


def _chosen_folder(files: Files, settings: str) -> str:
    return text_at(loose(files.data(settings) or b""), "sessionDir")


def _folder_of(files: Files, transcript: str) -> str:
    files.stamp(transcript)
    return text_at(loose(first_line(transcript) or b""), "cwd")
