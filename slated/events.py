"""The agent-neutral vocabulary. Adapters write it and rules read it."""

import re
from typing import Literal

from msgspec import Struct

from slated.base.changes import Change
from slated.base.references import Reference, offset_of
from slated.shell.outcome import Outcome
from slated.shell.script import Script

# background: it returned but runs on. refused: it never ran. stopped: it was cut short, to unknown effect.
CallState = Literal["open", "background", "ok", "failed", "refused", "stopped"]
# replied: the agent has spoken, but this client does not say whether more follows.
TurnState = Literal["none", "open", "replied", "completed", "interrupted", "error"]

STAGE_MARK = "session-flow: managed stage"


class Event(Struct, kw_only=True, gc=False, eq=False):
    """Every event knows the record behind it."""

    at: float = 0
    file: str = ""
    line: int = 0
    record: Reference = 0  # the one in `file` that holds its text, which `Source.text_of` reads again

    @property
    def offset(self) -> int:
        """The byte at which that record begins, or its row in a database."""
        return offset_of(self.record)


class Turn(Event, eq=False):
    state: TurnState = "none"
    text: str = ""  # the closing reply, or the error
    is_blocked: bool = False  # the agent has recorded that it cannot reach its goal alone


class Prompt(Event, eq=False):
    """Something that the person typed, or the approved plan that a session was opened on."""

    text: str
    command: str | None = None  # `/name` or `$name`; `text` is then its arguments
    plan_title: str | None = None
    follows: Turn | None = None  # how the turn before it ended, with the gist of its reply
    items_offered: int = 0  # numbered ones in that reply, where this may be judging them


class SkillUse(Event, eq=False):
    name: str
    path: str | None = None


class Moved(Event, eq=False):
    folder: str


class PlanApproved(Event, eq=False):
    title: str = ""


class PlanMode(Event, eq=False):
    on: bool


class Call(Event, kw_only=True, eq=False):
    """One record for a tool call, completed when its result comes."""

    state: CallState = "open"
    ended: float = 0
    started: bool = True  # False: no sign yet that it got past the permission step
    results: tuple[Reference, ...] = ()  # the records that hold a command's output or an edit's diff


class Read(Call, eq=False):
    path: str
    whole: bool = True

    @property
    def is_markdown(self) -> bool:
        """Such a file may be a brief, so `Source.text_of` gives what was read of it."""
        return self.path.lower().endswith((".md", ".markdown"))


class Search(Call, eq=False):
    pattern: str


class Edit(Call, eq=False):
    changes: tuple[Change, ...]
    may_be_of_generated: bool = False  # an earlier command may have made its files


class Command(Call, eq=False):
    text: str
    folder: str
    script: Script
    outcome: Outcome | None = None
    listed: tuple[Change, ...] = ()  # the files that the client saw change
    escalated: bool = False  # asks to leave the sandbox, so it may be waiting for approval
    undone: bool = False  # its turn was rewound, so only its commits count
    overran: bool = False  # it was moved to the background while the agent waited for it
    may_skip_hooks: bool = False  # git's, which some releases of its agent switch off for every command


class Poll(Call, eq=False):
    """A call that waits for commands started earlier."""

    commands: tuple[Command, ...] = ()


class Todo(Struct, frozen=True, gc=False):
    text: str
    status: str = "pending"  # or in_progress, completed, cancelled, deleted
    id: str = ""
    description: str | None = None


def claimed_number(task: Todo) -> int | None:
    """The `[S<n>]` that a Task's subject opens with, whoever owns the Task."""
    return int(found[1]) if (found := re.match(r"\[S(\d{1,6})\]", task.text)) else None


def stage_number(task: Todo) -> int | None:
    """The number of a Task that only mirrors a stage of the map, and so is no work of its own."""
    return claimed_number(task) if STAGE_MARK in map(str.strip, (task.description or "").split("\n")) else None


class Todos(Call, eq=False):
    """A whole list, a task that is made, or updates. In an update, what is empty stays as it was."""

    items: tuple[Todo, ...]
    whole: bool = True
    plans: bool = True  # False for an update, and for a task that only mirrors the map


class Question(Call, eq=False):
    text: str
    options: tuple[str, ...] = ()
    is_by_host: bool = False  # through a tool of the program that runs the agent, which then reports that it is busy


class PlanProposal(Call, eq=False):
    title: str


class HandOff(Call, eq=False):
    to: str
    scheduled: bool = False


class Delegation(Call, eq=False):
    label: str
    agent_id: str = ""


class Wait(Call, eq=False):
    """A sleep, a monitor or a scheduled wakeup."""

    reason: str
    until: float | None = None


class ToolUse(Call, eq=False):
    name: str
    detail: str = ""
    publishes: bool = False
    asks_first: bool = False  # unless the person has allowed it, and no record or wait tells which
