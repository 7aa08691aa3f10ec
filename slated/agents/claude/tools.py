"""Claude Code's tool calls as events."""

from msgspec.structs import replace

from slated.agents.asking import question_from, todos_from
from slated.agents.jsonl import Json, text_at
from slated.base.changes import Change, written
from slated.base.paths import absolute
from slated.events import (
    STAGE_MARK,
    Call,
    Delegation,
    Edit,
    HandOff,
    PlanProposal,
    Poll,
    Read,
    Search,
    Todo,
    Todos,
    ToolUse,
    Wait,
    stage_number,
)
from slated.log import Log
from slated.shell.effects import WATCHING_CI
from slated.text import first_heading


def call_for(name: str, arguments: Json, log: Log) -> Call:
    match name:
        case "Bash" | "PowerShell":
            command = log.command(text_at(arguments, "command"))
            # Only calls that can need permission get a record of their start.
            command.started = not command.script.links and bool(
                command.script.reads or command.script.searches or command.script.waiting_on not in (None, WATCHING_CI)
            )
            return command
        case "Read" | "NotebookRead":
            return Read(
                absolute(text_at(arguments, "file_path", "notebook_path"), log.folder), "limit" not in arguments
            )
        case "Grep" | "Glob" | "WebSearch":
            return Search(text_at(arguments, "pattern", "query")[:80])
        case "Write":
            path = absolute(text_at(arguments, "file_path"), log.folder)
            return Edit((written(path, text_at(arguments, "content")),), started=False)
        case "Edit" | "MultiEdit" | "NotebookEdit":
            path = absolute(text_at(arguments, "file_path", "notebook_path"), log.folder)
            return Edit((Change(path),), started=False)
        case "TodoWrite":
            return todos_from(arguments.get("todos"), "content")
        case "TaskCreate" | "TaskUpdate":
            return _task(arguments, is_new=name == "TaskCreate")
        case "AskUserQuestion":
            return question_from(arguments)
        case _ if name.endswith("__AskUserQuestion"):
            return replace(question_from(arguments), is_by_host=True)
        case "ExitPlanMode":
            return PlanProposal(first_heading(text_at(arguments, "plan")))
        case "Agent" | "Task" | "Workflow":
            return Delegation(text_at(arguments, "description", "title", "name", "subagent_type")[:200] or name)
        case "SendMessage" if _leaves_the_session(arguments, log):
            return HandOff(text_at(arguments, "to", "recipient")[:80])
        case "CronCreate":
            return HandOff(text_at(arguments, "prompt")[:200], scheduled=True)
        case "RemoteTrigger" if text_at(arguments, "action") in ("create", "run"):
            return HandOff("a remote run", scheduled=True)
        case "ScheduleWakeup" if not arguments.get("stop"):
            return Wait(f"a wakeup: {text_at(arguments, 'reason', 'prompt')[:200]}".rstrip(": "))
        case "Monitor":
            return Wait(f"watching {text_at(arguments, 'description', 'command')[:200]}", started=False)
        case "TaskOutput" | "BashOutput":
            return Poll()
        case "Artifact":
            return ToolUse(name, text_at(arguments, "title")[:200], text_at(arguments, "action") in ("", "publish"))
    detail = text_at(arguments, "url", "skill", "title", "name", "query")[:200]
    return ToolUse(name[:120], detail, started=name in ("ToolSearch", "SendMessage"))


def _task(arguments: Json, *, is_new: bool) -> Todos:
    subject, description = text_at(arguments, "subject")[:200], text_at(arguments, "description")
    kept = None if "description" not in arguments else description[:4000] if STAGE_MARK in description else ""
    task = Todo(subject, "pending" if is_new else text_at(arguments, "status"), str(arguments.get("taskId", "")), kept)
    return Todos((task,), whole=False, plans=is_new and stage_number(task) is None)


def _leaves_the_session(arguments: Json, log: Log) -> bool:
    if kind := text_at(arguments, "recipient_kind"):
        return kind != "agent"
    to = text_at(arguments, "to", "recipient")
    return all(to not in (delegation.agent_id.partition("@")[0], delegation.label) for delegation in log.delegations)
