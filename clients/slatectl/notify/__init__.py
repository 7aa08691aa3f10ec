"""`slatectl notify`: tell the person, once, when a session needs them."""

import time

from slatectl.ask import note
from slatectl.feed import follow
from slatectl.notify.delivery import channels
from slatectl.notify.notices import Noticer


def notify(filters: dict[str, str], also: list[str], via: list[str], command: str | None, settle: float) -> int:
    deliveries, noticer = channels(via, command), Noticer({"dialog", "error", *also}, settle, time.time())
    told: list[str] | None = None
    for state in follow(filters):
        if state.problems != told and (state.connected or state.problems):
            note("; ".join(told := state.problems) or "listening")
        for notice in noticer.update(state.sessions.values(), time.monotonic()) if state.connected else ():
            for deliver in deliveries:
                deliver(notice)
    return 0
