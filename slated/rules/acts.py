"""What a session and its subagents did, in one order, with each command line taken apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from slated.base.changes import Change
from slated.base.memo import Memos
from slated.base.paths import absolute, folder_of
from slated.events import (
    Call,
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
from slated.shell.git import GitAction
from slated.shell.git_words import git_words
from slated.shell.links import MAX_LINKS
from slated.shell.outcome import Outcome
from slated.shell.runs import Run
from slated.shell.verdict import SKIPPED, UNKNOWN, Verdict

_STRIDE = MAX_LINKS + 2  # positions that one event takes, so that the links of a command keep their order
_GIT_CHANGES_FILES = ("checkout", "merge", "rewrite")

position_of = attrgetter("position")


class Act(Struct, frozen=True, gc=False):
    """An event, or one link of a command, with its position in the order of the whole conversation."""

    position: int
    event: Event


class EditAct(Act, frozen=True):
    change: Change  # its path is absolute


class SaveAct(Act, frozen=True):
    path: str  # absolute, or empty for all files
    copy: str | None  # None for git's index


class RunAct(Act, frozen=True):
    event: Command
    run: Run
    folder: str

    @property
    def verdict(self) -> Verdict:
        return self.event.outcome.verdicts[self.run.link] if self.event.outcome else UNKNOWN


class GitAct(Act, frozen=True):
    event: Command
    action: GitAction
    folder: str | None
    outcome: Outcome | None

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdicts[self.action.link] if self.outcome else UNKNOWN

    @property
    def words(self) -> tuple[str, ...]:
        return self.event.script.links[self.action.link].words

    @property
    def subcommand(self) -> str:
        """As typed: `revert`, where the action's verb is "commit"."""
        return "".join(git_words(self.words)[:1])

    @property
    def was_refused(self) -> bool:
        return self.outcome is not None and self.verdict.result == "failed" and not self.outcome.git.nothing_to_commit

    @property
    def surely_committed(self) -> bool:
        """By the transcript alone."""
        if self.action.verb != "commit" or self.outcome is None:
            return False
        return bool(self.outcome.git.commits) or self.verdict.result == "passed"

    @property
    def committed_on(self) -> str | None:
        """The branch that git named."""
        return self.outcome.git.commits[-1].branch if self.outcome and self.outcome.git.commits else None

    def delivers_to(self, trunk: str | None) -> bool:
        """Whether it pushed there, or merged a pull request."""
        if self.outcome is None:
            return False
        if self.action.verb == "pr_merge":
            return self.verdict.result == "passed" and not self.outcome.git.queued
        named = (self.action.subject, *(ref.branch for ref in self.outcome.git.pushed))
        return self.surely_pushed and trunk is not None and trunk in named

    @property
    def surely_pushed(self) -> bool:
        if self.action.verb != "push" or self.outcome is None:
            return False
        return bool(self.outcome.git.pushed) or (self.verdict.result == "passed" and not self.outcome.git.sent_nothing)


@dataclass(slots=True)
class Edits:
    """A fold of edits, without those to the `excluded` paths."""

    all: list[EditAct] = field(default_factory=list)
    latest: dict[str, EditAct] = field(default_factory=dict, compare=False)  # by path, the most recent last

    def step(self, edit: EditAct, excluded: Collection[str] = ()) -> None:
        if (path := edit.change.path) not in excluded:
            self.all.append(edit)
            self.latest.pop(path, None)
            self.latest[path] = edit

    def copy(self) -> "Edits":
        return Edits(self.all.copy(), self.latest.copy())

    def without(self, excluded: frozenset[str], memos: Memos, name: str) -> "Edits":
        return memos.folded(Edits, self.all, excluded, name=name) if excluded else self


@dataclass(eq=False, slots=True)
class Acts:
    """A fold of a conversation's events. Each list is in the order of positions."""

    edited: Edits = field(default_factory=Edits)
    attempts: list[RunAct | GitAct] = field(default_factory=list)  # whatever may be a check, hooks included
    unsettled: list[RunAct | GitAct] = field(default_factory=list)  # those of them whose call has not ended
    git: list[GitAct] = field(default_factory=list)
    saves: list[SaveAct] = field(default_factory=list)
    plans: list[Act] = field(default_factory=list)  # approvals, todo lists and hand-offs
    hand_offs: list[Act] = field(default_factory=list)
    todos: list[Act] = field(default_factory=list)  # every change to the list
    modes: list[Act] = field(default_factory=list)
    tools: list[Act] = field(default_factory=list)
    prompts: list[Act] = field(default_factory=list)
    skills: list[Act] = field(default_factory=list)
    moves: list[Act] = field(default_factory=list)

    # What the workspace is asked about. These change only when something is named for the first time.
    folders: dict[str, None] = field(default_factory=dict)  # where it has been, edited or run something
    git_folders: dict[str, None] = field(default_factory=dict)
    paths_in: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the edited paths, by folder
    worktrees: dict[str, str | None] = field(default_factory=dict)  # that it made by hand, with their branches
    runs: dict[tuple[Run, str], None] = field(default_factory=dict)  # each with its folder

    events: int = 0
    has_committed: bool = False  # or tried to, as with `has_pushed`
    has_pushed: bool = False

    @property
    def edits(self) -> list[EditAct]:
        return self.edited.all

    def change_at(self, position: int | None) -> GitAct | EditAct | None:
        """The git command or the edit at a position."""
        if position is not None:
            for acts in (self.git, self.edits):
                index = bisect_left(acts, position, key=position_of)
                if index < len(acts) and acts[index].position == position:
                    return acts[index]
        return None

    def copy(self) -> "Acts":
        values = (getattr(self, name) for name in self.__slots__)
        return Acts(*[value if isinstance(value, int) else value.copy() for value in values])  # type: ignore[arg-type]

    def step(self, event: Event) -> None:
        position = self.events * _STRIDE
        self.events += 1
        if isinstance(event, Command):
            if event.state != "refused":
                self._command(position, event)
        elif isinstance(event, Edit):
            for change in event.changes if event.state == "ok" else ():
                self._edit(EditAct(position, event, change))
        elif not isinstance(event, Call) or event.state == "ok":
            self._other(Act(position, event))

    def _other(self, act: Act) -> None:
        match event := act.event:
            case Prompt():
                self.prompts.append(act)
            case SkillUse():
                self.skills.append(act)
            case Moved():
                self.moves.append(act)
                self.folders[event.folder] = None
            case PlanMode():
                self.modes.append(act)
            case Todos():
                self.todos.append(act)
                if event.plans:
                    self.plans.append(act)
            case PlanApproved():
                self.plans.append(act)
            case HandOff():
                self.plans.append(act)
                self.hand_offs.append(act)
            case ToolUse():
                self.tools.append(act)

    def _edit(self, edit: EditAct) -> None:
        if (path := edit.change.path) not in self.edited.latest:
            folder = folder_of(path)
            self.folders[folder] = None
            self.paths_in[folder] = (*self.paths_in.get(folder, ()), path)
        self.edited.step(edit)

    def _command(self, position: int, command: Command) -> None:
        script, outcome = command.script, command.outcome
        attempts: list[RunAct | GitAct] = []
        for action in script.git:
            if outcome is None or outcome.verdicts[action.link] is not SKIPPED:
                folder = None if action.folder is None else absolute(action.folder, command.folder)
                self._git(act := GitAct(position + action.link + 1, command, action, folder, outcome))
                if action.verb in ("commit", "push"):
                    attempts.append(act)
        if command.undone:
            return
        for run in script.runs if outcome else (run for run in script.runs if not run.watches):
            folder = absolute(run.folder, command.folder) if run.folder else command.folder
            attempts.append(RunAct(position + run.link + 1, command, run, folder))
            self.runs[run, folder] = self.folders[folder] = None
        attempts.sort(key=position_of)
        self.attempts += attempts
        if command.state in ("open", "background"):
            self.unsettled += attempts
        for save in script.saves:
            if outcome and outcome.verdicts[save.link].result in ("passed", "unknown"):
                path, copy = (one and absolute(one, command.folder) for one in (save.path, save.copy))
                self.saves.append(SaveAct(position + save.link + 1, command, path or "", copy))
        if outcome and (script.changes or command.listed):
            for edit in _shell_edits(position, command, outcome):
                self._edit(edit)

    def _git(self, act: GitAct) -> None:
        self.git.append(act)
        self.has_committed |= act.action.verb == "commit"
        self.has_pushed |= act.action.verb == "push"
        if act.folder:
            self.folders[act.folder] = self.git_folders[act.folder] = None
            if act.action.verb == "worktree" and act.action.subject:
                self.worktrees[absolute(act.action.subject, act.folder)] = act.action.branch


class Positioned(Protocol):
    @property
    def position(self) -> int: ...


P = TypeVar("P", bound=Positioned)


def after(ordered: list[P], position: int | None) -> list[P]:
    """Those that came after a position; all, where there is none."""
    return ordered if position is None else ordered[bisect_right(ordered, position, key=position_of) :]


def between(ordered: list[P], start: float, end: float) -> list[P]:
    """From one position up to another."""
    return ordered[bisect_left(ordered, start, key=position_of) : bisect_left(ordered, end, key=position_of)]


def last_before(ordered: list[P], position: int) -> P | None:
    index = bisect_left(ordered, position, key=position_of)
    return ordered[index - 1] if index else None


def by_path(edits: Iterable[EditAct]) -> dict[str, list[EditAct]]:
    found: dict[str, list[EditAct]] = {}
    for edit in edits:
        found.setdefault(edit.change.path, []).append(edit)
    return found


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
                exact = replace(change, path=path)
            found.append(EditAct(position + index + 1, command, exact))
    if any(action.verb in _GIT_CHANGES_FILES for action in script.git):
        return found
    captured = {absolute(f"{link.folder or '.'}/{link.stdout}", command.folder) for link in script.links if link.stdout}
    captured |= {link.stdout for link in script.links if link.stdout}
    captured |= {
        absolute(word, command.folder) for link in script.links if link.words[0] == "tee" for word in link.words
    }
    return [EditAct(position, command, change) for path, change in listed.items() if path not in captured] + found
