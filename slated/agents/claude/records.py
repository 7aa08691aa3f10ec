"""The rows of a transcript, as far as they are read. Every field is optional, and bulky ones stay undecoded."""

from typing import Any

from msgspec import Raw, Struct


class Part(Struct, gc=False):
    text: str | None = None


class Block(Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Raw = Raw()
    is_error: bool | None = None


class Usage(Struct, gc=False):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class Message(Struct, gc=False):
    content: str | list[Block] | None = None
    model: str | None = None
    stop_reason: str | None = None
    usage: Usage | None = None


class Origin(Struct, gc=False):
    kind: str = ""


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: Any = None
    command_mode: str | None = None
    origin: Origin | None = None


class Row(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    session_id: str | None = None
    timestamp: Any = None
    cwd: str | None = None
    git_branch: str | None = None
    version: Any = None
    entrypoint: str | None = None
    is_sidechain: bool | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    content: Any = None

    # Who wrote a user row.
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    origin: Origin | None = None
    turn_origin: str | None = None
    permission_mode: Any = None
    plan_content: str | None = None
    queue_transcript_only: bool | None = None
    team_name: str | None = None
    agent_name: str | None = None  # with `team_name`, on the rows of a teammate in a pane of its own

    # How a call or a turn ended.
    tool_use_result: Raw = Raw()
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    is_api_error_message: bool | None = None

    # Rows that are no part of the conversation.
    tool_use_id: str | None = None
    operation: str | None = None
    ai_title: str | None = None
    custom_title: str | None = None
    continued_in_session_id: str | None = None
    worktree_session: Any = None
    compact_metadata: Any = None


class Hunk(Struct, gc=False):
    lines: list[str] = []


class EditResult(Struct, rename="camel", gc=False):
    type: str | None = None
    structured_patch: list[Hunk] | None = None


class ChangedFile(Struct, rename="camel", gc=False):
    file_path: str = ""
    hunks: list[Hunk] = []


class EditDiff(Struct, rename="camel", gc=False):
    files: list[ChangedFile] = []
    changed_files: list[str] = []


class BashResult(Struct, rename="camel", gc=False):
    interrupted: bool | None = None
    background_task_id: str | None = None
    timed_out_after_ms: Any = None
    backgrounded_by_user: Any = None
    persisted_output_path: str | None = None
    hidden_run_failure: Any = None
    return_code_interpretation: str | None = None
    bash_edit_diff: EditDiff | None = None
