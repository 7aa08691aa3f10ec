"""`slatectl open`: the web page, signed in."""

import os
import sys
import webbrowser
from argparse import ArgumentParser, Namespace

from slatectl import Failure, NoDaemon, note
from slatectl.arguments import add_id, session_request
from slatectl.transport import Client, quoted

_PATIENCE = 60


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser, "the list")
    parser.add_argument("--print", action="store_true", help="print the address instead")


def run(options: Namespace, client: Client) -> int:
    route = ""
    try:
        if options.id:
            session = client.ask_daemon(*session_request(client, options.id), _PATIENCE).json()
            route = f"/session/{quoted(session['id'])}"
        issued = client.ask_daemon("/v1/ticket", {}, _PATIENCE).json()
    except NoDaemon:
        raise Failure("the page needs the daemon; start it with `slatectl service start`") from None
    address = f"http://127.0.0.1:{issued['port']}/#ticket={issued['ticket']}{route}"
    # With no screen, `webbrowser` would start a text browser, which cannot run the page.
    has_screen = sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if options.print or not has_screen or not webbrowser.open(address):
        print(address)
        note("this address signs one browser in, within two minutes")
    return 0
