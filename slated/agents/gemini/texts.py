"""The whole text behind an event, from Gemini CLI's records."""

from slated.agents.gemini.decoder import decode_record, prompt_text
from slated.agents.gemini.document import is_document, messages_at
from slated.agents.gemini.tools import output_of
from slated.agents.jsonl import object_of, objects_of, text_at
from slated.agents.lines import lines_at
from slated.agents.texts import command_and_output, records_of, replacement
from slated.events import Command, Event, Prompt, Read, Turn


def text_of(event: Event) -> str | None:
    if (records := records_of(event, decode_record, messages_at if is_document(event.file) else lines_at)) is None:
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
    if isinstance(event, Command):
        return command_and_output(text_at(arguments, "command"), output_of(call))
    if call.get("name") == "write_file":
        return text_at(arguments, "content")
    diff = text_at(object_of(call.get("resultDisplay")), "fileDiff")
    return diff or replacement(text_at(arguments, "old_string"), text_at(arguments, "new_string"))
