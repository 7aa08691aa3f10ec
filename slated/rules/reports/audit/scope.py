"""The lists that say what the session was to do: its todos, brief, plan doc and threads."""

import math
from itertools import pairwise

from msgspec.structs import replace

from slated.base.paths import basename, relative
from slated.events import Prompt, Todos, stage_number
from slated.facts import Document, Thread
from slated.prose.prompts import asks_to_carry_out, asks_to_study, is_assent, only_runs_checks
from slated.rules.acts import after, between
from slated.rules.points import Point, quote, typed
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.reports.called_off import CalledOff, ListItem, called_off
from slated.rules.story import Story
from slated.rules.todos import Task
from slated.text import counted

_NAMED = 4  # todos in one line
_MOVED_ON_AFTER = 2  # requests


def judge(story: Story, context: Context, audit: Audit) -> None:
    if story.prompts:
        _, first = story.prompts[0]
        audit.evidence.append(Point(f"first asked: {quote(typed(first))}", first))
    if later := story.prompts_that(_asks_for_more, start=1):
        _, last = later[-1]
        words = f"{counted(len(later), 'later request')} may have changed the scope, the last: {quote(typed(last))}"
        audit.evidence.append(Point(words, last))
    tasks = [task for task in story.tasks if stage_number(task.todo) is None]
    binding = story.documents
    if story.goal and story.goal.source == "brief" and (verb := _asked_of_its_brief(story)):
        words = f"it was asked to {verb} {relative(binding[0].path, context.checkout)}, not to carry it out"
        audit.evidence.append(Point(words, file=binding[0].path, inferred=True))
        binding = binding[1:]
    later_briefs = [one for one in context.later_briefs if not _only_wrote(one, story)]
    documents = [*(one for thread in context.threads for one in thread.lists), *binding, *later_briefs]
    items = [(task.todo.text, task.made.position) for task in tasks if not task.is_done]
    items += [(item.text, 0) for document in documents for item in document.items if not item.done]
    lists = _Lists(context, audit, called_off(story, items))
    if ran := [task for task in tasks if _was_run_unticked(task, story)]:
        point = _naming("left unticked on a todo list, though its checks have since passed", ran)
        audit.missed.append(replace(point, inferred=True))
        tasks = [task for task in tasks if task not in ran]
    lists.todos(tasks, is_kept_up=not _has_left_its_todos(story))
    for thread in context.threads:
        lists.thread(thread)
    for document in binding:
        lists.document(document)
    for document in later_briefs:
        lists.document(document, guessed=True)
    if context.other_threads:
        audit.evidence.append(Point(f"open threads that it never touched: {', '.join(context.other_threads)}"))


def _was_run_unticked(task: Task, story: Story) -> bool:
    """An item under way that only says to run the checks, which have passed since."""
    if task.dropped or task.todo.status != "in_progress" or not only_runs_checks(task.todo.text):
        return False
    passes = [one for one in after(story.checks.all, task.changed.position) if one.result == "passed"]
    has_linted = "lint" not in task.todo.text.lower() or any(one.kind.kind in ("lint", "gate") for one in passes)
    return not story.checks.standing and has_linted and any(one.runs_tests for one in passes)


def _asks_for_more(prompt: Prompt) -> bool:
    return not is_assent(typed(prompt))


def _is_a_new_request(prompt: Prompt) -> bool:
    return _asks_for_more(prompt) and prompt.follows is not None and prompt.follows.state == "completed"


def _asked_of_its_brief(story: Story) -> str | None:
    """Short of carrying it out."""
    if not story.has_code_edits and all(asks_to_study(typed(prompt)) for _, prompt in story.prompts):
        return "study"
    return "write" if _only_wrote(story.documents[0], story) else None


def _only_wrote(brief: Document, story: Story) -> bool:
    """Whether a file that a prompt named is the session's product, which it has not since been told to act on."""
    first = next((edit for edit in story.acts.edited.all if edit.change.path == brief.path), None)
    if first is None or first.change.how != "replace" or any(item.done for item in brief.items):
        return False
    naming = [position for position, prompt in story.prompts if basename(brief.path) in prompt.text]
    if not naming or naming[-1] > first.position or after(story.code_edits, first.position):
        return False
    return not any(asks_to_carry_out(typed(prompt)) for position, prompt in story.prompts if position >= naming[-1])


def _has_left_its_todos(story: Story) -> bool:
    """Whether it has worked on several requests since a list that it writes whole, and has landed or never ticked."""
    last = story.acts.todos[-1] if story.acts.todos else None
    if not (last and isinstance(last.event, Todos) and last.event.whole):
        return False
    if not story.git.landing.landed and any(todo.status == "completed" for todo in last.event.items):
        return False
    starts = [position for position, _ in story.prompts_that(_is_a_new_request) if position > last.position]
    return sum(bool(between(story.edits, *turn)) for turn in pairwise([*starts, math.inf])) >= _MOVED_ON_AFTER


def _naming(words: str, tasks: list[Task]) -> Point:
    named = ", ".join(quote(task.todo.text, 60) for task in tasks[-_NAMED:])
    more = f", and {len(tasks) - _NAMED} before those" if len(tasks) > _NAMED else ""
    return Point(f"{words}: {named}{more}", tasks[-1].changed.event)


class _Lists:
    """Puts each list's items into the audit. An item that several documents have counts once."""

    def __init__(self, context: Context, audit: Audit, dropped: CalledOff) -> None:
        self._checkout, self._audit, self._dropped = context.checkout, audit, dropped
        self._seen: set[str] = set()

    def _unticked(self, point: Point, item: ListItem) -> None:
        """An unticked item is open, unless the person has called it off since."""
        if found := self._dropped.get(item):
            words = f"{quote(item[0])} was called off: {quote(found[1])}"
            self._audit.evidence.append(Point(words, found[0], inferred=True))
        else:
            self._audit.open.append(point)

    def todos(self, tasks: list[Task], *, is_kept_up: bool) -> None:
        audit, unticked = self._audit, [task for task in tasks if not task.dropped and not task.is_done]
        audit.request_judged |= bool(tasks) and is_kept_up
        if is_kept_up:
            for task in unticked:
                item = quote(task.todo.text)
                remedy = f"finish {item}, or take it off the list"
                point = Point(f"todo list: {item} is not ticked", task.changed.event, remedy=remedy)
                self._unticked(point, (task.todo.text, task.made.position))
        elif unticked:
            audit.missed.append(_naming("left unticked on a todo list, before it took other requests", unticked))
        kept = {task.todo.text for task in tasks if not task.dropped}
        lost = {task.todo.text: task for task in tasks if task.dropped and task.left_off and task.todo.text not in kept}
        if lost:
            audit.missed.append(_naming("left off a later todo list without being ticked", [*lost.values()]))
        if done := [task for task in tasks if task.is_done]:
            total = sum(not task.dropped for task in tasks)
            audit.done.append(Point(f"{len(done)} of {counted(total, 'todo')} ticked", done[-1].changed.event))

    def document(self, document: Document, *, guessed: bool = False) -> None:
        audit, name = self._audit, relative(document.path, self._checkout)
        items = [item for item in document.items if item.text.lower() not in self._seen]
        self._seen.update(item.text.lower() for item in items)
        if not items:
            return
        audit.request_judged = True
        ticked = sum(item.done for item in items)
        count = Point(f"{name} shows {ticked} of {len(items)} ticked", file=document.path)
        (audit.done if ticked else audit.evidence).append(count)
        for item in items:
            if not item.done:
                remedy = f"finish {quote(item.text)} and tick it in {name}"
                point = Point(f"{name}: {quote(item.text)} is not ticked", None, document.path, guessed, remedy)
                self._unticked(point, (item.text, 0))

    def thread(self, thread: Thread) -> None:
        audit = self._audit
        for document in thread.lists:
            self.document(document)
        for path in thread.reviews:
            name = relative(path, self._checkout)
            remedy = f"work through {name} and close it"
            audit.open.append(Point(f"the review {name} is still open", file=path, remedy=remedy))
        for path in thread.unreadable:
            name = relative(path, self._checkout)
            audit.open.append(Point(f"{name} cannot be read", file=path, remedy=f"make {name} a readable text file"))
        audit.evidence.append(Point(f"the thread would become done.thread.{thread.number}.{thread.slug}/"))
