"""`slatectl crumb`: a session's phase, takt and waste."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_id, add_json, output, session_request
from slatectl.console import show
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_id(parser)


def run(options: Namespace, client: Client) -> int:
    route, asker = session_request(client, options.id)
    return show(client.ask(f"{route}/crumb", {**output(options), **asker}))
