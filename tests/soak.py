"""A bounded soak, not part of CI: `python -m tests.soak [MINUTES]`.

Twenty busy sessions edit, test, commit and push while clients come and go. Each is cleared away after two minutes and
another takes its place, so that only git's history grows. It prints the daemon's memory and descriptors each minute.
The daemon keeps what it no longer needs for 15 to 30 minutes, so memory has to be level from then on.
It fails too if descriptors climb, if a git command fails, or if an answer holds a warning.
"""

import random
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Product
from tests.support.project import Project

SESSIONS = 20
STEPS_A_SECOND = 10
STEPS_A_SESSION = 60
WARM_UP = 32  # minutes


def step(s, number):
    """A git command that fails raises."""
    match number % 10:
        case 0:
            s.prompt(f"Round {number}")
        case 1 | 2 | 3:
            s.read("cart.py")
        case 4 | 6:
            s.edit(f"part_{s.id[:8]}.py")
        case 5 | 7:
            s.check("pytest | tail", ok=number % 10 == 7, code=0)
        case 8:
            s.run(f"git add -A && git commit -qm 'Round {number}'")
            if number % 30 == 8:
                s.project.run(f"git merge -q --no-edit work-{s.id[:8]} && git push -q")
        case 9:
            s.reply()


def begun(agent, project, cleanup):
    s = agent(project, cleanup)
    s.branch(f"work-{s.id[:8]}")
    return s


def clear_away(s):
    s.exit()
    s.path.unlink()
    s.project.run(f"git worktree remove --force {s.cwd} && git branch -qD work-{s.id[:8]}")


def soak(product, minutes):
    chance, samples, subscribers = random.Random(1), [], []
    with ExitStack() as cleanup, product.daemon() as daemon:
        project, process = Project(product), psutil.Process(daemon.process.pid)
        sessions = [begun((Claude, Codex)[number % 2], project, cleanup) for number in range(SESSIONS)]
        began, count = time.monotonic(), -1
        while len(samples) < minutes:
            count += 1
            number, seat = divmod(count, SESSIONS)
            if number and not number % STEPS_A_SESSION:
                clear_away(sessions[seat])
                sessions[seat] = begun(type(sessions[seat]), project, cleanup)
            step(s := sessions[seat], number)
            warnings = daemon.get("/v1/sessions")["warnings"]
            assert not warnings, warnings
            daemon.get(f"/v1/sessions/{s.id}")
            if chance.random() < 0.2:
                subscribers.append(daemon.subscribe())
                if len(subscribers) > 5:
                    subscribers.pop(0).response.close()
            elapsed = time.monotonic() - began
            if elapsed >= 60 * (len(samples) + 1):
                samples.append((process.memory_info().rss / 1e6, process.num_fds()))
                print(
                    f"minute {len(samples)}: {samples[-1][0]:.1f} MB, {samples[-1][1]} descriptors, {count} steps",
                    flush=True,
                )
            time.sleep(max(0, count / STEPS_A_SECOND - elapsed))
    return samples


def main():
    minutes = max(WARM_UP + 1, int(sys.argv[1])) if sys.argv[1:] else 62
    with tempfile.TemporaryDirectory(prefix="slated-") as home:
        samples = soak(Product(Path(home).resolve()), minutes)
    (memory_before, open_before), (memory, open_now) = samples[WARM_UP - 1], samples[-1]
    if memory > memory_before * 1.05 or open_now > open_before + 10:
        sys.exit("memory or descriptors climbed")
    print(f"no git command failed; memory changed by {memory - memory_before:+.1f} MB since minute {WARM_UP}")


if __name__ == "__main__":
    main()
