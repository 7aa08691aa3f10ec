"""The whole text behind an event, from Gemini CLI's records."""

from functools import partial

from slated.agents.document import messages_at
from slated.agents.gemini.decoder import decode_record, prompt_text
from slated.agents.gemini.document import is_document, messages_in
from slated.agents.gemini.tools import output_of
from slated.agents.jsonl import object_of, objects_of, text_at
from slated.agents.lines import lines_at
from slated.agents.texts import command_and_output, dialog, records_of, replacement
from slated.events import Command, Event, PlanProposal, Prompt, Question, Read, Turn


def text_of(event: Event) -> str | None:
    read = partial(messages_at, messages_in) if is_document(event.file) else lines_at
    if (records := records_of(event, decode_record, read)) is None:
        return None
    message, part = records[-1]  # a call is written again, whole, with its result
    if isinstance(event, Prompt):
        return prompt_text(message).strip()
    if isinstance(event, Turn):
        return text_at(message, "content")
    call = objects_of(message.get("toolCalls"))[part]
    if isinstance(event, Read):
        return output_of(call)
    arguments = object_of(call.get("args"))
    if isinstance(event, Question):
        return dialog(arguments)
    if isinstance(event, PlanProposal):
        return None  # it is in a file of its own
    if isinstance(event, Command):
        return command_and_output(text_at(arguments, "command"), output_of(call))
    if call.get("name") == "write_file":
        return text_at(arguments, "content")
    diff = text_at(object_of(call.get("resultDisplay")), "fileDiff")
    return diff or replacement(text_at(arguments, "old_string"), text_at(arguments, "new_string"))
