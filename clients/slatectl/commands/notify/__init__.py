"""`slatectl notify`: tell the person, once, when a session needs them."""

import time
from argparse import ArgumentParser, Namespace

from slatectl import note
from slatectl.arguments import add_filters, add_words, clients, filters, seconds
from slatectl.commands.notify.delivery import channels
from slatectl.commands.notify.notices import Noticer
from slatectl.feed import follow
from slatectl.transport import Client

_EXTRA_NOTICES = ("question", "check-failed", "finished", "landed")


def add_arguments(parser: ArgumentParser) -> None:
    add_filters(parser)
    add_words(parser, "--on", _EXTRA_NOTICES, "also on")
    parser.add_argument(
        "--via", action="append", default=[], choices=["desktop", "bell", "osc"], help="how to tell you"
    )
    parser.add_argument("--command", dest="run", help="run this for each notice, with the event as JSON on its input")
    parser.add_argument("--settle", type=seconds, default=2.0, help="how long a state must last (default: 2s)")


def run(options: Namespace, client: Client) -> int:
    wanted, deliveries = filters(options), channels(options.via, options.run)
    noticer = Noticer({"dialog", "error", *options.on}, options.settle, time.time())
    told: list[str] | None = None
    for state in follow(clients(options), wanted):
        if state.problems != told and (state.connected or state.problems):
            note("; ".join(told := state.problems) or "listening")
        for notice in noticer.update(state.sessions.values(), time.monotonic()) if state.connected else ():
            for deliver in deliveries:
                deliver(notice)
    return 0
