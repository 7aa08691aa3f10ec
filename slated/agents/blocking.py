"""Blocking work of the adapters. A call that hangs raises TimeoutError, and delays only its own lane."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from slated.base.worker import Worker

T = TypeVar("T")

_searches = Worker("agents", deadline=10.0)
_folders = Worker("folders", deadline=1.0)


async def off_loop(lane: Hashable, function: Callable[..., T], *arguments: object) -> T:
    """A search of the processes, or a read of a database. Calls of one lane run in turn."""
    return await _searches.run(lane, partial(function, *arguments))


async def look_at(folder: str, look: Callable[[str], T]) -> T:
    """One look at a working folder, which may lie on a dead mount."""
    return await _folders.run(folder, partial(look, folder))
