"""`slatectl resume`: start the agent's own resume in the right folder."""

import os
import shlex
from argparse import ArgumentParser, Namespace

from slatectl import Failure, note
from slatectl.arguments import add_id, session_request
from slatectl.console import printable
from slatectl.panes import whereabouts
from slatectl.transport import Client
from slated.text import visible


def add_arguments(parser: ArgumentParser) -> None:
    add_id(parser, "the newest here")
    parser.add_argument("--print", action="store_true", help="print the command instead")


def run(options: Namespace, client: Client) -> int:
    found = whereabouts(client, *session_request(client, options.id))
    command, folder = found["resume"], found["folder"]
    if folder is None:
        raise Failure(f"its folder no longer exists; run `{shlex.join(command)}` where its work now lies")
    if options.print:
        settings = [f"{name}={_quoted(value)}" for name, value in found["environment"].items()]
        ending = "/" if folder.endswith("\n") else ""  # `$(...)` drops a last newline
        print(f"cd {_quoted(folder + ending)} &&", *settings, *map(_quoted, command))
        return 0
    if found["live"]:
        note(f"it still runs, and a second copy would write to the same session; try `slatectl jump {found['id']}`")
        return 1
    try:
        os.chdir(folder)
        os.execvpe(command[0], command, {**os.environ, **found["environment"], "PWD": folder})
    except OSError as error:
        raise Failure(f"cannot start {command[0]} in {printable(folder)}: {error.strerror}") from None


def _quoted(word: str) -> str:
    """A word for any shell, with its control characters spelled out, so that the terminal does not obey them."""
    if visible(word) == word:
        return shlex.quote(word)
    spelled = (
        chr(byte) if bytes([byte]).isalnum() or byte in b"/._" else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{''.join(spelled)}')\""
