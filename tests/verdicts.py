"""Score the reading of checks on recorded runs: `python -m tests.verdicts [FILE ...]`."""

import json
import sys
from collections import Counter
from pathlib import Path

from slated.shell.outcome import judge
from slated.shell.script import parse

RECORDINGS = sorted((Path(__file__).parent / "recordings").glob("runners*.jsonl"))
WRONG = {("failed", "passed"): "false pass", ("passed", "failed"): "false failure"}  # by truth and answer


def recorded(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def answer(run):
    """What Check says after this one command. The output is trimmed, as Claude Code records it."""
    script = parse(run["command"])
    verdicts = judge(script, run["exit"], run["output"].rstrip()).verdicts
    checks = [verdicts[check.link] for check in script.runs if check.named_kind]
    results = ["unknown" if check.ran_nothing else check.result for check in checks if check.result != "skipped"]
    return "failed" if "failed" in results else results[-1] if results else None


def score(path):
    """The counts, and a line for each miss. No answer is a miss only where the truth was there to be seen."""
    count, misses = Counter(), []
    for number, run in enumerate(recorded(path), 1):
        said = answer(run)
        count.update(runs=1, visible=run["visible"], read=int(run["visible"] and said == run["truth"]))
        if kind := WRONG.get((run["truth"], said), "unread" if run["visible"] and said != run["truth"] else None):
            count[kind] += 1
            misses.append(f"line {number}, {kind}: {run['state']} {run['command']!r} got {said}")
    return count, misses


def main():
    for path in [*map(Path, sys.argv[1:])] or RECORDINGS:
        count, misses = score(path)
        print(*misses, sep="\n")
        print(
            f"{path.name}: {count['runs']} runs, {count['false pass']} false passes, {count['false failure']} false "
            f"failures, read {count['read']} of {count['visible']} visible ({count['read'] / count['visible']:.1%})"
        )


if __name__ == "__main__":
    main()
