"""Cursor's tool calls as events."""

from slated.agents.cursor.records import Block
from slated.agents.jsonl import Json, objects_of, text_at
from slated.agents.texts import replacement
from slated.base.changes import Change, deleted, patched_by, written
from slated.base.paths import absolute
from slated.events import Call, Delegation, Edit, Read, Search, Todo, ToolUse
from slated.log import Log
from slated.shell.patches import edit_by_patch


def call_for(block: Block, log: Log) -> Call:
    arguments = block.arguments
    path = (named := text_at(arguments, "path")) and absolute(named, log.folder)
    match block.name:
        case "Shell" if command := text_at(arguments, "command"):
            return log.command(command, text_at(arguments, "working_directory"))
        case "Read" | "ReadFile" if path:
            return Read(path, not (arguments.get("offset") or arguments.get("limit")))
        case "Grep" | "rg" | "Glob" | "SemanticSearch" | "LS":
            return Search(text_at(arguments, "pattern", "glob_pattern", "query", "target_directory")[:80])
        case "Write" if path:
            return Edit((written(path, edit_text(block)),))
        case "StrReplace" if path:
            return Edit((patched_by(path, edit_text(block)),))
        case "Delete" if path:
            return Edit((deleted(path),))
        case "EditNotebook" if notebook := text_at(arguments, "target_notebook"):
            return Edit((Change(absolute(notebook, log.folder)),))
        case "ApplyPatch" if changes := edit_by_patch(edit_text(block), log.folder):
            return Edit(changes)
        case "Task" | "Subagent" if not arguments.get("resume"):
            return Delegation(text_at(arguments, "description", "prompt")[:200])
        case "AskQuestion":  # the command line records it only once it is answered, and neither records the answer
            questions = objects_of(arguments.get("questions"))
            return ToolUse("may be asking:", " ".join(text_at(one, "prompt") for one in questions)[:200])
        case "CallMcpTool" if tool := text_at(arguments, "toolName"):
            return ToolUse(f"mcp__{text_at(arguments, 'server')}__{tool}"[:120])
    return ToolUse(block.name[:120], text_at(arguments, "description", "search_term", "url")[:200])


def edit_text(block: Block) -> str:
    """The content, the replacement or the patch that an edit asks for."""
    arguments = block.arguments
    match block.name:
        case "Write":
            return text_at(arguments, "contents")
        case "ApplyPatch":
            return text_at(arguments, "patch") or (block.input if isinstance(block.input, str) else "")
    return replacement(text_at(arguments, "old_string"), text_at(arguments, "new_string"))


def todos_after(before: dict[str, Todo], arguments: Json) -> dict[str, Todo]:
    """The list by its ids. A merge names only what changes."""
    todos = dict(before) if arguments.get("merge") else {}
    for item in objects_of(arguments.get("todos")):
        old = todos.get(key := text_at(item, "id", "content"), Todo(""))
        if text := text_at(item, "content")[:200] or old.text:
            todos[key] = Todo(text, text_at(item, "status") or old.status)
    return todos
