"""The rows of a Claude Code transcript, and its entry in the registry."""

import json
import os
import re
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tests.support.product import Json
from tests.support.project import FullSession, Project, stamp, token

VERSION, MODEL = "2.1.358", "claude-opus-5-6"


class ClaudeRows(FullSession):
    def __init__(self, project: Project, cleanup: ExitStack) -> None:
        super().__init__(project, cleanup)
        self.last: str | None = None  # the uuid of the latest conversation row
        self.git_branch = "HEAD"
        self.entry: Json = {}  # what the registry says
        self.open_call = ""
        self.shells: list[tuple[str, str]] = []  # background commands, as (task id, call id)
        self.children: dict[str, str] = {}  # running subagents: agent id to call id
        self.agent_id = ""  # set in a subagent

    def folder(self) -> Path:
        return self.root / "projects" / re.sub("[^A-Za-z0-9]", "-", str(self.cwd))

    def note(self, kind: str, **fields: Any) -> None:
        """Write a row that is no part of the conversation."""
        if not self.path.name:
            self.path = self.folder() / f"{self.id}.jsonl"
            self.git_branch = self.git("branch --show-current") or "HEAD"
        self.line({"type": kind, **fields, "sessionId": self.id})

    def row(self, kind: str, **fields: Any) -> None:
        if not self.path.name:
            self.note("mode", mode="normal")
            self.note("permission-mode", permissionMode="plan" if self.plan_mode else "default")
        parent, self.last = self.last, str(uuid.uuid4())
        self.line(
            {
                "parentUuid": parent,
                "isSidechain": bool(self.agent_id),
                **({"agentId": self.agent_id} if self.agent_id else {}),
                "type": kind,
                "uuid": self.last,
                "timestamp": stamp(self.now()),
                "userType": "external",
                "entrypoint": "cli",
                "cwd": str(self.cwd),
                "sessionId": self.id,
                "version": VERSION,
                "gitBranch": self.git_branch,
                **fields,
            }
        )

    def user(self, content: str | list[Json], **fields: Any) -> None:
        self.row("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block: Json, stop: str | None, model: str = MODEL, **fields: Any) -> None:
        message = {"id": token("msg_"), "type": "message", "role": "assistant", "model": model, "content": [block]}
        usage = {"input_tokens": 1200, "output_tokens": 40}
        self.row(
            "assistant", message={**message, "stop_reason": stop, "usage": usage}, requestId=token("req_"), **fields
        )

    def call(self, name: str, allowed: bool = False, /, **arguments: Any) -> str:
        """Open a tool call. `allowed` adds the row that says that it has passed the permission step."""
        self.open_call = token("toolu_")
        if allowed and not self.agent_id:
            self.note("call-started", toolUseId=self.open_call, name=name, input=arguments)
        self.assistant({"type": "tool_use", "id": self.open_call, "name": name, "input": arguments}, "tool_use")
        return self.open_call

    def result(self, content: str | list[Json], data: object, error: bool = False, **fields: Any) -> None:
        block = {"tool_use_id": self.open_call, "type": "tool_result", "content": content}
        self.user([{**block, "is_error": True} if error else block], toolUseResult=data, **fields)
        self.open_call = ""
        self.report("busy")

    def report(self, status: str, waiting_for: str = "") -> None:
        """Put a status in the registry, starting the process if need be."""
        if not self.live or self.agent_id:
            return
        if not self.process:
            pid, machine = self.spawn().pid, Path("/etc/machine-id")
            domain = (
                f"linux:{machine.read_text().strip() if machine.exists() else ''}:{os.readlink('/proc/self/ns/pid')}"
            )
            self.entry = {
                "pid": pid,
                "startedAt": int(time.time() * 1000),
                "version": VERSION,
                "kind": "interactive",
                "entrypoint": "cli",
                "procStart": Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19],
                "pidDomain": domain,
                "name": "shop-04",
                "nameSource": "derived",
            }
        now = int(self.now() * 1000)
        self.entry.pop("waitingFor", None)
        self.register(
            status=status, updatedAt=now, statusUpdatedAt=now, **({"waitingFor": waiting_for} if waiting_for else {})
        )

    def register(self, **fields: Any) -> None:
        self.entry.update(fields, sessionId=self.id, cwd=str(self.cwd))
        self.project.write(self.entry_path(), json.dumps(self.entry))

    def entry_path(self) -> Path:
        return self.root / "sessions" / f"{self.entry['pid']}.json"
