"""`slatectl status`: the list of sessions."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_filters, add_json, clients, filters, output
from slatectl.console import show
from slatectl.progress import progress
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--all", action="store_true", help="show every ended session, however old")
    add_filters(parser)


def run(options: Namespace, client: Client) -> int:
    wanted = {**filters(options), "all": str(int(options.all))}
    if len(several := clients(options)) > 1:
        from slatectl.commands.status.hosts import print_merged

        return print_merged(several, wanted, output(options))
    with progress(client, wanted=options.all):
        reply = client.ask("/v1/sessions", {**output(options), **wanted})
    return show(reply)
