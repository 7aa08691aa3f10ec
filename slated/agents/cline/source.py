"""Where Cline keeps its sessions: `data/sessions/<id>/`. Its hub's registry holds a token, and is never opened."""

import os
from collections.abc import Callable
from dataclasses import replace

from slated.agents.cline import texts
from slated.agents.cline.hosts import Hosted, Hosts
from slated.agents.cline.session import MESSAGES, SessionFolder
from slated.agents.folders import FolderIndex
from slated.agents.indexed_source import IndexedSource
from slated.agents.occupancy import Visit
from slated.base.memo import Files
from slated.events import Event, Question, Read, Search
from slated.log import Conversation, Liveness, Log

# The variables that move its sessions, the strongest first, each with the way from there.
_MOVED_BY = {"CLINE_SESSION_DATA_DIR": ".", "CLINE_DATA_DIR": "sessions"}


class ClineSource(IndexedSource, name="cline"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._moved = {
            name: path for name in _MOVED_BY if self.has_default_root and (path := os.environ.get(name, "").strip())
        }
        tops = (os.path.abspath(f"{path}/{_MOVED_BY[name]}") for name, path in self._moved.items())
        self._top = next(tops, f"{root}/data/sessions")
        self.index = FolderIndex({self._top: 1}, self._session_of, by_date=True)
        self._hosts = Hosts(self._written_since)
        self._sessions: dict[str, SessionFolder] = {}

    def _session_of(self, path: str, is_folder: bool) -> str | None:
        match path.removeprefix(f"{self._top}/").split("/"):
            case [session_id, name] if not is_folder and (name == f"{session_id}.json" or name.endswith(MESSAGES)):
                return session_id
        return None

    async def refresh(self, *, sweep: bool) -> None:
        self.index.refresh(sweep=sweep)
        await self._hosts.clients.refresh(search=sweep and bool(self.index.paths))
        for gone in self._sessions.keys() - self.index.paths.keys() if sweep else ():
            self.forget(gone)

    def ids(self, active_since: float = 0) -> set[str]:
        clients = self._hosts.clients.running
        named = {word for client in clients for word in client.words if self.knows(word)}
        return named | self.index.ids(min([active_since, *(client.started for client in clients)]))

    def _session(self, session_id: str) -> SessionFolder:
        if session_id not in self._sessions:
            self._sessions[session_id] = SessionFolder(f"{self._top}/{session_id}")
        return self._sessions[session_id]

    async def read(self, session_id: str) -> Conversation | None:
        self.index.revisit(session_id)
        if not self.knows(session_id):
            return None
        session = self._session(session_id)
        if (found := await session.read(list(self.index.paths[session_id]))) is None:
            return None
        (log, children), hosted = found, self._hosted(session_id, session)
        liveness = self._with_report(await self._hosts.liveness(hosted), hosted, session.manifest.written, log)
        for call in log.running:  # it does not say which call it asks about, but it lets reads through
            call.started = liveness.report != "permission" or isinstance(call, Read | Search)
        title = _own_title(hosted.manifest.title, log)
        return Conversation(session_id, self.agent, log, liveness, children, title, session.warnings())

    def _visit(self, session_id: str, folder: str) -> Visit:
        return Visit(session_id, folder, self.last_written(session_id))

    def _hosted(self, session_id: str, session: SessionFolder) -> Hosted:
        return Hosted.of(self._visit(session_id, session.manifest.content.cwd), session.manifest.content)

    async def _written_since(self, at: float) -> list[Hosted]:
        sessions = {key: self._session(key) for key in self.index.ids(at)}
        for session in sessions.values():
            await session.manifest.catch_up(session.manifest_path)
        return [self._hosted(key, session) for key, session in sessions.items()]

    def _with_report(self, liveness: Liveness, session: Hosted, since: float, log: Log) -> Liveness:
        if liveness.alive is False:
            return liveness
        status = "idle" if self._hosts.has_reopened(session, liveness.pid) else session.manifest.status
        match status:
            case "pending":
                return replace(liveness, report="permission", since=since, asks_in_any_order=True)
            case "running" if not any(isinstance(call, Question) for call in log.running):
                return replace(liveness, report="busy", since=since)
            case "idle" | "completed" | "cancelled":
                return replace(liveness, report="idle", since=since, nothing_in_background=True)
        return liveness

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        visit = self._visit(conversation.id, conversation.log.start_folder)
        return super().terminal_pids(conversation) or [one.pid for one in self._hosts.clients.owners(visit)]

    def environment(self) -> dict[str, str]:
        return super().environment() | self._moved

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)

    def forget(self, session_id: str) -> None:
        self._sessions.pop(session_id, None)

    def watched(self) -> list[str]:
        return [self._top]

    def liveness_note(self) -> str:
        return f"the pid in each session's manifest, or else {self._hosts.clients.note()}"


def _own_title(title: str, log: Log) -> str | None:
    """Until a session is given a name, the start of its first prompt stands in."""
    prompt = log.first_prompt
    typed = f"{prompt.command or ''} {prompt.text}".split() if prompt else []
    return None if " ".join(typed).startswith(" ".join(title.split())[:20]) else title[:300]
