"""The whole text behind an event, from OpenCode's database."""

import sqlite3

from slated.agents.hosts import without_instructions
from slated.agents.jsonl import object_of, text_at
from slated.agents.opencode_family import database
from slated.agents.opencode_family.decoder import identity, words_of
from slated.agents.texts import command_and_output, dialog, has_text, replacement
from slated.base.references import refers_to
from slated.events import Call, Command, Event, PlanProposal, Prompt, Question, Read


def text_of(event: Event) -> str | None:
    try:
        message = database.message_with(event.file, event.offset) if has_text(event) else None
    except (sqlite3.Error, TypeError):
        return None
    if message is None:
        return None
    words = "" if isinstance(event, Call) else words_of(message)
    if not refers_to(event.record, identity(message, event.offset, words)):
        return None
    if isinstance(event, Prompt):
        is_quoted = words.startswith('"') and not event.text.startswith('"')  # by `opencode run`
        return without_instructions(words.strip('"') if is_quoted else words).strip()
    if not isinstance(event, Call):
        return words
    state = object_of(dict(message.parts)[event.offset].get("state"))
    if isinstance(event, Read):
        return text_at(state, "output")
    arguments, details = object_of(state.get("input")), object_of(state.get("metadata"))
    if isinstance(event, Question):
        return dialog(arguments)
    if isinstance(event, PlanProposal):
        return None  # it is in a file of its own
    if isinstance(event, Command):
        output = text_at(state, "output", "error") or text_at(details, "output")
        return command_and_output(text_at(arguments, "command"), "" if output == "(no output)" else output)
    given = text_at(arguments, "content", "patchText") or text_at(details, "diff")
    return given or replacement(text_at(arguments, "oldString"), text_at(arguments, "newString"))
