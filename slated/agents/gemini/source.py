"""Where Gemini CLI keeps its chats: `tmp/<project>/chats/`, with each session's subagents in a folder beside it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from slated.agents.folders import FolderIndex, newest_first
from slated.agents.gemini import document, texts
from slated.agents.gemini.decoder import GeminiDecoder
from slated.agents.gemini.document import OlderChat, is_document, older_chat
from slated.agents.gemini.launches import launches_in
from slated.agents.gemini.projects import project_folder
from slated.agents.gemini.spans import Span, span_of
from slated.agents.indexed_source import IndexedSource
from slated.agents.jsonl import loose, text_at
from slated.agents.launched import runs_its_command, runs_nothing
from slated.agents.occupancy import SLACK, Occupancy, Visit, is_node_program
from slated.agents.tail import Tail, first_line
from slated.base.memo import Files
from slated.base.paths import basename, inside
from slated.events import Call, Command, Edit, Event, Read, Todos, ToolUse
from slated.log import Child, Conversation, Liveness, Log

# Seconds after which a call that has not begun must be waiting for the person. An edit may first consult the model.
_COMMAND_BEGINS, _EDIT_BEGINS = 3.0, 30.0
_INSTANT_TOOLS = ("update_topic", "list_directory")


@dataclass(slots=True)
class _Chat:
    """One file of a session, with its subagents."""

    folder: str  # the project's, from which its paths count
    tails: dict[str, Tail | OlderChat] = field(default_factory=dict)

    async def follow(self, path: str) -> Tail | OlderChat:
        if path not in self.tails:
            self.tails[path] = (
                older_chat(self.folder) if is_document(path) else Tail(partial(GeminiDecoder, self.folder))
            )
        await self.tails[path].catch_up(path)
        return self.tails[path]


class GeminiSource(IndexedSource, name="gemini"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._sandboxed = self._sandbox_projects()
        self.index = FolderIndex(dict.fromkeys(self.watched(), 2), self._session_of, by_content=True)
        self._occupancy = Occupancy(partial(is_node_program, "gemini", "gemini-cli"))
        self._chats: dict[str, dict[str, _Chat]] = {}  # by session, and by path

    def _sandbox_projects(self) -> str | None:
        """In the macOS sandbox it writes to `.cache/.gemini` in the same home."""
        usual = self.default_root()
        home, name = os.path.split(usual if os.path.realpath(usual) == self.root else self.root)
        return f"{home}/.cache/{name}/tmp" if name == self.within_variable else None

    def _session_of(self, path: str, is_folder: bool) -> str | None:
        """A file's name has only the start of the id."""
        if is_folder or not (basename(path).startswith("session-") and path.endswith((".jsonl", ".json"))):
            return None
        if is_document(path):
            return document.session_in(path) or self.index.session_at(path)  # a rewrite empties it first
        return text_at(loose(first_line(path) or b""), "sessionId")

    async def refresh(self, *, sweep: bool) -> None:
        is_blank = not (self.index.paths or self.index.problems or self._chats)
        if is_blank and not self.files.exists(self.root) and not self.files.exists(self._sandboxed or self.root):
            return  # not installed
        self.index.refresh(sweep=sweep)
        await self._occupancy.refresh(search=sweep and bool(self.index.paths))
        for gone in self._chats.keys() - self.index.paths.keys() if sweep else ():
            del self._chats[gone]

    def ids(self, active_since: float = 0) -> set[str]:
        return self.index.ids(min([active_since, *(process.started for process in self._occupancy.running)]))

    async def read(self, session_id: str) -> Conversation | None:
        self.index.revisit(session_id)
        if (found := await self._newest(session_id)) is None:
            return None
        chat, path = found
        chats, tail = os.path.dirname(path), chat.tails[path]
        if is_document(path) and not tail.log.started and not (tail.warnings() and document.session_in(path)):
            return None
        folder = tail.log.start_folder
        own = f"{chats}/{basename(session_id)}"
        names = [name for name in self.files.cached(Files.names, own) if name.endswith(".jsonl")]
        theirs = [await chat.follow(f"{own}/{name}") for name in names]
        children = [Child(name[:-6], _label(child.log), child.log) for name, child in zip(names, theirs, strict=True)]
        visit = self._visit(session_id, folder)
        liveness = await self._liveness(visit, chats, [tail.log, *(child.log for child in theirs)])
        warnings = tuple(warning for one in (tail, *theirs) for warning in one.warnings())
        return Conversation(session_id, self.agent, tail.log, liveness, tuple(children), tail.log.title, warnings)

    async def _newest(self, session_id: str) -> tuple[_Chat, str] | None:
        """The newest file that holds a conversation, so that a stub hides nothing."""
        paths, held, stubs = list(self.index.paths.get(session_id, ())), self._chats.get(session_id, {}), []
        chats = self._chats[session_id] = {path: held[path] for path in paths if path in held}
        for path in newest_first(paths):
            folder = self.files.cached(project_folder, os.path.dirname(os.path.dirname(path)))
            if folder or is_document(path):
                if path not in chats or chats[path].folder != folder:
                    chats[path] = _Chat(folder)
                chat = chats[path]
                if (await chat.follow(path)).log.started:
                    return chat, path
                stubs.append((chat, path))
        return stubs[0] if stubs else None

    def _visit(self, session_id: str, folder: str) -> Visit:
        return Visit(session_id, folder, self.last_written(session_id))

    def _span(self, session_id: str) -> Span:
        spans = [self.files.cached(span_of, path) for path in self.index.paths.get(session_id, ())]
        return max(spans, key=lambda span: span.written, default=Span())

    async def _presence(self, visit: Visit, chats: str) -> Liveness:
        if not visit.folder:
            return Liveness()
        if not (alone := await self._occupancy.liveness(visit, [visit], lambda _: True)).alive:
            return alone
        since = min((process.started for process in self._occupancy.running), default=0) - SLACK
        recent = (key for key in self.index.ids_in(chats) if self.last_written(key) >= since)
        spans = {key: self._span(key) for key in {visit.id, *recent}}
        launches = self.files.cached(launches_in, os.path.dirname(chats))
        held = {
            key: Visit(key, visit.folder, one.written) for key, one in spans.items() if not launches.has_left(key, one)
        }
        if visit.id not in held:
            return Liveness(False)
        liveness = await self._occupancy.liveness(held[visit.id], held.values(), lambda _: True)
        if liveness.pid or liveness.alive is False:
            return liveness
        running = [process for process in self._occupancy.running if process.folder == visit.folder]
        exact = launches.liveness(visit.id, spans, running)
        return liveness if exact.alive is None else exact

    async def _liveness(self, visit: Visit, chats: str, logs: list[Log]) -> Liveness:
        liveness = await self._presence(visit, chats)
        if not liveness.pid or not logs[0].running:
            return liveness
        if await runs_its_command(liveness.pid, logs[0]):
            return replace(liveness, runs_its_command=True)
        awaited_since = logs[0].running[0].at  # a subagent's call from before that was cut off
        for log in logs:
            calls = [call for call in log.running if call.at >= awaited_since]
            if _is_overdue(calls, self.clock()) and await runs_nothing(liveness.pid, calls[0].at):
                return replace(liveness, report="permission", since=calls[0].at, asks_in_any_order=True)
        return liveness

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        if conversation.liveness.alive is False:  # its process may live on in another session
            return []
        visit = self._visit(conversation.id, conversation.log.start_folder)
        return super().terminal_pids(conversation) or [one.pid for one in self._occupancy.owners(visit)]

    def resume_command(self, session_id: str) -> list[str]:
        """Only in its sandbox does it find a chat that was written there."""
        command, paths = super().resume_command(session_id), newest_first(list(self.index.paths.get(session_id, ())))
        return [*command, "--sandbox"] if self._sandboxed and paths and inside(paths[0], self._sandboxed) else command

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)

    def forget(self, session_id: str) -> None:
        self._chats.pop(session_id, None)

    def watched(self) -> list[str]:
        return [f"{self.root}/tmp", *filter(None, [self._sandboxed])]

    def liveness_note(self) -> str:
        return self._occupancy.note()


def _is_overdue(calls: list[Call], now: float) -> bool:
    """Whether a batch would be over by now, or show as a process. Its results are recorded only once all are in."""
    others = [call for call in calls if not _is_instant(call)]
    if not others or not all(isinstance(call, Command | Edit) or not call.started for call in others):
        return False
    return now > calls[-1].at + (_EDIT_BEGINS if any(isinstance(call, Edit) for call in others) else _COMMAND_BEGINS)


def _is_instant(call: Call) -> bool:
    return isinstance(call, Read | Todos) or (isinstance(call, ToolUse) and call.name in _INSTANT_TOOLS)


def _label(log: Log) -> str:
    return log.first_prompt.text[:200] if log.first_prompt else ""
