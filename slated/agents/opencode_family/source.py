"""The sessions of OpenCode or a fork of it, from the databases in its data folder."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from slated.agents.blocking import look_at
from slated.agents.occupancy import SLACK, Occupancy, Visit, program_name
from slated.agents.opencode_family import texts
from slated.agents.opencode_family.database import SessionRow
from slated.agents.opencode_family.decoder import OpenCodeDecoder
from slated.agents.opencode_family.follower import Follower
from slated.agents.opencode_family.stores import UNREADABLE, Stores, unreadable
from slated.agents.processes import Running
from slated.agents.source import CataloguedSource
from slated.base.memo import Files
from slated.base.warnings import TypedWarning
from slated.events import Call, Command, Delegation, Edit, Event, Read
from slated.log import Child, Conversation, Liveness, Log
from slated.text import counted

# Seconds after which a call with no sign of life must be waiting for the person. Only a command gives one as it begins.
_PATIENCE: dict[type[Call], float] = {Command: 2.0, Read: 10.0, Edit: 30.0}
_SERVERS = {"serve", "web", "acp", "attach", "--dir", "--port"}  # these may work in any folder


def _serves(process: Running) -> bool:
    return bool(_SERVERS & {word.partition("=")[0] for word in process.words})


async def _reaches_elsewhere(process: Running) -> bool:
    """Whether it may have sessions of another folder than the one that it runs in."""
    if _serves(process):
        return True
    named = "".join(process.words[1:2])
    try:
        return bool(named) and await look_at(os.path.join(process.folder, named), os.path.isdir)
    except TimeoutError:
        return True


class DatabaseSource(CataloguedSource):
    programs: ClassVar[tuple[str, ...]]
    databases: ClassVar[re.Pattern[str]]  # their names in its folder; the usual one is named as the agent is
    database_variable: ClassVar[str]
    decoder: ClassVar[type[OpenCodeDecoder]] = OpenCodeDecoder

    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._stores = Stores(root, f"{root}/{self.agent}.db", self.databases, self._chosen_database())
        self._sessions: dict[str, SessionRow] = {}
        self._followers: dict[str, Follower] = {}
        self._occupancy = Occupancy(lambda words: program_name(words[0]) in self.programs)

    def _chosen_database(self) -> str | None:
        """Its variable counts from the data folder, and goes with the one that the same environment names."""
        name = os.environ.get(self.database_variable)
        if not name or name == ":memory:" or os.path.realpath(self.default_root()) != self.root:
            return None
        return os.path.realpath(os.path.join(self.root, name))

    async def refresh(self, *, sweep: bool) -> None:
        if not (self._sessions or self._stores.chosen or self.files.exists(self.root) or self._stores.problems()):
            return  # not installed
        if (sessions := await self._stores.sessions(self.files)) is not self._sessions:
            self._sessions = sessions
            self._followers = {key: follower for key, follower in self._followers.items() if key in sessions}
        await self._occupancy.refresh(search=sweep and bool(self._sessions))

    def ids(self, active_since: float = 0) -> list[str]:
        since = min([active_since, *(process.started for process in self._occupancy.running)])
        return [row.id for row in self._sessions.values() if row.written >= since]

    def knows(self, session_id: str) -> bool:
        return session_id in self._sessions

    def parent_of(self, session_id: str) -> str | None:
        parent = self._sessions[session_id].parent if session_id in self._sessions else None
        return parent if parent in self._sessions else None

    async def read(self, session_id: str) -> Conversation | None:
        if (session := self._sessions.get(session_id)) is None or self.parent_of(session_id):
            return None
        logs, warnings, pending = dict[str, Log](), [], [session]
        while pending:
            row = pending.pop(0)
            follower = self._followers.get(row.id) or self._followers.setdefault(row.id, Follower(row, self.decoder))
            try:
                await follower.catch_up(row, self._stores.version_of(row))
            except UNREADABLE as error:
                warnings.append(unreadable(row.database, error))
            log = logs[row.id] = follower.decoder.log
            if log.skipped:
                skipped = f"{row.database}: skipped {counted(log.skipped, 'row')} ({log.first_skipped})"
                warnings.append(TypedWarning("skipped_lines", skipped))
            launched = dict.fromkeys(call.agent_id for call in log.delegations if call.agent_id not in logs)
            pending += [self._sessions[key] for key in launched if self.parent_of(key) == row.id]
        # One whose process was killed keeps its open calls for ever.
        awaited = {call.agent_id for log in logs.values() for call in log.running if isinstance(call, Delegation)}
        children = tuple(
            Child(key, "", log, Liveness(None if key in awaited else False))
            for key, log in logs.items()
            if key != session_id
        )
        title = None if session.title.startswith("New session - ") else session.title[:300]
        liveness = await self._liveness(session, [log for key, log in logs.items() if key in {session_id, *awaited}])
        return Conversation(session_id, self.agent, logs[session_id], liveness, children, title, tuple(warnings))

    def _visit(self, row: SessionRow) -> Visit:
        return Visit(
            row.id, row.folder, max(row.written, self._followers[row.id].written if row.id in self._followers else 0)
        )

    async def _liveness(self, session: SessionRow, logs: list[Log]) -> Liveness:
        def may_own(process: Running) -> bool:
            return ("run" in process.words[1:2]) == session.is_headless or bool(
                {"-c", "--continue", "-s", "--session"} & {*process.words}
            )

        def neighbours() -> list[Visit]:
            """The others go by their own rows, as their messages may not have been read."""
            alike = (session.folder, session.is_headless, None)
            rows = (row for row in self._sessions.values() if (row.folder, row.is_headless, row.parent) == alike)
            return [visit, *(Visit(row.id, row.folder, row.written) for row in rows if row.id != session.id)]

        visit = self._visit(session)
        liveness = await self._occupancy.liveness(visit, neighbours, may_own)
        if liveness.alive is False:
            earlier = [process for process in self._occupancy.running if process.started <= visit.written]
            if any([await _reaches_elsewhere(process) for process in earlier]):
                liveness = Liveness()
        elif resumed := await self._resumed_at(visit):
            return replace(liveness, report="idle", since=resumed, nothing_in_background=True)
        unstarted = (call for log in logs for call in log.running if type(call) in _PATIENCE and not call.started)
        held = [call for call in unstarted if self.clock() > call.at + _PATIENCE[type(call)]]
        if held and liveness.alive is not False:
            return replace(liveness, report="permission", since=held[0].at)
        return liveness

    async def _resumed_at(self, visit: Visit) -> float | None:
        """When it was opened again, if it has not been written since and whatever wrote it is gone."""
        running = self._occupancy.running
        openers = [one for one in running if visit.id in one.words]
        if not openers or any(one.started <= visit.written + SLACK or _serves(one) for one in openers):
            return None
        earlier = [one for one in running if one.started <= visit.written]
        if any([one.folder == visit.folder or await _reaches_elsewhere(one) for one in earlier]):
            return None
        return min(one.started for one in openers)

    def terminal_pids(self, conversation: Conversation) -> list[int]:
        session = self._sessions.get(conversation.id)
        return [one.pid for one in self._occupancy.owners(self._visit(session))] if session else []

    def resume_command(self, session_id: str) -> list[str]:
        """The agent opens one database, so it is told which wherever that could be another."""
        command, session = super().resume_command(session_id), self._sessions.get(session_id)
        if session and (self._stores.chosen or session.database != self._stores.usual):
            return ["env", f"{self.database_variable}={session.database}", *command]
        return command

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)

    def forget(self, session_id: str) -> None:
        self._followers.pop(session_id, None)

    def notice(self, path: str) -> None:
        """Every request looks at each database's two files anyway."""

    def watched(self) -> list[str]:
        return self._stores.files()

    def liveness_note(self) -> str:
        return self._occupancy.note()

    def warnings(self) -> list[str]:
        return self._stores.problems()
