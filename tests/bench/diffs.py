"""One session that has changed 50 files, and changes one more line before each `slatectl diff`."""

import itertools
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.bench import ours, probes
from tests.bench.collisions import PRICES, reprice
from tests.bench.probes import in_turn, whole_process
from tests.support.claude import Claude
from tests.support.product import Product
from tests.support.project import Project

FILES = [f"prices/{number}.py" for number in range(50)]


def figures():
    with tempfile.TemporaryDirectory(prefix="slated-") as home, ExitStack() as cleanup:
        product = Product(Path(home).resolve())
        cleanup.callback(product.close)
        (project := Project(product)).add({path: f"# {path}\n{PRICES}" for path in FILES})
        (session := Claude(project, cleanup)).prompt("Raise the prices")
        for path, line in itertools.product(FILES, range(1, 1000, 200)):
            reprice(session, path, line, "more")
        lines = itertools.count(2)

        def edit():
            reprice(session, FILES[0], next(lines), "less")

        with probes.serving(ours.SLATED, product.env):
            probes.first_answer(product.socket, ours.LIST)
            diff, floor = in_turn(
                21,
                lambda: whole_process([ours.SLATECTL, "diff", session.id], product.env, 1, before=edit),
                lambda: (
                    whole_process(["git", "-C", project.path, "diff"], product.env, 1) + ours.python(product, "pass")
                ),
            )
    return {"diff": diff, "git": floor}
