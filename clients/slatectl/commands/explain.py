"""`slatectl explain`: how a command line is classed in this project."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_json, here, output
from slatectl.console import show
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("text", metavar="COMMAND", help="a shell command line, in quotes")


def run(options: Namespace, client: Client) -> int:
    return show(client.ask("/v1/explain", {**output(options), "command": options.text, "cwd": here()}, hint=False))
