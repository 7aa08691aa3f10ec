"""`slatectl map`: how a session unfolded."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_id, add_json, output, session_request
from slatectl.console import show
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_id(parser)
    modes = parser.add_mutually_exclusive_group()
    for mode, words in (
        ("short", "only the goal, the current stage and what needs you"),
        ("tasks", "print the changes that make its [S<n>] Tasks match the map"),
        ("reset", "print the deletes that remove those Tasks"),
    ):
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, default="full", help=words)


def run(options: Namespace, client: Client) -> int:
    route, asker = session_request(client, options.id)
    return show(client.ask(f"{route}/map", {**output(options), **asker, "mode": options.mode}))
