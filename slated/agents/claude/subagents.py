"""Find the transcripts of a session's subagents, and follow them."""

from functools import partial

from msgspec import Struct

from slated.agents.claude.decoder import ClaudeDecoder
from slated.agents.jsonl import loose, text_at
from slated.agents.tail import Tail, first_line
from slated.base.files import Stamp, read_bytes
from slated.base.memo import Files, Memos
from slated.base.paths import basename
from slated.log import Child, Log

Found = tuple[tuple[Child, ...], list[str]]  # the subagents, and their warnings


class ChildFile(Struct, frozen=True):
    path: str
    id: str
    label: str = ""
    workflow: str = ""


class Subagents:
    """One session's. Most have long finished, so nothing is done for each until one of their files changes."""

    def __init__(self) -> None:
        self._tails: dict[str, Tail] = {}  # by path
        self._read_at: dict[str, Stamp] = {}  # each one's stamp before it was last read in full
        self._memos = Memos()
        self._last: tuple[object, Found] | None = None  # with all that it rests on

    async def follow(self, path: str) -> Tail:
        if path not in self._tails:
            self._tails[path] = Tail(partial(ClaudeDecoder, subagent=True))
        await self._tails[path].catch_up(path)
        return self._tails[path]

    async def read(self, files: Files, found: list[ChildFile], parent: Log) -> Found:
        stamps = self._memos.reading(files, _stamps_of, found)
        launched = {call.agent_id for call in parent.delegations}
        if self._last and self._last[0] == (found, stamps, launched):
            return self._last[1]
        self._last = None
        for path, stamp in stamps.items():
            if path not in self._read_at or self._tails[path].problem or stamp != self._read_at[path]:
                await self.follow(path)
                self._read_at[path] = stamp
        tails = [self._tails[file.path] for file in found]
        answer = _children(found, tails, launched), [warning for tail in tails for warning in tail.warnings()]
        if not any(tail.problem for tail in tails):
            self._last = (found, stamps, launched), answer
        return answer


def _children(found: list[ChildFile], tails: list[Tail], launched: set[str]) -> tuple[Child, ...]:
    children: dict[str, Child] = {}
    for file, tail in zip(found, tails, strict=True):
        log = tail.log
        if log.last_call or file.label or file.id in launched:
            label = file.label or (log.first_prompt.text if log.first_prompt else "")
            if file.id not in children or log.last_active > children[file.id].log.last_active:
                children[file.id] = Child(file.id, label, log, launched_by=file.workflow)
    return tuple(children.values())


def _stamps_of(files: Files, found: list[ChildFile]) -> dict[str, Stamp]:
    return {file.path: files.stamp(file.path) for file in found}


def _agent_files(files: Files, folder: str) -> list[str]:
    names = [name for name in files.names(folder) if name.startswith("agent-") and name.endswith(".jsonl")]
    return [f"{folder}/{name}" for name in names if not name.startswith(("agent-acompact", "agent-aprompt_sugg"))]


def _agent_id(path: str) -> str:
    return basename(path).removeprefix("agent-").removesuffix(".jsonl")


def subagents_in(files: Files, session_folder: str) -> list[ChildFile]:
    top = f"{session_folder}/subagents"
    folders = {top: ""} | {f"{top}/workflows/{run}": run for run in files.names(f"{top}/workflows")}
    return [
        ChildFile(path, _agent_id(path), _label(files, path), run)
        for folder, run in folders.items()
        for path in _agent_files(files, folder)
    ]


def _label(files: Files, path: str) -> str:
    """It is written once. Its coming changes the folder, so only a half-written file needs another look."""
    meta = path.removesuffix(".jsonl") + ".meta.json"
    if (data := read_bytes(meta, 1 << 20)) is not None and not loose(data):
        data = files.data(meta)
    return text_at(loose(data or b""), "description")[:200]


def subagents_beside(files: Files, project_folder: str) -> dict[str, list[ChildFile]]:
    found: dict[str, list[ChildFile]] = {}
    for path in _agent_files(files, project_folder):
        if (line := first_line(path)) is None:
            files.stamp(path)  # look again once it has one
        found.setdefault(text_at(loose(line or b""), "sessionId"), []).append(ChildFile(path, _agent_id(path)))
    return found
