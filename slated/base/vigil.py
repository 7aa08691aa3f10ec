"""What is known to be as it was, with no look: the kernel has said nothing of it since.

Linux queues an event before the write that causes it returns. So once `catch_up` has emptied the queue, whatever is
still `known` is as a `stat` would find it. A write through a mapping, or through a hard link that was made later,
causes no event here, which is why each path is looked at again after `_TRUST` seconds.
"""

import os
import select
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from slated.base.inotify import Inotify
from slated.base.libc import pidfd_open
from slated.base.watches import MOUNTS, Unwatchable, Watches

T = TypeVar("T")

_TRUST = 30.0
_MOST_RENEWED = 2500  # looks, which hold up the event loop; past that, all is dropped
_MOST_PROCESSES = 200


class Vigil:
    """`catch_up` and `close` are for the event loop's thread, and the rest for any."""

    def __init__(self) -> None:
        assert sys.platform == "linux"
        with ExitStack() as opened:
            self._poll = opened.enter_context(select.epoll())
            self._inotify = Inotify()
            opened.callback(self._inotify.close)
            self._poll.register(self._inotify.descriptor, select.EPOLLIN)
            self._poll.register(opened.enter_context(open(MOUNTS, "rb", buffering=0)), select.EPOLLPRI)
            self._watches = Watches(self._inotify)
            self._opened = opened.pop_all()
        self._lock = threading.Lock()
        self._processes: dict[int, str] = {}  # the key of each pidfd
        self._looking: dict[str, object] = {}
        self._looks: dict[str, Callable[[str], object]] = {}  # how each path became known
        self._dropped: list[str] = []  # in order, since all was last dropped
        self._trusted_until = time.monotonic() + _TRUST
        self._is_closed = False
        self.on_news: Callable[[], None] = lambda: None  # called once `catch_up` has heard of anything
        self.known: dict[str, Any] = {}
        self.era = 0  # grows whenever something is no longer known

    def fileno(self) -> int:
        """It is readable when `catch_up` has news."""
        return self._poll.fileno()

    def look(self, key: str, look: Callable[[str], T], path: str, *, content: bool) -> T:
        """`look(key)`, which is then known until `path` changes, if it can be watched."""
        self._looking[key] = turn = object()
        watches, is_guarded = self._watches, False
        with suppress(Unwatchable, OSError, ValueError, RecursionError):
            if not self._is_closed:
                watches.guard(key, path, content=content)
                is_guarded = True
        seen = look(key)
        with self._lock:
            if self._looking.get(key) is turn:
                del self._looking[key]
                if is_guarded and watches is self._watches:
                    self.known[key], self._looks[key] = seen, look
        return seen

    def await_exit(self, key: str, pid: int, seen: object) -> None:
        """Have `key` known as `seen` for as long as that process runs, or for good if it does not."""
        assert sys.platform == "linux"
        with self._lock, suppress(OSError):
            if key not in self._processes.values():
                if self._is_closed or len(self._processes) >= _MOST_PROCESSES:
                    return
                with suppress(ProcessLookupError):
                    self._follow(key, pidfd_open(pid))
            self.known[key] = seen

    def _follow(self, key: str, descriptor: int) -> None:
        (probe := select.poll()).register(descriptor)
        if probe.poll(0):  # a zombie
            os.close(descriptor)
        else:
            self._processes[descriptor] = key
            self._poll.register(descriptor, select.EPOLLIN)

    def catch_up(self) -> None:
        """From here on, `known` has nothing that changed before this call."""
        ready = self._poll.poll(0, _MOST_PROCESSES + 2)
        is_due = time.monotonic() > self._trusted_until
        if not ready and not is_due:
            return
        with self._lock:
            has_moved = is_due and self._watches.is_full
            for descriptor, _ in ready:
                if descriptor in self._processes:
                    self._drop([self._let_go(descriptor)])
                elif descriptor != self._inotify.descriptor:
                    has_moved = True  # something was mounted
                elif (keys := self._watches.touched_by(self._inotify.events())) is None:
                    has_moved = True
                else:
                    self._drop(keys)
            if has_moved:
                self._watches.remove()
                self._watches = Watches(self._inotify)
            if has_moved or (is_due and len(self._looks) > _MOST_RENEWED):
                self._drop_all()
            elif is_due:
                self._renew()
        self.on_news()

    def dropped_since(self, era: int) -> list[str] | None:
        """The keys that have stopped being known. None for all."""
        with self._lock:
            start = len(self._dropped) - (self.era - era)
            return self._dropped[start:] if start >= 0 else None

    def _drop(self, keys: Collection[str]) -> None:
        for key in keys:
            self._looking.pop(key, None)
            self.known.pop(key, None)
        self._dropped += keys
        self.era += len(keys)

    def _renew(self) -> None:
        """A look at each path costs far less than having every memo that rests on it vouched for again."""
        self._dropped, self._trusted_until = [], time.monotonic() + _TRUST
        self._drop([key for key, look in self._looks.items() if key in self.known and look(key) != self.known[key]])

    def _drop_all(self) -> None:
        self.known, self._looks, self._looking, self._dropped = {}, {}, {}, []
        self.era += 1
        self._trusted_until = time.monotonic() + _TRUST

    def _let_go(self, descriptor: int) -> str:
        self._poll.unregister(descriptor)
        os.close(descriptor)
        return self._processes.pop(descriptor)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._drop_all()
            for descriptor in list(self._processes):
                self._let_go(descriptor)
            self._opened.close()


def keep_vigil() -> Vigil | None:
    """None where the system cannot. Every request then looks for itself."""
    try:
        return Vigil() if sys.platform == "linux" else None
    except OSError:
        return None
