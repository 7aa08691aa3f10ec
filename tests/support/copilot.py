"""Copilot CLI's events, in the shapes of the recording in `tests/recordings`."""

import os
import uuid

from tests.support.project import Session, stamp, todo, token


class Copilot(Session):
    agent, skills = "copilot", ".github/skills"
    version = "1.0.102"
    launched_by = None  # a subagent's: the id of that call

    def event(self, kind, /, **data):
        if not self.path.name:
            self.path = self.root / "session-state" / self.id / "events.jsonl"
            if self.live:
                self.hold()
            branch = self.git("branch --show-current") or f"detached@{self.git('rev-parse --short HEAD')}"
            context = {"cwd": str(self.cwd), "branch": branch}
            self.event("session.start", sessionId=self.id, copilotVersion=self.version, context=context)
        record = {"type": kind, "data": data, "id": str(uuid.uuid4()), "timestamp": stamp(self.now())}
        if self.launched_by:
            record |= {"agentId": self.id, "data": data | {"parentToolCallId": self.launched_by}}
        self.line(record)

    def hold(self):
        """A new process opens the session."""
        pid = self.spawn().pid
        self.lock = self.project.write(self.path.with_name(f"inuse.{pid}.lock"), f"{pid}\n")
        os.utime(self.lock, (now := self.now() + self.age, now))

    def call(self, name, /, **arguments):
        self.open = token("call_")
        self.event("assistant.message", content="", toolRequests=[{"toolCallId": self.open, "name": name}])
        self.event("tool.execution_start", toolCallId=self.open, toolName=name, arguments=arguments)

    def result(self, text="", shown=None, **fields):
        result = {"content": text, "detailedContent": shown or text}
        self.complete(success=True, result=result, **fields)

    def complete(self, **fields):
        self.event("tool.execution_complete", toolCallId=self.open, **fields)
        self.event("assistant.turn_end")
        self.event("assistant.turn_start")

    def prompt(self, text):
        self.event("user.message", content=text, delivery="idle")
        self.event("assistant.turn_start")

    def reply(self, text="That is all."):
        self.event("session.usage_record", usage={"inputTokens": 1200, "maxPromptTokens": 128000})
        self.event("assistant.message", content=text, toolRequests=[])
        self.event("assistant.turn_end")

    def read(self, path):
        file = self.cwd / path
        self.call("view", path=str(file))
        self.result(file.read_text() if file.is_file() else "text")

    def change(self, file, old, added):
        if old is None:
            self.call("create", path=str(file), file_text=added)
        else:
            self.call("edit", path=str(file), old_str="", new_str=added)
        self.project.write(file, (old or "") + added)
        lines = "".join(f"+{line}\n" for line in added.splitlines())
        self.result("File updated.", f"\ndiff --git a{file} b{file}\n--- a{file}\n+++ b{file}\n@@ -1 +1,2 @@\n{lines}")

    def failed_edit(self, path):
        self.call("edit", path=str(self.cwd / path), old_str="absent", new_str="")
        self.complete(success=False, error={"message": "No match found", "code": "failure"})

    def start(self, command):
        self.call("bash", command=command, description="Run it")

    def request(self, command):
        self.start(command)
        self.event("permission.requested", requestId=self.open, permissionRequest={"toolCallId": self.open})

    def finish(self, output="", code=0):
        self.result(f"{output}\n<shellId: 0 completed with exit code {code}>", shellExecution={"exitCode": code})

    def refuse(self, command):
        self.request(command)
        self.interrupt()
        self.event("permission.completed", requestId=self.open, result={"kind": "cancelled"})

    def interrupt(self):
        self.event("assistant.turn_end")
        self.event("abort", reason="user_initiated")

    def api_error(self):
        self.event("assistant.turn_end")
        self.event("session.error", errorType="query", message="429 Quota exceeded", statusCode=429)

    def sql(self, query):
        self.call("sql", description="Keep the list", query=query)
        self.result("1 row(s) updated.")

    def todos(self, *items):
        rows = [(text, text, status.replace("completed", "done")) for text, status in map(todo, items)]
        self.sql(f"DELETE FROM todos; INSERT INTO todos (id, title, status) VALUES {', '.join(map(repr, rows))}")

    def ask(self, question):
        self.call("ask_user", message=question, requestedSchema={"properties": {"way": {"type": "string"}}})

    def answer(self):
        self.result("User responded: Up")

    def use_skill(self, name):
        self.call("skill", skill=name)
        self.result()
        self.event("skill.invoked", name=name, trigger="agent-invoked")

    def subagent(self, label):
        self.call("task", description=label, prompt=label, agent_type="general-purpose")
        child = self.another()
        child.path, child.cwd, child.age, child.launched_by = self.path, self.cwd, self.age, self.open
        child.event("subagent.started", toolCallId=self.open)
        child.event("user.message", content=label, source=f"agent-{self.id}")
        return child

    def collect(self, child):
        child.event("subagent.completed", toolCallId=child.launched_by)
        self.open = child.launched_by
        self.result("Done.")
