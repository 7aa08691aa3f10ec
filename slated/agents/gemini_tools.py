"""The tools that Gemini CLI has handed down to its forks. Their results differ, so each adapter reads its own."""

from slated.agents.jsonl import Json, text_at
from slated.base.changes import Change, written
from slated.base.paths import absolute
from slated.events import Call, Edit, Read, Search
from slated.log import Log

ATTACHED = "\n--- Content from referenced files ---"  # what follows it in a prompt was not typed


def common_call(name: str, arguments: Json, log: Log) -> Call | None:
    path = absolute(text_at(arguments, "file_path", "absolute_path"), log.folder)
    match name:
        case "run_shell_command":
            command = log.command(text_at(arguments, "command"), text_at(arguments, "dir_path", "directory"))
            command.started, command.escalated = False, True  # one that waits for permission is recorded alike
            return command
        case "read_file":
            return Read(path, not {"limit", "end_line"} & arguments.keys())
        case "grep_search" | "search_file_content" | "glob" | "google_web_search" | "web_search":
            return Search(text_at(arguments, "pattern", "query")[:80])
        case "write_file":
            return Edit((written(path, text_at(arguments, "content")),), started=False)
        case "replace" | "edit":
            return Edit((Change(path),), started=False)
    return None
