"""A seeded history in a scratch home: Claude Code transcripts, Codex rollouts and the repositories they worked in."""

import json
import random
import re
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from slated.agents.processes import start_of
from tests.bench.agent import ENDINGS, Agent
from tests.bench.filler import WORDS, Text
from tests.bench.repository import Repository
from tests.bench.transcripts import ClaudeTranscript, CodexTranscript, Spec, create, new_uuid

MB, DAY = 1_000_000, 86_400
RECENT = 20  # sessions written in the last five minutes; the rest are up to 90 days old
PROJECTS = ("api", "billing", "cli", "docs", "gateway", "infra", "mobile", "search", "site", "store", "web", "worker")
SMALLEST = 12_000
TRANSCRIPTS = {"claude": ClaudeTranscript, "codex": CodexTranscript}


@dataclass(frozen=True)
class Size:
    sessions: int = 1000
    total_mb: float = 1000
    giant_mb: float = 100
    commits: int = 2000  # in the busiest repository, before the sessions' own


def plan(home: Path, size: Size, rng: random.Random, now: float) -> list[Spec]:
    """The first is the giant and the second has 1 MB. One in seven is Codex's, and none of the first ten."""
    fixed = [int(size.giant_mb * MB), MB]
    weights = [rng.lognormvariate(0, 1.4) for _ in range(size.sessions - len(fixed))]
    scale = (size.total_mb * MB - sum(fixed)) / sum(weights)
    specs = []
    for index, length in enumerate(fixed + [max(SMALLEST, int(weight * scale)) for weight in weights]):
        recent, codex, session_id = index < RECENT, index >= 10 and index % 7 == 4, new_uuid(rng)
        project = rng.choices(PROJECTS, [1 / rank for rank in range(1, len(PROJECTS) + 1)])[0]
        cwd = str(home / "src" / (PROJECTS[0] if index < 2 else project))
        at = round(now - (rng.uniform(1, 300) if recent else rng.uniform(1.1 * DAY, 90 * DAY)), 3)
        path = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", cwd) / f"{session_id}.jsonl"
        if codex:
            path = home / time.strftime(
                f".codex/sessions/%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S-{session_id}.jsonl", time.gmtime(at)
            )
        ending = ENDINGS[index % len(ENDINGS)] if recent and not codex else "finished"
        branch = f"fix/{100 + index}-{rng.choice(WORDS)}"
        specs.append(Spec(session_id, cwd, branch, length, at, ending, recent, "codex" if codex else "claude", path))
    return specs


def write_history(home: Path, size: Size, seed: int = 1) -> list[Spec]:
    rng, now = random.Random(seed), time.time()
    specs, text = plan(home, size, rng, now), Text(rng)
    repositories = {
        str(home / "src" / name): Repository(home / "src" / name, size.commits // rank, now - 999 * DAY, now - 99 * DAY)
        for rank, name in enumerate(PROJECTS, 1)
    }
    for spec in sorted(specs, key=lambda spec: spec.last_write):
        with create(spec.path, spec.last_write) as out:
            Agent(TRANSCRIPTS[spec.agent](out, spec, text), repositories[spec.cwd]).play()
    for repository in repositories.values():
        repository.finish()
    return specs


@contextmanager
def live(home: Path, specs: list[Spec]):
    """A real process for each recent session: Claude Code's are registered, and Codex's hold their rollouts open."""
    (home / ".claude/sessions").mkdir(exist_ok=True)
    with ExitStack() as cleanup:
        for spec in specs[:RECENT]:
            held = cleanup.enter_context(spec.path.open("ab")) if spec.agent == "codex" else None
            process = cleanup.enter_context(subprocess.Popen(["sleep", "86400"], stdout=held))
            cleanup.callback(process.kill)
            if held is None:
                entry = {"pid": process.pid, "procStart": start_of(process.pid), "sessionId": spec.id, "cwd": spec.cwd}
                (file := home / f".claude/sessions/{process.pid}.json").write_text(json.dumps(entry))
                cleanup.callback(file.unlink)
        yield


@contextmanager
def carried_on(spec: Spec, text: Text):
    """An agent that appends to a session now, each record in one write."""
    with spec.path.open("ab", buffering=0) as out:
        yield Agent(_Present(out, replace(spec, size=10**12), text), None)


class _Present(ClaudeTranscript):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.parent = new_uuid(self.rng)

    @property
    def now(self) -> float:
        return time.time()
