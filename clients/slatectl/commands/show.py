"""`slatectl show`: one session's goal and progress."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_id, add_json, output, session_request
from slatectl.console import show
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_id(parser)
    parser.add_argument("--why", action="store_true", help="give the rule and the record behind each answer")


def run(options: Namespace, client: Client) -> int:
    route, asker = session_request(client, options.id)
    return show(client.ask(route, {**output(options), **asker, "why": str(int(options.why))}))
