"""Show on a terminal how far a long load has got."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from slatectl import Failure, NoDaemon
from slatectl.transport import Client

_EVERY = 0.3


@contextmanager
def progress(client: Client, *, wanted: bool) -> Iterator[None]:
    if not (wanted and sys.stderr.isatty()) or client.is_remote:
        yield
        return
    import threading

    over = threading.Event()

    def report() -> None:
        while not over.wait(_EVERY):
            if loading := _loading(client):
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


def _loading(client: Client) -> list[int] | None:
    try:
        found: list[int] | None = client.ask_daemon("/v1/health", {}, 1).json().get("loading")
    except (NoDaemon, Failure):
        local = sys.modules.get("slated.api.local")  # it is there once the answer is being worked out here
        found = local.loading() if local and hasattr(local, "loading") else None
    return found
