"""Where a session runs, and where it can be carried on."""

from msgspec import Struct

from slated.agents import processes
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.snapshot import Snapshot
from slated.workspace.location import is_folder


class Whereabouts(Struct, frozen=True):
    lineages: list[list[int]]  # each process that may be its terminal program, followed by its ancestors
    terminal: str | None
    folder: str | None


async def whereabouts(board: Board, snapshot: Snapshot) -> Whereabouts:
    # Not in the folder's own lane: most agents' processes are found without it, and a dead one need not stop a jump.
    lineages, terminal = await board.look(f"the folder of session {snapshot.id}", lambda _: _processes(snapshot))
    return Whereabouts(lineages, terminal, await _folder(board, snapshot, is_running=bool(lineages)))


def _processes(snapshot: Snapshot) -> tuple[list[list[int]], str | None]:
    pids = snapshot.source.terminal_pids(snapshot.story.conversation)
    terminal = processes.terminal_of(pids[0]) if len(pids) == 1 else None
    return [[pid, *processes.ancestors(pid)] for pid in pids], terminal


async def _folder(board: Board, snapshot: Snapshot, *, is_running: bool) -> str | None:
    """The best folder that is not gone. Whether one that does not answer is gone matters only to a resume."""
    tree, best = snapshot.workspace.checkout.tree, snapshot.source.resume_folders(snapshot.story.conversation)
    for folder in dict.fromkeys(filter(None, (*best, tree.path, tree.main))):
        try:
            if await board.look(folder, is_folder, folder):
                return folder
        except Unresponsive:
            if is_running:
                return folder
            raise
    return None
