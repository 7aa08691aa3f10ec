"""What a session and its subagents did, in one order, with each command line taken apart."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from msgspec import Struct

from slated.base.changes import Change
from slated.base.paths import absolute
from slated.events import (
    Command,
    Edit,
    Event,
    HandOff,
    Moved,
    PlanApproved,
    PlanMode,
    Prompt,
    SkillUse,
    Todos,
    ToolUse,
)
from slated.log import Conversation
from slated.shell.git import GitAction
from slated.shell.links import MAX_LINKS
from slated.shell.outcome import SKIPPED, UNKNOWN, Outcome, Verdict
from slated.shell.runs import Run

_STRIDE = MAX_LINKS + 2  # positions that one event takes, so that the links of a command keep their order
_GIT_CHANGES_FILES = ("checkout", "merge", "rewrite")


class Act(Struct, frozen=True, gc=False):
    position: int
    event: Event


class EditAct(Act, frozen=True):
    change: Change  # its path is absolute


class RunAct(Act, frozen=True):
    event: Command
    run: Run
    folder: str


class GitAct(Act, frozen=True):
    event: Command
    action: GitAction
    folder: str | None
    outcome: Outcome | None

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdicts[self.action.link] if self.outcome else UNKNOWN

    @property
    def surely_committed(self) -> bool:
        """By the transcript alone."""
        if self.action.verb != "commit" or self.outcome is None:
            return False
        return bool(self.outcome.git.commits) or self.verdict.result == "passed"

    @property
    def surely_pushed(self) -> bool:
        if self.action.verb != "push" or self.outcome is None:
            return False
        return bool(self.outcome.git.pushed) or self.verdict.result == "passed"


@dataclass(eq=False)
class Acts:
    edits: list[EditAct] = field(default_factory=list)
    runs: list[RunAct] = field(default_factory=list)
    git: list[GitAct] = field(default_factory=list)
    plans: list[Act] = field(default_factory=list)  # approvals, todo lists and hand-offs
    todos: list[Act] = field(default_factory=list)  # every change to the list
    modes: list[Act] = field(default_factory=list)
    tools: list[Act] = field(default_factory=list)
    prompts: list[Act] = field(default_factory=list)
    skills: list[Act] = field(default_factory=list)
    moves: list[Act] = field(default_factory=list)


def acts_of(conversation: Conversation) -> Acts:
    acts = Acts()
    events: Iterable[Event] = conversation.log.events
    if conversation.children:
        theirs = ([e for e in child.log.events if isinstance(e, Edit | Command)] for child in conversation.children)
        events = heapq.merge(events, *theirs, key=attrgetter("at"))
    for number, event in enumerate(events):
        position = number * _STRIDE
        if isinstance(event, Command):
            _add_command(acts, position, event)
        elif isinstance(event, Edit):
            if event.state == "ok":
                acts.edits += [EditAct(position, event, change) for change in event.changes]
        elif isinstance(event, Prompt):
            acts.prompts.append(Act(position, event))
        elif isinstance(event, SkillUse):
            acts.skills.append(Act(position, event))
        elif isinstance(event, Moved):
            acts.moves.append(Act(position, event))
        elif isinstance(event, PlanMode):
            acts.modes.append(Act(position, event))
        elif isinstance(event, Todos) and event.state == "ok":
            acts.todos.append(Act(position, event))
            acts.plans += acts.todos[-1:] * event.plans
        elif isinstance(event, PlanApproved) or (isinstance(event, HandOff) and event.state == "ok"):
            acts.plans.append(Act(position, event))
        elif isinstance(event, ToolUse) and event.state == "ok":
            acts.tools.append(Act(position, event))
    return acts


def _add_command(acts: Acts, position: int, command: Command) -> None:
    if command.state == "refused":
        return
    script, outcome = command.script, command.outcome
    for action in script.git:
        if outcome is None or outcome.verdicts[action.link] is not SKIPPED:
            folder = None if action.folder is None else absolute(action.folder, command.folder)
            acts.git.append(GitAct(position + action.link + 1, command, action, folder, outcome))
    if command.undone:
        return
    for run in script.runs:
        folder = absolute(run.folder, command.folder) if run.folder else command.folder
        acts.runs.append(RunAct(position + run.link + 1, command, run, folder))
    if outcome and (script.changes or command.listed):
        acts.edits += _shell_edits(position, command, outcome)


def _shell_edits(position: int, command: Command, outcome: Outcome) -> list[EditAct]:
    script, found = command.script, []
    listed = {change.path: change for change in command.listed}
    for index, change in script.changes:
        link, result = script.links[index], outcome.verdicts[index].result
        doubted = link.conditional or (link.owns_exit and command.state == "failed")
        if result == "passed" or (result == "unknown" and not doubted):
            path = absolute(change.path, command.folder)
            exact = listed.pop(path, None)  # the client's diff says more than the command line does
            if exact is None or change.added is not None:
                exact = Change(path, change.how, change.added, change.removed)
            found.append(EditAct(position + index + 1, command, exact))
    if any(action.verb in _GIT_CHANGES_FILES for action in script.git):
        return found
    captured = {absolute(f"{link.folder or '.'}/{link.stdout}", command.folder) for link in script.links if link.stdout}
    captured |= {link.stdout for link in script.links if link.stdout}
    captured |= {
        absolute(word, command.folder) for link in script.links if link.words[0] == "tee" for word in link.words
    }
    return [EditAct(position, command, change) for path, change in listed.items() if path not in captured] + found
