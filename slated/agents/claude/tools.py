"""Claude Code's tool calls as events."""

from slated.agents.jsonl import Json, objects_of, text_at
from slated.changes import Change, written
from slated.events import (
    Call,
    Delegation,
    Edit,
    HandOff,
    PlanProposal,
    Poll,
    Question,
    Read,
    Search,
    Todo,
    Todos,
    ToolUse,
    Wait,
)
from slated.log import Log
from slated.pathnames import absolute
from slated.text import first_heading

_STAGE_MARK = "session-flow: managed stage"


def call_for(name: str, arguments: Json, log: Log) -> Call:
    match name:
        case "Bash" | "PowerShell":
            command = log.command(text_at(arguments, "command"))
            # Only calls that can need permission get a record of their start.
            command.started = not command.script.links and bool(
                command.script.reads or command.script.searches or command.script.waiting_on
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
            todos = objects_of(arguments.get("todos"))
            return Todos(tuple(Todo(text_at(todo, "content")[:200], text_at(todo, "status")) for todo in todos))
        case "TaskCreate" if not _is_map_stage(arguments):
            return Todos((Todo(text_at(arguments, "subject")[:200]),))
        case "AskUserQuestion":
            questions = objects_of(arguments.get("questions"))
            return Question(" ".join(text_at(question, "question") for question in questions)[:600])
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


def _is_map_stage(arguments: Json) -> bool:
    return text_at(arguments, "subject").startswith("[S") and _STAGE_MARK in text_at(arguments, "description")


def _leaves_the_session(arguments: Json, log: Log) -> bool:
    if kind := text_at(arguments, "recipient_kind"):
        return kind != "agent"
    to = text_at(arguments, "to", "recipient")
    return all(to not in (delegation.agent_id.partition("@")[0], delegation.label) for delegation in log.delegations)
