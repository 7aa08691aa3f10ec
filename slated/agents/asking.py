"""Questions and todo lists, which every agent writes in nearly the same shape."""

import sys
from functools import lru_cache

from slated.agents.jsonl import Json, objects_of, text_at
from slated.events import Question, Todo, Todos


def question_from(arguments: Json) -> Question:
    questions = objects_of(arguments.get("questions"))
    options = objects_of(questions[0].get("options")) if len(questions) == 1 else []
    text = " ".join(text_at(question, "question") for question in questions)[:600]
    return Question(text, tuple(text_at(option, "label")[:60] for option in options[:8]))


def todos_from(items: object, text_key: str) -> Todos:
    return Todos(tuple(_todo(text_at(item, text_key)[:200], text_at(item, "status")) for item in objects_of(items)))


@lru_cache(maxsize=256)  # each list repeats most of the last one
def _todo(text: str, status: str) -> Todo:
    return Todo(text, sys.intern(status))
