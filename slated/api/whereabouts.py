"""Where a session runs, and how to carry it on."""

import asyncio
import os

from slated.agents import processes
from slated.engine.snapshot import Snapshot
from slated.views import present, wire


async def whereabouts(row: Snapshot) -> wire.Whereabouts:
    conversation, tree = row.story.conversation, row.workspace.checkout.tree
    pids = await asyncio.to_thread(row.source.terminal_pids, conversation)
    folders = (*row.source.resume_folders(conversation), tree.path, tree.main)
    folder = next((folder for folder in folders if folder and os.path.isdir(folder)), None)
    return wire.Whereabouts(
        id=row.id,
        live=present.session(row).live,
        processes=[[pid, *processes.ancestors(pid)] for pid in pids],
        terminal=processes.terminal_of(pids[0]) if len(pids) == 1 else None,
        folder=folder and folder.encode(errors="replace").decode(),
        resume=row.source.resume_command(conversation.id),
        environment=row.source.environment(),
    )
