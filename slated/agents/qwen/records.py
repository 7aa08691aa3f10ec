"""The parts of Qwen Code's records that slated reads."""

from typing import Any

from msgspec import Raw, Struct

from slated.agents.gemini_tools import ATTACHED
from slated.agents.jsonl import Json, LineDecoder, loose, object_of, text_at

# Subtypes that 0.35.1 writes, and that say nothing of status or flow.
_OF_NO_USE = """agent_bootstrap agent_retry agent_session_ready at_command attribution_snapshot
    background_notification_delivery background_task_completed branch_checkpoint chat_compression code_mode_tool_result
    file_history_snapshot goal_state input_rejected managed_session_commit_v1 managed_session_event_v1
    managed_session_header_v1 memory_catalog_snapshot microcompaction omni_recall parent_session
    permission_context_snapshot realtime_message session_approval_mode session_artifact_event session_artifact_snapshot
    session_automatic_memory session_clear session_execution_engine session_model session_source
    session_sources_snapshot session_workflow_mode turn_attempt user_text_elements"""
OF_NO_USE = frozenset(_OF_NO_USE.split())


class FunctionCall(Struct, gc=False):
    id: str = ""
    name: str = ""
    args: Any = None

    def unwrapped(self) -> tuple[str, Json]:
        """The tool and its arguments. One that is loaded on demand is called through `tool_call`."""
        arguments = object_of(self.args)
        if self.name == "tool_call":
            return text_at(arguments, "name"), object_of(arguments.get("arguments"))
        return self.name, arguments


class FunctionResponse(Struct, gc=False):
    id: str = ""
    response: Any = None


class Part(Struct, rename="camel", gc=False):
    text: str = ""
    thought: bool = False
    function_call: FunctionCall | None = None
    function_response: FunctionResponse | None = None


class Message(Struct, gc=False):
    parts: list[Part] = []


class Result(Struct, rename="camel", gc=False):
    """A subagent's results have only the id."""

    call_id: str = ""
    status: str = ""
    execution_status: str = ""
    result_display: Raw = Raw(b"{}")


class Usage(Struct, rename="camel", gc=False):
    prompt_token_count: int | None = None


class ExecutionContext(Struct, rename="camel", gc=False):
    approval_mode: str = ""


class Record(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    parent_uuid: str | None = None
    timestamp: str = ""
    cwd: str = ""
    version: str = ""
    git_branch: str | None = None
    is_sidechain: bool = False
    message: Message | None = None
    execution_context: ExecutionContext | None = None
    tool_call_result: Result | None = None
    usage_metadata: Usage | None = None
    context_window_size: int | None = None
    system_payload: Raw = Raw(b"{}")

    @property
    def parts(self) -> list[Part]:
        return self.message.parts if self.message else []

    @property
    def payload(self) -> Json:
        return loose(self.system_payload)

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if not part.thought)

    @property
    def typed(self) -> str:
        """A prompt without what hooks and attached files add to it."""
        return text_at(self.payload, "displayText") or self.text.partition(ATTACHED)[0]

    @property
    def command(self) -> tuple[str, str]:
        """A slash command and its arguments."""
        name, *arguments = text_at(self.payload, "rawCommand").split(maxsplit=1) or [""]
        return name, "".join(arguments)

    @property
    def call_id(self) -> str:
        return (self.tool_call_result.call_id if self.tool_call_result else "") or self._response.id

    @property
    def said(self) -> str:
        """What a tool told the model."""
        return text_at(object_of(self._response.response), "output", "error")

    @property
    def has_failed(self) -> bool:
        return "error" in object_of(self._response.response) or self.status in ("error", "cancelled")

    @property
    def status(self) -> str:
        return self.tool_call_result.status if self.tool_call_result else ""

    @property
    def execution(self) -> str:
        return self.tool_call_result.execution_status if self.tool_call_result else ""

    @property
    def display(self) -> Json:
        """What a tool showed the person, where that is more than text."""
        return loose(self.tool_call_result.result_display) if self.tool_call_result else {}

    @property
    def _response(self) -> FunctionResponse:
        return next((part.function_response for part in self.parts if part.function_response), FunctionResponse())


decode_record = LineDecoder(Record)
