"""`slatectl conflicts`: which sessions collide, or who else is changing some files."""

import os
from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_json, asker, here, output
from slatectl.console import show
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only say who else is changing these files or folders")
    add_json(parser)


def run(options: Namespace, client: Client) -> int:
    if client.is_remote or not options.paths:
        return show(client.ask("/v1/conflicts", {**output(options), "path": "\n".join(options.paths)}))
    paths = "\n".join(os.path.normpath(os.path.join(here(), path)) for path in options.paths)
    return show(client.ask("/v1/conflicts", {**output(options), **asker(), "path": paths}))
