"""`slatectl statusline` for the parser, which gives its help. `slatectl.main` mostly runs it without."""

from argparse import ArgumentParser, Namespace

from slatectl.statusline import OPTIONS, STYLES, print_line
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    for name, words in OPTIONS.items():
        parser.add_argument(f"--{name}", help=words, choices=STYLES if name == "style" else None)


def run(options: Namespace, client: Client) -> int:
    return print_line({name: value for name in OPTIONS if (value := getattr(options, name)) is not None})
