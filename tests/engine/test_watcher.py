"""How often the file watcher's thread wakes."""

import asyncio
import queue
from unittest import mock

from slated.engine import watcher
from tests.support.product import PATIENCE


def test_it_hurries_again_once_a_source_needs_it(tmp_path, monkeypatch):
    steps = queue.Queue()

    def no_events(*_, step, stop_event, **__):
        steps.put(step)
        stop_event.wait()
        yield from ()

    async def watch_twice():
        one, chosen = watcher.Watcher(print, vigil=mock.Mock()), []
        for in_reserve in (True, False):
            one.watch([str(tmp_path)], in_reserve=in_reserve)
            chosen.append(steps.get(timeout=PATIENCE))
        one.stop()
        return chosen

    monkeypatch.setattr("watchfiles.watch", no_events)
    monkeypatch.setattr(watcher, "_LOOK_EVERY", 0)
    in_reserve, needed = asyncio.run(watch_twice())
    assert needed < in_reserve
