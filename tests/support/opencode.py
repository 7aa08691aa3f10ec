"""OpenCode's rows, in the shapes of the recording in `tests/recordings`. Like it, this keeps the database open."""

import json
import sqlite3
from itertools import count

from slated.agents.jsonl import LineDecoder, object_of
from slated.agents.opencode_family import database
from slated.agents.opencode_family.decoder import OpenCodeDecoder
from tests.support.project import Session, todo, token

TABLES = {
    "session": ("id", "parent_id", "directory", "title", "version", "time_updated", "revert", "permission"),
    "message": ("id", "session_id", "time_created", "time_updated", "data"),
    "part": ("id", "message_id", "time_updated", "data"),
}
_numbers = count()


class MessageLines:
    """The decoder behind lines of `OpenCode.records`, for the tests that feed bytes."""

    decode = LineDecoder(list)

    def __init__(self, decoder=OpenCodeDecoder):
        self.decoder = decoder(database.SessionRow("opencode.db", "ses_1", None, "/shop", "", "1", 0, "", False))
        self.log = self.decoder.log

    def feed(self, line):
        own, *parts = map(object_of, self.decode(line) or [{}])
        number = self.log.line
        keys = {number: f"prt_{number}"}
        message = database.Message((number, f"msg_{number}"), number, own, [(number, part) for part in parts], keys, 0)
        self.decoder.feed(message)
        self.decoder.passed(message)


class OpenCode(Session):
    agent, skills = "opencode", ".opencode/skills"
    parent = database = None
    file, program = "opencode.db", "opencode"
    indexes = ""  # SQL

    def __init__(self, project, cleanup):
        super().__init__(project, cleanup)
        self.id, self.root = token("ses_"), self.product.home / ".local/share" / self.agent

    def put(self, table, *values):
        if self.database is None:
            self.root.mkdir(parents=True, exist_ok=True)
            self.database = sqlite3.connect(self.root / self.file, isolation_level=None, timeout=0)
            self.cleanup.callback(self.database.close)
            self.database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
            for name, (key, *columns) in TABLES.items():
                self.database.execute(
                    f"CREATE TABLE IF NOT EXISTS {name} ({key} TEXT PRIMARY KEY, {', '.join(columns)})"
                )
            self.database.executescript(self.indexes)
            if self.live and self.parent is None:
                self.spawn(self.program, cwd=self.cwd)
        updates = ", ".join(f"{column} = excluded.{column}" for column in TABLES[table])
        marks = ", ".join("?" * len(values))
        self.database.execute(f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT DO UPDATE SET {updates}", values)

    def records(self):
        """A line for each message: a list of its own data and its parts."""
        _, messages = database.messages(str(self.root / self.file), self.id, (0, ""))
        return b"".join(json.dumps([one.data, *(part for _, part in one.parts)]).encode() + b"\n" for one in messages)

    def millis(self):
        return int(self.now() * 1000)

    def save_session(self, revert=None):
        parent = self.parent and self.parent.id
        self.put("session", self.id, parent, str(self.cwd), "New session - now", "1.19.5", self.millis(), revert, None)

    def message(self, role):
        self.save_session()
        self.current = (f"msg_{next(_numbers):08}", {"role": role, "time": {"created": self.millis()}})
        self.save()

    def save(self, **fields):
        key, data = self.current
        data.update(fields)
        if fields:
            data["time"]["completed"] = self.millis()
        self.put("message", key, self.id, data["time"]["created"], self.millis(), json.dumps(data))

    def part(self, data):
        self.put("part", f"prt_{self.current[0]}", self.current[0], self.millis(), json.dumps(data))

    def call(self, name, metadata=None, /, **arguments):
        self.message("assistant")
        state = {"status": "running", "input": arguments, "time": {"start": self.millis()}}
        self.open = {"type": "tool", "tool": name, "state": state | ({"metadata": metadata} if metadata else {})}
        self.part(self.open)

    def result(self, **state):
        self.open["state"].update(state, status="error" if "error" in state else "completed")
        self.open["state"]["time"]["end"] = self.millis()
        self.part(self.open)
        self.save(finish="tool-calls")

    def unknown_record(self, kind):
        self.message("user")
        self.part({"type": kind})

    def prompt(self, text):
        self.message("user")
        self.part({"type": "text", "text": text})

    def reply(self, text="That is all."):
        self.message("assistant")
        self.part({"type": "text", "text": text})
        self.save(finish="stop", tokens={"input": 1200})

    def read(self, path):
        self.call("read", filePath=str(path))
        self.result(output="text")

    def change(self, file, old, added):
        self.call("edit", filePath=str(file), oldString="", newString=added)
        self.project.write(file, (old or "") + added)
        self.result(metadata={"diff": f"--- {file}\n+++ {file}\n@@ -1 +1,2 @@\n+{added}"})

    def failed_edit(self, path):
        self.call("edit", filePath=path, oldString="absent", newString="")
        self.result(error="oldString not found in content")

    def start(self, command):
        self.call("bash", {"output": ""}, command=command)

    def request(self, command):
        self.call("bash", command=command)

    def finish(self, output="", code=0):
        self.result(output=output or "(no output)", metadata={"exit": code, "truncated": False})

    def refuse(self, command):
        self.request(command)
        self.result(error="The user rejected permission to use this specific tool call.")

    def interrupt(self):
        self.message("assistant")
        self.save(error={"name": "MessageAbortedError", "data": {"message": "Aborted"}})

    def api_error(self):
        self.message("assistant")
        self.save(error={"name": "APIError", "data": {"message": "Quota exceeded"}})

    def todos(self, *items):
        self.call("todowrite", todos=[{"content": text, "status": status} for text, status in map(todo, items)])
        self.result()

    def ask(self, question):
        self.call("question", questions=[{"question": question}])

    def answer(self):
        self.result()

    def use_skill(self, name):
        self.call("skill", name=name)
        self.result()

    def subagent(self, label):
        child = self.another()
        child.parent = self
        self.call("task", {"sessionId": child.id}, description=label)
        child.prompt(label)
        return child

    def collect(self, child):
        self.result(output=f'<task id="{child.id}" state="completed">')
