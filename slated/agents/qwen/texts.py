"""The whole text behind an event, from Qwen Code's records."""

from slated.agents.jsonl import text_at
from slated.agents.qwen import tools
from slated.agents.qwen.background import notices_in, output_in
from slated.agents.qwen.records import FunctionCall, Record, decode_record
from slated.agents.texts import command_and_output, dialog, records_of
from slated.events import Command, Event, PlanProposal, Prompt, Question, Read, Turn


def text_of(event: Event) -> str | None:
    if (records := records_of(event, decode_record)) is None:
        return None
    (record, part), *results = records
    if isinstance(event, Prompt):
        return (record.command[1] if event.command else record.typed).strip()
    if isinstance(event, Turn):
        return record.text
    _, arguments = (record.parts[part].function_call or FunctionCall()).unwrapped()
    result, notice = results[-1] if results else (Record(), 0)
    match event:
        case Read():
            return result.said
        case Question():
            return dialog(arguments)
        case PlanProposal():
            return text_at(arguments, "plan")
        case Command():
            return command_and_output(text_at(arguments, "command"), _output(result, notice))
    return text_at(arguments, "content") or tools.diff_in(result) or tools.replacement_in(arguments)


def _output(result: Record, notice: int) -> str:
    if result.subtype == "notification":
        return output_in(notices_in(result.text)[notice])[0]
    return tools.printed_by(result).output
