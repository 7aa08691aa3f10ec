"""Where Codex keeps its threads, and how their rollouts belong together."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial

from slated.agents import processes
from slated.agents.approvals import Approvals
from slated.agents.codex import neighbours, texts
from slated.agents.codex.app_server import AppServer
from slated.agents.codex.decoder import CodexDecoder
from slated.agents.codex.records import Header, has_conversation, header_of
from slated.agents.codex.writers import Writers
from slated.agents.folders import FolderIndex
from slated.agents.indexed_source import IndexedSource
from slated.agents.jsonl import loose, text_at
from slated.agents.lines import first_bytes
from slated.agents.source import Transcripts, version_tuple
from slated.agents.tail import Base, Tail, first_line
from slated.base.files import read_bytes
from slated.base.memo import Files
from slated.base.paths import absolute, basename
from slated.events import Event
from slated.log import Child, Conversation, Liveness, Log
from slated.shell.words import option
from slated.text import first_heading

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ROLLOUT = re.compile(rf"rollout-.*?({_UUID})(?:_({_UUID}))?\.jsonl(?:\.zst)?")
_KNOWN_VERSION = (0, 177)  # the oldest release that was seen to take the lock
_KNOWN_HOSTS = ("codex-tui", "codex_exec")
_MAX_CHAIN = 64
_LARGEST_STUB = 1 << 20


def _thread_of(path: str, is_folder: bool = False) -> str | None:
    name = basename(path)
    if name.endswith(".lock"):
        return name.removesuffix(".lock")
    match = None if is_folder else _ROLLOUT.fullmatch(name)
    return match[1] if match else None


def _rollout_id(path: str) -> str:
    return basename(path).partition(".jsonl")[0][-36:]


class CodexSource(IndexedSource, name="codex"):
    notes_its_looks = True

    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        tops = {f"{root}/sessions": 3, f"{root}/archived_sessions": 0}
        self.index = FolderIndex(tops, _thread_of, by_date=True, look=files.stamp)
        self._writers = Writers(root, files, _thread_of)
        self._daemon = AppServer(
            f"{root}/app-server-control/app-server-control.sock", on_change, lambda task: self.spawn(task)
        )
        self._tails: dict[str, Tail] = {}
        self._approvals = Approvals()

    async def refresh(self, *, sweep: bool) -> None:
        self.index.refresh(sweep=sweep)
        await self._writers.refresh(sweep=sweep)
        if not self.asks_daemon:
            await self._daemon.close()
        elif self._writers.pids:
            has_socket = self.files.stamp(self._daemon.socket)
            await self._daemon.refresh(self._writers.pids.keys() & self.index.paths.keys())
            if has_socket and not self._daemon.connected:
                self.files.distrust(0)  # so that it is tried again
        if sweep:
            for gone in self._tails.keys() - self.index.paths.keys():
                self.forget(gone)

    def other_signs(self) -> object:
        daemon = self._daemon
        return self._writers.signs(), self.asks_daemon, daemon.connected, daemon.statuses.copy(), self.index.wakings

    def ids(self, active_since: float = 0) -> set[str]:
        return self.index.ids(active_since) | (self._writers.pids.keys() & self.index.paths.keys())

    def parent_of(self, session_id: str) -> str | None:
        path = self._newest(session_id)
        parent = self._header(path).parent if path else ""
        return parent if parent in self.index.paths and parent != session_id else None

    async def read(self, session_id: str) -> Conversation | None:
        self.index.revisit(session_id)
        if self.parent_of(session_id) or self._is_approver(session_id):
            return None
        if (tail := await self._follow(session_id)) is None:
            return None
        children: dict[str, Child] = {}
        warnings, pending = tail.warnings(), self._spawned_by(session_id, tail.log)
        while pending:
            thread = pending.pop(0)
            if thread not in children and self.parent_of(thread) and (child := await self._follow(thread)):
                label = self._header(child.log.file).label
                children[thread] = Child(thread, label, child.log, await self._liveness(thread, child))
                warnings += child.warnings()
                pending += self._spawned_by(thread, child.log)
        title = self._name_of(session_id) or tail.log.title
        liveness = await self._liveness(session_id, tail)
        plan = neighbours.taken_plan(self.files, self.root, tail.log, self._plan_title)
        log = self._approvals.applied(session_id, tail.log, plan)
        return Conversation(
            session_id, self.agent, log, liveness, (*children.values(),), title, tuple(warnings), bool(title)
        )

    def _is_approver(self, thread: str) -> bool:
        """It is nobody's session, even where it does not name the one that it serves."""
        return bool((path := self._newest(thread)) and self._header(path).is_approver)

    def _name_of(self, thread: str) -> str:
        return self.files.cached(_names, f"{self.root}/session_index.jsonl").get(thread, "")

    def transcripts_of(self, session_id: str) -> Transcripts | None:
        if (path := self._newest(session_id)) is None:
            return None
        paths = [*(base for base, _ in self._bases(path)), path]
        return Transcripts(paths, partial(CodexDecoder, self._plan_title), self._name_of(session_id))

    def _spawned_by(self, thread: str, log: Log) -> list[str]:
        """A script can spawn with no call that shows it, so the rollouts begun on its days are asked too."""
        unannounced = map(_thread_of, neighbours.spawned_by(self.files, self.root, thread, log))
        return [*(call.agent_id for call in log.delegations), *filter(None, unannounced)]

    async def _follow(self, thread: str) -> Tail | None:
        path = self._newest(thread)
        if path is None:
            return None
        if thread not in self._tails:
            self._tails[thread] = Tail(partial(CodexDecoder, self._plan_title))
        tail = self._tails[thread]
        await tail.catch_up(path, self._bases(path))
        return tail

    def _newest(self, thread: str) -> str | None:
        """The file that carries a thread on: no stub, no other's base, and plain rather than compressed."""
        paths: Sequence[str] = self.index.paths.get(thread, ())
        if len(paths) < 2:
            return paths[0] if paths else None
        paths = self._without_stubs(paths)
        bases = {self._header(path).base for path in paths}

        def rank(path: str) -> tuple[bool, str, bool]:
            return (_rollout_id(path) not in bases, basename(path).partition(".jsonl")[0], path.endswith(".jsonl"))

        return max(paths, key=rank)

    def _header(self, path: str) -> Header:
        return self.files.cached(_header, path)

    def _without_stubs(self, paths: Sequence[str]) -> Sequence[str]:
        """All of them, where there is nothing else."""
        if len(paths) < 2:
            return paths
        return [path for path in paths if not self.files.cached(_is_stub, path)] or paths

    def _bases(self, path: str) -> list[Base]:
        """The files that a fork or a rewind has its history in, oldest first."""
        bases: list[Base] = []
        while (header := self._header(path)).base and len(bases) < _MAX_CHAIN:
            candidates = self.index.paths.get(header.base) or [p for ps in self.index.paths.values() for p in ps]
            found = sorted(other for other in candidates if _rollout_id(other) == header.base)
            if not found:
                break
            base = self._without_stubs(found)[0]
            # The turns that a rewind undid are read too, for their commits. The decoder then takes them back.
            is_rewind = header.has_base_ordinal and _thread_of(base) == _thread_of(path)
            bases.insert(0, (path := base, sys.maxsize if is_rewind else max(0, header.base_size)))
        return bases

    async def _liveness(self, thread: str, tail: Tail) -> Liveness:
        log = tail.log
        absent = await self._writers.is_absent(thread, tail.offset, max(log.at, self.index.written.get(thread, 0)))
        if pid := self._writers.pids.get(thread):
            status = self._daemon.statuses.get(thread)
            return Liveness(True, status.report, status.since, pid) if status else Liveness(True, pid=pid)
        locks = self._writers.has_locks and version_tuple(log.version) >= _KNOWN_VERSION and log.host in _KNOWN_HOSTS
        return Liveness(False, only_absent=True) if absent and locks else Liveness()

    def _plan_title(self, attachment: str) -> str:
        plan = read_bytes(f"{self.root}/attachments/{attachment}/approved-plan.md", 1 << 20) or b""
        return first_heading(plan.decode(errors="replace"))

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        """Its daemon writes for all threads, so the terminal program is looked for by its folder."""
        pid = conversation.liveness.pid
        if pid is None or "app-server" not in processes.command_line(pid):
            return [pid] if pid else []
        folder = os.path.realpath(conversation.log.start_folder)
        clients = [client for client in processes.in_terminals("codex") if "app-server" not in client.words]
        named = [client.pid for client in clients if conversation.id in client.words]
        starts = {one.pid: absolute(option(one.words, ("--cd", "-C")) or ".", one.folder) for one in clients}
        return named or [pid for pid, start in starts.items() if os.path.realpath(start) == folder]

    def resume_folders(self, conversation: Conversation) -> list[str]:
        return [conversation.log.folder, conversation.log.start_folder]

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)

    def forget(self, session_id: str) -> None:
        self._tails.pop(session_id, None)
        self._approvals.forget(session_id)

    def watched(self) -> list[str]:
        return [f"{self.root}/sessions", f"{self.root}/archived_sessions", self._writers.lock_folder]

    def register_state(self) -> tuple[bool, ...]:
        return self._writers.probe_works, self._writers.has_locks

    def liveness_note(self) -> str:
        if not self._writers.probe_works:
            return "other processes' open files cannot be seen"
        how = "writer locks and open rollouts" if self._writers.has_locks else "open rollouts"
        return f"{how}, {len(self._writers.pids)} live; daemon {'' if self._daemon.connected else 'not '}connected"

    async def close(self) -> None:
        await self._daemon.close()


def _header(files: Files, path: str) -> Header:
    line = first_line(path) if files.stamp(path) else None
    return Header() if line is None else header_of(line)


def _is_stub(files: Files, path: str) -> bool:
    """It holds no conversation, and carries none on."""
    if files.cached(_header, path).base:
        return False
    data = first_bytes(path, _LARGEST_STUB)
    return len(data) < _LARGEST_STUB and not has_conversation(data)


def _names(files: Files, path: str) -> dict[str, str]:
    entries = map(loose, (files.data(path, 32 << 20) or b"").split(b"\n"))
    return {text_at(entry, "id"): text_at(entry, "thread_name")[:300] for entry in entries}
