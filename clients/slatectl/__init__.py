"""The command-line client. With a daemon running it imports none of the daemon's libraries.

How it fails and warns is defined here, since each further module would slow the statusline's start.
"""

import os
import sys


class Failure(Exception):
    """Something that the person should be told; the exit code is 2."""


class HostDown(Failure):
    """A `--host` that gave no usable answer. The message names the host and the cause."""


class NoDaemon(Exception):
    """No daemon listens on the socket, or it stopped in mid-request."""


def note(message: str) -> None:
    if not message.isprintable():
        from slated.text import visible

        message = "\n".join(map(visible, message.split("\n")))
    try:
        print(f"slatectl: {message}", file=sys.stderr)
    except BrokenPipeError:
        discard_output(2)


def discard_output(descriptor: int) -> None:
    """Drop what can no longer be written, or Python complains as it exits and changes the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
