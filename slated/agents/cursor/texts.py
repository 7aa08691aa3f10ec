"""The whole text behind an event, from Cursor's records. They have no output and no file that was read."""

from slated.agents.cursor.records import decode_record
from slated.agents.cursor.tools import edit_text
from slated.agents.jsonl import text_at
from slated.agents.texts import command_and_output, records_of
from slated.events import Command, Edit, Event, Prompt, Turn


def text_of(event: Event) -> str | None:
    if (records := records_of(event, decode_record)) is None:
        return None
    record, number = records[0]
    match event:
        case Prompt():
            return record.request[0]
        case Turn():
            return record.reply
        case Command():
            return command_and_output(text_at(record.calls[number].arguments, "command"), "")
        case Edit():
            return edit_text(record.calls[number])
    return None
