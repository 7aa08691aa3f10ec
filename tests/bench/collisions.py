"""Twenty live sessions in worktrees of one repository. `python -m tests.bench.collisions` measures only this."""

import statistics
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.bench import ours, probes
from tests.bench.probes import get, in_pairs, median
from tests.support.claude import Claude
from tests.support.product import Product
from tests.support.project import Project

SESSIONS, FILES_EACH = 20, 8
PRICES = "".join(f"PRICE_{number} = {number}\n" for number in range(1000))


def reprice(session, path, number, price):
    file = session.cwd / path
    old = file.read_text().splitlines(keepends=True)[number]
    session.replace(file, old, f"PRICE_{number} = {price!r}\n")


@contextmanager
def crowd(*, collide):
    """If they `collide`, all change one file, in which every second session conflicts with the one before it."""
    with tempfile.TemporaryDirectory(prefix="slated-") as home, ExitStack() as cleanup:
        product = Product(Path(home).resolve())
        cleanup.callback(product.close)
        project, sessions = Project(product), []
        project.add({f"prices/{one}_{file}.py": PRICES for one in range(SESSIONS + 1) for file in range(FILES_EACH)})
        for number in range(SESSIONS):
            sessions.append(session := Claude(project, cleanup))
            session.branch(f"work-{number}")
            session.prompt(f"Change price {number}")
            for file in range(1, FILES_EACH):
                reprice(session, f"prices/{number}_{file}.py", 0, number)
            reprice(session, f"prices/{SESSIONS if collide else number}_0.py", number // 2 * 10, f"by {number}")
            if number % 4 == 3:
                session.commit()
            session.reply()
            project.advance()
        with probes.serving(ours.SLATED, product.env):
            rows = probes.first_answer(product.socket, "/v1/sessions")["sessions"]
            assert sum(bool(row["review"]["flags"]) for row in rows) == (SESSIONS if collide else 0)
            yield product, sessions


def figures():
    with crowd(collide=True) as (colliding, sessions), crowd(collide=False) as (apart, _):
        lists = in_pairs(
            9, *(lambda one=one: median(lambda: get(one.socket, "/v1/sessions"), 50) for one in (colliding, apart))
        )
        with ours.subscribed(colliding.socket) as changes:

            def once(other):
                def has_come(row):
                    return row["id"] == sessions[other].id and len(row["review"]["flags"]) == 2

                path = f"prices/{SESSIONS}_0.py"
                return ours.delay(changes, lambda: reprice(sessions[0], path, other // 2 * 10, "late"), has_come)

            delay = statistics.median(once(other) for other in range(2, SESSIONS, 2))
    return {"colliding list": lists[0], "calm list": lists[1], "conflict": delay}


if __name__ == "__main__":
    print({name: f"{seconds * 1000:.1f} ms" for name, seconds in figures().items()})
