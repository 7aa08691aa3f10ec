"""One session's folder: its manifest, its messages, and a document for each run of a subagent or teammate."""

from msgspec import Raw

from slated.agents.branches import branch_named
from slated.agents.cline.decoder import ClineDecoder
from slated.agents.cline.manifest import STATUSES, ManifestFile
from slated.agents.cline.records import Message, messages_in
from slated.agents.document import Document
from slated.agents.folders import last_written
from slated.base.paths import basename
from slated.log import Child, Log

MESSAGES = ".messages.json"


def _parse(data: bytes) -> tuple[None, list[Raw]]:
    return None, messages_in(data)


class SessionFolder:
    def __init__(self, path: str) -> None:
        stem = f"{path}/{basename(path)}"
        self.manifest_path, self._own = f"{stem}.json", stem + MESSAGES
        self.manifest = ManifestFile()
        self._start = ("", 0.0)  # the folder and the time that the documents' decoders began with
        self._documents: dict[str, Document[None, ClineDecoder]] = {}
        self._opening: tuple[tuple[object, ...], Log] | None = None

    async def read(self, paths: list[str]) -> tuple[Log, tuple[Child, ...]] | None:
        """None until both its own files have been seen whole."""
        await self.manifest.catch_up(self.manifest_path)
        manifest = self.manifest.content
        if not self.manifest.is_read:
            return None
        start = manifest.cwd, manifest.began
        known, self._start = self._documents if start == self._start else {}, start
        documents = self._documents = {
            path: known.get(path) or Document(_parse, lambda _: ClineDecoder(*start), None)
            for path in paths
            if path.endswith(MESSAGES)
        }
        for path, document in documents.items():
            await document.catch_up(path)
        if (own := documents.get(self._own)) is None or not own.is_read:
            return None
        log = own.log if own.log.line or own.problem else self._only_prompt()
        log.version = manifest.version
        log.branch = branch_named(manifest.branch or log.branch)
        if manifest.status and manifest.status not in STATUSES:
            log.not_understood(f"status/{manifest.status}")
        return log, _children({path: one.decoder for path, one in documents.items() if one is not own})

    def _only_prompt(self) -> Log:
        """A prompt joins the messages only with the model's answer. The first is in the manifest too."""
        prompt, at = self.manifest.content.prompt or "", last_written(self._own)
        if not self._opening or self._opening[0] != (prompt, at, self._start):
            decoder = ClineDecoder(*self._start)
            decoder.log.file, decoder.log.line = self.manifest_path, 1
            decoder.read(Message("user", content=prompt, ts=at * 1000))
            self._opening = (prompt, at, self._start), decoder.log
        return self._opening[1]

    def warnings(self) -> tuple[str, ...]:
        theirs = (warning for document in self._documents.values() for warning in document.warnings())
        return (*filter(None, [self.manifest.problem]), *theirs)


def _children(decoders: dict[str, ClineDecoder]) -> tuple[Child, ...]:
    """A run is written once it is over. One that continues a conversation repeats it, and so stands for it."""
    latest = {}
    for path, decoder in sorted(decoders.items(), key=lambda item: item[1].log.last_active):
        if prompt := decoder.log.last_prompt:
            child_id = basename(path).removesuffix(MESSAGES)
            latest[decoder.opening or path] = Child(child_id, prompt.text[:200], decoder.log)
    return tuple(latest.values())
