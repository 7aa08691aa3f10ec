"""Which sessions there are, and each one's transcripts read to their end."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterable

from slated.agents.source import Source
from slated.engine.pipeline import Draft, Pipeline
from slated.engine.sources import Sources
from slated.log import Conversation
from slated.rules.status import LISTED_FOR

SWEEP_EVERY = 30.0  # seconds: the longest that a dormant transcript can wake unseen
_SLICE = 0.001  # seconds of work between turns of the event loop
_DEEPEST_SUBAGENT = 32

Key = tuple[Source, str]  # a session's source and id


class Reader:
    def __init__(self, sources: Sources, clock: Callable[[], float]) -> None:
        self._sources, self._clock = sources, clock
        self._pipelines: dict[Key, Pipeline] = {}
        self._children: dict[Key, tuple[str, ...]] = {}  # of every session that has been read
        self._unasked: set[Key] = set()
        self._swept: dict[Source, float] = {}
        self._pause_at = 0.0

    def sweep_soon(self) -> None:
        self._swept = {}

    async def refresh(self, *, sweep: bool, only: str | None) -> None:
        self._pause_at = (now := time.monotonic()) + _SLICE
        sources, swept = self._sources.all, self._swept
        sweep = sweep or any(source not in swept or now > swept[source] + SWEEP_EVERY for source in sources)
        # Another agent cannot have the same id, but another root of the same agent can.
        agents = {source.agent for source, _ in self._named(only)} if only and not sweep else set()
        for source in sources:
            if source.agent in agents or not agents:
                has_failed = self._sources.faults.pop(source, None) is not None
                with self._sources.spoiling_only(source):
                    await source.refresh(sweep=sweep or has_failed)
        if sweep:
            self._swept = dict.fromkeys(sources, now)
            present = set(self._sources.gather(_keys))
            self._pipelines = {key: one for key, one in self._pipelines.items() if key in present}

    def written_since(self, since: float) -> list[Key]:
        """With those that are live. A subagent stands for its parent."""
        return self._sources.gather(lambda source: tops(_keys(source, since)))

    def _named(self, session_id: str) -> list[Key]:
        return self._sources.gather(lambda source: [(source, session_id)] if source.knows(session_id) else [])

    def matching(self, prefix: str) -> list[Key]:
        if exact := self._named(prefix):
            return exact
        found = [key for key in self._sources.gather(_keys) if key[1].startswith(prefix)]
        return [match for match in found if match[1] == prefix] or found

    async def read(self, key: Key) -> Conversation | None:
        """The adapter's own, which the next read may change."""
        self._unasked.discard(key)
        conversation = await key[0].read(key[1])
        self._children[key] = tuple([child.id for child in conversation.children]) if conversation else ()
        return conversation

    def draft(self, key: Key, conversation: Conversation) -> Draft:
        """A conversation that was read, made immutable."""
        pipeline = self._pipelines.get(key) or self._pipelines.setdefault(key, Pipeline(key[0]))
        return pipeline.draft(conversation, self._clock())

    async def breathe(self) -> None:
        """Let other requests in during a long load."""
        if time.monotonic() > self._pause_at:
            await asyncio.sleep(0)
            self._pause_at = time.monotonic() + _SLICE

    def forget_unasked(self) -> None:
        """Let go of the old sessions that nothing has asked for since the last call, or memory would only grow."""
        for source, session_id in self._unasked.difference(self.written_since(self._clock() - LISTED_FOR)):
            self._pipelines.pop((source, session_id), None)
            for key in (session_id, *self._children.pop((source, session_id))):
                source.forget(key)
        self._unasked = set(self._children)
        gc.collect()  # the daemon makes full collections rare, and closed connections wait for one


def _keys(source: Source, since: float = 0) -> list[Key]:
    return [(source, session_id) for session_id in source.ids(since)]


def tops(keys: Iterable[Key]) -> list[Key]:
    """The sessions whose rows hold these."""
    return list(dict.fromkeys(map(_top, keys)))


def _top(key: Key) -> Key:
    source, session_id = key
    for _ in range(_DEEPEST_SUBAGENT):
        if (parent := source.parent_of(session_id)) is None:
            break
        session_id = parent
    return source, session_id
