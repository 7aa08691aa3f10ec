"""Follow each item of a todo list through its rewrites and updates."""

from dataclasses import dataclass

from msgspec.structs import replace

from slated.base import wording
from slated.events import Todo, Todos
from slated.rules.acts import Act, Acts

_REWORDED = 0.6  # the share of its words that an item keeps


@dataclass(eq=False, slots=True)
class Task:
    todo: Todo
    made: Act
    changed: Act
    left_off: bool = False

    @property
    def is_done(self) -> bool:
        return self.todo.status == "completed"

    @property
    def dropped(self) -> str | None:
        """The record that says so."""
        if self.todo.status in ("deleted", "cancelled"):
            return f"task {self.todo.status}"
        return "left off a later todo list" if self.left_off and not self.is_done else None


def tasks_of(acts: Acts) -> list[Task]:
    """In the order in which they first appeared."""
    tasks: list[Task] = []
    by_id: dict[str, Task] = {}
    listed: list[Task] = []
    for act in acts.todos:
        assert isinstance(act.event, Todos)
        if act.event.whole:
            listed = _rewritten(listed, act, act.event.items)
            tasks += [task for task in listed if task.made is act]
            continue
        (todo,) = act.event.items
        if (task := by_id.get(todo.id)) and not act.event.plans and not (todo.text and task.dropped):
            task.todo, task.changed = _updated(task.todo, todo), act
        elif todo.text:
            tasks.append(Task(todo, act, act))
            by_id |= {todo.id: tasks[-1]} if todo.id else {}
    return tasks


def _updated(old: Todo, new: Todo) -> Todo:
    description = old.description if new.description is None else new.description
    return replace(old, text=new.text or old.text, status=new.status or old.status, description=description)


def _rewritten(before: list[Task], act: Act, items: tuple[Todo, ...]) -> list[Task]:
    texts = {todo.text for todo in items}
    kept = {task.todo.text: task for task in before if task.todo.text in texts}
    gone, listed = [task for task in before if kept.get(task.todo.text) is not task], []
    for todo in items:
        task = kept.pop(todo.text, None) or next((old for old in gone if _rewords(todo, old)), None)
        if task is None:
            task = Task(todo, act, act)
        elif task.todo != todo:
            task.todo, task.changed = todo, act
        gone = [old for old in gone if old is not task]
        listed.append(task)
    for task in gone:
        task.left_off, task.changed = True, task.changed if task.is_done else act
    return listed


def _rewords(todo: Todo, old: Task) -> bool:
    if old.is_done and todo.status != "completed":
        return False
    new_words, old_words = wording.key_words(todo.text), wording.key_words(old.todo.text)
    return max(wording.share(new_words, old_words), wording.share(old_words, new_words)) >= _REWORDED
