"""The diff of a session that works alone is all that has changed, whatever its seeded random edits were."""

import os
import random

import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import HOUR, on
from tests.support.rewriting import rewrite

COMMON = ("", "", "}", "    pass", "    return None", "    count += 1")


def line(dice):
    return dice.choice(COMMON) if dice.random() < 0.4 else f"{' ' * dice.choice((0, 4))}x = {dice.randrange(10**6)}"


def edited(text, dice):
    lines, end = text.splitlines(), "\n" * text.endswith("\n")
    start = dice.randrange(len(lines) + 1)
    above, block, below = lines[:start], lines[start : (stop := start + dice.randint(1, 6))], lines[stop:]
    match dice.choice(("indent", "dedent", "tabs", "wrap", "move", "delete", "duplicate", "change", "append", "end")):
        case "indent":
            block = [f"    {one}" for one in block]
        case "dedent":
            block = [one.removeprefix("    ") for one in block]
        case "tabs":
            block = [one.replace("    ", "\t") for one in block]
        case "wrap":
            block = ["try:", *(f"    {one}" for one in block), "except Error:", "    pass"]
        case "move":
            rest = above + below
            above, below = rest[: (at := dice.randrange(len(rest) + 1))], rest[at:]
        case "delete":
            block = []
        case "duplicate":
            block *= 2
        case "change":
            block = [line(dice) for _ in range(dice.randint(1, 3))]
        case "append":
            below = [*below, line(dice)]
        case "end":
            end = "" if end else "\n"
    return "\n".join(above + block + below) + end


@on(Claude, Codex)
@pytest.mark.parametrize("seed", range(int(os.environ.get("SLATED_TEST_SEEDS", "1"))))
def test_its_patch_makes_the_base_what_the_checkout_is(s, seed):
    dice, names = random.Random(f"{s.agent} {seed}"), [f"{number}.txt" for number in range(40)]
    s.project.add({name: "\n".join(line(dice) for _ in range(20)) + dice.choice(("", "\n", "\n")) for name in names})
    s.branch("work")
    s.prompt("Tidy up")

    def edit(age):
        s.age = age
        for name in dice.choices(names, k=2 * len(names)):
            if (new := edited(old := (s.cwd / name).read_text(), dice)) != old:
                rewrite(s, name, new)

    def check():
        patch = s.product.home / "own.patch"
        patch.write_bytes(s.product.answer(f"/v1/sessions/{s.id}/diff", format="text", raw="1").body)
        s.project.run(f"git checkout -q . && git apply --whitespace=nowarn {patch}")
        assert [name for name in names if (s.project.path / name).read_bytes() != (s.cwd / name).read_bytes()] == []
        assert s.view("diff")["notes"] == []

    edit(3 * HOUR)
    check()
    s.project.run("git commit -qam 'By the person'", s.cwd, age=2 * HOUR)
    check()
    edit(HOUR)
    check()
    s.commit()
    check()
