"""Gemini CLI's records, in the shapes of the recording in `tests/recordings`."""

import json
import uuid
from hashlib import sha256

from tests.support.project import Session, stamp, todo, token


class Gemini(Session):
    agent, skills = "gemini", ".gemini/skills"
    parent = None

    def message(self, kind, content, **fields):
        if not self.path.name:
            chats = self.root / "tmp" / self.cwd.name / "chats"
            self.project.write(chats.parent / ".project_root", str(self.cwd))
            own = f"session-2026-01-01T00-00-{self.id[:8]}" if self.parent is None else f"{self.parent.id}/{self.id}"
            self.path = chats / f"{own}.jsonl"
            if self.live and self.parent is None:
                self.spawn("gemini", cwd=self.cwd)
            self.line({"sessionId": self.id, "startTime": stamp(self.now()), "kind": "main"})
        record = {"id": str(uuid.uuid4()), "timestamp": stamp(self.now()), "type": kind, "content": content, **fields}
        self.line(record)
        self.line({"$set": {"lastUpdated": record["timestamp"]}})
        return record

    def typed(self, text):
        """The person types this into the process that began with this session."""
        log = self.path.parents[1] / "logs.json"
        entries = json.loads(log.read_text()) if log.exists() else []
        entry = {"sessionId": self.id, "type": "user", "message": text, "timestamp": stamp(self.now())}
        self.project.write(log, json.dumps([*entries, entry], indent=2))

    def older_chat(self, *messages):
        """The whole chat as one document, in a folder named by the project's hash."""
        digest, now = sha256(bytes(self.cwd)).hexdigest(), stamp(self.now())
        records = [{"id": token(), "timestamp": now, "type": kind, "content": text} for kind, text in messages]
        self.path = self.root / "tmp" / digest / "chats" / f"session-2026-01-01T00-00-{self.id[:8]}.json"
        chat = {"sessionId": self.id, "projectHash": digest, "startTime": now, "messages": records}
        self.project.write(self.path, json.dumps(chat, indent=2))

    def call(self, name, /, **arguments):
        self.open = self.message("gemini", "")
        self.open["toolCalls"] = [{"id": token(), "name": name, "args": arguments, "status": "scheduled"}]
        self.line(self.open)

    def result(self, text="", status="success", **fields):
        response = [{"functionResponse": {"response": {"output" if status == "success" else "error": text}}}]
        self.open["toolCalls"][0].update(status=status, result=response, timestamp=stamp(self.now()), **fields)
        self.line(self.open)
        self.message("user", response)

    def prompt(self, text):
        self.message("user", [{"text": text}])

    def reply(self, text="That is all."):
        if self.parent:
            self.call("complete_task", result={"response": text})
            self.result()
        else:
            self.message("gemini", text, tokens={"input": 1200})

    def read(self, path):
        self.call("read_file", file_path=str(path))
        self.result("text")

    def change(self, file, old, added):
        self.call("replace", file_path=str(file), old_string="", new_string=added)
        self.project.write(file, (old or "") + added)
        self.result(resultDisplay={"fileDiff": f"--- {file.name}\n+++ {file.name}\n@@ -1 +1,2 @@\n+{added}"})

    def failed_edit(self, path):
        self.call("replace", file_path=path, old_string="absent", new_string="")
        self.result("Failed to edit, 0 occurrences found", "error")

    def start(self, command):
        self.call("run_shell_command", command=command)

    request = start

    def finish(self, output="", code=0):
        lines = [
            f"Output: {output.rstrip() or '(empty)'}",
            *[f"Exit Code: {code}"] * bool(code),
            "Process Group PGID: 7",
        ]
        self.result("\n".join(["<untrusted_context>", *lines, "</untrusted_context>"]))

    def refuse(self, command):
        self.start(command)
        self.result("[Operation Cancelled] Reason: User denied execution.", "cancelled")
        self.interrupt()

    def interrupt(self):
        self.message("info", "Request cancelled.")

    def api_error(self):
        self.message("error", f"[API Error: {json.dumps({'error': {'code': 429, 'message': 'Quota exceeded'}})}]")

    def todos(self, *items):
        self.call("write_todos", todos=[{"description": text, "status": status} for text, status in map(todo, items)])
        self.result()

    def ask(self, question):
        self.call("ask_user", questions=[{"question": question}])

    def answer(self):
        self.result('{"answers":{"0":"Up"}}')

    def use_skill(self, name):
        self.call("activate_skill", name=name)
        self.result()

    def subagent(self, label):
        self.call("invoke_agent", agent_name="generalist", prompt=label)
        child = self.another()
        child.parent = self
        child.prompt(label)
        return child

    def collect(self, child):
        self.result("Subagent 'generalist' finished.\nTermination Reason: GOAL\n", agentId=child.id)
