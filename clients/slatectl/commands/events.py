"""`slatectl events`: each change to the list, as a line of JSON."""

import json
from argparse import ArgumentParser, Namespace

from slatectl import Failure
from slatectl.arguments import add_filters, filters
from slatectl.feed import State, follow, has_stream
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_filters(parser)


def run(options: Namespace, client: Client) -> int:
    wanted, before = filters(options), State()
    if not has_stream(client, wanted):
        raise Failure("events come from the daemon; start it with `slatectl service start`")
    for state in follow([client], wanted):
        if before.connected and not state.connected:
            _say("disconnected")
        elif state.connected and not before.connected:
            _say("snapshot", sessions=list(state.sessions.values()))
        elif state is not before:
            for key, session in state.sessions.items():
                if before.sessions.get(key) != session:
                    _say("changed", session=session)
            for key in before.sessions.keys() - state.sessions.keys():
                _say("removed", id=key)
        before = state
    return 0


def _say(event: str, **fields: object) -> None:
    print(json.dumps({"event": event, **fields}), flush=True)
