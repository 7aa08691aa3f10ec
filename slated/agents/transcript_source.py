"""A source for an agent that appends each session to one JSON Lines file."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from slated.agents.folders import FolderIndex
from slated.agents.indexed_source import IndexedSource
from slated.agents.lines import Decoder
from slated.agents.tail import Tail, follow_newest
from slated.base.memo import Files
from slated.log import Conversation


class TranscriptSource(IndexedSource):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self.indexed = self.folders()
        self.index = FolderIndex(self.indexed, self.session_of)
        self._tails: dict[str, dict[str, Tail]] = {}  # by session, and by path

    @abstractmethod
    def folders(self) -> dict[str, int]:
        """Those that hold transcripts, each with how many levels of folders lie below it."""

    @abstractmethod
    def session_of(self, path: str, is_folder: bool) -> str | None:
        """The id of the session whose transcript this is."""

    @abstractmethod
    def new_decoder(self, session_id: str) -> Decoder: ...

    @abstractmethod
    async def conversation(self, session_id: str, path: str, tail: Tail) -> Conversation | None:
        """A transcript that has been read to its end, with its liveness and its subagents."""

    async def refresh(self, *, sweep: bool) -> None:
        if (folders := self.folders()) != self.indexed:  # the agent's settings may move them
            self.indexed, self.index = folders, FolderIndex(folders, self.session_of)
        self.index.refresh(sweep=sweep)
        for gone in self._tails.keys() - self.index.paths.keys() if sweep else ():
            self.forget(gone)

    async def read(self, session_id: str) -> Conversation | None:
        self.index.revisit(session_id)
        if not (paths := list(self.index.paths.get(session_id, ()))):
            return None
        tails = self._tails.setdefault(session_id, {})
        path, tail = await follow_newest(tails, paths, partial(self.new_decoder, session_id))
        return await self.conversation(session_id, path, tail)

    def forget(self, session_id: str) -> None:
        self._tails.pop(session_id, None)

    def watched(self) -> list[str]:
        return list(self.folders())
