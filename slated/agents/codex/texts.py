"""The whole text behind an event, from Codex's rollouts."""

from slated.agents.codex.calls import command_text
from slated.agents.codex.decoder import argument_of, content_text, prompt_text
from slated.agents.codex.javascript import nested_calls
from slated.agents.codex.outputs import YIELDED, direct_chunk, parts_of, script_chunk, script_output
from slated.agents.codex.records import decode_object
from slated.agents.codex.reviews import readable
from slated.agents.jsonl import Json, object_of, text_at
from slated.agents.texts import Record, command_and_output, dialog, records_of, replacement
from slated.events import Command, Event, PlanProposal, Prompt, Question, Turn


def text_of(event: Event) -> str | None:
    if (records := records_of(event, _innermost)) is None:
        return None
    own, last = records[0], records[-1].value
    if isinstance(event, Prompt):
        return text_at(object_of(last.get("goal")), "objective").strip() or prompt_text(_message(last))
    if isinstance(event, Turn):
        return readable(_message(last))
    if isinstance(event, Question):
        if own.value.get("type") == "AgentMessage" and not own.value.get("questions"):
            return dialog({"questions": [{"question": content_text(last)}]})
        return dialog(own.value if "questions" in own.value else object_of(_argument(own)))
    if isinstance(event, PlanProposal):
        return text_at(own.value, "text") or None
    if isinstance(event, Command):
        if "command" in last:  # its item
            return command_and_output(command_text(last["command"]), text_at(last, "aggregated_output"))
        arguments = object_of(_argument(own))
        return command_and_output(command_text(arguments.get("cmd") or arguments.get("command")), _output(records[1:]))
    if "changes" in last:
        return "".join(_diff(path, object_of(change)) for path, change in object_of(last["changes"]).items())
    patch = _argument(own)
    return patch if isinstance(patch, str) else text_at(object_of(patch), "input")


def _innermost(line: bytes) -> Json:
    """A line's item, or its payload, or the line itself in the oldest format."""
    record = decode_object(line)
    payload = object_of(record.get("payload")) or record
    return object_of(payload.get("item")) or payload


def _message(record: Json) -> str:
    return text_at(record, "last_agent_message", "message") or content_text(record)


def _argument(call: Record[Json]) -> object:
    argument = argument_of(call.value)
    is_script = call.value.get("name") == "exec" and isinstance(argument, str)
    return list(nested_calls(str(argument)))[call.part].argument if is_script else argument


def _output(results: list[Record[Json]]) -> str:
    outputs, printed = [], []
    for record, part in results:
        parts = parts_of(record.get("output"))
        if not part:
            outputs.append(direct_chunk("\n".join(parts)).output)
            continue
        printed += script.parts if (script := script_output(parts)) else []
        if part != YIELDED:
            outputs.append(script_chunk(printed, part).output)
            printed = []
    return "".join(outputs)


def _diff(path: str, change: Json) -> str:
    content, moved = text_at(change, "content"), text_at(change, "move_path")
    if change.get("type") == "add":
        return f"--- /dev/null\n+++ {path}\n{replacement('', content)}"
    if change.get("type") == "delete":
        return f"--- {path}\n+++ /dev/null\n{replacement(content, '')}"
    return f"--- {path}\n+++ {moved or path}\n" + text_at(change, "unified_diff").removesuffix("\n") + "\n"
