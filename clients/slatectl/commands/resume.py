"""`slatectl resume`: start the agent's own resume in the right folder, or attach to a background session."""

import shlex
import sys
from argparse import ArgumentParser, Namespace

from slatectl import Failure, note
from slatectl.arguments import add_id, session_request
from slatectl.console import shell_word
from slatectl.panes import become, where, whereabouts
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser, "the newest here")
    parser.add_argument("--print", action="store_true", help="print the command instead")


def run(options: Namespace, client: Client) -> int:
    found = whereabouts(client, *session_request(client, options.id))
    attach, folder = found.get("attach"), found["folder"]  # an older daemon names no `attach`
    command = attach or found["resume"]
    if folder is None and not attach:
        raise Failure(f"its folder no longer exists; run `{shlex.join(command)}` where its work now lies")
    if options.print:
        if folder:
            ending = "/" if folder.endswith("\n") else ""  # `$(...)` drops a last newline
            print(f"cd {shell_word(folder + ending)} &&", end=" ")
        settings = [f"{name}={shell_word(value)}" for name, value in found["environment"].items()]
        print(*settings, *map(shell_word, command))
        return 0
    if attach and not sys.stdin.isatty():
        note(where(found, {}))
        return 1
    if found["live"] and not attach:
        note(f"it still runs, and a second copy would write to the same session; try `slatectl jump {found['id']}`")
        return 1
    return become(command, found)
