"""Qwen Code's records, in the shapes of the recordings in `tests/recordings`."""

import json
import re
import uuid

from slated.agents import processes
from tests.support.project import Session, stamp, todo, token

SECRET = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"


class Qwen(Session):
    agent, skills = "qwen", ".qwen/skills"
    version = "0.24.4"
    parent = runtime = last = None  # `runtime`: the folder for its chats, if not its root

    def register(self, process=None, **fields):
        """Stand a process behind it, as its terminal interface."""
        pid, namespace = (process or self.spawn()).pid, processes.pid_namespace()
        entry = {
            "pid": pid,
            "procStart": namespace and f"{uuid.uuid4()}:{processes.start_of(pid)}",
            "pidNs": namespace and int(namespace[5:-1]),
            "sessionId": self.id,
            "startedAt": int(self.now() * 1000),
            "kind": "tui",
            "ipcToken": SECRET,
        }
        return self.project.write(self.root / f"sessions/{pid}.json", json.dumps(entry | fields))

    def record(self, kind, *parts, **fields):
        if not self.path.name:
            folder = (self.runtime or self.root) / "projects" / re.sub(r"\W", "-", str(self.cwd))
            self.path = folder / f"chats/{self.id}.jsonl"
            if self.live:
                self.register()
        head = {"uuid": str(uuid.uuid4()), "parentUuid": self.last, "timestamp": stamp(self.now()), "type": kind}
        place = {"cwd": str(self.cwd), "version": self.version, "gitBranch": self.git("rev-parse --abbrev-ref HEAD")}
        message = {"message": {"parts": parts}} if parts else {}
        self.line(head | place | {"isSidechain": bool(self.parent)} | message | fields)
        self.last = head["uuid"]

    def system(self, subtype, **payload):
        self.record("system", subtype=subtype, systemPayload=payload)

    def call(self, name, /, **arguments):
        self.open = token("call_")
        self.record("assistant", {"functionCall": {"id": self.open, "name": name, "args": arguments}})

    def result(self, text="", status="success", **fields):
        response = {"id": self.open, "response": {"output" if status == "success" else "error": text}}
        result = {"callId": self.open} | ({} if self.parent else {"status": status, **fields})
        self.record("tool_result", {"functionResponse": response}, toolCallResult=result)

    def prompt(self, text):
        self.record("user", {"text": text})

    def reply(self, text="That is all."):
        self.record(
            "assistant", {"text": "Hm?", "thought": True}, {"text": text}, usageMetadata={"promptTokenCount": 9}
        )

    def read(self, path):
        self.call("read_file", file_path=str(path))
        self.result("text")

    def change(self, file, old, added):
        self.call("edit", file_path=str(file), old_string="", new_string=added)
        self.project.write(file, (old or "") + added)
        self.result(resultDisplay={"fileDiff": f"--- {file.name}\n+++ {file.name}\n@@ -1 +1,2 @@\n+{added}"})

    def failed_edit(self, path):
        self.call("edit", file_path=path, old_string="absent", new_string="")
        self.result("Failed to edit, 0 occurrences found", "error", executionStatus="not_started")

    def start(self, command):
        self.call("run_shell_command", command=command)

    request = start

    def finish(self, output="", code=0):
        said = f"Command: it\nDirectory: (root)\nOutput: {output or '(empty)'}\nError: (none)\nExit Code: {code}"
        shown = {"type": "shell_result", "exitCode": code, "outcome": "failed" if code else "completed"}
        status = "error" if code else "success"
        self.result(f"{said}\nSignal: (none)\nProcess Group PGID: 7", status, resultDisplay=shown | {"output": output})

    def background(self, command):
        self.task = token("bg_", 8)
        self.call("run_shell_command", command=command, is_background=True)
        self.result(f"Background shell started.\nid: {self.task}\npid: 7")

    def background_ends(self, output="", code=0):
        body = f"<task-id>{self.task}</task-id>\n<status>{'failed' if code else 'completed'}</status>\n"
        body += f"<result>exited with code {code}</result>" if code else "<exit-code>0</exit-code>"
        body += f'\n<output-tail truncated="false">{output}</output-tail>'
        self.record("user", {"text": f"<task-notification>\n{body}\n</task-notification>"}, subtype="notification")

    def refuse(self, command):
        self.start(command)
        self.result("[Operation Cancelled] Reason: User did not allow", "cancelled", executionStatus="not_started")

    def interrupt(self):
        self.start("ls")
        self.result("[Operation Cancelled] Reason: User cancelled", "cancelled", executionStatus="cancelled")

    def api_error(self, message="400 Credit balance is too low", **fields):
        event = {"event.name": "qwen-code.api_error", "prompt_id": f"{self.id}########0", "error_message": message}
        self.system("ui_telemetry", uiEvent=event | fields)

    def todos(self, *items):
        self.call("todo_write", todos=[{"content": text, "status": status} for text, status in map(todo, items)])
        self.result()

    def ask(self, question):
        self.call("ask_user_question", questions=[{"question": question}])

    def answer(self):
        self.result("User has provided the following answers:\n\n**Round**: Up")

    def subagent(self, label):
        self.call("agent", description=label, prompt=label)
        child = self.another()
        child.parent = self
        child.path = self.path.parents[1] / f"subagents/{self.id}/agent-general-purpose-{self.open}.jsonl"
        launch = {"description": label, "toolUseId": self.open}
        self.project.write(child.path.with_suffix(".meta.json"), json.dumps(launch))
        child.prompt(label)
        return child

    def collect(self, child):
        self.result("Done.", resultDisplay={"type": "task_execution", "status": "completed"})
