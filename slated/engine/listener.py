"""Hear from the vigil that a followed file has changed. It says so tens of milliseconds before the watcher."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slated.base.vigil import Vigil

_SETTLE = 0.005  # seconds, for the rest of a burst of writes
_REST = 0.02  # seconds for which it does not listen after other news, or a growing log would keep it busy


class Listener:
    def __init__(self, vigil: "Vigil", on_change: Callable[[], None]) -> None:
        self._vigil, self._on_change = vigil, on_change
        self._folders: tuple[str, ...] | None = None  # None while it is stopped
        self._era = vigil.era
        self._next: asyncio.TimerHandle | None = None
        vigil.on_news = self._heard

    def listen(self, folders: list[str]) -> None:
        """For changes in these folders, and for processes that end. After one, it waits to be told again."""
        if self._folders is None:
            self._era = self._vigil.era
        self._folders = tuple(folders)
        self._resume()

    def stop(self) -> None:
        if self._folders is not None:
            self._pause()
            self._folders = None

    def _resume(self) -> None:
        self._cancel_the_rest()
        asyncio.get_running_loop().add_reader(self._vigil.fileno(), self._vigil.catch_up)

    def _pause(self) -> None:
        asyncio.get_running_loop().remove_reader(self._vigil.fileno())
        self._cancel_the_rest()

    def _cancel_the_rest(self) -> None:
        if self._next:
            self._next.cancel()
            self._next = None

    def _heard(self) -> None:
        if self._folders is None:
            return
        keys, self._era = self._vigil.dropped_since(self._era), self._vigil.era
        loop, folders = asyncio.get_running_loop(), self._folders
        if keys is None or any(key.startswith(folders) or not key.startswith("/") for key in keys):
            self._pause()
            loop.call_later(_SETTLE, self._on_change)
        elif self._next is None:
            self._pause()
            self._next = loop.call_later(_REST, self._resume)
