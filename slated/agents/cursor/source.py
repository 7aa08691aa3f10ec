"""Where Cursor keeps its transcripts: `projects/<name>/agent-transcripts/<id>/<id>.jsonl`, formerly one level up."""

from collections.abc import Callable
from functools import partial

from slated.agents.blocking import look_at
from slated.agents.cursor import projects, texts
from slated.agents.cursor.decoder import CursorDecoder
from slated.agents.cursor.records import decode_record
from slated.agents.folders import FolderIndex, last_written, newest_first
from slated.agents.indexed_source import IndexedSource
from slated.agents.jsonl import BadLine
from slated.agents.lines import first_line
from slated.agents.tail import Tail
from slated.base.memo import Files
from slated.base.paths import basename, folder_of, relative
from slated.events import Event
from slated.log import Child, Conversation, Liveness

_Tails = dict[str, Tail]  # by path


class CursorSource(IndexedSource, name="cursor"):
    def __init__(self, root: str, files: Files, on_change: Callable[[], None], clock: Callable[[], float]) -> None:
        super().__init__(root, files, on_change, clock)
        self._projects = f"{root}/projects"
        self.index = FolderIndex({self._projects: 3}, self._session_of, by_date=True)
        self._tails: dict[str, _Tails] = {}  # by session

    def _session_of(self, path: str, is_folder: bool) -> str | None:
        session_id = basename(path).removesuffix(".jsonl")
        places = (f"agent-transcripts/{session_id}/{session_id}.jsonl", f"agent-transcripts/{session_id}.jsonl")
        return session_id if not is_folder and relative(path, self._projects).partition("/")[2] in places else None

    async def refresh(self, *, sweep: bool) -> None:
        self.index.refresh(sweep=sweep)
        for gone in self._tails.keys() - self.index.paths.keys() if sweep else ():
            self.forget(gone)

    async def read(self, session_id: str) -> Conversation | None:
        self.index.revisit(session_id)
        tails, stub = self._tails.setdefault(session_id, {}), None
        for path in newest_first(list(self.index.paths.get(session_id, ()))):
            began = min(last_written(folder_of(path)), last_written(path))  # the folder's time is the file's making
            decoder = await _follow(tails, path, await self._folder(path), began)
            warnings, log = tails[path].warnings(), decoder.log
            if log.started:
                children = await self._children(tails, f"{folder_of(path)}/subagents", decoder)
                warnings += [one for child in children for one in tails[child.log.file].warnings()]
                return Conversation(session_id, self.agent, log, Liveness(), children, warnings=tuple(warnings))
            if warnings or log.unknown_kinds:  # a file with only the ends of turns is a chat that is kept elsewhere
                stub = stub or Conversation(session_id, self.agent, log, Liveness(), warnings=tuple(warnings))
        return stub

    async def _folder(self, transcript: str) -> str:
        name, cached = relative(transcript, self._projects).partition("/")[0], self.files.cached
        known = cached(projects.trusted_folder, f"{self._projects}/{name}")
        try:
            known = known or cached(projects.folder_named_in, transcript, name)
            return known or await look_at(name, projects.folder_on_disk)
        except TimeoutError:
            return ""

    async def _children(self, tails: _Tails, folder: str, parent: CursorDecoder) -> tuple[Child, ...]:
        """A subagent's file does not name its call, but opens with the call's prompt."""
        children, tasks = [], dict[str, int]()
        for name in self.files.cached(Files.names, folder):
            if name.endswith(".jsonl"):
                task = self.files.cached(_task_in, path := f"{folder}/{name}")
                earlier = tasks[task] = tasks.get(task, -1) + 1
                launch = next(iter(parent.launches_of(task)[earlier:]), None)
                began = launch.at if launch else parent.log.at
                log = (await _follow(tails, path, parent.folder, began, is_subagent=True)).log
                if log.started:
                    children.append(Child(name.removesuffix(".jsonl"), launch.label if launch else task[:200], log))
        return tuple(children)

    def forget(self, session_id: str) -> None:
        self._tails.pop(session_id, None)

    def watched(self) -> list[str]:
        return [self._projects]

    def liveness_note(self) -> str:
        return "unknown, as it records no process"

    def text_of(self, event: Event) -> str | None:
        return texts.text_of(event)


async def _follow(tails: _Tails, path: str, folder: str, began: float, *, is_subagent: bool = False) -> CursorDecoder:
    """Begins anew where the folder or the time that the file was decoded with has changed."""
    tail = tails.get(path)
    if tail is None or (old := _decoder(tail)).folder != folder or (old.began != began and not old.is_dated):
        tail = tails[path] = Tail(partial(CursorDecoder, folder, began, is_subagent=is_subagent))
    await tail.catch_up(path)
    _decoder(tail).written_at(last_written(path))
    return _decoder(tail)


def _decoder(tail: Tail) -> CursorDecoder:
    assert isinstance(tail.decoder, CursorDecoder)
    return tail.decoder


def _task_in(files: Files, transcript: str) -> str:
    files.stamp(transcript)
    try:
        return decode_record(first_line(transcript) or b"").typed or ""
    except BadLine:
        return ""
