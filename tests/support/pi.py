"""pi's entries, in the shapes of the recording in `tests/recordings`."""

from tests.support.project import Session, stamp, todo, token


class Pi(Session):
    agent, skills = "pi", ".pi/skills"
    lacks = frozenset({"permission", "subagents"})  # a subagent's work shows only once it is over
    leaf = None  # set it to an earlier one, as `/tree` does

    def __init__(self, project, cleanup):
        super().__init__(project, cleanup)
        self.root = self.product.home / ".pi/agent"
        self.sessions = None  # the folder that the person chose for them

    def entry(self, kind, /, **fields):
        if not self.path.name:
            folder = self.sessions or self.root / "sessions" / f"-{str(self.cwd).replace('/', '-')}--"
            self.path = folder / f"2026-01-01T00-00-00-000Z_{self.id}.jsonl"
            if self.live:
                self.spawn("pi", cwd=self.cwd)
            header = {"type": "session", "version": 3, "id": self.id, "cwd": str(self.cwd)}
            self.line(header | {"timestamp": stamp(self.now())})
        parent, self.leaf = self.leaf, token(length=8)
        self.line({"type": kind, "id": self.leaf, "parentId": parent, "timestamp": stamp(self.now()), **fields})

    def message(self, role, *content, **fields):
        blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in content]
        self.entry("message", message={"role": role, "content": blocks, **fields})

    def call(self, name, /, **arguments):
        self.open = {"type": "toolCall", "id": token("call_"), "name": name, "arguments": arguments}
        self.message("assistant", self.open, stopReason="toolUse")

    def result(self, text="", **fields):
        answers = {"toolCallId": self.open["id"], "toolName": self.open["name"], "isError": False, "durationMs": 5}
        self.message("toolResult", text, **answers | fields)

    def prompt(self, text):
        self.message("user", text)

    def reply(self, text="That is all."):
        self.message("assistant", text, stopReason="stop", usage={"input": 200, "cacheRead": 1000})

    def read(self, path):
        file = self.cwd / path
        self.call("read", path=str(path))
        self.result(file.read_text() if file.is_file() else "text")

    def change(self, file, old, added):
        self.project.write(file, (old or "") + added)
        if old is None:
            self.call("write", path=str(file), content=added)
            self.result(f"Successfully wrote to {file}")
        else:
            self.call("edit", path=str(file), edits=[{"oldText": "", "newText": added}])
            lines = "".join(f"+{line}\n" for line in added.splitlines())
            self.result("Replaced.", details={"patch": f"--- {file}\n+++ {file}\n@@ -1 +1,2 @@\n{lines}"})

    def failed_edit(self, path):
        self.call("edit", path=path, edits=[{"oldText": "absent", "newText": ""}])
        self.result("Could not find the exact text.", isError=True)

    def start(self, command):
        self.call("bash", command=command)

    def finish(self, output="", code=0):
        trailer = f"\n\nCommand exited with code {code}" if code else ""
        self.result((output or "(no output)") + trailer, isError=bool(code))

    def refuse(self, command):
        self.start(command)
        self.result("Blocked by user", isError=True, durationMs=None)
        self.interrupt()

    def interrupt(self):
        self.message("assistant", stopReason="aborted", errorMessage="Operation aborted")

    def api_error(self):
        self.message("assistant", stopReason="error", errorMessage='429: {"message":"Quota exceeded"}')

    def todos(self, *items):
        self.call("todo", action="add", text=items[-1])
        listed = [{"text": text, "done": status == "completed"} for text, status in map(todo, items)]
        self.result("Added.", details={"todos": listed})

    def ask(self, question):
        self.call("question", question=question, options=[{"label": "Up"}, {"label": "Down"}])

    def answer(self):
        self.result("User selected: 1. Up")

    def use_skill(self, name):
        self.read(f"{self.skills}/{name}/SKILL.md")
