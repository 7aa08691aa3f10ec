"""Qwen Code's tool calls as events, and what their results say."""

import re

from slated.agents.asking import question_from, todos_from
from slated.agents.gemini_tools import common_call
from slated.agents.jsonl import Json, number_at, text_at
from slated.agents.printed import Printed
from slated.agents.qwen.records import Record
from slated.agents.texts import replacement
from slated.base.changes import Change, patched_by
from slated.base.paths import absolute
from slated.events import Call, Delegation, Edit, PlanProposal, ToolUse, Wait
from slated.log import Log
from slated.text import first_heading

_OUTPUT = re.compile(r"^Directory: .*\nOutput(?: \(stdout and stderr combined\))?: ", re.M)
_BEFORE_THE_ERROR = re.compile(r"(.*)\n(?:Execution )?Error: ", re.S)
_TRAILER = re.compile(r"(-?\d{1,9})\nSignal: (?:0|\(none\))\n(?:Background PIDs: .*\n)?Process Group PGID: ")
_TOO_LARGE = "Tool output was too large"
_SAVED_TO = re.compile(r"has been saved to: (.+)")
_NEVER_RAN = re.compile(r"User did not allow|not found in registry|(?i:\b(?:declined|denied|blocked)\b)")


def call_for(name: str, arguments: Json, log: Log) -> Call:
    match name:
        case "edit" | "replace":
            path = absolute(text_at(arguments, "file_path"), log.folder)
            return Edit((patched_by(path, replacement_in(arguments)),), started=False)
        case "notebook_edit":
            return Edit((Change(absolute(text_at(arguments, "notebook_path"), log.folder)),), started=False)
        case "todo_write":
            return todos_from(arguments.get("todos"), "content")
        case "ask_user_question":
            return question_from(arguments)
        case "exit_plan_mode":
            return PlanProposal(first_heading(text_at(arguments, "plan")))
        case "agent" | "task":
            return Delegation(text_at(arguments, "description", "subagent_type")[:200])
        case "web_fetch":
            return ToolUse(name, text_at(arguments, "url")[:200], asks_first=True)
        case "exec":  # code mode: the calls of its script leave no record
            return ToolUse(name, asks_first=True)
        case "skill":  # over at once, unless it asks
            return ToolUse(name, text_at(arguments, "skill")[:200], started=False)
        case "monitor":
            return Wait(f"watching {text_at(arguments, 'description', 'command')[:200]}", started=False)
        case "loop_wakeup":
            return Wait(f"a wakeup: {text_at(arguments, 'reason', 'prompt')[:200]}".rstrip(": "))
    detail = text_at(arguments, "url", "task_id")[:200]
    return common_call(name, arguments, log) or ToolUse(name[:120], detail, asks_first=name.startswith("mcp__"))


def replacement_in(arguments: Json) -> str:
    return replacement(text_at(arguments, "old_string"), text_at(arguments, "new_string"))


def diff_in(result: Record) -> str:
    """Empty in a subagent's file, and where it was too long to be kept."""
    display = result.display
    diff = text_at(display, "fileDiff")
    return diff if "\n@@" in diff and not display.get("fileDiffTruncated") else ""


def never_ran(result: Record) -> bool:
    if result.execution:
        return result.execution == "not_started"
    has_output = result.said.startswith(("Command", "Directory: ", _TOO_LARGE)) or "\nExit Code: " in result.said
    return not has_output and _NEVER_RAN.search(result.said, 0, 200) is not None


def is_cancelled(result: Record) -> bool:
    return result.status == "cancelled" or result.said.startswith("[Operation Cancelled]")


def printed_by(result: Record) -> Printed:
    if (display := result.display).get("type") == "shell_result":
        has_exited = display.get("outcome") in ("completed", "failed") and not display.get("signal")
        code = number_at(display, "exitCode") if has_exited else None
        return Printed(text_at(display, "output"), code, not display.get("truncated"))
    return _printed_in(result.said)


def _printed_in(said: str) -> Printed:
    """Subagents and older releases keep only the words that went to the model."""
    before, _, after = said.rpartition("\nExit Code: ")
    if not said.startswith(("Command: ", "Directory: ", _TOO_LARGE)) or not (trailer := _TRAILER.match(after)):
        return Printed(said, None)
    opening = _OUTPUT.search(before)
    found = _BEFORE_THE_ERROR.match(before, opening.end() if opening else 0)
    output = found[1] if found else ""
    return Printed("" if output == "(empty)" else output, int(trailer[1]), not said.startswith(_TOO_LARGE))


def saved_output(result: Record) -> str:
    """The file that holds the whole of an output that was cut."""
    found = _SAVED_TO.search(result.said, 0, 2000) if result.said.startswith(_TOO_LARGE) else None
    return found[1] if found else ""
