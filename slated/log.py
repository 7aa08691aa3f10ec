"""What one transcript has said so far, and a conversation: a log with those of its subagents."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Any, Literal, TypeVar

from msgspec import Struct

from slated.base.markdown import numbered_items
from slated.base.paths import absolute
from slated.base.references import Reference, reference_to, with_part
from slated.base.sittings import Span, add_activity, add_run
from slated.events import (
    Call,
    CallState,
    Command,
    Delegation,
    Edit,
    Event,
    Moved,
    PlanMode,
    Poll,
    Prompt,
    Question,
    Read,
    Search,
    SkillUse,
    Turn,
    TurnState,
)
from slated.prose import outcome_of
from slated.prose.left_over import gist
from slated.prose.verdicts import may_give_verdicts
from slated.shell.outcome import judge
from slated.shell.script import parse

SKILL_WINDOW = 5  # a skill counts only within this many calls of a prompt
_FIRST_PROMPT, LATER_PROMPT, _COMMAND, _REPLY = 32_000, 400, 400, 8000  # characters kept
_UNKNOWN_KINDS = 20
_LOOKS, _RUNS, _UNLIT = (Read, Search), (Command, Poll), (Read, Search, Poll)  # a union is made anew at each use

_revisions = count(1)  # shared, so that a log that is read anew never repeats an old revision
_shared: Callable[[str], str] = lru_cache(maxsize=1024)(str)  # agents repeat their commands
E = TypeVar("E", bound=Event)


@dataclass(frozen=True, slots=True)
class Mark:
    """A point that a rewind can go back to."""

    events: int
    looks: int
    turn: Turn


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A log as it was, for an agent whose latest records still change."""

    lengths: tuple[int, int, int]  # of its events, looks and delegations
    running: tuple[Call, ...]
    sittings: tuple[Span, ...]
    fields: dict[str, Any]


@dataclass(eq=False)
class Log:
    events: list[Event] = field(default_factory=list)  # what can light a step
    looks: list[Read | Search | Command] = field(default_factory=list)  # what only reads, while Overview counts it
    running: list[Call] = field(default_factory=list)  # open or in the background
    turn: Turn = field(default_factory=Turn)
    question: Question | None = None  # asked without waiting for the answer
    first_prompt: Prompt | None = None
    last_prompt: Prompt | None = None
    last_call: Call | None = None
    delegations: list[Delegation] = field(default_factory=list)

    start_folder: str = ""
    folder: str = ""
    original_folder: str | None = None  # the checkout that a worktree was made from
    branch: str | None = None
    title: str | None = None
    is_named: bool = False  # the title is the person's own
    version: str = ""
    host: str = ""  # the program around the agent: its own terminal, an editor, an SDK
    continued_in: str = ""  # the session that it was last copied to, in the background
    has_results: bool = True  # False where the agent records its calls, but never how they went
    context_tokens: int | None = None
    context_window: int | None = None
    started: float = 0
    last_active: float = 0
    sittings: list[Span] = field(default_factory=list)  # by prompts, calls and replies: leaving is no evidence
    skipped: int = 0
    first_skipped: str = ""
    unknown_kinds: tuple[str, ...] = ()

    # The record being read.
    file: str = ""
    line: int = 0
    at: float = 0

    revision: int = 0  # changes with `events`
    amendments: list[Event | None] = field(default_factory=list)  # what `touch` was told
    _calls_since_prompt: int = 0
    _last_end: Turn | None = None  # until a prompt or more work follows it
    _planning: bool = False
    _may_have_generated: bool = False
    _offset: int = 0
    _data: bytes = field(default=b"", repr=False)  # summed only if an event refers to it
    _record: Reference = 0

    def enter(self, offset: int, data: bytes) -> None:
        """Begin to read the record that lies there. With no data, let go of the last one."""
        self._offset, self._data, self._record = offset, data, 0

    def read_along(self, other: "Log") -> None:
        """Be at the record that another log is reading, for a subagent that shares its parent's file."""
        self.file, self.line, self.at = other.file, other.line, other.at
        self._data, self._record = b"", other.reference()

    def reference(self, part: int = 0) -> Reference:
        """To the record being read, or to one of several calls or results in it."""
        if self._data:
            self._record, self._data = reference_to(self._offset, self._data), b""
        return with_part(self._record, part) if part else self._record

    def touch(self, event: Event | None = None) -> None:
        """Say that an event which no longer runs was changed in place. With none named, any may have been."""
        self.amendments.append(event)
        self.revision = next(_revisions)

    def stamp(self, event: E) -> E:
        event.at, event.file, event.line, event.record = self.at, self.file, self.line, self.reference()
        return event

    def add(self, event: E) -> E:
        self.events.append(self.stamp(event))
        self.revision = next(_revisions)
        return event

    def active(self) -> None:
        """The record being read is part of the conversation."""
        self.last_active = self.at
        self.started = self.started or self.at

    def skip(self, reason: str) -> None:
        self.skipped += 1
        self.first_skipped = self.first_skipped or f"line {self.line}: {reason}"

    def not_understood(self, kind: str) -> None:
        """The record is of a kind that the adapter neither reads nor knows to be of no use. `doctor` names it."""
        if len(self.unknown_kinds) < _UNKNOWN_KINDS and kind[:100] not in self.unknown_kinds:
            self.unknown_kinds += (kind[:100],)

    def move(self, folder: str) -> None:
        folder = absolute(folder)
        if folder != self.folder:
            self.folder = folder
            self.start_folder = self.start_folder or folder
            self.add(Moved(folder))

    # Turns.

    def prompt(self, text: str, command: str | None = None, plan_title: str | None = None) -> Prompt:
        kept = text.strip()[: LATER_PROMPT if self.first_prompt else _FIRST_PROMPT]
        add_activity(self.sittings, self.at)
        end, self._last_end = self._last_end, None
        said = gist(end.text, outcome_of(end.text)) if end else ""
        follows = end and Turn(end.state, said, at=end.at, file=end.file, line=end.line, record=end.record)
        items = numbered_items(end.text) if end and may_give_verdicts(kept) else 0
        self.last_prompt = self.add(Prompt(kept, command, plan_title, follows, items))
        self.first_prompt = self.first_prompt or self.last_prompt
        self.question, self._calls_since_prompt = None, 0
        self.open_turn()
        return self.last_prompt

    def open_turn(self) -> None:
        if self.turn.state != "open":
            self.turn = self.stamp(Turn("open"))

    def end_turn(self, state: TurnState, text: str = "") -> None:
        if state != "interrupted":
            add_activity(self.sittings, self.at)
        kept = text if len(text) <= _REPLY else f"{outcome_of(text)}\n{text[-_REPLY:]}"
        self.turn = self._last_end = self.stamp(Turn(state, kept))

    def plan_mode(self, on: bool) -> None:
        if on != self._planning:
            self._planning = on
            self.add(PlanMode(on))

    def stop_open_calls(self) -> None:
        for call in [call for call in self.running if call.state == "open"]:
            self.settle(call, "stopped")

    def mark(self) -> Mark:
        return Mark(len(self.events), len(self.looks), Turn(self.turn.state, at=self.turn.at))

    def rewind(self, mark: Mark) -> None:
        """Undo the turns since `mark`. Their commits stay, as git still has them."""
        undone, self.events[mark.events :], self.looks[mark.looks :] = self.events[mark.events :], [], []
        for event in undone:
            if isinstance(event, Command) and event.script.git:
                event.undone = True
                self.events.append(event)
            elif isinstance(event, Moved):
                self.events.append(event)
        prompts = [event for event in self.events if isinstance(event, Prompt)]
        self.first_prompt, self.last_prompt = (prompts[0], prompts[-1]) if prompts else (None, None)
        self.turn, self.question, self._last_end, self._planning = mark.turn, None, mark.turn, False
        self.touch()

    def checkpoint(self) -> Checkpoint:
        lengths = (len(self.events), len(self.looks), len(self.delegations))
        fields = {name: value for name, value in vars(self).items() if name != "revision"}
        return Checkpoint(lengths, tuple(self.running), tuple(self.sittings), fields)

    def restore(self, checkpoint: Checkpoint) -> None:
        """Take back all that was read since, but for changes to the events from before."""
        events, looks, delegations = checkpoint.lengths
        self.revision = next(_revisions)
        del self.events[events:], self.looks[looks:], self.delegations[delegations:]
        vars(self).update(checkpoint.fields, running=list(checkpoint.running), sittings=list(checkpoint.sittings))

    # Calls.

    def command(self, text: str, folder: str | None = None) -> Command:
        """A shell call, ready for `begin`."""
        return Command(_shared(text[:_COMMAND]), absolute(folder, self.folder) if folder else self.folder, parse(text))

    def begin(self, call: Call, *, counts: bool = True) -> None:
        """`counts` is False for a call that only loads tools."""
        self.running.append(self.stamp(call))
        self.last_call, self._last_end = call, None
        add_activity(self.sittings, self.at)
        self._calls_since_prompt += counts
        if isinstance(call, _LOOKS) or (isinstance(call, Command) and not call.script.links):
            self.looks.append(call)
        elif not isinstance(call, Poll):
            self.add(call)
        if isinstance(call, Delegation):
            self.delegations.append(call)
        elif isinstance(call, Edit):
            call.may_be_of_generated = self._may_have_generated
        elif isinstance(call, Read):
            self._note_skill_file(call.path, self.folder)
        elif isinstance(call, Command):
            self._may_have_generated |= call.script.may_generate
            for path in call.script.reads:
                self._note_skill_file(path, call.folder)

    def use_skill(self, name: str, path: str | None = None) -> None:
        if self._calls_since_prompt <= SKILL_WINDOW:
            self.add(SkillUse(name, path))

    def _note_skill_file(self, path: str, folder: str) -> None:
        if path.lower().endswith("skill.md"):
            path = absolute(path, folder)
            *folders, name = path.split("/")
            if name.lower() == "skill.md" and "skills" in folders[:-1]:
                self.use_skill(folders[-1], path)

    def settle(self, call: Call, state: CallState) -> None:
        if isinstance(call, _RUNS) and call.state == "open" and state in ("ok", "failed"):
            add_run(self.sittings, call.at, self.at)
        call.state, call.ended = state, self.at
        if state in ("ok", "failed"):
            add_activity(self.sittings, self.at)
        runs = state in ("open", "background")
        if call not in self.running:
            self.touch(call)
            if runs:
                self.running.append(call)
        elif not runs:
            self.running.remove(call)
        if not isinstance(call, _UNLIT) and (not isinstance(call, Command) or call.script.links):
            self.revision = next(_revisions)

    def finish(
        self, command: Command, code: int | None, output: str, *, complete: bool = True, hint: bool = False
    ) -> None:
        """Take the verdicts from a command's output while it is at hand."""
        command.outcome = outcome = judge(command.script, code, output, complete=complete, hint=hint)
        self.settle(command, "failed" if code else "ok")
        if command.script.git and all(not action.folder for action in command.script.git):
            committed = outcome.git.commits[-1].branch if outcome.git.commits else None
            self.branch = outcome.git.branch or committed or self.branch


@dataclass(frozen=True, slots=True)
class Liveness:
    alive: bool | None = None
    # What the agent itself reports. "dialog" is a menu or a dialog of unknown kind.
    report: Literal["busy", "idle", "permission", "question", "dialog"] | None = None
    since: float = 0
    pid: int | None = None
    only_absent: bool = False  # not alive merely because no entry was found, and entries can be late
    nothing_in_background: bool = False
    runs_its_command: bool = False  # a command that is open was seen as a process, so it was allowed
    asks_in_any_order: bool = False  # its dialog may be about any call that has not begun, and not only the first


class Child(Struct, frozen=True):
    """A subagent."""

    id: str
    label: str
    log: Log
    liveness: Liveness = Liveness()
    launched_by: str = ""  # the `agent_id` of its delegation, where that is not its own id


@dataclass(slots=True)
class Conversation:
    id: str
    agent: str
    log: Log
    liveness: Liveness
    children: tuple[Child, ...] = ()
    title: str | None = None
    warnings: tuple[str, ...] = ()
    is_named: bool = False  # the title is the person's own
    logs: list[Log] = field(init=False)
    last_active: float = field(init=False)

    def __post_init__(self) -> None:
        self.logs = [self.log] + [child.log for child in self.children]
        self.last_active = max([log.last_active for log in self.logs]) or self.liveness.since
