"""`slatectl diff`: what a session changed. Piped, it is a patch."""

import sys
from argparse import ArgumentParser, Namespace

from slatectl import note
from slatectl.arguments import add_id, add_json, output, session_request
from slatectl.console import show, write
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_id(parser)
    parser.add_argument("--stat", action="store_true", help="only the files and their counts")
    parser.add_argument("--turn", action="store_true", help="only what changed since the last prompt")


def run(options: Namespace, client: Client) -> int:
    route, asker = session_request(client, options.id)
    is_terminal = sys.stdout.isatty()
    flags = {"stat": options.stat, "turn": options.turn, "raw": not (is_terminal or options.json or options.stat)}
    chosen = {name: "1" for name, is_set in flags.items() if is_set}
    reply = client.ask(f"{route}/diff", {**output(options), **asker, **chosen})
    if options.json:
        return show(reply)
    body = reply.checked()
    if body and not (is_terminal and _paged(body)):
        write(body)
    for words in reply.notes() or ([] if body else ["no changes in this turn" if options.turn else "no changes"]):
        note(words)
    return 0


def _paged(body: bytes) -> bool:
    from slatectl.pager import paged  # slow to import, and a pipe needs none

    return paged(body)
