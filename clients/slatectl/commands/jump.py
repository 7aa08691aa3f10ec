"""`slatectl jump`: go to a session's tmux pane."""

import os
import sys
from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_id, session_request
from slatectl.panes import panes_of, select, where, whereabouts
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser, "the one that has waited longest")


def run(options: Namespace, client: Client) -> int:
    if options.id is not None:
        route, _ = session_request(client, options.id)
    elif waiting := client.ask("/v1/sessions", {"status": "needs_you"}, hint=False).json()["sessions"]:
        route = f"/v1/sessions/{waiting[0]['id']}"
    else:
        print("No session needs you.")
        return 1
    found = whereabouts(client, route, {})
    if len(panes := panes_of(found)) != 1:
        print(where(found, panes))
        return 1
    ((pane, name),) = panes.items()
    select(pane)
    if not os.environ.get("TMUX"):
        if sys.stdin.isatty():
            os.execvp("tmux", ["tmux", "attach-session", "-t", pane])
        print(f"It runs in the tmux pane {name}.")
    return 0
