"""The whole text behind an event, in the one form that every adapter gives."""

import json
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from slated.agents.jsonl import Json, objects_of, text_at
from slated.agents.lines import lines_at
from slated.base.references import LAST_PART, Reference, part_of
from slated.events import Call, Command, Edit, Event, PlanProposal, Prompt, Question, Read, Turn

T = TypeVar("T")


class Record(NamedTuple, Generic[T]):
    value: T
    part: int


def has_text(event: Event) -> bool:
    if isinstance(event, Turn):
        return bool(event.record and event.text) and event.state != "error"
    return (isinstance(event, Prompt | Question | PlanProposal) or keeps_result(event)) and bool(event.record)


def keeps_result(event: Event) -> bool:
    return isinstance(event, Command | Edit) or (isinstance(event, Read) and event.is_markdown)


def records_of(
    event: Event, decode: Callable[[bytes], T], read: Callable[[str, list[Reference]], list[bytes] | None] = lines_at
) -> list[Record[T]] | None:
    """An event's own record, then those of its results. None where it has no text, or any of them has changed."""
    references = [event.record, *(event.results if isinstance(event, Call) else ())]
    parts = list(map(part_of, references))
    if not has_text(event) or LAST_PART in parts or (lines := read(event.file, references)) is None:
        return None
    return [Record(decode(line), part) for line, part in zip(lines, parts, strict=True)]


def command_and_output(command: str, output: str) -> str:
    return f"$ {command}\n{output}"


def dialog(arguments: Json) -> str:
    """A dialog as JSON: a list of pairs, each a question and its options."""
    questions = objects_of(arguments.get("questions"))
    return json.dumps([(text_at(one, "question", "title"), _options(one.get("options"))) for one in questions])


def _options(options: object) -> list[str]:
    if isinstance(options, list) and all(isinstance(option, str) for option in options):
        return options
    return [
        ": ".join(filter(None, (text_at(one, "label"), text_at(one, "description")))) for one in objects_of(options)
    ]


def replacement(old: str, new: str) -> str:
    """The diff of an edit whose result gives none."""
    return "".join(f"{sign}{line}\n" for sign, text in (("-", old), ("+", new)) for line in _lines(text))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
