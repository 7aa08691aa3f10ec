"""Merges worked out in memory, beside git's own, on seeded random histories."""

import random
import subprocess

import pytest

from tests.support.merging import gits_conflicts, our_conflicts

NAMES = ("a.py", "b.py", "lib/c.py", "lib/d.py", "docs/e.md", "new.py", "lib/new.py", "new.py/inner.py", "src/c.py")


def changed(files, dice):
    files = dict(files)
    for _ in range(dice.randint(1, 3)):
        path, target = dice.choice(sorted(files)), dice.choice(NAMES)
        is_free = not any(f"{one}/".startswith(f"{target}/") or target.startswith(f"{one}/") for one in files)
        match dice.choices(("edit", "add", "delete", "rename", "move"), (10, 3, 1, 3, 1))[0]:
            case "edit":
                at, new = dice.randrange(len(files[path]) + 1), [f"new {dice.randrange(2)}\n"] * dice.randrange(3)
                files[path] = files[path][:at] + new + files[path][at + dice.randrange(3) :]
            case "add" if is_free:
                files[target] = [f"{target} {dice.randrange(2)}\n"]
            case "delete" if len(files) > 1:
                del files[path]
            case "rename" if is_free:
                files[target] = files.pop(path)
            case "move":
                files = {name.replace("lib/", "pkg/"): lines for name, lines in files.items()}
    return files


def commit(branch, parent, files):
    """In the words of `git fast-import`."""
    head = f"commit refs/heads/{branch}\ncommitter A <a@example.com> 1700000000 +0000\ndata {len(branch)}\n{branch}\n"
    blobs = (f"M 100644 inline {path}\ndata {len(''.join(lines))}\n{''.join(lines)}\n" for path, lines in files.items())
    return head + (f"from refs/heads/{parent}\n" if parent else "") + "deleteall\n" + "".join(blobs)


@pytest.mark.parametrize("seed", range(2))
def test_conflicts_are_those_that_git_finds(tmp_path, seed, branches=24):
    dice = random.Random(seed)
    trees = {"b0": {name: [f"{name} line {number}\n" for number in range(12)] for name in NAMES[:5]}}
    stream = commit("b0", None, trees["b0"])
    for number in range(1, branches):
        parent = dice.choice(["b0", dice.choice(sorted(trees))])  # half are stacked
        trees[f"b{number}"] = changed(trees[parent], dice)
        stream += commit(f"b{number}", parent, trees[f"b{number}"])
    ours, scratch = tmp_path / "ours.git", tmp_path / "scratch.git"
    subprocess.run(["git", "init", "-q", "--bare", ours], check=True)
    subprocess.run(["git", "-C", ours, "fast-import", "--quiet"], input=stream, text=True, check=True)
    subprocess.run(["git", "clone", "-q", "--mirror", "--shared", ours, scratch], check=True)
    tips = subprocess.check_output(["git", "-C", ours, "rev-parse", *trees], text=True).split()
    before, outcomes = sorted(ours.rglob("*")), []
    for index, one in enumerate(tips):
        for other in tips[:index]:
            (conflicts, _), found = gits_conflicts(scratch, one, other), our_conflicts(ours, one, other)
            assert conflicts or not found, f"a false alarm in b{index} and b{tips.index(other)}: {found}"
            outcomes.append((conflicts, bool(found)))
    assert outcomes.count((True, False)) <= len(outcomes) / 100
    assert min(outcomes.count((True, True)), outcomes.count((False, False))) > len(outcomes) / 10
    assert sorted(ours.rglob("*")) == before
