"""OpenCode's tool calls as events, and what their results say."""

from slated.agents.asking import question_from, todos_from
from slated.agents.jsonl import Json, number_at, object_of, text_at
from slated.base.changes import Change, diffed, written
from slated.base.paths import absolute, inside
from slated.events import Call, Command, Delegation, Edit, PlanApproved, PlanProposal, Read, Search, ToolUse
from slated.log import Log
from slated.shell.patches import edit_by_patch

DECLINED = ("The user rejected permission", "The user dismissed")


def call_for(name: str, arguments: Json, log: Log) -> Call:
    path = absolute(text_at(arguments, "filePath"), log.folder)
    is_allowed = inside(path, log.folder)  # by default it asks before it changes any other file
    match name:
        case "bash":
            command = log.command(text_at(arguments, "command"), text_at(arguments, "workdir"))
            command.started = False
            return command
        case "read":
            return Read(path, "limit" not in arguments, started=False)
        case "grep" | "glob" | "websearch":
            return Search(text_at(arguments, "pattern", "query")[:80])
        case "write":
            return Edit((written(path, text_at(arguments, "content")),), started=is_allowed)
        case "edit" | "multiedit":
            return Edit((Change(path),), started=is_allowed)
        case "apply_patch":
            return Edit(edit_by_patch(text_at(arguments, "patchText"), log.folder))
        case "todowrite":
            return todos_from(arguments.get("todos"), "content")
        case "question":
            return question_from(arguments)
        case "plan_exit":
            return PlanProposal("its plan")
        case "task":
            return Delegation(text_at(arguments, "description")[:200])
    return ToolUse(name[:120], text_at(arguments, "url", "name", "title")[:200])


def settle(call: Call, name: str, state: Json, log: Log) -> None:
    details, output, error = object_of(state.get("metadata")), text_at(state, "output"), text_at(state, "error")
    if state.get("status") == "error":
        cut_short = "aborted" in error.lower() or "cancelled" in error.lower()
        never_ran = error.startswith(DECLINED) or (isinstance(call, Command) and not call.started)
        log.settle(call, "refused" if never_ran else "stopped" if cut_short or isinstance(call, Command) else "failed")
    elif isinstance(call, Command):
        if (code := number_at(details, "exit")) is None:
            log.settle(call, "stopped")
        else:
            log.finish(call, code, "" if output == "(no output)" else output, complete=not details.get("truncated"))
    else:
        log.settle(call, "background" if isinstance(call, Delegation) and 'state="running"' in output[:200] else "ok")
        if isinstance(call, Edit) and name == "edit" and text_at(details, "diff"):
            call.changes = (diffed(call.changes[0].path, text_at(details, "diff")),)
        elif isinstance(call, PlanProposal):
            log.add(PlanApproved(call.title))
            log.plan_mode(False)
