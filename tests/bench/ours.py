"""slated, and the floors that it is held to. Times are in seconds."""

import json
import queue
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from tests.bench import load, probes
from tests.bench.history import RECENT, carried_on
from tests.bench.probes import get, in_pairs, in_turn, median, timed, whole_process
from tests.bench.repository import git
from tests.support.product import PROGRAMS, Daemon

SLATED, SLATECTL = [PROGRAMS / "slated", "--port", "0"], PROGRAMS / "slatectl"
LIST, ALL, FIND, TODAY = "/v1/sessions", "/v1/sessions?all=1", "/v1/find?words=zebra", "/v1/today"
LIBRARIES = "import aiohttp.web, watchfiles, msgspec, pygit2, platformdirs"


def _read_and_split(product):
    for path in product.home.glob(".c*/**/*.jsonl"):
        with path.open("rb") as file:
            while chunk := file.read(1 << 18):
                chunk.split(b"\n")


def python(product, code):
    return whole_process([sys.executable, "-c", code], product.env, 1)


def _beside_python(product, command, given=b"", before=lambda: None):
    with probes.on_one_core():
        return in_pairs(
            41,
            lambda: whole_process([SLATECTL, command], product.env, 1, given, before),
            lambda: python(product, "pass"),
        )


def cold_start(product, target, expected):
    began = time.perf_counter()
    with probes.serving(SLATED, product.env):
        assert len(probes.first_answer(product.socket, target)["sessions"]) == expected
        return time.perf_counter() - began


def scaling(small, scaled):
    """Each is a product with its sessions. They are timed in turn, as the machine's speed drifts."""

    def load(product, specs):
        return cold_start(product, ALL, len(specs))

    def listing(product, _specs):
        with probes.serving(SLATED, product.env):
            probes.first_answer(product.socket, "/v1/sessions")
            return median(lambda: get(product.socket, "/v1/sessions"), 300)

    loads = in_turn(3, lambda: statistics.mean(load(*small) for _ in range(3)), lambda: load(*scaled))
    lists = in_turn(3, lambda: listing(*small), lambda: listing(*scaled))
    return dict(zip(("small all", "scaled all", "small list", "scaled list"), (*loads, *lists), strict=True))


def cold(product, specs, peer):
    """Our figures, and those of ccusage if `peer` holds its measure."""
    start, imports = in_pairs(5, lambda: cold_start(product, LIST, RECENT), lambda: python(product, LIBRARIES))
    every, find, read, *theirs = in_turn(
        3,
        lambda: cold_start(product, ALL, len(specs)),
        lambda: cold_start(product, FIND, 0),
        lambda: timed(lambda: _read_and_split(product)),
        *peer,
    )
    figures = {"start": start, "import": imports, "all": every, "find": find, "read": read}
    return figures, {"ccusage": {"all": theirs[0]}} if theirs else {}


def warm(product, specs):
    socket = product.socket
    with probes.serving(SLATED, product.env) as process:
        probes.first_answer(socket, LIST)
        stored, figures = probes.megabytes_stored(product.home), {"idle memory": probes.megabytes(process)}
        figures["list"] = median(lambda: get(socket, LIST), 300)
        figures["unchanged"], figures["health"] = _beside_health(socket, specs[0], 301)
        figures["status"], figures["python"] = _beside_python(product, "status")
        for name, spec in (("100 MB", specs[0]), ("1 MB", specs[1])):
            figures |= {f"{key} {name}": value for key, value in _after_appends(product, spec).items()}
        with subscribed(socket) as changes:
            figures["push"] = statistics.median(push(specs[1], changes) for _ in range(11))
            figures["ref"] = _ref_move(specs[10], changes)
        figures["stall"] = max(_longest_wait(socket, FIND), _longest_wait(socket, ALL))
        figures["memory"] = probes.megabytes(process)
        figures["stall"] = max(figures["stall"], _longest_wait(socket, TODAY))
        figures["memory, today"] = probes.megabytes(process)
        figures["written"] = probes.megabytes_stored(product.home) - stored
    return figures


def _beside_health(socket, spec, times, before=lambda: None):
    return in_pairs(
        times,
        lambda: median(lambda: get(socket, f"/v1/sessions/{spec.id}"), 1, before),
        lambda: timed(lambda: get(socket, "/v1/health")),
    )


def _after_appends(product, spec):
    figures = {}
    with carried_on(spec, load.TEXT) as agent:
        for key, step in (("after a read", agent.read), ("after an edit", agent.edit)):
            figures[key], figures[f"health, {key}"] = _beside_health(product.socket, spec, 41, step)
        statusline, floor = _beside_python(product, "statusline", load.statusline_input(spec), agent.read)
        return figures | {"statusline": statusline, "python,": floor}


@contextmanager
def subscribed(socket):
    """A queue of each changed session, with when it came."""
    changes, subscription = queue.Queue(), Daemon(None, socket, None).subscribe()

    def listen():
        with suppress(Exception):  # it ends with the daemon
            while True:
                for session in subscription.next()[1].get("changed", ()):
                    changes.put((time.perf_counter(), session))

    threading.Thread(target=listen, daemon=True).start()
    yield changes


def delay(changes, act, has_come):
    time.sleep(load.TEXT.rng.uniform(0.3, 0.5))
    act()
    began = time.perf_counter()
    return max(0, next(at for at, session in iter(lambda: changes.get(timeout=30), None) if has_come(session)) - began)


def push(spec, changes):
    with carried_on(spec, load.TEXT) as agent:
        words = f"Go on {time.time()}"
        return delay(changes, lambda: agent.log.prompt(words), lambda session: session["latest_prompt"] == words)


def _ref_move(spec, changes):
    before = git(spec.cwd, "rev-parse", "origin/main")

    def once(landed):
        def move():
            git(spec.cwd, "update-ref", "refs/remotes/origin/main", spec.branch if landed else before)

        return delay(changes, move, lambda session: session["id"] == spec.id and session["flow"]["landed"] is landed)

    return statistics.median(once(number % 2 == 0) for number in range(10))


def _longest_wait(socket, target):
    with ThreadPoolExecutor() as pool:
        loading, waits = pool.submit(get, socket, target), []
        while not loading.done():
            waits.append(timed(lambda: get(socket, "/v1/health")))
            time.sleep(0.01)
        for warning in json.loads(loading.result())["warnings"]:
            print(f"warning: {warning}", file=sys.stderr)
    return max(waits)
