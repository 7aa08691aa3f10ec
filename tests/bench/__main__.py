"""The benchmark: `python -m tests.bench`. It takes some minutes and 3 GB of temporary space, and prints Markdown."""

import argparse
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.bench import collisions, diffs, ours, peers
from tests.bench.history import Size, live, write_history
from tests.support.product import Product

# The figure's key, its name and unit, and its target: a factor and what that multiplies.
ROWS = (
    ("start", "Start to the first default list", "s", 2.5, "import"),
    ("all", "Start to all sessions", "s", 6, "read"),
    ("scaled all", "The same, at ten times the sessions", "s", 11, "small all"),
    ("find", "Start to a `find`", "s", 3, "read"),
    ("list", "List of 20, with reviews", "ms", 0.5, "agentsview"),
    ("scaled list", "The same, at ten times the sessions", "ms", 1.5, "small list"),
    ("colliding list", "List of 20 worktrees, all in conflict", "ms", 1.2, "calm list"),
    ("unchanged", "One unchanged session of 100 MB, with its subagents", "ms", 3, "health"),
    ("after a read 1 MB", "One session after a read, 1 MB", "ms", 3, "health, after a read 1 MB"),
    ("after a read 100 MB", "The same, 100 MB", "ms", 3, "health, after a read 100 MB"),
    ("after an edit 1 MB", "One session after an edit, 1 MB", "ms", 8, "health, after an edit 1 MB"),
    ("after an edit 100 MB", "The same, 100 MB", "ms", 8, "health, after an edit 100 MB"),
    ("push", "Append to a subscriber", "ms", 0.04, "agentsview"),
    ("busy push", "The same, with ten busy sessions", "ms", 0.04, "agentsview"),
    ("ref", "Ref move to a subscriber", "ms", 0.1, None),
    ("conflict", "An edit's conflict to a subscriber, among 20 worktrees", "ms", 0.2, None),
    ("statusline 1 MB", "`slatectl statusline`, 1 MB", "ms", 1.3, "python, 1 MB"),
    ("statusline 100 MB", "The same, 100 MB", "ms", 1.3, "python, 100 MB"),
    ("status", "`slatectl status`", "ms", 1.6, "python"),
    ("diff", "`slatectl diff` of 50 files, after an edit", "ms", 2, "git"),
    ("idle memory", "Memory, idle", "MB", 70, None),
    ("memory", "Memory, after all sessions", "MB", 110, None),
    ("memory, today", "The same, and then `today`", "MB", 110, None),
    ("busy cpu", "CPU, ten busy sessions and a subscriber", "%", 0.08, "agentsview"),
    ("stall", "Longest wait for `/v1/health`, under a `find`, all sessions or `today`", "ms", 0.05, None),
    ("written", "Written to disk", "MB", 0, None),
)
FLOORS = {  # by the key, up to any comma
    "import": "importing the libraries",
    "read": "reading and splitting",
    "health": "`/v1/health`",
    "python": "`python -c pass`",
    "git": "`git diff` and `python -c pass`",
    "calm list": "with none",
    "small list": "the 100 MB run",
    "small all": "the 100 MB run",
}
WITHOUT_VIGIL = (
    "from slated import __main__; from slated.base import vigil; vigil.Vigil = lambda: None; __main__.main()"
)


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
        named = FLOORS.get((basis or "").partition(",")[0])
        against = f"{amount(value / floor, '×')} {named or basis}" if basis and floor else ""
        against += f" ({amount(floor, unit)})" if named else ""
        target = f"{factor:g}×" if basis else amount(factor, unit)
        holds = "" if floor is None else "yes" if value <= factor * floor else "**no**"
        theirs = ", ".join(f"{peer} {amount(found[key], unit)}" for peer, found in others.items() if key in found)
        yield f"| {name} | {amount(value, unit)} | {against} | {target} | {holds} | {theirs} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--no-scaling", action="store_true")
    parser.add_argument("--no-vigil", action="store_true", help="look at every file for each answer, as on macOS")
    options = parser.parse_args()
    if options.no_vigil:
        ours.SLATED[:1] = sys.executable, "-c", WITHOUT_VIGIL
    with scratch(Size()) as (product, specs):
        figures, others = ours.cold(product, specs, () if options.no_peers else peers.ccusage(product))
        figures |= ours.warm(product, specs)
        if not options.no_peers:
            others["ccstatusline"] = peers.ccstatusline(product, specs)
            beside, others["agentsview"] = peers.agentsview(product, specs)
            figures |= beside
    figures |= collisions.figures() | diffs.figures()
    if not options.no_scaling:
        with scratch(Size(1000, 100, 1, 5000)) as small, scratch(Size(10_000, 1000, 1, 50_000)) as scaled:
            figures |= ours.scaling(small, scaled)
    print(*table(figures, others), sep="\n")


if __name__ == "__main__":
    main()
