"""Show on a terminal how far a long load has got."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from slatectl.connection import Failure, NoDaemon, ask_daemon, remote_host

_EVERY = 0.3


@contextmanager
def progress(*, wanted: bool) -> Iterator[None]:
    if not (wanted and sys.stderr.isatty()) or remote_host():
        yield
        return
    import threading

    over = threading.Event()

    def report() -> None:
        while not over.wait(_EVERY):
            if loading := _loading():
                done, total = loading
                words = f"reading sessions: {done} of {total}" if done < total else "asking git what has landed"
                print(f"\r\x1b[K{words}", end="", file=sys.stderr, flush=True)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    (thread := threading.Thread(target=report, daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _loading() -> list[int] | None:
    import json

    try:
        found: list[int] | None = json.loads(ask_daemon("/v1/health", {}, 1).body).get("loading")
    except (NoDaemon, Failure):
        local = sys.modules.get("slated.api.local")  # it is there once the answer is being worked out here
        found = local.loading() if local and hasattr(local, "loading") else None
    return found
