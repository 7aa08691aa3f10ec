"""The whole text behind an event, from pi's entries."""

from slated.agents.jsonl import text_at
from slated.agents.pi import tools
from slated.agents.pi.prompts import typed_in
from slated.agents.pi.records import Block, Message, Part, decode_entry, parts_of
from slated.agents.texts import command_and_output, dialog, records_of
from slated.events import Command, Edit, Event, Prompt, Question, Read


def _parts(line: bytes) -> list[Part]:
    return list(parts_of(decode_entry(line).message or Message()))


def text_of(event: Event) -> str | None:
    if (records := records_of(event, _parts)) is None:
        return None
    own, last = (parts[number] for parts, number in (records[0], records[-1]))
    result = last if isinstance(last, Message) else Message()
    if not isinstance(own, Block):
        return typed_in(result.text).text if isinstance(event, Prompt) else result.text
    match event:
        case Read():
            return result.text
        case Command():
            return command_and_output(text_at(own.named_arguments, "command"), tools.printed_by(result).output)
        case Question():
            return dialog({"questions": tools.questions_in(own.named_arguments)})
        case Edit():
            return tools.patch_in(result) or tools.edit_text(own)
    return None
