"""The whole text behind an event, from Copilot's records."""

from slated.agents.copilot import tools
from slated.agents.copilot.records import Data, data_of, decode_record
from slated.agents.copilot.shells import printed_by
from slated.agents.copilot.worker import SLASH_COMMAND
from slated.agents.jsonl import text_at
from slated.agents.texts import command_and_output, dialog, records_of
from slated.events import Command, Event, PlanProposal, Prompt, Question, Read, Turn


def _decode(line: bytes) -> Data:
    return data_of(decode_record(line))


def text_of(event: Event) -> str | None:
    if (records := records_of(event, _decode)) is None:
        return None
    own, result = records[0].value, records[-1].value
    match event:
        case Prompt():
            return (SLASH_COMMAND.sub("", own.typed, count=1) if event.command else own.typed).strip()
        case Turn():
            return own.content or own.summary
        case Read():
            return result.said
        case Command():
            return command_and_output(text_at(own.named_arguments, "command"), printed_by(result).output)
        case Question():
            text, options = tools.question_in(own.named_arguments)
            return dialog({"questions": [{"question": text, "options": options}]})
        case PlanProposal():
            return text_at(own.named_arguments, "summary")
    return tools.edit_text(own) if tools.tool_of(own) == "create" else tools.diff_in(result) or tools.edit_text(own)
