"""pi's entries to logs."""

from collections.abc import Iterator

from slated.agents.jsonl import Json, seconds, tag, text_at
from slated.agents.pi.records import Block, Entry, Errand, Message, decode_entry, parts_of
from slated.agents.pi.tools import tasks_in
from slated.agents.pi.tree import Tree
from slated.agents.pi.worker import Worker
from slated.base.paths import absolute
from slated.events import Call, Delegation
from slated.log import Child

_UNUSED = {"branch_summary", "custom", "custom_message", "label", "model_change", "thinking_level_change", "usage"}
# `bashExecution` is the person's own `!` command.
_UNUSED_ROLES = {"bashExecution", "branchSummary", "compactionSummary", "custom", "hookMessage"}


class PiDecoder:
    def __init__(self) -> None:
        self._main = Worker()
        self.log = self._main.log
        self._tree = Tree(self.log)
        self._children: list[Child] = []
        self._cut_reply: str | None = None  # the id of the last message, if it is a reply that broke off
        self.created = 0.0  # a fork's entries are older than this
        self.is_retrying = False

    def children(self) -> tuple[Child, ...]:
        return tuple(child for child in self._children if self._tree.holds(child.log.line))

    def feed(self, line: bytes) -> None:
        entry, log = decode_entry.alone(line), self.log
        log.at = seconds(entry.timestamp, log.at)
        if entry.type == "session":
            self.created = log.at
            if entry.cwd:
                log.move(entry.cwd)
            return
        if entry.id:
            self._tree.go_to(entry.parent_id)
        try:
            self._read(entry)
        finally:
            self._tree.grow(entry.id)

    def _read(self, entry: Entry) -> None:
        log = self.log
        match entry.type:
            case "message" if entry.message:
                self._message(entry, entry.message)
            case "context_edit":
                if entry.target_id and entry.target_id == self._cut_reply:  # it drops the reply to ask again
                    self.is_retrying = True
                    log.open_turn()
            case "compaction":
                log.context_tokens = None
            case "session_info":
                log.title = (entry.name or "").strip()[:300] or None
            case kind if kind not in _UNUSED:
                log.not_understood(kind)

    def _message(self, entry: Entry, message: Message) -> None:
        if message.role in ("user", "assistant", "toolResult"):
            self.is_retrying = False
            if message.role != "toolResult":
                self._cut_reply = entry.id if message.stop_reason in ("error", "length") else None
            self._work(message)
        elif message.role == "system":
            # A fork has the entries of its original, whose paths count from where that one ran.
            if (folder := tag((message.sections or {}).get("cwd") or "", "cwd").strip()).startswith("/"):
                self.log.move(folder)
        elif message.role not in _UNUSED_ROLES:
            self.log.not_understood(f"message/{message.role}")

    def _work(self, message: Message) -> None:
        worker = self._main
        launch, block = worker.open.get(message.tool_call_id) or (None, Block())
        tasks = iter(tasks_in(block.named_arguments) if isinstance(launch, Delegation) else ())
        subagents = []
        for number, part in enumerate(parts_of(message)):
            if isinstance(part, Errand):
                subagents.append((worker := self._subagent(part, launch, tasks), part))
            elif isinstance(part, Block):
                worker.begin(part, number)
            else:
                self._tell(worker, part, number)
        for worker, errand in subagents:
            worker.drop_calls()
            if errand.exit_code != 0 or worker.log.turn.state == "open":
                worker.log.end_turn("interrupted")
            elif not errand.messages:  # some extensions keep only how it ended
                worker.log.end_turn("completed")

    def _tell(self, worker: Worker, message: Message, number: int) -> None:
        log = worker.log
        if worker is not self._main and isinstance(message.timestamp, float):
            log.at = max(log.at, min(message.timestamp / 1000, self.log.at))
        log.active()
        match message.role:
            case "user":
                worker.hear(message, number)
            case "assistant":
                worker.speak(message, number)
            case "toolResult":
                worker.complete(message, number)

    def _subagent(self, errand: Errand, launch: Call | None, tasks: Iterator[Json]) -> Worker:
        """Results come in the order of their tasks, which alone name their folders."""
        worker, child_id = Worker(), f"subagent-{len(self._children) + 1}"
        worker.log.read_along(self.log)
        if isinstance(launch, Delegation):
            worker.log.at, launch.agent_id = launch.at, launch.agent_id or child_id
        worker.log.move(absolute(text_at(next(tasks, {}), "cwd") or ".", self.log.folder))
        self._children.append(Child(child_id, errand.task[:200], worker.log))
        return worker
