"""A source whose sessions are the files that a `FolderIndex` finds."""

from collections.abc import Iterable

from slated.agents.folders import FolderIndex, last_written
from slated.agents.source import CataloguedSource


class IndexedSource(CataloguedSource):
    index: FolderIndex

    def ids(self, active_since: float = 0) -> Iterable[str]:
        return self.index.ids(active_since)

    def knows(self, session_id: str) -> bool:
        return session_id in self.index.paths

    def notice(self, path: str) -> None:
        self.index.notice(path)

    def warnings(self) -> list[str]:
        return list(self.index.problems.values())

    def last_written(self, session_id: str) -> float:
        """As the disk has it now. The index knows it only as of the last sweep or event."""
        return max(map(last_written, self.index.paths.get(session_id, ())), default=0)
