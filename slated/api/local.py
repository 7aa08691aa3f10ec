"""Answer requests in the caller's own process, for a client that finds no daemon."""

import asyncio
import atexit
import gc
from collections.abc import Mapping
from functools import cache

from slated.api.query import Answer
from slated.api.routes import Api
from slated.engine.board import Board
from slated.git.child import kill_all

_GIT_DEADLINE = 10.0  # longer than the daemon's, as nothing can be pushed later


@cache
def _own() -> tuple[asyncio.Runner, Api]:
    """This process's loop and API. They are kept, so that a client that asks again reads only what is new."""
    gc.set_threshold(100_000)
    runner, board = asyncio.Runner(), Board(deadline=_GIT_DEADLINE)
    atexit.register(kill_all)
    atexit.register(lambda: runner.run(board.close()))
    return runner, Api(board)


def get(path: str, parameters: Mapping[str, str]) -> Answer:
    runner, api = _own()
    return runner.run(api.get(path, parameters))


def loading() -> list[int] | None:
    """The progress of the request under way. Another thread may ask for it."""
    return _own()[1].board.steps.loading if _own.cache_info().currsize else None
