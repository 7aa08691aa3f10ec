"""`<id>.json`, where Cline says how a session stands."""

from msgspec import Struct

from slated.agents.document import Rewritten
from slated.agents.folders import last_written
from slated.agents.jsonl import LineDecoder, seconds

WORKING = ("running", "pending")  # the second while it asks for permission
CLOSED = ("completed", "cancelled")
STATUSES = (*WORKING, *CLOSED, "idle", "failed")


class _Git(Struct, gc=False):
    branch: str | None = None


class _Origin(Struct, gc=False):
    version: str | None = None


class _Metadata(Struct, rename="camel", gc=False):
    title: str | None = None
    git: _Git | None = None
    session_history_origin: _Origin | None = None
    restored_from_session_id: str | None = None


class Manifest(Struct, gc=False):
    cwd: str = ""
    pid: int = 0  # of the process that first hosted it; a resume does not change it
    source: str = ""
    status: str = ""
    interactive: bool = True
    started_at: str | None = None
    prompt: str | None = None  # the first
    metadata: _Metadata | None = None

    @property
    def began(self) -> float:
        return seconds(self.started_at, 0)

    @property
    def title(self) -> str:
        return (self.metadata and self.metadata.title) or ""

    @property
    def branch(self) -> str | None:
        return self.metadata.git.branch if self.metadata and self.metadata.git else None

    @property
    def undoes(self) -> str | None:
        """The session whose earlier state `/undo` copied into this one."""
        return self.metadata.restored_from_session_id if self.metadata else None

    @property
    def version(self) -> str:
        origin = self.metadata and self.metadata.session_history_origin
        return (origin and origin.version) or ""


_decode: LineDecoder[Manifest] = LineDecoder(Manifest)


class ManifestFile(Rewritten[Manifest]):
    def __init__(self) -> None:
        super().__init__(_decode)
        self.content, self.written = Manifest(), 0.0

    async def _take(self, path: str, content: Manifest | None) -> None:
        self.content, self.written = content or Manifest(), last_written(path)
