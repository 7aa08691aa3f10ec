"""Where Qwen Code keeps its sessions: `projects/<folder>/chats/<id>.jsonl`, with `subagents/<id>/` beside `chats`."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from slated.agents.folders import newest_first
from slated.agents.jsonl import loose, number_at, object_of, text_at
from slated.agents.launched import runs_its_command
from slated.agents.occupancy import Occupancy, Visit, is_node_program
from slated.agents.qwen import requests, silence, texts
from slated.agents.qwen.decoder import QwenDecoder
from slated.agents.qwen.registry import Registry
from slated.agents.source import Transcripts, version_tuple
from slated.agents.tail import Tail
from slated.agents.transcript_source import TranscriptSource
from slated.base.memo import Files, Memos
from slated.events import Event
from slated.log import Child, Conversation, Liveness, Log

_RUNTIME = "QWEN_RUNTIME_DIR"
_KNOWN_TO_REGISTER = (0, 24, 4)
_CHAT = re.compile(r"/chats/(\w[\w-]*)\.jsonl\Z")
_COMMENT = re.compile(rb'("(?>[^"\\\n]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')


class QwenSource(TranscriptSource, name="qwen"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._registry = Registry(f"{root}/sessions", files)
        self._occupancy = Occupancy(partial(is_node_program, "qwen", "qwen-code"))  # for a run that does not register
        self._subagents: dict[str, dict[str, Tail]] = {}  # by session, and by path
        self._ended: defaultdict[str, Memos] = defaultdict(Memos)  # the copy of each log that its telemetry ends

    def folders(self) -> dict[str, int]:
        variable = os.environ.get(_RUNTIME, "") if self.has_default_root else ""
        chosen = map(os.path.expanduser, (variable, self.files.cached(_chosen_folder, f"{self.root}/settings.json")))
        return {f"{os.path.normpath(one)}/projects": 2 for one in (self.root, *chosen) if os.path.isabs(one)}

    def watched(self) -> list[str]:
        return [*super().watched(), self._registry.folder]

    def session_of(self, path: str, is_folder: bool) -> str | None:
        return name[1] if not is_folder and (name := _CHAT.search(path)) else None

    def new_decoder(self, session_id: str) -> QwenDecoder:
        return QwenDecoder()

    async def refresh(self, *, sweep: bool) -> None:
        await super().refresh(sweep=sweep)
        self._registry.refresh()
        await self._occupancy.refresh(search=sweep and bool(self.index.paths))

    def ids(self, active_since: float = 0) -> set[str]:
        unregistered = (one.started for one in self._occupancy.running if one.pid not in self._registry.pids)
        return self.index.ids(min([active_since, *unregistered])) | (self._registry.live.keys() & self.index.paths)

    async def conversation(self, session_id: str, path: str, tail: Tail) -> Conversation:
        decoder, log = tail.decoder, tail.log
        assert isinstance(decoder, QwenDecoder)
        if ending := requests.ending_beside(self.files, path, log):
            log = self._ended[session_id].pure(requests.ended, log, log.line, ending)
        may_retry = ending.may_retry if ending else decoder.may_retry
        theirs = await self._follow_subagents(session_id, path)
        children = tuple(self._child(file, one.log) for file, one in theirs.items())
        if entry := self._registry.live.get(session_id):
            pid, folder, opened = self.files.cached(_opening, f"{path.removesuffix('.jsonl')}.runtime.json")
            launched = max(entry.launched, opened) if (pid, folder) == (entry.pid, log.start_folder) else entry.launched
            liveness = await self._interactive(entry.pid, launched, log, children)
        else:
            liveness = await self._unregistered(session_id, path, log)
            if self._is_headless(liveness.pid):
                liveness = replace(liveness, report="busy")  # it asks nothing, and exits once it is done
            elif liveness.pid and version_tuple(log.version) < _KNOWN_TO_REGISTER:
                liveness = await self._interactive(liveness.pid, 0, log, children)
        if liveness.alive and not liveness.report and may_retry and silence.may_still_retry(log, self.clock()):
            liveness = replace(liveness, report="busy", since=log.turn.at)
        warnings = tuple(warning for one in (tail, *theirs.values()) for warning in one.warnings())
        return Conversation(session_id, self.agent, log, liveness, children, log.title, warnings, log.is_named)

    def _subagent_files(self, session_id: str, path: str) -> list[str]:
        folder = f"{os.path.dirname(os.path.dirname(path))}/subagents/{session_id}"
        return [f"{folder}/{name}" for name in self.files.cached(Files.names, folder) if name.endswith(".jsonl")]

    async def _follow_subagents(self, session_id: str, path: str) -> dict[str, Tail]:
        held = self._subagents.get(session_id, {})
        tails = {file: held.get(file) or Tail(QwenDecoder) for file in self._subagent_files(session_id, path)}
        self._subagents[session_id] = tails
        for file, tail in tails.items():
            await tail.catch_up(file)
        return tails

    def _child(self, path: str, log: Log) -> Child:
        stem = path.removesuffix(".jsonl")
        label, call_id = self.files.cached(_launch, f"{stem}.meta.json")
        return Child(os.path.basename(stem).removeprefix("agent-"), label, log, launched_by=call_id)

    async def _interactive(self, pid: int, launched: float, log: Log, children: tuple[Child, ...]) -> Liveness:
        now = self.clock()
        if launched > log.last_active:  # a resume leaves no record
            return Liveness(True, "idle", launched, pid, nothing_in_background=True)
        is_allowed = await runs_its_command(pid, log)
        if (children or not is_allowed) and (since := await silence.asking_since(pid, launched, log, children, now)):
            return Liveness(True, "permission", since, pid, asks_in_any_order=True)
        if await silence.has_given_up(pid, log, now):
            return Liveness(True, "idle", log.last_active, pid)
        background = [call for call in log.running if call.state == "background"]
        are_orphans = bool(background) and all(call.at < launched for call in log.running)
        return Liveness(True, pid=pid, nothing_in_background=are_orphans, runs_its_command=is_allowed)

    async def _unregistered(self, session_id: str, path: str, log: Log) -> Liveness:
        """A run with `-p` keeps no entry, and neither do older releases."""
        if session_id in self._registry.unseen or not log.start_folder:
            return Liveness()
        visit = self._visit(session_id, log.start_folder)

        def neighbours() -> list[Visit]:
            others = self.index.ids_in(os.path.dirname(path)) - self._registry.live.keys() - {session_id}
            return [visit, *(self._visit(other, visit.folder) for other in others)]

        return await self._occupancy.liveness(visit, neighbours, lambda one: one.pid not in self._registry.pids)

    def _is_headless(self, pid: int | None) -> bool:
        return any(one.pid == pid and not {"-p", "--prompt"}.isdisjoint(one.words) for one in self._occupancy.running)

    def _visit(self, session_id: str, folder: str) -> Visit:
        return Visit(session_id, folder, self.last_written(session_id))

    def forget(self, session_id: str) -> None:
        super().forget(session_id)
        self._subagents.pop(session_id, None)
        self._ended.pop(session_id, None)

    def liveness_note(self) -> str:
        return f"its process registry; without an entry, {self._occupancy.note()}"

    def resume_command(self, session_id: str) -> list[str]:
        """It looks in one folder only, which is named wherever there is a choice."""
        command, paths = super().resume_command(session_id), newest_first(list(self.index.paths.get(session_id, ())))
        if not paths or len(self.indexed) == 1:
            return command
        return ["env", f"{_RUNTIME}={paths[0].rsplit('/', 4)[0]}", *command]

    def transcripts_of(self, session_id: str) -> Transcripts | None:
        paths = list(self.index.paths.get(session_id, ()))
        return Transcripts(paths + self._subagent_files(session_id, paths[0]), QwenDecoder) if len(paths) == 1 else None

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)


def _chosen_folder(files: Files, settings: str) -> str:
    without_comments = _COMMENT.sub(rb"\1", files.data(settings) or b"")
    return text_at(object_of(loose(without_comments).get("advanced")), "runtimeOutputDir")


def _opening(files: Files, path: str) -> tuple[int | None, str, int]:
    """Which process last took a session up, as with `/resume`, in which folder, and when."""
    record = loose(files.data(path) or b"")
    return number_at(record, "pid"), text_at(record, "work_dir"), number_at(record, "started_at") or 0


def _launch(files: Files, path: str) -> tuple[str, str]:
    """A subagent's label, and the id of the call that began it."""
    record = loose(files.data(path) or b"")
    return text_at(record, "description")[:200], text_at(record, "toolUseId")
