"""The whole text behind an event, from Cline's messages."""

from functools import partial

from slated.agents.cline import tools
from slated.agents.cline.records import Result, decode_message, messages_in, results_of, typed_in
from slated.agents.document import messages_at
from slated.agents.jsonl import text_at
from slated.agents.texts import command_and_output, dialog, records_of
from slated.events import Command, Edit, Event, Prompt, Question, Read, Turn


def text_of(event: Event) -> str | None:
    if (records := records_of(event, decode_message, partial(messages_at, messages_in))) is None:
        return None
    (message, part), *answers = records
    if isinstance(event, Prompt):
        return typed.text if (typed := typed_in(message)) else None
    if not (operations := tools.operations_in(message)):
        return message.text
    operation, result = operations[part], Result()
    for answer, number in answers:
        result = [one for block in answer.blocks if block.type == "tool_result" for one in results_of(block)][number]
    match event:
        case Turn():
            return text_at(operation.arguments, "summary")
        case Read():
            return tools.content_read(result)
        case Command():
            return command_and_output(tools.command_line(operation.arguments), tools.printed_by(result).output)
        case Question():
            return dialog({"questions": [operation.arguments]})
        case Edit():
            return tools.edit_text(operation, result)
    return None
