"""A session's stages, numbered as they first appeared, so that a number never moves as the session grows."""

from bisect import insort
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from slated.base import wording
from slated.base.overlaps import Overlaps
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
_SHORT_HASH = 7
_TICKED_BY_ANOTHER = "ticked, but not by this session"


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
        self._next_number = 1
        # So that nothing has to search all the stages:
        self._unfinished = Overlaps[str](wording.names_the_item)  # the key words of listed stages that can be dropped
        self._by_number: dict[int, Stage] = {}
        self._from_documents: dict[str, Stage] = {}  # by title
        self._with_plans: list[Stage] = []
        self._with_commits: list[Stage] = []
        self._by_commit: defaultdict[str, set[Stage]] = defaultdict(set)  # by short hash
        self._last_built = 0  # the number of the latest stage with an edit

    def _add(self, title: str, mark: Mark, evidence: str, event: Event | None) -> Stage:
        while self._next_number in self._reserved:
            self._next_number += 1
        stage = Stage(self._next_number, shown(title, _TITLE), mark, evidence, event)
        self._by_number[stage.number] = stage
        self._stages.append(stage)
        self._next_number += 1
        return stage

    def _take_back(self) -> None:
        """Remove the last stage, so that the next one gets its number."""
        stage = self._stages.pop()
        self._next_number = stage.number
        for stages in (self._with_plans, self._with_commits):
            if stages and stages[-1] is stage:
                stages.pop()
        for sha in stage.commits:
            self._by_commit[sha[:_SHORT_HASH]].discard(stage)

    def _note_mark(self, stage: Stage) -> None:
        """Call this after the mark of a listed stage has been set."""
        self._unfinished.discard(stage.number)
        if stage.mark in ("planned", "current"):
            self._unfinished.add(stage.number, wording.key_words(stage.title))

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
                self._last_built = self._request.number
        elif isinstance(one.event, Prompt):
            self._prompt(one.event)
        elif isinstance(one.event, PlanApproved):
            self._approval(one.event)

    def _prompt(self, prompt: Prompt) -> None:
        words, before = typed(prompt), self._request
        is_first = not self._stages
        answered = prompt.follows is not None and prompt.follows.state in ("completed", "replied")
        called_off = self._take_called_off(prompt)
        turns = not is_first and (wording.is_pivot(words) or wording.drops_the_last(words))
        if not (is_first or turns or called_off):
            if wording.is_assent(words) or prompt.follows is None:
                return  # it carries on, or steers, what was under way
            if not answered and before is self._stages[-1] and not _outcome(self._stages[-1]):
                self._take_back()  # it was cut off before anything came of it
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

    def _take_called_off(self, prompt: Prompt) -> list[Stage]:
        clauses = wording.drop_clauses(prompt.text)
        numbers = {number for _, named in clauses for number in self._unfinished.holding(named)}
        for number in numbers:
            self._unfinished.discard(number)
        return [self._by_number[number] for number in numbers]

    def _item(self, title: str, mark: Mark, evidence: str, event: Event | None) -> Stage:
        """The stage of a list's item. The first takes the number of the request that it spells out."""
        if self._request and self._request is self._stages[-1] and not self._request.files and not self._listed:
            self._take_back()
            self._request, self._turn = None, []
        self._listed = True
        stage = self._add(title, mark, evidence, event)
        stage.is_planned = True
        return stage

    def _document(self, document: Document) -> None:
        edit = self._story.acts.edited.latest.get(document.path)
        self._listed |= bool(document.items)  # the request stays: it tells what was really done
        for item in document.items:
            stage = self._item(item.text, "planned", basename(document.path), None)
            stage.file = document.path
            if item.done and edit:
                stage.end("completed", "ticked", basename(document.path), edit.event)
            elif item.done:
                stage.outcome = _TICKED_BY_ANOTHER
            self._from_documents.setdefault(stage.title, stage)
            self._note_mark(stage)

    def _task(self, task: Task) -> None:
        if number := claimed_number(task.todo):
            self._reserved.add(number)
        mark: Mark = "completed" if task.is_done else "current" if task.todo.status == "in_progress" else "planned"
        twin = self._from_documents.get(shown(task.todo.text, _TITLE))
        stage = twin or self._item(task.todo.text, mark, "todo list", task.changed.event)
        if not (twin and twin.mark == "completed"):
            outcome = task.dropped or ("ticked" if task.is_done else "")
            stage.end("dropped" if task.dropped else mark, outcome, "todo list", task.changed.event)
            self._note_mark(stage)

    def _approval(self, approval: PlanApproved) -> None:
        replaced = self._with_plans[-1] if self._with_plans else None
        if replaced and self._last_built < replaced.number and replaced.plan != approval.title:
            replaced.end("pivoted", shown(approval.title, _TITLE), "a new plan was approved", approval)
            if replaced is self._request:
                self._request = self._add(approval.title, "current", "plan approved", approval)
                self._turn = [self._request]
        if self._request:
            self._request.plan = approval.title
            if self._with_plans and self._with_plans[-1] is self._request:
                self._with_plans.pop()
            if approval.title:
                self._with_plans.append(self._request)

    def _stage_for(self, title: str, kind: str, event: Event) -> Stage | None:
        """The stage in which a check, a commit or a push is told."""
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
            named = {stage for word in words for stage in self._by_commit.get(word[:_SHORT_HASH], ())}
            for stage in named or (self._with_commits[-1:] if "HEAD" in words else []):
                stage.end("dropped", "reverted", quote(act.event.text, 60), act.event)
        elif stage := self._stage_for(f"Commit {act.action.subject or ''}", "Commit", act.event):
            if not stage.commits:
                insort(self._with_commits, stage, key=lambda one: one.number)
            stage.commits[sha := hashes[-1] if hashes else f"#{act.position}"] = act.event
            self._by_commit[sha[:_SHORT_HASH]].add(stage)

    def _close(self, reply: str, end: Event | None, *, over: bool) -> None:
        for stage in self._turn:
            if stage.mark != "current":
                continue
            stage.outcome = _outcome(stage) or ("planned" if self._listed else "replied" if over else "")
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
        stages = [stage for stage in self._stages if stage.outcome != _TICKED_BY_ANOTHER]
        waiting = next((stage for stage in stages if stage.mark == "planned"), None)
        if waiting and self._story.edits and status.name == "working" and all(one.mark != "current" for one in stages):
            waiting.mark, waiting.inferred = "current", True
        return stages


def _outcome(stage: Stage) -> str:
    parts = []
    if stage.files or stage.plan:
        parts.append(f"{counted(len(stage.files), 'file')} edited" if stage.files else "plan approved")
    if check := stage.check:
        result = "result unknown" if check.result == "unknown" else check.result
        parts.append(f"{check.label} {result}" + ("" if check.cleared is None else ", mended later"))
    if stage.commits:
        parts.append(counted(len(stage.commits), "commit"))
    if stage.push:
        parts.append("pushed")
    return ", ".join(parts)


def _pointer(stage: Stage, reply: str, end: Event | None) -> tuple[str, Event | None]:
    if stage.commits:
        sha, event = list(stage.commits.items())[-1]
        return "git commit" if sha[0] == "#" else f"commit {sha[:8]}", event
    if check := stage.check:
        if summary := check.verdict.summary:
            return quote(summary.line, 60), check.event
        return check.verdict.basis or quote(check.event.text, 60), check.event
    if stage.files:
        path, event = next(iter(stage.files.items()))
        return basename(path), event
    if stage.push:
        return f"git push {stage.push.action.subject or ''}".strip(), stage.push.event
    if end and (words := wording.opening(reply)) and stage.evidence:
        return quote(words, 60), end
    return stage.evidence, stage.event
