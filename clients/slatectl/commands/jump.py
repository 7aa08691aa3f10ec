"""`slatectl jump`: go to a session's tmux pane, or attach to a background session."""

import os
import sys
from argparse import ArgumentParser, Namespace

from slatectl import Failure
from slatectl.arguments import add_id, session_request
from slatectl.panes import attach_in_window, become, panes_of, select, tmux, where, whereabouts
from slatectl.transport import Client, session_route

_QUEUE = ("answer", "fix", "review")


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser, "the one that has waited longest")
    parser.add_argument("--next", action="store_true", help="go to the next session to answer, fix or review")


def run(options: Namespace, client: Client) -> int:
    if options.next:
        if options.id is not None:
            raise Failure("give an id or --next, not both")
        return _go_to_next(client)
    if options.id is not None:
        route, _ = session_request(client, options.id)
    elif waiting := client.ask("/v1/sessions", {"status": "needs_you"}, hint=False).json()["sessions"]:
        route = session_route(waiting[0]["id"])
    else:
        print("No session needs you.")
        return 1
    found = whereabouts(client, route, {})
    if found.get("attach"):
        if sys.stdin.isatty():
            become(found["attach"], found)
        if attach_in_window(found):  # a key binding has no terminal
            return 0
    if len(panes := panes_of(found)) != 1:
        print(where(found, panes))
        return 1
    return _go_to(*panes.popitem())


def _go_to_next(client: Client) -> int:
    queue = _queued_panes(client)
    panes = list(queue)
    current = tmux("display-message", "-p", "#{pane_id}").strip() if os.environ.get("TMUX") else ""
    if current in queue:
        at = panes.index(current)
        panes = panes[at + 1 :] + panes[:at]
    if panes:
        return _go_to(panes[0], queue[panes[0]])
    message = f"No {'other ' if queue else ''}session in a pane is left to answer, fix or review."
    if current and not sys.stdout.isatty():  # tmux would show a key binding's output in view mode
        tmux("display-message", message)
    else:
        print(message)
    return 1


def _queued_panes(client: Client) -> dict[str, str]:
    """The id and name of each pane whose session waits for the person, the most pressing first."""
    sessions = client.ask("/v1/sessions", {}, hint=False).json()["sessions"]
    queue: dict[str, str] = {}
    for group in _QUEUE:
        for session in sessions:
            if session["status"] != "ended" and (session.get("review") or {}).get("group") == group:
                panes = panes_of(whereabouts(client, session_route(session["id"]), {}))
                if len(panes) == 1:
                    queue |= panes
    return queue


def _go_to(pane: str, name: str) -> int:
    select(pane)
    if not os.environ.get("TMUX"):
        if sys.stdin.isatty():
            os.execvp("tmux", ["tmux", "attach-session", "-t", pane])
        print(f"It runs in the tmux pane {name}.")
    return 0
