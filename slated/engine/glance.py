"""What a statusline shows: one session, and how many wait for the person."""

import asyncio
from collections.abc import Awaitable, Iterable

from msgspec import Struct

from slated.agents import processes
from slated.engine import lookup
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.snapshot import Snapshot
from slated.rules.across.here import in_pane


class Glance(Struct, frozen=True):
    own: Snapshot | None
    needing: set[str]
    queue: dict[str, int]  # empty where it was not counted

    @property
    def others(self) -> int:
        return len(self.needing - {self.own.id} if self.own else self.needing)


async def at_session(board: Board, session_id: str, *, with_queue: bool = False) -> Glance:
    """A glance at this very id, as a new session must not show a neighbour's state.

    The queue takes every listed session's review, and so git, which is why it must be asked for.
    """
    return await _carried_on(board, _at_session(board, session_id, with_queue))


async def from_terminal(board: Board, pane: int, folder: str) -> Glance:
    """A glance at the session under the process `pane`, else at the one for that pane's folder, or for `folder`."""
    return await _carried_on(board, _from_terminal(board, pane, folder))


async def _carried_on(board: Board, work: Awaitable[Glance]) -> Glance:
    """The result of work that goes on if its request is cancelled. Its fault is the request's, not the daemon's.

    A client gives up after a moment, and what has been loaded by then must not be thrown away.
    """

    async def outcome() -> Glance | Exception:
        try:
            return await work
        except Exception as error:
            return error

    done: Glance | Exception = await asyncio.shield(board.spawn(outcome()))
    if isinstance(done, Exception):
        raise done
    return done


async def _at_session(board: Board, session_id: str, with_queue: bool) -> Glance:
    await board.refresh()
    own = next(iter(await lookup.by_id(board, session_id)), None)
    queue = _queue((await board.listing()).sessions) if with_queue else {}
    return Glance(own, await board.needing(besides=session_id), queue)


async def _from_terminal(board: Board, pane: int, folder: str) -> Glance:
    sessions = (await board.listing()).sessions
    needing = {one.id for one in sessions if one.story.situation.status.needs}
    if pane:
        pids = {one.story: pid for one in sessions if (pid := one.story.conversation.liveness.pid)}
        if story := in_pane(pane, {story: (pid, *processes.ancestors(pid)) for story, pid in pids.items()}):
            return Glance(lookup.snapshot_with(story, sessions), needing, _queue(sessions))
        try:
            folder = await board.look(f"the folder of process {pane}", lambda _: processes.folder_of(pane) or "")
        except Unresponsive:
            folder = ""
    own, _ = await lookup.watched_from(board, [folder], sessions)
    return Glance(own, needing, _queue(sessions))


def _queue(sessions: Iterable[Snapshot]) -> dict[str, int]:
    """How many sessions the person can go to in each group, so none that has ended."""
    groups = [one.review.group for one in sessions if one.review and one.story.situation.status.name != "ended"]
    return {group: groups.count(group) for group in ("answer", "fix", "review")}
