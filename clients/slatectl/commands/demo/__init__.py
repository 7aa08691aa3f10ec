"""`slatectl demo`: sample sessions in a scratch repository, read through the real pipeline."""

from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_json, output
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("sample", nargs="?", metavar="ID", help="show this sample in full")
    parser.add_argument("--keep", metavar="FOLDER", help="make the samples in this new folder and leave them there")


def run(options: Namespace, client: Client) -> int:
    from slatectl.commands.demo.scratch import (
        show_demo,  # not for `--help` or completion: it loads the daemon's libraries
    )

    return show_demo(options.sample, options.keep, output(options))
