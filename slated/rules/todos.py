"""Follow each item of a todo list through its rewrites and updates."""

from dataclasses import dataclass
from heapq import merge

from msgspec.structs import replace

from slated.base.overlaps import Overlaps
from slated.events import Todo, Todos
from slated.prose.wording import key_words, says_the_same
from slated.rules.acts import Act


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
        """The record that says that the task was dropped."""
        if self.todo.status in ("deleted", "cancelled"):
            return f"task {self.todo.status}"
        return "left off a later todo list" if self.left_off and not self.is_done else None


def tasks_of(changes: list[Act]) -> list[Task]:
    """The tasks, in the order in which they first appeared."""
    tasks: list[Task] = []
    by_id: dict[str, Task] = {}
    listed: list[Task] = []
    for act in changes:
        assert isinstance(act.event, Todos)
        if act.event.whole:
            listed = _rewritten(listed, act, act.event.items)
            tasks += [task for task in listed if task.made is act]
            continue
        for todo in act.event.items:
            if (task := by_id.get(todo.id)) and not act.event.plans and not (todo.text and task.dropped):
                if task.is_done and todo.status == "deleted":  # it only tidies the list
                    by_id.pop(todo.id).left_off = True
                elif (updated := _updated(task.todo, todo)) != task.todo:
                    task.todo, task.changed = updated, act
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
    gone, listed = _Gone([task for task in before if kept.get(task.todo.text) is not task], items), []
    for number, todo in enumerate(items):
        task = kept.pop(todo.text, None) or gone.take_reworded(todo)
        if task is None and len(before) == len(items):
            task = gone.take_if_alike(before[number], todo)
        if task is None:
            task = Task(todo, act, act)
        elif task.todo != todo:
            task.todo, task.changed = todo, act
        listed.append(task)
    for task in gone.tasks.values():
        task.left_off, task.changed = True, task.changed if task.is_done else act
    return listed


class _Gone:
    """The tasks whose text a new list lacks, though it may have them in other words."""

    def __init__(self, tasks: list[Task], items: tuple[Todo, ...]) -> None:
        self.tasks = dict(enumerate(tasks))
        self._numbers = {task: number for number, task in self.tasks.items()}
        questions = [key_words(todo.text) for todo in items] if tasks else []
        self._open, self._done = (Overlaps(says_the_same, questions) for _ in range(2))
        for number, task in self.tasks.items():
            (self._done if task.is_done else self._open).add(number, key_words(task.todo.text))

    def take_reworded(self, todo: Todo) -> Task | None:
        """The first task that `todo` rewords. What was done is not reworded into something still to do."""
        if not self.tasks:
            return None
        words = key_words(todo.text)
        groups = (self._open, self._done) if todo.status == "completed" else (self._open,)
        searches = [search for group in groups for search in (group.holding(words), group.held_by(words))]
        if (first := next(merge(*searches), None)) is None:
            return None
        for group in groups:
            group.discard(first)
        return self.tasks.pop(first)

    def take_if_alike(self, task: Task, todo: Todo) -> Task | None:
        """An open task whose place in the list `todo` has taken, if they open alike and share another key word."""
        number, old, new = self._numbers.get(task, -1), task.todo.text, todo.text
        is_alike = old.split()[:1] == new.split()[:1] and len(key_words(old) & key_words(new)) > 1
        if number not in self.tasks or task.is_done or not is_alike:
            return None
        self._open.discard(number)
        return self.tasks.pop(number)
