"""`slatectl notify`: tell the person, once, when a session needs them."""

import time
from argparse import ArgumentParser, Namespace

from slatectl import note
from slatectl.arguments import add_filters, add_words, clients, filters, seconds
from slatectl.commands.notify.delivery import channels
from slatectl.commands.notify.notices import Noticer
from slatectl.feed import State, follow
from slatectl.transport import Client

_EXTRA_NOTICES = ("question", "check-failed", "finished", "landed", "conflict")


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
        problems = [*state.problems, *_too_old(state, client)]
        if problems != told and (state.connected or problems):
            note("; ".join(told := problems) or "listening")
        sessions = [session for session in state.sessions.values() if "notices" in session]
        for notice in noticer.update(sessions, time.monotonic()) if state.connected else ():
            for deliver in deliveries:
                deliver(notice)
    return 0


def _too_old(state: State, client: Client) -> list[str]:
    """A problem for each host whose sessions come without `notices`."""
    hosts = {session.get("host", client.host) for session in state.sessions.values() if "notices" not in session}
    fix = "upgrade slated there, and run `slatectl service restart`"
    return [f"{host}: its daemon is too old to give notices ({fix})" for host in sorted(hosts)]
