"""A made-up coding agent."""

from dataclasses import replace

from tests.bench.filler import WORDS
from tests.bench.repository import Repository
from tests.bench.transcripts import ClaudeTranscript, create

SUBAGENT_BYTES = 40_000

# How a transcript can end. Recent sessions take these in turn; old ones finish.
ENDINGS = (
    "finished",  # tests passed, committed, turn over
    "running",  # a shell command has no result yet
    "question",  # AskUserQuestion is unanswered
    "plan",  # ExitPlanMode awaits approval
    "thinking",  # a tool result has no reply yet
    "check_failed",  # the turn ended on a failed test run
    "interrupted",  # the user stopped the turn
    "sleeping",  # a sleep has no result yet
    "api_error",  # the turn ended on an API error
    "pushed",  # as finished, then pushed
)


class Agent:
    """Plays a coding agent: reads, plans, edits, tests and commits."""

    def __init__(self, log: ClaudeTranscript, repository: Repository) -> None:
        self.log, self.repository = log, repository
        self.written: dict[str, list[str]] = {}
        self.text, self.rng, self.spec = log.text, log.rng, log.spec

    @property
    def room(self) -> int:
        return self.spec.size - self.log.out.tell()

    def play(self) -> None:
        self.log.prompt(f"Fix the {self.rng.choice(WORDS)} bug. {self.text.prose(2)}")
        while True:
            self.work()
            if self.room <= 0:
                break
            self.test(passes=True)
            self.log.end_turn(self.text.prose(5))
            self.log.prompt(self.text.prose(self.rng.randint(1, 4)))
        self.log.closing = True
        self.end(self.spec.ending)

    def work(self) -> None:
        steps = self.rng.choices((self.read, self.search), (3, 2), k=self.rng.randint(1, 7))
        if self.rng.random() < 0.04 and self.room > 5 * SUBAGENT_BYTES and self.spec.agent == "claude":
            steps.append(self.delegate)
        if self.rng.random() < 0.4:
            steps.append(self.todos)
        steps += self.rng.choices((self.edit, self.read, self.shell), (3, 1, 2), k=self.rng.randint(1, 9))
        if self.rng.random() < 0.3:
            steps += [lambda: self.test(passes=False), self.edit]
        for step in steps:
            step()
            self.log.compact_if_full()
            if self.room <= 0:
                return

    def end(self, ending: str) -> None:
        log = self.log
        if ending == "plan":
            log.call("ExitPlanMode", plan=f"# Plan\n\n{self.text.prose(6)}")
            return
        self.edit()
        if ending in ("finished", "pushed"):
            self.test(passes=True)
            sha = self.repository.commit(self.spec, self.written)
            self.bash(f'git commit -am "Fix {self.spec.branch}"', f"[{self.spec.branch} {sha}] Fix {self.spec.branch}")
            if ending == "pushed":
                self.bash("git push origin HEAD:main", f"   1a2b3c4..{sha}  HEAD -> main")
            log.end_turn("The fix is committed and the tests pass.")
        elif ending == "running":
            log.call("Bash", command="pytest -q", description="Run the tests")
        elif ending == "sleeping":
            log.call("Bash", command="sleep 600", description="Wait for CI")
        elif ending == "question":
            options = [{"label": x, "description": self.text.prose(1)} for x in ("Keep", "Drop")]
            question = {"question": "Keep the old API?", "header": "API", "options": options}
            log.call("AskUserQuestion", questions=[{**question, "multiSelect": False}])
        elif ending == "check_failed":
            self.test(passes=False)
            log.end_turn("One test still fails and I could not find the cause.")
        elif ending == "interrupted":
            log.user([{"type": "text", "text": "[Request interrupted by user]"}])
        elif ending == "api_error":
            block = {"type": "text", "text": "API Error: 529 Overloaded"}
            log.assistant([block], "stop_sequence", model="<synthetic>", isApiErrorMessage=True)

    def filler(self, median: int) -> list[str]:
        size = int(median * self.rng.lognormvariate(0, 1))
        return self.text.code(min(size, 90_000, max(self.room // 2, 400)))

    def file(self) -> str:
        return f"{self.spec.cwd}/src/{self.text.name()}.py"

    def read(self) -> None:
        path, lines = self.file(), self.filler(4_500)
        numbered = "\n".join(f"{n:>6}\u2192{line}" for n, line in enumerate(lines, 1))
        file = {
            "filePath": path,
            "content": "\n".join(lines),
            "numLines": len(lines),
            "startLine": 1,
            "totalLines": len(lines),
        }
        self.log.result(self.log.call("Read", file_path=path), numbered, {"type": "text", "file": file})

    def search(self) -> None:
        lines = self.filler(900)
        found = "\n".join(f"src/app.py:{n}:{line}" for n, line in enumerate(lines, 1))
        call_id = self.log.call("Grep", pattern=self.text.name(), output_mode="content")
        detail = {"mode": "content", "filenames": [], "content": found, "numLines": len(lines)}
        self.log.result(call_id, found, detail)

    def edit(self) -> None:
        path, old, new = self.file(), self.filler(200), self.filler(300)
        self.written.setdefault(path, []).extend(new)
        before, after = "\n".join(old), "\n".join(new)
        hunk = {
            "oldStart": 1,
            "oldLines": len(old),
            "newStart": 1,
            "newLines": len(new),
            "lines": [f"-{line}" for line in old] + [f"+{line}" for line in new],
        }
        detail = {
            "filePath": path,
            "oldString": before,
            "newString": after,
            "originalFile": "\n".join(old + self.filler(6_000)),
            "structuredPatch": [hunk],
            "userModified": False,
            "replaceAll": False,
        }
        call_id = self.log.call("Edit", file_path=path, old_string=before, new_string=after)
        self.log.result(call_id, f"The file {path} has been updated successfully.", detail)

    def todos(self) -> None:
        states = ("completed", "in_progress", "pending", "pending")
        tasks = self.rng.choices(self.text.sentences, k=len(states))
        todos = [{"content": t, "status": s, "activeForm": t} for t, s in zip(tasks, states, strict=True)]
        call_id = self.log.call("TodoWrite", todos=todos)
        self.log.result(call_id, "Todos have been modified successfully.", {"oldTodos": [], "newTodos": todos})

    def bash(self, command: str, output: str, *, error: bool = False) -> None:
        call_id = self.log.call("Bash", command=command, description=self.text.prose(1))
        if error:
            self.log.result(call_id, f"Exit code 1\n{output}", f"Error: Exit code 1\n{output}", error=True)
        else:
            detail = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
            self.log.result(call_id, output, detail)

    def shell(self) -> None:
        command = self.rng.choice(("git diff", "git log -p -1", f"sed -n 1,80p {self.file()}"))
        self.bash(command, "\n".join(self.filler(1_200)))

    def test(self, *, passes: bool) -> None:
        if passes:
            self.bash("pytest -q", "." * 72 + "\n72 passed in 3.10s")
        else:
            trace = "\n".join(self.filler(1_500))
            self.bash("pytest -q", f"{trace}\n1 failed, 71 passed in 3.31s", error=True)

    def test_passes(self) -> None:
        self.test(passes=True)

    def delegate(self) -> None:
        agent_id, task, answer = (
            f"a{self.rng.getrandbits(24):06x}",
            self.text.prose(3),
            self.text.prose(8),
        )
        call_id = self.log.call("Task", description="Explore the code", prompt=task, subagent_type="Explore")
        path = self.spec.path.with_suffix("") / "subagents" / f"agent-{agent_id}.jsonl"
        spec = replace(self.spec, size=SUBAGENT_BYTES, last_write=self.log.now)
        with create(path, spec.last_write) as out:
            child = Agent(ClaudeTranscript(out, spec, self.text, agent_id), self.repository)
            child.log.user(task)
            while child.room > 0:
                child.read()
            child.log.end_turn(answer)
        content = [{"type": "text", "text": answer}]
        self.log.result(call_id, answer, {"status": "completed", "agentId": agent_id, "content": content})
