"""`python -m tests.merges REPOSITORY...` replays each merge in their histories, beside `git merge-tree`."""

import subprocess
import sys
import tempfile
from collections import Counter

from slated.git.store import Stores
from tests.support.merging import gits_conflicts, our_conflicts

_OUTCOMES = {(True, True): "conflicts", (False, False): "clean", (True, False): "false alarms", (False, True): "missed"}


def replay(repository):
    tally, stores = Counter(), Stores(lambda _: True)
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "-q", "--mirror", "--shared", repository, clone], check=True)
        listing = ["git", "-C", clone, "rev-list", "--all", "--min-parents=2", "--max-parents=2", "--parents"]
        for line in subprocess.check_output(listing, text=True).splitlines():
            merge, *parents = line.split()
            try:
                conflicts, paths = gits_conflicts(clone, *parents)
            except AssertionError:
                tally["git could not merge"] += 1
                continue
            ours = our_conflicts(clone, *parents, stores)
            tally[outcome := _OUTCOMES[bool(ours), conflicts]] += 1
            wrong = [names for names in ours if paths.isdisjoint(names)]
            missed = paths.difference(*ours)
            tally.update(
                {"files right": len(ours) - len(wrong), "files wrong": len(wrong), "files missed": len(missed)}
            )
            if wrong or missed:
                print(merge[:10], outcome, "wrong:", wrong[:3], "missed:", sorted(missed)[:3], file=sys.stderr)
    return tally


if __name__ == "__main__":
    for repository in sys.argv[1:]:
        print(repository, dict(sorted(replay(repository).items())), flush=True)
