"""Cline's manifest and messages, in the shapes of the recordings in `tests/recordings`."""

import json
import os
import subprocess
import time

from tests.support.project import Session, stamp, token

REJECTED = "This tool call was rejected by the user and not executed. -- NOT a tool or system failure."


class Cline(Session):
    agent, skills = "cline", ".cline/skills"
    lacks = frozenset({"subagents"})  # a subagent's work shows only once it is over

    def __init__(self, project, cleanup):
        super().__init__(project, cleanup)
        self.id = f"{int(time.time() * 1000)}_{token(length=5)}"
        self.sessions = self.root / "data/sessions"
        self.hub = None  # set it before the first verb, to have that process host the session
        self.manifest, self.messages = {}, []

    def start_hub(self):
        script = self.project.write(self.product.home / "hub/--cline-hub-daemon", "read _\n")
        words = ["cline", "--", script.name]
        self.hub = subprocess.Popen(words, executable="sh", cwd=script.parent, stdin=subprocess.PIPE)
        self.cleanup.enter_context(self.hub)

    def save(self, name, content):
        file = self.project.write(self.sessions / self.id / name, json.dumps(content, indent=2))
        if self.age:
            os.utime(file, (time.time() - self.age,) * 2)
        return file

    def status(self, status):
        if not self.manifest:
            if self.live and not self.process:
                self.spawn("cline", cwd=self.cwd)
            host = self.hub or self.process
            self.manifest = {"version": 1, "session_id": self.id, "source": "cli", "pid": host.pid if host else 0}
            self.manifest |= {"started_at": stamp(time.time()), "interactive": True, "cwd": str(self.cwd)}
            self.manifest["metadata"] = {"git": {"branch": self.git("branch --show-current") or "(no"}}
        self.save(f"{self.id}.json", self.manifest | {"status": status})

    def line(self, row):
        self.messages.append(row)
        self.path = self.save(f"{self.id}.messages.json", {"version": 1, "agent": "lead", "messages": self.messages})

    def records(self):
        return b"".join(json.dumps(message).encode() + b"\n" for message in self.messages)

    def unknown_record(self, kind):
        self.line({"role": kind})

    def message(self, role, *content, **fields):
        blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in content]
        self.line({"id": token("msg_", 8), "role": role, "content": blocks, "ts": int(self.now() * 1000), **fields})

    def call(self, name, /, **arguments):
        self.open = {"type": "tool_use", "id": token("call_"), "name": name, "input": arguments}
        self.message("assistant", self.open, metrics={"inputTokens": 1200})

    def result(self, content, **fields):
        content = json.dumps(content) if isinstance(content, dict) else content
        self.message("user", {"type": "tool_result", "tool_use_id": self.open["id"], "content": content, **fields})

    def prompt(self, text):
        self.status("running")
        self.message("user", f'<user_input mode="{"plan" if self.plan_mode else "act"}">{text}</user_input>')

    def reply(self, text="That is all."):
        self.message("assistant", text)
        self.status("idle")

    def read(self, path):
        file = self.cwd / path
        self.call("read_files", files=[{"path": str(file)}])
        lines = enumerate((file.read_text() if file.is_file() else "text").splitlines(), 1)
        self.result([{"result": "\n".join(f"{number} | {line}" for number, line in lines), "success": True}])

    def change(self, file, old, added):
        self.project.write(file, (old or "") + added)
        self.call("editor", path=str(file), new_text=added)
        diff = "".join(f"+3: {line}\n" for line in added.splitlines())
        said = f"File created successfully at: {file}" if old is None else f"Edited {file}\n```diff\n{diff}```"
        self.result({"result": said, "success": True})

    def failed_edit(self, path):
        self.call("editor", path=path, old_text="absent", new_text="")
        self.result({"result": "", "error": "Editor operation failed: text not found.", "success": False})

    def start(self, command):
        self.call("run_commands", commands=[command])

    def finish(self, output="", code=0):
        self.result([ran(output, code)])

    def request(self, command):
        self.start(command)
        self.status("pending")

    def refuse(self, command):
        self.start(command)
        self.result({"error": REJECTED}, is_error=True)
        self.interrupt()

    def interrupt(self):
        """Only the manifest tells, and its word is weighed after a second."""
        self.status("idle")
        self.product.ahead += 2

    def api_error(self):
        self.message("assistant", "Quota exceeded", metadata={"displayOnly": True, "displayRole": "error"})
        self.status("idle")

    def todos(self, *items):
        for number, item in enumerate(items, 1):
            self.call("team_task", action="create", title=item)
            self.result({"action": "create", "taskId": f"task_{number:04}", "status": "pending"})

    def ask(self, question):
        self.call("ask_question", question=question, options=["Up", "Down"])

    def answer(self):
        self.result("Up")


def ran(output, code=0):
    """The result of one command."""
    error = f"Command exited with code {code}"
    return (
        {"result": f"[{error}]\n{output}", "error": error, "success": False}
        if code
        else {"result": output, "success": True}
    )
