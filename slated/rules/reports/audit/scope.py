"""The lists that say what the session was to do: its todos, brief, plan doc and threads."""

from slated.base import wording
from slated.base.paths import relative
from slated.events import stage_number
from slated.facts import Document, Thread
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.story import Point, Story, quote, typed
from slated.rules.todos import tasks_of
from slated.text import counted


def judge(story: Story, context: Context, audit: Audit) -> None:
    prompts = [prompt for _, prompt in story.prompts]
    if prompts:
        audit.evidence.append(Point(f"first asked: {quote(typed(prompts[0]))}", prompts[0]))
    if later := [prompt for prompt in prompts[1:] if not wording.is_assent(typed(prompt))]:
        words = (
            f"{counted(len(later), 'later request')} may have changed the scope, the last: {quote(typed(later[-1]))}"
        )
        audit.evidence.append(Point(words, later[-1]))
    _todos(story, audit)
    seen: set[str] = set()
    for thread in context.threads:
        _thread(thread, story, context, audit, seen)
    for document in (*story.documents, *context.later_briefs):
        _document(document, story, context, audit, seen)
    if context.other_threads:
        audit.evidence.append(Point(f"open threads that it never touched: {', '.join(context.other_threads)}"))


def _unticked(point: Point, item: str, since: int, story: Story, audit: Audit) -> None:
    """Open, unless the person has called it off since."""
    if found := story.called_off(item, since):
        audit.evidence.append(Point(f"{quote(item)} was called off: {quote(found[1])}", found[0], inferred=True))
    else:
        audit.open.append(point)


def _todos(story: Story, audit: Audit) -> None:
    tasks = [task for task in tasks_of(story.acts) if stage_number(task.todo) is None]
    audit.request_judged |= bool(tasks)
    for task in tasks:
        item, event = quote(task.todo.text), task.changed.event
        if not task.dropped and not task.is_done:
            point = Point(f"todo list: {item} is not ticked", event, remedy=f"finish {item}, or take it off the list")
            _unticked(point, task.todo.text, task.made.position, story, audit)
    kept = {task.todo.text for task in tasks if not task.dropped}
    if lost := {
        task.todo.text: task for task in tasks if task.dropped and task.left_off and task.todo.text not in kept
    }:
        words = f"left off a later todo list without being ticked: {', '.join(quote(text, 60) for text in lost)}"
        audit.missed.append(Point(words, list(lost.values())[-1].changed.event))
    if done := [task for task in tasks if task.is_done]:
        total = sum(not task.dropped for task in tasks)
        audit.done.append(Point(f"{len(done)} of {counted(total, 'todo')} ticked", done[-1].changed.event))


def _document(document: Document, story: Story, context: Context, audit: Audit, seen: set[str]) -> None:
    name, guessed = relative(document.path, context.checkout), document in context.later_briefs
    items = [item for item in document.items if item.text.lower() not in seen]
    seen.update(item.text.lower() for item in items)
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
            _unticked(point, item.text, 0, story, audit)


def _thread(thread: Thread, story: Story, context: Context, audit: Audit, seen: set[str]) -> None:
    for document in thread.lists:
        _document(document, story, context, audit, seen)
    for path in thread.reviews:
        name = relative(path, context.checkout)
        audit.open.append(
            Point(f"the review {name} is still open", file=path, remedy=f"work through {name} and close it")
        )
    for path in thread.unreadable:
        name = relative(path, context.checkout)
        audit.open.append(Point(f"{name} cannot be read", file=path, remedy=f"make {name} a readable text file"))
    audit.evidence.append(Point(f"the thread would become done.thread.{thread.number}.{thread.slug}/"))
