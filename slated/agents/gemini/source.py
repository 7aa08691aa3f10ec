"""Where Gemini CLI keeps its chats: `tmp/<project>/chats/`, with each session's subagents in a folder beside it."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from slated.agents import processes
from slated.agents.folders import FolderIndex, last_written
from slated.agents.gemini.decoder import GeminiDecoder
from slated.agents.jsonl import loose, text_at
from slated.agents.occupancy import Occupancy, Visit
from slated.agents.source import CataloguedSource
from slated.agents.tail import Tail, first_line
from slated.base.memo import Files
from slated.base.paths import basename
from slated.events import Command, Edit
from slated.log import Child, Conversation, Liveness, Log

# Seconds after which a call that has not begun must be waiting for the person. An edit may first consult the model.
_COMMAND_BEGINS, _EDIT_BEGINS = 3.0, 30.0
_SANDBOXES = {"docker", "podman", "lxc", "runsc", "sandbox-exec"}


def _session_of(path: str, is_folder: bool) -> str | None:
    """A file's name has only the start of the id."""
    if is_folder or not (basename(path).startswith("session-") and path.endswith(".jsonl")):
        return None
    return text_at(loose(first_line(path) or b""), "sessionId")


def _is_gemini(words: list[str]) -> bool:
    program = next((word for word in words[1:] if word[:1] != "-"), "")
    return basename(words[0]) == "gemini" or (
        basename(words[0]).startswith(("node", "bun")) and (basename(program) == "gemini" or "/gemini-cli/" in program)
    )


class GeminiSource(CataloguedSource, name="gemini"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._index = FolderIndex({f"{root}/tmp": 2}, _session_of)
        self._occupancy = Occupancy(_is_gemini)
        self._tails: dict[str, dict[str, Tail]] = {}  # by session, and by file

    async def refresh(self, *, sweep: bool) -> None:
        self._index.refresh(sweep=sweep)
        await self._occupancy.refresh(search=sweep and bool(self._index.paths))
        for gone in self._tails.keys() - self._index.paths.keys() if sweep else ():
            del self._tails[gone]

    def ids(self, active_since: float = 0) -> set[str]:
        return self._index.ids(min([active_since, *(process.started for process in self._occupancy.running)]))

    def knows(self, session_id: str) -> bool:
        return session_id in self._index.paths

    async def read(self, session_id: str) -> Conversation | None:
        if not (paths := self._index.paths.get(session_id)):
            return None
        path = max(paths, key=last_written)
        chats = os.path.dirname(path)
        if not (folder := self.files.cached(_project_folder, os.path.dirname(chats))):
            return None
        own = f"{chats}/{basename(session_id)}"
        names = [name for name in self.files.cached(Files.names, own) if name.endswith(".jsonl")]
        tail, *theirs = [
            await self._follow(session_id, one, folder) for one in (path, *(f"{own}/{name}" for name in names))
        ]
        children = [Child(name[:-6], _label(child.log), child.log) for name, child in zip(names, theirs, strict=True)]
        liveness = await self._liveness(session_id, folder, chats, [tail.log, *(child.log for child in theirs)])
        warnings = tuple(warning for one in (tail, *theirs) for warning in one.warnings())
        return Conversation(session_id, self.agent, tail.log, liveness, tuple(children), tail.log.title, warnings)

    async def _follow(self, session_id: str, path: str, folder: str) -> Tail:
        tails = self._tails.setdefault(session_id, {})
        if path not in tails:
            tails[path] = Tail(partial(GeminiDecoder, folder))
        await tails[path].catch_up(path)
        return tails[path]

    def _visit(self, session_id: str, folder: str) -> Visit:
        return Visit(session_id, folder, max(map(last_written, self._index.paths.get(session_id, ())), default=0))

    async def _liveness(self, session_id: str, folder: str, chats: str, logs: list[Log]) -> Liveness:
        visit = self._visit(session_id, folder)
        others = [Visit(key, folder, self._index.written[key]) for key in self._index.ids_in(chats) - {session_id}]
        liveness = await self._occupancy.liveness(visit, [visit, *others], lambda _: True)
        calls = [call for call in logs[-1 if logs[-1].running else 0].running if call.state == "open"]
        if liveness.pid and calls and all(isinstance(call, Command | Edit) for call in calls):
            patience = _COMMAND_BEGINS if all(isinstance(call, Command) for call in calls) else _EDIT_BEGINS
            if self.clock() > calls[-1].at + patience and await asyncio.to_thread(
                _runs_nothing, liveness.pid, calls[0].at
            ):
                return replace(liveness, report="permission", since=calls[0].at)
        return liveness

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        return [one.pid for one in self._occupancy.owners(self._visit(conversation.id, conversation.log.start_folder))]

    def forget(self, session_id: str) -> None:
        self._tails.pop(session_id, None)

    def notice(self, path: str) -> None:
        self._index.notice(path)

    def watched(self) -> list[str]:
        return [f"{self.root}/tmp"]

    def liveness_note(self) -> str:
        return self._occupancy.note()

    def warnings(self) -> list[str]:
        return list(self._index.problems.values())


def _project_folder(files: Files, project: str) -> str:
    return (files.text(f"{project}/.project_root", 8192) or "").strip()


def _label(log: Log) -> str:
    return log.first_prompt.text[:200] if log.first_prompt else ""


def _runs_nothing(pid: int, since: float) -> bool:
    """A command that was allowed is a process below the agent's, unless a sandbox hides it."""
    below = processes.descendants(pid)
    return below is not None and not any(name in _SANDBOXES or started > since - 2 for name, started in below)
