"""A session's stages, numbered as they first appeared, so that a number never moves as the session grows."""

from dataclasses import dataclass, field
from typing import Literal

from slated.base import wording
from slated.base.paths import basename
from slated.events import Event, PlanApproved, Prompt, claimed_number, stage_number
from slated.facts import Document
from slated.rules.acts import Act, EditAct, GitAct
from slated.rules.checks import Check
from slated.rules.story import Story, quote, typed
from slated.rules.todos import Task, tasks_of
from slated.text import counted, shown

Mark = Literal["completed", "current", "planned", "dropped", "pivoted"]

_ENOUGH = 4  # below this many stages, checks and commits stand as stages of their own
_TITLE = 70


@dataclass(eq=False, slots=True)
class Stage:
    number: int
    title: str
    mark: Mark
    evidence: str
    event: Event | None = None
    file: str | None = None
    outcome: str = ""
    inferred: bool = False
    last_number: int | None = None  # where it stands for several
    is_planned: bool = False  # it comes from a list
    files: dict[str, Event] = field(default_factory=dict)
    check: Check | None = None
    commits: dict[str, Event] = field(default_factory=dict)  # by hash; by position where none was printed
    push: GitAct | None = None
    plan: str | None = None

    def end(self, mark: Mark, outcome: str, evidence: str, event: Event, *, inferred: bool = False) -> None:
        self.mark, self.outcome, self.evidence, self.event, self.inferred = mark, outcome, evidence, event, inferred


def stages_of(story: Story) -> list[Stage]:
    teller, acts = _Teller(story), story.acts
    tasks = [task for task in tasks_of(acts) if stage_number(task.todo) is None]
    approvals = [act for act in acts.plans if isinstance(act.event, PlanApproved)]
    happenings: list[Act | Check | Task] = [*acts.prompts, *approvals, *story.edits, *story.checks.all]
    happenings += [*story.commits, *story.pushes, *tasks]
    for one in sorted(happenings, key=lambda one: one.made.position if isinstance(one, Task) else one.position):
        teller.take(one)
    return teller.finish()


class _Teller:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._stages: list[Stage] = []
        self._reserved: set[int] = set()  # by Tasks that are not the map's
        self._request: Stage | None = None  # the latest prompt's
        self._turn: list[Stage] = []  # the request, and the checks and commits that stand apart from it
        self._listed = False  # a list tells this request's story

    def _add(self, title: str, mark: Mark, evidence: str, event: Event | None) -> Stage:
        number = self._stages[-1].number + 1 if self._stages else 1
        while number in self._reserved:
            number += 1
        self._stages.append(Stage(number, shown(title, _TITLE), mark, evidence, event))
        return self._stages[-1]

    def take(self, one: Act | Check | Task) -> None:
        if isinstance(one, Task):
            self._task(one)
        elif isinstance(one, Check):
            if stage := self._stage_for("Run the checks", "Run the checks", one.event):
                stands = stage.check and stage.check.result == "failed" and stage.check.cleared is None
                stage.check = stage.check if stands and one.result != "failed" else one
        elif isinstance(one, GitAct):
            self._git(one)
        elif isinstance(one, EditAct):
            if self._request:
                self._request.files[one.change.path] = one.event
        elif isinstance(one.event, Prompt):
            self._prompt(one.event)
        elif isinstance(one.event, PlanApproved):
            self._approval(one.event)

    def _prompt(self, prompt: Prompt) -> None:
        words, before = typed(prompt), self._request
        is_first, answered = (
            not self._stages,
            prompt.follows is not None and prompt.follows.state in ("completed", "replied"),
        )
        called_off = [stage for stage in self._stages if stage.is_planned and stage.mark in ("planned", "current")]
        called_off = [stage for stage in called_off if wording.drops(prompt.text, stage.title)]
        turns = not is_first and (wording.is_pivot(words) or wording.drops_the_last(words))
        if not (is_first or turns or called_off):
            if wording.is_assent(words) or prompt.follows is None:
                return  # it carries on, or steers, what was under way
            if not answered and before is self._stages[-1] and not _outcome(self._stages[-1]):
                self._stages.pop()  # it was cut off before anything came of it
        self._close(prompt.follows.text if prompt.follows else "", prompt.follows, over=answered)
        for stage in called_off or ([before] if before and wording.drops_the_last(words) else []):
            stage.end("dropped", "you called it off", quote(words, 60), prompt, inferred=True)
        if before and wording.is_pivot(words) and not called_off:
            before.end("pivoted", shown(words, _TITLE), quote(words, 60), prompt, inferred=True)
        self._request, self._turn, self._listed = None, [], bool(called_off)
        if not called_off and not (wording.drops_the_last(words) and len(words) < 30):
            self._request = self._add(words, "current", "your request", prompt)
            self._turn = [self._request]
        for document in self._story.documents if is_first else ():
            self._document(document)

    def _item(self, title: str, mark: Mark, evidence: str, event: Event | None) -> Stage:
        """The first item of a todo list takes the number of the request that it spells out."""
        if self._request and self._request is self._stages[-1] and not self._request.files and not self._listed:
            self._stages.pop()
            self._request, self._turn = None, []
        self._listed = True
        stage = self._add(title, mark, evidence, event)
        stage.is_planned = True
        return stage

    def _document(self, document: Document) -> None:
        edit = next((edit for edit in reversed(self._story.acts.edits) if edit.change.path == document.path), None)
        self._listed |= bool(document.items)  # the request stays: it tells what was really done
        for item in document.items:
            stage = self._item(item.text, "planned", basename(document.path), None)
            stage.file = document.path
            if item.done and edit:
                stage.end("completed", "ticked", basename(document.path), edit.event)
            elif item.done:
                stage.outcome = "ticked, but not by this session"

    def _task(self, task: Task) -> None:
        if number := claimed_number(task.todo):
            self._reserved.add(number)
        mark: Mark = "completed" if task.is_done else "current" if task.todo.status == "in_progress" else "planned"
        twin = next((one for one in self._stages if one.file and one.title == shown(task.todo.text, _TITLE)), None)
        stage = twin or self._item(task.todo.text, mark, "todo list", task.changed.event)
        if not (twin and twin.mark == "completed"):
            outcome = task.dropped or "ticked" * task.is_done
            stage.end("dropped" if task.dropped else mark, outcome, "todo list", task.changed.event)

    def _approval(self, approval: PlanApproved) -> None:
        replaced = next((stage for stage in reversed(self._stages) if stage.plan), None)
        unbuilt = replaced and not any(stage.files for stage in self._stages if stage.number >= replaced.number)
        if replaced and unbuilt and replaced.plan != approval.title:
            replaced.end("pivoted", shown(approval.title, _TITLE), "a new plan was approved", approval)
            if replaced is self._request:
                self._request = self._add(approval.title, "current", "plan approved", approval)
                self._turn = [self._request]
        if self._request:
            self._request.plan = approval.title

    def _stage_for(self, title: str, kind: str, event: Event) -> Stage | None:
        """Where a check, a commit or a push is told."""
        if own := next((stage for stage in self._turn[1:] if stage.title.startswith(kind)), None):
            return own
        only_that = self._request and not self._request.files and kind.lower() in self._request.title.lower()
        if self._listed or only_that or len(self._stages) >= _ENOUGH:
            commits = [stage for stage in self._turn[1:] if stage.commits and kind == "Push"]
            return commits[-1] if commits else self._request  # a push is never told before its commit
        self._turn.append(self._add(title, "current", "", event))
        return self._turn[-1]

    def _git(self, act: GitAct) -> None:
        words = act.event.script.links[act.action.link].words
        hashes = [commit.sha for commit in act.outcome.git.commits] if act.outcome else []
        if act.action.verb == "push":
            if stage := self._stage_for("Push", "Push", act.event):
                stage.push = act
        elif "revert" in words[:4]:
            made = [stage for stage in self._stages if stage.commits]
            named = [one for one in made for sha in one.commits if any(word[:7] == sha[:7] for word in words)]
            for stage in named or (made[-1:] if "HEAD" in words else []):
                stage.end("dropped", "reverted", quote(act.event.text, 60), act.event)
        elif stage := self._stage_for(f"Commit {act.action.subject or ''}", "Commit", act.event):
            stage.commits[hashes[-1] if hashes else f"#{act.position}"] = act.event

    def _close(self, reply: str, end: Event | None, *, over: bool) -> None:
        for stage in self._turn:
            if stage.mark != "current":
                continue
            stage.outcome = _outcome(stage) or ("planned" if self._listed else "replied" * over)
            stage.evidence, stage.event = _pointer(stage, reply, end)
            check = stage.check
            fails = check and check.result == "failed" and check.cleared is None and self._story.edits
            unfinished = fails or (check and check.result == "running")
            if not unfinished and (over or stage is not self._request):
                stage.mark = "completed"

    def finish(self) -> list[Stage]:
        status, turn = self._story.situation.status, self._story.conversation.log.turn
        over = status.name == "finished" or status.outcome == "completed" or status.closing
        self._close(turn.text if over else "", turn if over else None, over=over)
        stages = [stage for stage in self._stages if stage.outcome != "ticked, but not by this session"]
        waiting = next((stage for stage in stages if stage.mark == "planned"), None)
        if waiting and self._story.edits and status.name == "working" and all(one.mark != "current" for one in stages):
            waiting.mark, waiting.inferred = "current", True
        return stages


def _outcome(stage: Stage) -> str:
    parts = [f"{counted(len(stage.files), 'file')} edited"] if stage.files else ["plan approved"] * bool(stage.plan)
    if check := stage.check:
        result = "result unknown" if check.result == "unknown" else check.result
        parts.append(f"{check.label} {result}" + ", mended later" * (check.cleared is not None))
    parts += [counted(len(stage.commits), "commit")] * bool(stage.commits) + ["pushed"] * bool(stage.push)
    return ", ".join(parts)


def _pointer(stage: Stage, reply: str, end: Event | None) -> tuple[str, Event | None]:
    if stage.commits:
        sha, event = list(stage.commits.items())[-1]
        return "git commit" if sha[0] == "#" else f"commit {sha[:8]}", event
    if stage.check:
        summary = stage.check.verdict.summary
        return quote(summary.line, 60) if summary else stage.check.verdict.basis or quote(
            stage.check.event.text, 60
        ), stage.check.event
    if stage.files:
        path, event = next(iter(stage.files.items()))
        return basename(path), event
    if stage.push:
        return f"git push {stage.push.action.subject or ''}".strip(), stage.push.event
    if end and (words := wording.opening(reply)) and stage.evidence:
        return quote(words, 60), end
    return stage.evidence, stage.event
