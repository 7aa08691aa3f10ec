"""The parts of Copilot's events that slated reads. Its package has their schema, `session-events.schema.json`."""

from typing import Any

from msgspec import Raw, Struct

from slated.agents.jsonl import Json, LineDecoder, loose, object_of


class Record(Struct, rename="camel", gc=False):
    type: str
    data: Raw = Raw(b"{}")
    timestamp: str | None = None
    agent_id: str | None = None  # a subagent's
    ephemeral: bool | None = None


class Context(Struct, gc=False):
    cwd: str | None = None
    branch: str | None = None


class Result(Struct, rename="camel", gc=False):
    content: str | None = None
    detailed_content: str | None = None  # what the person is shown, such as an edit's diff
    kind: str = ""  # the answer to a permission prompt


class Failure(Struct, gc=False):
    message: str = ""
    code: str | None = None


class Shell(Struct, rename="camel", gc=False):
    """How a command ended, by its result or by a later notice."""

    type: str = ""
    shell_id: str = ""
    exit_code: int | None = None


class Request(Struct, rename="camel", gc=False):
    tool_call_id: str | None = None


class Usage(Struct, rename="camel", gc=False):
    interaction_type: str | None = None
    input_tokens: int | None = None
    max_prompt_tokens: int | None = None


class Hook(Struct, rename="camel", gc=False):
    hook_type: str = ""
    output: Any = None


class Data(Context, rename="camel", gc=False):
    """The fields of all the kinds that are read."""

    copilot_version: str = ""
    context: Context | None = None
    new_mode: str = ""
    message: str = ""
    error_type: str | None = None
    usage: Usage | None = None
    current_tokens: int | None = None

    content: str | None = None
    source: str | None = None
    agent_mode: str | None = None
    is_autopilot_continuation: bool | None = None
    tool_requests: list[Raw] | None = None
    summary: str | None = None

    name: str = ""
    path: str | None = None
    trigger: str | None = None

    tool_call_id: str | None = None
    parent_tool_call_id: str | None = None
    tool_name: str = ""
    arguments: Any = None
    success: bool | None = None
    outcome: str | None = None
    result: Result | None = None
    error: Failure | str | None = None
    shell_execution: Shell | None = None
    kind: Shell | None = None
    cancelled: bool | None = None

    request_id: str | None = None
    permission_request: Request | None = None
    resolved_by_hook: bool | None = None

    @property
    def typed(self) -> str:
        """A prompt, without the time that early releases add to it."""
        return (self.content or "").partition("\n\n<current_datetime>")[0]

    @property
    def said(self) -> str:
        """What a call returned to the model."""
        error = self.error.message if isinstance(self.error, Failure) else self.error
        return (self.result and self.result.content) or error or ""

    @property
    def named_arguments(self) -> Json:
        """A patch comes as bare text."""
        if isinstance(self.arguments, str):
            return loose(self.arguments) or {"input": self.arguments}
        return object_of(self.arguments)


decode_record: LineDecoder[Record] = LineDecoder(Record)
_decode_data: LineDecoder[Data] = LineDecoder(Data)
_decode_hook: LineDecoder[Hook] = LineDecoder(Hook)


def data_of(record: Record) -> Data:
    return _decode_data(bytes(record.data))


def hook_of(record: Record) -> Hook:
    return _decode_hook(bytes(record.data))


_UNUSED = """
    assistant.fusion_phase_completed assistant.fusion_phase_failed assistant.reasoning external_tool.completed
    external_tool.requested human_response.recorded mcp.oauth_recovery_completed
    permission.assentDetected permission.carriedForward permission.contextualAuthorization
    permission.messageAuthorization permission.messageAuthorizationDegraded permission.messageAuthorizationRead
    session.auto_mode_resolved session.autopilot_objective_changed session.binary_asset session.canvas.recorded
    session.canvas.removed session.compaction_start session.completion_receipt session.context_cleared
    session.fusion_change_checkpoint session.fusion_commit_started session.fusion_completed session.fusion_handoff
    session.fusion_resolved session.fusion_route_failed session.handoff session.mode_notice_delivered
    session.model_change session.model_deselected session.permission_recovery session.permissions_changed
    session.plan_changed session.remote_steerable_changed session.request_body_compression_disabled
    session.schedule_cancelled session.schedule_created session.schedule_rearmed session.session_limits_changed
    session.truncation session.usage_checkpoint session.warning session.workspace_file_changed
    skill.context_delivered skill.context_delivered_ref subagent.configured subagent.deselected subagent.selected
    system.message tool.user_requested tool_search.activated
"""
_UNUSED_KINDS = frozenset(_UNUSED.split())


def is_unused(record: Record) -> bool:
    """The `model.` kinds are not in the schema. They trace a request on the side, such as a compaction."""
    return record.type in _UNUSED_KINDS or record.type.startswith("model.") or bool(record.ephemeral)
