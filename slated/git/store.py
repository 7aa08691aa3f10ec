"""All that is kept of each repository between jobs. None of it changes an answer."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from slated.base.worker import stop_if_abandoned
from slated.facts import CommitInfo, Tip
from slated.git.cache import Cache
from slated.git.history import History
from slated.git.layout import Layout
from slated.git.objects import Objects
from slated.git.program import GitProgram
from slated.git.repository import CannotTell, Repository

T = TypeVar("T")

_LOOK_UP_EVERY = 0.05  # seconds, to see whether a job that waits its turn is abandoned


class Store:
    """One repository's. One job at a time uses it."""

    def __init__(self, common: str) -> None:
        self.common, self.lock = common, threading.Lock()
        self.users, self.was_used = 0, True
        self._layout: Layout | None = None
        self._open: Repository | None = None
        self._start(b"")

    def _start(self, grafts: bytes) -> None:
        self.objects = Objects(self.repository, grafts)
        self.found = Cache[CommitInfo | None](2000)
        self.compared = Cache[bool | None](1000)  # by a blob, a file and its stamp
        self.merge_bases = Cache[list[CommitInfo]](2000)
        self._histories: dict[str, History] = {}  # by ref
        self._latest: dict[Hashable, tuple[object, Any]] = {}

    def follow(self, layout: Layout) -> None:
        if layout is not self._layout:
            self.close()
            self._layout, self._open = layout, None
            if layout.grafts != self.objects.grafts:  # commits have other parents now
                self._start(layout.grafts)

    def repository(self) -> Repository:
        """It is opened only for what is not kept."""
        if self._open is None:
            assert self._layout
            if not self._layout.could_block:
                from slated.git.libgit import LibGit  # slow to import, and many sessions never need it

                with contextlib.suppress(CannotTell):
                    self._open = LibGit(self.common)
            self._open = self._open or GitProgram(self.common)
        return self._open

    def history(self, tip: Tip) -> History:
        history = self._histories.get(tip.ref)
        if history and history.tip.id != tip.commit.id:
            try:
                history.move_to(tip.commit)
            except CannotTell:  # a new one may never need what is missing
                history = None
        if history is None:
            history = self._histories[tip.ref] = History(self.objects, tip.commit)
        return history

    def latest(self, name: Hashable, version: object, make: Callable[[], T]) -> T:
        """What `make` gives, kept here until its `version` changes. In a memo, each session would keep an old one."""
        if name not in self._latest or self._latest[name][0] != version:
            self._latest[name] = (version, make())
        value: T = self._latest[name][1]
        return value

    def forget(self) -> None:
        """Or it would grow with each commit, and keep what it has of a branch or a worktree that is gone."""
        self._start(self.objects.grafts)

    def end_job(self) -> None:
        if self._open:
            self._open.forget_ignore_rules()

    def close(self) -> None:
        """Hold no file or process, and little memory."""
        if self._open:
            self._open.close()
            self._open = self._open if self._open.reopens else None
        self.objects.shrink()
        for history in self._histories.values():
            history.shrink()


class Stores:
    def __init__(self, has_more_work: Callable[[str], bool]) -> None:
        """A repository stays open while it `has_more_work`."""
        self._has_more_work = has_more_work
        self._stores: dict[str, Store] = {}
        self._lock = threading.Lock()

    def __getitem__(self, common: str) -> Store:
        """One that the job has borrowed."""
        return self._stores[common]

    @contextlib.contextmanager
    def borrowed(self, common: str) -> Iterator[None]:
        """Mostly by the repository's own lane. Only a session that lost its folder may have to wait."""
        with self._lock:
            store = self._stores[common] = self._stores.get(common) or Store(common)
            store.users, store.was_used = store.users + 1, True
        try:
            while not store.lock.acquire(timeout=_LOOK_UP_EVERY):
                stop_if_abandoned()
            stays_open = False
            try:
                yield
                stays_open = self._has_more_work(common)
            finally:
                with contextlib.ExitStack() as ending:
                    ending.callback(store.lock.release)
                    ending.callback(store.end_job if stays_open else store.close)
        finally:
            with self._lock:
                store.users -= 1

    def was_used(self, common: str) -> bool:
        return bool((store := self._stores.get(common)) and store.was_used)

    def forget_unused(self) -> None:
        """Let go of those that no job has borrowed since the last call, and have the rest start anew."""
        with self._lock:
            for common, store in list(self._stores.items()):
                if not (store.users or store.was_used):
                    self._stores.pop(common).close()
                elif not store.users:
                    store.forget()
                store.was_used = False
