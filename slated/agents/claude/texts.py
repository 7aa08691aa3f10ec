"""The whole text behind an event, from Claude Code's rows."""

from slated.agents.claude.decoder import decode_row, prompt_text, reply_text
from slated.agents.claude.records import Block, Message, Row
from slated.agents.claude.results import polled_output, result_text, saved_output
from slated.agents.jsonl import Json, loose, number_at, object_of, objects_of, text_at
from slated.agents.lines import MAX_LINE
from slated.agents.texts import Record, command_and_output, dialog, records_of, replacement
from slated.events import Command, Event, PlanProposal, Prompt, Question, Read, Turn


def text_of(event: Event) -> str | None:
    if (records := records_of(event, decode_row)) is None:
        return None
    own, *results = records
    if isinstance(event, Prompt):
        return prompt_text(own.value).strip()
    if isinstance(event, Turn):
        return reply_text(own.value.message or Message())
    if isinstance(event, Read):
        return result_text(_block(results[0])) if results else None
    arguments = object_of(_block(own).input)
    details = loose(results[0].value.tool_use_result) if results else {}
    if isinstance(event, Question):
        return dialog(arguments)
    if isinstance(event, PlanProposal):
        return text_at(arguments, "plan") or None
    if isinstance(event, Command):
        return command_and_output(text_at(arguments, "command"), _output(event, results, details))
    if hunks := objects_of(details.get("structuredPatch")):
        return "".join(map(_hunk, hunks))
    if "content" in arguments or "new_source" in arguments:
        return text_at(arguments, "content", "new_source")
    edits = objects_of(arguments.get("edits")) or [arguments]
    return "".join(replacement(text_at(edit, "old_string"), text_at(edit, "new_string")) for edit in edits)


def _block(record: Record[Row]) -> Block:
    content = record.value.message and record.value.message.content
    return content[record.part] if isinstance(content, list) else Block()


def _output(command: Command, results: list[Record[Row]], details: Json) -> str:
    if len(results) > 1:  # it ran in the background, and was polled
        return polled_output(result_text(_block(results[1])))
    named = text_at(details, "persistedOutputPath")
    saved = saved_output(command.file, named, MAX_LINE) if named else None
    return saved or (result_text(_block(results[0])) if results else "")


def _hunk(hunk: Json) -> str:
    old, new = (f"{number_at(hunk, f'{side}Start')},{number_at(hunk, f'{side}Lines')}" for side in ("old", "new"))
    lines = hunk.get("lines")
    return "".join(f"{line}\n" for line in (f"@@ -{old} +{new} @@", *(lines if isinstance(lines, list) else ())))
