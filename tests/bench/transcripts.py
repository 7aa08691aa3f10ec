"""Write a session's records in each agent's format."""

import json
import os
import random
import string
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from tests.bench.filler import Text

Json = dict[str, Any]

MODEL = "claude-sonnet-4-5-20250929"
VERSION = "2.1.358"
COMPACT_AT_TOKENS = 165_000


@dataclass(frozen=True)
class Spec:
    """One session to write."""

    id: str
    cwd: str
    branch: str
    size: int
    last_write: float
    ending: str
    recent: bool
    agent: str
    path: Path


class ClaudeTranscript:
    """Appends linked records to one JSONL file, a content block to a line."""

    def __init__(self, out: BinaryIO, spec: Spec, text: Text, agent_id: str | None = None) -> None:
        self.out, self.spec, self.text, self.agent_id = out, spec, text, agent_id
        self.rng = text.rng
        self.parent: str | None = None
        self.context = 18_000
        self.closing = False

    @property
    def now(self) -> float:
        """The time of the next record: 600 bytes a second, up to the last write."""
        left = 0 if self.closing else max(0, self.spec.size - self.out.tell())
        return self.spec.last_write - left / 600

    def raw(self, record: Json) -> None:
        line = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
        self.out.write(line.encode() + b"\n")

    def record(self, kind: str, **fields: Any) -> str:
        record_id = new_uuid(self.rng)
        self.raw(
            {
                "parentUuid": self.parent,
                "isSidechain": self.agent_id is not None,
                "userType": "external",
                "cwd": self.spec.cwd,
                "sessionId": self.spec.id,
                "version": VERSION,
                "entrypoint": "cli",
                "gitBranch": self.spec.branch,
                **({"agentId": self.agent_id} if self.agent_id else {}),
                "type": kind,
                **fields,
                "uuid": record_id,
                "timestamp": iso(self.now),
            }
        )
        self.parent = record_id
        return record_id

    def user(self, content: str | list[Json], **fields: Any) -> str:
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def prompt(self, content: str) -> None:
        record_id = self.user(content, permissionMode="default")
        snapshot = {"messageId": record_id, "trackedFileBackups": {}, "timestamp": iso(self.now)}
        self.raw(
            {
                "type": "file-history-snapshot",
                "messageId": record_id,
                "snapshot": snapshot,
                "isSnapshotUpdate": False,
            }
        )

    def assistant(self, blocks: list[Json], stop: str, model: str = MODEL, **fields: Any) -> None:
        message_id, request_id = self.token("msg_01"), self.token("req_01")
        usage = {
            "input_tokens": self.rng.randint(1, 12),
            "cache_creation_input_tokens": self.rng.randint(200, 2_500),
            "cache_read_input_tokens": self.context,
            "output_tokens": self.rng.randint(40, 900),
            "service_tier": "standard",
        }
        for block in blocks:
            message = {
                "model": model,
                "id": message_id,
                "type": "message",
                "role": "assistant",
                "content": [block],
                "stop_reason": stop if block is blocks[-1] else None,
                "stop_sequence": None,
                "usage": usage,
            }
            self.record("assistant", message=message, requestId=request_id, **fields)

    def call(self, name: str, **arguments: Any) -> str:
        """Start a tool call and return its id."""
        blocks: list[Json] = []
        if self.rng.random() < 0.25:
            thought = self.text.prose(self.rng.randint(2, 12))
            blocks.append({"type": "thinking", "thinking": thought, "signature": self.token("", 320)})
        if self.rng.random() < 0.35:
            blocks.append({"type": "text", "text": self.text.prose(2)})
        call_id = self.token("toolu_01")
        blocks.append({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
        self.assistant(blocks, "tool_use")
        return call_id

    def result(self, call_id: str, content: str, detail: Any, *, error: bool = False) -> None:
        block = {
            "tool_use_id": call_id,
            "type": "tool_result",
            "content": content,
            "is_error": error,
        }
        self.user([block], toolUseResult=detail)
        self.context += 150 + len(content) // 4

    def end_turn(self, words: str) -> None:
        self.assistant([{"type": "text", "text": words}], "end_turn")
        if self.agent_id is None:
            duration = self.rng.randint(5_000, 600_000)
            self.record("system", subtype="turn_duration", durationMs=duration, isMeta=False)

    def compact_if_full(self) -> None:
        if self.context < COMPACT_AT_TOKENS:
            return
        before, self.parent = self.parent, None
        self.record(
            "system",
            subtype="compact_boundary",
            content="Conversation compacted",
            level="info",
            logicalParentUuid=before,
            compactMetadata={"trigger": "auto", "preTokens": self.context},
        )
        opening = "This session is being continued from a previous conversation. "
        self.user(opening + self.text.prose(80), isCompactSummary=True)
        self.context = 25_000

    def token(self, prefix: str, length: int = 22) -> str:
        return prefix + "".join(self.rng.choices(string.ascii_letters + string.digits, k=length))


class CodexTranscript(ClaudeTranscript):
    """The same story as a rollout, where every call is a shell command or a patch."""

    def item(self, kind, /, **payload):
        self.raw({"timestamp": iso(self.now), "type": kind, "payload": payload})

    def prompt(self, content):
        spec = self.spec
        if not self.out.tell():
            client = {"cli_version": "0.125.0", "originator": "codex-tui", "source": "cli"}
            self.item(
                "session_meta", id=spec.id, timestamp=iso(self.now), cwd=spec.cwd, git={"branch": spec.branch}, **client
            )
        self.item("event_msg", type="task_started", model_context_window=258_400)
        self.item("turn_context", cwd=spec.cwd, model="gpt-5")
        self.item("response_item", type="message", role="user", content=[{"type": "input_text", "text": content}])
        self.item("event_msg", type="user_message", message=content)

    def call(self, name, **arguments):
        call_id = self.token("call_")
        self.item("response_item", type="reasoning", summary=[], encrypted_content=self.token("", 40) * 30)
        if name == "Edit":
            lines = [
                f"{mark}{line}"
                for mark, key in (("-", "old_string"), ("+", "new_string"))
                for line in arguments[key].split("\n")
            ]
            patch = "\n".join(
                ["*** Begin Patch", f"*** Update File: {arguments['file_path']}", "@@", *lines, "*** End Patch"]
            )
            self.item("response_item", type="custom_tool_call", name="apply_patch", call_id=call_id, input=patch)
        else:
            looks = (
                f"rg -n {arguments['pattern']}" if "pattern" in arguments else f"cat {arguments.get('file_path', 'x')}"
            )
            command = json.dumps({"cmd": arguments.get("command", looks), "workdir": self.spec.cwd})
            self.item("response_item", type="function_call", name="exec_command", call_id=call_id, arguments=command)
        return call_id

    def result(self, call_id, content, detail, *, error=False):
        if "structuredPatch" in detail:
            output = f"Success. Updated the following files:\nM {detail['filePath']}\n"
            self.item("response_item", type="custom_tool_call_output", call_id=call_id, output=output)
        else:
            output = f"Process exited with code {int(error)}\nOutput:\n{content}"
            self.item("response_item", type="function_call_output", call_id=call_id, output=output)
        usage = {"input_tokens": self.context, "output_tokens": 200}
        self.item("event_msg", type="token_count", info={"last_token_usage": usage, "total_token_usage": usage})

    def end_turn(self, words):
        self.item("event_msg", type="agent_message", message=words)
        self.item("event_msg", type="task_complete", last_agent_message=words)


def new_uuid(rng: random.Random) -> str:
    return str(uuid.UUID(int=rng.getrandbits(128), version=4))


def iso(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@contextmanager
def create(path: Path, mtime: float) -> Iterator[BinaryIO]:
    """Open a new file and date it when it closes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as out:
        yield out
    os.utime(path, (mtime, mtime))
