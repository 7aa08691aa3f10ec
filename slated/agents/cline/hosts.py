"""Which sessions are live. One runs in the `cline` that shows it, or in the hub, a daemon that outlives them all."""

from collections.abc import Awaitable, Callable
from functools import lru_cache

from msgspec import Struct

from slated.agents import processes
from slated.agents.cline.manifest import CLOSED, WORKING, Manifest
from slated.agents.occupancy import SLACK, Occupancy, Visit, program_name
from slated.agents.processes import Running
from slated.log import Liveness

_HUB = "--cline-hub-daemon"
_ELSEWHERE = {"-c", "--cwd", "--worktree"}  # with these, its session is not in its own folder


def _is_client(words: list[str]) -> bool:
    return program_name(words[0]) == "cline" and _HUB not in words


@lru_cache(maxsize=64)
def _is_hub(pid: int, start: str | None) -> bool:
    return _HUB in processes.command_line(pid)


class Hosted(Struct, frozen=True):
    visit: Visit
    manifest: Manifest
    host_runs: bool | None
    in_hub: bool

    @classmethod
    def of(cls, visit: Visit, manifest: Manifest) -> "Hosted":
        pid = manifest.pid
        runs = processes.has_run_since(pid, manifest.began or visit.written) if 0 < pid < 1 << 31 else None
        return cls(visit, manifest, runs, bool(runs) and _is_hub(pid, processes.start_of(pid)))

    @property
    def own_process(self) -> int | None:
        return self.manifest.pid if self.host_runs and not self.in_hub else None


class Hosts:
    def __init__(self, written_since: Callable[[float], Awaitable[list[Hosted]]]) -> None:
        self.clients, self._written_since = Occupancy(_is_client), written_since

    async def liveness(self, session: Hosted) -> Liveness:
        found = await self._by_its_host(session)
        may_run = session.host_runs and found.alive is not False
        return Liveness(False) if may_run and await self._was_undone(session) else found

    async def _was_undone(self, session: Hosted) -> bool:
        visit = session.visit
        later = await self._written_since(visit.written - SLACK)
        return any(one.manifest.undoes == visit.id and one.manifest.began > visit.written - SLACK for one in later)

    async def _by_its_host(self, session: Hosted) -> Liveness:
        manifest, pid = session.manifest, session.own_process
        if session.host_runs is None:
            return Liveness()
        if pid and manifest.status not in CLOSED:
            return Liveness(True, pid=pid)
        if pid:  # both `/clear` and a change of mode close it, and only the next prompt tells which it was
            later = await self._written_since(session.visit.written)
            is_left = any(one.own_process == pid and one.manifest.began > manifest.began for one in later)
            return Liveness(False if is_left else None)
        shown = await self._shown(session)
        if session.in_hub and manifest.status in WORKING:
            return Liveness(True, pid=shown.pid)
        if shown.alive is False and session.in_hub and manifest.status == "idle" and self._may_be_hidden(session):
            return Liveness()
        return shown

    async def _shown(self, session: Hosted) -> Liveness:
        """By the terminals in its folder. Neither the hub nor a resume records which one has it."""
        visit, manifest = session.visit, session.manifest
        # "failed" alone closes none: Cline says so of a resumed session when it finds the first process gone.
        needs_no_terminal = not manifest.interactive and (session.in_hub or manifest.status == "failed")
        if (manifest.status in CLOSED or needs_no_terminal) and not any(
            visit.id in one.words for one in self.clients.running
        ):
            return Liveness(False)
        await self.clients.liveness(visit, (), lambda _: False)  # so that a terminal that has just opened is known
        since = min((one.started for one in self.clients.running), default=None)
        others = [] if since is None else await self._written_since(since - SLACK)
        taken, undone = {one.own_process for one in others}, {one.manifest.undoes for one in others}
        rivals = [one.visit for one in others if one.visit.id not in {visit.id, *undone} and _competes(one, visit)]

        def may_own(client: Running) -> bool:
            return client.pid not in taken or visit.id in client.words

        return await self.clients.liveness(visit, [visit, *rivals], may_own)

    def _may_be_hidden(self, session: Hosted) -> bool:
        """Whether an editor, or a terminal in another folder, may be showing it."""
        clients = [one for one in self.clients.running if one.started <= session.visit.written + SLACK]
        options = {word.partition("=")[0] for one in clients for word in one.words}
        return session.manifest.interactive and (session.manifest.source != "cli" or bool(_ELSEWHERE & options))

    def has_reopened(self, session: Hosted, pid: int | None) -> bool:
        """Whether a later process has it, and has written nothing yet: its status is that of one that is gone."""
        started = next((one.started for one in self.clients.running if one.pid == pid), 0)
        return not session.host_runs and started > session.visit.written + SLACK


def _competes(other: Hosted, visit: Visit) -> bool:
    return other.visit.folder == visit.folder and not other.own_process and other.manifest.interactive
