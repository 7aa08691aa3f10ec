"""`slatectl find`: the sessions of all time that hold some words."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_filters, add_json, filters, output
from slatectl.console import show
from slatectl.progress import progress
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="in a goal, title, branch, prompt or edited path")
    add_json(parser)
    add_filters(parser)


def run(options: Namespace, client: Client) -> int:
    with progress(client, wanted=True):
        reply = client.ask("/v1/find", {**output(options), **filters(options), "words": " ".join(options.words)})
    return show(reply)
