"""Cursor's records, in the shapes that public samples and other readers show. The real program needs an account."""

import os
import re
from datetime import datetime, timedelta, timezone

from tests.support.project import Session, todo


class Cursor(Session):
    agent, skills = "cursor", ".cursor/skills"
    lacks = frozenset({"liveness", "permission", "question", "refusal", "results"})
    is_dated = True  # older releases write no time at all

    @property
    def project_folder(self):
        return self.root / "projects" / re.sub(r"[^A-Za-z0-9]+", "-", str(self.cwd)).strip("-")

    def line(self, row):
        if not self.path.name:
            self.path = self.project_folder / "agent-transcripts" / self.id / f"{self.id}.jsonl"
        super().line(row)
        if self.age:
            os.utime(self.path, (self.now(),) * 2)

    def unknown_record(self, kind):
        """Written at the moment of the record before it, since the file's time is all that dates the session."""
        before = self.path.stat()
        super().unknown_record(kind)
        os.utime(self.path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def message(self, role, *content):
        blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in content]
        self.line({"role": role, "message": {"content": blocks}})

    def call(self, tool, /, **arguments):
        self.message("assistant", "[REDACTED]", {"type": "tool_use", "name": tool, "input": arguments})

    def end(self, status, **fields):
        self.line({"type": "turn_ended", "status": status, **fields})

    def prompt(self, text, context=""):
        at = datetime.fromtimestamp(self.now(), timezone(-timedelta(hours=3, minutes=30)))
        minute = f"<timestamp>{at:%A, %b %-d, %Y, %-I:%M %p} (UTC-3:30)</timestamp>\n" if self.is_dated else ""
        self.message("user", f"{context}{minute}<user_query>\n{text}\n</user_query>")

    def reply(self, text="That is all."):
        self.message("assistant", f"{text}\n\n[REDACTED]")
        self.end("success")

    def read(self, path):
        self.call("Read", path=str(self.cwd / path))

    def change(self, file, old, added):
        self.project.write(file, (old or "") + added)
        if old is None:
            self.call("Write", path=str(file), contents=added)
        else:
            self.call("StrReplace", path=str(file), old_string="", new_string=added)
        self.finish()

    def failed_edit(self, path):
        self.call("StrReplace", path=str(self.cwd / path), old_string="absent", new_string="present")

    def start(self, command):
        self.call("Shell", command=command, description="Run it")

    def finish(self, output="", code=0):
        """Only the model's next thought shows that a call is over."""
        self.message("assistant", "[REDACTED]")

    def interrupt(self):
        self.end("error", error="User aborted request")

    def api_error(self):
        self.end("error", error="You have reached your usage limit")

    def todos(self, *items):
        listed = [{"id": text, "content": text, "status": status} for text, status in map(todo, items)]
        self.call("TodoWrite", merge=False, todos=listed)
        self.finish()

    def ask(self, question):
        self.call("AskQuestion", questions=[{"id": "q", "prompt": question, "options": [{"id": "a", "label": "Up"}]}])

    def answer(self):
        self.finish()

    def subagent(self, label, **options):
        child = self.another()
        self.call("Task", description=label, prompt=(task := f"{label}, as {child.id}"), **options)
        child.cwd, child.age, child.path = self.cwd, self.age, self.path.parent / "subagents" / f"{child.id}.jsonl"
        child.prompt(task)
        return child

    def collect(self, child):
        self.finish()
