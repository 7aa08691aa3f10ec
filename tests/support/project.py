"""A real git project in the scratch home, the verbs that a session in it has whichever agent runs it, and `on`."""

import json
import re
import shlex
import shutil
import subprocess
import tempfile
import time
import uuid
from abc import ABC, abstractmethod
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import pytest

from tests.support.product import Json, Product

MINUTE, HOUR, DAY = 60, 3600, 86400
BUILD, RESEARCH = "overview plan build check land", "asked published decided"
DONE_WHEN = [("The cause is known", True), ("Tests pass", False)]
# What the contract asks only of the agents that have it.
FEATURES = {
    "api_error",
    "diff",
    "interruption",
    "liveness",
    "permission",
    "question",
    "refusal",
    "results",
    "resume",
    "skills",
    "subagents",
    "todos",
    "unknown_records",
}

SKILLS = {"ship": "flow: overview plan edit check land\nrun: ship it", "research": f"flow: {RESEARCH}"}
FILES = {
    ".gitignore": ".worktrees/\n.claude/worktrees/\ndist/\n*.log\n",
    "README.md": "# Shop\n\nA small cart.\n",
    "cart.py": "def total(prices):\n    return sum(prices) + 1\n",
    "tax.py": "RATE = 20\n",
    "test_cart.py": "from cart import total\n\n\ndef test_sum():\n    assert total([1, 2]) == 3\n",
}
OUTPUTS = {  # a pattern in the command: what it prints on passing, and on failing
    "pytest": (
        "test_cart.py ...    [100%]\n\n========== 3 passed in 0.04s ==========\n",
        "FAILED test_cart.py::test_sum - assert 4 == 3\n========== 1 failed, 2 passed in 0.05s ==========\n",
    ),
    "unittest": ("Ran 3 tests in 0.002s\n\nOK\n", "Ran 3 tests in 0.002s\n\nFAILED (failures=1)\n"),
    "ruff": ("All checks passed!\n", "cart.py:1:8: F401 `os` imported but unused\nFound 1 error.\n"),
    "mypy": ("Success: no issues found in 3 source files\n", "Found 1 error in 1 file (checked 3 source files)\n"),
    "jest|npm test": ("Tests:       3 passed, 3 total\n", "Tests:       1 failed, 2 passed, 3 total\n"),
    "": ("", ""),
}
_MODELS = {}  # the first project of each kind, as copying one is quicker than having git make it


class Not:
    """Matches anything but the answers given."""

    def __init__(self, *answers: object) -> None:
        self.answers = answers

    def __eq__(self, other: object) -> bool:
        return not any(answer == other for answer in self.answers)

    def __repr__(self) -> str:
        return f"Not{self.answers!r}"


class Counts:
    """Matches a string that holds each of these numbers, whatever its words."""

    def __init__(self, *numbers: int) -> None:
        self.numbers = numbers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and set(self.numbers) <= {int(digits) for digits in re.findall(r"\d+", other)}

    def __repr__(self) -> str:
        return f"Counts{self.numbers!r}"


class Project:
    """One old commit, the skills `ship` and `research`, and a bare origin. Its verbs are the person's."""

    def __init__(self, product: Product, name: str = "shop", default: str = "main", origin: bool = True) -> None:
        self.product, self.default, self.latest = product, default, 0.0
        self.path, self.origin = product.home / name, product.home / "remotes" / f"{name}.git"
        (product.home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n")
        if (model := _MODELS.get((default, origin))) is None:
            self._create(origin)
            model = _MODELS[default, origin] = tempfile.TemporaryDirectory(prefix="slated-model-")
            shutil.copytree(self.path, f"{model.name}/project")
            if origin:
                shutil.copytree(self.origin, f"{model.name}/origin")
            return
        shutil.copytree(f"{model.name}/project", self.path, copy_function=shutil.copy, dirs_exist_ok=True)
        if origin:
            shutil.copytree(f"{model.name}/origin", self.origin, copy_function=shutil.copy)
            config = self.path / ".git/config"
            config.write_text(re.sub(r"url = .*", lambda _: f'url = "{self.origin}"', config.read_text()))

    def _create(self, origin: bool) -> None:
        default = self.default
        for file, text in FILES.items():
            self.write(file, text)
        for skill, lines in SKILLS.items():
            for folder in (".claude", ".agents"):
                self.write(f"{folder}/skills/{skill}/SKILL.md", skill_file(skill, lines))
        script = f"git init -q --template= -b {default} && git add -A && git commit -qm 'Open the shop'"
        if origin:
            url = shlex.quote(str(self.origin))
            script += f" && git init -q --bare --template= -b {default} {url} && git remote add origin {url}"
            script += f" && git push -qu origin {default} && git remote set-head origin {default}"
        self.run(script, age=90 * DAY)

    def shell(self, command: str, cwd: Path, age: float = 0) -> tuple[str, int]:
        """Really run a command, with git's clock put back by `age` seconds. Gives its output and exit code."""
        env = {**self.product.env, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}
        # Rows that are written fast run ahead of the clock, and git's lags, so a commit could seem to precede them.
        if age or int(self.latest) > time.time() - 0.01:
            env["GIT_AUTHOR_DATE"] = env["GIT_COMMITTER_DATE"] = f"{int(max(time.time(), self.latest) - age)} +0000"
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=cwd,
            env=env,
            encoding="utf-8",
            timeout=60,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return done.stdout, done.returncode

    def run(self, command: str, cwd: Path | None = None, age: float = 0) -> str:
        output, code = self.shell(command, cwd or self.path, age)
        if code != 0:
            raise RuntimeError(f"the test's own `{command}` failed: {output}")
        return output.strip()

    def write(self, path: str | Path, text: str) -> Path:
        """Write a file, byte for byte. One that opens with `#!` is made executable."""
        file = self.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        if text.startswith("#!"):
            file.chmod(0o755)
        return file

    def add(self, files: dict[str, str]) -> None:
        """Make files part of the project as it stood long before the session."""
        for path, text in files.items():
            self.write(path, text)
        self.run("git add -A && git commit -qm 'Add the tooling' && { git push -q --no-verify || true; }", age=60 * DAY)

    def user_settings(self, text: str) -> None:
        self.write(self.product.home / ".config/slated/config.toml", text)

    def worktree(self, branch: str, at: Path | None = None) -> Path:
        tree = at or self.path / ".worktrees" / branch.replace("/", "-")
        self.run(f"git worktree add -q -b {branch} {shlex.quote(str(tree))}")
        return tree

    def advance(self, file: str = "NEWS.txt") -> None:
        """Move the main checkout's branch on by a commit that is nobody's work here."""
        self.run(f"echo {uuid.uuid4().hex} >> {file} && git add {file} && git commit -qm 'Note the news'")

    def brief(self, path: str | Path = "docs/briefs/total.md", front: str = "", title: str = "Totals add up") -> Path:
        """Write a brief whose checklist is `DONE_WHEN`."""
        checklist = "".join(f"- [{'x' if done else ' '}] {text}\n" for text, done in DONE_WHEN)
        return self.write(path, f"{front}# {title}\n\nOne too many.\n\n## Done when\n\n{checklist}")


def skill_file(name: str, lines: str) -> str:
    return f"---\nname: {name}\ndescription: One way to work.\n{lines}\n---\n\nTake it step by step.\n"


def todo(item: str) -> tuple[str, str]:
    """An item's text and status: `x Done`, `> Under way`, or plain."""
    status = {"x ": "completed", "> ": "in_progress"}.get(item[:2])
    return (item[2:], status) if status else (item, "pending")


def token(prefix: str = "", length: int = 24) -> str:
    return prefix + uuid.uuid4().hex[:length]


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Session(ABC):
    """A transcript written step by step. Nothing exists until the first verb, so set `cwd` and `live` before it."""

    agent: str
    skills: str  # where in a checkout or a home this agent keeps skills
    lacks: frozenset[str] = frozenset()  # the `FEATURES` that the agent does not have, or its files do not show

    def __init__(self, project: Project, cleanup: ExitStack) -> None:
        self.project, self.product, self.cleanup = project, project.product, cleanup
        self.id = str(uuid.uuid4())
        self.cwd = project.path
        self.root = self.product.home / f".{self.agent}"
        self.live: bool | None = True  # True: a process stands behind it; None: the root holds no sign of liveness
        self.age = 0.0  # how many seconds ago the next rows were written
        self.plan_mode = False
        self.path = Path()  # the transcript, once there is one
        self.process: subprocess.Popen[bytes] | None = None

    # What each agent writes in its own way.

    @abstractmethod
    def prompt(self, text: str) -> None: ...

    @abstractmethod
    def reply(self, text: str = "That is all.") -> None:
        """End the turn."""

    @abstractmethod
    def read(self, path: str | Path) -> None: ...
    @abstractmethod
    def change(self, file: Path, old: str | None, added: str) -> None:
        """Add lines to a file, or make it if `old` is None, with the agent's edit tool."""

    @abstractmethod
    def failed_edit(self, path: str) -> None: ...
    @abstractmethod
    def start(self, command: str) -> None:
        """Leave a shell call open."""

    @abstractmethod
    def finish(self, output: str = "", code: int = 0) -> None: ...

    # What each writes unless it `lacks` the feature.

    def request(self, command: str) -> None:
        """Stop at the permission prompt for a command."""
        raise NotImplementedError("permission")

    def refuse(self, command: str) -> None:
        """The agent asks to run a command and the person says no, which stops the turn."""
        raise NotImplementedError("refusal")

    def interrupt(self) -> None:
        raise NotImplementedError("interruption")

    def api_error(self) -> None:
        raise NotImplementedError("api_error")

    def todos(self, *items: str) -> None:
        raise NotImplementedError("todos")

    def ask(self, question: str) -> None:
        raise NotImplementedError("question")

    def answer(self) -> None:
        raise NotImplementedError("question")

    def subagent(self, label: str) -> Self:
        raise NotImplementedError("subagents")

    def collect(self, child: Self) -> None:
        """Hear that a subagent has finished. A turn is open afterwards."""
        raise NotImplementedError("subagents")

    # What they share.

    @classmethod
    def has(cls, *features: str) -> bool:
        unknown = {*features, *cls.lacks} - FEATURES
        assert not unknown, f"{unknown} is not among the features: {sorted(FEATURES)}"
        return cls.lacks.isdisjoint(features)

    def unknown_record(self, kind: str) -> None:
        """Write a record of a kind that a later release might bring."""
        self.line({"type": kind})

    def records(self) -> bytes:
        """All that it has written, as the lines that its decoder takes."""
        return self.path.read_bytes()

    def another(self) -> Self:
        return type(self)(self.project, self.cleanup)

    def branch(self, name: str) -> None:
        """Start in a new worktree on this branch."""
        self.cwd = self.project.worktree(name)

    def skill(self, name: str, lines: str, under: Path | None = None) -> Path:
        """Put a skill with these frontmatter lines where this agent finds it. Gives its SKILL.md."""
        return self.project.write((under or self.cwd) / self.skills / name / "SKILL.md", skill_file(name, lines))

    def edit(self, path: str | Path = "cart.py", text: str = "") -> None:
        file = self.cwd / path
        self.change(file, file.read_text() if file.exists() else None, text or f"{token('line_', 8)} = 1\n")

    def run(self, command: str, ok: bool = True) -> None:
        """Really run a command, between its call and its result."""
        self.start(command)
        output, code = self.project.shell(command, self.cwd, self.age)
        if ok != (code == 0):
            raise RuntimeError(f"the test's own `{command}` exited {code}: {output}")
        self.finish(output, code)

    def pretend(self, command: str, output: str = "", code: int = 0) -> None:
        """Record a command without running it."""
        self.start(command)
        self.finish(output, code)

    def check(self, command: str = "pytest", ok: bool = True, code: int | None = None) -> None:
        """Record a run with its runner's usual output. Give `code` where the exit code is another command's."""
        passed, failed = next(texts for pattern, texts in OUTPUTS.items() if re.search(pattern, command))
        self.pretend(command, passed if ok else failed, int(not ok) if code is None else code)

    def search(self, word: str) -> None:
        self.pretend(f"rg -n {word} .", f"./cart.py:1:{word}\n")

    def commit(self, message: str = "Fix the total") -> None:
        self.run(f'git add -A && git commit -m "{message}"')

    def push(self) -> None:
        """Push the session's branch to origin's default branch."""
        self.run(f"git push origin HEAD:{self.project.default}")

    def kill(self) -> None:
        """End the process and leave its files behind."""
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process, self.live = None, False

    def expect(self, **expected: object) -> Json:
        return self.product.expect(self.id, **expected)

    def log(self) -> tuple[Any, Any]:
        """Its source, and its log as the adapter keeps it."""
        source, conversation = self.product.conversation(self.id)
        return source, conversation.log

    def view(self, name: str, **parameters: str) -> Json:
        """Its audit, map or crumb."""
        return self.product.get(f"/v1/sessions/{self.id}/{name}", **parameters)

    def lines(self, name: str, **parameters: str) -> list[str]:
        return self.product.text(f"/v1/sessions/{self.id}/{name}", **parameters).splitlines()

    def append(self, data: bytes) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(data)

    def line(self, row: Json) -> None:
        """Append a row. As in the clients, U+2028 is written raw and a lone surrogate as an escape."""
        self.append(
            json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace") + b"\n"
        )

    def now(self) -> float:
        self.project.latest = max(time.time(), self.project.latest + 0.0011)  # so no two rows round to one millisecond
        return self.project.latest - self.age

    def spawn(self, name: str = "sleep", **options: Any) -> subprocess.Popen[bytes]:
        self.process = subprocess.Popen(
            [name, "600"], executable="sleep", env=self.product.env, stdin=subprocess.DEVNULL, **options
        )
        self.cleanup.callback(self.kill)
        return self.process

    def git(self, args: str) -> str:
        """What git says in the session's folder; empty where it fails."""
        output, code = self.project.shell(f"git {args}", self.cwd) if self.cwd.is_dir() else ("", 1)
        return output.strip() if code == 0 else ""


class FullSession(Session):
    """One of an agent that the rules' own stories are told for, and not only the contract's."""

    @abstractmethod
    def invoke(self, skill: str, args: str = "", folder: Path | None = None) -> None:
        """The person types `/skill args` or `$skill args`."""

    @abstractmethod
    def background(self, command: str) -> None: ...

    @abstractmethod
    def background_ends(self, output: str = "", code: int = 0) -> None: ...

    @abstractmethod
    def propose(self) -> None:
        """Put a plan up for approval. Set `plan_mode` before the prompt."""

    @abstractmethod
    def approve(self) -> None: ...

    @abstractmethod
    def reject(self) -> None: ...

    @abstractmethod
    def mcp(self, server: str, tool: str, ok: bool = True) -> None: ...

    @abstractmethod
    def compact(self) -> None:
        """Compact by hand, between turns."""

    @abstractmethod
    def mark(self) -> Json:
        """The history so far, to rewind to."""

    @abstractmethod
    def rewind(self, mark: Json) -> None:
        """Undo the turns since a mark. Files stay as they are. Follow it with a prompt."""

    @abstractmethod
    def fork(self) -> Self: ...

    @abstractmethod
    def exit(self) -> None: ...


def on(*agents: type[Session], **options: Any) -> pytest.MarkDecorator:
    """Run a story once for each agent. Its `s` is a session in a new `Project(**options)`."""
    return pytest.mark.parametrize("s", [(a, options) for a in agents], ids=[a.agent for a in agents], indirect=True)
