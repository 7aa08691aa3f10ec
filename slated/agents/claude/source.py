"""Where Claude Code keeps its sessions, their subagents and its skills."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from slated.agents.approvals import Approvals
from slated.agents.claude import plans, teams, texts
from slated.agents.claude.decoder import ClaudeDecoder
from slated.agents.claude.registry import Registry
from slated.agents.claude.subagents import Subagents, subagents_beside, subagents_in
from slated.agents.folders import FolderIndex
from slated.agents.indexed_source import IndexedSource
from slated.agents.jsonl import loose, object_of, objects_of, text_at
from slated.agents.source import Transcripts, version_tuple
from slated.agents.tail import Tail, follow_newest
from slated.base.memo import Files
from slated.base.paths import basename, inside
from slated.events import Event, Moved
from slated.log import Conversation, Log

_SUBAGENTS_MOVED = (2, 1, 10)  # older releases keep `agent-*.jsonl` beside the session


@dataclass
class _Session:
    tails: dict[str, Tail] = field(default_factory=dict)  # by path
    subagents: Subagents = field(default_factory=Subagents)


def _session_of(path: str, is_folder: bool) -> str | None:
    name = basename(path)
    if is_folder:
        return name if len(name) == 36 and name.count("-") == 4 else None
    return name.removesuffix(".jsonl") if name.endswith(".jsonl") and not name.startswith("agent-") else None


class ClaudeSource(IndexedSource, name="claude"):
    notes_its_looks = reuses_children = True

    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self.index = FolderIndex({f"{root}/projects": 1}, _session_of, look=files.stamp)
        self._registry = Registry(f"{root}/sessions", files)
        self._sessions: dict[str, _Session] = {}
        self._approvals = Approvals()

    async def refresh(self, *, sweep: bool) -> None:
        self.index.refresh(sweep=sweep)
        self._registry.refresh()
        if sweep:
            for gone in self._sessions.keys() - self.index.paths.keys():
                self.forget(gone)

    def ids(self, active_since: float = 0) -> set[str]:
        return self.index.ids(active_since) | self._registry.live

    async def read(self, session_id: str) -> Conversation | None:
        paths = self.index.paths.get(session_id, ())
        transcripts = [path for path in paths if path.endswith(".jsonl")]
        found = [file for path in paths if path not in transcripts for file in self.files.cached(subagents_in, path)]
        session = self._sessions.get(session_id) or self._sessions.setdefault(session_id, _Session())
        transcripts = transcripts or self._moved_from(session_id)
        for path in transcripts:
            self.files.stamp(path)
        if transcripts:
            path, tail = await follow_newest(session.tails, transcripts, ClaudeDecoder)
            if tail.log.version and version_tuple(tail.log.version) < _SUBAGENTS_MOVED:
                found += self.files.cached(subagents_beside, os.path.dirname(path)).get(session_id, [])
        elif found:  # the parent is missing, so its first subagent stands in
            self.files.stamp(found[0].path)
            tail = await session.subagents.follow(found.pop(0).path)
        else:
            tail = Tail(ClaudeDecoder)
        log = tail.log
        children, warnings = await session.subagents.read(self.files, found, log) if found else ((), [])
        log = self._approvals.applied(session_id, log, plans.taken_plan(self.files, log))
        liveness = teams.as_lead(self._registry.liveness(session_id, log), log)
        if liveness.alive and not log.folder:
            log = Log(title=log.title, is_named=log.is_named)
            log.move(self._registry.folder_of(session_id))
        problems = (*tail.warnings(), *warnings)
        return Conversation(session_id, self.agent, log, liveness, children, log.title, problems, log.is_named)

    def _moved_from(self, session_id: str) -> list[str]:
        """A session that was sent to the background gets a transcript of its own only with its next turn."""
        job = self._registry.job_of(session_id)
        state = loose(self.files.data(f"{self.root}/jobs/{job}/state.json") or b"") if job else {}
        paths = self.index.paths.get(text_at(state, "movedFromSessionId"), ())
        return [path for path in paths if path.endswith(".jsonl")]

    def transcripts_of(self, session_id: str) -> Transcripts | None:
        paths = self.index.paths.get(session_id, ())
        own = [path for path in paths if path.endswith(".jsonl")]
        if len(own) != 1:
            return None
        theirs = [file for path in paths if path not in own for file in self.files.cached(subagents_in, path)]
        theirs += self.files.cached(subagents_beside, os.path.dirname(own[0])).get(session_id, [])
        return Transcripts([*own, *(file.path for file in theirs)], ClaudeDecoder)

    def attach_command(self, session_id: str) -> list[str] | None:
        job = self._registry.job_of(session_id)
        return ["claude", "attach", job] if job else None

    def resume_folders(self, conversation: Conversation) -> list[str]:
        """It looks for a session under the name of the current folder, and transcripts move between those."""
        log = conversation.log
        been = [log.start_folder, log.original_folder or "", *(e.folder for e in log.events if isinstance(e, Moved))]
        filed_under = basename(os.path.dirname(log.file))[:200]
        return sorted(been, key=lambda folder: re.sub("[^A-Za-z0-9]", "-", folder)[:200] != filed_under)

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)

    def forget(self, session_id: str) -> None:
        self._sessions.pop(session_id, None)
        self._approvals.forget(session_id)

    def watched(self) -> list[str]:
        return [f"{self.root}/projects", self._registry.folder]

    def user_skills(self, files: Files) -> list[str]:
        plugins = object_of(loose(files.data(f"{self.root}/plugins/installed_plugins.json") or b"").get("plugins"))
        installs = [one for entry in plugins.values() for one in objects_of(entry) or [object_of(entry)]]
        folders = [text_at(install, "installPath") for install in installs]
        ours = [folder for folder in folders if "\0" not in folder and inside(os.path.realpath(folder), self.root)]
        return [*(f"{folder}/skills" for folder in ours), *super().user_skills(files)]

    def register_state(self) -> tuple[bool, ...]:
        return (self._registry.usable,)

    def liveness_note(self) -> str:
        if not self._registry.usable:
            return f"no usable process registry at {self._registry.folder}"
        return f"process registry, {len(self._registry.live)} live"
