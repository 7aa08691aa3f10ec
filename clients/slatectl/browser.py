"""`slatectl open`: the web page, signed in."""

import json
import os
import sys
import webbrowser

from slatectl.ask import checked, note
from slatectl.connection import Failure, NoDaemon, ask_daemon, quoted

_PATIENCE = 60


def open_page(session: tuple[str, dict[str, str]] | None, *, only_print: bool) -> int:
    try:
        route = f"/session/{quoted(json.loads(checked(ask_daemon(*session, _PATIENCE)))['id'])}" if session else ""
        issued = json.loads(checked(ask_daemon("/v1/ticket", {}, _PATIENCE)))
    except NoDaemon:
        raise Failure("the page needs the daemon; start it with `slatectl service start`") from None
    address = f"http://127.0.0.1:{issued['port']}/#ticket={issued['ticket']}{route}"
    # With no screen, `webbrowser` would start a text browser, which cannot run the page.
    has_screen = sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if only_print or not has_screen or not webbrowser.open(address):
        print(address)
        note("this address signs one browser in, within two minutes")
    return 0
