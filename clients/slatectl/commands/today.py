"""`slatectl today`: the day's work, in this shell's time zone."""

import os
import time
from argparse import ArgumentParser, Namespace

from slatectl import Failure, note
from slatectl.arguments import add_json, output
from slatectl.console import show
from slatectl.progress import progress
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--since", default="", metavar="WHEN", help="yesterday, monday, 9:30, 2026-03-02, 4h or 3d")
    parser.add_argument("--markdown", action="store_true", help="print a stand-up note")


def run(options: Namespace, client: Client) -> int:
    if options.json and options.markdown:
        raise Failure("give --json or --markdown, not both")
    zone = {"tz": os.environ.get("TZ", ""), "offset": str(time.localtime().tm_gmtoff)}
    shape = {"format": "text", "markdown": "1"} if options.markdown else output(options)
    with progress(client, wanted=True):
        reply = client.ask("/v1/today", {**shape, **zone, "since": options.since})
    code = show(reply)
    if client.is_remote and b"slatectl " in reply.body and not options.json:
        note(f"run these commands on {client.host}")
    return code
