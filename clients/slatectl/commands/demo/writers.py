"""Write just enough of each agent's transcript for a sample. Its edits and git commands really happen."""

import json
import os
import subprocess
import time
import uuid
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from difflib import unified_diff
from pathlib import Path

from slatectl import Failure
from slated.agents.processes import start_of

_STEP = 20  # seconds between records


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def shell(command: str, folder: Path, at: float) -> str:
    identity = {"NAME": "Demo", "EMAIL": "demo@example.com", "DATE": f"{int(at)} +0000"}
    environment = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    environment |= {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"the demo needs git, and `{command}` failed: {done.stderr.strip()}")
    return done.stdout + done.stderr


class Sample(ABC):
    def __init__(self, home: Path, folder: Path, branch: str, minutes_ago: float) -> None:
        self.home, self.folder, self.branch = home, folder, branch
        self.id = str(uuid.uuid5(uuid.NAMESPACE_URL, branch))
        self.at = time.time() - minutes_ago * 60
        self.calls = 0

    def tick(self) -> str:
        self.at += _STEP
        return datetime.fromtimestamp(self.at, UTC).isoformat(timespec="milliseconds")

    def git(self, command: str) -> None:
        self.start(command)
        self.finish(shell(command, self.folder, self.at))

    def run(self, command: str, output: str = "", code: int = 0) -> None:
        self.start(command)
        self.finish(output, code)

    @abstractmethod
    def start(self, command: str) -> None: ...

    @abstractmethod
    def finish(self, output: str, code: int = 0) -> None: ...


class ClaudeSample(Sample):
    def row(self, kind: str, message: dict[str, object], **fields: object) -> None:
        place = {"cwd": str(self.folder), "gitBranch": self.branch, "version": "2.1.358", "entrypoint": "cli"}
        row = {"type": kind, "sessionId": self.id, "timestamp": self.tick(), **place, "message": message, **fields}
        write(self.home / ".claude/projects/demo" / f"{self.id}.jsonl", json.dumps(row) + "\n")

    def prompt(self, text: str) -> None:
        self.row("user", {"content": text})

    def reply(self, text: str, **fields: object) -> None:
        usage = {"input_tokens": 24_000 + 6_300 * self.calls}
        content = [{"type": "text", "text": text}]
        self.row("assistant", {"content": content, "stop_reason": "end_turn", "usage": usage}, **fields)

    def call(self, name: str, /, **arguments: object) -> None:
        self.calls += 1
        block = {"type": "tool_use", "id": f"call-{self.calls}", "name": name, "input": arguments}
        self.row("assistant", {"content": [block], "usage": {"input_tokens": 24_000 + 6_300 * self.calls}})

    def start(self, command: str) -> None:
        self.call("Bash", command=command)

    def finish(self, output: str = "", code: int = 0, **fields: object) -> None:
        text = f"Exit code {code}\n{output}" if code else output
        block = {"type": "tool_result", "tool_use_id": f"call-{self.calls}", "content": text, "is_error": bool(code)}
        self.row("user", {"content": [block]}, **fields)

    def edit(self, path: str, text: str) -> None:
        self.call("Write", file_path=str(self.folder / path), content=text)
        write(self.folder / path, text)
        self.finish()

    def replace(self, path: str, old: str, new: str) -> None:
        file = self.folder / path
        self.call("Edit", file_path=str(file), old_string=old, new_string=new)
        before = file.read_text(encoding="utf-8")
        file.write_text(after := before.replace(old, new), encoding="utf-8")
        lines = list(unified_diff(before.splitlines(), after.splitlines(), lineterm=""))[3:]
        self.finish(toolUseResult={"filePath": str(file), "structuredPatch": [{"lines": lines}]})

    def register(self, pid: int, status: str, waiting_for: str = "") -> None:
        folder = self.home / ".claude/sessions"
        folder.mkdir(parents=True, exist_ok=True)
        entry = {"pid": pid, "procStart": start_of(pid), "sessionId": self.id, "cwd": str(self.folder)}
        entry |= {"status": status, "waitingFor": waiting_for, "statusUpdatedAt": int(self.at * 1000)}
        write(folder / f"{len(os.listdir(folder)) + 1}.json", json.dumps(entry))


class CodexSample(Sample):
    def row(self, kind: str, **payload: object) -> None:
        path = self.home / ".codex/sessions/2026/01/01" / f"rollout-2026-01-01T00-00-00-{self.id}.jsonl"
        write(path, json.dumps({"timestamp": self.tick(), "type": kind, "payload": payload}) + "\n")

    def prompt(self, text: str) -> None:
        self.row("session_meta", id=self.id, cwd=str(self.folder), cli_version="0.125.0", git={"branch": self.branch})
        self.row("event_msg", type="task_started")
        self.row("event_msg", type="user_message", message=text)

    def reply(self, text: str) -> None:
        usage = {"last_token_usage": {"input_tokens": 31_000 + 5_200 * self.calls}, "model_context_window": 258_400}
        self.row("event_msg", type="token_count", info=usage)
        self.row("event_msg", type="task_complete", last_agent_message=text)

    def call(self, name: str, /, **arguments: object) -> None:
        self.calls += 1
        call = {"name": name, "call_id": f"call-{self.calls}", "arguments": json.dumps(arguments)}
        self.row("response_item", type="function_call", **call)

    def start(self, command: str) -> None:
        self.call("exec_command", cmd=command)

    def finish(self, output: str = "", code: int = 0) -> None:
        text = f"Process exited with code {code}\nOutput:\n{output}"
        self.row("response_item", type="function_call_output", call_id=f"call-{self.calls}", output=text)

    def edit(self, path: str, text: str) -> None:
        write(self.folder / path, text)
        self.run(f"cat > {path} <<'EOF'\n{text}EOF")
