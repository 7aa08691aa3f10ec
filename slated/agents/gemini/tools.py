"""Gemini CLI's tool calls as events, and what their results say."""

import re

from slated.agents.asking import question_from, todos_from
from slated.agents.gemini_tools import common_call
from slated.agents.jsonl import Json, number_at, object_of, objects_of, text_at
from slated.base.changes import diffed
from slated.base.paths import basename
from slated.events import Call, Command, Delegation, Edit, PlanApproved, PlanProposal, ToolUse
from slated.log import Log

_FRAME = re.compile(r"\A<untrusted_context>\n|\n</untrusted_context>\Z")
_TRAILER = re.compile(
    r"(?:\nExit Code: (-?\d{1,9}))?(\nSignal: \w+)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?\Z"
)
_OLDER_TRAILER = re.compile(
    r"\nError: \(none\)\nExit Code: (-?\d{1,9})\nSignal: (?:0|\(none\))\nBackground PIDs: .*\nProcess Group PGID: .*\Z"
)
_IN_THE_BACKGROUND = re.compile(r"Command (?:moved to background \(|is running in background\. )PID: (\d+)")
_NEVER_RAN = ("denied", "not allowed", "blocked")
_RESULT_WITHHELD = "Tool result blocked: "  # by a hook, such as a linter's, after the call has run


def call_for(name: str, arguments: Json, log: Log) -> Call:
    if call := common_call(name, arguments, log):
        if isinstance(call, Command):
            call.may_skip_hooks = True  # 0.61.0 and 0.72.0 set `core.hooksPath` to nothing
        return call
    match name:
        case "write_todos":
            return todos_from(arguments.get("todos"), "description")
        case "ask_user":
            return question_from(arguments)
        case "exit_plan_mode":
            return PlanProposal(basename(text_at(arguments, "plan_filename", "plan_path")))
        case "web_fetch":
            return ToolUse(name, text_at(arguments, "url", "prompt")[:200], asks_first=True)
        case "invoke_agent":
            return Delegation(text_at(arguments, "prompt", "agent_name")[:200])
        case "enter_plan_mode" | "activate_skill" | "save_memory":  # over at once, unless it asks
            return ToolUse(name, text_at(arguments, "name")[:200], started=False)
    return ToolUse(name[:120], text_at(arguments, "name", "title")[:200], asks_first=name.startswith("mcp_"))


def response_of(record: Json) -> str:
    responses = (
        object_of(object_of(part.get("functionResponse")).get("response")) for part in objects_of(record.get("result"))
    )
    said = _FRAME.sub("", "\n".join(text_at(response, "output", "error") for response in responses))
    return _from_older_form(said, text_at(object_of(record.get("args")), "command"))


def _from_older_form(said: str, command: str) -> str:
    """Older releases repeat the command and its folder, and give every field of the trailer."""
    opening = f"Command: {command}\nDirectory: "
    if not said.startswith(opening) or not (trailer := _OLDER_TRAILER.search(said, max(0, len(said) - 600))):
        return said
    output = said[len(opening) : trailer.start()].partition("\n")[2]
    return f"{output}\nExit Code: {trailer[1]}"


def output_of(record: Json) -> str:
    """What a command printed, without the words around it."""
    said = response_of(record)
    trailer = _TRAILER.search(said, max(0, len(said) - 600))
    output = said[: trailer.start() if trailer else None].removeprefix("Output: ")
    return "" if output == "(empty)" else output


def background_log(record: Json, said: str) -> str:
    """The name of the file that takes a background command's output, for the call that starts it or reads it."""
    started = _IN_THE_BACKGROUND.match(said)
    pid = started[1] if started else number_at(object_of(record.get("args")), "pid")
    return f"background-{pid}.log" if pid else ""


def settle(call: Call, record: Json, said: str, log: Log) -> None:
    status = record.get("status")
    if text_at(record, "resultDisplay").startswith(_RESULT_WITHHELD):
        if isinstance(call, Command):
            log.finish(call, None, "", complete=False)
        else:
            log.settle(call, "ok" if isinstance(call, Edit) else "failed")
    elif status != "success":
        never_ran = any(words in said[:200] for words in _NEVER_RAN) or (
            status == "error" and isinstance(call, Command)
        )
        log.settle(call, "refused" if never_ran else "stopped" if status == "cancelled" else "failed")
    elif isinstance(call, Command):
        _command(call, said, log)
    elif isinstance(call, Delegation):
        call.agent_id = text_at(record, "agentId")
        log.settle(call, "ok" if "Termination Reason: GOAL" in said[:300] else "stopped")
    else:
        log.settle(call, "ok")
        if (
            isinstance(call, Edit)
            and record["name"] == "replace"
            and (diff := text_at(object_of(record.get("resultDisplay")), "fileDiff"))
        ):
            call.changes = (diffed(call.changes[0].path, diff),)
        elif isinstance(call, PlanProposal) and said.startswith("Plan approved"):
            log.add(PlanApproved(call.title))
            log.plan_mode(False)
        elif record["name"] == "enter_plan_mode":
            log.plan_mode(True)


def _command(command: Command, said: str, log: Log) -> None:
    trailer = _TRAILER.search(said, max(0, len(said) - 600))
    assert trailer
    if _IN_THE_BACKGROUND.match(said):  # its end is never recorded
        log.finish(command, None, "", complete=False)
        return
    if trailer[2] or not said.startswith(("Output: ", "Output too large")):
        log.settle(command, "stopped")  # killed, or timed out
        return
    output = said[: trailer.start()].removeprefix("Output: ")
    # An exit code of 0 is left out, so it is known only from a trailer that is all there.
    code = int(trailer[1]) if trailer[1] else 0 if trailer[0] and "\nError: " not in output[-300:] else None
    log.finish(command, code, "" if output == "(empty)" else output, complete=said.startswith("Output: "))
