"""`slatectl resume`: start the agent's own resume in the right folder."""

import os
import shlex
from argparse import ArgumentParser, Namespace

from slatectl import Failure, note
from slatectl.arguments import add_id, session_request
from slatectl.console import printable
from slatectl.panes import whereabouts
from slatectl.transport import Client


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser, "the newest here")
    parser.add_argument("--print", action="store_true", help="print the command instead")


def run(options: Namespace, client: Client) -> int:
    found = whereabouts(client, *session_request(client, options.id))
    command, folder = found["resume"], found["folder"]
    if folder is None:
        raise Failure(f"its folder no longer exists; run `{shlex.join(command)}` where its work now lies")
    if options.print:
        settings = [f"{name}={shlex.quote(value)}" for name, value in found["environment"].items()]
        print(f"cd {shlex.quote(folder)} &&", *settings, shlex.join(command))
        return 0
    if found["live"]:
        note(f"it still runs, and a second copy would write to the same session; try `slatectl jump {found['id']}`")
        return 1
    try:
        os.chdir(folder)
        os.execvpe(command[0], command, {**os.environ, **found["environment"], "PWD": folder})
    except OSError as error:
        raise Failure(f"cannot start {command[0]} in {printable(folder)}: {error.strerror}") from None
