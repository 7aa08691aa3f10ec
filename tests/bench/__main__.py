"""The benchmark: `python -m tests.bench`. It takes some minutes and 3 GB of temporary space, and prints Markdown."""

import argparse
import sys
import tempfile
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from subprocess import CalledProcessError

from tests.bench import ours, peers
from tests.bench.history import Size, live, write_history
from tests.support.product import Product

# The figure's key, its name and unit, and its target: a factor and what that multiplies.
ROWS = (
    ("start", "Start to the first default list", "s", 3, "import"),
    ("all", "Start to all sessions", "s", 5, "read"),
    ("list", "List of 20, warm", "ms", 1, "agentsview"),
    ("after a read 1 MB", "One session after a read, 1 MB", "ms", 3, "health"),
    ("after a read 100 MB", "The same, 100 MB", "ms", 3, "health"),
    ("after an edit 1 MB", "One session after an edit, 1 MB", "ms", 3, "health"),
    ("after an edit 100 MB", "The same, 100 MB", "ms", 3, "health"),
    ("edit at scale", "The same, beside 1 MB", "ms", 1.5, "after an edit 1 MB"),
    ("push", "Append to a subscriber", "ms", 0.2, "agentsview"),
    ("busy push", "The same, with ten busy sessions", "ms", 0.2, "agentsview"),
    ("ref", "Ref move to a subscriber", "ms", 0.1, None),
    ("statusline 1 MB", "`slatectl statusline`, 1 MB", "ms", 1.3, "python 1 MB"),
    ("statusline 100 MB", "The same, 100 MB", "ms", 1.3, "python 100 MB"),
    ("status", "`slatectl status`", "ms", 2.5, "python"),
    ("idle memory", "Memory, idle", "MB", 75, None),
    ("memory", "Memory, after all sessions", "MB", 120, None),
    ("idle cpu", "CPU, idle", "%", 1, "agentsview"),
    ("busy cpu", "CPU, ten busy sessions and a subscriber", "%", 0.1, "agentsview"),
    ("stall", "Longest wait for `/v1/health` while all load", "ms", 0.05, None),
    ("written", "Written to disk", "MB", 0, None),
    ("scaled list", "List of 20, at ten times the sessions", "ms", 1.5, "small list"),
    ("scaled all", "Start to all, at ten times the sessions", "s", 11, "small all"),
)
FLOORS = {
    "import": "importing the libraries",
    "read": "reading and splitting",
    "health": "`/v1/health`",
    **dict.fromkeys(("python", "python 1 MB", "python 100 MB"), "`python -c pass`"),
    "after an edit 1 MB": "1 MB",
    "small list": "a tenth",
    "small all": "a tenth",
}


@contextmanager
def scratch(size):
    print(f"writing {size}", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="slated-") as home:
        product = Product(Path(home).resolve())
        specs = write_history(product.home, size)
        with live(product.home, specs):
            yield product, specs
        product.close()


def amount(value, unit):
    value *= 1000 if unit == "ms" else 1
    return f"{value:,.{0 if value >= 20 or value == 0 else 1 if value >= 2 else 2}f} {unit}".replace(" %", "%").replace(
        " ×", "×"
    )


def table(figures, others):
    yield "| Measure | slated | Against | Target | Holds | Peers |\n|---|---|---|---|---|---|"
    for key, name, unit, factor, basis in (row for row in ROWS if row[0] in figures):
        value = figures[key]
        floor = 1 if basis is None else figures.get(basis, others.get(basis, {}).get(key))
        against = f"{amount(value / floor, '×')} {FLOORS.get(basis, basis)}" if basis and floor else ""
        against += f" ({amount(floor, unit)})" if basis in FLOORS else ""
        target = f"{factor:g}×" if basis else amount(factor, unit)
        holds = "" if floor is None else "yes" if value <= factor * floor else "**no**"
        theirs = ", ".join(f"{peer} {amount(found[key], unit)}" for peer, found in others.items() if key in found)
        yield f"| {name} | {amount(value, unit)} | {against} | {target} | {holds} | {theirs} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--no-scaling", action="store_true")
    options = parser.parse_args()
    with scratch(Size()) as (product, specs):
        figures = {"read": ours.reading_floor(product)} | ours.slated(product, specs)
        wanted = () if options.no_peers else (peers.ccusage, peers.ccstatusline, peers.agentsview)
        print(*table(figures, {}), sep="\n", file=sys.stderr)
        others = {}
        for peer in wanted:
            try:
                others[peer.__name__] = peer(product, specs)
            except (OSError, CalledProcessError, HTTPException) as error:
                print(f"{peer.__name__} is left out: {error}", file=sys.stderr)
    if not options.no_scaling:
        with scratch(Size(1000, 100, 1, 5000)) as small, scratch(Size(10_000, 1000, 1, 50_000)) as scaled:
            figures |= ours.scaling(small, scaled)
    print(*table(figures, others), sep="\n")


if __name__ == "__main__":
    main()
