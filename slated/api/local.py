"""Answer one request in the caller's own process, for a client that finds no daemon."""

import asyncio
import gc
from collections.abc import Mapping

from slated.api.query import Answer
from slated.api.routes import Api
from slated.daemon.board import Board

_GIT_DEADLINE = 10.0  # longer than the daemon's, as nothing can be pushed later


def get(path: str, parameters: Mapping[str, str]) -> Answer:
    async def once() -> Answer:
        board = Board(git_deadline=_GIT_DEADLINE)
        try:
            return await Api(board).get(path, parameters)
        finally:
            await board.close()

    gc.disable()  # the process is about to end
    return asyncio.run(once())
